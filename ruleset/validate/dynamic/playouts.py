"""Plays random games to find what reading cannot, and shortens each game that shows a fault.

Work is counted in the engine's steps, never in seconds, so every machine plays the same games.
"""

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
LONG_GAME = 500  # moves
SHORTENING_STEPS = 1_500_000
MOST_GAMES = 100  # first games at one setting, which are also searched for leaks
LEAK_STEPS = 1_000  # for each decision, on average, where no leak is suspected

Choose = Callable[[Position], int | None]  # None stops the game


class Played(NamedTuple):
    seed: int
    codes: list[int]
    fault: Diagnostic | None = None
    finished: bool = True


class DrawingMachine(Machine):
    """At each decision it draws one legal move at random, and gives that as the only one."""

    flags = Flags(drawing=True)
    shared = (*Machine.shared, "bot_seed")

    def start(self, seed: int, watch: bool = False, pause: int = 0) -> Position:
        self._backend().write("bot_seed", [seeds.decision_seed(seed, 0)])
        return super().start(seed, watch, pause)


class Playouts:
    """For one number of players and one choice of params. `fast` allows for the native engine."""

    def __init__(
        self, game: Probe, leaks: LeakCheck | None, fast: bool, machine: Machine | None = None
    ) -> None:
        self.game = game
        self.leaks = leaks
        self.looks_left = math.inf  # decisions that may still be searched for a leak
        self.spent = 0
        self.games = 0
        self.uniform = 0  # of the games, those in which each legal move was as likely as another
        self.cut_short: Played | None = None
        self.fired: set[RuleKey] = set()
        self.findings: dict[object, Played] = {}
        self._machine, self._fast = machine or game.machine, fast
        self._game_steps = MOST_NATIVE_STEPS if fast else MOST_PYTHON_STEPS
        # What a move costs besides its steps: copying the state, and testing its promises.
        self._overhead = 200 + len(game.program.initial) // 2 + 3 * len(game.program.items)

    @property
    def stopped(self) -> bool:
        """Whether a game failed to end. No more are played then, since each could cost as much."""
        faults = (played.fault for played in self.findings.values())
        return bool(self.cut_short) or any(one and one.code == Code.ENDLESS for one in faults)

    def play(self, seed: int, games: range, steps: float = math.inf) -> None:
        """Plays those games of the seed's batch, as many as the steps allow, and at least one.

        Half of them pick an action first, so that one with few moves is not drowned out.
        """
        for own in self._seeds(seed, games, steps):
            action_first = own % 2 == 0
            if self.play_one(own, self._at_random(own, action_first)) and not action_first:
                self.uniform += 1

    def play_uniformly(self, seed: int, games: range, steps: int, machine: Machine) -> None:
        """`machine` is the game's own, or a `DrawingMachine`."""
        for own in self._seeds(seed, games, steps):
            choose = self._at_random(own, False)
            if machine is not self.game.machine:
                trial = Playouts(self.game, None, self._fast, machine)
                played = trial._play(own, choose, self._game_steps)
                self.spent += trial.spent
                self.fired |= trial.fired
                if played.finished and not (played.fault or trial.findings):
                    self.games, self.uniform = self.games + 1, self.uniform + 1
                    continue
                # What is reported must be what a real game meets, in which every move is listed.
                choose = _following(iter(played.codes), choose)
            self.uniform += self.play_one(own, choose)

    def play_one(self, seed: int, choose: Choose) -> bool:
        """Gives whether the game came to an end, or to a fault."""
        played = self._play(seed, choose, self.spent + self._game_steps)
        self.games += 1
        if self.games >= MOST_GAMES:
            self.looks_left = 0
        self._note(played)
        if not played.finished:
            self.cut_short = played
        return played.finished

    def count_move(self) -> int:
        """Adds the work of the last move to `spent`, and gives the steps that it took."""
        self.spent += (steps := self._machine.steps_taken()) + self._overhead
        return steps

    def _seeds(self, seed: int, games: range, steps: float) -> Iterator[int]:
        for index in games:
            yield seeds.batch_seed(seed, index) % 1_000_000_000
            if self.stopped or self.spent >= steps:
                return

    def shortest(self, played: Played) -> Played:
        """Tries other seeds, then leaves out moves, for as long as the same fault comes."""
        fault, limit = played.fault, self.spent + SHORTENING_STEPS
        if fault is None or fault.code == Code.LEAK or len(played.codes) > LONG_GAME:
            return played

        def attempt(seed: int, choose: Choose) -> bool:
            nonlocal played
            other = self._play(seed, choose, limit, played)
            if same := bool(other.fault and other.fault.key == fault.key):
                played = other
            return same

        seed, halfway = 0, limit - SHORTENING_STEPS // 2
        while self.spent < halfway and played.codes and (seed := seed + 1) <= MOST_GAMES:
            attempt(seed, self._at_random(seed, seed % 2 == 0))
        size = len(played.codes) // 2
        while size and self.spent < limit:
            start = 0
            while start + size < len(played.codes) and self.spent < limit:
                rest = played.codes[:start] + played.codes[start + size :]
                start += 0 if attempt(played.seed, _following(iter(rest))) else size
            size //= 2
        return played

    def retell(self, played: Played) -> tuple[list[str], Diagnostic]:
        """The moves by name, and the fault with the values that a broken invariant had."""
        game, fault, moves = self.game, played.fault, list[str]()
        assert fault
        # The last step of any other fault is not needed, and for an endless loop it is long.
        whole = fault.code == Code.INVARIANT
        if not (played.codes or whole):
            return moves, fault
        position = game.machine.start(played.seed)
        for code in played.codes:
            moves.append(str(game.namer.names(*position[:2])[position.codes.index(code)]))
            if whole or len(moves) < len(played.codes):
                position = game.machine.apply(position.slots, code)
        broken = game.failed_assertions(position.slots) if whole else ()
        return moves, next((found for found in broken if found.key == fault.key), fault)

    def _note(self, played: Played) -> None:
        known = self.findings.get(played.fault and played.fault.key)
        if played.fault and (known is None or len(played.codes) < len(known.codes)):
            self.findings[played.fault.key] = played._replace(codes=played.codes[:])

    def _at_random(self, seed: int, action_first: bool) -> Choose:
        chance, action_of = random.Random(seed), self.game.namer.action_of

        def pick(options: list[int]) -> int:
            return options[int(chance.random() * len(options))]

        def choose(position: Position) -> int:
            codes = position.codes
            if not action_first or action_of(codes[0]) == action_of(codes[-1]):
                return pick(codes)
            actions = list(map(action_of, codes))
            wanted = pick(list(dict.fromkeys(actions)))
            return pick([c for c, action in zip(codes, actions, strict=True) if action == wanted])

        return choose

    def _play(self, seed: int, choose: Choose, limit: int, like: Played | None = None) -> Played:
        """With `like`, it looks only for that game's fault, in fewer moves."""
        game, machine, codes = self.game, self._machine, list[int]()
        position, chance, sound = None, random.Random(seed + 1), True
        try:
            position = machine.start(seed)
            while True:
                self.count_move()
                for broken in game.failed_assertions(position.slots, False, machine):
                    if like and like.fault and like.fault.key == broken.key:
                        return Played(seed, codes, broken)
                    if not like:
                        sound = False
                        self._note(Played(seed, codes, broken))
                # After a broken promise the game goes on a little, for the sake of the others.
                if not position.codes or not sound and len(codes) >= LONG_GAME:
                    return Played(seed, codes)
                most = len(like.codes) - 1 if like else MOST_MOVES
                too_long = self.spent > limit or len(codes) >= most
                if too_long or (code := choose(position)) is None:
                    return Played(seed, codes, finished=False)
                if self.leaks and self.looks_left and sound and not like:
                    self._look_for_leaks(self.leaks, Played(seed, codes), position, code, chance)
                codes.append(code)
                position = machine.apply(position.slots, code)
        except Fault as fault:
            if self.count_move() > MOST_STEPS and game.capped:
                return Played(seed, codes, finished=False)
            return Played(seed, codes, play_error(fault, seed, ()).diagnostic if sound else None)
        finally:
            if position:
                self.fired |= game.fired(position.slots)

    def _look_for_leaks(
        self, leaks: LeakCheck, so_far: Played, position: Position, code: int, chance: random.Random
    ) -> None:
        """A leak does not stop the game."""
        suspects = [*leaks.actions.values(), *leaks.vars.values()]
        open_cases = any(suspect.key not in self.findings for suspect in suspects)
        cost = 10 * self._overhead
        if len(so_far.codes) > LONG_GAME or not open_cases and chance.random() * cost > LEAK_STEPS:
            return
        seed = int(chance.random() * 2**32)
        self.spent, self.looks_left = self.spent + cost, self.looks_left - 1
        if found := leaks.in_moves(position, seed):
            self._note(Played(so_far.seed, so_far.codes, found))
        if leaks.vars and (found := leaks.in_views(position, code, seed)):
            self._note(Played(so_far.seed, [*so_far.codes, code], found))


def _following(codes: Iterator[int], then: Choose = lambda _: None) -> Choose:
    """Plays the moves that are still legal."""

    def choose(position: Position) -> int | None:
        code = next((code for code in codes if code in position.codes), None)
        return then(position) if code is None else code

    return choose
