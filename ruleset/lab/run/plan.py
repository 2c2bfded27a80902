"""Describes a batch for a worker. It holds the specs' text, so the worker needs no files."""

import pickle
import threading
from collections.abc import Callable, Sequence
from functools import reduce
from importlib import import_module
from typing import Any, NamedTuple, Protocol

from ruleset.lab.measure.tally import KEPT_FAILURES, Results, Tally
from ruleset.lab.run.sides import Side

# The job that this thread prepared last. A Dask worker's threads must not share an engine's memory.
_last = threading.local()

TURNS = 8  # that each training has at the games of a batch


class Player(Protocol):
    def play(self, run: range) -> Any: ...


class Job(Protocol):
    """What a worker can be sent. It is prepared once, and then plays any number of runs."""

    def prepare(self) -> Player: ...


class Playable(Protocol):
    """A batch of `games` games, each of which depends only on its number."""

    @property
    def games(self) -> int: ...

    @property
    def nothing(self) -> Results: ...

    def prepare(self) -> Player: ...

    def compile(self) -> str: ...

    def play(self, run: range) -> Results: ...


def by_training(
    sides: Sequence[Side], games: int, run: range, play: Callable[[Sequence[Side], range], Results]
) -> Results:
    """Plays a run of a batch. If the sides have several trainings, those take turns at the games.

    Each turn is a whole number of rotations of the seats. There are several turns for each
    training, so that a batch that is stopped early has games of them all.
    """
    count, players = max(len(side.trainings) for side in sides), sides[0].game.players
    if count < 2:
        return play(sides, run)
    size = players * max(1, games // (players * count * TURNS))
    parts = (
        play(
            [side.of_training(turn % count) for side in sides],
            range(max(run.start, turn * size), min(run.stop, (turn + 1) * size)),
        ).of_training(turn % count)
        for turn in range(run.start // size, run[-1] // size + 1)
    )
    return reduce(Results.plus, parts)


class Plan(NamedTuple):
    """A batch to play. `header` is the CSV's header, and is empty if no CSV is wanted."""

    sides: tuple[Side, ...]
    seed: int
    games: int
    bare: bool = False
    header: Sequence[str] = ()

    @property
    def nothing(self) -> Results:
        """The results of no games."""
        return Results(0, (Tally(),) * len(self.sides))

    def prepare(self) -> "Plan":
        self.compile()
        return self

    def compile(self) -> str:
        """Compiles what the batch needs, and returns the engine that will do most of the work."""
        if not self.bare:
            import_module("ruleset.lab.measure.figures")  # so that numpy's import is not timed
        engines = [side.prepare(self.games, self.bare, bool(self.header)) for side in self.sides]
        return "native" if "native" in engines else "python"

    def play(self, run: range) -> Results:
        return by_training(self.sides, self.games, run, self._play)

    def _play(self, sides: Sequence[Side], run: range) -> Results:
        if self.bare:
            return Results(len(run), tuple(side.count(self.seed, run) for side in sides))
        capacity = min(side.observer(bool(self.header)).legend.room for side in sides)
        parts = (run[start : start + capacity] for start in range(0, len(run), capacity))
        return reduce(Results.plus, (self._observe(sides, part) for part in parts))

    def _observe(self, sides: Sequence[Side], run: range) -> Results:
        seen = [side.observe(self.seed, run, self.games, bool(self.header)) for side in sides]
        tallies = tuple(
            Tally(
                len(columns.numbers),
                len(failures),
                tuple(failures.values())[:KEPT_FAILURES],
                columns.figures(),
                columns.spreads(),
            )
            for columns, failures in seen
        )
        sheet = ""
        if self.header:
            from ruleset.lab.measure.sheet import rows_of

            rows = [
                rows_of(
                    columns,
                    self.seed,
                    failures,
                    side.label,
                    side.command,
                    self.header,
                    side.replay_names,
                )
                for side, (columns, failures) in zip(sides, seen, strict=True)
            ]
            sheet = "".join(side_rows[number] for number in run for side_rows in rows)
        pairs = seen[0][0].pairs(seen[1][0]) if len(seen) == 2 else {}
        return Results(len(run), tallies, pairs, sheet)


class Task(NamedTuple):
    packed: bytes  # a pickled `Job`
    run: range


def keep(packed: bytes, player: Player) -> None:
    """Remembers a prepared job, so that a worker that is forked later need not compile it."""
    _last.job = packed, player


def perform(packed: bytes, run: range) -> Any:
    """Plays a run of a job. It prepares the job only if it differs from the last one."""
    if getattr(_last, "job", [None])[0] != packed:
        keep(packed, pickle.loads(packed).prepare())
    return _last.job[1].play(run)
