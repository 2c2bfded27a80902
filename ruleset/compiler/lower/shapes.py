"""Lowers the code for items that cover several cells.

A shape is an item in the zone of the first cell that it covers, which is its anchor. The state says
for each cell which anchor covers it, and that is kept up whenever an anchor's zone changes.

Placements are found for all cells at once, by shifting the set of free cells by each of the shape's
offsets. That needs rows of equal length, so a board with gaps is first spread out over the whole
rectangle around it. An index into that rectangle is called a position here.
"""

from functools import cached_property

from interpreter import ir
from interpreter.ir import NONE, Array, Const, Expr, bits
from interpreter.ir.spots import POSES
from ruleset.compiler.bitboards import occupancy
from ruleset.compiler.core.lowering import SCALARS, Cells, Consumer, Lowering, lowers
from ruleset.compiler.lower.poses import Poses, ragged
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply
from ruleset.language.typed.world import Board
from ruleset.spec.text.source import Span


class Shapes(Poses):
    """The tables for the shapes on one board."""

    def __init__(self, out: Lowering, board: Board) -> None:
        super().__init__(out, board)
        tiling = self.pieces.tiling
        self.anchors = out.layout.slots([NONE] * len(board.cells))
        self._area = tiling.rows * tiling.columns
        self._width = bits.width_for(self._area * tiling.copies)
        one = [row * tiling.columns + column for column, row in tiling.places]
        self._positions = [n * self._area + at for n in range(tiling.copies) for at in one]

    @cached_property
    def _offsets(self) -> tuple[Array, Array]:
        """By look: what to add to the anchor's position, for each cell that the shape covers."""
        columns, footprints = self.pieces.tiling.columns, self.pieces.footprints
        return ragged([y * columns + x for x, y in footprints.get(look, ())] for look in self.looks)

    @cached_property
    def _inside(self) -> Array:
        """By look: the positions of the anchors from which the whole shape is on the board."""
        tiling, cells = self.pieces.tiling, sum(1 << at for at in self._positions)

        def anchors(look: tuple[int, int]) -> int:
            if not (footprint := self.pieces.footprints.get(look)):
                return 0
            xs, ys = ([place[axis] for place in footprint] for axis in (0, 1))
            row = sum(1 << x for x in range(-min(xs), tiling.columns - max(xs)))
            one = sum(row << y * tiling.columns for y in range(tiling.rows - max(ys)))
            found = sum(one << n * self._area for n in range(tiling.copies))
            for x, y in footprint:
                found &= cells >> abs(y * tiling.columns + x)
            return found

        return ir.table(map(anchors, self.looks), self._width)

    def _position(self, cell: Expr) -> Expr:
        place = cell - self.board.cells.start
        return place if self.pieces.tiling.is_regular else self.out.table(self._positions)[place]

    def _cell(self, position: Expr) -> Expr:
        if self.pieces.tiling.is_regular:
            return position + self.board.cells.start
        cells = dict(zip(self._positions, self.board.cells, strict=True))
        return self.out.table(cells.get(at, NONE) for at in range(self._width))[position]

    def anchor(self, cell: Expr) -> Expr:
        return self.anchors[cell - self.board.cells.start]

    def each_placement(self, item: Expr, cells: nodes.Expr, consume: Consumer) -> None:
        out, span, (offsets, starts) = self.out, cells.span, self._offsets
        free = self.free(cells)
        if not self.pieces.tiling.is_regular:
            spread = out.local(Const(0, self._width))

            def add(cell: Expr) -> None:
                out.set(spread, bits.either(spread, bits.only(self._position(cell), self._width)))

            out.each_cell(Cells(self.board, free), span, add)
            free = spread
        with self.each_pose(item, span) as (pose, look):
            fits = out.local(self._inside[look])
            with out.counting(starts[look], starts[look + 1]) as (index, _):
                out.set(fits, bits.both(fits, bits.down(free, offsets[index])))
            first = self.board.cells.start
            out.each_cell(
                Cells(self.board, fits),
                span,
                lambda at: consume(self._cell(at - first) * POSES + pose),
            )

    def each_covered(
        self, item: Expr, cell: Expr, pose: Expr, span: Span, consume: Consumer
    ) -> Expr:
        """Loops over the cells under a shape, if it is all on the board. Returns that test."""
        out, (offsets, starts) = self.out, self._offsets
        look, position = self.look(item, pose), out.hold(self._position(cell))
        is_inside = out.local(bits.has(self._inside[look], position))
        start, stop = starts[look], starts[look + 1]
        with out.when(is_inside), out.metered(span, stop - start), out.counting(start, stop) as at:
            consume(out.hold(self._cell(position + offsets[at[0]])))
        return is_inside

    def fits(self, item: Expr, cell: Expr, pose: Expr, span: Span) -> Expr:
        """Writes the test that a shape is all on the board, and covers no other."""
        out, clashes = self.out, self.out.local(0)

        def look_under(covered: Expr) -> None:
            anchor = out.local(self.anchor(covered))
            out.set(clashes, clashes + anchor.ne(NONE) * anchor.ne(out.layout["zone"][item]))

        return ir.select(self.each_covered(item, cell, pose, span, look_under), clashes.eq(0), 0)

    def update(self, zone: Expr) -> None:
        """Writes code that covers or uncovers cells, after an anchor's zone has changed."""
        out, board = self.out, self.board
        assert board.covered

        def mark(cell: Expr, anchor: Expr) -> None:
            assert board.covered
            out.store(self.anchors, cell - board.cells.start, anchor)
            out.store(out.layout.field(board.covered), cell - board.cells.start, anchor.ne(NONE))
            occupancy.update(out, board, cell, zone)

        item = out.local(out.layout["top"][zone])
        gone, laid = out.branches(item.eq(NONE))
        with (
            out.into(gone),
            out.counting(zone, board.cells.stop) as (cell, _),
            out.when(self.anchor(cell).eq(zone)),
        ):
            mark(cell, ir.NOTHING)
        with out.into(laid):
            self.each_covered(
                item, zone, self.pose_of(item), board.name.span, lambda cell: mark(cell, zone)
            )


def shapes_on(out: Lowering, board: Board) -> Shapes:
    return out.cached(("shapes", board), lambda: Shapes(out, board))


@lowers(SCALARS, "anchor")
def _anchor(out: Lowering, node: Apply) -> Expr:
    cell = out.held(node.args[0])
    anchor = out.hold(shapes_on(out, out.world.board_of(node.type)).anchor(cell))
    return ir.select(anchor.eq(NONE), cell, anchor)
