"""The geometry of shapes and tiles: what each covers, and how its parts join, in every pose.

`interpreter.ir.spots` explains poses and ports.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from interpreter.ir import NONE
from interpreter.ir.spots import FLIPPED, MIDDLE, MOST_SIDES, PORTS, PORTS_PER_SIDE
from interpreter.ir.topology import DIRECTIONS, Place, Tiling


class Outline(NamedTuple):
    """One item as it is written. A terrain, such as `road`, is a symbol."""

    shape: tuple[Place, ...] = ((0, 0),)
    sides: tuple[int, ...] = ()  # the terrain of each side, clockwise from the top
    joins: tuple[tuple[int, ...], ...] = ()  # the directions of the sides that make one part
    middle: int = NONE  # the terrain of a part that touches no side


class Outlines(NamedTuple):
    """The outlines of one kind of item."""

    by_id: dict[int, Outline]
    flips: bool
    paths: frozenset[int]
    ground: int

    @property
    def are_tiles(self) -> bool:
        return any(outline.sides for outline in self.by_id.values())

    @property
    def terrains(self) -> list[int]:
        own = (terrain for one in self.by_id.values() for terrain in (*one.sides, one.middle))
        return sorted({*own, self.ground} - {NONE})


class Parts(NamedTuple):
    """A tile in one pose. For each port, it has the terrain there and the part that it is in.

    A part is named by one of its ports. Both are NONE at a port where the tile has nothing.
    """

    terrain: tuple[int, ...]
    part: tuple[int, ...]

    @property
    def names(self) -> list[int]:
        return sorted({*self.part} - {NONE})

    def ports_of(self, part: int) -> list[int]:
        return [port for port in range(PORTS) if self.part[port] == part]


class Pieces:
    """The shapes or the tiles of one kind, on the cells of one tiling."""

    def __init__(self, outlines: Outlines, tiling: Tiling) -> None:
        self.outlines, self.tiling = outlines, tiling
        self.are_tiles = outlines.are_tiles
        self.side_count = len(tiling.sides)
        flips = (0, FLIPPED) if outlines.flips else (0,)
        self.poses = [flip + turns for flip in flips for turns in range(self.side_count)]

    @cached_property
    def footprints(self) -> dict[tuple[int, int], tuple[Place, ...]]:
        """By id and pose: the cells that a shape covers, as offsets from the first of them."""
        found = {}
        for id, outline in self.outlines.by_id.items():
            for pose in self.poses:
                places = [self._posed(place, pose) for place in outline.shape]
                places.sort(key=lambda place: place[::-1])
                found[id, pose] = tuple((x - places[0][0], y - places[0][1]) for x, y in places)
        return found

    def origin(self, id: int, pose: int) -> Place:
        """Where the first cell of an item as written comes to lie, from its first in this pose."""
        places = [self._posed(place, pose) for place in self.footprints[id, 0]]
        column, row = min(places, key=lambda place: place[::-1])
        return -column, -row

    def _posed(self, place: Place, pose: int) -> Place:
        place = self.tiling.mirrored(place) if pose >= FLIPPED else place
        for _ in range(pose % MOST_SIDES):
            place = self.tiling.turned(place)
        return place

    @cached_property
    def parts(self) -> dict[tuple[int, int], Parts]:
        """By id and pose: the parts of a tile."""
        found = {}
        for id, outline in self.outlines.by_id.items():
            terrain, groups = self._as_written(outline)
            for pose in self.poses:
                terrains, names = [NONE] * PORTS, [NONE] * PORTS
                for group in groups:
                    ports = [self._port(port, pose) for port in group]
                    name = min(ports, key=lambda port: (port % PORTS_PER_SIDE != 1, port))
                    for port in ports:
                        terrains[port], names[port] = terrain[group[0]], name
                found[id, pose] = Parts(tuple(terrains), tuple(names))
        return found

    def _port(self, port: int, pose: int) -> int:
        if port == MIDDLE:
            return port
        side, third = divmod(port, PORTS_PER_SIDE)
        ways = [self.tiling.offsets[DIRECTIONS[direction]] for direction in self.tiling.sides]
        third = PORTS_PER_SIDE - 1 - third if pose >= FLIPPED else third
        return ways.index(self._posed(ways[side], pose)) * PORTS_PER_SIDE + third

    def _as_written(self, outline: Outline) -> tuple[dict[int, int], list[list[int]]]:
        """Returns the terrain at each port of a tile that is not turned, and each part's ports.

        The ground is in one part, except where another part or a meeting of paths cuts it off.
        Paths that join no other side meet in the middle. If only one does, it runs to the largest
        part that is not a path, as a road does to a town's gate.
        """
        ground, paths = self.outlines.ground, self.outlines.paths
        terrain = {
            side * PORTS_PER_SIDE + third: ground if own in paths and third != 1 else own
            for side, own in enumerate(outline.sides)
            for third in range(PORTS_PER_SIDE)
        }
        joined = [[self.tiling.sides.index(way) for way in join] for join in outline.joins]
        joined += ([n] for n in range(self.side_count) if not any(n in one for one in joined))
        others = [port for port in terrain if terrain[port] != ground]
        groups = [[port for port in others if port // PORTS_PER_SIDE in one] for one in joined]
        groups = [group for group in groups if group]
        meeting = [group[0] for group in groups if len(group) == 1]
        if len(meeting) == 1:
            areas = [group for group in groups if terrain[group[0]] not in paths]
            meeting.extend(max(areas or [[]], key=lambda area: len(area)))
        fields: list[list[int]] = []
        for port in (port for port in terrain if terrain[port] == ground != NONE):
            reach = (one for one in fields if not _cut_off(one[0], port, [*groups, meeting]))
            if (field := next(reach, None)) is None:
                fields.append(field := [])
            field.append(port)
        middle = [[MIDDLE]] if outline.middle != NONE else []
        return terrain | {MIDDLE: outline.middle}, [*groups, *fields, *middle]

    def distinct_poses(self, id: int) -> list[int]:
        """The poses of an item, without those in which it looks as it does in an earlier one."""
        looks = self.parts if self.are_tiles else self.footprints
        return sorted({looks[id, pose]: pose for pose in reversed(self.poses)}.values())

    def touching(self, parts: Parts, part: int) -> list[int]:
        """The other parts of a tile that lie next to one, along the tile's sides."""
        size = self.side_count * PORTS_PER_SIDE
        ports = (port for port in parts.ports_of(part) if port != MIDDLE)
        beside = {parts.part[(port + step) % size] for port in ports for step in (-1, 1)}
        return sorted(beside - {part, NONE})

    def covered(self, id: int, pose: int, cell: int) -> list[int]:
        """The cells that an item covers from this cell, as far as they are on the board."""
        index = (cell - self.tiling.sites.start) % self.tiling.per_copy
        (column, row), start = self.tiling.places[index], cell - index
        places = ((column + x, row + y) for x, y in self.footprints[id, pose])
        return [start + self._indexes[place] for place in places if place in self._indexes]

    @cached_property
    def _indexes(self) -> dict[Place, int]:
        return {place: index for index, place in enumerate(self.tiling.places)}


def _cut_off(low: int, high: int, barriers: Sequence[Sequence[int]]) -> bool:
    """Whether one of the barriers has a port on each of the two ways round from port to port."""
    return any(len({low < port < high for port in barrier}) == 2 for barrier in barriers)
