"""Lowers `groups`, `encloses` and `longest_path`."""

from collections.abc import Callable

from interpreter import ir
from interpreter.ir import Array, Expr, bits
from interpreter.ir.topology import Tiling
from interpreter.runtime.rules import trails
from ruleset.compiler.bitboards import cell_sets, flooding
from ruleset.compiler.core.lowering import FORMS, SCALARS, Cells, Lowering, lowers
from ruleset.compiler.lower.aggregates import each_keyed
from ruleset.diagnostics.codes import Code
from ruleset.language.typed import types
from ruleset.language.typed.nodes import Apply, Comprehension

LONGEST = 100_000  # for one link, so that no sum of them can overflow


@lowers(FORMS, "components")
def _each_component(out: Lowering, node: Apply, consume: Callable[[Cells], None]) -> None:
    """Writes a loop that floods from the lowest cell that is not yet in a group."""
    board = out.world.board_of(node.type.each.each)
    left, ways = (
        out.local(cell_sets.as_bitboard(out, board, node.args[0])),
        cell_sets.ways_of(out, node.args[1:]),
    )
    with out.loop(bits.some(left)), out.metered(node.span):
        group = flooding.flood(
            out, board, bits.only(bits.lowest(left), left.width), left, ways, node.span
        )
        out.set(left, bits.without(left, group))
        consume(Cells(board, group))


@lowers(SCALARS, "encloses")
def _encloses(out: Lowering, node: Apply) -> Expr:
    """Floods only from the cells that could be the lowest of an enclosed area.

    Such a cell has a wall on every side where the neighbour has a lower number. There are few of
    those, and a flood from one that is not enclosed soon meets the rim.
    """
    board = out.world.board_of(node.args[0].type.each)
    tiling, rim = board.topology, cell_sets.rim_of(board)
    assert isinstance(tiling, Tiling)
    walls, found = cell_sets.as_bitboard(out, board, node.args[0]), out.local(0)
    with out.when(bits.size(walls) >= len(tiling.sides)):
        free = out.local(bits.without(flooding.set_of(board, board.cells), walls))
        left = out.local(bits.without(free, rim))
        for side in (side for side in tiling.sides if tiling.stride(side) < 0):
            near = tiling.neighbors([side])
            if tiling.is_regular or walls.width > flooding.WIDEST_TABLE:
                walled = flooding.before_a_step(out, flooding.shifts_for(board, near), walls)
            else:
                walled = flooding.before_a_look_up(out, near, board, node.span, walls)
            out.set(left, bits.both(left, walled))
        with out.loop(ir.select(found, 0, bits.some(left))), out.metered(node.span):
            start = bits.only(bits.lowest(left), left.width)
            area = flooding.flood(out, board, start, free, (), node.span, rim)
            out.set(found, ir.negate(bits.some(bits.both(area, rim))))
            out.set(left, bits.without(left, area))
    return found


@lowers(SCALARS, "longest_path")
def _longest_path(out: Lowering, node: Apply) -> Expr:
    members, *stops = node.args
    edges = out.world.board_of(members.type.each)
    assert edges.host
    vertices = edges.host.parts.get("corners", edges.host)
    key, first = members.key if isinstance(members, Comprehension) else None, vertices.cells.start

    def zeros(size: int) -> Array:
        array = out.work_array(size, node.span)
        with out.counting(0, size) as (index, _):
            out.store(array, index, 0)
        return array

    def note(edge: Expr, length: Expr) -> None:
        if key and not 0 <= key.type.low <= key.type.high <= LONGEST:
            message = f"the length of a link must be from 0 to {LONGEST:,}"
            out.check(ir.select(length < 0, 1, length > LONGEST), key.span, Code.RANGE, message)
        edge = out.need(edge, members.span, "an entry of ") if members.type.each.optional else edge
        place = out.hold(edge - edges.cells.start)
        with out.when(lengths[place].eq(0)):
            out.append(used, place)
        out.store(lengths, place, length + 1 if key else 2)

    size, notes = len(edges.cells), zeros(len(vertices.cells) * trails.ROW)
    used, lengths = out.new_buffer(types.list_of(types.INT, size), node.span), zeros(size)
    each_keyed(out, members, note)
    for cells in stops:
        out.each_present(
            cells, lambda cell: out.store(notes, (cell - first) * trails.ROW + trails.IS_STOP, 1)
        )
    out.charge(size, node.span)
    ends = out.table(end - first for pair in edges.related(vertices) or () for end in pair)
    starts, _, crossed = flooding.link_tables(out, vertices, (), edges)
    arrays = used.array, lengths, notes, zeros(size), out.work_array(size, node.span)
    site = out.endless_site(out.looping or node.span)
    return out.call(trails.longest, *arrays, ends, starts, crossed, used.length, site)
