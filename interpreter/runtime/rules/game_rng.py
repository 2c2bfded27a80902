"""The generator: xoshiro128**, with rejection so that every draw is exactly uniform."""

from interpreter.runtime.memory import Ints, m

WORD = 0xFFFFFFFF
BIAS = 2**31  # words are stored less this, to fit a signed slot
UNSCRIPTED = -2  # the site of the trap that asks the caller for more draws


def next_word(words: Ints, at: int) -> int:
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
    """A number from 0 to `bound` - 1, by Lemire's multiply-and-shift method."""
    product = next_word(words, at) * bound
    if product & WORD < bound:
        uneven = (WORD + 1) % bound
        while product & WORD < uneven:
            product = next_word(words, at) * bound
    return product >> 32


def draw(bound: int) -> int:
    """The game's only source of chance."""
    if not m.scripted:
        return below(m.generator, 0, bound)
    if bound == 1:
        return 0
    want(bound, 1)
    m.drawn += 1
    return m.script[m.drawn - 1]


def want(bound: int, draws: int) -> None:
    if m.drawn + draws > m.script_length:
        m.wanted[0] = bound
        m.wanted[1] = draws
        m.trap(UNSCRIPTED)


def mix(values: Ints, count: int) -> None:
    """Fisher-Yates, from the front."""
    if m.scripted:
        want(count, count - 1)
    for index in range(count - 1):
        other = index + draw(count - index)
        value = values[other]
        values[other] = values[index]
        values[index] = value
