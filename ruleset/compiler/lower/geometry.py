"""Lowers the built-ins that move across a board: `step`, `neighbors`, `ray`, `region` and the like.

The board's topology becomes constant tables, which are built the first time that a rule needs them.
The code here loops over those tables. It is used where `bitboards/cell_sets.py` has no faster form.
"""

from interpreter import ir
from interpreter.ir import NONE, Array, Const, Expr
from interpreter.ir.topology import DIRECTIONS, OPPOSITE
from interpreter.runtime.rules import lists
from ruleset.compiler.bitboards import cell_sets
from ruleset.compiler.bitboards.flooding import link_tables
from ruleset.compiler.core.lowering import (
    BUFFERS,
    SCALARS,
    STREAMS,
    Buffer,
    Consumer,
    Lowering,
    lowers,
)
from ruleset.language.typed.nodes import Apply
from ruleset.language.typed.world import Board


def _step_from(out: Lowering, board: Board, cell: Expr, direction: Expr) -> Expr:
    def make() -> Array:
        steps, nowhere = board.topology.steps, [NONE] * len(board.cells)
        return ir.table(to for n in range(len(DIRECTIONS)) for to in steps.get(n, nowhere))

    return out.cached(("steps", board), make)[
        direction * len(board.cells) + (cell - board.cells.start)
    ]


@lowers(SCALARS, "step")
def _step(out: Lowering, node: Apply) -> Expr:
    """Writes one step as a table look-up, and several as a multiplication by the stride."""
    board, (cell, direction, *times) = out.world.board_of(node.type), map(out.value, node.args)
    if not times:
        return _step_from(out, board, cell, direction)
    cell, direction, count = out.hold(cell), out.hold(direction), out.hold(times[0])
    first, size = board.cells.start, len(board.cells)
    if board.topology.wraps:
        size = board.topology.per_copy
        start = out.hold(cell - ir.binary("%", cell - first, size)) if board.per_player else first
        signs = [{"forward": 1, "backward": -1}.get(name, 0) for name in DIRECTIONS]
        moved = out.hold(out.table(signs)[direction] * count)
        there = ir.binary("%", cell - start + moved, size) + start
        return ir.select(moved.eq(0), ir.select(count.eq(0), cell, NONE), there)
    if node.args[2].type.low < 0:
        direction = out.hold(ir.select(count < 0, out.table(OPPOSITE)[direction], direction))
        count = out.hold(ir.select(count < 0, ir.FALSE - count, count))
    room = out.hold(_steps_to_edge(out, board)[direction * size + (cell - first)])
    if not board.topology.is_regular:
        there = out.local(ir.select(count <= room, cell, NONE))
        with out.counting(0, ir.select(count <= room, count, 0)):
            out.set(there, _step_from(out, board, there, direction))
        return there
    strides = out.table(board.topology.stride(n) for n in range(len(DIRECTIONS)))
    return ir.select(count <= room, cell + count * out.hold(strides[direction]), NONE)


def _steps_to_edge(out: Lowering, board: Board) -> Array:
    """Returns a table of how many steps fit before the edge, by direction and cell."""

    def along(direction: int) -> list[int]:
        room, steps = [0] * len(board.cells), board.topology.steps.get(direction, ())
        for place in range(len(steps))[:: -1 if board.topology.stride(direction) > 0 else 1]:
            if steps[place] != NONE:
                room[place] = room[steps[place] - board.cells.start] + 1
        return room

    directions = range(len(DIRECTIONS))
    return out.cached(
        ("room", board), lambda: ir.table(n for direction in directions for n in along(direction))
    )


@lowers(STREAMS, "neighbors")
def _each_neighbor(out: Lowering, node: Apply, consume: Consumer) -> None:
    board = out.world.board_of(node.type.each)
    starts, links, _ = link_tables(out, board, node.args[1:])
    index = out.hold(out.value(node.args[0]) - board.cells.start)
    first, last = starts[index], starts[index + 1]
    with out.metered(node.span, last - first), out.counting(first, last) as (link, _):
        consume(links[link])


