"""Works out what lies around each site of a board, so that a bot learns it once for every site.

The network is told which items a corner touches, how long and how open a road is, and how snugly a
shape fits. None of those depends on where the site is.
"""

from collections.abc import Sequence
from itertools import accumulate, product

from interpreter.ir import NONE
from interpreter.ir.program import Program
from interpreter.ir.spots import POSES
from interpreter.ir.topology import DIRECTIONS, Place, Tiling
from interpreter.runtime.network import notes, routes, tile_regions
from ruleset.language.typed.world import Board, Field, World
from ruleset.learning.codecs import is_fixed
from ruleset.learning.factors import HALF, WHOLE, Terms, label, number_terms, within

HOLDERS = "nobody", "mine", "others", "mostly mine", "mostly others"
Tables = dict[str, Sequence[int] | int]


class Surroundings:
    """`tables` has what `interpreter.runtime.memory.FeatureTables` declares about such things."""

    def __init__(self, program: Program, world: World) -> None:
        self.program, self.world = program, world
        self.around: list[list[int]] = [[] for _ in program.zones]
        self.terrains: dict[int, int] = {}  # each terrain's number, by its symbol
        self.largest_shape = 0
        self.route_rows: list[Terms] = []
        self.links: list[int] = []  # those of the maps that items name places on
        ground = [NONE] * len(program.zones)
        for board in world.boards.values():
            self._add_around(board)
            if board.host and board.is_layer:
                ground[board.cells.start : board.cells.stop] = board.host.cells
        kinds = {str(kind.name): number for number, kind in enumerate(world.kinds.values())}
        self.tables: Tables = {
            "has_surroundings": int(any(self.around)),
            "first_around": [*accumulate(map(len, self.around), initial=0)],
            "around": [zone for zones in self.around for zone in zones],
            "ground": ground,
            "zone_kind": [kinds.get(zone.kind or "", NONE) for zone in program.zones],
            **self._poses(),
            **self._pieces(),
            **self._sides(),
            **self._routes(),
        }

    def _add_around(self, board: Board) -> None:
        sites = board.host if board.host and board.is_layer else board
        whole = sites.host or sites
        if board.per_player and board.type.element and not board.pieces:
            # Pieces on a player's own board have no owner to make patterns by, so faces count.
            for site, near in zip(board.cells, board.topology.adjacent, strict=True):
                self.around[site] += near
        for other in (whole, *whole.parts.values()):
            touched = [[site] for site in sites.cells] if other is sites else sites.related(other)
            for layer in (other, *other.layers.values()):
                if layer is not board and layer.type.element:
                    shift = layer.cells.start - other.cells.start
                    for site, near in zip(board.cells, touched or (), strict=False):
                        self.around[site] += (one + shift for one in near)

    def kinds_around(self, zones: Sequence[int]) -> set[str | None]:
        return {self.program.zones[near].kind for zone in zones for near in self.around[zone]}

    def _slots(self, var: Field) -> range:
        values = self.program.vars[self.world.vars.index(var)].values
        return range(values.base or 0, (values.base or 0) + values.size)

    def _poses(self) -> Tables:
        """Lists the slots of the state that say how each item lies, and which cells are covered."""
        slots: list[int] = []
        for kind in self.world.kinds.values():
            slots += self._slots(kind.pose) if kind.pose else [NONE] * len(kind.items)
        boards = (board for board in self.program.boards if board.covered is not None)
        cells = [cell for board in boards for cell in board.cells]
        return {
            "pose_slot": slots,
            "coverable": cells,
            "coverable_count": len(cells),
            "cover_slot": [*map(self.program.filled_slot, cells)],
        }

    def _pieces(self) -> Tables:
        """Lists each tile's terrains, and the steps that trace each shape, in every pose."""
        first_terrain, first_footprint = ([NONE] * len(self.program.items) for _ in range(2))
        terrains, parts, steps = list[int](), list[int](), list[list[int]]()
        for board in self.world.boards.values():
            pieces, firsts = board.pieces, dict[int, int]()
            for item in self.world.kind_of(board.type.each).items if pieces else ():
                assert pieces
                id = self.world.items[item].id
                poses = [pose if pose in pieces.poses else 0 for pose in range(POSES)]
                if id not in firsts and pieces.are_tiles:
                    firsts[id] = len(terrains)
                    for own in (pieces.parts[id, pose] for pose in poses):
                        terrains += map(self._terrain, own.terrain)
                        parts += own.part
                elif id not in firsts:
                    firsts[id] = len(steps)
                    steps += (_traced(pieces.footprints[id, n], pieces.tiling) for n in poses)
                (first_terrain if pieces.are_tiles else first_footprint)[item] = firsts[id]
        self.largest_shape = max(map(len, steps), default=0) + 1
        return {
            "first_terrain": first_terrain,
            "has_tiles": int(bool(terrains)),
            "terrains": terrains,
            "parts": parts,
            "first_footprint": first_footprint,
            "first_step": [*accumulate(map(len, steps), initial=0)],
            "steps_from": [step for own in steps for step in own],
        }

    def _sides(self) -> Tables:
        """Lists the cell past each side of each cell that can hold a tile."""
        counts, firsts = ([0] * len(self.program.zones) for _ in range(2))
        beyond, narrow = list[int](), set[int]()
        for pieces in (board.pieces for board in self.world.boards.values()):
            if pieces and pieces.are_tiles:
                tiling = pieces.tiling
                narrow |= {*pieces.outlines.paths, pieces.outlines.ground}
                for index, cell in enumerate(tiling.sites):
                    counts[cell], firsts[cell] = pieces.side_count, len(beyond)
                    beyond += (tiling.steps[side][index] for side in tiling.sides)
        areas = [int(terrain not in narrow) for terrain in self.terrains]
        return {"side_count": counts, "first_side": firsts, "beyond_side": beyond, "is_area": areas}

    def _routes(self) -> Tables:
        """Finds the kinds that have just two attrs which are places on a map with links."""
        items, zones = len(self.program.items), len(self.program.zones)
        rows, first, last = [NONE] * items, [0] * items, [0] * items
        ends, link_ends, wanted = [0] * 2 * items, [0] * 2 * zones, [0] * zones
        for kind, board in product(self.world.kinds.values(), self.world.boards.values()):
            fields = (one for one in kind.fields.values() if one.type.present == board.type)
            attrs = [one.values for one in fields if is_fixed(one) and not one.keys]
            if len(attrs) != 2 or not (links := board.parts.get("links")):
                continue
            for link, pair in zip(links.cells, links.related(board) or (), strict=True):
                link_ends[2 * link : 2 * link + 2], wanted[link] = pair, len(self.links)
                self.links.append(link)
            for item, *places in zip(kind.items, *attrs, strict=True):
                if NONE not in places:
                    rows[item], ends[2 * item : 2 * item + 2] = len(self.route_rows), places
                    first[item], last[item] = links.cells.start, links.cells.stop
                    id, costs = self.program.items[item].id, range(routes.FAR + 1)
                    self.route_rows += ([(f"needs {n}", WHOLE), (f"{id} {n}", HALF)] for n in costs)
        tables: Tables = {"route_row": rows, "route_ends": ends, "link_ends": link_ends}
        tables |= {"first_link": first, "last_link": last, "wanted_row": wanted}
        return tables | {"has_routes": int(bool(self.route_rows))}

    def region_rows(self) -> list[Terms]:
        """Returns the rows that `interpreter.runtime.network.tile_regions` notes."""
        rows, most = list[Terms](), tile_regions.SIZES
        for terrain in (self.world.symbols[symbol] for symbol in self.terrains):
            names = [f"{terrain} of {holder}" for holder in HOLDERS]
            for name in names:
                for state in ("open", "closed"):
                    sizes = (number_terms(n, most) for n in range(most))
                    rows += ([*within(f"{state} {name}", t), (name, WHOLE)] for t in sizes)
                ends = (number_terms(n, tile_regions.ENDS) for n in range(tile_regions.ENDS))
                rows += (within(f"ends of {name}", terms) for terms in ends)
            rows += (label(f"{name} by a closed area") for name in names)
        return rows

    def _terrain(self, symbol: int) -> int:
        return NONE if symbol == NONE else self.terrains.setdefault(symbol, len(self.terrains))


def _traced(footprint: Sequence[Place], tiling: Tiling) -> list[int]:
    """Returns the steps that reach each cell of a shape from its first, through its own cells."""
    reached, steps = [footprint[0]], []
    for index, (column, row) in enumerate(reached):
        for number, direction in enumerate(tiling.steps):
            x, y = tiling.offsets[DIRECTIONS[direction]]
            if (near := (column + x, row + y)) in footprint and near not in reached:
                reached.append(near)
                steps.append(index * notes.DIRECTIONS + number)
    return steps
