"""Lowers the built-ins that walk a board. A board's shape becomes tables."""

from collections.abc import Sequence
from itertools import accumulate

from interpreter import ir
from interpreter.ir import NONE, Array, Const, Expr
from interpreter.ir.topology import DIRECTIONS, OPPOSITE
from interpreter.runtime.rules import lists
from ruleset.compiler.bitboards.cell_sets import adjacent
from ruleset.compiler.core.lowering import (
    BUFFERS,
    SCALARS,
    STREAMS,
    Buffer,
    Consumer,
    Lowering,
    lowers,
)
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply
from ruleset.language.typed.world import Board


def _links(out: Lowering, board: Board, ways: Sequence[nodes.Expr]) -> tuple[Array, Array]:
    """The neighbours of the nth cell are `links[starts[n]:starts[n + 1]]`."""

    def make() -> tuple[Array, Array]:
        near = adjacent(board, ways)
        starts = ir.table(accumulate(map(len, near), initial=0))
        return starts, ir.table(cell for cells in near for cell in cells)

    return out.cached(("links", board, *(getattr(way, "values", ()) for way in ways)), make)


def _step_from(out: Lowering, board: Board, cell: Expr, way: Expr) -> Expr:
    def make() -> Array:
        steps, nowhere = board.topology.steps, [NONE] * len(board.cells)
        return ir.table(to for n in range(len(DIRECTIONS)) for to in steps.get(n, nowhere))

    return out.cached(("steps", board), make)[way * len(board.cells) + (cell - board.cells.start)]


@lowers(SCALARS, "step")
def _step(out: Lowering, node: Apply) -> Expr:
    board, (cell, way, *times) = out.world.board_of(node.type), map(out.value, node.args)
    if not times:
        return _step_from(out, board, cell, way)
    cell, way, count = out.hold(cell), out.hold(way), out.hold(times[0])
    first, size = board.cells.start, len(board.cells)
    if board.topology.wraps:
        signs = [{"forward": 1, "backward": -1}.get(name, 0) for name in DIRECTIONS]
        moved = out.hold(out.table(signs)[way] * count)
        there = ir.binary("%", cell - first + moved, size) + first
        return ir.select(moved.eq(0), ir.select(count.eq(0), cell, NONE), there)
    if node.args[2].type.low < 0:
        way = out.hold(ir.select(count < 0, out.table(OPPOSITE)[way], way))
        count = out.hold(ir.select(count < 0, ir.FALSE - count, count))
    room = out.hold(_room(out, board)[way * size + (cell - first)])
    strides = out.table(board.topology.stride(n) for n in range(len(DIRECTIONS)))
    return ir.select(count <= room, cell + count * out.hold(strides[way]), NONE)


def _room(out: Lowering, board: Board) -> Array:
    """By direction and cell: how many steps there are to the edge."""

    def along(way: int) -> list[int]:
        room, steps = [0] * len(board.cells), board.topology.steps.get(way, ())
        for place in range(len(steps))[:: -1 if board.topology.stride(way) > 0 else 1]:
            if steps[place] != NONE:
                room[place] = room[steps[place] - board.cells.start] + 1
        return room

    ways = range(len(DIRECTIONS))
    return out.cached(("room", board), lambda: ir.table(n for way in ways for n in along(way)))


@lowers(STREAMS, "neighbors")
def _each_neighbor(out: Lowering, node: Apply, consume: Consumer) -> None:
    board = out.world.board_of(node.type.each)
    starts, links = _links(out, board, node.args[1:])
    index = out.hold(out.value(node.args[0]) - board.cells.start)
    first, last = starts[index], starts[index + 1]
    with out.metered(node.span, last - first), out.counting(first, last) as (link, _):
        consume(links[link])


@lowers(STREAMS, "ray", "line")
def _each_along(out: Lowering, node: Apply, consume: Consumer) -> None:
    """On a ring, both stop before they come round to where they began."""
    board = out.world.board_of(node.type.each)
    origin, way = out.local(out.value(node.args[0])), out.held(node.args[1])
    if node.op == "line" and not board.topology.wraps:
        back = out.hold(out.table(OPPOSITE)[way])
        with out.loop(_step_from(out, board, origin, back).ne(NONE)), out.metered(node.span):
            out.set(origin, _step_from(out, board, origin, back))
    cell = out.local(origin if node.op == "line" else _step_from(out, board, origin, way))
    going = cell.ne(NONE) if node.op == "line" else ir.select(cell.eq(NONE), 0, cell.ne(origin))
    with out.loop(going) as loop, out.metered(node.span):
        consume(cell)
        out.set(cell, _step_from(out, board, cell, way))
        if board.topology.wraps:
            with out.when(cell.eq(origin)):
                out.add(ir.Break(loop))


def _walks(out: Lowering, node: Apply, board: Board) -> Buffer:
    starts, open_cells, *ways = node.args
    first, size = board.cells.start, len(board.cells)
    walks = out.work_array(size, node.span)
    with out.counting(0, size) as (index, _):
        out.store(walks, index, NONE)
    out.each_present(open_cells, lambda cell: out.store(walks, cell - first, lists.OPEN))
    out.each_present(starts, lambda cell: out.store(walks, cell - first, 0))
    tables = _links(out, board, ways)
    out.charge(size + tables[1].size, node.span)
    out.call(lists.spread, walks, *tables, first, size)
    return Buffer(walks, Const(size))


@lowers(BUFFERS, "distances")
def _distances(out: Lowering, node: Apply) -> Buffer:
    return _walks(out, node, out.world.board_of(node.type))


@lowers(STREAMS, "region")
def _each_connected(out: Lowering, node: Apply, consume: Consumer) -> None:
    board = out.world.board_of(node.type.each)
    walks = _walks(out, node, board)
    with out.metered(node.span, walks.length), out.counting(0, walks.length) as (index, _):
        reached = walks.array[index].ne(NONE)
        with out.when(reached):
            consume(index + board.cells.start)


@lowers(SCALARS, "lookup")
def _lookup(out: Lowering, node: Apply) -> Expr:
    walks, cell = node.args
    return out.buffer(walks).array[out.value(cell) - out.world.board_of(cell.type).cells.start]
