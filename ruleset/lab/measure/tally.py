"""What a run of games adds up to. All sums are whole numbers, so their order does not matter."""

from collections import Counter
from collections.abc import Mapping
from operator import add
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from ruleset.diagnostics import Diagnostic

KEPT_FAILURES = 10

# A figure's path in the JSON, such as ("win_share", 0).
Key = tuple[str | int, ...]


class Sums(NamedTuple):
    """Each game gives an x and a y, and the figure is Σx / Σy. For a plain mean, y is 1.

    `games` counts those whose y is not 0. A `share` lies between 0 and 1.
    """

    share: bool
    games: int
    x: int
    y: int
    xx: int = 0
    xy: int = 0
    yy: int = 0

    @property
    def value(self) -> float | None:
        return self.x / self.y if self.y else None

    def plus(self, other: "Sums") -> "Sums":
        return Sums(self.share, *map(add, self[1:], other[1:]))

    def times(self, factor: int) -> "Sums":
        """As if the same had happened that often."""
        return Sums(self.share, *(factor * total for total in self[1:]))


class Pair(NamedTuple):
    """A figure on two sides, over the seeds that both finished. `cross` has xx', xy', yx', yy'."""

    a: Sums
    b: Sums
    cross: tuple[int, ...] = (0, 0, 0, 0)

    def plus(self, other: "Pair") -> "Pair":
        cross = tuple(map(add, self.cross, other.cross))
        return Pair(self.a.plus(other.a), self.b.plus(other.b), cross)


class Failure(NamedTuple):
    seed: int
    bots: list[str]  # as they sat
    fault: Diagnostic


class Tally(NamedTuple):
    """Failed games are in `failed` and in no other figure."""

    games: int = 0
    failed: int = 0
    failures: tuple[Failure, ...] = ()
    figures: Mapping[Key, Sums] = {}
    spreads: Mapping[Key, Counter[int]] = {}  # how often each value came up

    def plus(self, other: "Tally") -> "Tally":
        spreads = dict(self.spreads)
        for key, counts in other.spreads.items():
            spreads[key] = spreads.get(key, Counter()) + counts
        return Tally(
            self.games + other.games,
            self.failed + other.failed,
            (self.failures + other.failures)[:KEPT_FAILURES],
            _merged(self.figures, other.figures),
            spreads,
        )

    def under(self, *path: str) -> dict[Key, Sums]:
        """The figures that begin so, and that some game had."""
        return {k: s for k, s in self.figures.items() if k[: len(path)] == path and s.games}


class Results(NamedTuple):
    """Of one side, or of two that were played on the same seeds."""

    seeds: int
    tallies: tuple[Tally, ...]
    pairs: Mapping[Key, Pair] = {}
    sheet: str = ""  # rows of CSV

    def plus(self, other: "Results") -> "Results":
        tallies = tuple(a.plus(b) for a, b in zip(self.tallies, other.tallies, strict=True))
        pairs = _merged(self.pairs, other.pairs)
        return Results(self.seeds + other.seeds, tallies, pairs, self.sheet + other.sheet)


class _Addable(Protocol):
    def plus(self, other: Self) -> Self: ...


A = TypeVar("A", bound=_Addable)


def _merged(first: Mapping[Key, A], second: Mapping[Key, A]) -> dict[Key, A]:
    sums = {key: first[key].plus(one) if key in first else one for key, one in second.items()}
    return {**first, **sums}


def nested(flat: Mapping[Key, Any]) -> dict[str, Any]:
    """As the JSON has them. Numbers in a path must come in order, and make a list."""
    root: dict[str, Any] = {}
    for key, value in flat.items():
        holder: Any = root
        for depth, part in enumerate(key, 1):
            inner = value if depth == len(key) else [] if isinstance(key[depth], int) else {}
            if isinstance(part, str):
                holder.setdefault(part, inner)
            elif part == len(holder):
                holder.append(inner)
            holder = holder[part]
    return root
