"""Describes small groups of a board's cells, so that what is learnt in one place applies in all.

A pattern says of each cell in a group whether it is empty, the seat's own, taken, or off the board.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from interpreter.ir import NONE
from interpreter.ir.program import Board
from interpreter.ir.topology import DIRECTIONS, Lattice
from interpreter.runtime.network import features, notes
from ruleset.learning.factors import QUARTER, Terms

CONTENTS = ("empty", "mine", "taken", "edge")


class Window(NamedTuple):
    """Four cells of a board. Windows that have the same `contexts` share their weights."""

    cells: tuple[int, ...]
    contexts: tuple[str, ...]


def windows(board: Board) -> Iterator[Window]:
    """Yields every line of four cells, and every square or rhombus."""
    steps, first = board.topology.steps, board.cells.start
    axes = [direction for direction in steps if direction < len(DIRECTIONS) // 2]
    diagonals = board.topology.diagonals if isinstance(board.topology, Lattice) else ()
    sides = [axis for axis in axes if DIRECTIONS[axis] not in diagonals]

    def step(cell: int, direction: int) -> int:
        return NONE if cell == NONE else steps[direction][cell - first]

    def window(cells: tuple[int, ...], shape: str, way: str) -> Window:
        return Window(cells, (f"{board.name} {shape} {way}", shape))

    for cell in board.cells:
        for axis in axes:
            line = [cell]
            while len(line) < features.WINDOW:
                line.append(step(line[-1], axis))
            if NONE not in line:
                yield window(tuple(line), "line", DIRECTIONS[axis])
        for a, b in combinations(sides, 2):
            corners = cell, step(cell, a), step(cell, b), step(step(cell, a), b)
            if NONE not in corners:
                yield window(corners, "square", f"{DIRECTIONS[a]} {DIRECTIONS[b]}")


@cache
def window_rows() -> list[Terms]:
    """Describes each pattern of a window. One with under two pieces says nothing new."""
    rows: list[Terms] = []
    for cells in product(CONTENTS[:3], repeat=features.WINDOW):
        counts = f"{cells.count('mine')} mine {cells.count('taken')} taken"
        is_telling = cells.count("empty") <= features.WINDOW - 2
        rows.append([(" ".join(cells), QUARTER), (counts, QUARTER)] if is_telling else ())
    return rows


@cache
def ray_rows(players: int) -> list[Terms]:
    """Describes what lies in each direction from a picked cell, for each seat.

    A pattern has the neighbours to either side of the direction, and then the next few cells along
    it. Its terms share what is learnt between the seats and the directions, and with shorter rays.
    """
    rows: list[Terms] = []
    for seat, direction in product(range(players), range(notes.DIRECTIONS)):
        for left, right, *ray in product(CONTENTS, repeat=2 + features.REACH):
            parts = [" ".join(ray[:length]) for length in range(1, features.REACH + 1)]
            parts = [*(parts if set(ray) != {"empty"} else ()), f"between {left} {ray[0]} {right}"]
            ways = f"ray {direction} for P{seat + 1}", f"ray {direction % 2}", "ray"
            is_possible = "edge" not in ray or set(ray[ray.index("edge") :]) == {"edge"}
            terms = [(f"{way} {part}", QUARTER) for way in ways for part in parts]
            rows.append(terms if is_possible and {left, right, *ray} != {"empty"} else ())
    return rows
