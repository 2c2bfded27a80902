"""Seats bots at a game."""

from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING, TypeVar

from interpreter.errors import Fault
from interpreter.execute.choosers import Searcher
from interpreter.execute.runner import Engine, Runner
from ruleset.api import Game, Move, State
from ruleset.bots import own
from ruleset.bots.built_in import Allowed, BuiltInBot, Follower, Greedy, GreedySearch, Mcts, Random
from ruleset.bots.names import BotError, BotName, read_name, read_names
from ruleset.engine import policy
from ruleset.progress import Progress
from ruleset.spec.text.names import fold
from ruleset.usage import OptionError

if TYPE_CHECKING:
    from interpreter.execute.network import Shape, Weights
    from ruleset.bots.trained import Learnt
    from ruleset.learning.model import Model

T = TypeVar("T")


def rotated(seated: Sequence[T], places: int) -> list[T]:
    """Returns the list with each entry moved that many seats clockwise."""
    return [seated[(seat - places) % len(seated)] for seat in range(len(seated))]


def strategies_of(game: Game) -> list[str]:
    return [str(strategy.name) for strategy in game.compiled.rules.strategies.values()]


class Bots:
    """A bot for each seat of a game. Raises `BotError`.

    `bots` is one name for all the seats, or one name for each.
    """

    def __init__(self, game: Game, bots: str | Sequence[str] = "mcts") -> None:
        self.game = game
        self.by_seat = read_names(bots, game.players, strategies_of(game))
        self._classes = {n.text: own.find(n.text) for n in self.by_seat if n.kind == "own"}
        self._own: dict[int, own.OwnBot] = {}
        self._built_in: dict[BotName, BuiltInBot] = {}
        self._learnt: dict[str, Learnt] = {}  # by file
        for name in self.by_seat:
            self._read(name)
        # A server sets this, so that the bots of several tables can search at the same time.
        self.searcher: Searcher | None = None

    def __getstate__(self) -> dict[str, object]:
        # A user's bot may not be picklable, and machine code is not, so a copy makes its own.
        return {**vars(self), "_own": {}, "_built_in": {}}

    @property
    def names(self) -> list[str]:
        """The bots' names, by seat."""
        return [name.text for name in self.by_seat]

    def choose(self, state: State) -> Move:
        """Returns the move of the bot whose seat must decide. Raises `BotError` or `PlayError`."""
        index = self.index_of_move(state)
        return state.moves()[index]

    def index_of_move(self, state: State, allowed: Allowed = ()) -> int:
        """Does what `choose` does, and returns the move's index among the legal ones.

        `allowed` limits the bot to the moves with these indices, which must be rising.
        """
        if state.game is not self.game:
            raise ValueError("this state is of another game than the bots")
        if (seat := state.player) is None:
            raise ValueError("the game is over")
        name, indices = self.by_seat[seat], allowed or range(len(state.position.codes))
        if name.kind == "own":
            if seat not in self._own or not self._own[seat].is_playing(state):
                self._own[seat] = own.OwnBot(name.text, self._classes[name.text])
            moves = state.moves()
            return moves.index(self._own[seat].choose(state, seat, [moves[n] for n in indices]))
        if len(indices) == 1:
            return indices[0]
        try:
            return indices[self._bot(name).index_of_move(state, self.searcher, allowed)]
        except Fault as fault:
            raise state.error_for(fault) from None

    def play_out(self, state: State) -> None:
        """Plays the game to its end."""
        while not state.over:
            state.play(self.choose(state))

    def rotated(self, places: int) -> "Bots":
        """Returns the same bots, each moved that many seats clockwise."""
        moved = copy(self)
        vars(moved).update(by_seat=rotated(self.by_seat, places), _built_in=self._built_in)
        return moved

    def train(self, progress: Progress | None = None) -> None:
        """Trains `trained` now if it is seated and has no bot yet, and not at its first move."""
        for learnt in self._learnt.values():
            learnt.weights(progress)

    @property
    def needs_training(self) -> bool:
        """Whether a seat has `trained` with no file, and has not been given a bot for it."""
        return "" in self._learnt and not self._learnt[""].is_given

    def with_model(self, model: "Model") -> "Bots":
        """Returns the same bots, with this model as the one that `trained` stands for."""
        given = copy(self)
        vars(given).update(_learnt={**self._learnt, "": self._learnt[""].replaced_by(model)})
        return given

    def reseated(self, names: Sequence[str]) -> "Bots":
        """Returns other bots for the same game, which share the trained ones that these have."""
        others = Bots(self.game, names)
        learnt = {
            file: self._learnt.get(file, own) for file, own in vars(others)["_learnt"].items()
        }
        vars(others).update(_learnt=learnt)
        return others

    @property
    def is_one_network(self) -> bool:
        """Whether one trained bot has every seat, and does not search."""
        first = self.by_seat[0]
        return first.kind == "trained" and not first.simulations and len({*self.by_seat}) == 1

    @property
    def network(self) -> "tuple[Shape, Weights]":
        """The network of the trained bot in the first seat."""
        learnt = self._learnt[self.by_seat[0].file]
        return learnt.shape, learnt.weights()

    @property
    def spent(self) -> int:
        """The engine's steps for all the built-in bots' choices so far."""
        return sum(runner.spent for runner in self._runners())

    def prepare_for_batch(self, games: int) -> Engine:
        """Compiles what that many games need, and returns the engine that does the most work."""
        return policy.for_bot_batch(self.game.compiled.machine, self._runners(), games)

    def prepare_for_one_game(self) -> None:
        compiled, most = self.game.compiled, max(name.simulations for name in self.by_seat)
        policy.for_one_game(compiled.machine, compiled.random_chooser, compiled.searcher, most)

    def _read(self, name: BotName) -> None:
        """Opens the trained bot that a name needs, if any, so that a bad file is found at once."""
        while name.kind == "strategy":
            name = self._fallback_of(name)
        if name.kind == "trained" and name.file not in self._learnt:
            from ruleset.bots.trained import Learnt  # it imports numpy and scipy

            self._learnt[name.file] = Learnt(self.game, name.file)

    def _fallback_of(self, name: BotName) -> BotName:
        return read_name(self.game.compiled.rules.strategies[fold(name.text)].fallback, None)

    def _bot(self, name: BotName) -> BuiltInBot:
        if name not in self._built_in:
            self._built_in[name] = self._make(name, "")
        return self._built_in[name]

    def _make(self, name: BotName, judge: str) -> BuiltInBot:
        """Makes a bot. `judge` names the strategy whose `heuristic` a greedy one is to use."""
        game, simulations = self.game, name.simulations
        if name.kind == "strategy":
            strategy = game.compiled.rules.strategies[key := fold(name.text)]
            fallback = self._make(self._fallback_of(name), key if strategy.heuristic else "")
            return Follower(game, key, fallback) if strategy.prefer else fallback
        if name.kind == "trained":
            from ruleset.bots.trained import Trained

            return Trained(self._learnt[name.file], simulations)
        if name.kind == "greedy":
            return GreedySearch(game, judge, simulations) if simulations else Greedy(game, judge)
        return Mcts(game, simulations) if name.kind == "mcts" else Random(game)

    def _runners(self) -> list[Runner]:
        bots = (self._bot(name) for name in self.by_seat if name.kind != "own")
        return [*dict.fromkeys(runner for bot in bots for runner in bot.runners)]


def bots_from_option(game: Game, names: str) -> Bots:
    """Seats the bots that `--bots` names. Raises `OptionError`."""
    try:
        return Bots(game, names)
    except BotError as error:
        raise OptionError(str(error), "--bots") from None
