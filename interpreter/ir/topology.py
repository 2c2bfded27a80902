"""The shapes that a board can have: its sites, how they connect, and where they lie.

A site is a place that can hold items. Each is a zone, so a board's sites are a range of zone
numbers. The checker, the compiler, the adapters and the front ends ask a board's `Topology` what
they need to know, and do not test which shape it is.

A `Lattice` has square or hexagonal cells in rows and columns, some of which may be left out. The
corners, edges and links of a board are topologies of their own, which `incidence.py` derives.

Sites are numbered row by row. So unless a topology `wraps`, the sites along a ray come in the order
of their bits in a bitboard, or in the reverse order. If it `is_regular`, a step in a given
direction also always adds the same amount to a site's number (`stride`).
"""

import math
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from typing import ClassVar, NamedTuple, Self

from interpreter.ir import NONE

COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
DIRECTIONS = (*COMPASS, "forward", "backward")  # these are the first symbols of every game
OPPOSITE = (*((direction + 4) % 8 for direction in range(len(COMPASS))), 9, 8)

Place = tuple[int, int]  # a column and a row, counted from 0 at the bottom left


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

    rows: int = 1
    copies: int = 1  # if each player has the board, its sites are those of all their copies
    grows: bool = False  # whether it is the room for a table that grows as tiles are laid

    @property
    def per_copy(self) -> int:
        return len(self.sites) // self.copies

    @property
    def is_regular(self) -> bool:
        """Whether every row has a site in every column."""
        return self.per_copy == self.rows * self.columns

    @property
    def dimensions(self) -> tuple[int, ...]:
        """The shape of an array that holds one value for each site."""
        one = (self.rows, self.columns) if self.tiled and self.is_regular else (self.per_copy,)
        return (self.copies, *one) if self.copies > 1 else one

    def relocated(self, first: int, times: int = 1) -> Self:
        """Returns the same sites numbered from `first`, and repeated with no link between them."""
        moved, size = copy(self), len(self.sites)
        shifts = [first - self.sites.start + n * size for n in range(times)]
        moved.sites, moved.copies = range(first, first + size * times), self.copies * times
        moved.names = self.names * times
        moved.adjacent = [[n + by for n in near] for by in shifts for near in self.adjacent]
        moved.steps = {
            direction: [n if n == NONE else n + by for by in shifts for n in to]
            for direction, to in self.steps.items()
        }
        return moved

    def coordinates(self) -> dict[str, list[int]]:
        """Returns each site's coordinates, counted from 1, by the names that rules read them by."""
        return {}

    def tiles(self) -> list[Box]:
        """Returns where each site of one copy lies. This is empty unless the board is tiled."""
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
        """Returns what one step adds to a site's number, on a board that does not wrap.

        Unless the board is regular, only the sign holds for every site.
        """
        pairs = zip(self.sites, self.steps.get(direction, ()), strict=False)
        return next((to - site for site, to in pairs if to != NONE), 0)


