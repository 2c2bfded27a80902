"""Lowers `placements` and `covered`, and what a `move` must do to lay a shape or a tile."""

from interpreter import ir
from interpreter.ir import Const, Expr
from interpreter.ir.spots import POSES
from interpreter.ir.topology import Lattice
from ruleset.compiler.core.lowering import STREAMS, Consumer, Lowering, lowers
from ruleset.compiler.lower.shapes import Shapes, shapes_on
from ruleset.compiler.lower.tiles import Tiles, tiles_on
from ruleset.diagnostics.codes import Code
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply, Do
from ruleset.language.typed.world import Board


def _pieces_on(out: Lowering, board: Board) -> Shapes | Tiles:
    return shapes_on(out, board) if board.covered else tiles_on(out, board)


def lay_out(out: Lowering) -> None:
    """Adds to the state what the boards of shapes and tiles keep there."""
    for board in out.world.boards.values():
        if board.pieces:
            _pieces_on(out, board)


@lowers(STREAMS, "placements")
def _each_placement(out: Lowering, node: Apply, consume: Consumer) -> None:
    pieces = _pieces_on(out, out.world.board_of(node.type.each))
    out.put("laying", item := out.held(node.args[0]))
    pieces.each_placement(item, node.args[1], consume)


@lowers(STREAMS, "covered")
def _each_covered(out: Lowering, node: Apply, consume: Consumer) -> None:
    pieces, (item, spot) = (
        _pieces_on(out, out.world.board_of(node.type.each)),
        map(out.held, node.args),
    )
    cell, pose = (out.hold(ir.binary(op, spot, POSES)) for op in ("//", "%"))
    pieces.each_covered(item, cell, pose, node.span, consume)


def needs_care(out: Lowering, node: Do) -> bool:
    """Whether `prepare` has anything to do for a move."""
    target = node.args[1].type
    grows = target.kind == "cell" and out.world.board_of(target).topology.grows
    return grows or out.world.kind_of(target.each).pose is not None


def prepare(out: Lowering, node: Do, item: Expr, zone: Expr) -> None:
    """Writes the checks that come before an item's move, and gives the item its new pose.

    An item that is not moved to a placement or a feature gets back the pose that it started with.
    """
    target = node.args[1].type
    kind, board = (
        out.world.kind_of(target.each),
        out.world.board_of(target) if target.kind == "cell" else None,
    )
    start = Const(kind.pose.values[0]) if kind.pose and kind.items else ir.FALSE
    pose = out.held(node.pose) if isinstance(node, nodes.Lay) else start
    if board and board.topology.grows:
        assert isinstance(board.topology, Lattice)
        rim, limit = {*board.topology.rim()}, board.topology.columns // 2 - 1
        is_past = out.table(int(cell in rim) for cell in board.cells)[zone - board.cells.start]
        message = (
            f"this would grow {board.name} more than {limit} from its middle; raise its `limit`"
        )
        out.check(is_past, node.span, Code.LIMIT, message)
    if board and board.pieces:
        cause = "its sides do not match" if board.pieces.are_tiles else "it goes off the board"
        message = f"this {kind.name} does not fit there: the place is taken, or {cause}"
        fits = _pieces_on(out, board).fits(item, zone, pose, node.span)
        out.check(ir.negate(fits), node.span, Code.RANGE, f"{message}; pick from `placements`")
    if kind.pose:
        out.store(out.layout.field(kind.pose), item - kind.items.start, pose)
