"""Works out which moves count as using a card, by watching a few random games.

A spec does not say which of its actions play or buy cards, and which only aim at them. A pick
counts as a use if it is always of a card that is the player's own or nobody's, and the card then
leaves its place. That leaves out attacks and targets. Of the rest, each pick that takes a card for
the player counts. For the cards that are never taken, each pick counts whose action depends on
which card it is. So discarding a card is not mistaken for playing it, unless nothing else uses it.
A pick that moves a card to where it is then used from counts too.
"""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from interpreter.execute import seeds
from interpreter.ir import NONE
from interpreter.ir.program import Slots
from ruleset.api import Game
from ruleset.diagnostics import PlayError, suggestion
from ruleset.lab.measure.catalogue import Card
from ruleset.language.analysis.purity import mentions
from ruleset.language.typed import nodes
from ruleset.spec.text.names import fold
from ruleset.usage import OptionError

PILOT_GAMES, PILOT_MOVES = 200, 60_000  # the pilot ends at either; the moves are those on offer
NEARLY_ALL, MOST, OFTEN = 0.95, 0.7, 0.2

Pick = tuple[int, int]  # an action, and the index of one of its picks


class Use(NamedTuple):
    """A pick that uses a card. It `takes` the card if other players could have had it instead."""

    action: int
    pick: int
    kind: str
    takes: bool
    exempt: frozenset[str]  # the cards that are used in another way
    sources: frozenset[int]  # the zones that it was seen to pick from
    is_blind: bool  # whether it was seen to offer a card that the player cannot see


@dataclass
class _Seen:
    """What the pilot saw of one pick. The first three count offers, and the next four picks."""

    offers: int = 0
    own: int = 0
    unheld: int = 0
    picks: int = 0
    left: int = 0
    gained: int = 0
    contested: int = 0
    is_blind: bool = False
    cards: set[str] = field(default_factory=set)
    zones: set[int] = field(default_factory=set)
    targets: set[int] = field(default_factory=set)  # where the cards were at the next decision

    @property
    def is_use(self) -> bool:
        is_free = self.own + self.unheld >= NEARLY_ALL * self.offers
        return bool(self.picks) and is_free and self.left >= MOST * self.picks

    @property
    def gains(self) -> bool:
        return self.gained > MOST * self.picks

    @property
    def takes(self) -> bool:
        return self.unheld > self.own or self.contested > OFTEN * self.picks


def named_actions(game: Game, cards: Sequence[Card], names: Collection[str]) -> list[int]:
    """Returns the actions that `--action` names. Raises `OptionError`."""
    known = {fold(game.program.actions[action].name): action for action, _ in _picks(game, cards)}
    for name in (name for name in names if fold(name) not in known):
        hint = suggestion(name, known, "those that do are")
        raise OptionError(f"no action `{name}` picks a card{hint}", "--action")
    return [known[fold(name)] for name in names]


def find_uses(game: Game, cards: Sequence[Card], actions: Collection[int] = ()) -> list[Use]:
    """Returns the picks that use a card. If `actions` are given, it is the first pick of each."""
    kinds = _picks(game, cards)
    seen = _Pilot(game, kinds).watch() if kinds else {}

    def use(pick: Pick, exempt: Collection[str] = ()) -> Use:
        one = seen[pick]
        return Use(
            *pick, kinds[pick], one.takes, frozenset(exempt), frozenset(one.zones), one.is_blind
        )

    if actions:
        return [use(min(pick for pick in kinds if pick[0] == action)) for action in actions]
    reads = {pick: _reads_attrs(game, pick) for pick in kinds}
    ranked = sorted(
        (pick for pick in kinds if seen[pick].is_use),
        key=lambda pick: (not reads[pick], -seen[pick].picks),
    )
    gaining = [pick for pick in ranked if seen[pick].gains]
    uses = [use(pick) for pick in gaining]
    covered = {id for pick in gaining for id in seen[pick].cards}
    for pick in (pick for pick in ranked if pick not in gaining):
        is_first = all(other.kind != kinds[pick] for other in uses)
        if is_first or reads[pick] and seen[pick].cards - covered:
            uses.append(use(pick, covered))
    # A player who may not use a card would gain nothing by preparing it, but a bot would still try.
    for pick in (pick for pick in ranked if all(pick != other[:2] for other in uses)):
        later = [
            u for u in uses if not u.takes and u.sources & seen[pick].targets - seen[pick].zones
        ]
        uses += [use(pick, other.exempt) for other in later[:1]]
    return uses


