"""Lowers `groups`, `encloses` and `longest_path`."""

from collections.abc import Callable

from interpreter import ir
from interpreter.ir import LARGEST, NONE, Array, Expr, bits
from interpreter.ir.topology import Tiling
from interpreter.runtime.rules import trails
from ruleset.compiler.bitboards import cell_sets, flooding
from ruleset.compiler.core.lowering import FORMS, SCALARS, Cells, Lowering, lowers
from ruleset.compiler.lower.aggregates import each_keyed
from ruleset.compiler.lower.scalars import check_overflow
from ruleset.diagnostics.codes import Code
from ruleset.language.typed.nodes import Apply, Comprehension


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
            shifts = flooding.shifts_for(board, tiling.neighbors([side]))
            out.set(left, bits.both(left, flooding.before_a_step(out, shifts, walls)))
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
    vertices, key = (
        edges.host.parts.get("corners", edges.host),
        members.key if isinstance(members, Comprehension) else None,
    )

    def filled(size: int, value: int) -> Array:
        array = out.work_array(size, node.span)
        with out.counting(0, size) as (index, _):
            out.store(array, index, value)
        return array

    def note(edge: Expr, length: Expr) -> None:
        if key and key.type.low < 0:
            out.check(length < 0, key.span, Code.RANGE, "the length of a link cannot be below 0")
        edge = out.need(edge, members.span, "an entry of ") if members.type.each.optional else edge
        out.store(lengths, edge - edges.cells.start, length if key else 1)

    lengths, marks = filled(len(edges.cells), NONE), filled(len(edges.cells), trails.UNMET)
    is_stop, first = filled(len(vertices.cells), 0), vertices.cells.start
    each_keyed(out, members, note)
    for cells in stops:
        out.each_present(cells, lambda cell: out.store(is_stop, cell - first, 1))
    out.charge(len(edges.cells), node.span)
    stack, tables = (
        out.work_array(len(edges.cells), node.span),
        flooding.link_tables(out, vertices, (), edges),
    )
    site = out.endless_site(out.looping or node.span)
    longest = out.call(
        trails.longest, lengths, is_stop, marks, stack, *tables, first, len(vertices.cells), site
    )
    return longest if node.type.high < LARGEST else check_overflow(out, longest, node.span)
