"""Players that are not people. See docs/bots.md."""

from ruleset.bots.lineup import Bots
from ruleset.bots.names import BotError
from ruleset.bots.own import Decision

__all__ = ["BotError", "Bots", "Decision"]
