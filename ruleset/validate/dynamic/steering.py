"""Steers playouts toward the rules that have not fired, which random play may never reach.

It joins three methods from fuzzing. Each player of each game has random weights for actions and
moves (swarm testing), so that some hoard, and some do one thing again and again. Each decision
tries a few moves, and takes one that fires a new rule or meets a fault. And half of the games go on
from a position in which an earlier game fired a new rule.
"""

import random
from collections import defaultdict

from interpreter.errors import Fault
from interpreter.ir.program import Position
from ruleset.validate.dynamic.playouts import Choose, Played, Playouts

MOST_GAMES = 200
MOVES_TRIED = 12  # at each decision
WEIGHT_SPREAD = 2.0  # the standard deviation of a weight's logarithm


class Steering:
    """Plays steered games until every rule is in `playouts.fired`, or the steps run out.

    The way to a rule that has not fired often leads through rare ones that have. So a rule is new
    until it has fired in a steered game.
    """

    def __init__(self, playouts: Playouts, seed: int, steps: int) -> None:
        self._playouts, self._game = playouts, playouts.game
        self._random = random.Random(seed)
        self._limit = playouts.spent + steps
        self._unfired = [mark.slot.base or 0 for mark in self._game.marks.values()]
        self._openings: list[Played] = []  # each ends with a move that fired a new rule

    def play(self) -> None:
        playouts, chance = self._playouts, self._random
        for _ in range(MOST_GAMES):
            is_done = self._game.marks.keys() <= playouts.fired
            if is_done or playouts.spent >= self._limit or playouts.stopped:
                return
            opening = Played(int(chance.random() * 10**9), [])
            if self._openings and chance.random() < 0.5:
                # A later opening has come further, so it is the likelier one.
                opening = self._openings[int(chance.random() ** 0.5 * len(self._openings))]
            playouts.play_one(opening.seed, self._chooser(opening))

    def _chooser(self, opening: Played) -> Choose:
        chance, game, codes = self._random, self._game, list[int]()
        weights: dict[tuple[int, str, int], float] = defaultdict(
            lambda: chance.lognormvariate(0, WEIGHT_SPREAD)
        )

        def by_weight(seat: int, kind: str, options: list[int]) -> int:
            return chance.choices(options, [weights[seat, kind, one] for one in options])[0]

        def choose(position: Position) -> int:
            if len(codes) < len(opening.codes):
                codes.append(opening.codes[len(codes)])
                return codes[-1]
            if self._cross_off(position):
                self._openings.append(Played(opening.seed, codes[:]))
            tried = chance.sample(position.codes, min(MOVES_TRIED, len(position.codes)))
            code = next((code for code in tried if self._is_new(position, code)), None)
            if code is None:
                seat, by_action = game.program.read(position.slots, "player"), defaultdict(list)
                for one in position.codes:
                    by_action[game.namer.action_of(one)].append(one)
                code = by_weight(seat, "move", by_action[by_weight(seat, "action", [*by_action])])
            codes.append(code)
            return code

        return choose

    def _cross_off(self, position: Position) -> bool:
        """Crosses off the rules that have fired in the position. Gives whether there were any."""
        before = len(self._unfired)
        self._unfired = [slot for slot in self._unfired if not position.slots[slot]]
        return len(self._unfired) < before

    def _is_new(self, position: Position, code: int) -> bool:
        """Whether the move fires a new rule, or meets a fault that has not been found yet."""
        playouts = self._playouts
        if not self._unfired or playouts.spent >= self._limit or len(position.codes) == 1:
            return False
        try:
            after = self._game.machine.apply(position.slots, code)
        except Fault as fault:
            return (*fault.site[:3], fault.site.code) not in playouts.findings
        finally:
            playouts.count_move()
        is_new = any(after.slots[slot] for slot in self._unfired)
        if not after.codes:
            self._cross_off(after)  # no decision follows at which to do so
        return is_new
