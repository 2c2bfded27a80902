"""Runs the built-in bots. Each one's choice depends only on the seed and the position."""

from __future__ import annotations

from interpreter.errors import Fault
from interpreter.execute import seeds
from interpreter.execute.runner import Runner
from interpreter.ir import NONE
from interpreter.ir.builder import runtime_name
from interpreter.ir.program import Slots
from interpreter.linker.link import Flags
from interpreter.runtime.mcts import search

RANDOM_MOVE = runtime_name(search.random_move)
BEGIN = runtime_name(search.begin_search)
SEARCH = runtime_name(search.search)
RECOVER = runtime_name(search.recover)

MOST_SIMULATIONS = 1_000_000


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
    shared = ("judging", "spent")
    spent = 0  # the steps of all its searches so far

    def search(
        self, slots: Slots, seed: int, simulations: int, effort: int = 0, greedy: bool = False
    ) -> int:
        """Returns the index of the chosen move among the legal ones.

        `search.begin_search` describes the arguments. A fault in a simulated game does not stop the
        search, because that game was only a guess at the hidden items.
        """
        with self._lock:
            backend = self._backend()
            self._run(backend, BEGIN, seeds.signed(seed), simulations, effort, greedy, on=slots)
            choice = NONE
            while choice == NONE:
                try:
                    choice = self._run(backend, SEARCH)
                except Fault:
                    if backend.read("judging", 1)[0]:
                        raise  # the spec's `heuristic` is at fault, not the guess
                    self._run(backend, RECOVER)
            self.spent += backend.read("spent", 1)[0]
            return choice
