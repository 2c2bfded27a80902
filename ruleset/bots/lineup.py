"""Seats bots at a game."""

from collections.abc import Sequence
from copy import copy
from typing import TypeVar

from interpreter.backends import OptLevel
from interpreter.errors import Fault
from interpreter.execute.choosers import Searcher
from interpreter.execute.runner import Runner
from ruleset.api import Game, Move, State
from ruleset.bots import own
from ruleset.bots.names import Name, read_names

# Plain `mcts` shares this many steps over a game, so that it is quick whatever the game.
QUICK_EFFORT = 250_000_000
QUICK_SIMULATIONS = 1000
WORTH_COMPILING = 50  # games that are played move by move
GREEDY_SAMPLES = 16  # for each move, where there is chance or something is hidden

T = TypeVar("T")


def rotated(seated: Sequence[T], places: int) -> list[T]:
    """Each has moved that many seats clockwise."""
    return [seated[(seat - places) % len(seated)] for seat in range(len(seated))]


class Bots:
    """`bots` is one name for every seat, or one for each. Raises `BotError`."""

    def __init__(self, game: Game, bots: str | Sequence[str] = "mcts") -> None:
        self.game = game
        self._names = read_names(bots, game.players)
        self._classes = {n.text: own.find(n.text) for n in self._names if n.kind == "own"}
        self._own: dict[int, own.OwnBot] = {}
        self._searcher: Searcher | None = None  # in place of the game's, to think beside others

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_own": {}}

    @property
    def names(self) -> list[str]:
        """By seat."""
        return [name.text for name in self._names]

    def choose(self, state: State) -> Move:
        """The move of the bot whose seat must decide. Raises `BotError` or `PlayError`."""
        if state.game is not self.game:
            raise ValueError("this state is of another game than the bots")
        if (seat := state.player) is None:
            raise ValueError("the game is over")
        name, moves = self._names[seat], state.moves()
        if name.kind == "own":
            if seat not in self._own or not self._own[seat].is_playing(state):
                self._own[seat] = own.OwnBot(name.text, self._classes[name.text])
            return self._own[seat].choose(state, seat)
        try:
            return moves[self._place(name, state) if len(moves) > 1 else 0]
        except Fault as fault:
            raise state._error(fault) from None

    def play_out(self, state: State) -> None:
        """Finishes the game."""
        while not state.over:
            state.play(self.choose(state))

    def _rotated(self, places: int) -> "Bots":
        moved = copy(self)
        moved._names = rotated(self._names, places)
        return moved

    def _prepare(self, games: int) -> str:
        """Compiles now what playing that many games would. Gives the engine that does the most."""
        game, kinds = self.game, {name.kind for name in self._names}
        searches = bool(kinds & {"greedy", "mcts"})
        runners: list[Runner] = [game._searcher] * searches
        runners += [game._machine, *[game._drawer] * ("random" in kinds)]
        for runner in runners:
            runner.opt_level = (
                OptLevel.QUICK if searches and runner is not game._searcher else OptLevel.FULL
            )  # the search takes the time
            if games >= WORTH_COMPILING or runner is game._searcher:
                runner.go_native()
            runner.prepare()
        return runners[0].engine

    def _hurry(self) -> None:
        """For a single game, which repays a careful compile only if the search is long."""
        game = self.game
        game._machine.opt_level = game._drawer.opt_level = OptLevel.QUICK
        game._searcher.opt_level = (
            OptLevel.QUICK
            if all(name.simulations <= QUICK_SIMULATIONS for name in self._names)
            else OptLevel.FULL
        )

    def _place(self, name: Name, state: State) -> int:
        game, (slots, codes, _) = self.game, state._position
        searcher = self._searcher or game._searcher
        if name.kind == "random":
            return codes.index(game._drawer.draw(slots, state.seed))
        if name.kind == "greedy":
            certain = not (game.program.has_secrets or game.program.most_outcomes)
            samples = 1 if certain else GREEDY_SAMPLES
            return searcher.search(slots, state.seed, samples, greedy=True)
        searcher.go_native()
        if name.simulations:
            return searcher.search(slots, state.seed, name.simulations)
        return searcher.search(slots, state.seed, QUICK_SIMULATIONS, QUICK_EFFORT)
