"""Lowers the statements that `ruleset.language.analysis.secret_picks` has marked as `Concealed`."""

from interpreter import ir
from interpreter.runtime.rules import concealment
from ruleset.compiler.core.lowering import STATEMENTS, Lowering, lowers
from ruleset.compiler.lower.statements import EVENT_STEPS, unless_quiet
from ruleset.language.analysis.secret_picks import Concealed


@lowers(STATEMENTS, Concealed)
def _concealed(out: Lowering, node: Concealed) -> None:
    """Writes a statement whose effect depends on a secret pick.

    The other seats cannot tell which items it moved. So their knowledge is blurred, before and
    after it, along each route that an item could have taken.
    """
    player = out.me
    out.layout.keep("ever_concealed_from")

    def blur() -> None:
        # An item may take several routes in any order, so there are as many passes as routes.
        with out.counting(0, len(node.routes)):
            for sources, targets in node.routes:
                places = [*sorted(sources), *sorted(targets)]
                route = out.table(number for place in places for number in place)
                out.call(concealment.blur, route, len(sources), len(places), player)

    out.charge(2 * EVENT_STEPS + len(node.routes) * len(out.world.items), node.span)
    with out.when(ir.TRACKING), unless_quiet(out):
        out.call(concealment.begin, player)
        blur()
    out.run((node.statement,))
    with out.when(ir.TRACKING), unless_quiet(out):
        blur()
        out.call(concealment.end)
