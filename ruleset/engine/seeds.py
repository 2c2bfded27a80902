"""Makes and checks the seeds that users give."""

import operator
import os

MAX_SEED = 2**64 - 1


def fresh_seed() -> int:
    """Returns a random seed that is short enough to type, so the game can be played again."""
    return int.from_bytes(os.urandom(8)) % 1_000_000_000


def check_seed(seed: int) -> int:
    if not 0 <= operator.index(seed) <= MAX_SEED:
        raise ValueError(f"a seed is a whole number from 0 to {MAX_SEED}, not {seed}")
    return operator.index(seed)


def given_or_fresh(seed: int | None) -> int:
    return fresh_seed() if seed is None else check_seed(seed)
