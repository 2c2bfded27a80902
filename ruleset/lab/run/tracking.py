"""Plays a batch one move at a time, and notes what each player does with their cards.

This is also where restricted play happens: in each game, each seat can be barred at random from
using some cards. A bar is lifted at a decision where it would leave no move.
"""

import random
from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import and_, or_
from typing import NamedTuple

from interpreter.decode.moves import CACHE_SIZE
from interpreter.decode.views import pile
from interpreter.execute import seeds
from interpreter.ir.program import Site, Slots
from ruleset.api import Game, State
from ruleset.bots import Bots
from ruleset.diagnostics import PlayError
from ruleset.engine.faults import fault_in
from ruleset.lab.measure.catalogue import Card
from ruleset.lab.measure.tally import KEPT_FAILURES, Results, Tally
from ruleset.lab.measure.usage import NO_CARD, GameNotes, SeatNotes, UsageColumns
from ruleset.lab.run.plan import by_training
from ruleset.lab.run.sides import Side
from ruleset.lab.run.uses import Use
from ruleset.language.analysis.places import leftover_zones

MOST_AT_ONCE = 2000  # games whose notes are in memory

Picked = list[tuple[int, int]]  # each card that a move uses, by its index, with the item


class Tracking(NamedTuple):
    """What a batch takes notes on. With nothing, it collects only each bot's wins and scores.

    `bar` is the chance that a seat is barred from a card in a game. If it is above 0, the batch
    measures the cards' worth. `only` limits the bars to the cards with those ids. `habits` names
    the bots whose moves are counted.
    """

    cards: Sequence[Card] = ()
    uses: Sequence[Use] = ()
    bar: float = 0
    only: Sequence[str] = ()
    habits: Sequence[str] = ()


def clock_of(game: Game) -> str:
    """Returns the unit in which a report says when a move is made."""
    return "round" if any(phase.turn for phase in game.compiled.rules.phases) else "move"


