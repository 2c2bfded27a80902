"""Reads a spec's `look`, and checks it against the game."""

from collections.abc import Iterable
from typing import TypeVar

from interpreter.ir.topology import Box
from ruleset.diagnostics import SpecError, suggest
from ruleset.diagnostics.codes import Code
from ruleset.language.check.actions import Checker
from ruleset.language.typed.cards import id_field
from ruleset.language.typed.pieces import Pieces
from ruleset.language.typed.world import Board, Kind
from ruleset.show import outlines, paint, placing
from ruleset.show.arrangement import Spot, read_layout
from ruleset.show.counters import Counters
from ruleset.show.faces import Stylist
from ruleset.show.move_formulas import MoveFormulas
from ruleset.show.prompts import Prompts
from ruleset.show.stats import Stats
from ruleset.show.styles import StyleChecker
from ruleset.show.words import Words
from ruleset.spec.model import look
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

S = TypeVar("S")


class Look:
    """A stylist for the table, each kind of item, and each board and its parts. Raises `SpecError`.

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
        self.pieces: dict[str, Pieces] = {}  # by kind, for the shapes and the tiles
        self.terrains: dict[str, dict[int, str]] = {}  # by kind: the colour of each
        self.back_images: dict[str, Text] = {}
        self.turned: set[str] = set()  # the boards that face each seat
        self.layout: list[list[Spot]] = []
        self.counters = Counters(game.compiled.rules)
        self.seats = list(paint.SEAT_COLOURS)
        self.stats = Stats(words)
        with game.compiled.compiler.checking() as checker:
            self.written = look.written_look(game.compiled.document.spec, checker.collector)
            self._read(checker, self.written)
            self._read_arrangement(checker, self.written)
            self.prompts = Prompts(words, checker, self.written.clicks)
            errors = [*words.glossary.errors, *checker.collector.errors]
            checker.collector = ErrorCollector()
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
            written.hide, [*world.piles, *values, "score"], "a zone, var or attr", collector
        )
        self.shows_scores = self.counters.has_scores and "score" not in self.hidden
        self.stacked = _known(written.stack, world.piles, "a zone", collector)
        _known(written.items, world.kinds, "a kind of item", collector)
        named = (key for key, board in world.boards.items() if not board.host)
        _known(written.boards, named, "a board", collector)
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
            shape = "token" if on_board or plain else "card"
            boards = (board for board in world.boards.values() if board.type.element == kind.type)
            if pieces := next((board.pieces for board in boards if board.pieces), None):
                self.pieces[kind.name], shape = pieces, "tile" if pieces.are_tiles else "card"
            self.shapes[kind.name] = str(item and item.shape or shape)
            with collector.attempt():
                self.backs[kind.name] = paint.colours(item.back) if item and item.back else ()
            if item and item.back_image:
                self.back_images[kind.name] = item.back_image
            self._read_terrains(kind, item.terrains if item else {}, collector)
        for board in (board for board in world.boards.values() if not board.host):
            cells = _style(written.boards, board.name)
            self.boards[board.name] = self._stylist(checker, board, cells)
            with collector.attempt():
                if cells and cells.map:
                    self.maps[board.name] = placing.mapped(board, cells.map)
            if cells and cells.turns and board.pieces:
                message = "a board of shapes or tiles cannot turn, since their angles would mislead"
                collector.add(cells.at.diagnostic(Code.LOOK, message))
            elif cells and cells.turns:
                self.turned.add(board.name)
            styles = cells.parts if cells else {}
            for word in (word for word in styles if word not in board.parts):
                message = f"{board.name} has no `{word}`; declare them on the board first"
                collector.add(styles[word].at.diagnostic(Code.LOOK, message))
            for word, part in board.parts.items():
                self.boards[part.name] = self._stylist(checker, part, styles.get(word))

    def _read_arrangement(self, checker: Checker, written: look.Look) -> None:
        world, collector = self.world, checker.collector
        open_zones = (
            name
            for name, pile in world.piles.items()
            if world.zones[pile.zones.start].visible == "all"
        )
        self.tricks = _known(written.tricks, open_zones, "a zone that everyone sees", collector)
        numbers = (
            v.name for v in world.vars if v.type.kind == "int" and v.scope in ("game", "player")
        )
        self.dice = _known(written.dice, numbers, "a var that is a number", collector)
        _known(
            [*written.clicks, *self.words.glossary.written.moves],
            checker.actions,
            "an action",
            collector,
        )
        with collector.attempt():
            self.layout = read_layout(world, written.layout) if written.layout else []
        badges = {}
        for label, code in written.badges.items():
            with checker.attempt():
                badges[label] = StyleChecker(checker, None).public_condition(code)
        self.badges = [*badges]
        self.badge_tests = MoveFormulas(self.words, None, [*badges.values()])

    def _read_terrains(
        self, kind: Kind, written: dict[Text, Text], collector: ErrorCollector
    ) -> None:
        pieces = self.pieces.get(kind.name)
        colours = self.terrains[kind.name] = outlines.terrain_colours(pieces) if pieces else {}
        by_name = {fold(self.world.symbols[terrain]): terrain for terrain in colours}
        _known(written, by_name, f"a terrain of a {kind.name}", collector)
        for name in (name for name in written if fold(name) in by_name):
            with collector.attempt():
                colours[by_name[fold(name)]] = paint.colour(written[name].span)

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
