"""One version of a spec, compiled for a number of players, with its words and its look."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from interpreter.execute.runner import Engine
from ruleset.api import Game
from ruleset.engine import policy
from ruleset.play.undo import UndoRule
from ruleset.show.look import Look
from ruleset.show.words import Words
from ruleset.spec.load.document import Document


class LoadOptions(NamedTuple):
    """The options that stay the same when an edited spec is loaded again."""

    params: Mapping[str, object] = {}
    engine: Engine = "auto"
    language: str = "en"


class LoadedGame:
    """A game with all that a front end needs to show it. Raises `SpecError` for a bad look.

    `texts` has the text of each of the spec's files, so that a later edit can be noticed.
    """

    def __init__(self, words: Words) -> None:
        self.words = words
        self.game = game = words.game
        self.look = Look(self.words)
        self.texts = [source.text for source in game.compiled.document.sources]
        policy.for_people(game.compiled.machine, game.compiled.random_chooser)

    @classmethod
    def of(cls, document: Document, players: int, options: LoadOptions) -> "LoadedGame":
        return cls(Words(Game(document, players, options.params, options.engine), options.language))

    @cached_property
    def undo_rule(self) -> UndoRule:
        return UndoRule(self.words)

    @property
    def load_options(self) -> LoadOptions:
        """The options that load an edited spec in the way that this one was loaded."""
        return LoadOptions(self.game.compiled.given_params, self.game.engine, self.words.language)
