"""Players that are not people. docs/bots.md describes them for users.

`Bots` (in `lineup`) has a bot for each seat, and asks the one whose turn it is. The bots of
`built_in` and `trained` run inside the engine, so this package only chooses their effort and calls
them. A user's own bot is a Python class, which `own` imports and gives a `Decision`. That holds
only what the bot's seat can see. `names` reads the names in `--bots`, and `one_game` plays the game
of `ruleset run`.

A built-in bot's randomness comes from the game's seed and the position, and never from a clock. So
a seed plays the same game again on any machine.
"""

from ruleset.bots.lineup import Bots
from ruleset.bots.names import BotError
from ruleset.bots.own import Decision

__all__ = ["BotError", "Bots", "Decision"]
