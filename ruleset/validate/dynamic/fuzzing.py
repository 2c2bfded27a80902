"""Plays random games to find faults, and shrinks each game that shows one."""

import math
import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from interpreter.errors import Fault
from interpreter.execute import seeds
from interpreter.execute.machine import Machine
from interpreter.ir.program import Position
from interpreter.linker.link import Flags
from ruleset.compiler.core.probes import RuleKey
from ruleset.diagnostics import Diagnostic
from ruleset.diagnostics.codes import Code
from ruleset.engine.faults import play_error
from ruleset.engine.probe import Probe
from ruleset.validate.dynamic.leaks import LeakCheck

FIRST_STEPS = 3_000_000  # for the first games of a spec, over all its settings
# A game is given up as too long after this many moves, or this many steps on either engine.
MOST_MOVES, MOST_NATIVE_STEPS, MOST_PYTHON_STEPS = 100_000, 3_000_000_000, 300_000_000
MOST_STEPS = 30_000_000  # between two decisions, however far a spec raises its own limit
LONG_GAME = 500  # moves, past which a game is not shrunk or checked for leaks
SHRINKING_STEPS = 1_500_000
MOST_GAMES = 100  # first games at one setting, which are also searched for leaks
LEAK_STEPS = 1_000  # the mean budget for leak checks at a decision, if no leak is suspected

Choose = Callable[[Position], int | None]  # None stops the game


class Trace(NamedTuple):
    """A game as its seed and the codes of its moves. It is not `finished` if it was given up."""

    seed: int
    codes: list[int]
    fault: Diagnostic | None = None
    finished: bool = True


class RandomMoveMachine(Machine):
    """Offers one random legal move at each decision, which saves listing them all."""

    flags = Flags(drawing=True)
    shared = (*Machine.shared, "bot_seed")

    def start(self, seed: int, watch: bool = False, pause: int = 0) -> Position:
        self._backend().write("bot_seed", [seeds.decision_seed(seed, 0)])
        return super().start(seed, watch, pause)


