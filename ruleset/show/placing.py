"""Lays out a board's cells on the table. The unit is one cell, and the origin is the top left."""

import math
import re
from collections.abc import Sequence
from itertools import product

from interpreter.ir.incidence import Between
from interpreter.ir.topology import Box
from ruleset.diagnostics import listing, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.typed.world import Board
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

PITCH = 1.22  # leaves room for the links
LINKED_PITCH = 2.1  # leaves room for links that have values or hold items
LANE = 0.44  # between two links that join the same places
WIDEST = 8  # cells in a row of a short track
MOST_FORCE_DIRECTED = 60  # places; a larger graph is drawn in rows


def boxes(board: Board) -> list[Box]:
    """Returns where each cell lies. If each player has the board, these are for one copy."""
    size, topology = board.topology.per_copy, board.topology
    if topology.tiled:
        return topology.tiles()
    if topology.wraps and size > 3:
        spots = _ring(size)
    elif not topology.numbered and links(board) and 2 < size <= MOST_FORCE_DIRECTED:
        spots = _force_directed(board)
    else:
        spots = _in_rows(size, not topology.numbered)
    pitch = LINKED_PITCH if board.parts else PITCH
    return [Box(x * pitch, y * pitch) for x, y in spots]


def links(board: Board) -> list[tuple[int, int]]:
    """Returns the pairs of cells to join with a line. A grid or a hex board needs none."""
    first, adjacent = board.cells.start, board.topology.adjacent[: board.topology.per_copy]
    pairs = ((n, other - first) for n, near in enumerate(adjacent) for other in near)
    return [] if board.topology.tiled else [(a, b) for a, b in pairs if a < b]


def spans(part: Board, cells: Sequence[Box]) -> list[tuple[complex, ...]]:
    """Returns the point of each corner, or the two ends of each edge or link, of one copy.

    Links that join the same two places are moved apart, so that each can be seen.
    """
    sites = part.topology
    assert isinstance(sites, Between)
    if sites.points:
        return sites.points[: sites.per_copy]
    middles = [complex(box.x + box.width / 2, box.y + box.height / 2) for box in cells]
    pairs = [tuple(sorted(ends)) for ends in sites.ends[: sites.per_copy]]
    found: list[tuple[complex, ...]] = []
    for number, pair in enumerate(pairs):
        start, end = (middles[cell - sites.host.sites.start] for cell in pair)
        lane = pairs[:number].count(pair) - (pairs.count(pair) - 1) / 2
        aside = 1j * (end - start) / abs(end - start) * lane * LANE
        found.append((start + aside, end + aside))
    return found


def _in_rows(size: int, square: bool) -> list[tuple[float, float]]:
    """Lays cells out in rows. Unless they make a `square`, the rows snake, as a track does."""
    side = math.ceil(math.sqrt(size))
    width = side if square else max(WIDEST, side)
    places = (divmod(n, width) for n in range(size))
    return [(width - 1 - x if y % 2 and not square else x, y) for y, x in places]


def _ring(size: int) -> list[tuple[float, float]]:
    """Lays cells out clockwise round the edge of a rectangle."""
    half = (size + 1) // 2
    down = max(1, half * 2 // 5)
    across = half - down
    edge = [*((x, 0) for x in range(across)), *((across, y) for y in range(down))]
    spots = [*edge, *((across - x, down - y) for x, y in edge)]
    return [(float(x), float(y)) for x, y in spots[:size]]


def _force_directed(board: Board) -> list[tuple[float, float]]:
    """Lays out a graph by Kamada-Kawai, and then snaps its cells to a square lattice.

    It tries several sizes and rotations of the lattice, and keeps the one with the fewest links
    that pass under other cells.
    """
    import networkx
    from scipy.optimize import linear_sum_assignment

    size = board.topology.per_copy
    graph: networkx.Graph[int] = networkx.Graph(links(board))
    graph.add_nodes_from(range(size))
    steps = dict(networkx.shortest_path_length(graph))
    far = 1 + max(max(row.values()) for row in steps.values())
    distances = {a: {b: steps[a].get(b, far) for b in graph} for a in graph}
    free = networkx.kamada_kawai_layout(graph, dist=distances)
    tries: list[tuple[int, int, list[complex]]] = []
    for side, turn in product(range(math.isqrt(size) + 1, math.isqrt(size) + 4), range(12)):
        lattice = [complex(x, y) for x in range(side) for y in range(side)]
        spin, middle = complex(math.cos(turn / 4), math.sin(turn / 4)), (side - 1) / 2
        wanted = [(complex(*free[n]) * spin + 1 + 1j) * middle for n in range(size)]
        taken = linear_sum_assignment([[abs(w - spot) ** 2 for spot in lattice] for w in wanted])
        spots = [lattice[n] for n in taken[1]]
        tries.append((_crossings(spots, links(board)) + side, len(tries), spots))
    spots = min(tries)[2]
    left, top = min(spot.real for spot in spots), min(spot.imag for spot in spots)
    return [(spot.real - left, spot.imag - top) for spot in spots]


def _crossings(spots: list[complex], pairs: list[tuple[int, int]]) -> int:
    """Returns a penalty for each link that passes under a cell that it does not join."""
    count = 0
    for (a, b), spot in product(pairs, spots):
        along = (spot - spots[a]) / (spots[b] - spots[a])
        count += 0.01 < along.real < 0.99 and abs(along.imag * (spots[b] - spots[a])) < 0.5
    return 3 * count


def mapped(board: Board, text: Text) -> list[Box]:
    """Reads a board's `map`. A name that is written several times covers all those spots."""
    if board.topology.tiled:
        raise text.error(Code.LOOK, "only a track, a ring or a graph can have a `map`")
    spots: dict[str, list[tuple[int, int]]] = {name: [] for name in board.names}
    for y, line in enumerate(re.finditer(r".*\S.*", text)):
        for x, word in enumerate(re.finditer(r"\S+", line[0])):
            if fold(word[0]) in spots:
                spots[fold(word[0])].append((x, y))
            elif word[0] != ".":
                place = Span(text, line.start() + word.start(), line.start() + word.end())
                raise unknown_name(place, f"`{word[0]}` is not a cell of {board.name}", spots)
    if missing := [name for name, own in spots.items() if not own]:
        raise text.error(Code.LOOK, f"this map lacks {listing(missing)}")
    found = {}
    for name, own in spots.items():
        xs, ys = ([spot[axis] for spot in own] for axis in (0, 1))
        width, height = max(xs) - min(xs), max(ys) - min(ys)
        if (width + 1) * (height + 1) != len(own):
            raise text.error(Code.LOOK, f"the spots of `{name}` must make a rectangle")
        found[name] = Box(min(xs) * PITCH, min(ys) * PITCH, 1 + width * PITCH, 1 + height * PITCH)
    return list(found.values())
