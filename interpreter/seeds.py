"""Turns a seed into generators and further seeds, with SplitMix64."""

from interpreter.runtime.chance import BIAS

MASK = 2**64 - 1
GAMMA = 0x9E3779B97F4A7C15


def _splitmix(seed: int, index: int) -> int:
    """Output number `index`, from 0, of SplitMix64 started at `seed`."""
    value = (seed + GAMMA * (index + 1)) & MASK
    value = ((value ^ value >> 30) * 0xBF58476D1CE4E5B9) & MASK
    value = ((value ^ value >> 27) * 0x94D049BB133111EB) & MASK
    return value ^ value >> 31


def _words(seed: int, stream: int) -> list[int]:
    first, second = _splitmix(seed, 2 * stream), _splitmix(seed, 2 * stream + 1)
    halves = (first & 0xFFFFFFFF, first >> 32, second & 0xFFFFFFFF, second >> 32)
    return [half - BIAS for half in halves]


def game_generator(seed: int) -> list[int]:
    return _words(seed, 0)


def bot_generator(seed: int, seat: int) -> list[int]:
    return _words(seed, 1 + seat)


def batch_seed(seed: int, index: int) -> int:
    """The seed of one game of a batch. It has 53 bits, which every JSON reader keeps exactly."""
    return _splitmix(_splitmix(seed, 0), index) >> 11
