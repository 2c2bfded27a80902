"""Lowers the two steps of `create` that are not an ordinary move."""

from itertools import accumulate, chain

from interpreter import ir
from interpreter.ir import NONE, Expr
from interpreter.runtime.rules import abilities
from ruleset.compiler.core.lowering import SCALARS, STATEMENTS, Lowering, lowers
from ruleset.compiler.lower.abilities import queue
from ruleset.compiler.lower.holders import zone_owners
from ruleset.diagnostics.codes import Code
from ruleset.language.typed.nodes import Apply, Do


@lowers(SCALARS, "spare")
def _spare(out: Lowering, node: Apply) -> Expr:
    """Finds a spare item with an id. It prefers one that no waiting trigger is still about."""
    world, (id, spares) = out.world, map(out.held, node.args)
    kind = world.kind_of(node.type)
    copies = [
        [item for item in world.copies.get(symbol, ()) if item in kind.items]
        for symbol in range(len(world.symbols))
    ]
    starts, items = out.table(accumulate(map(len, copies), initial=0)), out.table(chain(*copies))
    found, stop = out.local(NONE, holds_items=True), out.local(starts[id + 1])
    out.charge(stop - starts[id], node.span)
    with (
        out.counting(starts[id], stop) as (index, loop),
        out.when(out.layout["zone"][items[index]].eq(spares)),
    ):
        out.set(found, items[index])
        is_free: Expr = ir.TRUE
        if out.rules.upkeep.queued_items:
            is_free = ir.negate(out.call(abilities.is_queued, *queue(out, True), found))
        with out.when(is_free):
            out.add(ir.Break(loop))
    message = f"no spare `{node.args[0].span.words}` is left to create; raise its `spares`"
    out.check(found.eq(NONE), node.span, Code.LIMIT, message)
    return found


@lowers(STATEMENTS, "adopt")
def _adopt(out: Lowering, node: Do) -> None:
    """Gives a new item its owner: the player whose zone it is made in, or else the one named."""
    item, zone, player = map(out.held, node.args)
    owners = zone_owners(out)
    out.store(out.layout["owner"], item, ir.select(owners[zone].eq(NONE), player, owners[zone]))
