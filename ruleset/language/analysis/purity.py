"""Tells which expressions may be worked out earlier, later or less often than they are written."""

from collections.abc import Collection

from interpreter.ir import LARGEST
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Apply, Variable
from ruleset.language.typed.types import MAX_KEPT


def cannot_fault(node: nodes.Expr | nodes.Stmt) -> bool:
    """Whether an expression is sure to meet no fault, and to take only a few steps."""
    return _is_safe(node) and all(map(cannot_fault, nodes.children(node)))


def is_straight(node: nodes.Expr | nodes.Stmt) -> bool:
    """Whether an expression cannot fault, and runs over no collection."""
    match node:
        case Apply(op="count" | "empty", args=(Apply(op="items", args=(zone,)),)):
            return is_straight(zone)
    is_single = isinstance(node, nodes.Expr) and node.type.is_scalar
    return is_single and _is_safe(node) and all(map(is_straight, nodes.children(node)))


def never_faults(node: nodes.Expr | nodes.Stmt) -> bool:
    """Like `cannot_fault`, but it allows filters and flood fills, which may take many steps."""
    parts = (part for part in nodes.walk(node) if not isinstance(part, nodes.Comprehension))
    return not node.effects and all(_is_safe(part) or _is_safe_search(part) for part in parts)


def _is_safe_search(node: nodes.Expr | nodes.Stmt) -> bool:
    is_search = isinstance(node, Apply) and node.op in ("region", "any", "all")
    return is_search and not any(
        arg.type.each.optional for arg in nodes.children(node) if isinstance(arg, nodes.Expr)
    )


def _is_safe(node: nodes.Expr | nodes.Stmt) -> bool:
    """The same as `cannot_fault`, for one node without its children."""
    match node:
        case _ if node.effects:
            return False
        case Apply(op="+" | "-" | "*", args=(left, right)):
            low, high = types.arithmetic_bounds(node.op, left.type, right.type)
            return low >= -LARGEST and high <= LARGEST
        case Apply(op="count" | "empty", args=(Apply(op="range"),)):
            return False
        case Apply():
            return node.record.safe
    return isinstance(node, nodes.Const | nodes.Constants | nodes.Use | nodes.Read | nodes.Inline)


def may_stop_early(node: nodes.Expr) -> bool:
    """Whether a collection could behave differently if it were worked out whole, in advance.

    A comprehension gives its entries one at a time, and `first` or `any` may stop before the last.
    A later entry could have met a fault or rolled a die, or the entries could be too many to keep.
    """
    while isinstance(node, nodes.Inline):
        node = node.value
    if node.type.kind != "list":
        return False
    is_lazy = isinstance(node, nodes.Comprehension) or getattr(node, "op", "") == "leading"
    parts = (part for part in nodes.walk(node) if not isinstance(part, nodes.Comprehension))
    return node.type.high > MAX_KEPT or is_lazy and not all(map(_is_safe, parts))


def mentions(node: nodes.Expr, variables: Collection[Variable]) -> bool:
    """Whether an expression uses any of the variables.

    Called functions are searched only for `me`, since they see no other variable of the caller's.
    """
    parts = nodes.walk(node, calls=nodes.ME in variables)
    return any(isinstance(part, nodes.Use) and part.variable in variables for part in parts)


def conjuncts(test: nodes.Expr) -> list[nodes.Expr]:
    """Splits a condition at each `and`."""
    if isinstance(test, Apply) and test.op == "and":
        return [part for arg in test.args for part in conjuncts(arg)]
    return [test]
