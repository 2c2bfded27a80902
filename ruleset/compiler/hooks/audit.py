"""Writes the function that tests a position against each `holds` and invariant."""

from interpreter import ir
from interpreter.execute.choosers import heuristic_of, preference_of
from interpreter.execute.machine import AUDIT
from interpreter.ir import NONE, Const, Local
from ruleset.compiler.core.lowering import Lowering
from ruleset.compiler.hooks.evaluation import measured
from ruleset.language.typed.world import MAX_ITEMS


def write_audit(out: Lowering) -> None:
    """Writes `audit(first)`, which runs the tests from the number `first` on.

    The tests are each `holds`, and then each invariant. The function returns NONE if all pass.
    Otherwise it returns the failed test's number times `MAX_ITEMS`, plus the item at fault, if any.

    It also evaluates the `heuristic`, the strategies, and the `metrics` once the game is over, so
    that a fault in those is found too.
    """

    def write(first: Local) -> None:
        layout = out.layout
        for number, key in enumerate(out.rules.holds):
            zones = out.world.piles[key].zones
            with out.when(first <= number), out.counting(zones.start, zones.stop) as (zone, _):
                item = out.local(layout["top"][zone])
                with out.loop(item.ne(NONE)):
                    with out.when(ir.negate(out.call("holds", zone, item))):
                        out.add(ir.Return(item + number * MAX_ITEMS))
                    out.set(item, layout["below"][item])
        out.put("steps", out.limits.steps)
        for number, test in enumerate(out.rules.invariants.values(), len(out.rules.holds)):
            with out.when(first <= number), out.when(ir.negate(out.value(test))):
                out.add(ir.Return(Const(number * MAX_ITEMS)))
        if out.rules.heuristic:
            with out.counting(0, out.world.players) as (seat, _):
                out.call("heuristic", seat)
        for name, strategy in out.rules.strategies.items():
            if strategy.heuristic:
                with out.counting(0, out.world.players) as (seat, _):
                    out.call(heuristic_of(name), seat)
            if strategy.prefer:
                out.put("steps", out.limits.steps)
                with out.counting(0, out.call("list_moves")) as (move, _):
                    out.put("steps", out.limits.steps)
                    out.call(preference_of(name), layout["moves"][move])
        if measured(out.rules):
            with (
                out.when(out.get("player").eq(NONE)),
                out.counting(0, len(measured(out.rules))) as (metric, _),
                out.counting(0, out.world.players) as (seat, _),
            ):
                out.put("steps", out.limits.steps)
                out.call("metric", metric, seat)
        out.add(ir.Return(ir.NOTHING))

    out.function(AUDIT, 1, write)
