"""Lowers a collection of cells as a bitboard, where that gives the same result as looping over it.

Counting a line, finding the first blocker or asking for any empty cell then takes a few
instructions. A function that returns `Plan | None` only plans, and writes no code.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar, cast

from interpreter import ir
from interpreter.ir import NONE, Const, Expr, bits
from interpreter.ir.topology import DIRECTIONS, OPPOSITE, Lattice
from ruleset.compiler.bitboards import cell_tests, flooding, occupancy
from ruleset.compiler.bitboards.cell_tests import MOST_BITS, CellTests
from ruleset.compiler.bitboards.flooding import Gates, set_of, width_of
from ruleset.compiler.core.folding import Tabulated
from ruleset.compiler.core.lowering import FORMS, Cells, Lowering, lowers
from ruleset.language.analysis.purity import cannot_fault, conjuncts
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply, Comprehension, Constants, Variable
from ruleset.language.typed.world import Board

# On a board with more cells than these, a loop over a few cells is quicker than a set of them all.
MOST_FOR_RAYS, MOST_FOR_NEIGHBORS = 128, 256

T = TypeVar("T")


class Plan(NamedTuple):
    """How to compute a collection as a bitboard. Calling `write` emits the code."""

    board: Board
    write: Callable[[], Cells]
    ordered: bool = True  # whether the collection's order is the order of the bits
    # This writes the test that any of the cells is in a set, if that needs less than all of them.
    meets: Callable[[Expr], Expr] | None = None


def plan(out: Lowering, node: nodes.Expr) -> Plan | None:
    """Plans a collection as a bitboard, or returns None if it has to be looped over."""
    if node.type.kind != "list" or node.type.each.kind != "cell" or node.type.each.optional:
        return None
    board = out.world.board_of(node.type.each)
    if len(board.cells) > bits.WIDEST:
        return None
    match node := out.folded(node):
        case Constants(values=values) if len({*values}) == len(values):
            cells = Cells(board, set_of(board, values))
            return Plan(board, lambda: cells, values == tuple(sorted(values)))
        case Tabulated():
            return _looked_up(out, board, node)
        case nodes.Use(pick=None, variable=variable):
            if variable in out.foreseen or isinstance(out.env.get(variable), Cells):
                return Plan(board, lambda: cast(Cells, out.env[variable]))
        case nodes.Inline():
            return _inlined(out, node, partial(plan, out, node.value))
        case Apply(op="ray" | "line") if (
            not board.topology.wraps and len(board.cells) <= MOST_FOR_RAYS
        ):
            return Plan(board, partial(_ray_or_line, out, board, node))
        case Apply(op="neighbors") if len(board.cells) <= MOST_FOR_NEIGHBORS:
            return Plan(board, partial(_neighbors, out, board, node), ordered=False)
        case Apply(op="region"):
            flood = partial(_region, out, board, node)
            return Plan(
                board, flood, meets=lambda goals: bits.some(bits.both(flood(goals).members, goals))
            )
        case Apply(op="enclosed"):
            return Plan(board, partial(enclosed, out, board, node))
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


def has_any(cells: Plan) -> Expr:
    """Writes the test that a collection has any cell."""
    every = set_of(cells.board, cells.board.cells)
    return cells.meets(every) if cells.meets else bits.some(cells.write().members)


def _looked_up(out: Lowering, board: Board, node: Tabulated) -> Plan | None:
    rows, width = node.rows.values, width_of(board)
    is_sparse = width > MOST_FOR_NEIGHBORS and max(map(len, rows)) < width // bits.WORD
    if is_sparse or len(rows) * width > MOST_BITS or any(len({*row}) < len(row) for row in rows):
        return None

    def write() -> Cells:
        sets = out.cached(
            ("sets", node.rows),
            lambda: out.table((set_of(board, row).value for row in rows), width),
        )
        return Cells(board, out.hold(sets[out.look_up(node)]))

    return Plan(board, write, all(row == tuple(sorted(row)) for row in rows))


def _inlined(
    out: Lowering, node: nodes.Inline, plan_inside: Callable[[], Plan | None]
) -> Plan | None:
    """Plans the value of a define, knowing which of its variables will be bitboards."""
    outer = out.foreseen
    for variable, value in node.bindings:
        if not isinstance(value, Constants) and (found := plan(out, value)) and found.ordered:
            out.foreseen = out.foreseen | {variable}
    inner, out.foreseen = plan_inside(), outer
    if inner is None:
        return None

    def after_binding(write: Callable[..., T], *args: Expr) -> T:
        out.bind_all(node.bindings)
        return write(*args)

    meets = inner.meets and partial(after_binding, inner.meets)
    return inner._replace(write=partial(after_binding, inner.write), meets=meets)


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

    def meets(goals: Expr) -> Expr:
        assert source.meets
        for test in tests:
            goals = out.hold(bits.both(goals, test()))
        return source.meets(goals)

    return source._replace(write=write, meets=source.meets and meets)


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
    if isinstance(node, nodes.Inline):
        return _inlined(out, node, partial(passing, out, node.value, outcome))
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


def _neighbors(out: Lowering, board: Board, node: Apply) -> Cells:
    place = out.value(node.args[0]) - board.cells.start
    return Cells(board, out.hold(flooding.neighbor_table(out, board, node.args[1:])[place]))


def as_bitboard(out: Lowering, board: Board, node: nodes.Expr) -> Expr:
    """Writes any collection of cells into a bitboard, by looping over it if necessary."""
    if found := plan(out, node):
        return out.hold(found.write().members)
    if isinstance(node, nodes.Inline):
        out.bind_all(node.bindings)
        return as_bitboard(out, board, node.value)
    if isinstance(node, Comprehension) and (union := _union(out, board, node)):
        return union
    if isinstance(node, Apply) and node.op == "join":
        return out.hold(bits.either(*(as_bitboard(out, board, side) for side in node.args)))
    members = out.local(set_of(board, ()))

    def add(cell: Expr) -> None:
        out.set(members, bits.either(members, bits.only(cell - board.cells.start, members.width)))

    if isinstance(node, Apply) and node.op == "list" and not node.type.each.optional:
        for cell in node.args:
            add(out.value(cell))
    else:
        out.each_present(node, add)
    return members


def _union(out: Lowering, board: Board, node: Comprehension) -> Expr | None:
    """Writes `[c for x in xs for c in cells(x)]` as the union of a bitboard for each `x`."""
    last = max(n for n, clause in enumerate(node.clauses) if clause.variable)
    inner = replace(node, clauses=node.clauses[last:], key=None)
    if not (last and _gives_its_variable(inner)) or node.effects:
        return None
    members = out.local(set_of(board, ()))

    def add() -> None:
        out.set(members, bits.either(members, as_bitboard(out, board, inner)))

    FORMS[Comprehension](out, node.clauses[:last], add)
    return members


def ways_of(out: Lowering, ways: Sequence[nodes.Expr]) -> Sequence[nodes.Expr] | Gates:
    """Lowers a built-in's optional last argument, which is some directions or some edges."""
    if not ways or ways[0].type.each.kind != "cell":
        return ways
    edges = out.world.board_of(ways[0].type.each)
    return Gates(edges, as_bitboard(out, edges, ways[0]))


