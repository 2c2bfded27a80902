"""SplitMix64, which seeds every game and is also the bots' random number generator.

SplitMix64 adds a constant, GAMMA, to a counter and scrambles the sum. So its nth output can be
computed directly, without the ones before it. Each decision uses that to start at an output of its
own, 2³² times the number of decisions so far. A bot's choice then depends on the seed and the
position, and not on how many numbers were drawn at earlier decisions.

The constants are written as signed 64-bit numbers, because the runtime has no unsigned ones.
"""

from interpreter.ir import wrapping_add, wrapping_mul
from interpreter.runtime.memory import m
from interpreter.runtime.rules.game_rng import BIAS, WORD

GAMMA = 0x9E3779B97F4A7C15 - 2**64
FIRST_MIXER = 0xBF58476D1CE4E5B9 - 2**64
SECOND_MIXER = 0x94D049BB133111EB - 2**64
BOTS = 2  # which of a seed's outputs is the bots' seed


def scramble(value: int) -> int:
    """SplitMix64's mixing function. The masks clear the sign bits that `>>` shifts in."""
    value = wrapping_mul(value ^ value >> 30 & (1 << 34) - 1, FIRST_MIXER)
    value = wrapping_mul(value ^ value >> 27 & (1 << 37) - 1, SECOND_MIXER)
    return value ^ value >> 31 & (1 << 33) - 1


def output(seed: int, index: int) -> int:
    """Output number `index`, counting from 0, of the generator that starts at `seed`."""
    return scramble(wrapping_add(seed, wrapping_mul(GAMMA, index + 1)))


def batch_seed(seed: int, index: int) -> int:
    """The seed of one game of a batch. It has 53 bits, which every JSON reader keeps exactly."""
    return output(output(seed, 0), index) >> 11 & (1 << 53) - 1


def seed_game(seed: int) -> None:
    """Fills the game's generator from outputs 0 and 1, low half first."""
    for index in range(2):
        words = output(seed, index)
        m.generator[2 * index] = (words & WORD) - BIAS
        m.generator[2 * index + 1] = (words >> 32 & WORD) - BIAS


def seed_bots(seed: int) -> None:
    m.bot_seed = output(seed, BOTS)


def begin_decision() -> None:
    """Jumps to the outputs that belong to the current decision."""
    m.bot_generator = wrapping_add(m.bot_seed, wrapping_mul(GAMMA, m.decisions << 32))


def next_word() -> int:
    m.bot_generator = wrapping_add(m.bot_generator, GAMMA)
    return scramble(m.bot_generator) >> 32 & WORD


def below(bound: int) -> int:
    """A uniform number from 0 to `bound` - 1, by the same method as `game_rng.below`."""
    product = next_word() * bound
    if product & WORD < bound:
        threshold = (WORD + 1) % bound
        while product & WORD < threshold:
            product = next_word() * bound
    return product >> 32