def _picks(game: Game, cards: Sequence[Card]) -> dict[Pick, str]:
    """Returns each pick that is of a card, with the card's kind."""
    kinds = {item: card.kind for card in cards for item in card.items}
    return {
        (number, index): kinds[pick.low]
        for number, action in enumerate(game.program.actions)
        for index, pick in enumerate(action.picks)
        if pick.sort == "item" and pick.low in kinds
    }


def _reads_attrs(game: Game, pick: Pick) -> bool:
    """Whether what the action does depends on which card is picked, as playing one does."""
    action = next(one for one in game.compiled.rules.actions if one.index == pick[0])
    variable = action.picks[pick[1]][0]
    return any(
        isinstance(node, nodes.Read | nodes.Call | nodes.Inline) and mentions(node, [variable])
        for node in nodes.walk(*nodes.conditions_of(action), *action.do, calls=False)
    )


class _Pilot:
    def __init__(self, game: Game, picks: Collection[Pick]) -> None:
        self.game, self.program = game, game.program
        self.seen = {pick: _Seen() for pick in picks}
        self.moves = 0

    def watch(self) -> dict[Pick, _Seen]:
        for number in range(PILOT_GAMES):
            with suppress(PlayError):  # the study's own games report faults
                self._play(seeds.batch_seed(0, number))
            if self.moves > PILOT_MOVES:
                break
        return self.seen

    def _play(self, seed: int) -> None:
        state, dice = self.game.start(seed), random.Random(seed)
        offered_to = defaultdict[int, set[int]](set)
        # A move may take effect only once all have chosen, so it is judged at the next decision.
        pending = defaultdict[int, list[tuple[_Seen, int, int]]](list)
        while (seat := state.player) is not None and self.moves <= 2 * PILOT_MOVES:
            slots, codes, _ = state.position
            self._judge(slots, seat, pending.pop(seat, []))
            self.moves += len(codes)
            for one, item in (found for code in codes for found in self._picked(slots, code)):
                holder, zone = self._holder(slots, item), self.program.read(slots, "zone", item)
                one.offers += 1
                one.own += holder == seat == self.program.zones[zone].owner
                one.unheld += holder is None
                one.cards.add(self.program.items[item].id)
                one.zones.add(zone)
                offered_to[item].add(seat)
            index = dice.randrange(len(codes))
            for one, item in self._picked(slots, codes[index]):
                one.contested += len(offered_to[item]) > 1
                pending[seat].append((one, item, self.program.read(slots, "zone", item)))
            state.play_index(index)
        for seat, picked in pending.items():
            self._judge(state.slots, seat, picked)

    def _judge(self, slots: Slots, seat: int, picked: list[tuple[_Seen, int, int]]) -> None:
        for one, item, zone in picked:
            has_left = self.program.read(slots, "zone", item) != zone
            was_unheld = self.program.zones[zone].owner is None
            has_gained = was_unheld and self._holder(slots, item) == seat
            one.picks += 1
            one.targets.add(self.program.read(slots, "zone", item))
            one.left += has_left or has_gained
            one.gained += has_gained

    def _picked(self, slots: Slots, code: int) -> Iterator[tuple[_Seen, int]]:
        """Yields each card of a move that the player can see, with the notes on its pick."""
        namer = self.game.compiled.namer
        move = namer.decode(code)
        for index, items in enumerate(move.values):
            if one := self.seen.get((move.action, index)):
                unseen = namer.unseen(slots, {*items})
                one.is_blind |= bool(unseen)
                yield from ((one, item) for item in items if item not in unseen)

    def _holder(self, slots: Slots, item: int) -> int | None:
        holder = self.program.zones[self.program.read(slots, "zone", item)].owner
        if holder is None and self.program.items[item].kind in self.program.owned:
            owner = self.program.read(slots, "owner", item)
            return None if owner == NONE else owner
        return holder
