"""Detects repeated positions, by keeping a 64-bit hash of the one that each turn began in.

The compiled game calls `begin`, and then `add` for each value of the spec's `position`. After that,
`remember` stores the hash, or `repetitions` looks for it.
"""

from interpreter.ir import wrapping_add, wrapping_mul
from interpreter.runtime.memory import m
from interpreter.runtime.rules.bot_rng import FIRST_MIXER, GAMMA
from interpreter.runtime.rules.game_rng import BIAS, WORD


def begin() -> None:
    m.digest = GAMMA


def add(value: int) -> None:
    """Mixes a value into the hash.

    Each step is reversible, so two positions that differ in only one value never hash alike.
    """
    mixed = wrapping_mul(wrapping_add(m.digest, value), FIRST_MIXER)
    m.digest = mixed ^ mixed >> 32 & WORD


def remember() -> None:
    """Stores the hash in the ring buffer, in place of the oldest one."""
    at = m.turn % m.remembered * 2
    m.digests[at] = m.digest >> 32
    m.digests[at + 1] = (m.digest & WORD) - BIAS


def repetitions() -> int:
    """How many of the remembered positions have the current hash."""
    count = 0
    for at in range(m.remembered):
        if m.digests[2 * at] == m.digest >> 32:
            count += m.digests[2 * at + 1] == (m.digest & WORD) - BIAS
    return count
