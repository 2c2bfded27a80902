"""The little that the resolver knows of types: whose members may follow a dot."""

from collections.abc import Iterable
from typing import NamedTuple

from ruleset.language.resolve.symbols import Kind, Symbol

MAX_DEPTH = 4  # a define that wraps its own result in a list must not make new shapes for ever


class Shape(NamedTuple):
    """A value that has the members of `of`, inside `depth` levels of lists, zones or tables.

    `of` is a kind of item, an action, a phase, `player`, or a board (for one of its cells). A
    board's corners, edges, links, placements and features each have a built-in symbol for this.
    """

    of: Symbol
    depth: int = 0


Shapes = frozenset[Shape]
UNKNOWN: Shapes = frozenset()  # also for numbers and other values that have no members


def one(symbols: Iterable[Symbol]) -> Shapes:
    return frozenset(map(Shape, symbols))


def collection_of(shapes: Shapes, levels: int = 1) -> Shapes:
    return frozenset(
        Shape(of, depth + levels) for of, depth in shapes if depth + levels <= MAX_DEPTH
    )


def phases_and_actions(shapes: Shapes) -> Shapes:
    """Keeps the shapes beside which a bare name is looked up as a phase or an action."""
    return frozenset(shape for shape in shapes if shape.of.kind in (Kind.PHASE, Kind.ACTION))
