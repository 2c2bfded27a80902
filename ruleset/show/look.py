"""Reads a spec's `look`, and checks it against the game."""

from collections.abc import Iterable
from typing import TypeVar

from interpreter.ir.topology import Box
from ruleset.diagnostics import SpecError, suggest
from ruleset.diagnostics.codes import Code
from ruleset.language.check.actions import Checker
from ruleset.language.typed.cards import id_field
from ruleset.language.typed.world import Board, Kind
from ruleset.show import paint, placing
from ruleset.show.faces import Stylist
from ruleset.show.stats import Stats
from ruleset.show.styles import StyleChecker
from ruleset.show.words import Words
from ruleset.spec.model import look
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

S = TypeVar("S")


class Look:
    """A stylist for the table, each kind of item and each board. Raises `SpecError`.

    Only errors in the spec's own file are raised. A variant may remove things that its base's look
    names, and need not mend that look.
    """

    def __init__(self, words: Words) -> None:
        game, self.words = words.game, words
        self.world = game.compiled.rules.world
        self.items: dict[str, Stylist] = {}
        self.boards: dict[str, Stylist] = {}
        self.backs: dict[str, tuple[str, ...]] = {}
        self.shapes: dict[str, str] = {}
        self.maps: dict[str, list[Box]] = {}
        self.seats = list(paint.SEAT_COLOURS)
        self.stats = Stats(words)
        with game.compiled.compiler.checking() as checker:
            self.written = look.written_look(game.compiled.document.spec, checker.collector)
            self._read(checker, self.written)
            errors, checker.collector = checker.collector.errors, ErrorCollector()
        if own := [error for error in errors if error.file in game.compiled.document.own_files]:
            raise SpecError(own)

    def _read(self, checker: Checker, written: look.Look) -> None:
        world, collector = self.world, checker.collector
        holders: list[Kind | Board] = [*world.kinds.values(), *world.boards.values()]
        values = [var.name for var in world.vars if not var.lasting]
        values += (key for h in holders for key, field in h.fields.items() if not field.lasting)
        values += (stat.name for stat in checker.abilities.stats)
        values += (attr for kind in world.kinds.values() for attr in id_field(kind).printed_attrs)
        self.hidden = _known(
            written.hide, [*world.piles, *values], "a zone, var or attr", collector
        )
        self.stacked = _known(written.stack, world.piles, "a zone", collector)
        _known(written.items, world.kinds, "a kind of item", collector)
        _known(written.boards, world.boards, "a board", collector)
        for seat, colour in enumerate(written.players[: len(self.seats)]):
            with collector.attempt():
                self.seats[seat] = paint.colour(colour.span)
        self.table = self._stylist(checker, None, written.table)
        for kind in world.kinds.values():
            item = _style(written.items, kind.name)
            self.items[kind.name] = stylist = self._stylist(checker, kind, item)
            on_board = any(zone.board and zone.kind is kind for zone in world.zones)
            plain = len(kind.fields["id"].type.values) == 1 and not stylist.fields
            plain = plain and not stylist.is_full
            self.shapes[kind.name] = str(
                item and item.shape or ("token" if on_board or plain else "card")
            )
            with collector.attempt():
                self.backs[kind.name] = paint.colours(item.back) if item and item.back else ()
        for board in world.boards.values():
            cells = _style(written.boards, board.name)
            self.boards[board.name] = self._stylist(checker, board, cells)
            with collector.attempt():
                if cells and cells.map:
                    self.maps[board.name] = placing.mapped(board, cells.map)

    def _stylist(
        self, checker: Checker, subject: Kind | Board | None, style: look.Style | None
    ) -> Stylist:
        checked = StyleChecker(checker, subject)
        scope = "item" if isinstance(subject, Kind) else "cell"
        stats = self.stats.reader(scope, subject.name) if subject else None
        layers = checked.layers(style) if style else []
        return Stylist(self.words, checked, layers, self.hidden, stats)

    def hides(self, name: str) -> bool:
        """Whether `look.hide` lists the zone or var that is declared under this name."""
        return fold(name) in self.hidden

    def stacks(self, name: str) -> bool:
        """Whether `look.stack` lists the zone that is declared under this name."""
        return fold(name) in self.stacked


def _style(styles: dict[Text, S], name: str) -> S | None:
    return next((style for key, style in styles.items() if fold(key) == fold(name)), None)


def _known(
    names: Iterable[Text], choices: Iterable[str], what: str, collector: ErrorCollector
) -> set[str]:
    """Reports each name that is not among the choices, and returns all the names, folded."""
    known = list(dict.fromkeys(map(fold, choices)))
    for name in (name for name in names if fold(name) not in known):
        found = name.diagnostic(Code.UNKNOWN_NAME, f"`{name}` is not {what}")
        collector.add(suggest(found, name, known, "there are"))
    return set(map(fold, names))
