"""One version of a spec, compiled for a number of players, with its words and its look."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from interpreter.execute.runner import Engine
from ruleset.api import Game
from ruleset.engine import policy
from ruleset.play.undoing import UndoRule
from ruleset.show.look import Look
from ruleset.show.words import Words
from ruleset.spec.load.document import Document


class LoadOptions(NamedTuple):
    """What the command line settles for every edition."""

    params: Mapping[str, object] = {}
    engine: Engine = "auto"
    language: str = "en"


class LoadedGame:
    """Raises `SpecError`."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self.game = game = words.game
        self.look = Look(self.words)
        self.texts = [source.text for source in game.compiled.document.sources]
        policy.for_people(game.compiled.machine, game.compiled.random_chooser)

    @classmethod
    def of(cls, document: Document, players: int, choices: LoadOptions) -> "LoadedGame":
        return cls(Words(Game(document, players, choices.params, choices.engine), choices.language))

    @cached_property
    def undo_rule(self) -> UndoRule:
        return UndoRule(self.words)

    @property
    def load_options(self) -> LoadOptions:
        """The options that load an edited spec in the way that this one was loaded."""
        return LoadOptions(self.game.compiled.given_params, self.game.engine, self.words.language)
