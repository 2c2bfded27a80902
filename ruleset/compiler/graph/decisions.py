"""Lowers `choose` and `may`, which ask a player and then make the chosen move.

`let` is lowered here too, because it can keep the picks of a decision.
"""

from interpreter.ir import NONE, Expr, Local
from interpreter.ir.program import SKIP
from interpreter.runtime.memory import Signal
from ruleset.compiler.core.lowering import SCALARS, STATEMENTS, Buffer, Lowering, lowers
from ruleset.compiler.graph.asking import Decision
from ruleset.compiler.graph.together import Together
from ruleset.compiler.lower import subsets
from ruleset.compiler.moves.actions import by_pick, perform
from ruleset.language.typed import nodes
from ruleset.spec.text.names import fold

Kept = dict[str, Local | Buffer]  # the picks that a `let` keeps


@lowers(STATEMENTS, nodes.Let)
def _let(out: Lowering, node: nodes.Let) -> None:
    variable, value = node.variable, node.value
    if not isinstance(value, nodes.Decide):
        out.bind_all(((variable, value),))
    elif value.together:
        _settle(out, value.before)
        Together(out, value).write()
        _settle(out, value.after)
    else:
        picks: Kept = {
            name: out.local(NONE, type.kind == "item")
            if type.is_scalar
            else out.new_buffer(type, node.span)
            for name, type in variable.picks.items()
        }
        out.env.update({(variable, name): kept for name, kept in picks.items()})
        secret = (fold(pick.name) for a in value.actions if a.secret for pick, _ in a.picks)
        for kept in (picks[name] for name in secret if name in picks):
            local = kept.length if isinstance(kept, Buffer) else kept
            assert isinstance(local, Local)
            out.secret_picks[local] = node.span
        out.env[variable] = _decide(out, value, picks)


@lowers(SCALARS, nodes.Decide)
def _decide(out: Lowering, node: nodes.Decide, picks: Kept | None = None) -> Expr:
    """Writes a decision, and returns the index of the chosen action, or NONE if there is none."""
    _settle(out, node.before)
    asked, result = out.local(out.value(node.player)), out.local(NONE)
    decision = Decision(out, node)

    def make(action: nodes.Action, digits: list[Expr]) -> None:
        out.set(result, action.index)
        for (pick, _), own in zip(action.picks, by_pick(action, digits), strict=True):
            kept = (picks or {}).get(fold(pick.name))
            if isinstance(kept, Buffer):
                subsets.fill(out, kept, own)
            elif kept:
                out.set(kept, own[0])
        args = decision.take_args(action, decision.which_offer(action, player))
        decision.wipe_args()
        perform(out, action, [player, *args, *digits])

    def skip() -> None:
        out.emit(Signal.CHOSE, SKIP, player)

    with decision.asking(asked):
        player = out.local(out.get("player"))
        decision.by_move(out.get("chosen"), make, skip if node.optional else None)
    decision.wipe_args()
    _settle(out, node.after)
    return result


def _settle(out: Lowering, statements: nodes.Body) -> None:
    for statement in statements:
        out.lower(statement)
