"""Detects repeated positions, by keeping a 64-bit hash of the one that each turn began in.

The compiled game calls `begin`, and then `add` for each value of the spec's `position`. After that,
`remember` stores the hash, or `repetitions` looks for it. Most positions are new, so a Bloom
filter answers for those without a search.
"""

from interpreter.ir import wrapping_add, wrapping_mul
from interpreter.runtime.memory import m
from interpreter.runtime.rules.bot_rng import FIRST_MIXER, GAMMA
from interpreter.runtime.rules.game_rng import BIAS, WORD

FILTER_WORDS = 128  # of 16 bits each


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
    m.digest_filter[m.digest >> 4 & FILTER_WORDS - 1] |= 1 << (m.digest & 15)


def repetitions() -> int:
    """How many of the remembered positions have the current hash."""
    count = 0
    if not m.digest_filter[m.digest >> 4 & FILTER_WORDS - 1] >> (m.digest & 15) & 1:
        return 0
    for at in range(m.turn + 1 if m.turn < m.remembered else m.remembered):
        if m.digests[2 * at] == m.digest >> 32:
            count += m.digests[2 * at + 1] == (m.digest & WORD) - BIAS
    return count
