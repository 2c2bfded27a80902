"""Runs the built-in bots. Each one's choice depends only on the seed and the position."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from interpreter.backends import Backend
from interpreter.errors import Fault
from interpreter.execute import seeds
from interpreter.execute.runner import Engine, Runner
from interpreter.ir import NONE
from interpreter.ir.builder import runtime_name
from interpreter.ir.program import Program, Slots
from interpreter.linker.link import Flags
from interpreter.runtime.mcts import preferences, search

RANDOM_MOVE = runtime_name(search.random_move)
BEGIN = runtime_name(search.begin_search)
SEARCH = runtime_name(search.search)
RECOVER = runtime_name(search.recover)
PREFER = runtime_name(preferences.prefer)

MOST_SIMULATIONS = 1_000_000
MOST_GUESSES = 50
ALLOWING = ("allowed", "allowed_count")  # what `allow` writes


def preference_of(strategy: str) -> str:
    """Returns the name of the function that the compiler writes for a strategy's `prefer`."""
    return f"preference:{strategy}"


def heuristic_of(strategy: str) -> str:
    return f"heuristic:{strategy}"


def judged_by(program: Program, strategy: str) -> Program:
    """Returns the program, with a strategy's `heuristic` in place of the spec's."""
    functions = {**program.functions, "heuristic": program.functions[heuristic_of(strategy)]}
    return program._replace(functions=functions, memory={**program.memory, "has_heuristic": 1})


def allow(backend: Backend, allowed: Sequence[int]) -> None:
    """Limits a bot to the legal moves with these indices, or with none, lifts the limit.

    The bot's choice is then an index into `allowed`.
    """
    backend.write("allowed_count", [len(allowed)])
    if allowed:
        backend.write("allowed", allowed)


def finish_search(run: Callable[[str], int], backend: Backend, search: str, recover: str) -> int:
    """Runs the entry `search` until it has chosen, and `recover` after each fault in a guess."""
    choice = NONE
    while choice == NONE:
        try:
            choice = run(search)
        except Fault:
            if backend.read("judging", 1)[0]:
                raise  # the spec's `heuristic` is at fault, not the guess
            run(recover)
    return choice


class RandomChooser(Runner):
    entries = (RANDOM_MOVE,)
    flags = Flags(drawing=True)

    def draw(self, slots: Slots, seed: int) -> int:
        """Returns the code of the move that a random playout with this seed would make here."""
        with self._lock:
            return self._run(self._backend(), RANDOM_MOVE, seeds.signed(seed), on=slots)


class Searcher(Runner):
    """Runs `mcts` and `greedy`."""

    entries = (BEGIN, SEARCH, RECOVER)
    flags = Flags(drawing=True, searching=True)
    shared = ("judging", "spent", *ALLOWING)

    def search(
        self,
        slots: Slots,
        seed: int,
        simulations: int,
        effort: int = 0,
        greedy: bool = False,
        allowed: Sequence[int] = (),
    ) -> int:
        """Returns the index of the chosen move among the legal ones, or those `allowed`.

        `search.begin_search` describes the arguments. A fault in a simulated game does not stop the
        search, because that game was only a guess at the hidden items.
        """
        with self._lock:
            backend = self._backend()
            allow(backend, allowed)
            self._run(backend, BEGIN, seeds.signed(seed), simulations, effort, greedy, on=slots)
            choice = finish_search(partial(self._run, backend), backend, SEARCH, RECOVER)
            self.spent += backend.read("spent", 1)[0]
            return choice


class Preferrer(Runner):
    """Runs the `prefer` of one strategy."""

    entries = (PREFER,)
    shared = ("judging", *ALLOWING)

    def __init__(self, program: Program, strategy: str, engine: Engine = "auto") -> None:
        functions = {**program.functions, "preference": program.functions[preference_of(strategy)]}
        super().__init__(program._replace(functions=functions), engine)

    def prefer(self, slots: Slots, seed: int, allowed: Sequence[int] = ()) -> int | None:
        """Returns the index of the move, as `Searcher.search` does, or None if no line has any."""
        with self._lock:
            backend = self._backend()
            allow(backend, allowed)
            for attempt in range(MOST_GUESSES):
                try:
                    choice = self._run(backend, PREFER, seeds.signed(seed), attempt, on=slots)
                except Fault:
                    if backend.read("judging", 1)[0]:
                        raise  # the strategy is at fault, not the guess
                else:
                    return None if choice == NONE else choice
            return None
