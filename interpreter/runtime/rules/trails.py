"""Finds the longest trail among some edges, which is a walk that uses no edge twice.

Branches that end in a leaf are folded into the vertex that they hang from, as its tails. That
settles a tree. No quick method is known for the cycles that remain, so every trail through them is
tried, depth first, and charged in steps.

`lengths` has each edge's length plus 1, or 0 if the edge is not in use. The ends of edge n are
`ends[2 * n]` and the next. `notes` has a row for each vertex, and is all 0 at the start.
"""

from interpreter.runtime.memory import Ints
from interpreter.runtime.rules import play

# A row of `notes`. EDGES is the exclusive or of the vertex's edges, and so names the last of them.
DEGREE, EDGES, LONGEST_TAIL, SECOND_TAIL, IS_STOP, IS_TRIED = range(6)
ROW = 8
UNMET, MET, IN_USE = range(3)  # the marks of an edge


def add_tail(notes: Ints, vertex: int, length: int) -> int:
    """Returns the length of the longest trail that runs from this tail into another."""
    longest = notes[vertex * ROW + LONGEST_TAIL]
    second = notes[vertex * ROW + SECOND_TAIL]
    shorter = length if length < longest else longest
    notes[vertex * ROW + LONGEST_TAIL] = length + longest - shorter
    notes[vertex * ROW + SECOND_TAIL] = shorter if shorter > second else second
    return length + longest


def fold_branches(edges: Ints, lengths: Ints, notes: Ints, ends: Ints, count: int) -> int:
    """Takes away all the edges but those on cycles or between them. Returns the best trail met.

    A trail can end at a stop but cannot pass through it, so an edge to a stop is a branch.
    """
    best = 0
    for index in range(count):
        edge = edges[index]
        one = ends[2 * edge]
        other = ends[2 * edge + 1]
        if notes[one * ROW + IS_STOP] | notes[other * ROW + IS_STOP]:
            found = lengths[edge] - 1
            lengths[edge] = 0
            vertex = other if notes[one * ROW + IS_STOP] else one
            if not notes[vertex * ROW + IS_STOP]:
                found = add_tail(notes, vertex, found)
            best = found if found > best else best
        else:
            notes[one * ROW + DEGREE] += 1
            notes[one * ROW + EDGES] ^= edge
            notes[other * ROW + DEGREE] += 1
            notes[other * ROW + EDGES] ^= edge
    for index in range(2 * count):
        vertex = ends[2 * edges[index >> 1] + (index & 1)]
        while notes[vertex * ROW + DEGREE] == 1:
            edge = notes[vertex * ROW + EDGES]
            tail = notes[vertex * ROW + LONGEST_TAIL] + lengths[edge] - 1
            lengths[edge] = 0
            notes[vertex * ROW + DEGREE] = 0
            vertex = ends[2 * edge] + ends[2 * edge + 1] - vertex
            notes[vertex * ROW + DEGREE] -= 1
            notes[vertex * ROW + EDGES] ^= edge
            found = add_tail(notes, vertex, tail)
            best = found if found > best else best
    return best


def longest(
    edges: Ints,
    lengths: Ints,
    notes: Ints,
    marks: Ints,
    stack: Ints,
    ends: Ints,
    starts: Ints,
    crossed: Ints,
    count: int,
    site: int,
) -> int:
    """Returns the greatest length of a trail over the first `count` of `edges`.

    The edges at vertex n are `crossed[starts[n]:starts[n + 1]]`. A trail that begins where just two
    edges meet can be made longer, or else is a loop. So such a vertex is tried only in a second
    pass, and only if the first did not come to it.
    """
    best = fold_branches(edges, lengths, notes, ends, count)
    left = 0
    for index in range(count):
        edges[left] = edges[index]
        left += lengths[edges[index]] != 0
    for index in range(4 * left):
        edge = edges[index % (2 * left) >> 1]
        vertex = ends[2 * edge + (index & 1)]
        is_end = notes[vertex * ROW + DEGREE] != 2 or notes[vertex * ROW + LONGEST_TAIL]
        is_due = is_end if index < 2 * left else marks[edge] == UNMET
        if is_due and not notes[vertex * ROW + IS_TRIED]:
            notes[vertex * ROW + IS_TRIED] = 1
            found = longest_from(lengths, notes, marks, stack, ends, starts, crossed, vertex, site)
            best = found if found > best else best
    return best


def longest_from(
    lengths: Ints,
    notes: Ints,
    marks: Ints,
    stack: Ints,
    ends: Ints,
    starts: Ints,
    crossed: Ints,
    origin: int,
    site: int,
) -> int:
    """`stack` has the place in `crossed` by which the trail has left each vertex so far."""
    best = 0
    total = notes[origin * ROW + LONGEST_TAIL]
    depth = 0
    vertex = origin
    at = starts[origin]
    while depth or at < starts[origin + 1]:
        play.charge(2, site)
        if at == starts[vertex + 1]:
            depth -= 1
            edge = crossed[stack[depth]]
            marks[edge] = MET
            total -= lengths[edge] - 1
            vertex = ends[2 * edge] + ends[2 * edge + 1] - vertex
            at = stack[depth] + 1
        elif lengths[crossed[at]] == 0 or marks[crossed[at]] == IN_USE:
            at += 1
        else:
            edge = crossed[at]
            marks[edge] = IN_USE
            total += lengths[edge] - 1
            stack[depth] = at
            depth += 1
            vertex = ends[2 * edge] + ends[2 * edge + 1] - vertex
            at = starts[vertex]
            found = (
                total + notes[vertex * ROW + (SECOND_TAIL if vertex == origin else LONGEST_TAIL)]
            )
            best = found if found > best else best
    return best
