"""Works out what each card is worth from a batch of restricted play, and names the outliers.

Cards are judged against their peers: those of the same kind that were measured in the same way.
docs/methods.md explains the method and its thresholds.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal, NamedTuple

import numpy as np
from scipy.stats import median_abs_deviation, theilslopes

from ruleset.lab.measure import stats
from ruleset.lab.measure.catalogue import Card
from ruleset.lab.measure.decks import dealt_alone
from ruleset.lab.measure.tally import CHECKSUMS, Results

FEWEST_GAMES = 20  # in which a card must be offered or dealt, and not, to have a worth
FEWEST_PEERS, FEWEST_FOR_SLOPE = 3, 6
RARELY = 0.05  # of the games in which a card is on offer, below which it is unused
NO_BITE = 0.8  # a bar does nothing if barred players use the card this nearly as often as others
FENCE = 3  # how many robust standard deviations from the line make an outlier
LEAST_GAP = 0.5  # from the line, for an outlier, as a share of the usual worth
LEAST_GAP_IN_WINS, LARGE_GAP_IN_WINS = 0.01, 0.1  # the second is enough, however the peers vary
LITTLE = 0.6  # of a useful card's worth, which a useless one's whole interval is below
VERY_LITTLE = 1 / 3  # the same for its measured worth

Method = Literal["played", "taken", "dealt"]
Verdict = Literal["too strong", "too weak", "useless", "unused", "in line"]


class Effect(NamedTuple):
    """A difference in results, and how many copies of the card it is shared among."""

    difference: stats.Difference
    copies: float

    @property
    def value(self) -> float:
        return self.difference.value / self.copies

    @property
    def variance(self) -> float:
        return self.difference.variance / self.copies**2

    def interval(self, alpha: float = stats.ALPHA) -> stats.Interval:
        return stats.Interval(*(end / self.copies for end in self.difference.interval(alpha)))


@dataclass
class Worth:
    """A card's measure. `effect` is None if it is in play, but nobody could ever use it."""

    card: Card
    method: Method
    cost: int | None
    effect: Effect | None
    expected: float | None = None  # the usual worth at its cost
    verdict: Verdict = "in line"

    @property
    def value(self) -> float:
        return self.effect.value if self.effect else 0


