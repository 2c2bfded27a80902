"""Tells which expressions may be worked out earlier, or less often, than they are written."""

from collections.abc import Collection

from interpreter.ir import LARGEST
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Apply, Variable

NEVER_FAULT = {
    *("==", "!=", "<", "<=", ">", ">=", "not", "and", "or", "if", "there", "abs", "ordinal"),
    *("after", "opposite", "phase", "id", "owner", "top", "bottom", "cell_of", "pile_of"),
    *("items", "empty", "count", "range", "step", "neighbors", "ray", "line", "in", "list"),
}


def cannot_fault(node: nodes.Expr | nodes.Stmt) -> bool:
    """Whether it is sure to meet no fault, and to take only a few steps."""
    match node:
        case Apply(op="+" | "-" | "*", args=(left, right)):
            low, high = types.arithmetic_bounds(node.op, left.type, right.type)
            if low < -LARGEST or high > LARGEST:
                return False
        case Apply(op="count" | "empty", args=(Apply(op="range"),)):
            return False
        case Apply():
            if node.op not in NEVER_FAULT:
                return False
        case nodes.Const() | nodes.Constants() | nodes.Use() | nodes.Read() | nodes.Inline():
            pass
        case _:
            return False
    return not node.effects and all(map(cannot_fault, nodes.children(node)))


def mentions(node: nodes.Expr, variables: Collection[Variable]) -> bool:
    return any(isinstance(n, nodes.Use) and n.variable in variables for n in nodes.walk(node))


def conjuncts(test: nodes.Expr) -> list[nodes.Expr]:
    if isinstance(test, Apply) and test.op == "and":
        return [part for arg in test.args for part in conjuncts(arg)]
    return [test]
