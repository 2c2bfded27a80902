"""Confidence intervals for figures, and for the differences between paired figures.

The unit of sampling is the game, because what happens within one game is not independent. Each
figure is a ratio of two sums over the games, and its variance comes from the delta method.
If the bots come from several trainings, the variance between those is added. docs/methods.md
explains the methods.

This module uses `scipy.special`, because `scipy.stats` is slow to import.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from scipy.special import betaincinv, ndtri, stdtrit

from ruleset.lab.measure.tally import Key, Pair, Sums

ALPHA = 0.05  # the chance that an interval misses the true value
POWER = 0.8  # the chance of detecting a difference that `times_needed` aims for
SEATS = ("win_share", "win_share_by_turn_order")
# The variance of three imagined coin tosses. With it, a few games that end alike prove nothing.
PRIOR_VARIANCE = 0.75
MOST_BORROWED = 12  # degrees of freedom that `moderated` takes from other figures
MIN_CONSTANT_GAMES = 100  # needed to put any bounds on a mean that has never varied


class Interval(NamedTuple):
    low: float
    high: float

    def side_of(self, value: float) -> int:
        """Returns 1 if the interval is wholly above the value, -1 if wholly below, and else 0."""
        return (self.low > value) - (self.high < value)


UNBOUNDED = Interval(-math.inf, math.inf)


def interval(sums: Sums, alpha: float = ALPHA, luck: "Luck | None" = None) -> Interval:
    """Returns a figure's confidence interval.

    A share gets a Jeffreys interval at its effective sample size, and a mean gets Student's t
    interval. Either is then widened for the luck of training, which by default is its own.
    """
    low, high = _sampling_interval(sums, alpha)
    luck = luck or Luck.of(sums)
    if not luck.variance or sums.value is None:
        return Interval(low, high)
    below, above = (luck.widened(abs(end - sums.value), alpha) for end in (low, high))
    low, high = sums.value - below, sums.value + above
    return Interval(max(low, 0.0), min(high, 1.0)) if sums.share else Interval(low, high)


class Luck(NamedTuple):
    """The variance that a figure has because its bots came from a few trainings, and not others.

    `doubt` is the variance's square over its degrees of freedom, which can be added up.
    """

    variance: float = 0
    doubt: float = 0

    @classmethod
    def of(cls, *figures: Sums) -> "Luck":
        """Estimates it for one figure, or for a difference, from the spread between trainings.

        That spread includes some luck of the games, which is thus counted twice. It is left in,
        because a few trainings would otherwise often seem to have no luck at all.
        """
        variance = doubt = 0.0
        for sums in figures:
            if (count := sum(y > 0 for _, y in sums.parts)) > 1:
                squares = sum((x * sums.y - y * sums.x) ** 2 for x, y in sums.parts)
                own = squares * count / (sums.y**4 * (count - 1))
                variance, doubt = variance + own, doubt + own**2 / (count - 1)
        return cls(variance, doubt)

    def widened(self, half_width: float, alpha: float) -> float:
        """Adds this luck to the half width of an interval, by Satterthwaite's approximation."""
        if not self.variance or math.isinf(half_width):
            return half_width
        total = (half_width / float(ndtri(1 - alpha / 2))) ** 2 + self.variance
        return float(stdtrit(total**2 / self.doubt, 1 - alpha / 2)) * math.sqrt(total)


def _sampling_interval(sums: Sums, alpha: float) -> Interval:
    games, value = sums.games, sums.value
    if value is None:
        return Interval(0, 1) if sums.share else UNBOUNDED
    variance = _variance(sums)
    if sums.share:
        # This is how many coin tosses would give the same variance. It can exceed the number of
        # games, since shared wins vary less than tosses do, and one game may hold several trials.
        effective_n = (
            games
            * (games * value * (1 - value) + PRIOR_VARIANCE)
            / (games**2 * variance + PRIOR_VARIANCE)
        )
        a, b = effective_n * value + 0.5, effective_n * (1 - value) + 0.5
        low, high = float(betaincinv(a, b, alpha / 2)), 1 - float(betaincinv(b, a, alpha / 2))
        return Interval(low if value else 0.0, high if value < 1 else 1.0)
    if not variance:
        # The rule of three: at 95%, what never happened may still be expected 3 times in as many
        # games.
        half_width = -math.log(alpha) / sums.y if games >= MIN_CONSTANT_GAMES else math.inf
        return Interval(value - half_width, value + half_width)
    return _t_interval(value, variance, games, alpha)


