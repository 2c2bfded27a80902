"""Replaces code that reads nothing which can change, by its value or by a table of its values.

An expression that uses no variable becomes a constant. One that loops, and uses only a few
variables that each have few possible values, is worked out for every combination of them. So a
rule about a board's geometry costs one look-up in play, however it is written.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from interpreter.ir import NONE
from ruleset.language.analysis.evaluation import Evaluator, Run, Unknown
from ruleset.language.analysis.summaries import Summaries
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Apply, Comprehension, Const, Constants, Expr, Variable
from ruleset.language.typed.world import Board, World

MOST_ROWS = 8192
MOST_ENTRIES = 40_000  # in all the rows of a table of collections
# About how many nodes may be run for one expression, and for a whole game. These are counts and not
# times, so that every machine makes the same program.
FUEL_FOR_ONE, FUEL_FOR_ALL = 600_000, 2_500_000
LEAST_WORK = 16  # for an expression with no loop to be worth a table
LOOKED_UP = ("related", "own_cells")  # These ops have no lowering, since they are always tables.
SMALL_TYPES = ("int", "bool", "enum", "player", "item", "cell")


@dataclass(eq=False, repr=False)
class Tabulated(Expr):
    """A value or a collection that is looked up in `rows`, by the values of some `keys`."""

    keys: tuple[Expr, ...]
    rows: "Rows"


@dataclass(frozen=True, eq=False)
class Rows:
    """A row for each combination of one value from each axis. An optional axis begins with NONE."""

    axes: tuple[tuple[range, bool], ...]
    values: tuple[Any, ...]


class Folder:
    def __init__(self, world: World, summaries: Summaries) -> None:
        self._world, self._summaries = world, summaries
        self._folded: dict[Expr, Expr] = {}
        self._passing: dict[Expr, Tabulated | None] = {}
        self._fuel = FUEL_FOR_ALL

    def fold(self, node: Expr) -> Expr:
        """Returns a quicker form of the node, or else the node itself."""
        if isinstance(node, Const | Constants | nodes.Use | Tabulated):
            return node
        if (found := self._folded.get(node)) is None:
            found = self._folded[node] = self._fold(node)
            self._folded[found] = found
        return found

    def _fold(self, node: Expr) -> Expr:
        summary = self._summaries.of(node)
        is_worth_it = not summary.free or summary.has_loop or summary.work >= LEAST_WORK
        # `best` and the like read a key from the comprehension itself, so that has to stay.
        is_keyed = isinstance(node, Comprehension) and node.key
        if summary.is_static and is_worth_it and node.type.kind != "map" and not is_keyed:
            rows = self._tabulate(node, _in_order(node, summary.free), lambda _, run: run())
            if rows and (found := _looked_up(node, rows)):
                return found
        if isinstance(node, Apply) and node.op in LOOKED_UP:
            return self._by_argument(node)
        return _nested(node) if isinstance(node, Apply) and node.op in ("any", "all") else node

    def _by_argument(self, node: Apply) -> Expr:
        (key,) = node.args
        variable, values = Variable("", key.type), self._world.domain(key.type)
        evaluator = Evaluator(self._world, FUEL_FOR_ALL)
        run = evaluator.closure(nodes.apply(node.op, node.type, node.span, _use(variable, node)))
        found = [tuple(run()) for evaluator.values[variable] in values]
        return Tabulated(
            node.type, node.span, node.effects, (key,), Rows(((values, False),), (*found,))
        )

    def passing(self, test: Expr, board: Board, cell: Collection[Variable]) -> Tabulated | None:
        """Tabulates the cells that pass a static test, as sets of bits. `cell` names the cell."""

        def cells(evaluator: Evaluator, run: Run) -> int:
            members = 0
            for place, one in enumerate(board.cells):
                evaluator.values.update(dict.fromkeys(cell, one))
                members |= bool(run()) << place
            return members

        summary = self._summaries.of(test)
        if summary.is_static and test not in self._passing:
            others = _in_order(test, summary.free.difference(cell))
            self._passing[test] = self._tabulate(test, others, cells, len(board.cells))
        return self._passing.get(test)

    def _tabulate(
        self,
        node: Expr,
        variables: Sequence[Variable],
        row: Callable[[Evaluator, Run], Any],
        times: int = 1,
    ) -> Tabulated | None:
        """Works out a row for each combination of the variables, in `times` runs of the node."""
        if any(v.type.kind not in SMALL_TYPES or v.type.name == nodes.ROW for v in variables):
            return None
        axes = tuple((self._world.domain(v.type), v.type.optional) for v in variables)
        count, summary = (
            math.prod(len(values) + optional for values, optional in axes),
            self._summaries.of(node),
        )
        cost = times * min(summary.work, LEAST_WORK)
        fuel = min(FUEL_FOR_ONE, self._fuel)
        if not 0 < count <= MOST_ROWS or count * cost > fuel:
            return None
        evaluator, found = Evaluator(self._world, fuel), []
        try:
            run = evaluator.closure(node)
            for values in _combinations(variables, axes):
                evaluator.values.update(zip(variables, values or (), strict=False))
                evaluator.spend(cost)
                found.append(None if values is None else row(evaluator, run))
                # Giving up early leaves the fuel for other expressions.
                if len(found) == count // 16 + 1 and (
                    fuel - evaluator.fuel
                ) * count > 2 * fuel * len(found):
                    return None
        except Unknown:
            return None
        finally:
            self._fuel -= fuel - evaluator.fuel
        blank = next(value for value in found if value is not None)
        rows = Rows(axes, tuple(blank if value is None else value for value in found))
        return Tabulated(node.type, node.span, 0, tuple(_use(v, node) for v in variables), rows)


def _use(variable: Variable, at: Expr) -> Expr:
    return nodes.Use(variable.type, at.span, 0, variable)


def _in_order(node: Expr, variables: Collection[Variable]) -> list[Variable]:
    """Orders some variables by their first use, since a set has no order that can be relied on."""
    if len(variables) < 2:
        return [*variables]
    used = (part.variable for part in nodes.walk(node, calls=False) if isinstance(part, nodes.Use))
    return [variable for variable in dict.fromkeys([*used, nodes.ME]) if variable in variables]


def _combinations(
    variables: Sequence[Variable], axes: Sequence[tuple[range, bool]]
) -> Iterator[tuple[int, ...] | None]:
    """Yields the values for each row, or None where an enum's range has a value that it lacks."""
    enums = [(n, {*v.type.values, NONE}) for n, v in enumerate(variables) if v.type.kind == "enum"]
    for values in product(*([NONE] * optional + [*values] for values, optional in axes)):
        yield values if all(values[n] in known for n, known in enums) else None


