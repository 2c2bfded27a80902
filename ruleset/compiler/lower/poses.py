"""What the lowerings of shapes and of tiles share.

Their tables have a row for each look, which is an id in one pose. `interpreter.ir.spots` explains
poses, and how a placement or a feature is a number.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, chain

from interpreter import ir
from interpreter.ir import NONE, Array, Expr, bits
from interpreter.ir.spots import PER_CELL, POSES
from ruleset.compiler.bitboards import cell_sets, occupancy
from ruleset.compiler.core.lowering import SCALARS, Lowering, lowers
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply
from ruleset.language.typed.world import Board
from ruleset.spec.text.source import Span


def ragged(rows: Iterable[Sequence[int]]) -> tuple[Array, Array]:
    """Returns two tables. The nth row is `entries[starts[n]:starts[n + 1]]`."""
    rows = [*rows]
    return ir.table(chain(*rows)), ir.table(accumulate(map(len, rows), initial=0))


class Poses:
    def __init__(self, out: Lowering, board: Board) -> None:
        assert board.pieces
        self.out, self.board, self.pieces = out, board, board.pieces
        self.kind, ids = out.world.kind_of(board.type.each), [*self.pieces.outlines.by_id]
        self.looks = [(id, pose) for id in ids for pose in range(POSES)]
        numbers = {id: number for number, id in enumerate(ids)}
        own = [out.world.items[item].id for item in self.kind.items]
        self.first_look = ir.table(numbers[id] * POSES for id in own)  # by item
        distinct = {id: self.pieces.distinct_poses(id) for id in ids}
        self.poses = ragged(distinct[id] for id in own)
        occupancy.filled(out, board)  # This puts the set in the state, for code that comes later.

    def look(self, item: Expr, pose: Expr) -> Expr:
        return self.out.hold(self.first_look[item - self.kind.items.start] + pose)

    def pose_of(self, item: Expr) -> Expr:
        assert self.kind.pose
        return self.out.layout.field(self.kind.pose)[item - self.kind.items.start]

    def free(self, cells: nodes.Expr) -> Expr:
        """Writes the set of those cells that have nothing on them."""
        members = cell_sets.as_bitboard(self.out, self.board, cells)
        return self.out.local(bits.without(members, occupancy.filled(self.out, self.board)))

    @contextmanager
    def each_pose(self, item: Expr, span: Span) -> Iterator[tuple[Expr, Expr]]:
        """Writes a loop over the poses in which an item differs. Yields the pose and the look."""
        out, (poses, starts), number = self.out, self.poses, item - self.kind.items.start
        start, stop = out.hold(starts[number]), out.hold(starts[number + 1])
        with out.metered(span, stop - start), out.counting(start, stop) as (index, _):
            pose = out.local(poses[index])
            yield pose, self.look(item, pose)


@lowers(SCALARS, "spot_cell", "spot_within")
def _part_of_a_spot(out: Lowering, node: Apply) -> Expr:
    (spot,) = node.args
    return ir.binary(
        "//" if node.op == "spot_cell" else "%", out.value(spot), PER_CELL[spot.type.kind]
    )


@lowers(SCALARS, "spot")
def _spot(out: Lowering, node: Apply) -> Expr:
    cell, within = map(out.held, node.args)
    is_absent = ir.select(cell.eq(NONE), 1, within.eq(NONE))
    return ir.select(is_absent, NONE, cell * PER_CELL[node.type.kind] + within)
