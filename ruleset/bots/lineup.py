"""Seats bots at a game."""

from collections.abc import Sequence
from copy import copy
from typing import TypeVar

from interpreter.errors import Fault
from interpreter.execute.choosers import Searcher
from interpreter.execute.runner import Engine
from ruleset.api import Game, Move, State
from ruleset.bots import own
from ruleset.bots.names import BotError, BotName, read_names
from ruleset.engine import policy
from ruleset.usage import OptionError

# Plain `mcts` spreads this many engine steps over a whole game, so that it is quick in any game.
QUICK_EFFORT = 250_000_000
QUICK_SIMULATIONS = 1000
GREEDY_SAMPLES = 16  # tries of each move, in a game that has chance or secrets

T = TypeVar("T")


def rotated(seated: Sequence[T], places: int) -> list[T]:
    """Returns the list with each entry moved that many seats clockwise."""
    return [seated[(seat - places) % len(seated)] for seat in range(len(seated))]


class Bots:
    """A bot for each seat of a game. Raises `BotError`.

    `bots` is one name for all the seats, or one name for each.
    """

    def __init__(self, game: Game, bots: str | Sequence[str] = "mcts") -> None:
        self.game = game
        self.by_seat = read_names(bots, game.players)
        self._classes = {n.text: own.find(n.text) for n in self.by_seat if n.kind == "own"}
        self._own: dict[int, own.OwnBot] = {}
        # A server sets this, so that the bots of several tables can search at the same time.
        self.searcher: Searcher | None = None

    def __getstate__(self) -> dict[str, object]:
        # A user's bot may not be picklable, so a copy makes its own.
        return {**vars(self), "_own": {}}

    @property
    def names(self) -> list[str]:
        """The bots' names, by seat."""
        return [name.text for name in self.by_seat]

    def choose(self, state: State) -> Move:
        """Returns the move of the bot whose seat must decide. Raises `BotError` or `PlayError`."""
        if state.game is not self.game:
            raise ValueError("this state is of another game than the bots")
        if (seat := state.player) is None:
            raise ValueError("the game is over")
        name, moves = self.by_seat[seat], state.moves()
        if name.kind == "own":
            if seat not in self._own or not self._own[seat].is_playing(state):
                self._own[seat] = own.OwnBot(name.text, self._classes[name.text])
            return self._own[seat].choose(state, seat)
        try:
            return moves[self._index_of_move(name, state) if len(moves) > 1 else 0]
        except Fault as fault:
            raise state.error_for(fault) from None

    def play_out(self, state: State) -> None:
        """Plays the game to its end."""
        while not state.over:
            state.play(self.choose(state))

    def rotated(self, places: int) -> "Bots":
        """Returns the same bots, each moved that many seats clockwise."""
        moved = copy(self)
        moved.by_seat = rotated(self.by_seat, places)
        return moved

    def prepare_for_batch(self, games: int) -> Engine:
        """Compiles what that many games need, and returns the engine that does the most work."""
        compiled, kinds = self.game.compiled, {name.kind for name in self.by_seat}
        random_chooser = compiled.random_chooser if "random" in kinds else None
        searcher = compiled.searcher if kinds & {"greedy", "mcts"} else None
        return policy.for_bot_batch(compiled.machine, random_chooser, searcher, games)

    def prepare_for_one_game(self) -> None:
        compiled, most = self.game.compiled, max(name.simulations for name in self.by_seat)
        policy.for_one_game(compiled.machine, compiled.random_chooser, compiled.searcher, most)

    def _index_of_move(self, name: BotName, state: State) -> int:
        """Asks a built-in bot, and returns the index of its choice among the legal moves."""
        compiled, (slots, codes, _) = self.game.compiled, state.position
        searcher = self.searcher or compiled.searcher
        if name.kind == "random":
            return codes.index(compiled.random_chooser.draw(slots, state.seed))
        if name.kind == "greedy":
            certain = not (compiled.program.has_secrets or compiled.program.most_outcomes)
            samples = 1 if certain else GREEDY_SAMPLES
            return searcher.search(slots, state.seed, samples, greedy=True)
        policy.for_tree_search(searcher)
        if name.simulations:
            return searcher.search(slots, state.seed, name.simulations)
        return searcher.search(slots, state.seed, QUICK_SIMULATIONS, QUICK_EFFORT)


def bots_from_option(game: Game, names: str) -> Bots:
    """Seats the bots that `--bots` names. Raises `OptionError`."""
    try:
        return Bots(game, names)
    except BotError as error:
        raise OptionError(str(error), "--bots") from None
