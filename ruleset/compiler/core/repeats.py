"""Finds the costly parts of an expression that would be worked out more than once.

Nothing changes while an expression is worked out. So a part that is written twice, or that stands
in a loop and does not use the loop's variables, has the same value each time. The lowering works it
out where it is first needed, and keeps the value. It therefore faults just when it would have.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable

from ruleset.language.analysis.summaries import Summaries, bound_by, form_of
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Comprehension, Expr, Variable


def repeated_parts(
    summaries: Summaries, roots: Iterable[Expr], looping: Collection[Variable] = ()
) -> list[list[Expr]]:
    """Returns groups of parts that are sure to be equal.

    `looping` are the variables of any loops that are around the roots.
    """
    found: list[tuple[Expr, bool]] = []

    def search(node: Expr, bound: set[Variable], in_loop: bool, is_root: bool = False) -> None:
        summary = summaries.of(node)
        if not summary.has_loop or isinstance(node, nodes.Computed) or node.effects:
            return
        if node.type.is_scalar and not is_root and bound.isdisjoint(summary.free):
            found.append((node, in_loop))
            if in_loop:
                return
        bound = bound | bound_by(node)
        once = node.clauses[0].value if isinstance(node, Comprehension) else None
        for part in nodes.children(node):
            assert isinstance(part, Expr)
            search(part, bound, in_loop or once is not None and part is not once)

    for root in roots:
        search(root, {*looping}, bool(looping), not looping)
    groups: dict[Hashable, list[Expr]] = defaultdict(list)
    for node, _ in found:
        groups[form_of(node) if len(found) > 1 else node].append(node)
    looped = {node for node, in_loop in found if in_loop}
    return [group for group in groups.values() if len(group) > 1 or group[0] in looped]
