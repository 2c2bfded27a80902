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
from ruleset.validate.dynamic.fuzzing import Choose, Fuzzer, Trace

MOST_GAMES = 200
MOVES_TRIED = 12  # at each decision
WEIGHT_SPREAD = 2.0  # the standard deviation of a weight's logarithm


class Steering:
    """Plays steered games until every rule is in `fuzzer.fired`, or the steps run out.

    The way to a rule that has not fired often leads through rare rules that have. So a rule counts
    as new until it has fired in a steered game.
    """

    def __init__(self, fuzzer: Fuzzer, seed: int, steps: int) -> None:
        self._fuzzer, self._game = fuzzer, fuzzer.game
        self._random = random.Random(seed)
        self._limit = fuzzer.spent + steps
        self._unfired = [mark.slot.base or 0 for mark in self._game.marks.values()]
        self._openings: list[Trace] = []  # the corpus: each ends as a new rule fires

    def play(self) -> None:
        fuzzer, rng = self._fuzzer, self._random
        for _ in range(MOST_GAMES):
            is_done = self._game.marks.keys() <= fuzzer.fired
            if is_done or fuzzer.spent >= self._limit or fuzzer.stopped:
                return
            opening = Trace(int(rng.random() * 10**9), [])
            if self._openings and rng.random() < 0.5:
                # A later opening has come further, so it is the likelier one.
                opening = self._openings[int(rng.random() ** 0.5 * len(self._openings))]
            fuzzer.play_one(opening.seed, self._chooser(opening))

    def _chooser(self, opening: Trace) -> Choose:
        rng, game, codes = self._random, self._game, list[int]()
        weights: dict[tuple[int, str, int], float] = defaultdict(
            lambda: rng.lognormvariate(0, WEIGHT_SPREAD)
        )

        def by_weight(seat: int, kind: str, options: list[int]) -> int:
            return rng.choices(options, [weights[seat, kind, one] for one in options])[0]

        def choose(position: Position) -> int:
            if len(codes) < len(opening.codes):
                codes.append(opening.codes[len(codes)])
                return codes[-1]
            if self._cross_off(position):
                self._openings.append(Trace(opening.seed, codes[:]))
            tried = rng.sample(position.codes, min(MOVES_TRIED, len(position.codes)))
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
        """Crosses off the rules that have fired in the position. Returns whether any were new."""
        before = len(self._unfired)
        self._unfired = [slot for slot in self._unfired if not position.slots[slot]]
        return len(self._unfired) < before

    def _is_new(self, position: Position, code: int) -> bool:
        """Whether the move fires a new rule, or meets a fault that has not been found yet."""
        fuzzer = self._fuzzer
        if not self._unfired or fuzzer.spent >= self._limit or len(position.codes) == 1:
            return False
        try:
            after = self._game.machine.apply(position.slots, code)
        except Fault as fault:
            return (*fault.site[:3], fault.site.code) not in fuzzer.findings
        finally:
            fuzzer.count_move()
        is_new = any(after.slots[slot] for slot in self._unfired)
        if not after.codes:
            self._cross_off(after)  # the game is over, so `choose` will not see this position
        return is_new
