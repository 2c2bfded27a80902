"""Says in a few sentences what stands out in a batch.

Many figures are examined at once, so some would look unusual by chance. A sentence is therefore
written only if it holds under a Bonferroni correction, which is stricter than the 95% interval that
is printed with it.
"""

from collections.abc import Iterator, Mapping, Sequence

from ruleset.diagnostics import listing
from ruleset.lab.measure import stats, titles
from ruleset.lab.measure.decks import Deck
from ruleset.lab.measure.tally import Key, Tally

MANY_TIES, FEW_COMEBACKS, MOSTLY = 0.1, 0.15, 0.5
MOST_CARDS = 3


def starter_varies(tally: Tally) -> bool:
    """Whether any game was started by a seat other than the first."""
    return tally.figures["starts", 0].x < tally.games


def has_rivals(tally: Tally) -> bool:
    """Whether the players compete, because they are ranked or do not always win together."""
    if ("ties",) in tally.figures:
        return True
    # If all win whenever one does, then one player wins as often as anyone does.
    one, nobody = tally.figures["even_share",], tally.figures.get(("no_winner",))
    return nobody is not None and one.x * nobody.y != one.y * (nobody.y - nobody.x)


def dealt_cards(tally: Tally) -> list[Key]:
    """Returns the keys of the starting cards, except those that every player always has."""
    whole = tally.figures["even_share",].y
    return [key for key, sums in tally.under("started_with").items() if sums.y < whole]