def _region(out: Lowering, board: Board, node: Apply, goals: Expr | None = None) -> Cells:
    starts, open_cells, *ways = node.args
    free, reached = as_bitboard(out, board, open_cells), as_bitboard(out, board, starts)
    return Cells(
        board, flooding.flood(out, board, reached, free, ways_of(out, ways), node.span, goals)
    )


def rim_of(board: Board) -> Const:
    assert isinstance(board.topology, Lattice)
    return set_of(board, board.topology.rim())


def enclosed(out: Lowering, board: Board, node: Apply) -> Cells:
    """Writes the cells that a flood from the rim cannot reach, other than the walls."""
    free = out.hold(bits.without(set_of(board, board.cells), as_bitboard(out, board, node.args[0])))
    outside = flooding.flood(out, board, bits.both(free, rim_of(board)), free, (), node.span)
    return Cells(board, out.hold(bits.without(free, outside)))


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
    """Writes the cell of the nth lowest bit. It finds the right word without a branch."""
    members, left = out.hold(cells.members), out.local(index)
    word, cell = out.local(bits.word(members, 0)), out.local(cells.board.cells.start)
    for number in range(1, -(-len(cells.board.cells) // bits.WORD)):
        size, following = out.local(bits.size(word)), out.local(bits.word(members, number))
        beyond = out.local(left >= size)
        out.set(word, ir.select(beyond, following, word))
        out.set(left, ir.select(beyond, left - size, left))
        out.set(cell, ir.select(beyond, cell + bits.WORD, cell))
    return out.local(cell + bits.nth(word, left))
