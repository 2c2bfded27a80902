"""SplitMix64, which seeds every game and is the bots' own generator.

Any of its outputs can be had at once. So each decision has a stretch of its own, and a bot's
choice depends on the seed and the position, not on what was drawn before.
"""

from interpreter.ir import wrapping_add, wrapping_mul
from interpreter.runtime.memory import m
from interpreter.runtime.rules.game_rng import BIAS, WORD

GAMMA = 0x9E3779B97F4A7C15 - 2**64
FIRST_MIXER = 0xBF58476D1CE4E5B9 - 2**64
SECOND_MIXER = 0x94D049BB133111EB - 2**64
BOTS = 2  # which of a seed's outputs is the bots' seed


def scramble(value: int) -> int:
    """The masks clear the copies of the sign that `>>` brings in."""
    value = wrapping_mul(value ^ value >> 30 & (1 << 34) - 1, FIRST_MIXER)
    value = wrapping_mul(value ^ value >> 27 & (1 << 37) - 1, SECOND_MIXER)
    return value ^ value >> 31 & (1 << 33) - 1


def output(seed: int, index: int) -> int:
    return scramble(wrapping_add(seed, wrapping_mul(GAMMA, index + 1)))


def batch_seed(seed: int, index: int) -> int:
    """The seed of one game of a batch. It has 53 bits, which every JSON reader keeps exactly."""
    return output(output(seed, 0), index) >> 11 & (1 << 53) - 1


def seed_game(seed: int) -> None:
    for index in range(2):
        words = output(seed, index)
        m.generator[2 * index] = (words & WORD) - BIAS
        m.generator[2 * index + 1] = (words >> 32 & WORD) - BIAS


def seed_bots(seed: int) -> None:
    m.bot_seed = output(seed, BOTS)


def begin_decision() -> None:
    m.luck = wrapping_add(m.bot_seed, wrapping_mul(GAMMA, m.decisions << 32))


def next_word() -> int:
    m.luck = wrapping_add(m.luck, GAMMA)
    return scramble(m.luck) >> 32 & WORD


def below(bound: int) -> int:
    """As `chance.below`."""
    product = next_word() * bound
    if product & WORD < bound:
        uneven = (WORD + 1) % bound
        while product & WORD < uneven:
            product = next_word() * bound
    return product >> 32
