"""Remembers the positions that turns began in, each as a 64-bit hash."""

from interpreter.ir import wrapping_add, wrapping_mul
from interpreter.runtime.memory import m
from interpreter.runtime.rules.bot_rng import FIRST_MIXER, GAMMA
from interpreter.runtime.rules.game_rng import BIAS, WORD


def begin() -> None:
    m.digest = GAMMA


def add(value: int) -> None:
    """No step loses a bit, so positions that differ in one value never hash alike."""
    mixed = wrapping_mul(wrapping_add(m.digest, value), FIRST_MIXER)
    m.digest = mixed ^ mixed >> 32 & WORD


def remember() -> None:
    at = m.turn % m.remembered * 2
    m.digests[at] = m.digest >> 32
    m.digests[at + 1] = (m.digest & WORD) - BIAS


def repetitions() -> int:
    count = 0
    for at in range(m.remembered):
        if m.digests[2 * at] == m.digest >> 32:
            count += m.digests[2 * at + 1] == (m.digest & WORD) - BIAS
    return count