class Appraisal:
    """Measures cards. `unit` is `wins` or `score`.

    `methods` says how each card that a move uses is used, and `on_sale` has the ids of those that
    start where players take cards from.
    """

    def __init__(
        self,
        results: Results,
        unit: str,
        methods: Mapping[str, Method],
        on_sale: Collection[str] = (),
    ) -> None:
        self.figures, self.pairs, self.unit = results.tallies[0].figures, results.pairs, unit
        self.methods, self.on_sale = methods, on_sale
        checksums = {str(k[1]): s for k, s in self.figures.items() if k[:-1] == (CHECKSUMS,)}
        self.alone = dealt_alone(checksums, self.figures[CHECKSUMS,])

    def measure(self, card: Card, cost: int | None) -> Worth | str:
        """Returns a card's worth, or the reason why it has none."""
        id, method = card.id, self.methods.get(card.id)
        uses, dealt = self.figures["uses", id], self.figures["dealt", id]
        is_forced = (self.figures["barred_uses", id].value or 0) > NO_BITE * (
            uses.value or math.inf
        )
        is_offered = bool(self.figures["offered", id].x)
        if method and is_offered and not (is_forced and method == "played" and id in self.alone):
            per = self.figures["copies", id] if method == "played" else uses
            effect = self._effect("barred", id, max(1, per.value or 0))
            return Worth(card, method, cost, effect) if effect else "seldom offered"
        if id in self.alone and (is_offered or not method):
            effect = self._effect("dealt", id, dealt.value or 1)
            return Worth(card, "dealt", cost, effect) if effect else "seldom dealt"
        is_in_play = id in self.on_sale or dealt.games >= FEWEST_GAMES
        if method and is_in_play and self.figures["offered", id].games >= FEWEST_GAMES:
            return Worth(card, method, cost, None, verdict="unused")
        return "not dealt at random" if dealt.games and not method else "never offered"

    def _effect(self, method: str, id: str, copies: float) -> Effect | None:
        pair = self.pairs[method, self.unit, id]
        is_enough = pair.a.games and pair.b.games and pair.a.games + pair.b.games >= FEWEST_GAMES
        return Effect(stats.Difference(pair), copies) if is_enough else None

    def judge(self, cards: Sequence[Worth]) -> None:
        """Gives each card its verdict. The chance of naming any by luck is at most `ALPHA`."""
        alpha = stats.ALPHA / max(1, len(cards))
        found = [worth.effect.difference for worth in cards if worth.effect]
        lucks = stats.moderated([one.luck for one in found], [one.sampling for one in found])
        for difference, luck in zip(found, lucks, strict=True):
            difference.luck = luck
        for worth in cards:
            chosen = self.figures["chosen", worth.card.id]
            if worth.method != "dealt" and stats.interval(chosen, alpha).high < RARELY:
                worth.verdict = "unused"
        groups = Counter((worth.card.kind, worth.method) for worth in cards)
        for group in groups:
            peers = [w for w in cards if (w.card.kind, w.method) == group and w.verdict != "unused"]
            if len(peers) >= FEWEST_PEERS:
                self._judge_peers(peers, alpha)

    def _judge_peers(self, peers: list[Worth], alpha: float) -> None:
        effects = [worth.effect for worth in peers if worth.effect]
        values, noise = np.array([(effect.value, effect.variance) for effect in effects]).T
        line = _line([worth.cost for worth in peers], values)
        spread = median_abs_deviation(values - line, scale="normal")
        usual = float(np.median(values))
        fence = max(
            FENCE * math.sqrt(max(0, spread**2 - np.median(noise))),
            LEAST_GAP * abs(usual),
            LEAST_GAP_IN_WINS if self.unit == "wins" else 0,
        )
        fence = min(fence, LARGE_GAP_IN_WINS) if self.unit == "wins" else fence
        # The line is measured too. A median has π/2 times the variance of a mean.
        line_variance = math.pi / 2 * float(np.median(noise)) / len(peers)
        useless = _useless(effects, usual, alpha)
        for worth, effect, expected in zip(peers, effects, line.tolist(), strict=True):
            value = effect.value
            stretch = math.sqrt(1 + line_variance / effect.variance)
            low, high = (value + (end - value) * stretch for end in effect.interval(alpha))
            worth.expected, is_dealt = expected, worth.method == "dealt"
            if low > max(0, expected) and value > expected + fence:
                worth.verdict = "too strong"
            elif not is_dealt and effect in useless:
                worth.verdict = "useless"
            elif high < (min(0, expected) if is_dealt else expected) and value < expected - fence:
                worth.verdict = "too weak"


def _useless(effects: list[Effect], usual: float, alpha: float) -> list[Effect]:
    """Returns the effects that are shown to fall short of a useful card's, and that are small.

    In a market most cards may add nothing, so the measure is taken from those that are shown to
    help. The test is Benjamini and Hochberg's: `alpha` is its level for a lone finding, and each
    further finding makes it milder.
    """
    if not (helpful := [effect for effect in effects if effect.interval(alpha).low > 0]):
        return []
    at_least = max(usual, median(effect.interval().low for effect in helpful))
    found, count = effects, 0
    while count != (count := len(found)) and count:
        found = [one for one in found if one.interval(2 * alpha * count).high < at_least]
    useful = max(usual, median(effect.value for effect in helpful))
    return [
        one
        for one in found
        if one.interval().high < LITTLE * useful and one.value < VERY_LITTLE * useful
    ]


def _line(costs: list[int | None], values: "np.ndarray") -> "np.ndarray":
    """Returns the usual worth at each cost, by the Theil-Sen line, which outliers do not sway."""
    known = [cost for cost in costs if cost is not None]
    if len(known) < max(len(costs), FEWEST_FOR_SLOPE) or len({*known}) < 2:
        return np.full(len(values), np.median(values))
    rise = theilslopes(values, known).slope * np.array(known)
    return np.asarray(rise + np.median(values - rise))
