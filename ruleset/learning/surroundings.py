"""Works out what lies around each site of a board, so that a bot learns it once for every site.

A corner is told by the lands and numbers that it touches, a follower by the terrain that it stands
on, and a placed shape by how snugly it fits. None of those depends on where the site is.
"""

from collections.abc import Sequence
from itertools import accumulate

from interpreter.ir import NONE
from interpreter.ir.program import Program
from interpreter.ir.spots import PORTS, POSES
from interpreter.ir.topology import DIRECTIONS, Place, Tiling
from interpreter.runtime.network import features
from ruleset.language.typed.world import Board, Field, World

Tables = dict[str, Sequence[int] | int]


class Surroundings:
    """`tables` has what `interpreter.runtime.memory.FeatureTables` declares about such things."""

    def __init__(self, program: Program, world: World) -> None:
        self.program, self.world = program, world
        self.around: list[list[int]] = [[] for _ in program.zones]
        self.terrains: dict[int, int] = {}  # each terrain's number, by its symbol
        self.largest_shape = 0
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
        }

    def _add_around(self, board: Board) -> None:
        sites = board.host if board.host and board.is_layer else board
        whole = sites.host or sites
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
        values = next(
            compiled.values
            for compiled, declared in zip(self.program.vars, self.world.vars, strict=True)
            if declared is var
        )
        return range(values.base or 0, (values.base or 0) + values.size)

    def _poses(self) -> Tables:
        slots: list[int] = []
        for kind in self.world.kinds.values():
            slots += self._slots(kind.pose) if kind.pose else [NONE] * len(kind.items)
        covered = [board.covered for board in self.world.boards.values() if board.covered]
        cells = [var.first + n for var in covered for n in range(len(var.values))]
        return {
            "pose_slot": slots,
            "coverable": cells,
            "coverable_count": len(cells),
            "cover_slot": [slot for var in covered for slot in self._slots(var)],
        }

    def _pieces(self) -> Tables:
        """Lists each tile's terrains, and the steps that trace each shape, in every pose."""
        first_terrain, first_footprint = ([NONE] * len(self.program.items) for _ in range(2))
        terrains, steps = list[int](), list[list[int]]()
        for board in self.world.boards.values():
            pieces, firsts = board.pieces, dict[int, int]()
            for item in self.world.kind_of(board.type.each).items if pieces else ():
                assert pieces
                id = self.world.items[item].id
                poses = [pose if pose in pieces.poses else 0 for pose in range(POSES)]
                if id not in firsts and pieces.are_tiles:
                    firsts[id] = len(terrains)
                    own = (
                        pieces.parts[id, n].terrain[port] for n in poses for port in range(PORTS)
                    )
                    terrains += map(self._terrain, own)
                elif id not in firsts:
                    firsts[id] = len(steps)
                    steps += (_traced(pieces.footprints[id, n], pieces.tiling) for n in poses)
                (first_terrain if pieces.are_tiles else first_footprint)[item] = firsts[id]
        self.largest_shape = max(map(len, steps), default=0) + 1
        return {
            "first_terrain": first_terrain,
            "terrains": terrains,
            "first_footprint": first_footprint,
            "first_step": [*accumulate(map(len, steps), initial=0)],
            "steps_from": [step for own in steps for step in own],
        }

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
                steps.append(index * features.DIRECTIONS + number)
    return steps
