"""Sums up what an expression depends on, and about how much work it can be."""

import math
from collections.abc import Hashable
from typing import NamedTuple, cast

from ruleset.language.analysis import evaluation
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import ME, Apply, Comprehension, Expr, Function, Stmt, Variable

ENDLESS = 10**9  # the work of code that has no known bound
CHEAP = ("items", "range", "list", "top_few", "neighbors", "ray", "line", "own_cells", "related")
SEARCHES = ("whole_feature", "is_complete", "longest_path", "encloses", "repetitions", "distances")
SEARCH = 100  # about the work of one of those


class Summary(NamedTuple):
    free: frozenset[Variable]  # the variables that it uses and does not bind itself
    is_static: bool  # whether it reads only those and things that never change
    has_loop: bool  # whether it has a loop, a search or a call
    work: int  # about the most nodes that it can run


class Summaries:
    """With `through_calls` false, no call is static, so every function still runs in play."""

    def __init__(self, through_calls: bool) -> None:
        self._through_calls = through_calls
        self._known: dict[Expr | Stmt, Summary] = {}
        self._functions: dict[Function, Summary] = {}

    def of(self, node: Expr | Stmt) -> Summary:
        if (found := self._known.get(node)) is None:
            found = self._known[node] = self._summary(node)
        return found

    def _summary(self, node: Expr | Stmt) -> Summary:
        if isinstance(node, nodes.Use):
            return Summary(frozenset([node.variable]), node.pick is None, False, 1)
        if isinstance(node, nodes.Const | nodes.Constants):
            return Summary(frozenset(), True, False, 1)
        parts = [*map(self.of, nodes.children(node))]
        if isinstance(node, nodes.Call):
            parts.append(self._called(node))
        free = frozenset[Variable]().union(*(part.free for part in parts)) - bound_by(node)
        work = 1 + sum(part.work for part in parts)
        has_loop = any(part.has_loop for part in parts)
        if isinstance(node, Comprehension):
            passes = math.prod(source.type.high for variable, source in node.clauses if variable)
            has_loop, work = True, work * max(1, passes)
        elif isinstance(node, Apply) and (node.op in SEARCHES or _is_gathered(node)):
            has_loop, work = True, work + SEARCH
        is_static = _is_static(node) and all(part.is_static for part in parts)
        return Summary(free, is_static, has_loop, min(work, ENDLESS))

    def _called(self, node: nodes.Call) -> Summary:
        function = node.function
        if function not in self._functions:
            self._functions[function] = Summary(frozenset(), False, True, ENDLESS)
            if function.value and not function.recursive:
                self._functions[function] = self.of(function.value)
        found = self._functions[function]
        uses_me = function.has_me and not node.me and (ME in found.free or not found.is_static)
        is_static = found.is_static and self._through_calls and type(node) is nodes.Call
        return Summary(frozenset([ME] if uses_me else []), is_static, True, found.work)


def _is_gathered(node: Apply) -> bool:
    return node.type.kind == "list" and node.op not in CHEAP


def _is_static(node: Expr | Stmt) -> bool:
    if isinstance(node, Apply):
        return node.op in evaluation.OPS and not node.effects
    if isinstance(node, nodes.Read):
        return not node.field.changes
    return isinstance(node, nodes.Inline | Comprehension | nodes.Call) and not node.effects


def bound_by(node: Expr | Stmt) -> set[Variable]:
    if isinstance(node, nodes.Inline):
        return {variable for variable, _ in node.bindings}
    if isinstance(node, Comprehension):
        return {variable for variable, _ in node.clauses if variable}
    return set()


def form_of(node: Expr) -> Hashable:
    """Returns a key that is equal for two expressions that differ only in their own variables."""
    numbers: dict[Variable, int] = {}

    def key(part: object) -> Hashable:
        if isinstance(part, Variable):
            return numbers.get(part, part)
        if isinstance(part, Expr):
            for variable in (
                v for v, _ in getattr(part, "bindings", getattr(part, "clauses", ())) if v
            ):
                numbers[variable] = len(numbers)
            return type(part), *(key(value) for name, value in vars(part).items() if name != "span")
        is_plain = isinstance(part, nodes.Clause) or type(part) is tuple
        return tuple(map(key, cast(tuple[object, ...], part))) if is_plain else part

    return key(node)