class Difference:
    """A figure on side B minus the same figure on side A. Both sides must have a value.

    `sampling` is the variance that comes from the games, and `luck` has that from the training.
    """

    def __init__(self, pair: Pair) -> None:
        a, b, cross = pair
        self.value = float(Fraction(b.x, b.y) - Fraction(a.x, a.y))
        own = sum(_covariance(s, s, (s.xx, s.xy, s.xy, s.yy)) for s in (a, b))
        variance = own - 2 * _covariance(a, b, cross)
        self.never = not (variance or self.value)  # the two sides differed in no game at all
        self._games, self._share = min(a.games, b.games), a.share
        # Add the variance of one more game that differed in each direction, by a whole win for a
        # share or by 1 for a mean, so that a rare difference does not look certain.
        self.sampling = float(variance) + sum(
            1 / (s.games if s.share else s.y) ** 2 for s in (a, b)
        )
        self.luck = Luck() if self.never else Luck.of(a, b)

    @property
    def variance(self) -> float:
        return self.sampling + self.luck.variance

    def interval(self, alpha: float = ALPHA) -> Interval:
        half_width = _t_interval(0, self.sampling, self._games, alpha).high
        half_width = self.luck.widened(half_width, alpha)
        low, high = self.value - half_width, self.value + half_width
        return Interval(max(low, -1.0), min(high, 1.0)) if self._share else Interval(low, high)

    def times_needed(self, alpha: float) -> float | None:
        """Returns by what factor the games must be multiplied to detect this difference.

        It assumes that the true difference is as large as the measured one. It returns None if the
        luck of training would hide that in any number of games.
        """
        z = float(ndtri(1 - alpha / 2) + ndtri(POWER))
        lasting = max(0, self.luck.variance - self.sampling)
        room = (self.value / z) ** 2 - lasting
        return max(2, (self.variance - lasting) / room) if room > 0 else None


def moderated(lucks: Sequence[Luck], samplings: Sequence[float]) -> list[Luck]:
    """Pulls each figure's luck of training toward what is usual for its sampling variance.

    A few trainings give only a rough variance, which makes an interval very wide. Many figures of
    one kind give a better one together, as in Smyth's moderated t-statistic.
    """
    both = [*zip(lucks, samplings, strict=True)]
    ratios = [luck.variance / sampling for luck, sampling in both if luck.variance and sampling]
    borrowed = min(len(ratios) - 1, MOST_BORROWED)

    def pulled(luck: Luck, sampling: float) -> Luck:
        own = luck.variance**2 / luck.doubt  # its degrees of freedom
        variance = (own * luck.variance + borrowed * fmean(ratios) * sampling) / (own + borrowed)
        return Luck(variance, variance**2 / (own + borrowed))

    return [pulled(*one) if one[0].variance and one[1] and borrowed else one[0] for one in both]


def intervals(figures: Mapping[Key, Sums], alpha: float) -> dict[Key, Interval]:
    """Returns the intervals of some figures. Those of one topic share what they know of luck."""
    found: dict[Key, Interval] = {}
    for topic in dict.fromkeys(key[0] for key in figures):
        own = {key: sums for key, sums in figures.items() if key[0] == topic}
        lucks = moderated([*map(Luck.of, own.values())], [*map(_variance, own.values())])
        found |= {
            key: interval(own[key], alpha, luck) for key, luck in zip(own, lucks, strict=True)
        }
    return found


def _variance(sums: Sums) -> float:
    return float(_covariance(sums, sums, (sums.xx, sums.xy, sums.xy, sums.yy))) if sums.y else 0


def bonferroni_alphas(keys: Iterable[Key]) -> dict[Key, float]:
    """Divides `ALPHA` among figures, so that any false claim has at most that chance.

    Half goes to the seats' wins, and the other topics share the rest equally. Within a topic, each
    kind of card gets an equal part, so that a large deck does not drown out a few characters.
    """
    groups: dict[object, dict[Key, list[Key]]] = {}
    for key in keys:
        topic = SEATS if key[0] in SEATS else key[0]
        groups.setdefault(topic, {}).setdefault(key[:-1], []).append(key)
    weights = {topic: max(1, len(groups) - 1) if topic is SEATS else 1 for topic in groups}
    return {
        key: ALPHA * weights[topic] / sum(weights.values()) / len(kinds) / len(kind)
        for topic, kinds in groups.items()
        for kind in kinds.values()
        for key in kind
    }


def quantiles(counts: Counter[int], parts: int) -> list[int]:
    """Returns the values that cut some counted values into that many equal parts."""
    values = sorted(counts)
    running = [*accumulate(counts[value] for value in values)]
    return [values[bisect_left(running, running[-1] * n / parts)] for n in range(1, parts)]


def roughly(games: float) -> int:
    """Rounds up to a multiple of half the leading power of ten, so 1,234 becomes 1,500."""
    step = max(1, 10 ** int(math.log10(games)) // 2)
    return int(math.ceil(games / step) * step)


def _covariance(a: Sums, b: Sums, cross: tuple[int, ...]) -> Fraction:
    """Returns the covariance of two ratios, by the delta method.

    It is an exact fraction, so that a figure that never varies has a variance of exactly 0.
    """
    xx, xy, yx, yy = cross
    return Fraction(
        xx * a.y * b.y - xy * a.y * b.x - yx * a.x * b.y + yy * a.x * b.x, (a.y * b.y) ** 2
    )


def _t_interval(value: float, variance: float, games: int, alpha: float) -> Interval:
    if games < 2:
        return UNBOUNDED
    half_width = float(stdtrit(games - 1, 1 - alpha / 2)) * math.sqrt(
        variance * games / (games - 1)
    )
    return Interval(value - half_width, value + half_width)
