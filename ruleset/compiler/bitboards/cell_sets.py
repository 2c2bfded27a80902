"""Lowers a collection of cells as a bitboard, where that gives the same result as looping over it.

Counting a line, finding the first blocker or asking for any empty cell then takes a few
instructions. A function that returns `Plan | None` only plans, and writes no code.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from interpreter import ir
from interpreter.ir import NONE, Const, Expr, bits
from interpreter.ir.topology import DIRECTIONS, OPPOSITE
from ruleset.compiler.bitboards import cell_tests, occupancy
from ruleset.compiler.bitboards.cell_tests import CellTests, set_of
from ruleset.compiler.core.lowering import FORMS, Cells, Lowering, lowers
from ruleset.language.analysis.purity import cannot_fault, conjuncts
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply, Comprehension, Constants, Variable
from ruleset.language.typed.world import Board


class Plan(NamedTuple):
    """How to compute a collection as a bitboard. Calling `write` emits the code."""

    board: Board
    write: Callable[[], Cells]
    ordered: bool = True  # whether the collection's order is the order of the bits


def plan(out: Lowering, node: nodes.Expr) -> Plan | None:
    """Plans a collection as a bitboard, or returns None if it has to be looped over."""
    if node.type.kind != "list" or node.type.each.kind != "cell" or node.type.each.optional:
        return None
    board = out.world.board_of(node.type.each)
    if len(board.cells) > bits.WIDEST:
        return None
    match node:
        case Constants(values=values) if len({*values}) == len(values):
            cells = Cells(board, set_of(board, values))
            return Plan(board, lambda: cells, values == tuple(sorted(values)))
        case nodes.Use(pick=None) if isinstance(kept := out.env.get(node.variable), Cells):
            return Plan(board, lambda: kept)
        case nodes.Inline() if all(value.type.is_scalar for _, value in node.bindings):
            inner = plan(out, node.value)
            return inner and inner._replace(write=partial(_write_inlined, out, node, inner))
        case Apply(op="ray" | "line") if not board.topology.wraps:
            return Plan(board, partial(_ray_or_line, out, board, node))
        case Apply(op="neighbors"):
            return Plan(board, partial(_neighbors, out, board, node), ordered=False)
        case Apply(op="region"):
            return Plan(board, partial(_region, out, board, node))
        case Apply(op="leading", args=(Comprehension() as members,)):
            found = _filtered(out, members)
            if found and found[0].ordered and _gives_its_variable(members):
                return Plan(board, partial(_leading, out, *found))
        case Comprehension() if _gives_its_variable(node) and (found := _filtered(out, node)):
            return narrowed(out, *found)
    return None


@lowers(FORMS, Cells)
def _in_order(out: Lowering, node: nodes.Expr) -> Cells | None:
    """Writes a collection as a bitboard, if it can be one and still keep its order."""
    found = plan(out, node)
    return found.write() if found and found.ordered else None


def _write_inlined(out: Lowering, node: nodes.Inline, inner: Plan) -> Cells:
    out.bind_all(node.bindings)
    return inner.write()


def _gives_its_variable(node: Comprehension) -> bool:
    """Whether a comprehension only filters, as in `[c for c in board if ...]`."""
    return isinstance(node.element, nodes.Use) and node.element.variable is node.clauses[0].variable


def tests_of(out: Lowering, board: Board, cell: Variable) -> CellTests:
    """Returns a planner for conditions on the variable `cell`."""

    def collection(node: nodes.Expr) -> cell_tests.Plan | None:
        found = plan(out, node)
        return found and (lambda: found.write().members)

    return CellTests(out, board, cell, collection)


def _filtered(out: Lowering, node: Comprehension) -> tuple[Plan, list[cell_tests.Plan]] | None:
    """Plans a comprehension's source and its filters, if all of them can be bitboards."""
    (variable, members), *filters = node.clauses
    if any(clause.variable for clause in filters) or not (source := plan(out, members)):
        return None
    assert variable
    tests = [tests_of(out, source.board, variable).plan(clause.value) for clause in filters]
    return (source, [test for test in tests if test]) if all(tests) else None


