"""Lowers the code for tiles: where they match, and the features that they make.

Nothing about features is kept in the state. Each question follows the feature from tile to tile,
which is quick because features are small.
"""

from collections.abc import Callable
from functools import cached_property

from interpreter import ir
from interpreter.ir import LARGEST, NONE, Array, Expr, bits
from interpreter.ir.spots import MIDDLE, MOST_SIDES, PORTS, PORTS_PER_SIDE, POSES
from interpreter.runtime.rules import tiles
from ruleset.compiler.bitboards import cell_sets, flooding, occupancy
from ruleset.compiler.core.lowering import (
    BUFFERS,
    SCALARS,
    STREAMS,
    Buffer,
    Cells,
    Consumer,
    Lowering,
    lowers,
)
from ruleset.compiler.lower.poses import Poses, ragged
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply
from ruleset.language.typed.pieces import Parts
from ruleset.language.typed.world import Board
from ruleset.spec.text.source import Span

BITS = 5  # for the terrain of one side, in the number that stands for all of a tile's sides
SIDE = (1 << BITS) - 1
NO_PARTS = Parts((NONE,) * PORTS, (NONE,) * PORTS)


class Tiles(Poses):
    """The tables for the tiles on one board."""

    def __init__(self, out: Lowering, board: Board) -> None:
        super().__init__(out, board)
        self._looks = [self.pieces.parts.get(look, NO_PARTS) for look in self.looks]
        self.terrains = ir.table(terrain for parts in self._looks for terrain in parts.terrain)
        self.parts = ir.table(part for parts in self._looks for part in parts.part)
        self.names = ragged(parts.names for parts in self._looks)
        tiling, sides = self.pieces.tiling, self.pieces.side_count
        steps = [tiling.steps[side] for side in tiling.sides]
        rows = (
            [to[n] for to in steps] + [NONE] * (MOST_SIDES - sides) for n in range(len(board.cells))
        )
        self._beyond = ir.table(cell for row in rows for cell in row)
        self._seen = Array(len(self.kind.items) * PORTS)
        self.most_parts = sum(
            len(self.pieces.parts[out.world.items[n].id, 0].names) for n in self.kind.items
        )

    def _opposite(self, side: int) -> int:
        return (side + self.pieces.side_count // 2) % self.pieces.side_count

    @cached_property
    def _sides(self) -> Array:
        """By look: the terrains of its sides, packed into one number."""
        numbers = {terrain: n for n, terrain in enumerate(self.pieces.outlines.terrains)}
        ports = range(1, self.pieces.side_count * PORTS_PER_SIDE, PORTS_PER_SIDE)
        rows = ([numbers.get(parts.terrain[port], 0) for port in ports] for parts in self._looks)
        return ir.table(sum(n << BITS * side for side, n in enumerate(row)) for row in rows)

    @cached_property
    def _exits(self) -> tuple[Array, Array]:
        """By look and part: where it leaves the tile. One port will do for a side that it fills."""

        def exits(parts: Parts, part: int) -> list[int]:
            own = [port for port in parts.ports_of(part) if port != MIDDLE]
            middles = {port: port - port % PORTS_PER_SIDE + 1 for port in own}
            return [port for port in own if port == middles[port] or middles[port] not in own]

        return ragged(exits(parts, part) for parts in self._looks for part in range(PORTS))

    @cached_property
    def touching(self) -> tuple[Array, Array]:
        """By look and port: the other parts of the tile that lie next to the part there."""
        rows = ((parts, part) for parts in self._looks for part in parts.part)
        return ragged(
            [] if part == NONE else self.pieces.touching(parts, part) for parts, part in rows
        )

    def _wanted(self, cell: Expr, moving: Expr = ir.NOTHING) -> tuple[Expr, Expr]:
        """Writes what a cell's neighbours ask of a tile: a mask of sides, and their terrains."""
        out, mask, wanted = self.out, self.out.local(0), self.out.local(0)
        for side in range(self.pieces.side_count):
            there = out.local(self._beyond[(cell - self.board.cells.start) * MOST_SIDES + side])
            tile = out.local(ir.select(there.eq(NONE), NONE, out.layout["top"][there]))
            with out.when(ir.select(tile.eq(NONE), 0, tile.ne(moving))):
                theirs = ir.binary(
                    ">>",
                    self._sides[self.look(tile, self.pose_of(tile))],
                    BITS * self._opposite(side),
                )
                out.set(wanted, wanted + ir.binary("<<", ir.binary("&", theirs, SIDE), BITS * side))
                out.set(mask, mask + (SIDE << BITS * side))
        return mask, wanted

    def _frontier(self, cells: nodes.Expr) -> Cells:
        """Writes those of the cells where a tile may go, if its sides match."""
        out, board, free = self.out, self.board, self.free(cells)
        if board.topology.grows:
            filled = out.local(occupancy.filled(out, board))
            near = out.local(flooding.after_a_step(out, flooding.shifts_of(out, board, ()), filled))
            size, middle = board.topology.per_copy, self.pieces.tiling.middle()
            for start in range(0, len(board.cells), size):
                own = flooding.set_of(board, board.cells[start : start + size])
                with out.when(ir.negate(bits.some(bits.both(filled, own)))):
                    out.set(near, bits.either(near, flooding.set_of(board, [middle + start])))
            free = out.local(bits.both(free, near))
        return Cells(board, free)

    def each_placement(self, item: Expr, cells: nodes.Expr, consume: Consumer) -> None:
        out = self.out

        def try_at(cell: Expr) -> None:
            mask, wanted = self._wanted(cell := out.hold(cell))
            with (
                self.each_pose(item, cells.span) as (pose, look),
                out.when(ir.binary("&", self._sides[look], mask).eq(wanted)),
            ):
                consume(cell * POSES + pose)

        out.each_cell(self._frontier(cells), cells.span, try_at)

    def numbered(self, item: Expr, cells: nodes.Expr) -> tuple[Expr, Callable[[Expr], Expr]]:
        """Numbers each pose on each cell. Returns how many, and what writes the nth or NONE."""
        out, (poses, starts), number = self.out, self.poses, item - self.kind.items.start
        first, frontier = out.local(starts[number]), self._frontier(cells)
        count = out.local(starts[number + 1] - first)

        def at(index: Expr) -> Expr:
            cell = cell_sets.nth_lowest(out, frontier, ir.binary("//", index, count))
            pose, (mask, wanted) = (
                out.local(poses[first + ir.binary("%", index, count)]),
                self._wanted(cell),
            )
            fits = ir.binary("&", self._sides[self.look(item, pose)], mask).eq(wanted)
            return ir.select(fits, cell * POSES + pose, NONE)

        return out.local(count * bits.size(frontier.members)), at

    def each_covered(
        self, item: Expr, cell: Expr, pose: Expr, span: Span, consume: Consumer
    ) -> None:
        consume(cell)

    def fits(self, item: Expr, cell: Expr, pose: Expr, span: Span) -> Expr:
        """Writes the test that a cell is free for a tile, and that its neighbours match it."""
        (mask, wanted), top = self._wanted(cell, item), self.out.local(self.out.layout["top"][cell])
        matches = ir.binary("&", self._sides[self.look(item, pose)], mask).eq(wanted)
        return ir.select(ir.select(top.eq(NONE), 1, top.eq(item)), matches, 0)

    def row_at(self, cell: Expr) -> Expr:
        """Writes the look of the tile on a cell, or NONE."""
        out, tile = self.out, self.out.local(self.out.layout["top"][cell])
        return out.hold(
            out.either(
                tile.eq(NONE), lambda: ir.NOTHING, lambda: self.look(tile, self.pose_of(tile))
            )
        )

    def read(self, table: Array, feature: Expr) -> Expr:
        """Writes a table's entry for the port of a feature, or NONE if its tile has gone."""
        look = self.row_at(ir.binary("//", feature, PORTS))
        return self.out.hold(
            ir.select(look.eq(NONE), NONE, table[look * PORTS + ir.binary("%", feature, PORTS)])
        )

    def follow(self, feature: Expr, found: Array, span: Span) -> tuple[Expr, Expr]:
        """Lists a feature's parts in `found`. Returns their number, and whether it is open."""
        out, sides = self.out, self.pieces.side_count
        assert self.kind.pose
        part, result = self.read(self.parts, feature), out.local(1)
        ports = (divmod(port, PORTS_PER_SIDE) for port in range(sides * PORTS_PER_SIDE))
        facing = out.table(
            (self._opposite(side) + 1) * PORTS_PER_SIDE - 1 - third for side, third in ports
        )
        tables = self.first_look, self.parts, *self._exits, facing, self._beyond
        with out.when(part.ne(NONE)):
            start, poses = (
                feature - ir.binary("%", feature, PORTS) + part,
                out.layout.field(self.kind.pose),
            )
            firsts = self.kind.items.start, self.board.cells.start
            out.set(
                result, out.call(tiles.follow, found, self._seen, poses, *tables, start, *firsts)
            )
            out.charge(result * 4, span)
        return out.local(ir.binary(">>", result, 1)), ir.binary("&", result, 1)

    @cached_property
    def scratch(self) -> Array:
        """Room for the parts of a feature, where they are needed only for a moment."""
        return Array(self.most_parts)


def tiles_on(out: Lowering, board: Board) -> Tiles:
    return out.cached(("tiles", board), lambda: Tiles(out, board))


def _given(out: Lowering, node: Apply) -> tuple[Tiles, Expr]:
    """Returns the tables for an op's board, and the value of its argument."""
    return tiles_on(out, out.world.board_of(node.args[0].type)), out.held(node.args[0])


@lowers(SCALARS, "terrain")
def _terrain(out: Lowering, node: Apply) -> Expr:
    tables, feature = _given(out, node)
    return tables.read(tables.terrains, feature)


@lowers(BUFFERS, "feature_parts")
def _feature_parts(out: Lowering, node: Apply) -> Buffer:
    tables, feature = _given(out, node)
    found = out.work_array(tables.most_parts, node.span)
    return Buffer(found, tables.follow(feature, found, node.span)[0])


@lowers(SCALARS, "whole_feature")
def _whole_feature(out: Lowering, node: Apply) -> Expr:
    """Writes the lowest of a feature's parts, which is the same whichever part is given."""
    tables, feature = _given(out, node)
    lowest = out.local(feature)
    with out.when(feature.ne(NONE)):
        count, _ = tables.follow(feature, tables.scratch, node.span)
        out.set(lowest, ir.select(count, LARGEST, feature))
        with out.counting(0, count) as (index, _):
            part = out.local(tables.scratch[index])
            out.set(lowest, ir.select(part < lowest, part, lowest))
    return lowest


@lowers(SCALARS, "is_complete")
def _is_complete(out: Lowering, node: Apply) -> Expr:
    """A part in the middle of a tile is complete once every cell around the tile is filled."""
    (tables, feature), is_open = _given(out, node), out.local(0)
    board = tables.board
    in_the_middle, at_a_side = out.branches(ir.binary("%", feature, PORTS).eq(MIDDLE))
    with out.into(in_the_middle):
        cells, starts = out.cached(
            ("around", board), lambda: ragged(board.topology.neighbors(board.topology.steps))
        )
        place = out.local(ir.binary("//", feature, PORTS) - board.cells.start)
        with out.counting(starts[place], starts[place + 1]) as (index, _):
            out.set(is_open, is_open + out.layout["top"][cells[index]].eq(NONE))
    with out.into(at_a_side):
        out.set(is_open, tables.follow(feature, tables.scratch, node.span)[1])
    return is_open.eq(0)


@lowers(STREAMS, "tile_parts", "touching")
def _each_part(out: Lowering, node: Apply, consume: Consumer) -> None:
    """Loops over all the parts of the tile on a cell, or over those that lie next to one part."""
    tables, given = _given(out, node)
    is_whole = node.op == "tile_parts"
    cell = given if is_whole else out.hold(ir.binary("//", given, PORTS))
    (parts, starts), look = tables.names if is_whole else tables.touching, tables.row_at(cell)
    with out.when(look.ne(NONE)):
        row = look if is_whole else out.hold(look * PORTS + given - cell * PORTS)
        start, stop = starts[row], starts[row + 1]
        with out.metered(node.span, stop - start), out.counting(start, stop) as (index, _):
            consume(cell * PORTS + parts[index])
