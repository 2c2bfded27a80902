"""What every decision does: list a player's moves, and pause until one is chosen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from interpreter import ir
from interpreter.ir import NONE, Const, Expr, Local
from interpreter.program import CAN_MOVE, SKIP
from interpreter.runtime import offers
from ruleset.compiler import codes
from ruleset.compiler.actions import moves_function
from ruleset.compiler.cut import Draft, Pause
from ruleset.compiler.lowering import Lowering
from ruleset.language import tree
from ruleset.language.tree import Action


class Question:
    """The actions' arguments wait in the state, since the moves are listed again in a guess."""

    def __init__(self, out: Lowering, node: tree.Decide) -> None:
        self.out, self.node = out, node
        self.args: dict[Action, list[ir.Array]] = {}
        for action, args in zip(node.actions, node.args, strict=True):
            self.args[action] = [out.layout.slots([NONE], arg.type.kind == "item") for arg in args]
            for slot, arg in zip(self.args[action], args, strict=True):
                out.store(slot, 0, out.value(arg))
        self.lister = out.function(f"offer:{out.work}", 1, self._write_lister)
        groups = [[action.index for action in group] for group in node.offers]
        self.drawer = f"draw:{groups}:{node.optional}:{node.always}"
        out.drawers[self.drawer] = node

    def take_args(self, action: Action) -> list[Expr]:
        return [self.out.local(slot[0], slot.holds_items) for slot in self.args[action]]

    def wipe_args(self) -> None:
        for slot in (slot for slots in self.args.values() for slot in slots):
            self.out.store(slot, 0, NONE)

    @contextmanager
    def asking(self, player: Expr) -> Iterator[None]:
        """The code inside runs once the player has chosen, unless they are passed over."""
        out, node = self.out, self.node
        stuck = "has no legal move here; add `if able`, or an action to fall back on with `else`"
        site = out.site(node.span, "stuck", stuck)
        # A player who is out of the game is never asked.
        active = out.layout["active"][player] if out.world.eliminates else ir.TRUE
        count = out.hold(out.either(active, lambda: self._offer(player), lambda: ir.FALSE))
        if node.required:
            with out.when(ir.select(active, count.eq(0), 0)):
                out.put("player", player)
                out.add(ir.Trap(Const(site)))
        with out.when(active if node.required or node.always else count > 0, CAN_MOVE):
            message = (
                f"the game has not ended after {out.limits.decisions:,} decisions; check its "
                "`until` and `end`, or raise `limits.decisions`"
            )
            out.check(out.get("decisions") >= out.limits.decisions, node.span, "endless", message)
            out.put("player", player)
            groups = [tuple(action.index for action in group) for group in node.offers]
            offered = (*groups, (SKIP,)) if node.optional else tuple(groups)
            args = {a.index: tuple(s.base or 0 for s in slots) for a, slots in self.args.items()}
            draft = Draft("decision", node.span.words, site, offered, self.lister, args)
            draft.drawer = self._draw
            draft.private = node.together or any(action.secret for action in node.actions)
            out.add(Pause(draft))
            yield

    def _offer(self, player: Expr) -> Expr:
        """Lists the moves or, in a playout, draws one. Gives 0 if there are none."""
        out = self.out
        listing, drawing = partial(out.call, self.lister, player), partial(self._draw, player)

        def in_search() -> Expr:
            return out.either(out.get("listing"), listing, drawing)

        return out.either(ir.DRAWING, lambda: out.either(ir.SEARCHING, in_search, drawing), listing)

    def _draw(self, player: Expr) -> Expr:
        args = (slot[0] for slots in self.args.values() for slot in slots)
        return self.out.call(self.drawer, player, *args)

    def by_move(
        self,
        code: Expr,
        make: Callable[[Action, list[Expr]], None],
        skip: Callable[[], None] | None,
    ) -> None:
        """Writes a branch for each action, which is given the digits of its picks."""
        numbering = codes.numbered(self.out)

        def decoded(action: Action) -> None:
            make(action, codes.decode(numbering[action.index], code))

        cases = [(SKIP, skip)] if skip else []
        for action in sorted(self.node.actions, key=lambda action: action.index):
            cases.append((numbering[action.index].offset, partial(decoded, action)))
        self.out.switch(code, cases)

    def _write_lister(self, player: Local) -> None:
        """It lists the moves, and gives their number."""
        out, node = self.out, self.node
        out.put("move_count", 0)
        for group in node.offers:
            with out.when(out.get("move_count").eq(0)):
                for action in group:
                    args = (slot[0] for slot in self.args[action])
                    out.call(moves_function(out, action), player, *args)
        if node.optional:
            message = f"this offers more than {out.limits.moves:,} moves; raise `limits.moves`"
            with out.when(ir.TRUE if node.always else out.get("move_count") > 0):
                out.call(offers.offer, SKIP, out.site(node.span, "limit", message))
        out.add(ir.Return(out.get("move_count")))