class Findings:
    def __init__(
        self,
        tally: Tally,
        players: int,
        card_names: Mapping[str, str] = {},
        decks: Sequence[Deck] = (),
    ) -> None:
        self.card_names = card_names
        self.tally, self.figures, self.players = tally, tally.figures, players
        self.seats = list(tally.under("win_share")) if has_rivals(tally) else []
        self.places = list(tally.under("win_share_by_turn_order")) if starter_varies(tally) else []
        bots = list(tally.under("win_share_by_bot"))
        self.bots = bots if len(bots) > 1 else []
        self.groups = list(tally.under("win_share_by"))
        self.match_ups = [key for key in tally.under("match_ups") if str(key[1]) < str(key[2])]
        # Where the spec or `--by` names the decks, they need no second set of sentences.
        self.decks = {deck.key: deck for deck in decks if not self.groups}
        kinds = {deck.kind for deck in decks}
        loose = (key for key in dealt_cards(tally) if key[1] not in kinds)
        self.cards = [*(k for k in loose if ("win_share_by", k[2]) not in self.groups), *self.decks]
        alone = [k for name in ("ties", "comebacks", "forced") for k in tally.under(name)]
        self.alphas = stats.bonferroni_alphas(
            [
                *self.seats,
                *self.places,
                *self.bots,
                *self.groups,
                *self.match_ups,
                *self.cards,
                *alone,
            ]
        )

    def sentences(self) -> list[str]:
        parts = self._seats, self._bots, self._groups, self._cards, self._results, self._play
        return [sentence for part in parts for sentence in part()]

    def _strict_interval(self, key: Key) -> stats.Interval:
        """Returns a figure's interval after the Bonferroni correction."""
        if key not in self.alphas:
            return stats.Interval(0, 1)
        return stats.interval(self.figures[key], self.alphas[key])

    def _estimate(self, key: Key) -> str:
        sums = self.figures[key]
        return titles.estimate(sums.value, stats.interval(sums), sums.share)

    def _uneven(self, keys: list[Key], even: float) -> list[tuple[Key, int]]:
        """Returns the figures that are shown to differ from `even`, the furthest first.

        Each comes with 1 if it is above, or -1 if it is below.
        """
        sides = [(key, side) for key in keys if (side := self._strict_interval(key).side_of(even))]
        return sorted(
            sides, key=lambda one: -round(abs((self.figures[one[0]].value or 0) - even), 9)
        )

    def _interval_caveat(self, keys: list[Key], even: float) -> str:
        """Explains why no claim is made, if a printed interval excludes the even share."""
        for key in sorted(keys, key=lambda key: -(self.figures[key].value or 0)):
            if stats.interval(self.figures[key]).side_of(even):
                return (
                    f" {titles.title(key)} {self._estimate(key)}. That interval leaves out "
                    f"{even:.1%}, {titles.BY_CHANCE}; more games would tell."
                )
        return ""

    def _seats(self) -> Iterator[str]:
        if not self.seats:
            return
        even = sum(self.figures[key].value or 0 for key in self.seats) / self.players
        found = [self._uneven(keys, even) for keys in (self.seats, self.places)]
        for uneven in filter(None, found):
            key, side = max(uneven, key=lambda one: one[1])
            who = titles.title(key).removesuffix(" wins")
            yield (
                f"{who} is {'favoured' if side > 0 else 'at a disadvantage'}, with "
                f"{self._estimate(key)} of the wins where {even:.1%} would be even."
            )
        # With unequal bots, a seat's advantage could be masked, so evenness is not claimed.
        if not any(found) and not self.bots:
            ends = (
                end for key in (*self.seats, *self.places) for end in self._strict_interval(key)
            )
            yield (
                f"No seat{' or place in the turn order' if self.places else ''} is shown to be "
                f"favoured. These games rule out any that is more than "
                f"{100 * max(abs(end - even) for end in ends):.1f} percentage points from even."
                f"{self._interval_caveat([*self.seats, *self.places], even)}"
            )

    def _bots(self) -> Iterator[str]:
        even = self.figures["even_share",].value or 0
        uneven = self._uneven(self.bots, even)
        if uneven:
            key, side = max(uneven, key=lambda one: one[1])
            yield (
                f"The bot {key[-1]} wins {'more' if side > 0 else 'less'} than an even "
                f"{even:.1%}: {self._estimate(key)}."
            )
        elif self.bots:
            caveat = self._interval_caveat(self.bots, even)
            yield f"No bot is shown to win more than an even share.{caveat}"

    def _groups(self) -> Iterator[str]:
        even = self.figures["even_share",].value or 0
        uneven = self._uneven(self.groups, even)
        if len(self.groups) == 2:  # the one's gain is the other's loss
            uneven = sorted(uneven, key=lambda one: -one[1])[:1]
        for key, side in uneven[:MOST_CARDS]:
            yield (
                f"A player with {key[-1]} wins {'more' if side > 0 else 'less'} than the usual "
                f"{even:.1%}: {self._estimate(key)}."
            )
        lopsided = self._uneven(self.match_ups, 0.5) if len(self.groups) > 2 else []
        for (topic, a, b), side in lopsided[:1]:
            key = (topic, a, b) if side > 0 else (topic, b, a)
            share = self._estimate(key)
            yield f"In the most lopsided match-up, {titles.title(key)} {share} of the time."
        if self.groups and not (uneven or lopsided):
            yield f"No match-up is shown to be uneven.{self._interval_caveat(self.groups, even)}"

    def _cards(self) -> Iterator[str]:
        even = self.figures["even_share",].value or 0
        uneven = self._uneven(self.cards, even)
        if len(self.cards) == len(self.decks) == 2:  # the one's gain is the other's loss
            uneven = sorted(uneven, key=lambda one: -one[1])[:1]
        for key, side in uneven[:MOST_CARDS]:
            name = self.card_names.get(str(key[-1]), key[-1])
            if deck := self.decks.get(key):
                name = f"the deck {deck.name}" if len(deck.ids) > 1 else name
            yield (
                f"A player who starts with {name} wins {'more' if side > 0 else 'less'} "
                f"than the usual {even:.1%}: {self._estimate(key)}."
            )

    def _results(self) -> Iterator[str]:
        if self._strict_interval(("ties",)).low > MANY_TIES:
            ends = [
                f"{key[1]} decides {titles.amount(sums.value, True)}"
                for key, sums in self.tally.under("tie_breaks").items()
                if sums.x
            ]
            how = f"; {listing(ends)}" if ends else ", and the win is shared"
            yield f"{self._estimate(('ties',))} of games end level at the top{how}."
        if not self.seats:
            if ("no_winner",) in self.figures:
                yield f"The game is won {self._estimate(('even_share',))} of the time."
            if self.figures["mean_scores", 0].xx:
                yield f"P1's mean score is {self._estimate(('mean_scores', 0))}."
        elif any(sums.x for sums in self.tally.under("no_winner").values()):
            yield f"Nobody wins in {self._estimate(('no_winner',))} of games."

    def _play(self) -> Iterator[str]:
        if self._strict_interval(("comebacks",)).high < FEW_COMEBACKS:
            comebacks = self._estimate(("comebacks",))
            yield f"Comebacks are rare: the leader at halfway loses {comebacks}."
        if self._strict_interval(("forced",)).low > MOSTLY:
            yield f"Most decisions have only one choice: {self._estimate(('forced',))}."
        counts = self.tally.under("action_count")
        if unused := [key[1] for key, sums in counts.items() if not sums.x and key[1] != "skip"]:
            yield f"Never played in these games: {listing(unused)}."