@lowers(STREAMS, "ray", "line")
def _each_along(out: Lowering, node: Apply, consume: Consumer) -> None:
    """Loops over a ray or a line. On a ring, both stop before they return to their start."""
    board = out.world.board_of(node.type.each)
    origin, direction = out.local(out.value(node.args[0])), out.held(node.args[1])
    if node.op == "line" and not board.topology.wraps:
        back = out.hold(out.table(OPPOSITE)[direction])
        with out.loop(_step_from(out, board, origin, back).ne(NONE)), out.metered(node.span):
            out.set(origin, _step_from(out, board, origin, back))
    cell = out.local(origin if node.op == "line" else _step_from(out, board, origin, direction))
    going = cell.ne(NONE) if node.op == "line" else ir.select(cell.eq(NONE), 0, cell.ne(origin))
    with out.loop(going) as loop, out.metered(node.span):
        consume(cell)
        out.set(cell, _step_from(out, board, cell, direction))
        if board.topology.wraps:
            with out.when(cell.eq(origin)):
                out.add(ir.Break(loop))


def _distances_from(
    out: Lowering, node: Apply, board: Board, ends: tuple[Expr, Expr] | None = None
) -> Buffer:
    """Writes a search that gives each cell's distance from the starts, or NONE.

    For a `path`, `ends` are its start and its goal, which is open whatever the rule says.
    """
    starts, open_cells, *ways = node.args[1:] if ends else node.args
    first, size = board.cells.start, len(board.cells)
    distances = out.work_array(size, node.span)
    with out.counting(0, size) as (index, _):
        out.store(distances, index, NONE)
    out.each_present(open_cells, lambda cell: out.store(distances, cell - first, lists.OPEN))
    if ends:
        out.store(distances, ends[1] - first, lists.OPEN)
        out.store(distances, ends[0] - first, 0)
    else:
        out.each_present(starts, lambda cell: out.store(distances, cell - first, 0))
    edges = (
        out.world.board_of(ways[0].type.each) if ways and ways[0].type.each.kind == "cell" else None
    )
    gates = out.table([1])
    if edges:
        gates = out.work_array(len(edges.cells), node.span)
        with out.counting(0, gates.size) as (index, _):
            out.store(gates, index, 0)
        out.each_present(ways[0], lambda edge: out.store(gates, edge - edges.cells.start, 1))
    tables = link_tables(out, board, () if edges else ways, edges)
    out.charge(size + tables[1].size, node.span)
    out.call(lists.spread, distances, *tables, gates, first, size, int(bool(edges)))
    return Buffer(distances, Const(size))


@lowers(BUFFERS, "path")
def _path(out: Lowering, node: Apply) -> Buffer:
    """Writes a shortest path, by following the search's steps back from the goal."""
    board, (start, goal) = out.world.board_of(node.type.each), map(out.held, node.args[:2])
    distances, cells = (
        _distances_from(out, node, board, (start, goal)),
        out.new_buffer(node.type, node.span),
    )
    place = out.local(goal - board.cells.start)
    length = out.hold(ir.select(distances.array[place].eq(NONE), 0, distances.array[place] + 1))
    with out.counting(0, length) as (index, _):
        out.store(cells.array, length - 1 - index, place + board.cells.start)
        out.set(place, out.layout["via"][place])
    return Buffer(cells.array, out.local(length))


@lowers(STREAMS, "enclosed")
def _each_enclosed(out: Lowering, node: Apply, consume: Consumer) -> None:
    out.each_cell(
        cell_sets.enclosed(out, out.world.board_of(node.type.each), node), node.span, consume
    )


@lowers(SCALARS, "shifted")
def _shifted(out: Lowering, node: Apply) -> Expr:
    cell, amount = map(out.held, node.args)
    return ir.select(cell.eq(NONE), NONE, cell + amount) if node.type.optional else cell + amount


@lowers(SCALARS, "own_cell")
def _own_cell(out: Lowering, node: Apply) -> Expr:
    player, cell = map(out.value, node.args)
    return player * out.world.board_of(node.type).topology.per_copy + cell


@lowers(BUFFERS, "distances")
def _distances(out: Lowering, node: Apply) -> Buffer:
    return _distances_from(out, node, out.world.board_of(node.type))


@lowers(STREAMS, "region")
def _each_connected(out: Lowering, node: Apply, consume: Consumer) -> None:
    board = out.world.board_of(node.type.each)
    distances = _distances_from(out, node, board)
    with out.metered(node.span, distances.length), out.counting(0, distances.length) as (index, _):
        reached = distances.array[index].ne(NONE)
        with out.when(reached):
            consume(index + board.cells.start)


@lowers(SCALARS, "lookup")
def _lookup(out: Lowering, node: Apply) -> Expr:
    distances, cell = node.args
    return out.buffer(distances).array[out.value(cell) - out.world.board_of(cell.type).cells.start]
