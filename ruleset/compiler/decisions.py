"""Lowers `choose` and `may`: list the moves, pause, then make the one that was chosen."""

from collections.abc import Callable
from functools import partial

from interpreter import ir
from interpreter.ir import NONE, Const, Expr, Local
from interpreter.program import CAN_MOVE, SKIP
from interpreter.runtime import offers
from interpreter.runtime.memory import Signal
from ruleset.compiler import codes
from ruleset.compiler.actions import moves_function, perform
from ruleset.compiler.cut import Draft, Pause
from ruleset.compiler.lowering import SCALARS, STATEMENTS, Lowering, lowers
from ruleset.language import tree
from ruleset.spec.names import fold


@lowers(STATEMENTS, tree.Let)
def _let(out: Lowering, node: tree.Let) -> None:
    variable = node.variable
    if isinstance(node.value, tree.Decide):
        picks = {
            name: out.local(NONE, type.kind == "item") for name, type in variable.picks.items()
        }
        out.env.update({(variable, name): local for name, local in picks.items()})
        for action in (a for a in node.value.actions if a.secret):
            names = (fold(pick.name) for pick, _ in action.picks)
            out.sealed.update({picks[name]: node.span for name in names if name in picks})
        out.env[variable] = _decide(out, node.value, picks)
    else:
        out.bind_all(((variable, node.value),))


@lowers(SCALARS, tree.Decide)
def _decide(out: Lowering, node: tree.Decide, picks: dict[str, Local] | None = None) -> Expr:
    player, result = out.local(out.value(node.player)), out.local(NONE)
    lister = _offer_function(out, node)
    stuck = "has no legal move here; add `if able`, or an action to fall back on with `else`"
    site = out.site(node.span, "stuck", stuck)
    # A player who is out of the game is never asked.
    active = out.layout["active"][player] if out.world.eliminates else ir.TRUE
    count = out.hold(out.either(active, lambda: out.call(lister, player), lambda: ir.FALSE))
    if node.required:
        with out.when(ir.select(active, count.eq(0), 0)):
            out.put("player", player)
            out.add(ir.Trap(Const(site)))
    with out.when(active if node.required else count > 0, CAN_MOVE):
        message = (
            f"the game has not ended after {out.limits.decisions:,} decisions; check its "
            "`until` and `end`, or raise `limits.decisions`"
        )
        out.check(out.get("decisions") >= out.limits.decisions, node.span, "endless", message)
        out.put("player", player)
        groups = [tuple(action.index for action in group) for group in node.offers]
        offered = (*groups, (SKIP,)) if node.optional else tuple(groups)
        out.add(Pause(Draft("decision", node.span.words, site, offered, lister)))
        _carry_out(out, node, result, picks or {})
    return result


def _offer_function(out: Lowering, node: tree.Decide) -> str:
    """`offer(player)` lists the moves, and gives their number."""

    def write(player: Local) -> None:
        out.put("move_count", 0)
        for group in node.offers:
            with out.when(out.get("move_count").eq(0)):
                for action in group:
                    out.call(moves_function(out, action), player)
        if node.optional:
            message = f"this offers more than {out.limits.moves:,} moves; raise `limits.moves`"
            with out.when(out.get("move_count") > 0):
                out.call(offers.offer, SKIP, out.site(node.span, "limit", message))
        out.add(ir.Return(out.get("move_count")))

    return out.function(f"offer:{out.work}", 1, write)


def _carry_out(out: Lowering, node: tree.Decide, result: Local, picks: dict[str, Local]) -> None:
    numbering = codes.numbered(out)
    player = out.local(out.get("player"))

    def make(action: tree.Action) -> None:
        values = codes.decode(numbering[action.index], out.get("chosen"))
        out.set(result, action.index)
        for (pick, _), value in zip(action.picks, values, strict=True):
            if fold(pick.name) in picks:
                out.set(picks[fold(pick.name)], value)
        perform(out, action, player, values)

    cases: list[tuple[int, Callable[[], None]]] = []
    if node.optional:
        cases.append((SKIP, partial(out.emit, Signal.CHOSE, SKIP, player)))
    for action in sorted(node.actions, key=lambda a: a.index):
        cases.append((numbering[action.index].offset, partial(make, action)))
    out.switch(out.get("chosen"), cases)
