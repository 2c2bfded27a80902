"""Finds the longest trail among some edges, which is a walk that uses no edge twice.

No quick method is known, so this tries them all, depth first, and charges steps as it goes.
The edges at vertex n are `crossed[starts[n]:starts[n + 1]]`, and `links` has their other ends.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import Ints
from interpreter.runtime.rules import play

UNMET, MET, IN_USE = range(3)  # the marks of an edge


def longest(
    lengths: Ints,
    stops: Ints,
    marks: Ints,
    stack: Ints,
    starts: Ints,
    links: Ints,
    crossed: Ints,
    first: int,
    vertices: int,
    site: int,
) -> int:
    """Returns the greatest sum of `lengths`, which are NONE for the edges that cannot be used.

    A trail can begin or end at one of the `stops`, but cannot pass through it. A trail that begins
    where just two edges meet can be made longer, or else is a loop. So such a vertex is tried only
    in a second pass, and only if the first did not come to it.
    """
    best = 0
    for again in range(2):
        for vertex in range(vertices):
            degree = 0
            unmet = 0
            for link in range(starts[vertex], starts[vertex + 1]):
                usable = lengths[crossed[link]] != NONE
                degree += usable
                unmet += usable & (marks[crossed[link]] == UNMET)
            if unmet if again else degree and (degree != 2 or stops[vertex]):
                found = longest_from(
                    lengths, stops, marks, stack, starts, links, crossed, first, vertex, site
                )
                best = found if found > best else best
    return best


def longest_from(
    lengths: Ints,
    stops: Ints,
    marks: Ints,
    stack: Ints,
    starts: Ints,
    links: Ints,
    crossed: Ints,
    first: int,
    origin: int,
    site: int,
) -> int:
    """`stack` has the link by which the trail has left each vertex so far."""
    best = 0
    total = 0
    depth = 0
    vertex = origin
    link = starts[origin]
    while depth or link < starts[origin + 1]:
        play.charge(2, site)
        if link == starts[vertex + 1] or depth and stops[vertex]:
            depth -= 1
            link = stack[depth]
            marks[crossed[link]] = MET
            total -= lengths[crossed[link]]
            vertex = links[stack[depth - 1]] - first if depth else origin
            link += 1
        elif lengths[crossed[link]] == NONE or marks[crossed[link]] == IN_USE:
            link += 1
        else:
            marks[crossed[link]] = IN_USE
            total += lengths[crossed[link]]
            best = total if total > best else best
            stack[depth] = link
            depth += 1
            vertex = links[link] - first
            link = starts[vertex]
    return best
