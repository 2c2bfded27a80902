"""Passes the effects of functions on to their callers, where calls form a cycle.

A node's effects are normally settled when it is made, from those of its children. A call to a
function that is not checked yet cannot know them, so they are added here afterwards.
"""

from collections.abc import Sequence

from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Action, Expr, Function, Stmt


def propagate_effects(units: Sequence[Function | Action]) -> None:
    """Adds each callee's effects to its calls, and to the nodes and functions around them.

    It repeats until nothing changes. That must happen, because effects are only ever added.
    """
    calls = [(unit, _calls_in(unit)) for unit in units]
    changed = True
    while changed:
        changed = False
        for unit, paths in calls:
            for path in paths:
                learnt = _effects_of_callee(path[-1])
                if learnt & ~path[-1].effects:
                    changed = True
                    for node in path:
                        node.effects |= learnt
            if (
                isinstance(unit, Function)
                and (found := nodes.effects_of(unit.code)) != unit.effects
            ):
                changed, unit.effects = True, found


def _calls_in(unit: Function | Action) -> list[tuple[Expr | Stmt, ...]]:
    """For each call or decision in the unit, the path of nodes from its statement down to it."""
    pending: list[tuple[Expr | Stmt, ...]]
    pending = [(node,) for node in (unit.code if isinstance(unit, Function) else unit.do)]
    found = []
    while pending:
        path = pending.pop()
        if isinstance(path[-1], nodes.Call | nodes.Invoke | nodes.Decide):
            found.append(path)
        pending += [(*path, child) for child in nodes.children(path[-1])]
    return found


def _effects_of_callee(node: Expr | Stmt) -> int:
    if isinstance(node, nodes.Decide):
        return nodes.effects_of(*(action.do for action in node.actions))
    assert isinstance(node, nodes.Call | nodes.Invoke)
    return node.function.effects
