"""Evaluates a condition for every cell of a board at once, and gives the result as a bitboard.

This works for tests of whether a cell is empty, of whose item is on it, of its true-or-false vars,
of the sites near it, and of anything that never changes, such as its attrs. The last are worked out
while compiling.

A method that returns `Plan | None` only plans: it returns None if it cannot do the test, and
otherwise a function that writes the code.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

from interpreter import ir
from interpreter.ir import NONE, Expr, bits
from ruleset.compiler.bitboards import flooding, occupancy
from ruleset.compiler.bitboards.flooding import set_of, width_of
from ruleset.compiler.core.folding import Tabulated
from ruleset.compiler.core.lowering import Lowering
from ruleset.language.analysis.evaluation import adjacent
from ruleset.language.analysis.purity import cannot_fault, mentions, never_faults
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply, Variable
from ruleset.language.typed.world import Board

Plan = Callable[[], Expr]
Values = tuple[int, ...]  # one for each cell

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
MOST_BITS = 1 << 19  # in a table of bitboards
WIDEST_RELATED = 128  # bits; on a larger board, a step back from every site takes too long
MOST_VALUES = 256  # the most values for which `_having` builds a table


def set_with(out: Lowering, board: Board, cell: Expr) -> Expr:
    """Writes the bitboard of one cell. It is empty for `none`, or for a cell of another board."""
    place = out.hold(cell - board.cells.start)
    inside = ir.select(place >= 0, place < len(board.cells), 0)
    return out.hold(ir.select(inside, bits.only(place, width_of(board)), set_of(board, ())))


class _Conditional(NamedTuple):
    """Two sets of values, and a test that chooses between them during play.

    The test depends on something other than the cell, such as whose turn it is.
    """

    test: Plan
    then: "Values | _Conditional"
    otherwise: "Values | _Conditional"


class CellTests:
    """Plans conditions on `cell`, which is the variable that runs over the board.

    `collection` plans a collection of cells, for `cell in ...`. It is passed in because `cell_sets`
    imports this module.
    """

    def __init__(
        self,
        out: Lowering,
        board: Board,
        cell: Variable,
        collection: Callable[[nodes.Expr], Plan | None],
    ) -> None:
        self.out, self.board, self.collection = out, board, collection
        self.names = {cell}  # and each argument of a define that is bound to it
        self.bindings: list[tuple[Variable, nodes.Expr]] = []  # those defines' other arguments
        self.every = set_of(board, board.cells)

    def plan(self, test: nodes.Expr) -> Plan | None:
        self.bindings = []
        if (plan := self._test(test)) is None:
            return None

        bindings = tuple(self.bindings)

        def write() -> Expr:
            self.out.bind_all(bindings)
            return self.out.hold(plan())

        return write

    def most(self, test: nodes.Expr) -> int:
        """Returns an upper bound on the number of cells that pass a test.

        The bound is low when the test requires an attr to have one value, as in `cell.column == n`.
        """
        match self._unwrapped(test):
            case Apply(op="==", args=sides) if self.plan(test):
                for values in (self._values(s) for s in sides if not self._is_invariant(s)):
                    if values and not isinstance(values, _Conditional):
                        return max(Counter(values).values())
        return len(self.board.cells)

    def _is_cell(self, node: nodes.Expr | None) -> bool:
        return isinstance(node, nodes.Use) and node.variable in self.names and not node.pick

    def _is_its_zone(self, node: nodes.Expr) -> bool:
        """Whether a node is the zone of what lies on the cell, which a shape keeps elsewhere."""
        return self._is_cell(
            node.args[0] if isinstance(node, Apply) and node.op == "anchor" else node
        )

    def _is_invariant(self, node: nodes.Expr) -> bool:
        """Whether an expression is the same for all cells, and is safe to evaluate just once."""
        return cannot_fault(node) and not mentions(node, self.names)

    def _unwrapped(self, node: nodes.Expr) -> nodes.Expr:
        """Returns the body of a define, if each of its arguments is the cell or is invariant."""
        while isinstance(node, nodes.Inline) and not self._is_invariant(node):
            for variable, value in node.bindings:
                if self._is_cell(value):
                    self.names.add(variable)
                elif value.type.is_scalar and self._is_invariant(value):
                    self.bindings.append((variable, value))
                else:
                    return node
            node = node.value
        return node

    def _test(self, node: nodes.Expr) -> Plan | None:
        node = self._unwrapped(node)
        return self._by_form(node) or self._static(node) or self._same_for_all(node)

    def _static(self, node: nodes.Expr) -> Plan | None:
        """Plans any test that reads nothing which can change, as a look-up."""
        out, width = self.out, self.every.width
        table = out.folder.passing(node, self.board, self.names)
        if table is None or len(table.rows.values) * width > MOST_BITS:
            return None
        return lambda: out.table(table.rows.values, width)[out.look_up(table)]

    def _same_for_all(self, node: nodes.Expr) -> Plan | None:
        if not self._is_invariant(node):
            return None
        return lambda: ir.select(self.out.value(node), self.every, set_of(self.board, ()))

    def _of_related(self, node: Apply) -> Plan | None:
        """Plans an `any` or an `all` over the cell's nearby sites, by a step back from a set."""
        match self.out.folder.fold(node):
            case Apply(args=(nodes.Comprehension(clauses=((other, near), *tests)) as each,)) if (
                other
            ):
                conditions = [*(test for _, test in tests), each.element]
            case _:
                return None
        if (
            any(variable for variable, _ in tests)
            or other.type.kind != "cell"
            or other.type.optional
        ):
            return None
        board = self.out.world.board_of(other.type)
        step_back = self._step_back(near, board)
        if not step_back or any(mentions(test, self.names) for test in conditions):
            return None
        inner = [CellTests(self.out, board, other, self.collection) for _ in conditions]
        parts = [planner.plan(test) for planner, test in zip(inner, conditions, strict=True)]
        parts[-1] = parts[-1] if node.op == "any" else inner[-1].complement(parts[-1])

        def write() -> Expr:
            return step_back(reduce(bits.both, [self.out.hold(part()) for part in parts if part]))

        return None if not all(parts) else write if node.op == "any" else self.complement(write)

    def _step_back(self, near: nodes.Expr, board: Board) -> Callable[[Expr], Expr] | None:
        """Plans the cells whose collection `near` meets a set of the sites of `board`."""
        out, rows = self.out, None
        match out.folded(near):
            case Apply(op="neighbors", args=(cell, *ways)) if self._is_cell(cell):
                if 0 < len(shifts := flooding.shifts_of(out, board, ways)) <= flooding.FEW_SHIFTS:
                    return partial(flooding.before_a_step, out, shifts)
                rows = [*map(tuple, adjacent(board, ways))]
            case Tabulated(keys=(cell,), rows=table) if self._is_cell(cell):
                rows = [*table.values[-len(self.board.cells) :]]
        if rows is None or max(width_of(board), self.every.width) > WIDEST_RELATED:
            return None
        return partial(flooding.before_a_look_up, out, rows, board, near.span)

    def _by_form(self, node: nodes.Expr) -> Plan | None:
        out, board = self.out, self.board
        match node:
            case Apply(op="any" | "all"):
                return self._of_related(node)
            case Apply(op="not", args=(inner,)):
                return self.complement(self._test(inner))
            case Apply(op="and" | "or"):
                parts, join = [*map(self._test, node.args)], bits.both
                join = join if node.op == "and" else bits.either
                if all(parts):
                    return lambda: reduce(join, [out.hold(part()) for part in parts if part])
            case Apply(op="empty", args=(Apply(op="items", args=(cell,)),)) if self._is_its_zone(
                cell
            ):
                if occupancy.available(out, board, False):
                    return self.complement(partial(occupancy.filled, out, board))
            case Apply(op="in", args=(cell, cells)) if self._is_cell(cell):
                folded = out.folded(cells)
                is_safe = all(
                    map(never_faults, folded.keys if isinstance(folded, Tabulated) else [folded])
                )
                if is_safe and not mentions(cells, self.names) and cells.type.each == board.type:
                    return self.collection(cells)
            case Apply(op="==" | "!=", args=(left, right)):
                plan = self._equal(left, right) or self._equal(right, left)
                return plan if node.op == "==" else self.complement(plan)
            case Apply(op=op, args=(left, nodes.Const(value=limit))) if op in COMPARISONS:
                return self._where(left, lambda value: ir.OPERATORS[op](value, limit))
            case Apply(op="there", args=(attr,)):
                return self._where(attr, lambda value: value != NONE)
            case nodes.Read(field=field) if field in out.layout.flags and self._is_cell(
                node.holder
            ):
                return lambda: out.layout.flags[field][0]
            case nodes.Read():
                return self._where(node, bool)
        return None

    def complement(self, plan: Plan | None) -> Plan | None:
        return plan and (lambda: bits.without(self.every, plan()))

    def _equal(self, left: nodes.Expr, right: nodes.Expr) -> Plan | None:
        out, board = self.out, self.board
        if not self._is_invariant(right):
            return None
        match left := self._unwrapped(left):
            case Apply(op="owner", args=(cell,)) if self._is_its_zone(cell):
                if not occupancy.available(out, board, True):
                    return None
                owned = occupancy.owned_or_not if right.type.optional else occupancy.owned
                return lambda: owned(out, board, out.value(right))
            case nodes.Use() if self._is_cell(left):
                return lambda: set_with(out, board, out.value(right))
        if isinstance(right, nodes.Const):
            return self._where(left, right.value.__eq__)
        values = self._values(left)
        return self._branching(values, partial(self._having, right)) if values else None

    def _where(self, node: nodes.Expr, test: Callable[[int], object]) -> Plan | None:
        """Plans the cells for which an expression of their attrs passes a test."""

        def passing(values: Values) -> Plan:
            cells = (cell for cell, v in zip(self.board.cells, values, strict=True) if test(v))
            return partial(ir.lift, set_of(self.board, cells))

        values = self._values(node)
        return self._branching(values, passing) if values else None

    def _having(self, wanted: nodes.Expr, values: Values) -> Plan | None:
        """Plans the cells whose value equals `wanted`, which is known only during play.

        The code looks them up in a table of bitboards. Its first entry is for `none`, then comes
        one for each value, and the last is an empty set for any value that is out of range.
        """
        out, present = self.out, [value for value in values if value != NONE] or [0]
        low, high = min(present), max(present)
        if high - low > MOST_VALUES:
            return None
        sets = [0] * (high - low + 3)
        for place, value in enumerate(values):
            sets[0 if value == NONE else value - low + 1] |= 1 << place

        def write() -> Expr:
            value = out.held(wanted)
            inside = ir.select(value >= low, value <= high, 0)
            outside = ir.select(value.eq(NONE), 0, len(sets) - 1)
            return out.table(sets, self.every.width)[ir.select(inside, value - low + 1, outside)]

        return write

    def _branching(
        self, values: Values | _Conditional, leaf: Callable[[Values], Plan | None]
    ) -> Plan | None:
        """Plans `leaf` for each set of values, and the tests that choose among them."""
        if not isinstance(values, _Conditional):
            return leaf(values)
        then, otherwise = (self._branching(side, leaf) for side in values[1:])
        return then and otherwise and (lambda: self.out.either(values.test(), then, otherwise))

    def _values(self, node: nodes.Expr) -> Values | _Conditional | None:
        """Works out an expression of the cell's attrs for every cell, or returns None."""
        match node := self._unwrapped(node):
            case nodes.Const():
                return (node.value,) * len(self.board.cells)
            case nodes.Read(field=field, place=None) if self._is_cell(node.holder):
                return None if field.changes else tuple(field.values)
            case Apply(op="if", args=(test, *sides)) if self._is_invariant(test):
                then, otherwise = map(self._values, sides)
                return (
                    then
                    and otherwise
                    and _Conditional(partial(self.out.value, test), then, otherwise)
                )
            case Apply(op="+" | "-" | "*") if cannot_fault(node):
                left, right = map(self._values, node.args)
                if (
                    left
                    and right
                    and not isinstance(left, _Conditional)
                    and not isinstance(right, _Conditional)
                ):
                    return tuple(map(ir.OPERATORS[node.op], left, right))
        return None
