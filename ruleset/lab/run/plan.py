"""A batch as it is sent to a worker: the specs' text, the bots and the seed, and no path."""

import pickle
import threading
from collections.abc import Sequence
from functools import reduce
from importlib import import_module
from typing import Any, NamedTuple, Protocol

from ruleset.lab.measure.tally import KEPT_FAILURES, Results, Tally
from ruleset.lab.run.sides import Side

_last = threading.local()  # a Dask worker's threads must not share an engine's memory


class Player(Protocol):
    def play(self, run: range) -> Any: ...


class Job(Protocol):
    """What a worker can be sent. It is prepared once, and then plays any number of runs."""

    def prepare(self) -> Player: ...


class Plan(NamedTuple):
    """`header` is that of the CSV, if one is wanted."""

    sides: tuple[Side, ...]
    seed: int
    games: int
    bare: bool = False
    header: Sequence[str] = ()

    @property
    def nothing(self) -> Results:
        return Results(0, (Tally(),) * len(self.sides))

    def prepare(self) -> "Plan":
        self.compile()
        return self

    def compile(self) -> str:
        """Gives the engine that will do most of the work."""
        if not self.bare:
            import_module(
                "ruleset.lab.measure.figures"
            )  # so that numpy's import is not timed as play
        engines = [side.prepare(self.games, self.bare, bool(self.header)) for side in self.sides]
        return "native" if "native" in engines else "python"

    def play(self, run: range) -> Results:
        if self.bare:
            return Results(len(run), tuple(side.count(self.seed, run) for side in self.sides))
        room = min(side.observer(bool(self.header)).legend.room for side in self.sides)
        parts = (run[start : start + room] for start in range(0, len(run), room))
        return reduce(Results.plus, map(self._observe, parts))

    def _observe(self, run: range) -> Results:
        seen = [side.observe(self.seed, run, self.games, bool(self.header)) for side in self.sides]
        tallies = tuple(
            Tally(
                len(table.numbers),
                len(failures),
                tuple(failures.values())[:KEPT_FAILURES],
                table.figures(),
                table.spreads(),
            )
            for table, failures in seen
        )
        sheet = ""
        if self.header:
            from ruleset.lab.measure.sheet import rows_of

            rows = [
                rows_of(table, self.seed, failures, side.label, side.command, self.header)
                for side, (table, failures) in zip(self.sides, seen, strict=True)
            ]
            sheet = "".join(own[number] for number in run for own in rows)
        pairs = seen[0][0].pairs(seen[1][0]) if len(seen) == 2 else {}
        return Results(len(run), tallies, pairs, sheet)


class Task(NamedTuple):
    packed: bytes  # a job
    run: range


def keep(packed: bytes, player: Player) -> None:
    """A worker that is forked after this need not compile."""
    _last.job = packed, player


def perform(packed: bytes, run: range) -> Any:
    if getattr(_last, "job", [None])[0] != packed:
        keep(packed, pickle.loads(packed).prepare())
    return _last.job[1].play(run)