class TrackedPlan:
    def __init__(self, side: Side, seed: int, games: int, tracking: Tracking | None = None) -> None:
        self.side, self.seed, self.games = side, seed, games
        self.tracking = tracking = tracking or Tracking()
        self.nothing = Results(0, (Tally(),))
        game, program = side.game, side.game.program
        self._moves, self._turn_slot = _MoveCards(game, tracking), program.base("turn")
        ids = {*(tracking.only or (card.id for card in tracking.cards))}
        self._barrable = [1 << n for n, card in enumerate(tracking.cards) if card.id in ids]
        leftover = leftover_zones(game.compiled.rules) if tracking.bar else ()
        self._own_zones = [
            (number, zone.owner)
            for number, zone in enumerate(program.zones)
            if zone.owner is not None and number not in leftover and tracking.bar
        ]
        self._has_rounds = clock_of(game) == "round"

    def __reduce__(self) -> tuple[object, ...]:
        return TrackedPlan, (self.side, self.seed, self.games, self.tracking)

    def prepare(self) -> "TrackedPlan":
        self.compile()
        return self

    def compile(self) -> str:
        return self.side.prepare_bots(self.games)

    def play(self, run: range) -> Results:
        total = self.nothing
        for start in range(0, len(run), MOST_AT_ONCE):
            part = run[start : start + MOST_AT_ONCE]
            total = total.plus(by_training([self.side], self.games, part, self._play))
        return total

    def _play(self, sides: Sequence[Side], run: range) -> Results:
        (side,), played, faults = sides, list[GameNotes](), dict[int, Site]()
        for number in run:
            try:
                played.append(self._game(side.lineup(number), number))
            except PlayError as error:
                trap = fault_in(error)
                assert trap
                faults[number] = trap.site
        failures = tuple(side.failures(self.seed, faults).values())[:KEPT_FAILURES]
        tally = Tally(len(played), len(faults), failures)
        if not played:
            return Results(len(run), (tally,))
        columns = UsageColumns(side.game.program, self.tracking.cards, played)
        figures, spreads, pairs = columns.of_bots(), columns.habits(self.tracking.habits), {}
        if self.tracking.bar:
            figures |= columns.of_cards()
            spreads, pairs = spreads | columns.times(), columns.effects()
        return Results(len(run), (tally._replace(figures=figures, spreads=spreads),), pairs)

    def _game(self, bots: Bots, number: int) -> GameNotes:
        seed = seeds.batch_seed(self.seed, number)
        state, dice, bar = self.side.game.start(seed), random.Random(seed), self.tracking.bar
        seats = [
            SeatNotes(name, sum(card for card in self._barrable if dice.random() < bar))
            for name in bots.names
        ]
        for zone, seat in self._own_zones:
            for item in pile(self.side.game.program, state.slots, zone):
                seats[seat].dealt |= self._moves.copy_of.get(item, 0)
        if self.tracking.bar or self.tracking.habits:
            while (player := state.player) is not None:
                self._decide(state, bots, seats[player])
        else:
            bots.play_out(state)
        return GameNotes(number, seats, state.winners, state.scores)

    def _decide(self, state: State, bots: Bots, notes: SeatNotes) -> None:
        """Makes one move. This is the hot loop of `cards`, so it never names the moves."""
        slots, codes, _ = state.position
        cards, copies = self._moves.used_by(codes, slots)
        allowed, avoidable = list[int](), reduce(or_, cards)
        if avoidable:
            notes.offered |= copies
            if barred := notes.barred & avoidable:
                allowed = [index for index, own in enumerate(cards) if not own & barred]
            avoidable &= ~reduce(and_, [cards[index] for index in allowed] or cards)
            notes.avoidable |= avoidable
        index = bots.index_of_move(state, allowed)
        notes.decisions += 1
        if cards[index] or self.tracking.habits:
            turn, game = slots[self._turn_slot], self.side.game
            when = -(-turn // game.players) if self._has_rounds else notes.decisions
            used = [
                card for card, _ in self._moves.picked(codes[index]) if cards[index] >> card & 1
            ]
            notes.chosen |= cards[index] & avoidable
            notes.used += [(card, when) for card in used]
            if self.tracking.habits and len(codes) > 1:
                action = game.compiled.namer.decode(codes[index]).move.action
                notes.moves += [(action, card, when) for card in used or [NO_CARD]]
        state.play_index(index)


class _MoveCards:
    """Says which cards each move uses. Sets of cards and of copies are bit masks."""

    def __init__(self, game: Game, tracking: Tracking) -> None:
        self._namer, self._tracking = game.compiled.namer, tracking
        self._card_of = {item: n for n, card in enumerate(tracking.cards) for item in card.items}
        self.copy_of = {item: 1 << n for n, item in enumerate(self._card_of)}
        self._is_blind = any(use.is_blind for use in tracking.uses)
        self.picked = lru_cache(CACHE_SIZE)(self._picked)
        self._cards = lru_cache(CACHE_SIZE)(lambda code: self._masks(self.picked(code))[0])
        self._copies = lru_cache(CACHE_SIZE)(lambda code: self._masks(self.picked(code))[1])

    def used_by(self, codes: list[int], slots: Slots) -> tuple[list[int], int]:
        """Returns the cards that each move uses, and the copies that any of them does.

        A card that is picked unseen is left out, since a bar on it would show what it is.
        """
        if not self._is_blind:
            return [*map(self._cards, codes)], reduce(or_, map(self._copies, codes))
        unseen = self._namer.unseen(slots, {item for c in codes for _, item in self.picked(c)})
        masks = [self._masks([p for p in self.picked(c) if p[1] not in unseen]) for c in codes]
        return [cards for cards, _ in masks], reduce(or_, (copies for _, copies in masks))

    def _picked(self, code: int) -> Picked:
        move, cards = self._namer.decode(code), self._tracking.cards
        return [
            (self._card_of[item], item)
            for use in self._tracking.uses
            if use.action == move.action
            for item in move.values[use.pick]
            if item in self._card_of and cards[self._card_of[item]].id not in use.exempt
        ]

    def _masks(self, picked: Picked) -> tuple[int, int]:
        return sum({1 << card for card, _ in picked}), sum({self.copy_of[n] for _, n in picked})