class Lattice(Topology):
    """Sites in rows and columns, numbered row by row from the bottom left."""

    offsets: ClassVar[dict[str, Place]]  # the columns and rows that one step moves by
    diagonals: ClassVar[tuple[str, ...]] = ()  # directions that do not make two sites adjacent

    def __init__(
        self,
        board_name: str,
        first: int,
        columns: int,
        rows: int = 1,
        only: Collection[Place] | None = None,
    ) -> None:
        """If `only` is given, the other places have no site."""
        every = ((column, row) for row in range(rows) for column in range(columns))
        self.places = [place for place in every if only is None or place in only]
        self.sites, self.columns, self.rows = range(first, first + len(self.places)), columns, rows
        self.names = [
            f"{board_name}{column + 1}" if self.numbered else f"{column_letters(column)}{row + 1}"
            for column, row in self.places
        ]
        numbers = dict(zip(self.places, self.sites, strict=True))

        def site_at(column: int, row: int) -> int:
            return numbers.get((column % columns if self.wraps else column, row), NONE)

        self.steps = {
            DIRECTIONS.index(name): [site_at(column + x, row + y) for column, row in self.places]
            for name, (x, y) in self.offsets.items()
        }
        self.adjacent = self.neighbors(self.sides)

    @property
    def sides(self) -> list[int]:
        """The directions in which a cell has neighbours, clockwise from the top."""
        return [DIRECTIONS.index(name) for name in self.offsets if name not in self.diagonals]

    def coordinates(self) -> dict[str, list[int]]:
        columns, rows = ([place[n] + 1 for place in self.places] * self.copies for n in (0, 1))
        return {"position": columns} if self.numbered else {"column": columns, "row": rows}

    def rim(self) -> list[int]:
        """Returns the sites that lack a neighbour on some side."""
        pairs = zip(self.sites, self.adjacent, strict=True)
        return [site for site, near in pairs if len(near) < len(self.sides)]


class Tiling(Lattice):
    """Cells that touch. Side n of a cell runs clockwise from its corner n to the next corner."""

    tiled = True
    cell_height: ClassVar[float] = 1
    row_pitch: ClassVar[float] = 1  # how far each row lies above the one below
    corners: ClassVar[dict[str, complex]]  # where each lies from a cell's middle, with y downward

    @staticmethod
    def turned(place: Place) -> Place:
        """Turns an offset clockwise by one side."""
        raise NotImplementedError

    @staticmethod
    def mirrored(place: Place) -> Place:
        """Swaps an offset's left and right."""
        raise NotImplementedError

    def tiles(self) -> list[Box]:
        xs = [column + row * self.row_shift for column, row in self.places]
        left = min(xs)
        return [
            Box(x - left, (self.rows - 1 - row) * self.row_pitch, 1, self.cell_height)
            for x, (_, row) in zip(xs, self.places, strict=True)
        ]

    def middles(self) -> list[complex]:
        return [complex(box.x + box.width / 2, box.y + box.height / 2) for box in self.tiles()]

    def middle(self) -> int:
        """Returns the site of the first copy that is nearest to the mean of them all."""
        points = self.middles()
        mean = sum(points) / len(points)
        return self.sites[min(range(len(points)), key=lambda n: round(abs(points[n] - mean), 6))]


class Grid(Tiling):
    shape = "grid"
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
    corners: ClassVar = {
        "top_left": -0.5 - 0.5j,
        "top_right": 0.5 - 0.5j,
        "bottom_right": 0.5 + 0.5j,
        "bottom_left": -0.5 + 0.5j,
    }

    @staticmethod
    def turned(place: Place) -> Place:
        return place[1], -place[0]

    @staticmethod
    def mirrored(place: Place) -> Place:
        return -place[0], place[1]


class Hex(Tiling):
    """Hexagons that each have a corner at the top. With none left out, they make a rhombus."""

    shape, row_shift = "hex", 0.5
    cell_height, row_pitch = 2 / math.sqrt(3), math.sqrt(3) / 2
    offsets: ClassVar = {
        "northeast": (0, 1),
        "east": (1, 0),
        "southeast": (1, -1),
        "southwest": (0, -1),
        "west": (-1, 0),
        "northwest": (-1, 1),
    }
    corners: ClassVar = {
        "top": complex(0, -cell_height / 2),
        "top_right": complex(0.5, -cell_height / 4),
        "bottom_right": complex(0.5, cell_height / 4),
        "bottom": complex(0, cell_height / 2),
        "bottom_left": complex(-0.5, cell_height / 4),
        "top_left": complex(-0.5, -cell_height / 4),
    }

    @staticmethod
    def turned(place: Place) -> Place:
        return place[0] + place[1], -place[0]

    @staticmethod
    def mirrored(place: Place) -> Place:
        return -place[0] - place[1], place[1]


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
