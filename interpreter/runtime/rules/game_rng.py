"""The game's random number generator, xoshiro128**.

It has four 32-bit words, so it fits the slots of the state, and a copy of a state rolls the same
dice as the original. Each step mixes the words with shifts, rotations and exclusive ors.

All of a game's chance goes through `draw`. When `m.scripted` is set, `draw` takes its numbers from
a list that the caller gives, which is how `execute/explicit_chance.py` makes chance nodes.
"""

from interpreter.runtime.memory import Ints, m

WORD = 0xFFFFFFFF
BIAS = 2**31  # subtracted from each word when it is stored, so that it fits a signed slot
UNSCRIPTED = -2  # the site of the trap that asks the caller for more draws


def next_word(words: Ints, at: int) -> int:
    """Steps the generator in `words[at:at + 4]`, and returns 32 random bits."""
    a = words[at] + BIAS
    b = words[at + 1] + BIAS
    c = (words[at + 2] + BIAS) ^ a
    d = (words[at + 3] + BIAS) ^ b
    words[at] = (a ^ d) - BIAS
    words[at + 1] = (b ^ c) - BIAS
    words[at + 2] = (c ^ (b << 9 & WORD)) - BIAS
    words[at + 3] = ((d << 11 | d >> 21) & WORD) - BIAS
    mixed = b * 5 & WORD
    return ((mixed << 7 | mixed >> 25) & WORD) * 9 & WORD


def below(words: Ints, at: int, bound: int) -> int:
    """A uniform number from 0 to `bound` - 1, by Lemire's multiply-and-shift method.

    The result is the top half of a random word times `bound`. A few words would make some results
    more likely than others, so those are rejected and drawn again.
    """
    product = next_word(words, at) * bound
    if product & WORD < bound:
        threshold = (WORD + 1) % bound
        while product & WORD < threshold:
            product = next_word(words, at) * bound
    return product >> 32


def draw(bound: int) -> int:
    """A uniform number from 0 to `bound` - 1. This is the game's only source of chance."""
    if not m.scripted:
        return below(m.generator, 0, bound)
    if bound == 1:
        return 0
    require_draws(bound, 1)
    m.drawn += 1
    return m.script[m.drawn - 1]


def require_draws(bound: int, draws: int) -> None:
    """Traps if the script has fewer than `draws` numbers left, and says what is wanted."""
    if m.drawn + draws > m.script_length:
        m.wanted[0] = bound
        m.wanted[1] = draws
        m.trap(UNSCRIPTED)


def shuffle(values: Ints, count: int) -> None:
    """Shuffles the first `count` values by Fisher-Yates, from the front."""
    if m.scripted:
        require_draws(count, count - 1)
    for index in range(count - 1):
        other = index + draw(count - index)
        value = values[other]
        values[other] = values[index]
        values[index] = value
