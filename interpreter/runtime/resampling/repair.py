"""Repairs a guess until every `holds` is true of it.

Most `holds` conditions read only the item, and `resample` meets those as it deals. One that also
reads where hidden items lie, or a hidden var, can be tested only on a complete deal.

So this is a min-conflicts search. A conflict is an item that breaks the `holds` of its zone. Each
pass tries random swaps for each such item, and keeps a swap unless it adds conflicts. Keeping the
swaps that make no difference lets the search cross a plateau. It starts from a random deal, so it
betrays nothing of the real one.

In this module, `seat` is always a one-bit mask.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import m
from interpreter.runtime.rules import clues, exchange, game_rng

PATIENCE = 4  # passes in a row without a new low in conflicts, after which the search gives up
STEPS_PER_TEST = 20  # about what testing one `holds` costs


def meet_holds(seat: int) -> None:
    """Swaps unseen items until no conflict is left. It traps if it stops making progress."""
    unseen = 0
    for old in range(m.items):
        m.target[m.becomes[old]] = old
        if not m.known[old] & seat:
            m.pool[unseen] = old
            unseen += 1
    fewest = m.items + 1
    patience = PATIENCE
    while fewest:
        broken = 0
        culprit = 0
        for item in range(m.items):
            if breaks_holds(item):
                broken += 1
                culprit = item
                mend(item, unseen, seat)
        patience = PATIENCE if broken < fewest else patience - 1
        fewest = broken if broken < fewest else fewest
        if patience == 0:
            m.trap(m.holds_site[m.kind[culprit]])


def breaks_holds(item: int) -> int:
    m.spent += STEPS_PER_TEST
    return not m.holds(m.zone[item], item)


def mend(item: int, unseen: int, seat: int) -> None:
    """Tries random swaps until the item meets its `holds`, or the tries run out.

    If the item is unseen, it is one of the two that are swapped. If the seat knows its place then
    it must stay there, and any two unseen items are swapped.
    """
    for _ in range(2 * unseen):
        first = m.pool[game_rng.draw(unseen)] if m.known[item] & seat else item
        second = m.pool[game_rng.draw(unseen)]
        if m.kind[first] == m.kind[second] and first != second:
            here = m.zone[first]
            there = m.zone[second]
            if fits(first, there, seat) and fits(second, here, seat) and alike(first, second, seat):
                before = conflicts(here, there, item)
                swap(first, second)
                if conflicts(here, there, item) > before:
                    swap(first, second)
                if not breaks_holds(item):
                    return


def fits(item: int, zone: int, seat: int) -> int:
    """Whether the seat thinks that the item could be in the zone, and the zone admits it."""
    return m.maybe[m.maybe_row[zone] + item] & seat != 0 and m.admits(zone, item)


def alike(first: int, second: int, seat: int) -> int:
    """Whether each of two items agrees with what the seat can tell of the other."""
    if not m.has_clues:
        return 1
    return clues.could_be(first, second, seat) and clues.could_be(second, first, seat)


def conflicts(here: int, there: int, item: int) -> int:
    """Counts the items that break their `holds`, among `item` and those in the two zones."""
    count = breaks_holds(item) if m.zone[item] != here and m.zone[item] != there else 0
    for side in range(1 if here == there else 2):
        other = m.top[there if side else here]
        while other != NONE:
            count += breaks_holds(other)
            other = m.below[other]
    return count


def swap(first: int, second: int) -> None:
    """Swaps two items of the guess. A var that refers to either stays with the place.

    It keeps `m.becomes` up to date, and also `m.target`, which here is the inverse of `m.becomes`.
    """
    m.quiet += 1
    exchange.swap_items(first, second, 0, 0)
    m.quiet -= 1
    if m.has_clues:
        clues.swap(first, second)
    old = m.target[first]
    m.target[first] = m.target[second]
    m.target[second] = old
    m.becomes[m.target[first]] = first
    m.becomes[m.target[second]] = second
    for index in range(m.item_slot_count):
        slot = m.item_slots[index]
        if m.state[slot] == first or m.state[slot] == second:
            m.state[slot] = first + second - m.state[slot]
