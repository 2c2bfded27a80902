"""Deals a kind of item whose unseen places differ, even within one zone.

A place differs from its neighbours if the seat has a clue to the item there, or can see its back or
a public var. `resample` matches items to zones, which is not enough here. So this module matches
them to single places:

1. `list_places` lists the unseen places, with those that have a clue first.
2. `fill` gives each place a random item that fits it. If none is left, `augment` moves earlier
   items along an augmenting path to free one.
3. `mix` makes random swaps. They form a Markov chain whose stationary distribution is uniform, so
   they wear away the bias of filling one place at a time.
4. `lay_out` rebuilds the zones, and leaves the clues and public vars with their places.

Place n is where the item `m.places[n]` really lies, and `m.pool[n]` is the item that is dealt to
it. In this module, `seat` is always a one-bit mask.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import m
from interpreter.runtime.resampling import repair
from interpreter.runtime.rules import clues, game_rng, zones

SWAPS_PER_PLACE = 4
SWAPS_PER_CLUE = 48  # Few items fit a place that has a clue, so most of its swaps are refused.


def deal(kind: int, count: int, seat: int) -> None:
    """Deals the `count` unseen items, which must be in `m.pool` in random order."""
    with_clues = list_places(kind, seat, 1, 0)
    list_places(kind, seat, 0, with_clues)
    for place in range(count):
        if not fill(place, count, seat):
            augment(kind, place, count, seat)
    mix(count, with_clues, seat)
    lay_out(kind, count, seat)


def list_places(kind: int, seat: int, with_clue: int, size: int) -> int:
    """Appends the unseen places that have a clue, or those that lack one. Returns the new size.

    They are listed by zone and depth, since the order of the items' numbers is a secret.
    """
    for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        item = m.top[m.hidden[at]]
        while item != NONE:
            if not m.known[item] & seat and clues.has_clue(item, seat) == with_clue:
                m.places[size] = item
                size += 1
            item = m.below[item]
    return size


def fits(item: int, place: int, seat: int) -> int:
    real = m.places[place]
    return clues.could_be(item, real, seat) and repair.fits(item, m.zone[real], seat)


def exchange(first: int, second: int) -> None:
    item = m.pool[first]
    m.pool[first] = m.pool[second]
    m.pool[second] = item


def fill(place: int, count: int, seat: int) -> int:
    """Draws undealt items, without replacement, until one fits. Returns whether one did."""
    for tried in range(place, count):
        exchange(tried, tried + game_rng.draw(count - tried))
        if fits(m.pool[tried], place, seat):
            exchange(place, tried)
            return 1
    return 0


def augment(kind: int, place: int, count: int, seat: int) -> None:
    """Fills a place that no undealt item fits, by a breadth-first search for an augmenting path.

    `m.target[n]` is the place that would take the item `m.pool[n]`, and `m.pile` is the queue of
    places. If there is no path, then no deal is possible, and this traps.
    """
    for index in range(count):
        m.target[index] = NONE
    m.pile[0] = place
    head = 0
    tail = 1
    while head < tail:
        for index in range(count):
            if m.target[index] == NONE and fits(m.pool[index], m.pile[head], seat):
                m.target[index] = m.pile[head]
                if index >= place:
                    pass_along(index, place)
                    return
                m.pile[tail] = index
                tail += 1
        head += 1
    m.trap(m.holds_site[kind])


def pass_along(undealt: int, place: int) -> None:
    """Moves each item on the augmenting path to the place that takes it."""
    taker = m.target[undealt]
    exchange(undealt, place)
    while taker != place:
        exchange(taker, place)
        taker = m.target[taker]


def mix(count: int, with_clues: int, seat: int) -> None:
    for _ in range(count * SWAPS_PER_PLACE):
        first = game_rng.draw(count)
        try_swap(first, game_rng.draw(count), seat)
    for _ in range(with_clues * SWAPS_PER_CLUE):
        first = game_rng.draw(with_clues)
        try_swap(first, game_rng.draw(count), seat)


def try_swap(first: int, second: int, seat: int) -> None:
    if fits(m.pool[second], first, seat) and fits(m.pool[first], second, seat):
        exchange(first, second)


def lay_out(kind: int, count: int, seat: int) -> None:
    """Puts the dealt items in their places, and records that in `m.becomes`."""
    for place in range(count):
        m.becomes[m.places[place]] = m.pool[place]
        m.target[m.places[place]] = 0  # whether the item has its new clues
    # The deal is a permutation, so the clues are passed round each of its cycles.
    for place in range(count):
        start = m.places[place]
        item = m.becomes[start]
        while item != start and not m.target[item]:
            clues.swap(start, item)
            m.target[item] = 1
            item = m.becomes[item]
        m.target[start] = 1
    # A clue that only other seats had is a secret, and need not be true of the new item.
    for place in range(count):
        for cell in range(m.clue_row[m.pool[place]], m.clue_row[m.pool[place] + 1]):
            if not m.ruled_out[cell] & seat:
                m.ruled_out[cell] = 0
    size = 0
    for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        item = m.top[m.hidden[at]]
        while item != NONE:
            m.pile[size] = m.becomes[item]
            size += 1
            item = m.below[item]
    zones.restack_hidden(kind)