def _looked_up(node: Expr, table: Tabulated) -> Expr | None:
    """Gives a table its final form, or returns None if it is too large."""
    values = table.rows.values
    if nodes.is_nested(node):
        # The table gives the numbers of the groups, and a second table gives each group.
        groups = [*dict.fromkeys(tuple(group) for row in values for group in row)]
        numbers = {group: number for number, group in enumerate(groups)}
        number = Variable("", types.between(0, len(groups) - 1))
        rows = Rows(table.rows.axes, tuple([numbers[(*one,)] for one in row] for row in values))
        outer = Tabulated(
            types.list_of(number.type, node.type.high), node.span, 0, table.keys, rows
        )
        rows = Rows(((range(len(groups)), False),), (*groups,))
        inner = Tabulated(node.type.each, node.span, 0, (_use(number, node),), rows)
        source, element = _looked_up(outer, outer), groups and _looked_up(inner, inner)
        if not (source and element):
            return None
        return Comprehension(
            node.type, node.span, 0, element, (nodes.Clause(number, source),), None
        )
    if not node.type.is_scalar and sum(map(len, values)) > MOST_ENTRIES:
        return None
    values = tuple(int(row) if node.type.is_scalar else tuple(map(int, row)) for row in values)
    if len({*values}) > 1:
        return Tabulated(node.type, node.span, 0, table.keys, Rows(table.rows.axes, values))
    return (Const if node.type.is_scalar else Constants)(node.type, node.span, 0, values[0])


def _nested(node: Apply) -> Expr:
    """Gives an `any` or an `all` one `for`, by putting the rest in another. Bitboards need that."""
    (members,) = node.args
    if not isinstance(members, Comprehension) or members.element.type.optional:
        return node
    clauses = members.clauses
    split = next((n for n, clause in enumerate(clauses) if n and clause.variable), None)
    if split is None:
        return node

    def over(own: tuple[nodes.Clause, ...], element: Expr) -> Expr:
        most = math.prod(source.type.high for variable, source in own if variable)
        each = Comprehension(
            types.list_of(types.BOOL, most), members.span, members.effects, element, own, None
        )
        return nodes.apply(node.op, types.BOOL, node.span, each)

    return over(clauses[:split], over(clauses[split:], members.element))