def narrowed(out: Lowering, source: Plan, tests: Sequence[cell_tests.Plan]) -> Plan:
    """Plans the cells of `source` that pass all the tests."""

    def write() -> Cells:
        cells = source.write()
        for test in tests:
            cells = cells._replace(members=out.hold(bits.both(cells.members, test())))
        return cells

    return source._replace(write=write)


def prefilters(
    out: Lowering, board: Board, cell: Variable, tests: Iterable[nodes.Expr]
) -> list[cell_tests.Plan]:
    """Plans those parts of some conditions that can rule cells out before a loop begins.

    It stops at the first other part that could fault. Using a later part would skip cells for which
    that fault should have been reported.
    """
    found = []
    for test in (part for whole in tests for part in conjuncts(whole)):
        if prefilter := tests_of(out, board, cell).plan(test):
            found.append(prefilter)
        elif not cannot_fault(test):
            break
    return found


def prefiltered(
    out: Lowering, cell: Variable, node: nodes.Expr, tests: Iterable[nodes.Expr]
) -> Plan | None:
    """Plans the cells of a collection that pass its prefilters, or None if it has none."""
    source = plan(out, node)
    found = source and prefilters(out, source.board, cell, tests)
    return narrowed(out, source, found) if source and found else None


def cells_with_items(
    out: Lowering, cell: Variable, node: nodes.Expr, inner: nodes.Expr
) -> Plan | None:
    """Plans the outer loop of `for cell in board for item in cell` to skip empty cells."""
    match inner:
        case Apply(op="items", args=(nodes.Use(variable=zone, pick=None),)) if zone is cell:
            return filled_only(out, node)
    return None


def filled_only(out: Lowering, node: nodes.Expr) -> Plan | None:
    """Plans those cells of a collection that hold an item."""
    source = plan(out, node)
    if source and occupancy.available(out, source.board, False):
        return narrowed(out, source, [partial(occupancy.filled, out, source.board)])
    return None


def passing(out: Lowering, node: nodes.Expr, outcome: bool) -> Plan | None:
    """Plans the cells for which the condition of an `any` or an `all` has this outcome."""
    if not isinstance(node, Comprehension) or not (found := _filtered(out, node)):
        return None
    (source, filters), variable = found, node.clauses[0].variable
    assert variable
    test = (
        node.element if outcome else nodes.apply("not", node.element.type, node.span, node.element)
    )
    wanted = tests_of(out, source.board, variable).plan(test)
    return wanted and narrowed(out, source, [*filters, wanted])


def _leading(out: Lowering, source: Plan, tests: Sequence[cell_tests.Plan]) -> Cells:
    """Writes the cells that come before the first one that fails a test."""
    cells = source.write()
    whole = out.hold(cells.members)
    good = narrowed(out, source._replace(write=lambda: cells._replace(members=whole)), tests)
    bad = out.hold(bits.without(whole, good.write().members))
    before = ir.select(cells.rising, bits.under(bad), bits.over(bad))
    return cells._replace(members=out.hold(bits.both(whole, before)))


def _ray_or_line(out: Lowering, board: Board, node: Apply) -> Cells:
    """Looks up a ray or a line, in a table with a bitboard for each direction and cell."""
    size, first = len(board.cells), board.cells.start

    def rays(direction: int) -> list[int]:
        sets, steps = [0] * size, board.topology.steps.get(direction, [NONE] * size)
        for place in range(size)[:: -1 if board.topology.stride(direction) > 0 else 1]:
            if (to := steps[place]) != NONE:
                sets[place] = 1 << to - first | sets[to - first]
        return sets

    def lines(direction: int) -> list[int]:
        pairs = zip(rays(direction), rays(OPPOSITE[direction]), strict=True)
        return [ahead | behind | 1 << place for place, (ahead, behind) in enumerate(pairs)]

    def make() -> ir.Array:
        sets = map(rays if node.op == "ray" else lines, range(len(DIRECTIONS)))
        return ir.table((one for row in sets for one in row), bits.width_for(size))

    place, direction = out.hold(out.value(node.args[0]) - first), out.held(node.args[1])
    members = out.hold(out.cached((node.op, board), make)[direction * size + place])
    rising = [int(board.topology.stride(direction) > 0) for direction in range(len(DIRECTIONS))]
    possible = {rising[direction] for direction in node.args[1].type.values}
    order = Const(possible.pop()) if len(possible) == 1 else out.hold(out.table(rising)[direction])
    return Cells(board, members, order)


