"""Lowers the statements that `ruleset.language.analysis.secret_picks` has marked as `Concealed`."""

from interpreter import ir
from interpreter.runtime.rules import concealment
from ruleset.compiler.core.lowering import STATEMENTS, Lowering, lowers
from ruleset.compiler.lower.statements import EVENT_STEPS, aloud
from ruleset.language.analysis.secret_picks import Concealed


@lowers(STATEMENTS, Concealed)
def _concealed(out: Lowering, node: Concealed) -> None:
    player = out.me
    out.layout.keep("ever_concealed_from")

    def blur() -> None:
        # An item may take several routes in any order, so each is followed once for each route.
        with out.counting(0, len(node.routes)):
            for sources, targets in node.routes:
                places = [*sorted(sources), *sorted(targets)]
                route = out.table(number for place in places for number in place)
                out.call(concealment.blur, route, len(sources), len(places), player)

    out.charge(2 * EVENT_STEPS + len(node.routes) * len(out.world.items), node.span)
    with out.when(ir.TRACKING), aloud(out):
        out.call(concealment.begin, player)
        blur()
    out.run((node.statement,))
    with out.when(ir.TRACKING), aloud(out):
        blur()
        out.call(concealment.end)
