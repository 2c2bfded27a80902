"""Sums up what the players of some games did with their cards.

In the notes, a card is an index into the list of cards. In the figures' keys, it is its id.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from interpreter.ir.program import Program
from interpreter.runtime.batch.observe import game_tag
from ruleset.lab.measure.catalogue import Card
from ruleset.lab.measure.figures import LARGE, Numbers
from ruleset.lab.measure.tally import CHECKSUMS, Key, Pair, Sums

NO_CARD = -1


@dataclass(slots=True)
class SeatNotes:
    """What happened to one player in one game.

    The sets are bit masks. `dealt` and `offered` have a bit for each copy of each card, in order,
    and the others have one for each card.
    """

    bot: str
    barred: int
    dealt: int = 0
    offered: int = 0  # whether or not it was barred
    avoidable: int = 0  # offered beside a move that did not use it
    chosen: int = 0  # used at such a decision
    used: list[tuple[int, int]] = field(default_factory=list)  # each use of a card, and when
    moves: list[tuple[str, int, int]] = field(default_factory=list)  # action, card, when
    decisions: int = 0


class GameNotes(NamedTuple):
    number: int
    seats: list[SeatNotes]
    winners: list[int]
    scores: list[int]


class UsageColumns:
    """The notes on some games, as arrays that are indexed by game, seat and card."""

    def __init__(self, program: Program, cards: Sequence[Card], games: Sequence[GameNotes]) -> None:
        self.games, self.ids = games, [card.id for card in cards]
        self._sizes = [len(card.items) for card in cards]
        self.seats = [seat for game in games for seat in game.seats]
        self.whole_win = whole = math.lcm(*range(1, program.players + 1))
        wins = np.zeros((len(games), program.players, 1), np.int64)
        for row, game in zip(wins, games, strict=True):
            # In a game that does not rank its players, a shared win counts as a whole one.
            row[game.winners] = whole // max(1, len(game.winners)) if program.ranks else whole
        scores = np.array([game.scores for game in games])[:, :, None]
        scores = scores.astype(object if abs(scores).max() > LARGE >> 8 else np.int64)
        self.results = {"wins": (wins, whole), "score": (scores, 1)}

    def of_bots(self) -> dict[Key, Sums]:
        """Returns each bot's wins and scores, under the keys that `simulate` gives them.

        `contested` is the share of games in which some players won more than others.
        """
        bots = [*dict.fromkeys(sorted(seat.bot for seat in self.seats))]
        sits = np.array([[seat.bot == bot for bot in bots] for seat in self.seats])
        sits = sits.reshape(len(self.games), -1, len(bots))
        topics = {"win_share_by_bot": "wins", "mean_scores_by_bot": "score"}
        figures: dict[Key, Sums] = {
            (topic, bot): sums
            for topic, unit in topics.items()
            for bot, sums in zip(
                bots, _sums(unit == "wins", *self._result(unit, sits)), strict=True
            )
        }
        for unit in self.results if len(bots) == 2 else ():
            # How far a seat of each bot is ahead of a seat of the other. A lead in wins is put on
            # the scale of a share, where a half is level.
            x, y = self._result(unit, sits)
            lead, both = x * y[:, ::-1] - x[:, ::-1] * y, y * y[:, ::-1]
            if unit == "wins":
                lead, both = (lead + both) // self.whole_win, 2 * both // self.whole_win
            keys = [("lead", unit, bot) for bot in bots]
            figures |= zip(keys, _sums(unit == "wins", lead, both), strict=True)
        wins = self.results["wins"][0]
        apart = (wins != wins[:, :1]).any(axis=1).astype(np.int64)
        return figures | {("contested",): _sums(True, apart, np.ones_like(apart))[0]}

    def of_cards(self) -> dict[Key, Sums]:
        """Returns how often each card is offered and used, and who is dealt it."""
        free, barred, everyone = ~self._barred, self._barred, np.ones_like(self._barred)
        offered, uses = self._offered, self._uses()
        had = self._copies(seat.offered | seat.dealt for seat in self.seats)
        avoidable, chosen = (free & (part > 0) for part in self._choices)
        ratios = {
            "offered": (True, offered, everyone),
            "chosen": (True, chosen, avoidable),
            "uses": (False, uses * free, offered & free),
            "barred_uses": (False, uses * barred, offered & barred),
            "copies": (False, had * free, offered & free),
            "dealt": (False, self._dealt, self._dealt > 0),
        }
        figures: dict[Key, Sums] = {
            (topic, id): sums
            for topic, (share, x, y) in ratios.items()
            for id, sums in zip(self.ids, _sums(share, x.sum(1), y.sum(1)), strict=True)
        }
        tags = np.array([game_tag(game.number) for game in self.games])
        masks = ((self._dealt > 0) << np.arange(self._dealt.shape[1])[:, None]).sum(1)
        for id, checksum in zip(self.ids, (tags @ masks).tolist(), strict=True):
            figures[CHECKSUMS, id] = Sums(False, figures["dealt", id].games, checksum, 0)
        return figures | {(CHECKSUMS,): Sums(False, len(tags), int(tags.sum()), 0)}

    def effects(self) -> dict[Key, Pair]:
        """Pairs the results of the players who lacked each card with those of the ones who had it.

        Only a player who is offered a card is counted for its bar. Until that first offer the bar
        changes nothing, so those who are barred and those who are free were alike up to then.
        """
        groups = {
            "barred": (self._offered & self._barred, self._offered & ~self._barred),
            "dealt": (self._dealt == 0, self._dealt > 0),
        }
        pairs: dict[Key, Pair] = {}
        for method, seats in groups.items():
            for unit in self.results:
                a, b = (self._result(unit, group) for group in seats)
                cross = zip(*((u * v).sum(0).tolist() for u in a for v in b), strict=True)
                sums = _sums(unit == "wins", *a), _sums(unit == "wins", *b)
                for id, lacking, having, products in zip(self.ids, *sums, cross, strict=True):
                    pairs[method, unit, id] = Pair(lacking, having, products)
        return pairs

    def times(self) -> dict[Key, Counter[int]]:
        """Returns when each card is used, by the players who are free to."""
        found = defaultdict[Key, Counter[int]](Counter)
        uses = Counter(
            use for seat in self.seats for use in seat.used if not seat.barred >> use[0] & 1
        )
        for (card, when), count in uses.items():
            found["when", self.ids[card]][when] = count
        return dict(found)

    def habits(self, bots: Collection[str]) -> dict[Key, Counter[int]]:
        """Returns when each bot makes each move, how many times in a game, and what it is offered.

        A move is an action and the id of the card that it uses, or an empty text if it uses none.
        """
        found = defaultdict[Key, Counter[int]](Counter)
        for seat in (seat for seat in self.seats if seat.bot in bots):
            moves = [(a, "" if card == NO_CARD else self.ids[card], n) for a, card, n in seat.moves]
            for action, id, when in moves:
                found["habit_when", seat.bot, action, id][when] += 1
            for (action, id), times in Counter(move[:2] for move in moves).items():
                found["habit_times", seat.bot, action, id][times] += 1
        for bot in bots if self.ids else ():
            own = [seat.bot == bot for seat in self.seats]
            counts = (part.reshape(len(own), -1)[own].sum(0).tolist() for part in self._choices)
            for id, offers, chosen in zip(self.ids, *counts, strict=True):
                found["habit_chosen", bot, id].update({True: chosen, False: offers - chosen})
        return dict(found)

    @cached_property
    def _barred(self) -> Numbers:
        return self._bits((seat.barred for seat in self.seats), len(self.ids)) > 0

    @cached_property
    def _offered(self) -> Numbers:
        return self._copies(seat.offered for seat in self.seats) > 0

    @cached_property
    def _dealt(self) -> Numbers:
        return self._copies(seat.dealt for seat in self.seats)

    @cached_property
    def _choices(self) -> tuple[Numbers, Numbers]:
        """Whether each card could be avoided, and whether it was chosen all the same."""
        avoidable = self._bits((seat.avoidable for seat in self.seats), len(self.ids))
        return avoidable, self._bits((seat.chosen for seat in self.seats), len(self.ids))

    def _uses(self) -> Numbers:
        width = len(self.ids)
        places = [n * width + card for n, seat in enumerate(self.seats) for card, _ in seat.used]
        counts = np.bincount(np.array(places, np.int64), minlength=len(self.seats) * width)
        return counts.reshape(len(self.games), -1, width)

    def _copies(self, masks: Iterable[int]) -> Numbers:
        """Counts the copies of each card, in a mask of copies for each seat."""
        *starts, width = accumulate(self._sizes, initial=0)
        return np.asarray(np.add.reduceat(self._bits(masks, width), starts, 2, np.int64))

    def _bits(self, masks: Iterable[int], width: int) -> Numbers:
        size = -(-width // 8)
        packed = np.frombuffer(b"".join(mask.to_bytes(size, "little") for mask in masks), np.uint8)
        return np.unpackbits(packed.reshape(len(self.games), -1, size), 2, width, "little")

    def _result(self, unit: str, seats: Numbers) -> tuple[Numbers, Numbers]:
        """Returns the x and y of each game, for the mean result of each group of its seats."""
        results, scale = self.results[unit]
        return (results * seats).sum(1), seats.sum(1) * scale


def _sums(share: bool, x: Numbers, y: Numbers) -> list[Sums]:
    """Sums many figures at once. `x` and `y` have a row for each game, and a column for each."""
    totals = (part.sum(0).tolist() for part in (y != 0, x, y, x * x, x * y, y * y))
    return [Sums(share, *column) for column in zip(*totals, strict=True)]
