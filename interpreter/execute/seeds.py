"""Derives seeds. Python has them from 0 to 2⁶⁴ - 1, and the runtime as signed numbers."""

from interpreter.ir import wrapping_add
from interpreter.runtime.rules import bot_rng


def signed(seed: int) -> int:
    return wrapping_add(seed, 0)


def batch_seed(seed: int, index: int) -> int:
    """Returns the seed of game `index` in a batch."""
    return bot_rng.batch_seed(signed(seed), index)


def decision_seed(seed: int, decisions: int) -> int:
    """Returns a seed for a Python bot's decision. The game's own seed would reveal the deal."""
    return bot_rng.batch_seed(bot_rng.output(signed(seed), bot_rng.BOTS), decisions)
