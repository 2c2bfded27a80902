"""Confidence intervals. The game is the unit, since what happens within one is not independent.

docs/balance.md has the methods. It takes `scipy.special`, since `scipy.stats` is slow to import.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from scipy.special import betaincinv, ndtri, stdtrit

from ruleset.lab.measure.tally import Key, Pair, Sums

RISK = 0.05  # that an interval misses the true value
POWER = 0.8
SEATS = ("win_share", "win_share_by_turn_order")
DOUBT = 0.75  # three imagined games of even odds, so that a few games alike prove nothing
ENOUGH_ALIKE = 100  # games, to say anything of a mean that has never varied


class Interval(NamedTuple):
    low: float
    high: float

    def side_of(self, value: float) -> int:
        """1 if it lies wholly above, -1 if wholly below, and else 0."""
        return (self.low > value) - (self.high < value)


ANYTHING = Interval(-math.inf, math.inf)


def interval(sums: Sums, risk: float = RISK) -> Interval:
    """Jeffreys' for a share, at the number of games that it is worth. Student's for a mean."""
    games, value = sums.games, sums.value
    if value is None:
        return Interval(0, 1) if sums.share else ANYTHING
    scatter = float(_product(sums, sums, (sums.xx, sums.xy, sums.xy, sums.yy)))
    if sums.share:
        # Split wins scatter less than coin tosses do, and several tries in a game count for more.
        worth = games * (games * value * (1 - value) + DOUBT) / (games**2 * scatter + DOUBT)
        a, b = worth * value + 0.5, worth * (1 - value) + 0.5
        low, high = float(betaincinv(a, b, risk / 2)), 1 - float(betaincinv(b, a, risk / 2))
        return Interval(low if value else 0.0, high if value < 1 else 1.0)
    if not scatter:
        # What never happened may yet do so in this many games: 3 in all, at the usual risk.
        reach = -math.log(risk) / sums.y if games >= ENOUGH_ALIKE else math.inf
        return Interval(value - reach, value + reach)
    return _around(value, scatter, games, risk)


class Difference:
    """B less A. Both must have a value."""

    def __init__(self, pair: Pair) -> None:
        a, b, cross = pair
        self.value = float(Fraction(b.x, b.y) - Fraction(a.x, a.y))
        own = sum(_product(s, s, (s.xx, s.xy, s.xy, s.yy)) for s in (a, b))
        scatter = own - 2 * _product(a, b, cross)
        self.never = not (scatter or self.value)  # in no game at all
        self._games, self._share = min(a.games, b.games), a.share
        # As if one more game had differed each way, by a whole win or by 1.
        self._scatter = float(scatter) + sum(1 / (s.games if s.share else s.y) ** 2 for s in (a, b))

    def interval(self, risk: float = RISK) -> Interval:
        low, high = _around(self.value, self._scatter, self._games, risk)
        return Interval(max(low, -1.0), min(high, 1.0)) if self._share else Interval(low, high)

    def times_needed(self, risk: float) -> float | None:
        """How many times as many games would probably show it, if it is as large as it looks."""
        reach = float(ndtri(1 - risk / 2) + ndtri(POWER))
        return max(2, self._scatter * (reach / self.value) ** 2) if self.value else None


def shared_risk(keys: Iterable[Key]) -> dict[Key, float]:
    """Bonferroni's rule, so that the chance of any false claim among them is `RISK` at most.

    Half goes to the seats' wins, and the other topics share the rest. Within a topic each kind of
    card has an equal part, so that a deck of many does not drown out a few characters.
    """
    groups: dict[object, dict[Key, list[Key]]] = {}
    for key in keys:
        topic = SEATS if key[0] in SEATS else key[0]
        groups.setdefault(topic, {}).setdefault(key[:-1], []).append(key)
    weights = {topic: max(1, len(groups) - 1) if topic is SEATS else 1 for topic in groups}
    return {
        key: RISK * weights[topic] / sum(weights.values()) / len(kinds) / len(kind)
        for topic, kinds in groups.items()
        for kind in kinds.values()
        for key in kind
    }


def roughly(games: float) -> int:
    """Rounded up, to one digit or to a half of one."""
    step = max(1, 10 ** int(math.log10(games)) // 2)
    return int(math.ceil(games / step) * step)


def _product(a: Sums, b: Sums, cross: tuple[int, ...]) -> Fraction:
    """The covariance of two figures, by the delta method. It is exact, so that 0 is 0."""
    xx, xy, yx, yy = cross
    return Fraction(
        xx * a.y * b.y - xy * a.y * b.x - yx * a.x * b.y + yy * a.x * b.x, (a.y * b.y) ** 2
    )


def _around(value: float, scatter: float, games: int, risk: float) -> Interval:
    if games < 2:
        return ANYTHING
    reach = float(stdtrit(games - 1, 1 - risk / 2)) * math.sqrt(scatter * games / (games - 1))
    return Interval(value - reach, value + reach)
