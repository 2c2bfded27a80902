"""Lowers a collection of cells as a set of bits, where that gives the same as walking it.

Counting a line, finding the first blocker or asking for any empty cell is then a few instructions.
As in `celltests`, a plan is None or a function that writes the code.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from interpreter import ir
from interpreter.ir import NONE, Const, Expr, bits
from interpreter.ir.topology import DIRECTIONS, OPPOSITE
from ruleset.compiler.bitboards import cell_tests, occupancy
from ruleset.compiler.bitboards.cell_tests import CellTests, set_of
from ruleset.compiler.core.lowering import Cells, Lowering
from ruleset.language.analysis.purity import cannot_fault, conjuncts
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply, Comprehension, Constants, Variable
from ruleset.language.typed.world import Board


class Plan(NamedTuple):
    board: Board
    write: Callable[[], Cells]
    ordered: bool = True  # whether the collection's own order is the set's


def plan(out: Lowering, node: nodes.Expr) -> Plan | None:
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
            return inner and inner._replace(write=partial(_inside, out, node, inner))
        case Apply(op="ray" | "line") if not board.topology.wraps:
            return Plan(board, partial(_along, out, board, node))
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


def _inside(out: Lowering, node: nodes.Inline, inner: Plan) -> Cells:
    out.bind_all(node.bindings)
    return inner.write()


def _gives_its_variable(node: Comprehension) -> bool:
    return isinstance(node.element, nodes.Use) and node.element.variable is node.clauses[0].variable


def tests_of(out: Lowering, board: Board, cell: Variable) -> CellTests:
    def collection(node: nodes.Expr) -> cell_tests.Plan | None:
        found = plan(out, node)
        return found and (lambda: found.write().members)

    return CellTests(out, board, cell, collection)


def _filtered(out: Lowering, node: Comprehension) -> tuple[Plan, list[cell_tests.Plan]] | None:
    """Its source and filters, if all of them can be sets."""
    (variable, members), *filters = node.clauses
    if any(clause.variable for clause in filters) or not (source := plan(out, members)):
        return None
    assert variable
    tests = [tests_of(out, source.board, variable).plan(clause.value) for clause in filters]
    return (source, [test for test in tests if test]) if all(tests) else None


def narrowed(out: Lowering, source: Plan, tests: Sequence[cell_tests.Plan]) -> Plan:
    def write() -> Cells:
        cells = source.write()
        for test in tests:
            cells = cells._replace(members=out.hold(bits.both(cells.members, test())))
        return cells

    return source._replace(write=write)


def sieves(
    out: Lowering, board: Board, cell: Variable, tests: Iterable[nodes.Expr]
) -> list[cell_tests.Plan]:
    """The parts of some conditions that can rule cells out early, without hiding a fault."""
    found = []
    for test in (part for whole in tests for part in conjuncts(whole)):
        if sieve := tests_of(out, board, cell).plan(test):
            found.append(sieve)
        elif not cannot_fault(test):
            break
    return found


def sifted(
    out: Lowering, cell: Variable, node: nodes.Expr, tests: Iterable[nodes.Expr]
) -> Plan | None:
    """The cells that are worth trying the tests on, if that leaves any out."""
    source = plan(out, node)
    found = source and sieves(out, source.board, cell, tests)
    return narrowed(out, source, found) if source and found else None


def inhabited(out: Lowering, cell: Variable, node: nodes.Expr, inner: nodes.Expr) -> Plan | None:
    """For `for cell in board for item in cell`, which can pass over the empty cells."""
    match inner:
        case Apply(op="items", args=(nodes.Use(variable=zone, pick=None),)) if zone is cell:
            return filled_only(out, node)
    return None


def filled_only(out: Lowering, node: nodes.Expr) -> Plan | None:
    source = plan(out, node)
    if source and occupancy.available(out, source.board, False):
        return narrowed(out, source, [partial(occupancy.filled, out, source.board)])
    return None


def passing(out: Lowering, node: nodes.Expr, outcome: bool) -> Plan | None:
    """For the conditions in an `any` or an `all`: the cells for which they come out so."""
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
    cells = source.write()
    whole = out.hold(cells.members)
    good = narrowed(out, source._replace(write=lambda: cells._replace(members=whole)), tests)
    bad = out.hold(bits.without(whole, good.write().members))
    before = ir.select(cells.rising, bits.under(bad), bits.over(bad))
    return cells._replace(members=out.hold(bits.both(whole, before)))


def _along(out: Lowering, board: Board, node: Apply) -> Cells:
    size, first = len(board.cells), board.cells.start

    def rays(way: int) -> list[int]:
        sets, steps = [0] * size, board.topology.steps.get(way, [NONE] * size)
        for place in range(size)[:: -1 if board.topology.stride(way) > 0 else 1]:
            if (to := steps[place]) != NONE:
                sets[place] = 1 << to - first | sets[to - first]
        return sets

    def lines(way: int) -> list[int]:
        pairs = zip(rays(way), rays(OPPOSITE[way]), strict=True)
        return [ahead | behind | 1 << place for place, (ahead, behind) in enumerate(pairs)]

    def make() -> ir.Array:
        sets = map(rays if node.op == "ray" else lines, range(len(DIRECTIONS)))
        return ir.table((one for row in sets for one in row), bits.width_for(size))

    place, way = out.hold(out.value(node.args[0]) - first), out.held(node.args[1])
    members = out.hold(out.cached((node.op, board), make)[way * size + place])
    rising = [int(board.topology.stride(way) > 0) for way in range(len(DIRECTIONS))]
    possible = {rising[way] for way in node.args[1].type.values}
    order = Const(possible.pop()) if len(possible) == 1 else out.hold(out.table(rising)[way])
    return Cells(board, members, order)


def adjacent(board: Board, ways: Sequence[nodes.Expr]) -> list[list[int]]:
    """`ways` is the optional last argument of a built-in."""
    if not ways:
        return board.topology.adjacent
    assert isinstance(ways[0], Constants)
    return board.topology.neighbors(ways[0].values)


def _beside(out: Lowering, board: Board, ways: Sequence[nodes.Expr]) -> ir.Array:
    def make() -> ir.Array:
        sets = (set_of(board, cells).value for cells in adjacent(board, ways))
        return ir.table(sets, bits.width_for(len(board.cells)))

    return out.cached(("beside", board, *(getattr(way, "values", ()) for way in ways)), make)


def _neighbors(out: Lowering, board: Board, node: Apply) -> Cells:
    place = out.value(node.args[0]) - board.cells.start
    return Cells(board, out.hold(_beside(out, board, node.args[1:])[place]))


def _gathered(out: Lowering, board: Board, node: nodes.Expr) -> ir.Local:
    if found := plan(out, node):
        return out.local(found.write().members)
    members = out.local(set_of(board, ()))

    def add(cell: Expr) -> None:
        out.set(members, bits.either(members, bits.only(cell - board.cells.start, members.width)))

    out.each_present(node, add)
    return members


def _region(out: Lowering, board: Board, node: Apply) -> Cells:
    starts, open_cells, *ways = node.args
    free, reached = _gathered(out, board, open_cells), _gathered(out, board, starts)
    edge = out.local(reached)
    with out.loop(bits.some(edge)):
        beside = bits.both(_beside(out, board, ways)[bits.lowest(edge)], free)
        fresh = out.local(bits.without(beside, reached))
        out.set(edge, bits.either(bits.rest(edge), fresh))
        out.set(reached, bits.either(reached, fresh))
    out.charge(bits.size(reached) * 2, node.span)
    return Cells(board, reached)


def first_of(out: Lowering, cells: Cells) -> Expr:
    members = out.hold(cells.members)
    place = ir.select(cells.rising, bits.lowest(members), bits.highest(members))
    return ir.select(bits.some(members), place + cells.board.cells.start, NONE)


def includes(out: Lowering, cells: Cells, cell: Expr) -> Expr:
    """`cell` may be `none`, or another board's."""
    place = out.hold(cell - cells.board.cells.start)
    inside = ir.select(place >= 0, place < len(cells.board.cells), 0)
    return ir.select(inside, bits.has(cells.members, place), 0)


def nth_lowest(out: Lowering, cells: Cells, index: Expr) -> Expr:
    """Halves the set again and again, with no branch."""
    members, left = out.local(cells.members), out.local(index)
    cell, span = out.local(cells.board.cells.start), 1 << (len(cells.board.cells) - 1).bit_length()
    while span := span // 2:
        lower = out.local(bits.size(bits.both(members, Const((1 << span) - 1, members.width))))
        beyond = out.local(left >= lower)
        out.set(members, ir.select(beyond, bits.down(members, span), members))
        out.set(left, ir.select(beyond, left - lower, left))
        out.set(cell, cell + beyond * span)
    return cell