class Fuzzer:
    """Plays random games at one setting, and keeps the shortest trace of each fault.

    `spent` counts the steps so far. `fast` gives a game the larger budget of the native engine.
    """

    def __init__(
        self, game: Probe, leaks: LeakCheck | None, fast: bool, machine: Machine | None = None
    ) -> None:
        self.game = game
        self.leaks = leaks
        self.leak_checks_left = math.inf  # decisions that may still be searched for a leak
        self.spent = 0
        self.games = 0
        self.uniform = 0  # of the games, those in which each legal move was as likely as another
        self.cut_short: Trace | None = None
        self.fired: set[RuleKey] = set()
        self.findings: dict[object, Trace] = {}
        self._machine, self._fast = machine or game.machine, fast
        self._game_steps = MOST_NATIVE_STEPS if fast else MOST_PYTHON_STEPS
        # What a move costs besides its steps: copying the state, and testing the assertions.
        self._overhead = 200 + len(game.program.initial) // 2 + 3 * len(game.program.items)

    @property
    def stopped(self) -> bool:
        """Whether a game failed to end. No more are played then, since each could cost as much."""
        faults = (trace.fault for trace in self.findings.values())
        return bool(self.cut_short) or any(one and one.code == Code.ENDLESS for one in faults)

    def play(self, seed: int, games: range, steps: float = math.inf) -> None:
        """Plays those games of the seed's batch, as many as the steps allow, and at least one.

        Half of the games choose an action first and then one of its moves. Otherwise an action with
        few moves would seldom be played beside one with many.
        """
        for game_seed in self._seeds(seed, games, steps):
            action_first = game_seed % 2 == 0
            if (
                self.play_one(game_seed, self._at_random(game_seed, action_first))
                and not action_first
            ):
                self.uniform += 1

    def play_uniformly(self, seed: int, games: range, steps: int, machine: Machine) -> None:
        """Plays games in which every legal move is equally likely.

        `machine` is the game's own, or a `RandomMoveMachine`.
        """
        for game_seed in self._seeds(seed, games, steps):
            choose = self._at_random(game_seed, False)
            if machine is not self.game.machine:
                trial = Fuzzer(self.game, None, self._fast, machine)
                trace = trial._play(game_seed, choose, self._game_steps)
                self.spent += trial.spent
                self.fired |= trial.fired
                if trace.finished and not (trace.fault or trial.findings):
                    self.games, self.uniform = self.games + 1, self.uniform + 1
                    continue
                # Play it again on the ordinary machine, so that any fault reported is a real one.
                choose = _following(iter(trace.codes), choose)
            self.uniform += self.play_one(game_seed, choose)

    def play_one(self, seed: int, choose: Choose) -> bool:
        """Plays a game. Returns whether it reached its end or a fault, and was not given up."""
        trace = self._play(seed, choose, self.spent + self._game_steps)
        self.games += 1
        if self.games >= MOST_GAMES:
            self.leak_checks_left = 0
        self._record(trace)
        if not trace.finished:
            self.cut_short = trace
        return trace.finished

    def count_move(self) -> int:
        """Adds the work of the last move to `spent`, and returns the steps that it took."""
        self.spent += (steps := self._machine.steps_taken()) + self._overhead
        return steps

    def _seeds(self, seed: int, games: range, steps: float) -> Iterator[int]:
        for index in games:
            yield seeds.batch_seed(seed, index) % 1_000_000_000
            if self.stopped or self.spent >= steps:
                return

    def shrink(self, trace: Trace) -> Trace:
        """Returns a shorter trace with the same fault, if it finds one within its budget.

        It first tries other seeds. Then it leaves out ever smaller runs of moves, as delta
        debugging does.
        """
        fault, limit = trace.fault, self.spent + SHRINKING_STEPS
        if fault is None or fault.code == Code.LEAK or len(trace.codes) > LONG_GAME:
            return trace

        def attempt(seed: int, choose: Choose) -> bool:
            nonlocal trace
            other = self._play(seed, choose, limit, trace)
            if same := bool(other.fault and other.fault.key == fault.key):
                trace = other
            return same

        seed, halfway = 0, limit - SHRINKING_STEPS // 2
        while self.spent < halfway and trace.codes and (seed := seed + 1) <= MOST_GAMES:
            attempt(seed, self._at_random(seed, seed % 2 == 0))
        size = len(trace.codes) // 2
        while size and self.spent < limit:
            start = 0
            while start + size < len(trace.codes) and self.spent < limit:
                rest = trace.codes[:start] + trace.codes[start + size :]
                start += 0 if attempt(trace.seed, _following(iter(rest))) else size
            size //= 2
        return trace

    def describe(self, trace: Trace) -> tuple[list[str], Diagnostic]:
        """Returns the trace's moves by name, and its fault.

        For a broken invariant, the fault's message also gives the values that broke it.
        """
        game, fault, moves = self.game, trace.fault, list[str]()
        assert fault
        # Only an invariant needs the final position. Making an endless last move would be slow.
        whole = fault.code == Code.INVARIANT
        if not (trace.codes or whole):
            return moves, fault
        position = game.machine.start(trace.seed)
        for code in trace.codes:
            moves.append(str(game.namer.names(*position[:2])[position.codes.index(code)]))
            if whole or len(moves) < len(trace.codes):
                position = game.machine.apply(position.slots, code)
        broken = game.failed_assertions(position.slots) if whole else ()
        return moves, next((found for found in broken if found.key == fault.key), fault)

    def _record(self, trace: Trace) -> None:
        known = self.findings.get(trace.fault and trace.fault.key)
        if trace.fault and (known is None or len(trace.codes) < len(known.codes)):
            self.findings[trace.fault.key] = trace._replace(codes=trace.codes[:])

    def _at_random(self, seed: int, action_first: bool) -> Choose:
        rng, action_of = random.Random(seed), self.game.namer.action_of

        def pick(options: list[int]) -> int:
            return options[int(rng.random() * len(options))]

        def choose(position: Position) -> int:
            codes = position.codes
            if not action_first or action_of(codes[0]) == action_of(codes[-1]):
                return pick(codes)
            actions = list(map(action_of, codes))
            wanted = pick(list(dict.fromkeys(actions)))
            return pick([c for c, action in zip(codes, actions, strict=True) if action == wanted])

        return choose

    def _play(self, seed: int, choose: Choose, limit: int, like: Trace | None = None) -> Trace:
        """Plays one game until it ends, fails, or takes `spent` past `limit`.

        With `like`, it looks only for that trace's fault, and only in fewer moves.
        """
        game, machine, codes = self.game, self._machine, list[int]()
        position, rng, assertions_hold = None, random.Random(seed + 1), True
        try:
            position = machine.start(seed)
            while True:
                self.count_move()
                for broken in game.failed_assertions(position.slots, False, machine):
                    if like and like.fault and like.fault.key == broken.key:
                        return Trace(seed, codes, broken)
                    if not like:
                        assertions_hold = False
                        self._record(Trace(seed, codes, broken))
                # After one assertion fails, the game goes on a while to test the others.
                if not position.codes or not assertions_hold and len(codes) >= LONG_GAME:
                    return Trace(seed, codes)
                most = len(like.codes) - 1 if like else MOST_MOVES
                too_long = self.spent > limit or len(codes) >= most
                if too_long or (code := choose(position)) is None:
                    return Trace(seed, codes, finished=False)
                if self.leaks and self.leak_checks_left and assertions_hold and not like:
                    self._check_leaks(self.leaks, Trace(seed, codes), position, code, rng)
                codes.append(code)
                position = machine.apply(position.slots, code)
        except Fault as fault:
            if self.count_move() > MOST_STEPS and game.capped:
                return Trace(seed, codes, finished=False)
            return Trace(
                seed, codes, play_error(fault, seed, ()).diagnostic if assertions_hold else None
            )
        finally:
            if position:
                self.fired |= game.fired(position.slots)

    def _check_leaks(
        self, leaks: LeakCheck, so_far: Trace, position: Position, code: int, rng: random.Random
    ) -> None:
        """Checks one decision for leaks. Once no suspect is unconfirmed, it only samples."""
        suspects = [*leaks.actions.values(), *leaks.vars.values()]
        unconfirmed = any(suspect.key not in self.findings for suspect in suspects)
        cost = 10 * self._overhead
        if len(so_far.codes) > LONG_GAME or not unconfirmed and rng.random() * cost > LEAK_STEPS:
            return
        seed = int(rng.random() * 2**32)
        self.spent, self.leak_checks_left = self.spent + cost, self.leak_checks_left - 1
        if found := leaks.in_moves(position, seed):
            self._record(Trace(so_far.seed, so_far.codes, found))
        if leaks.vars and (found := leaks.in_views(position, code, seed)):
            self._record(Trace(so_far.seed, [*so_far.codes, code], found))


def _following(codes: Iterator[int], then: Choose = lambda _: None) -> Choose:
    """Returns a chooser that plays the next of `codes` that is legal, and then asks `then`."""

    def choose(position: Position) -> int | None:
        code = next((code for code in codes if code in position.codes), None)
        return then(position) if code is None else code

    return choose
