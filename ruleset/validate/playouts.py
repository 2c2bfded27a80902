"""Plays random games to find what reading cannot, and shortens each game that shows a fault.

Work is counted in the engine's steps, never in seconds, so every machine plays the same games.
"""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from interpreter import seeds
from interpreter.errors import Fault
from interpreter.program import Position
from ruleset.api.probe import Probe
from ruleset.api.state import play_error
from ruleset.compiler.probes import RuleKey
from ruleset.diagnostics import Diagnostic
from ruleset.validate.leaks import LeakCheck

USUAL_STEPS = 3_000_000  # for a spec's default playouts, over all its settings
SPARE_STEPS = 150_000_000  # for finishing games past that, such as one that proves endless
MOST_STEPS = 30_000_000  # between two decisions, however far a spec raises its own limit
LONG_GAME = 500  # moves
SHORTENING_STEPS = 1_500_000
MOST_GAMES = 100  # at one setting: by default, and to look for leaks in
LEAK_STEPS = 1_000  # for each decision, on average, where no leak is suspected

Choose = Callable[[Position], int | None]  # None stops the game


class Played(NamedTuple):
    seed: int
    codes: list[int]
    fault: Diagnostic | None = None
    finished: bool = True


class Playouts:
    """For one number of players and one choice of params."""

    def __init__(self, game: Probe, leaks: LeakCheck | None, spare: int) -> None:
        self.game = game
        self.leaks = leaks
        self.spare = spare
        self.spent = 0
        self.games = 0
        self.cut_short: Played | None = None
        self.fired: set[RuleKey] = set()
        self.findings: dict[object, Played] = {}
        # What a move costs besides its steps: copying the state, and testing its promises.
        self._overhead = 200 + len(game.program.initial) // 2 + 3 * len(game.program.items)

    def play(self, seed: int, games: int | None, steps: int) -> None:
        """That many games, or with None as many as the steps allow, and at least one."""
        for index in range(MOST_GAMES if games is None else games):
            game_seed = seeds.batch_seed(seed, index) % 1_000_000_000
            limit = (steps if games is None else self.spent + steps) + self.spare
            played = self._play(game_seed, self._at_random(game_seed), limit)
            self.games += 1
            self._note(played)
            if not played.finished:
                self.cut_short = played
            endless = played.fault and played.fault.code == "endless"
            if endless or self.cut_short or games is None and self.spent >= steps:
                break

    def shortest(self, played: Played) -> Played:
        """Tries other seeds, then leaves out moves, for as long as the same fault comes."""
        fault, limit = played.fault, self.spent + SHORTENING_STEPS
        if fault is None or fault.code == "leak" or len(played.codes) > LONG_GAME:
            return played

        def attempt(seed: int, choose: Choose) -> bool:
            nonlocal played
            other = self._play(seed, choose, limit, played)
            if same := bool(other.fault and other.fault.key == fault.key):
                played = other
            return same

        seed, halfway = 0, limit - SHORTENING_STEPS // 2
        while self.spent < halfway and played.codes and (seed := seed + 1) <= MOST_GAMES:
            attempt(seed, self._at_random(seed))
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
        whole = fault.code == "invariant"
        if not (played.codes or whole):
            return moves, fault
        position = game.machine.start(played.seed)
        for code in played.codes:
            moves.append(str(game.namer.names(*position[:2])[position.codes.index(code)]))
            if whole or len(moves) < len(played.codes):
                position = game.machine.apply(position.slots, code)
        broken = game.broken_promises(position.slots) if whole else ()
        return moves, next((found for found in broken if found.key == fault.key), fault)

    def _note(self, played: Played) -> None:
        known = self.findings.get(played.fault and played.fault.key)
        if played.fault and (known is None or len(played.codes) < len(known.codes)):
            self.findings[played.fault.key] = played._replace(codes=played.codes[:])

    def _at_random(self, seed: int) -> Choose:
        """Half the games pick an action first, so that one with few moves is not drowned out."""
        chance, action_of = random.Random(seed), self.game.namer.action_of

        def pick(options: list[int]) -> int:
            return options[int(chance.random() * len(options))]

        def choose(position: Position) -> int:
            codes = position.codes
            if seed % 2 or action_of(codes[0]) == action_of(codes[-1]):
                return pick(codes)
            actions = list(map(action_of, codes))
            wanted = pick(list(dict.fromkeys(actions)))
            return pick([c for c, action in zip(codes, actions, strict=True) if action == wanted])

        return choose

    def _play(self, seed: int, choose: Choose, limit: int, like: Played | None = None) -> Played:
        """With `like`, it looks only for that game's fault, in fewer moves."""
        game, machine, codes = self.game, self.game.machine, list[int]()
        position, chance, sound = None, random.Random(seed + 1), True
        try:
            position = machine.start(seed)
            while True:
                self.spent += machine.steps_taken() + self._overhead
                for broken in game.broken_promises(position.slots, explain=False):
                    if like and like.fault and like.fault.key == broken.key:
                        return Played(seed, codes, broken)
                    if not like:
                        sound = False
                        self._note(Played(seed, codes, broken))
                # After a broken promise the game goes on a little, for the sake of the others.
                if not position.codes or not sound and len(codes) >= LONG_GAME:
                    return Played(seed, codes)
                too_long = self.spent > limit or like and len(codes) + 1 >= len(like.codes)
                if too_long or (code := choose(position)) is None:
                    return Played(seed, codes, finished=False)
                if self.leaks and sound and not like and self.games < MOST_GAMES:
                    self._look_for_leaks(self.leaks, Played(seed, codes), position, code, chance)
                codes.append(code)
                position = machine.apply(position.slots, code)
        except Fault as fault:
            self.spent += (steps := machine.steps_taken()) + self._overhead
            if game.capped and steps > MOST_STEPS:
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
        self.spent += cost
        if found := leaks.in_moves(position, seed):
            self._note(Played(so_far.seed, so_far.codes, found))
        if leaks.vars and (found := leaks.in_views(position, code, seed)):
            self._note(Played(so_far.seed, [*so_far.codes, code], found))


def _following(codes: Iterator[int]) -> Choose:
    """Plays the moves that are still legal."""
    return lambda position: next((code for code in codes if code in position.codes), None)
