"""Writes the part that all decisions share: listing a player's moves, and pausing for one."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain

from interpreter import ir
from interpreter.ir import NONE, Const, Expr, Local
from interpreter.ir.program import CAN_MOVE, CHOSEN, SKIP
from interpreter.runtime.rules import move_list
from ruleset.compiler.core.drafts import Draft, Pause
from ruleset.compiler.core.frames import Frame
from ruleset.compiler.core.lowering import Lowering
from ruleset.compiler.moves import move_codes
from ruleset.compiler.moves.actions import can_function, moves_function
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.secret_picks import is_face_down
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import DECIDES, Action, effects_of


class Decision:
    """Writes the parts of one `choose` or `may`.

    Each mention of an action in it is an offer, with its own arguments. The arguments are kept in
    the state, because the moves are listed again after the state has been resampled.
    """

    def __init__(self, out: Lowering, node: nodes.Decide) -> None:
        self.out, self.node = out, node
        self._slots: list[list[ir.Array]] = []  # each offer's arguments, in the order written
        self.args: dict[Action, list[list[ir.Array]]] = {}  # the same slots, grouped by action
        for action, args in zip(node.actions, node.args, strict=True):
            slots = [out.frame.slots(1, arg.type.kind == "item") for arg in args]
            self._slots.append(slots)
            self.args.setdefault(action, []).append(slots)
            for slot, arg in zip(slots, args, strict=True):
                out.store(slot, 0, out.value(arg))
        frame = partial(Frame, out.layout, cold=out.frame.cold)
        self.lister = out.function(f"offer:{out.work}", 1, self._write_lister, frame)
        groups = [[action.index for action in group] for group in node.offers]
        self.drawer = f"draw:{groups}:{node.optional}:{node.always}"
        out.drawers[self.drawer] = node

    def which_offer(self, action: Action, player: Expr) -> Expr:
        """Writes the search for the offer that a chosen move belongs to.

        An action can be offered more than once. The first offer that has a legal move is taken.
        """
        out, offers = self.out, self.args[action]
        if len(offers) == 1:
            return ir.FALSE
        found = out.local(len(offers) - 1)
        for number, slots in enumerate(offers[:-1]):
            with out.when(found > number):
                able = out.call(can_function(out, action), player, *(slot[0] for slot in slots))
                out.set(found, ir.select(able, number, found))
        return found

    def take_args(self, action: Action, offer: Expr) -> list[Expr]:
        """Writes code that copies one offer's arguments from the state into locals."""
        first, *others = self.args[action]
        args = [self.out.local(slot[0], slot.holds_items) for slot in first]
        for number, slots in enumerate(others, 1):
            with self.out.when(offer.eq(number)):
                for arg, slot in zip(args, slots, strict=True):
                    self.out.set(arg, slot[0])
        return [*args]

    def wipe_args(self) -> None:
        for slot in chain(*self._slots):
            self.out.store(slot, 0, NONE)

    @contextmanager
    def asking(self, player: Expr) -> Iterator[None]:
        """Writes the pause. The code inside runs once the player has chosen a move.

        It does not run if the player is passed over.
        """
        out, node = self.out, self.node
        stuck = "has no legal move here; add `if able`, or an action to fall back on with `else`"
        site = out.site(node.span, Code.STUCK, stuck)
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
            out.check(
                out.get("decisions") >= out.limits.decisions, node.span, Code.ENDLESS, message
            )
            out.put("player", player)
            groups = [tuple(action.index for action in group) for group in node.offers]
            offered = (*groups, (SKIP,)) if node.optional else tuple(groups)
            args = {
                action.index: tuple(tuple(slot.base or 0 for slot in slots) for slots in own)
                for action, own in self.args.items()
            }
            draft = Draft("decision", node.span.words, site, out.frame, offered, self.lister, args)
            draft.drawer = self._draw
            unseen = [action.secret or _is_face_down(out, action) for action in node.actions]
            draft.blind = node.together or all(unseen)
            draft.private = draft.blind or any(action.secret for action in node.actions)
            out.add(Pause(draft))
            yield

    def _offer(self, player: Expr) -> Expr:
        """Writes code that lists the moves or, in a playout, draws one. It gives 0 if none."""
        out = self.out
        listing, drawing = partial(out.call, self.lister, player), partial(self._draw, player)

        def in_search() -> Expr:
            return out.either(out.get("listing"), listing, drawing)

        return out.either(ir.DRAWING, lambda: out.either(ir.SEARCHING, in_search, drawing), listing)

    def _draw(self, player: Expr) -> Expr:
        args = (slot[0] for slot in chain(*self._slots))
        return self.out.call(self.drawer, player, *args)

    def by_move(
        self,
        code: Expr,
        make: Callable[[Action, list[Expr]], None],
        skip: Callable[[], None] | None,
    ) -> None:
        """Writes a branch for each action, which is given the digits of its picks."""
        numbering = move_codes.numbered(self.out)

        def decoded(action: Action) -> None:
            make(action, move_codes.decode(numbering[action.index], code))

        out, actions = self.out, sorted(self.args, key=lambda action: action.index)
        # An action that leads to a further decision gets its name on that edge of the graph.
        named = [one for one in actions if len(actions) > 1 and effects_of(one.do) & DECIDES]
        cases = [(SKIP, skip)] if skip else []
        for action in (action for action in actions if action not in named):
            cases.append((numbering[action.index].offset, partial(decoded, action)))
        with ExitStack() as stack:
            for action in named:
                own = numbering[action.index]
                stop = own.offset + math.prod(pick.radix**pick.digits for pick in own.picks)
                is_it = ir.binary("&", code >= own.offset, code < stop)
                then, otherwise = out.branches(is_it, f"{CHOSEN}{action.name}")
                with out.into(then):
                    decoded(action)
                stack.enter_context(out.into(otherwise))
            out.switch(code, cases)

    def _write_lister(self, player: Local) -> None:
        """Writes the function that lists the decision's moves and returns their number."""
        out, node = self.out, self.node
        out.put("move_count", 0)
        slots = iter(self._slots)
        for group in node.offers:
            with out.when(out.get("move_count").eq(0)):
                for action in group:
                    args = (slot[0] for slot in next(slots))
                    out.call(moves_function(out, action), player, *args)
        if node.optional:
            message = f"this offers more than {out.limits.moves:,} moves; raise `limits.moves`"
            with out.when(ir.TRUE if node.always else out.get("move_count") > 0):
                out.call(move_list.offer, SKIP, out.site(node.span, Code.LIMIT, message))
        out.add(ir.Return(out.get("move_count")))


def _is_face_down(out: Lowering, action: Action) -> bool:
    return out.cached(("face down", action), partial(is_face_down, out.world, action))
