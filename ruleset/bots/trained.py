"""Seats a trained bot, from a file or from the bots that are kept for the game's rules."""

import os
import warnings
from pathlib import Path

from interpreter.execute.network import Shape, Thinker, Weights
from ruleset.api import Game
from ruleset.bots.built_in import Thinking
from ruleset.bots.names import BotError
from ruleset.diagnostics import counted, printable
from ruleset.learning import cache, files
from ruleset.learning.model import Model
from ruleset.learning.network import network_of
from ruleset.progress import Progress, progress_bar


class Learnt:
    """What a lineup's bots of one file have learnt. With no file, they train on first use."""

    def __init__(self, game: Game, file: str) -> None:
        self.game = game
        self._model = _read(game, file) if file else None
        self._weights: Weights | None = None
        self.is_given = bool(file)  # whether the model is not just the one that is kept

    def replaced_by(self, model: Model) -> "Learnt":
        given = Learnt(self.game, "")
        given._model, given.is_given = model, True
        return given

    def __getstate__(self) -> tuple[Game, bytes | None]:
        # A worker gets the bot itself, since it may have neither the file nor the same floats.
        return self.game, files.packed(self._model) if self._model else None

    def __setstate__(self, state: tuple[Game, bytes | None]) -> None:
        (self.game, packed), self._weights = state, None
        self._model = files.unpacked(packed, "the bot that was sent") if packed else None
        self.is_given = bool(packed)

    @property
    def shape(self) -> Shape:
        return network_of(self.game).features.shape

    def weights(self, progress: Progress | None = None) -> Weights:
        """Trains the bot if that is needed. With no `progress`, it shows a bar of its own."""
        if self._model is None:
            with progress_bar() as own:
                self._model = cache.trained(self.game, progress or own)
        self._weights = self._weights or network_of(self.game).weights(self._model)
        return self._weights


class Trained(Thinking):
    def __init__(self, learnt: Learnt, simulations: int) -> None:
        self.game, self.learnt, self.simulations = learnt.game, learnt, simulations

    def seated(self) -> Thinker:
        return network_of(self.game).thinker.seated(self.learnt.weights())


def _read(game: Game, file: str) -> Model:
    """Reads a bot from the working folder or, if it is not there, from beside the spec."""
    path = Path(file)
    beside = Path(game.compiled.document.sources[0].file).parent / path
    try:
        model = files.read(beside if os.path.isfile(beside) and not os.path.exists(path) else path)
    except files.BadBotFile as error:
        raise BotError(str(error)) from None
    network = network_of(game)
    if not network.fit(model):
        theirs = f"{model.game[:200]} with {counted(model.players, 'player')}"
        ours = f"{game.name} with {counted(game.players, 'player')}"
        cause = "but under very different rules" if theirs == ours else f"and not for {ours}"
        raise BotError(printable(f"{file} is a bot for {theirs}, {cause}"))
    if model.rules != network.rules:
        message = f"{file} was trained under other rules, so it may play these less well"
        warnings.warn(printable(message), stacklevel=1)
    return model
