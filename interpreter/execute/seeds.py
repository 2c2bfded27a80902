"""Seeds as Python has them, from 0 to 2⁶⁴ - 1, and as the runtime does, with a sign."""

from interpreter.ir import wrapping_add
from interpreter.runtime.rules import bot_rng


def signed(seed: int) -> int:
    return wrapping_add(seed, 0)


def batch_seed(seed: int, index: int) -> int:
    return bot_rng.batch_seed(signed(seed), index)


def decision_seed(seed: int, decisions: int) -> int:
    """For a bot that is written in Python. It is not the game's seed, which would tell the deal."""
    return bot_rng.batch_seed(bot_rng.output(signed(seed), bot_rng.BOTS), decisions)
