"""Works out the present stats of items, cells and players, as one seat may see them.

A stat is not stored, so its getter and its base are compiled into a snippet, as a look is.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from interpreter.backends import Backend
from interpreter.decode.views import Viewer
from interpreter.errors import Fault
from interpreter.ir import LARGEST, NONE
from ruleset.compiler.core.lowering import sort_of
from ruleset.language.check import coerce
from ruleset.language.check.actions import Checker
from ruleset.language.typed import nodes
from ruleset.language.typed.abilities import Source, Stat
from ruleset.language.typed.nodes import Expr, Variable
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Field
from ruleset.show.styles import Audience, StyleChecker, nodes_outside_stats
from ruleset.show.words import Words
from ruleset.spec.text.names import fold

Change = Literal["", "above", "below", "other"]
MARKS = {"": "", "above": "▲", "below": "▼", "other": "◆"}


class ShownStat(NamedTuple):
    """One stat, or one entry of a stat that is a table, in words.

    `key` is the stat's name in the spec. The `value` of a condition is empty, since its `name` says
    whether it holds. `change` compares the stat with its base.
    """

    key: str
    name: str
    value: str
    change: Change = ""

    @property
    def marked(self) -> str:
        return self.value + MARKS[self.change]

    def __str__(self) -> str:
        return f"{self.name} {self.value}".strip() + MARKS[self.change]


class _Entry(NamedTuple):
    shape: Field
    place: int | None  # in a table
    audience: Audience


class StatReader:
    """Reads the stats of one kind of item, of one board's cells, or of the players."""

    def __init__(self, words: Words, checker: Checker, source: Source) -> None:
        self.words, self.source = words, source
        self._it = Variable("it", source.type)
        self._entries: list[_Entry] = []
        self._formulas: list[Expr] = []  # for each entry, its value and then its base
        audiences: dict[int, Audience] = {}
        for stat in source.stats.values():
            assert stat.shape
            audience = _audience(checker, stat, audiences)
            for place in range(stat.shape.width) if stat.shape.keys else [None]:
                self._entries.append(_Entry(stat.shape, place, audience))
                self._formulas += self._value_and_base(checker, stat, place)

    def _value_and_base(self, checker: Checker, stat: Stat, place: int | None) -> list[Expr]:
        assert stat.shape and stat.shape.getter
        span, (function, base) = stat.name.span, checker.getters[stat, LARGEST]
        it = nodes.Use(self._it.type, span, 0, self._it)
        key = None if place is None else coerce.number(place, span)
        bindings = tuple(zip(function.params, filter(None, (it, key)), strict=True))
        return [stat.shape.getter(it, key, span), nodes.Inline(base.type, span, 0, bindings, base)]

    @cached_property
    def _snippet(self) -> Backend:
        compiled = self.words.game.compiled
        return compiled.machine.load_snippet(compiled.compiler.formulas([self._it], self._formulas))

    def read(
        self, viewer: Viewer, holders: Sequence[int], as_bases: bool = False
    ) -> list[tuple[ShownStat, ...]]:
        """Returns each holder's stats, or their bases. A hidden item has none."""
        seen = [it for it in holders if self.source.scope != "item" or viewer.knows(it)]
        machine = self.words.game.compiled.machine
        try:
            results = machine.run_for_each(self._snippet, viewer.slots, [(it,) for it in seen])
        except Fault:
            return [()] * len(holders)
        if as_bases:
            results = [tuple(own[n | 1] for n in range(len(own))) for own in results]
        found = dict(zip(seen, results, strict=True))
        return [tuple(self._shown(viewer, it, found[it])) if it in found else () for it in holders]

    def _shown(self, viewer: Viewer, it: int, results: Sequence[int]) -> Iterator[ShownStat]:
        """Words the stats. One that is `none`, false or a table's 0 is left out unless changed."""
        words = self.words
        player = keeper(viewer, it) if self.source.scope == "item" else it
        for entry, value, base in zip(self._entries, results[::2], results[1::2], strict=True):
            shape, place, audience = entry
            key, name, sort = fold(shape.name), words.spoken(shape.name), sort_of(shape.type)
            if shape.keys and place is not None:
                name += f" {words.spoken(shape.keys.names[place])}"
            change = _change(shape.type, value, base)
            is_told = audience == "all" or audience == "holder" and viewer.seat == player
            if not (is_told or viewer.seat is None):
                yield ShownStat(key, name, "?")
            elif sort == "bool" and value != NONE:
                if value or change:
                    yield ShownStat(
                        key, name if value else words.say("not {attr}", attr=name), "", change
                    )
            elif change or value != NONE and (value or sort != "int" or place is None):
                yield ShownStat(key, name, words.spoken_value(sort, value), change)


def keeper(viewer: Viewer, item: int) -> int:
    """Returns the seat whose zone an item is in, or else its owner, which may be `NONE`."""
    program = viewer.program
    seat = program.zones[program.read(viewer.slots, "zone", item)].owner
    return program.read(viewer.slots, "owner", item) if seat is None else seat


def _change(type: Type, value: int, base: int) -> Change:
    if type.kind == "int" and base != NONE:
        base = min(max(base, type.low), type.high)
    if value == base:
        return ""
    if type.kind not in ("int", "bool") or NONE in (value, base):
        return "other"
    return "above" if value > base else "below"


def _audience(checker: Checker, stat: Stat, known: dict[int, Audience]) -> Audience:
    """Returns who may be shown a stat, by what its base reads. What a modifier does is public."""
    if stat.index not in known:
        world, source = checker.world, stat.source
        function, base = checker.getters[stat, LARGEST]
        assert isinstance(base, nodes.Inline)  # It binds `me` to the holder's player.
        board = world.board_of(source.type) if source.scope == "cell" else None
        found = {StyleChecker(checker, board).audience(base.value, function.params[0])}
        used = (n for n in nodes_outside_stats(base) if isinstance(n, nodes.StatValue))
        for node in used:
            earlier = _audience(checker, checker.abilities.stats[node.stat], known)
            own = isinstance(node.args[0], nodes.Use) and node.args[0].variable in function.params
            found.add(earlier if own or earlier == "all" else "nobody")
        if "nobody" in found or board and "holder" in found:
            known[stat.index] = "nobody"
        else:
            known[stat.index] = "holder" if "holder" in found else "all"
    return known[stat.index]


class Stats:
    """A reader for each kind of item and each board that has stats, and one for the players."""

    def __init__(self, words: Words) -> None:
        with words.game.compiled.compiler.checking() as checker:
            sources = (source for source in checker.abilities.sources if source.stats)
            self.readers = [StatReader(words, checker, source) for source in sources]

    def reader(self, scope: str, name: str | None = None) -> StatReader | None:
        """Returns the reader for a kind or a board by its name, or for the players."""
        alike = (one for one in self.readers if one.source.scope == scope)
        return next((one for one in alike if name in (None, one.source.name)), None)

    def of_player(self, viewer: Viewer, seat: int) -> tuple[ShownStat, ...]:
        reader = self.reader("player")
        return reader.read(viewer, [seat])[0] if reader else ()
