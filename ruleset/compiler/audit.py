"""Writes the function that tests a position against each `holds` and invariant."""

from interpreter import ir
from interpreter.ir import NONE, Const
from ruleset.compiler.lowering import Lowering


def write_audit(out: Lowering) -> None:
    """`audit()` gives an item that breaks a `holds`, or -1 - n for the nth invariant, or NONE."""

    def write() -> None:
        layout = out.layout
        for key in out.rules.holds:
            zones = out.world.piles[key].zones
            with out.counting(zones.start, zones.stop) as (zone, _):
                item = out.local(layout["top"][zone])
                with out.loop(item.ne(NONE)):
                    with out.when(ir.negate(out.call("holds", zone, item))):
                        out.add(ir.Return(item))
                    out.set(item, layout["below"][item])
        out.put("steps", out.limits.steps)
        for number, test in enumerate(out.rules.invariants.values()):
            with out.when(ir.negate(out.value(test))):
                out.add(ir.Return(Const(-1 - number)))
        out.add(ir.Return(ir.NOTHING))

    out.function("audit", 0, write)
