"""Holds what all the trained bots of one game share: its features, and the code that runs them."""

import hashlib
import threading
from functools import cached_property
from itertools import chain, compress
from weakref import WeakKeyDictionary

import numpy as np

from interpreter.backends.python import listing
from interpreter.execute import network
from interpreter.execute.network import Thinker, Weights
from interpreter.execute.self_play import SelfPlay
from interpreter.ir.builder import runtime_name
from interpreter.linker.link import link
from interpreter.runtime.rules import play
from ruleset.api import Game
from ruleset.learning.features import Features
from ruleset.learning.model import Layers, Model, by_name, engine_weights

# How many of a bot's weights must still mean something, for it to count as a bot for this game.
FIT_OF_SAME_NAME, FIT_OF_SAME_ACTIONS = 0.5, 0.8

_networks: WeakKeyDictionary[Game, "Network"] = WeakKeyDictionary()
_lock = threading.Lock()


def network_of(game: Game) -> "Network":
    """Raises `RulesetError` if the game is too large to have one."""
    with _lock:
        if game not in _networks:
            _networks[game] = Network(game)
        return _networks[game]


class Network:
    def __init__(self, game: Game) -> None:
        self.name, self.program = game.name, game.program
        self.actions = [action.name for action in game.program.actions]
        self.features = Features(game.program, game.compiled.rules)
        self.shares = self.features.facts.matrix(), self.features.moves.matrix()
        self.thinker = Thinker(game.program, self.features.shape, game.engine)
        self.training = threading.Lock()  # so that a server's tables do not each train a bot
        self._self_play: dict[int, SelfPlay] = {}

    def self_play(self, records: int) -> SelfPlay:
        """Returns the runner of a training's games, so that several trainings compile it once."""
        if records not in self._self_play:
            self._self_play[records] = SelfPlay(
                self.program, self.features.shape, records, "native"
            )
        return self._self_play[records]

    @cached_property
    def rules(self) -> str:
        """A hash of the compiled rules and of the features' names.

        Comments, looks, words, goals and strategies are not part of it, so editing them costs no
        training.
        """
        code = listing(link(self.program, (runtime_name(play.apply), "merit"), network.FLAGS))
        names = chain(self.features.facts.names, self.features.moves.names)
        digest = hashlib.sha256(self.program.initial)
        digest.update("\n".join(chain(code, names)).encode("utf-8", "backslashreplace"))
        return digest.hexdigest()[:16]

    def fit(self, model: Model) -> float:
        """Returns the share of a bot's weights that apply here, or 0 if it is for another game."""
        if model.players != self.program.players:
            return 0
        known = sum(name in self.features.facts.names for name in model.fact_names)
        known += sum(name in self.features.moves.names for name in model.move_names)
        share = known / max(1, len(model.fact_names) + len(model.move_names))
        is_alike = model.actions == self.actions and share >= FIT_OF_SAME_ACTIONS
        return share if is_alike or model.game == self.name and share >= FIT_OF_SAME_NAME else 0

    def weights(self, model: Model) -> Weights:
        """Makes a bot ready to run."""
        return engine_weights(*self.shares, self.ordered(model), model.scales, model.bluffs)

    def ordered(self, model: Model) -> Layers:
        """Returns a bot's weights by this game's factors. One that it has never met gets zeros."""
        facts, _ = by_name(self.features.facts, model.fact_names, model.layers.facts)
        moves, _ = by_name(self.features.moves, model.move_names, model.layers.moves)
        return model.layers._replace(facts=facts, moves=moves)

    def named(self, layers: Layers) -> tuple[list[str], list[str], Layers]:
        """Leaves out the factors that have no weights, and returns the names of the others."""
        facts, moves = (np.asarray(one.any(axis=1)) for one in (layers.facts, layers.moves))
        return (
            [*compress(self.features.facts.names, facts)],
            [*compress(self.features.moves.names, moves)],
            layers._replace(facts=layers.facts[facts], moves=layers.moves[moves]),
        )
