"""The shapes that a board can have: its sites, how they connect, and where they lie.

A site is a place that can hold items. Each is a zone, so a board's sites are a range of zone
numbers. The checker, the compiler, the adapters and the front ends ask a board's `Topology` what
they need to know, and do not test which shape it is.

To add a shape, write a subclass, list it in `SHAPES`, and give the spec's `Board` a key of the
same name. A shape with rows of equal length only has to set the class attributes of `Lattice`.

The compiler relies on one rule. Unless a topology `wraps`, a step in a given direction always
adds the same amount to a site's number (`stride`). Several steps then take one multiplication,
and the sites along a ray come in the order of their bits in a bitboard.
"""

import math
from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple

from interpreter.ir import NONE

COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
DIRECTIONS = (*COMPASS, "forward", "backward")  # these are the first symbols of every game
OPPOSITE = (*((direction + 4) % 8 for direction in range(len(COMPASS))), 9, 8)


class Box(NamedTuple):
    """Where a site is drawn, measured from the top left in widths of one cell."""

    x: float
    y: float
    width: float = 1
    height: float = 1


class Topology:
    """The sites of one board. A direction is an index into `DIRECTIONS`."""

    shape: ClassVar[str]  # the key that declares it in a spec
    tiled: ClassVar[bool] = False  # the sites touch, in rows and columns, and `tiles` places them
    numbered: ClassVar[bool] = False  # the sites form a line, and are named `road1`, `road2`, ...
    wraps: ClassVar[bool] = False  # steps in one direction lead back to where they began
    row_shift: ClassVar[float] = 0  # how far each row lies to the right of the one below

    sites: range
    names: list[str]
    columns: int  # a board that is not tiled is one row
    steps: dict[int, list[int]]  # for each direction that it has: each site's next site, or NONE
    adjacent: list[list[int]]  # each site's neighbours

    @property
    def rows(self) -> int:
        return len(self.sites) // self.columns

    @property
    def dimensions(self) -> tuple[int, ...]:
        """The shape of an array that holds one value for each site."""
        return (self.rows, self.columns) if self.tiled else (len(self.sites),)

    def coordinates(self) -> dict[str, list[int]]:
        """Returns each site's coordinates, counted from 1, by the names that rules read them by."""
        return {}

    def tiles(self) -> list[Box]:
        """Returns where each site lies. This is empty unless the board is tiled."""
        return []

    def neighbors(self, directions: Iterable[int]) -> list[list[int]]:
        """Returns, for each site, the other sites that are one step away in these directions."""
        steps = [self.steps[direction] for direction in directions if direction in self.steps]
        # On a ring of two, both directions lead to the same site, which is listed once.
        return [
            list(dict.fromkeys(to[n] for to in steps if to[n] not in (NONE, site)))
            for n, site in enumerate(self.sites)
        ]

    def stride(self, direction: int) -> int:
        """Returns what one step adds to a site's number, on a board that does not wrap."""
        pairs = zip(self.sites, self.steps.get(direction, ()), strict=False)
        return next((to - site for site, to in pairs if to != NONE), 0)


class Lattice(Topology):
    """Sites in rows of equal length, numbered row by row from the bottom left."""

    offsets: ClassVar[dict[str, tuple[int, int]]]  # the columns and rows that one step moves by
    diagonals: ClassVar[tuple[str, ...]] = ()  # directions that do not make two sites adjacent

    def __init__(self, board_name: str, first: int, columns: int, rows: int = 1) -> None:
        self.sites, self.columns = range(first, first + columns * rows), columns
        places = self._places()
        self.names = [
            f"{board_name}{column + 1}" if self.numbered else f"{column_letters(column)}{row + 1}"
            for column, row in places
        ]

        def site_at(column: int, row: int) -> int:
            column = column % columns if self.wraps else column
            inside = 0 <= column < columns and 0 <= row < rows
            return first + row * columns + column if inside else NONE

        self.steps = {
            DIRECTIONS.index(name): [site_at(column + x, row + y) for column, row in places]
            for name, (x, y) in self.offsets.items()
        }
        self.adjacent = self.neighbors(d for d in self.steps if DIRECTIONS[d] not in self.diagonals)

    def _places(self) -> list[tuple[int, int]]:
        """Returns each site's column and row, counted from 0."""
        return [(column, row) for row in range(self.rows) for column in range(self.columns)]

    def coordinates(self) -> dict[str, list[int]]:
        columns = [column + 1 for column, _ in self._places()]
        rows = [row + 1 for _, row in self._places()]
        return {"position": columns} if self.numbered else {"column": columns, "row": rows}


class Grid(Lattice):
    shape, tiled = "grid", True
    offsets: ClassVar = {
        "north": (0, 1),
        "northeast": (1, 1),
        "east": (1, 0),
        "southeast": (1, -1),
        "south": (0, -1),
        "southwest": (-1, -1),
        "west": (-1, 0),
        "northwest": (-1, 1),
    }
    diagonals = ("northeast", "southeast", "southwest", "northwest")

    def tiles(self) -> list[Box]:
        return [Box(column, self.rows - 1 - row) for column, row in self._places()]


class Hex(Lattice):
    """A rhombus of hexagons, each with a corner at the top."""

    shape, tiled, row_shift = "hex", True, 0.5
    offsets: ClassVar = {
        "northeast": (0, 1),
        "east": (1, 0),
        "southeast": (1, -1),
        "southwest": (0, -1),
        "west": (-1, 0),
        "northwest": (-1, 1),
    }

    def tiles(self) -> list[Box]:
        height = 2 / math.sqrt(3)  # neighbouring rows overlap by a quarter of this
        return [
            Box(column + row * self.row_shift, (self.rows - 1 - row) * height * 0.75, 1, height)
            for column, row in self._places()
        ]


class Track(Lattice):
    shape, numbered = "track", True
    offsets: ClassVar = {"forward": (1, 0), "backward": (-1, 0)}


class Ring(Track):
    shape, wraps = "ring", True


class Graph(Topology):
    """Named sites, joined by links that go both ways. It has no directions or coordinates."""

    shape = "graph"

    def __init__(self, first: int, names: Sequence[str], links: Iterable[tuple[int, int]]) -> None:
        """Each link is a pair of indexes into `names`."""
        self.sites, self.columns = range(first, first + len(names)), len(names)
        self.names, self.steps = list(names), {}
        adjacent: list[set[int]] = [set() for _ in names]
        for a, b in links:
            adjacent[a].add(first + b)
            adjacent[b].add(first + a)
        self.adjacent = [sorted(sites) for sites in adjacent]


SHAPES: dict[str, type[Topology]] = {kind.shape: kind for kind in (Grid, Hex, Track, Ring, Graph)}


def column_letters(column: int) -> str:
    """Names a column as a spreadsheet does: `a` to `z`, and then `aa`."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("a") + column % 26)
