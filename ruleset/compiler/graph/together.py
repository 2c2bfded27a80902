"""Lowers a simultaneous decision, which a spec marks with `together`.

The players are asked in turn, and each move is sealed: it is stored in the state, as its action and
digits, but not made. Once all have chosen, the moves are made. Resampling can replace the sealed
moves of other players, so a bot does not learn them.
"""

from collections.abc import Callable
from functools import partial
from itertools import chain

from interpreter import ir
from interpreter.ir import NONE, Expr, Local
from interpreter.ir.program import SKIP
from interpreter.runtime.memory import Signal
from interpreter.runtime.rules import game_rng
from ruleset.compiler.core.lowering import Lowering
from ruleset.compiler.graph.asking import Decision
from ruleset.compiler.moves import move_codes
from ruleset.compiler.moves.actions import by_pick, log_move, perform
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Action


class Together:
    """Writes one simultaneous decision, and the code that resamples its sealed moves."""

    def __init__(self, out: Lowering, node: nodes.Decide) -> None:
        self.out, self.node = out, node
        self.decision = Decision(out, node)
        self.frame = out.frame
        # `_redraw` treats any filled slot as a move of this decision, so the slots are not shared.
        by_player = partial(out.frame.slots, out.world.players, shared=False)
        self.actions = by_player()
        # Each move's offer is stored as it is sealed, since making a move changes what is legal.
        repeats = len(self.decision.args) < len(node.actions)
        self.offers = by_player() if repeats else None
        self.digits = {
            action: [
                by_player(pick.sort == "item")
                for pick in move_codes.digits_of(move_codes.numbered(out)[action.index])
            ]
            for action in self.decision.args
        }

    def write(self) -> None:
        out, span = self.out, self.node.span
        players = out.buffer(self.node.player, present=True)
        out.each_of(players, span, self._ask)
        out.each_of(players, span, self._open)
        self.decision.wipe_args()
        out.redraws.append(self._redraw)

    def _ask(self, player: Expr) -> None:
        out, player = self.out, self.out.local(player)
        out.name_loop("next player")
        with out.when(self.actions[player].eq(NONE)), self.decision.asking(player):
            self._seal(out.local(out.get("player")), out.get("chosen"), logged=True)

    def _seal(self, player: Expr, code: Expr, logged: bool) -> None:
        out = self.out

        def make(action: Action, digits: list[Expr]) -> None:
            out.store(self.actions, player, action.index)
            if self.offers:
                out.store(self.offers, player, self.decision.which_offer(action, player))
            for slots, digit in zip(self.digits[action], digits, strict=True):
                out.store(slots, player, digit)
            if logged:
                log_move(out, Signal.SEALED, action, player, by_pick(action, digits))

        def skip() -> None:
            out.store(self.actions, player, SKIP)
            if logged:
                out.emit(Signal.SEALED, SKIP, player)

        self.decision.by_move(code, make, skip)

    def _unseal(self, player: Expr) -> None:
        for slots in chain(filter(None, [self.actions, self.offers]), *self.digits.values()):
            self.out.store(slots, player, NONE)

    def _open(self, entry: Expr) -> None:
        """Writes code that makes one player's sealed move."""
        out, player = self.out, self.out.local(entry)
        out.name_loop("next move")

        def make(action: Action) -> None:
            digits = [out.local(slots[player], slots.holds_items) for slots in self.digits[action]]
            offer = out.local(self.offers[player]) if self.offers else ir.FALSE
            self._unseal(player)
            perform(out, action, [player, *self.decision.take_args(action, offer), *digits])

        def skip() -> None:
            self._unseal(player)
            out.emit(Signal.CHOSE, SKIP, player)

        cases: list[tuple[int, Callable[[], None]]] = [(SKIP, skip)]
        cases += sorted((action.index, partial(make, action)) for action in self.digits)
        chosen = out.local(self.actions[player])
        with out.when(chosen.ne(NONE)):
            # Setting `player` lets the log name to them the items that they know but cannot see.
            out.put("player", player)
            out.switch(chosen, cases)

    def _redraw(self, seat: Expr) -> None:
        """Redraws the moves in each row of the frame, since an outer call may still have some."""
        out, counters = self.out, self.frame.counters
        if not counters:
            self._redraw_row(seat)
            return
        running = {counter: out.local(counter[0]) for counter in counters}
        with out.counting(0, sum(running.values(), ir.TRUE)) as (row, _):
            left = out.local(row)
            for counter, most in running.items():
                out.store(counter, 0, ir.select(left < most, left, most))
                out.set(left, left - counter[0])
            self._redraw_row(seat)

    def _redraw_row(self, seat: Expr) -> None:
        """Replaces each other player's sealed move with a random one that is now legal."""
        out = self.out
        with out.counting(0, out.world.players) as (player, _):
            waiting = ir.select(player.ne(seat), self.actions[player].ne(NONE), 0)
            with out.when(waiting):
                count: Local = out.call(self.decision.lister, player)
                code = out.either(
                    count > 0,
                    lambda: out.layout["moves"][out.call(game_rng.draw, count)],
                    lambda: ir.Const(SKIP),
                )
                self._unseal(player)
                self._seal(player, out.hold(code), logged=False)