def adjacent(board: Board, directions: Sequence[nodes.Expr]) -> list[list[int]]:
    """Returns each cell's neighbours. `directions` is a built-in's optional last argument."""
    if not directions:
        return board.topology.adjacent
    assert isinstance(directions[0], Constants)
    return board.topology.neighbors(directions[0].values)


def _neighbor_table(out: Lowering, board: Board, directions: Sequence[nodes.Expr]) -> ir.Array:
    """Returns a table that has the bitboard of each cell's neighbours."""

    def make() -> ir.Array:
        sets = (set_of(board, cells).value for cells in adjacent(board, directions))
        return ir.table(sets, bits.width_for(len(board.cells)))

    return out.cached(
        ("neighbor table", board, *(getattr(direction, "values", ()) for direction in directions)),
        make,
    )


def _neighbors(out: Lowering, board: Board, node: Apply) -> Cells:
    place = out.value(node.args[0]) - board.cells.start
    return Cells(board, out.hold(_neighbor_table(out, board, node.args[1:])[place]))


def _as_bitboard(out: Lowering, board: Board, node: nodes.Expr) -> ir.Local:
    """Writes any collection of cells into a bitboard, by looping over it if necessary."""
    if found := plan(out, node):
        return out.local(found.write().members)
    members = out.local(set_of(board, ()))

    def add(cell: Expr) -> None:
        out.set(members, bits.either(members, bits.only(cell - board.cells.start, members.width)))

    out.each_present(node, add)
    return members


def _region(out: Lowering, board: Board, node: Apply) -> Cells:
    """Writes a flood fill, which starts from some cells and spreads through the open ones."""
    starts, open_cells, *directions = node.args
    free, reached = _as_bitboard(out, board, open_cells), _as_bitboard(out, board, starts)
    frontier = out.local(reached)
    with out.loop(bits.some(frontier)):
        near = bits.both(_neighbor_table(out, board, directions)[bits.lowest(frontier)], free)
        fresh = out.local(bits.without(near, reached))
        out.set(frontier, bits.either(bits.rest(frontier), fresh))
        out.set(reached, bits.either(reached, fresh))
    out.charge(bits.size(reached) * 2, node.span)
    return Cells(board, reached)


def first_of(out: Lowering, cells: Cells) -> Expr:
    """Writes the first of the cells in their own order, or NONE if there are none."""
    members = out.hold(cells.members)
    place = ir.select(cells.rising, bits.lowest(members), bits.highest(members))
    return ir.select(bits.some(members), place + cells.board.cells.start, NONE)


def includes(out: Lowering, cells: Cells, cell: Expr) -> Expr:
    """Writes a test of membership. `cell` may be `none`, or a cell of another board."""
    place = out.hold(cell - cells.board.cells.start)
    inside = ir.select(place >= 0, place < len(cells.board.cells), 0)
    return ir.select(inside, bits.has(cells.members, place), 0)


def nth_lowest(out: Lowering, cells: Cells, index: Expr) -> Expr:
    """Writes the cell of the nth lowest bit, by a binary search that has no branches."""
    members, left = out.local(cells.members), out.local(index)
    cell, span = out.local(cells.board.cells.start), 1 << (len(cells.board.cells) - 1).bit_length()
    while span := span // 2:
        lower = out.local(bits.size(bits.both(members, Const((1 << span) - 1, members.width))))
        beyond = out.local(left >= lower)
        out.set(members, ir.select(beyond, bits.down(members, span), members))
        out.set(left, ir.select(beyond, left - lower, left))
        out.set(cell, cell + beyond * span)
    return cell
