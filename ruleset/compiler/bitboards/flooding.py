"""Steps from all the cells of a bitboard at once, and writes flood fills.

On a grid, every step in one direction adds the same amount to a cell's number. So one shift and one
mask take that step from every cell of a set. A board with few different amounts is flooded by such
shifts, a whole ring at a time. Any other is flooded cell by cell, from a table of neighbours.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

from interpreter import ir
from interpreter.ir import Array, Const, Expr, Local, bits
from ruleset.compiler.core.lowering import Lowering
from ruleset.language.analysis.evaluation import adjacent
from ruleset.language.typed import nodes
from ruleset.language.typed.world import Board
from ruleset.spec.text.source import Span

FEW_SHIFTS, MOST_SHIFTS = 8, 160
WIDEST_TABLE = 512  # bits; for a wider board, a set for each cell would take too long to compile

Shifts = dict[int, int]  # for each amount that a step can add, the cells that have such a step


class Gates(NamedTuple):
    """The edges or links that a walk may cross."""

    board: Board
    members: Expr


def width_of(board: Board) -> int:
    return bits.width_for(len(board.cells))


def set_of(board: Board, cells: Iterable[int]) -> Const:
    """Returns the constant bitboard of these cells."""
    return Const(sum(1 << cell - board.cells.start for cell in {*cells}), width_of(board))


def _key(name: str, board: Board, directions: Sequence[nodes.Expr]) -> tuple[object, ...]:
    return name, board, *(getattr(direction, "values", ()) for direction in directions)


def shifts_for(board: Board, near: Iterable[Iterable[int]]) -> Shifts:
    found: Shifts = defaultdict(int)
    for place, (cell, others) in enumerate(zip(board.cells, near, strict=True)):
        for other in others:
            found[other - cell] |= 1 << place
    return found


def shifts_of(out: Lowering, board: Board, directions: Sequence[nodes.Expr]) -> Shifts:
    return out.cached(
        _key("shifts", board, directions), lambda: shifts_for(board, adjacent(board, directions))
    )


def _shifted(members: Expr, amount: int) -> Expr:
    return bits.up(members, amount) if amount > 0 else bits.down(members, -amount)


def _union(out: Lowering, sets: Iterable[Expr], width: int) -> Expr:
    return reduce(
        lambda whole, part: out.hold(bits.either(whole, part)), sets, ir.lift(Const(0, width))
    )


def after_a_step(out: Lowering, shifts: Shifts, members: Expr) -> Expr:
    """Writes the cells that a step from any of the members leads to."""
    members, width = out.hold(members), members.width
    parts = (_shifted(bits.both(members, Const(able, width)), by) for by, able in shifts.items())
    return _union(out, parts, width)


def before_a_step(out: Lowering, shifts: Shifts, members: Expr) -> Expr:
    """Writes the cells from which a step leads to any of the members."""
    members, width = out.hold(members), members.width
    parts = (bits.both(_shifted(members, -by), Const(able, width)) for by, able in shifts.items())
    return _union(out, parts, width)


def before_a_look_up(
    out: Lowering, rows: Sequence[Sequence[int]], board: Board, span: Span, members: Expr
) -> Expr:
    """Writes the set of the rows that have any of the members, which are sites of `board`."""
    sets, width = [0] * len(board.cells), bits.width_for(len(rows))
    for place, row in enumerate(rows):
        for site in row:
            sets[site - board.cells.start] |= 1 << place
    table, found = out.table(sets, width), out.local(Const(0, width))
    out.each_bit(members, span, lambda bit: out.set(found, bits.either(found, table[bit])))
    return found


def neighbor_table(out: Lowering, board: Board, directions: Sequence[nodes.Expr]) -> Array:
    """Returns a table that has the bitboard of each cell's neighbours."""

    def make() -> Array:
        sets = (set_of(board, cells).value for cells in adjacent(board, directions))
        return ir.table(sets, width_of(board))

    return out.cached(_key("neighbor table", board, directions), make)


def link_tables(
    out: Lowering, board: Board, directions: Sequence[nodes.Expr] = (), edges: Board | None = None
) -> tuple[Array, Array, Array]:
    """Returns three tables. The nth cell's neighbours are `links[starts[n]:starts[n + 1]]`.

    With `edges`, the third table has the index of the edge that each of those steps crosses.
    """

    def make() -> tuple[Array, Array, Array]:
        plain = [[(cell, 0) for cell in cells] for cells in adjacent(board, directions)]
        near, first = (board.crossings(edges), edges.cells.start) if edges else (plain, 0)
        steps = [step for own in near for step in own]
        starts = ir.table(accumulate(map(len, near), initial=0))
        return starts, ir.table(cell for cell, _ in steps), ir.table(e - first for _, e in steps)

    return out.cached((edges, *_key("links", board, directions)), make)


def flood(
    out: Lowering,
    board: Board,
    starts: Expr,
    free: Expr,
    ways: Sequence[nodes.Expr] | Gates,
    span: Span,
    goals: Expr | None = None,
) -> Local:
    """Writes a flood fill, which spreads from some cells through the free ones.

    With `goals`, it may stop as soon as it has reached one of those.
    """
    reached, width = out.local(starts), width_of(board)
    frontier, unmet = out.local(reached), out.local(bits.without(free, reached))
    gates, directions = (ways, ()) if isinstance(ways, Gates) else (None, ways)
    shifts = shifts_of(out, board, directions)
    most = FEW_SHIFTS if width <= WIDEST_TABLE else MOST_SHIFTS
    with out.loop(bits.some(frontier)) as loop:
        if goals:
            with out.when(bits.some(bits.both(reached, goals))):
                out.add(ir.Break(loop))
        if len(shifts) <= most and not gates:
            fresh: Expr = out.local(bits.both(after_a_step(out, shifts, frontier), unmet))
            out.set(frontier, fresh)
        else:
            place = out.local(bits.lowest(frontier))
            fresh = out.local(bits.both(_near(out, board, place, directions, gates), unmet))
            out.set(frontier, bits.either(bits.rest(frontier), fresh))
        out.set(reached, bits.either(reached, fresh))
        out.set(unmet, bits.without(unmet, fresh))
    out.charge(bits.size(reached) * 2, span)
    return reached


def _near(
    out: Lowering, board: Board, place: Expr, directions: Sequence[nodes.Expr], gates: Gates | None
) -> Expr:
    if width_of(board) <= WIDEST_TABLE and not gates:
        return neighbor_table(out, board, directions)[place]
    starts, links, crossed = link_tables(out, board, directions, gates and gates.board)
    near = out.local(set_of(board, ()))
    with out.counting(starts[place], starts[place + 1]) as (link, _):
        more = bits.either(near, bits.only(links[link] - board.cells.start, near.width))
        is_open = bits.has(gates.members, crossed[link]) if gates else ir.TRUE
        out.set(near, ir.select(is_open, out.local(more), near))
    return near
