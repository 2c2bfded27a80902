"""Writes the flow of a game: the setup, each phase's turns, and the end."""

from collections.abc import Iterator
from contextlib import contextmanager

from interpreter import ir
from interpreter.ir import NONE
from interpreter.runtime.memory import Signal
from interpreter.runtime.rules import turns
from ruleset.compiler.core.drafts import Draft, Goto
from ruleset.compiler.core.lowering import Lowering
from ruleset.compiler.lower.repetitions import remember_position
from ruleset.diagnostics.codes import Code
from ruleset.language.typed import nodes as tree
from ruleset.language.typed.nodes import ME
from ruleset.spec.text.source import Span


class Flow:
    """Writes the flow when it is made. `roots` are its nodes, and `entries` begin the phases."""

    def __init__(self, out: Lowering, title: Span) -> None:
        self.out = out
        self.roots: list[Draft] = []
        self.title = title
        phases = out.rules.phases
        self.entries = [self.step("enter", p.name.span, str(p.name)) for p in phases]
        self.scoring = self.step("scoring", title)
        varies = tree.effects_of(out.rules.setup) & (tree.CHANCE | tree.DECIDES)
        is_fixed = not (varies or out.rules.upkeep.runs_abilities)
        out.layout.memory["has_fixed_setup"] = int(is_fixed and bool(out.rules.setup))
        with self.writing(self.step("setup", title)):
            out.run(out.rules.setup)
            out.add(Goto(self.entries[0]))
        for number, phase in enumerate(phases):
            with out.probes.under(self.entries[number].body, phase.name.span, "phase"):
                self.phase(number, phase)
        self.finish()

    def step(self, label: str, span: Span, phase: str | None = None) -> Draft:
        return Draft("step", label, self.out.site(span, "flow", label), self.out.frame, phase=phase)

    @contextmanager
    def writing(self, node: Draft) -> Iterator[None]:
        self.roots.append(node)
        self.out.env = {ME: self.out.get("current")}
        with self.out.into(node.body):
            yield

    def count_idle(self, phase: tree.Phase) -> None:
        """Writes the test of `limits.idle_turns`, which stops a game in which nobody decides."""
        out, limit = self.out, self.out.limits.idle_turns
        message = (
            f"{limit:,} turns have passed in `{phase.name}` with no decision; "
            "check its `until` and `next`, or raise `limits.idle_turns`"
        )
        out.put("idle", out.get("idle") + 1)
        out.check(out.get("idle") > limit, phase.name.span, Code.ENDLESS, message)

    def stop_if_ended(self, phase: int) -> None:
        """Writes a jump to the scoring, taken if a condition of `end.when` holds."""
        out = self.out

        def write() -> None:
            with out.metered(self.title, loops=False):
                for number, (name, test) in enumerate(out.rules.endings.items()):
                    with (
                        out.when(out.value(test)),
                        out.probes.under(out.block, name.span, "ending"),
                    ):
                        out.put("ending", number)
                        out.call(turns.end_phase)
                        out.add(ir.Return(ir.TRUE))

        ended = out.function("ended", 0, write)
        if names := [
            name for name, test in out.rules.endings.items() if tree.may_hold(test, phase)
        ]:
            with out.when(out.call(ended), " or ".join(names)):
                out.add(Goto(self.scoring))

    def phase(self, number: int, phase: tree.Phase) -> None:
        out, name, span = self.out, str(phase.name), phase.name.span
        turn, leave = self.step("turn", span, name), self.step("exit", span, name)
        with self.writing(self.entries[number]), out.metered(phase.name.span, loops=False):
            self.count_idle(phase)
            out.put("phase", number)
            out.put("round", 1)
            out.emit(Signal.PHASE, number)
            out.run(phase.enter)
            self.stop_if_ended(number)
            if phase.turn is not None:
                first = out.value(phase.first) if phase.first else out.get("next_player")
                self.next_turn(out.call(turns.begin_turns, first), turn, leave)
            else:
                out.add(Goto(leave))
        if phase.turn is not None:
            self.turns(number, phase, turn, leave)
        with self.writing(leave), out.metered(phase.name.span, loops=False):
            out.run(phase.exit)
            self.stop_if_ended(number)
            out.call(turns.end_phase)
            self.go_on(number, phase)

    def turns(self, number: int, phase: tree.Phase, turn: Draft, leave: Draft) -> None:
        out = self.out
        after = self.step("after", phase.name.span, str(phase.name))
        with self.writing(turn), out.metered(phase.name.span, loops=False):
            self.count_idle(phase)
            remember_position(out)
            out.call(turns.begin_turn)
            out.end_turn = [Goto(after)]
            out.run(phase.turn or ())
            out.add(Goto(after))
        with self.writing(after), out.metered(phase.name.span, loops=False):
            out.run(phase.after_turn)
            anyone = out.call(turns.finish_turn)
            self.stop_if_ended(number)
            if phase.until:
                with out.when(out.value(phase.until), phase.until.span.words):
                    out.probes.mark(out.block, phase.until.span, "until")
                    out.add(Goto(leave))
            if phase.once_each:
                with out.when(out.call(turns.all_have_played), "everyone has had a turn"):
                    out.add(Goto(leave))
            self.next_turn(anyone, turn, leave)

    def next_turn(self, anyone: ir.Expr, turn: Draft, leave: Draft) -> None:
        if self.out.world.eliminates:
            with self.out.when(anyone.eq(0), "no player is left"):
                self.out.add(Goto(leave))
        self.out.add(Goto(turn))

    def go_on(self, number: int, phase: tree.Phase) -> None:
        """Writes the jump to the next phase, with a branch for each value that `next` can have."""
        out, targets = self.out, [*self.entries, self.scoring]
        if phase.next is None:
            out.add(Goto(targets[number + 1]))
            return
        chosen = out.held(phase.next)
        *others, last = sorted(phase.next.type.values)
        guards = _guards(phase.next)
        for value in others:
            with out.when(chosen.eq(value), guards.get(value, f"next is {targets[value].phase}")):
                out.add(Goto(targets[value]))
        out.add(Goto(targets[last]))

    def finish(self) -> None:
        """Writes the scoring node, which ranks the players and finds the winners."""
        out, rules = self.out, self.out.rules
        end = Draft("end", "end", self.scoring.site, out.frame)
        with self.writing(self.scoring):
            with out.when(out.get("ending").eq(NONE)):
                out.put("ending", len(rules.endings))
            with out.counting(0, out.world.players) as (player, _):
                out.env[ME] = player
                for index, key in enumerate(rules.ranks.values()):
                    out.store(
                        out.layout["ranks"], player * len(rules.ranks) + index, out.value(key)
                    )
                if rules.wins:
                    won = ir.binary("<<", out.value(rules.wins), player)
                    out.put("winners", out.get("winners") + won)
            if rules.payoff:
                self.check_payoff(rules.payoff)
            if not rules.wins:
                out.call(turns.crown_winners)
            out.put("player", NONE)
            out.put("move_count", 0)
            out.add(Goto(end))
        self.roots.append(end)

    def check_payoff(self, payoff: tree.Payoff) -> None:
        out, (span, low, high, total) = self.out, payoff
        scores = out.local(0)
        for seat in range(out.world.players):
            score = out.layout["score"][seat]
            message = f"P{seat + 1}'s final score is outside this range"
            out.check(ir.select(score < low, 1, score > high), span, Code.RANGE, message)
            out.set(scores, scores + score)
        if total is not None:
            message = f"the final scores do not add up to the `total`, {total}"
            out.check(scores.ne(total), span, Code.RANGE, message)


def _guards(choice: tree.Expr) -> dict[int, str]:
    """Returns the label of the edge to each phase, if `next` has the form `a if test else b`."""
    match choice:
        case tree.Apply(op="if", args=(test, tree.Const(value=then), tree.Const(value=otherwise))):
            return {then: test.span.words, otherwise: f"not ({test.span.words})"}
    return {}
