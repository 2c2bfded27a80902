"""The sites that lie between a board's cells: its corners, its edges and its links.

Each is a `Topology` with zones of its own, so rules, bots and adapters treat them as they treat
cells. What they add is their incidence: the cells that each one touches, and the ends that each
edge or link joins.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Self

from interpreter.ir.topology import DIRECTIONS, Tiling, Topology


class Between(Topology):
    """Sites that belong to the cells of a `host`."""

    def __init__(self, host: Topology, first: int) -> None:
        self.host, self.copies, self.steps = host, host.copies, {}
        self.sites, self.names = range(first, first), []
        self.aliases: dict[str, int] = {}  # every name of each site of the first copy
        self.cells: list[list[int]] = []  # by site: the host's cells that it touches
        self.ends: list[list[int]] = []  # by edge or link: the two sites that it joins
        self.points: list[tuple[complex, ...]] = []  # by site of a tiling: its point or its ends
        self._numbers: dict[Hashable, int] = {}

    def relocated(self, first: int, times: int = 1) -> Self:
        moved = super().relocated(first, times)
        moved.aliases = {}  # Only the sites that hold the first kind have names of their own.
        return moved

    def _site(self, key: Hashable, name: str, cells: Iterable[int]) -> int:
        """Returns the site with this key, and adds it if it is new. Its first name is its own."""
        if key not in self._numbers:
            self._numbers[key] = self.sites.stop
            self.sites = range(self.sites.start, self.sites.stop + 1)
            self.names.append(name)
            self.cells.append([])
        site = self._numbers[key]
        self.aliases.setdefault(name, site)
        self.cells[site - self.sites.start] += cells
        return site

    def _join_at_ends(self) -> None:
        """Makes the edges that share an end adjacent."""
        meeting: dict[int, list[int]] = {}
        for site, ends in zip(self.sites, self.ends, strict=True):
            for end in ends:
                meeting.setdefault(end, []).append(site)
        self.adjacent = [
            sorted({other for end in ends for other in meeting[end]} - {site})
            for site, ends in zip(self.sites, self.ends, strict=True)
        ]
        self.columns = self.per_copy


class Corners(Between):
    """The points where cells meet, named as in `b2_top`. Those that share an edge are adjacent."""

    shape = "corners"

    def __init__(self, host: Tiling, first: int) -> None:
        super().__init__(host, first)
        self.around: list[list[int]] = []  # by cell: its corners, clockwise
        middles, points = host.middles(), {}
        for index, (cell, name) in enumerate(zip(host.sites, host.names, strict=True)):
            copy, place = divmod(index, host.per_copy)
            self.around.append([])
            for word, offset in host.corners.items():
                point = middles[place] + offset
                # These units make the coordinates of every corner whole numbers.
                key = copy, round(2 * point.real), round(4 * point.imag / host.cell_height)
                self.around[-1].append(site := self._site(key, f"{name}_{word}", [cell]))
                points[site] = (point,)
        self.points, self.columns = list(points.values()), self.per_copy
        near: list[set[int]] = [set() for _ in self.sites]
        for ring in self.around:
            for a, b in zip(ring, [*ring[1:], ring[0]], strict=True):
                near[a - first].add(b)
                near[b - first].add(a)
        self.adjacent = [sorted(sites) for sites in near]


class Edges(Between):
    """The sides of cells, named as in `b2_east`. Their ends are corners."""

    shape = "edges"

    def __init__(self, host: Tiling, corners: Corners, first: int) -> None:
        super().__init__(host, first)
        ends = {}
        for cell, name, ring in zip(host.sites, host.names, corners.around, strict=True):
            for side, a, b in zip(host.sides, ring, [*ring[1:], ring[0]], strict=True):
                site = self._site(frozenset((a, b)), f"{name}_{DIRECTIONS[side]}", [cell])
                ends[site] = sorted((a, b))
        self.ends, start = list(ends.values()), corners.sites.start
        self.points = [corners.points[a - start] + corners.points[b - start] for a, b in self.ends]
        self._join_at_ends()


class Links(Between):
    """The links of a map, named as in `rome_ostia`. A second one is `rome_ostia_2`."""

    shape = "links"

    def __init__(self, host: Topology, pairs: Sequence[tuple[int, int]], first: int) -> None:
        """Each pair has two indexes into the sites of one copy of the host."""
        super().__init__(host, first)
        for copy in range(host.copies):
            seen, start = Counter[frozenset[int]](), host.sites[copy * host.per_copy]
            for number, (a, b) in enumerate(pairs):
                seen[pair := frozenset((a, b))] += 1
                suffix = f"_{seen[pair]}" if seen[pair] > 1 else ""
                forth, back = (f"{host.names[x]}_{host.names[y]}" for x, y in ((a, b), (b, a)))
                self._site((copy, number), forth + suffix, (start + a, start + b))
                self._site((copy, number), back + suffix, ())
        self.ends = self.cells
        self._join_at_ends()
