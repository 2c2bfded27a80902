"""Algorithms over arrays: sorting, listing subsets, and finding distances on a board."""

from interpreter.ir import NONE
from interpreter.runtime.memory import Ints, m

OPEN = -1  # a cell that a walk may enter, and has not yet reached


def sort(values: Ints, keys: Ints, count: int) -> None:
    """Sorts `values` and `keys` together by key. It is an insertion sort, and so is stable."""
    for index in range(1, count):
        value = values[index]
        key = keys[index]
        at = index
        while at > 0 and keys[at - 1] > key:
            values[at] = values[at - 1]
            keys[at] = keys[at - 1]
            at -= 1
        values[at] = value
        keys[at] = key


def next_subset(places: Ints, size: int, count: int) -> int:
    """Advances to the next combination in lexicographic order. Returns 0 after the last.

    `places` holds `size` increasing indices, each below `count`.
    """
    last = size - 1
    while last >= 0 and places[last] == count - size + last:
        last -= 1
    if last < 0:
        return 0
    places[last] += 1
    for index in range(last + 1, size):
        places[index] = places[index - 1] + 1
    return 1


def nth_subset(places: Ints, binomials: Ints, row: int, size: int, count: int, rank: int) -> None:
    """Fills `places` with the combination that has this rank in the combinatorial number system.

    `binomials[k * row + n]` is the number of ways to take `k` things from `n`.
    """
    while size:
        place = 0
        for other in range(1, count):
            place += binomials[size * row + other] <= rank
        rank -= binomials[size * row + place]
        size -= 1
        places[size] = place


def spread(
    walks: Ints,
    starts: Ints,
    links: Ints,
    crossed: Ints,
    gates: Ints,
    first: int,
    cells: int,
    gated: int,
) -> None:
    """Finds distances by breadth-first search from the cells marked 0, through those marked OPEN.

    Afterwards `walks` holds each reached cell's distance, and NONE for an OPEN cell that was not
    reached. The neighbours of cell `first + n` are `links[starts[n]:starts[n + 1]]`. If the search
    is `gated`, a step needs the entry of `gates` for the edge that it has `crossed`. `m.via` is
    left with the cell from which each was reached.
    """
    tail = 0
    for cell in range(cells):
        if walks[cell] == 0:
            m.queue[tail] = cell
            tail += 1
    head = 0
    while head < tail:
        cell = m.queue[head]
        head += 1
        for link in range(starts[cell], starts[cell + 1]):
            neighbor = links[link] - first
            if walks[neighbor] == OPEN and (not gated or gates[crossed[link]]):
                m.via[neighbor] = cell
                walks[neighbor] = walks[cell] + 1
                m.queue[tail] = neighbor
                tail += 1
    for cell in range(cells):
        if walks[cell] == OPEN:
            walks[cell] = NONE
