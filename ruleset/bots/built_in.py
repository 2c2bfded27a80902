"""Holds the built-in bots that need no training. Each makes its choice in the engine."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast
from weakref import WeakKeyDictionary

from interpreter.execute import seeds
from interpreter.execute.choosers import Preferrer, Searcher, judged_by
from interpreter.execute.runner import Runner
from ruleset.api import Game, State
from ruleset.engine import policy

if TYPE_CHECKING:
    from interpreter.execute.network import Thinker

# Plain `mcts` spreads this many engine steps over a whole game, so that it is quick in any game.
QUICK_EFFORT = 250_000_000
QUICK_SIMULATIONS = 1000
GREEDY_SAMPLES = 16  # tries of each move, in a game that has chance or secrets

Allowed = Sequence[int]  # the indices of some legal moves, in rising order; empty for all
R = TypeVar("R", bound=Runner)

_runners: WeakKeyDictionary[Game, dict[tuple[str, str], Runner]] = WeakKeyDictionary()


def shared(game: Game, use: str, strategy: str, runner: R) -> R:
    """Returns the first runner that was made for this use, so that a game compiles it only once."""
    return cast(R, _runners.setdefault(game, {}).setdefault((use, strategy), runner))


class BuiltInBot(ABC):
    """A bot of one game. Its choice depends only on the seed and on what its seat knows."""

    def __init__(self, game: Game) -> None:
        self.game = game

    @property
    @abstractmethod
    def runners(self) -> list[Runner]:
        """What it has to compile."""

    @abstractmethod
    def index_of_move(self, state: State, spare: Searcher | None, allowed: Allowed) -> int:
        """Returns its choice among the allowed moves. `spare` stands in for the game's searcher."""


class Random(BuiltInBot):
    @property
    def runners(self) -> list[Runner]:
        return [self.game.compiled.random_chooser]

    def index_of_move(self, state: State, spare: Searcher | None, allowed: Allowed) -> int:
        slots, codes, _ = state.position
        if allowed:
            decisions = self.game.program.read(slots, "decisions")
            return seeds.decision_seed(state.seed, decisions) % len(allowed)
        return codes.index(self.game.compiled.random_chooser.draw(slots, state.seed))


class Mcts(BuiltInBot):
    def __init__(self, game: Game, simulations: int) -> None:
        self.game, self._simulations = game, simulations

    @property
    def runners(self) -> list[Runner]:
        return [self.game.compiled.searcher]

    def index_of_move(self, state: State, spare: Searcher | None, allowed: Allowed) -> int:
        searcher, slots = spare or self.game.compiled.searcher, state.position.slots
        policy.for_tree_search(searcher)
        if self._simulations:
            return searcher.search(slots, state.seed, self._simulations, allowed=allowed)
        return searcher.search(slots, state.seed, QUICK_SIMULATIONS, QUICK_EFFORT, allowed=allowed)


class Greedy(BuiltInBot):
    """`judge` names the strategy whose `heuristic` it uses in place of the spec's, if any."""

    def __init__(self, game: Game, judge: str) -> None:
        self.game, self._judge, program = game, judge, game.program
        self._samples = GREEDY_SAMPLES if program.is_uncertain else 1
        self._searcher = game.compiled.searcher
        if judge:
            searcher = Searcher(judged_by(program, judge), game.engine)
            self._searcher = shared(game, "greedy", judge, searcher)

    @property
    def runners(self) -> list[Runner]:
        return [self._searcher]

    def index_of_move(self, state: State, spare: Searcher | None, allowed: Allowed) -> int:
        searcher = spare if spare and not self._judge else self._searcher
        return searcher.search(
            state.position.slots, state.seed, self._samples, greedy=True, allowed=allowed
        )


class Thinking(BuiltInBot):
    """A bot that runs in a `Thinker`, which is compiled when it is first needed."""

    simulations: int

    @abstractmethod
    def seated(self) -> Thinker: ...

    @cached_property
    def thinker(self) -> Thinker:
        return self.seated()

    @property
    def runners(self) -> list[Runner]:
        return [self.thinker]

    def index_of_move(self, state: State, spare: Searcher | None, allowed: Allowed) -> int:
        return self.thinker.choose(state.position.slots, state.seed, self.simulations, allowed)


class GreedySearch(Thinking):
    """`greedy:N`. `judge` is as for `Greedy`."""

    def __init__(self, game: Game, judge: str, simulations: int) -> None:
        self.game, self._judge, self.simulations = game, judge, simulations

    def seated(self) -> Thinker:
        from interpreter.execute.network import Thinker

        game, judge = self.game, self._judge
        program = judged_by(game.program, judge) if judge else game.program
        return shared(game, "search", judge, Thinker(program, None, game.engine)).seated(None)


class Follower(BuiltInBot):
    """Follows the `prefer` of a strategy, and asks `fallback` when no line of it has a move."""

    def __init__(self, game: Game, strategy: str, fallback: BuiltInBot) -> None:
        self.game, self._fallback = game, fallback
        preferrer = Preferrer(game.program, strategy, game.engine)
        self._preferrer = shared(game, "prefer", strategy, preferrer)

    @property
    def runners(self) -> list[Runner]:
        return [self._preferrer, *self._fallback.runners]

    def index_of_move(self, state: State, spare: Searcher | None, allowed: Allowed) -> int:
        index = self._preferrer.prefer(state.position.slots, state.seed, allowed)
        return self._fallback.index_of_move(state, spare, allowed) if index is None else index
