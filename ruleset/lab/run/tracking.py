"""Plays a batch one move at a time, and notes what each player does with their cards.

This is also where restricted play happens: in each game, each seat can be barred at random from
using some cards. A bar is lifted at a decision where it would leave no move.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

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

Picked = tuple[tuple[int, int], ...]  # each card that a move uses, by its index, with the item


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
        self._card_of = {item: n for n, card in enumerate(tracking.cards) for item in card.items}
        ids = {*(tracking.only or (card.id for card in tracking.cards))}
        self._barrable = [n for n, card in enumerate(tracking.cards) if card.id in ids]
        self._picked: dict[int, Picked] = {}  # by move code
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
        state = self.side.game.start(seed)
        dice, cards, bar = random.Random(seed), self._barrable, self.tracking.bar
        seats = [SeatNotes(name, {n for n in cards if dice.random() < bar}) for name in bots.names]
        for zone, seat in self._own_zones:
            items = pile(self.side.game.program, state.slots, zone)
            seats[seat].dealt += [(self._card_of[n], n) for n in items if n in self._card_of]
        if bar or self.tracking.habits:
            while (player := state.player) is not None:
                self._decide(state, bots, player, seats[player])
        else:
            bots.play_out(state)
        return GameNotes(number, seats, state.winners, state.scores)

    def _decide(self, state: State, bots: Bots, seat: int, notes: SeatNotes) -> None:
        slots, codes, _ = state.position
        known = self._picked
        picked = [known[code] if code in known else self._learn(code) for code in codes]
        allowed, avoidable = list[int](), set[int]()
        if any(picked):
            picked = self._seen(slots, seat, picked)
            used = [{card for card, _ in one} for one in picked]
            allowed = [n for n, cards in enumerate(used) if notes.barred.isdisjoint(cards)]
            notes.offered.update(*picked)
            avoidable = set[int]().union(*used)
            avoidable -= set.intersection(*(used[n] for n in allowed or range(len(used))))
            notes.avoidable |= avoidable
        move = bots.choose(state, allowed if len(allowed) < len(codes) else ())
        index, game = state.moves().index(move), self.side.game
        notes.decisions += 1
        when = notes.decisions
        if self._has_rounds:
            when = -(-game.program.read(slots, "turn") // game.players)
        cards = [card for card, _ in picked[index]]
        notes.chosen.update(avoidable.intersection(cards))
        notes.used += [(card, when) for card in cards]
        if self.tracking.habits and len(codes) > 1:
            notes.moves += [(move.action, card, when) for card in cards or [NO_CARD]]
        state.play(move)

    def _seen(self, slots: Slots, seat: int, picked: list[Picked]) -> list[Picked]:
        """Leaves out the cards that are picked unseen, since a bar would show what they are."""
        known = self.side.game.program.base("known")
        if all(slots[known + item] >> seat & 1 for one in picked for _, item in one):
            return picked
        return [tuple(p for p in one if slots[known + p[1]] >> seat & 1) for one in picked]

    def _learn(self, code: int) -> Picked:
        move, cards = self.side.game.compiled.namer.decode(code), self.tracking.cards
        self._picked[code] = tuple(
            (self._card_of[item], item)
            for use in self.tracking.uses
            if use.action == move.action
            for item in move.values[use.pick]
            if item in self._card_of and cards[self._card_of[item]].id not in use.exempt
        )
        return self._picked[code]
