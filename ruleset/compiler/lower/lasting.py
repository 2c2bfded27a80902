"""Lowers the statements that take away lasting changes: `reset`, and the end of a duration.

Both write to the state directly, with no change to what the seats know. Their result is the same
whichever item they meet, so it tells nobody anything.
"""

from interpreter import ir
from ruleset.compiler.core.lowering import STATEMENTS, Lowering, lowers
from ruleset.language.typed import nodes
from ruleset.language.typed.world import Field


def lay_out(out: Lowering) -> None:
    """Gives each var that has a duration a flag, which says that there may be a change to end."""
    for kept in (kept for stat in out.rules.upkeep.stats for kept in stat if kept.until):
        out.layout.expiring[kept.var] = out.layout.slots([0])


@lowers(STATEMENTS, nodes.Expire)
def _expire(out: Lowering, node: nodes.Expire) -> None:
    for kept in (kept for stat in out.rules.upkeep.stats for kept in stat):
        if kept.until is node.event:
            is_due = out.layout.expiring[kept.var]
            is_theirs = ir.TRUE if kept.seat is None else out.value(node.args[0]).eq(kept.seat)
            with out.when(ir.select(is_theirs, is_due[0], 0)):
                out.charge(1 + len(kept.var.values) // 16, node.span)
                out.add(ir.Clear(out.layout.field(kept.var)))
                out.store(is_due, 0, 0)


@lowers(STATEMENTS, nodes.Reset)
def _reset(out: Lowering, node: nodes.Reset) -> None:
    holder, *key = map(out.held, node.args)
    for var in _vars(out, node):
        array, first = out.layout.field(var), (holder - var.first) * var.width
        for place in key or range(var.width):
            out.store(array, first + place, var.values[0])


def _vars(out: Lowering, node: nodes.Reset) -> list[Field]:
    world, type = out.world, node.args[0].type
    if node.stat is None:
        fields = (world.kind_of(type) if type.kind == "item" else world.board_of(type)).fields
        return [var for var in fields.values() if var.changes and var is not world.owner]
    every = out.rules.upkeep.stats[node.stat]
    return [one.var for one in every if not node.timed_sets or one.operator == "=" and one.until]
