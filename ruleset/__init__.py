"""Ruleset: a declarative rules engine for board and card games. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from interpreter.moved import keep_importable
from ruleset.diagnostics import Diagnostic, IllegalMove, PlayError, RulesetError, SpecError
from ruleset.moved import NEW_NAMES

if TYPE_CHECKING:
    from ruleset.api import Event, Game, Move, State, load

__all__ = [
    "Diagnostic",
    "Event",
    "Game",
    "IllegalMove",
    "Move",
    "PlayError",
    "RulesetError",
    "SpecError",
    "State",
    "load",
]

keep_importable(NEW_NAMES)


def __getattr__(name: str) -> Any:
    # The compiler and its libraries load on first use, so that `ruleset --help` is quick.
    if name in __all__:
        return getattr(import_module("ruleset.api"), name)
    raise AttributeError(f"module 'ruleset' has no attribute {name!r}")
