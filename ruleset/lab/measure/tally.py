"""The totals of a run of games. All are integers, so they can be added up in any order."""

from collections import Counter
from collections.abc import Mapping
from itertools import zip_longest
from operator import add
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from ruleset.diagnostics import Diagnostic

KEPT_FAILURES = 10

# A figure's path in the JSON, such as ("win_share", 0).
Key = tuple[str | int, ...]
CHECKSUMS = "checksums"  # the topic of the sums that show which cards are dealt together


class Sums(NamedTuple):
    """The sums behind one figure.

    Each game gives an x and a y, and the figure is Σx / Σy. For a plain mean, y is 1. `xx`, `xy`
    and `yy` are the sums of the products, which give the variance. `games` counts the games whose y
    is not 0. A figure that is a `share` lies between 0 and 1.

    If the bots of several trainings shared the games, `parts` has the Σx and Σy of each training.
    """

    share: bool
    games: int
    x: int
    y: int
    xx: int = 0
    xy: int = 0
    yy: int = 0
    parts: tuple[tuple[int, int], ...] = ()

    @property
    def value(self) -> float | None:
        return self.x / self.y if self.y else None

    def plus(self, other: "Sums") -> "Sums":
        games, x, y, xx, xy, yy = map(add, self[1:-1], other[1:-1])
        both = zip_longest(self.parts, other.parts, fillvalue=(0, 0))
        parts = tuple((a[0] + b[0], a[1] + b[1]) for a, b in both)
        return Sums(self.share, games, x, y, xx, xy, yy, parts)

    def of_training(self, number: int) -> "Sums":
        """Returns the same sums, marked as coming from the bot of one training."""
        return self._replace(parts=((0, 0),) * number + ((self.x, self.y),))

    def times(self, factor: int) -> "Sums":
        """Returns the sums that `factor` copies of these games would give."""
        games, x, y, xx, xy, yy = (factor * total for total in self[1:-1])
        parts = tuple((factor * x, factor * y) for x, y in self.parts)
        return Sums(self.share, games, x, y, xx, xy, yy, parts)


class Pair(NamedTuple):
    """One figure on two sides, summed over the seeds that both sides finished.

    `cross` holds the sums of a.x * b.x, a.x * b.y, a.y * b.x and a.y * b.y, which give the
    covariance.
    """

    a: Sums
    b: Sums
    cross: tuple[int, ...] = (0, 0, 0, 0)

    def plus(self, other: "Pair") -> "Pair":
        cross = tuple(map(add, self.cross, other.cross))
        return Pair(self.a.plus(other.a), self.b.plus(other.b), cross)


class Failure(NamedTuple):
    seed: int
    bots: list[str]  # by seat
    fault: Diagnostic


class Tally(NamedTuple):
    """The totals of one side. A game that hit a fault counts in `failed`, and in no figure."""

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
        """Returns the figures whose keys begin with `path`, and that some game counted in."""
        return {k: s for k, s in self.figures.items() if k[: len(path)] == path and s.games}


class Results(NamedTuple):
    """The totals of one side, or of two sides that were played on the same seeds."""

    seeds: int
    tallies: tuple[Tally, ...]
    pairs: Mapping[Key, Pair] = {}
    sheet: str = ""  # rows of CSV

    def plus(self, other: "Results") -> "Results":
        tallies = tuple(a.plus(b) for a, b in zip(self.tallies, other.tallies, strict=True))
        pairs = _merged(self.pairs, other.pairs)
        return Results(self.seeds + other.seeds, tallies, pairs, self.sheet + other.sheet)

    def of_training(self, number: int) -> "Results":
        """Returns the same results, marked as coming from the bots of one training."""
        tallies = tuple(
            tally._replace(
                figures={k: sums.of_training(number) for k, sums in tally.figures.items()}
            )
            for tally in self.tallies
        )
        pairs = {
            key: Pair(a.of_training(number), b.of_training(number), cross)
            for key, (a, b, cross) in self.pairs.items()
        }
        return self._replace(tallies=tallies, pairs=pairs)


class _Addable(Protocol):
    def plus(self, other: Self) -> Self: ...


A = TypeVar("A", bound=_Addable)


def _merged(first: Mapping[Key, A], second: Mapping[Key, A]) -> dict[Key, A]:
    sums = {key: first[key].plus(one) if key in first else one for key, one in second.items()}
    return {**first, **sums}


def nested(flat: Mapping[Key, Any]) -> dict[str, Any]:
    """Turns a mapping by keys into the nested form that the JSON has.

    An integer in a key is an index into a list. Those must come in rising order, from 0.
    """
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
