"""Numbers the subsets that a pick offers, so that one can be drawn without listing them.

The subsets of one size are numbered in the combinatorial number system, and the sizes follow one
another. Of the subsets that make the same bundle, only one counts.
"""

import math

from interpreter import ir
from interpreter.ir import Expr
from interpreter.runtime.rules import lists
from ruleset.compiler.core.lowering import Lowering
from ruleset.compiler.lower import subsets
from ruleset.compiler.moves import duplicate_moves
from ruleset.language.typed import nodes, types

MOST_SUBSETS, MOST_MEMBERS = 2**30, 128


def most(node: nodes.Expr) -> int:
    """Returns an upper bound on the number of subsets."""
    assert isinstance(node, nodes.Apply)
    members = node.args[0].type.high
    if members > MOST_MEMBERS:
        return node.type.high
    return sum(math.comb(members, size) for size in range(node.type.each.high + 1))


def can_draw(out: Lowering, node: nodes.Expr) -> bool:
    if not isinstance(node, nodes.Apply) or not nodes.is_subsets(node):
        return False
    members, *sizes = node.args
    return (
        members.type.high <= MOST_MEMBERS
        and most(node) <= MOST_SUBSETS
        and not duplicate_moves.has_copies(out, node.type.each)
        and all(duplicate_moves.distinct(out, size) for size in sizes)
        and (isinstance(node, nodes.Bundles) or duplicate_moves.distinct(out, members))
    )


class Subsets:
    """Writes the code that counts the subsets as it is made. `draw` then fills `chosen`."""

    def __init__(self, out: Lowering, node: nodes.Expr) -> None:
        assert isinstance(node, nodes.Apply)
        self.out, self.node = out, node
        self.members, self.largest = subsets.members_of(out, node), node.type.each.high
        self.chosen = out.new_buffer(node.type.each, node.span)
        self.sizes = out.new_buffer(types.list_of(types.INT, self.largest + 1), node.span)
        counts = range(node.args[0].type.high + 1)
        self.binomials = out.table(math.comb(n, k) for k in range(self.largest + 1) for n in counts)
        self.size = out.local(0)

        def add(size: Expr) -> None:
            out.append(self.sizes, size)
            out.set(self.size, self.size + self._binomial(self.members.length, size))

        subsets.each_size(out, node, self.members, add)

    def _binomial(self, count: Expr, size: Expr) -> Expr:
        return self.binomials[size * (self.node.args[0].type.high + 1) + count]

    def draw(self, index: Expr) -> Expr:
        """Writes code that finds the nth subset. Returns the test that it counts."""
        out, size, rank = self.out, self.chosen.length, self.out.local(index)
        assert isinstance(size, ir.Local)
        with out.counting(0, self.sizes.length) as (at, loop):
            out.set(size, self.sizes.array[at])
            count = out.local(self._binomial(self.members.length, size))
            with out.when(rank < count):
                out.add(ir.Break(loop))
            out.set(rank, rank - count)
        places, row = out.work_array(self.largest, self.node.span), self.node.args[0].type.high + 1
        out.charge(self.members.length * size, self.node.span)
        out.call(lists.nth_subset, places, self.binomials, row, size, self.members.length, rank)
        return subsets.take(out, self.node, self.members, places, self.chosen)
