"""A game that is compiled with instrumentation, for `validate` and `test`."""

from collections.abc import Iterator, Mapping, Sequence

from interpreter.backends import Backend
from interpreter.decode.views import spell
from interpreter.errors import Fault
from interpreter.execute.machine import Machine
from interpreter.execute.runner import Engine
from interpreter.ir import LARGEST, NONE
from interpreter.ir.program import Position, Slots
from ruleset.compiler.build import Compiler
from ruleset.compiler.core.lowering import sort_of
from ruleset.compiler.core.probes import SORTS, RuleKey
from ruleset.diagnostics import Diagnostic, PlayError, SpecError, listing
from ruleset.diagnostics.codes import Code
from ruleset.engine import policy
from ruleset.engine.compiled import CompiledGame
from ruleset.engine.faults import play_error
from ruleset.engine.playthrough import Playthrough
from ruleset.language.syntax.parser import Syntax, parse_expression
from ruleset.language.typed import nodes
from ruleset.language.typed.world import MAX_ITEMS
from ruleset.spec import model
from ruleset.spec.load.document import Document
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.source import Source, Span, Text

SHOWN_VALUES = 6


class Probe(CompiledGame):
    """A game that records which rules fire, takes loaded dice, and can test its assertions.

    The assertions are the zones' `holds` and the spec's `invariants`. `most_steps` caps the spec's
    own `limits.steps`, and `capped` says whether it did. `drawing` is as for `Compiler`.
    """

    is_traced = False

    def __init__(
        self,
        document: Document,
        players: int | Text | None,
        params: Mapping[str, object],
        engine: Engine = policy.BRIEF_USE,
        most_steps: int = LARGEST,
        drawing: bool = False,
    ) -> None:
        self._most_steps, self._drawing = most_steps, drawing
        super().__init__(document, players, params, engine)
        self.marks = self.compiler.probes.marks
        # A modifier runs when its stat is read, which a test may do only in its `expect`.
        self.fired_in_expressions: set[RuleKey] = set()
        self._given: dict[tuple[Source, int], Backend] = {}  # compiled `given` code, by its place

    def _compile(self, spec: model.Spec, collector: ErrorCollector) -> Compiler:
        self.capped = spec.limits is not None and spec.limits.steps > self._most_steps
        if spec.limits and self.capped:
            limits = spec.limits.model_copy(update={"steps": self._most_steps})
            spec = spec.model_copy(update={"limits": limits})
        options = {"probing": True, "drawing": self._drawing, "tracing": self.is_traced}
        return Compiler(spec, self.players, self.params, collector, **options)

    def fired(self, slots: Slots) -> set[RuleKey]:
        """Returns the rules that have fired on the way to this state."""
        return {key for key, mark in self.marks.items() if slots[mark.slot.base or 0]}

    def arrange(
        self, seed: int, given: Sequence[Text], phase: str | None, dice: Sequence[nodes.Const]
    ) -> Position:
        """Runs a new game to its first decision. The dice apply from the end of the setup."""
        for code in (code for code in given if (code.source, code.start) not in self._given):
            functions = self.compiler.statements(code)
            self._given[code.source, code.start] = self.machine.load_snippet(functions)
        snippets = [self._given[code.source, code.start] for code in given]
        try:
            return self._arrange(seed, snippets, phase, False, lambda s: self._with_dice(s, dice))
        except Fault as fault:
            raise play_error(fault, seed, []) from None

    def load_dice(self, state: Playthrough, dice: Sequence[nodes.Const]) -> None:
        state.replace_slots(self._with_dice(state.slots, dice))

    def dice_left(self, slots: Slots) -> int:
        assert self.compiler.probes.dice
        return slots[self.compiler.probes.dice.left.base or 0]

    def _with_dice(self, slots: Slots, dice: Sequence[nodes.Const]) -> Slots:
        assert self.compiler.probes.dice
        left, values, sorts = (part.base or 0 for part in self.compiler.probes.dice)
        slots = slots[:]
        slots[left] = len(dice)
        for index, die in enumerate(reversed(dice)):
            slots[values + index], slots[sorts + index] = die.value, SORTS.index(sort_of(die.type))
        return slots

    def failed_assertions(
        self, slots: Slots, explain: bool = True, machine: Machine | None = None
    ) -> Iterator[Diagnostic]:
        """Yields each `holds` and invariant that is false.

        Raises `Fault` if one cannot be tested.
        """
        rules, program, number = self.rules, self.program, 0
        others = bool(rules.heuristic or rules.metrics or rules.strategies or rules.match_ups)
        while number < len(rules.holds) + len(rules.invariants) + others:
            if (found := (machine or self.machine).audit(slots, number)) == NONE:
                return
            number, item = divmod(found, MAX_ITEMS)
            if number < len(rules.holds):
                zone = program.zones[program.read(slots, "zone", item)].name
                message = f"`{program.items[item].id}` is in {zone}, and this is not true of it"
                code = rules.world.piles[list(rules.holds)[number]].holds
                assert code
                yield code.span.diagnostic(Code.HOLDS, message)
            else:
                label = list(rules.invariants)[number - len(rules.holds)]
                code = self.document.spec.invariants[label]
                named = "this invariant" if label == code else f"the invariant `{label}`"
                values = self.why_false(code.span, slots) if explain else ""
                yield code.span.diagnostic(Code.INVARIANT, f"{named} does not hold{values}")
            number += 1

    def check_assertions(self, state: Playthrough, prefer: int = 0) -> None:
        """Raises `PlayError` if an assertion is false.

        It names the one on line `prefer`, or else the first.
        """
        moves = (str(move) for move in state.history)
        try:
            broken = list(self.failed_assertions(state.slots))
        except Fault as fault:
            raise play_error(fault, state.seed, list(moves)) from None
        if broken:
            raise PlayError(min(broken, key=lambda b: b.line != prefer), state.seed, list(moves))

    def values(self, code: Span, slots: Slots) -> list[str]:
        """Returns an expression's value, or each entry of it, as a spec would write it."""
        return self._evaluate(code, slots)[1]

    def _evaluate(self, code: Span, slots: Slots) -> tuple[bool, list[str]]:
        """Returns whether the expression is a single value, and its values as text."""
        deciding = self.program.read(slots, "player") != NONE
        type, functions = self.compiler.expression(code, deciding, "a game that is over")
        after = self.machine.run_snippet(self.machine.load_snippet(functions), slots)
        self.fired_in_expressions |= self.fired(after.slots)
        return type.is_scalar, [spell(self.program, sort_of(type), word) for word in after.events]

    def why_false(self, code: Span, slots: Slots) -> str:
        """Returns the values of a false condition's parts, worded as the end of a message."""
        facts = list(dict.fromkeys(self._facts(parse_expression(code), slots)))
        return ": " + "; ".join(facts[:SHOWN_VALUES]) if facts else ""

    def _facts(self, syntax: Syntax, slots: Slots) -> Iterator[str]:
        parts = syntax.parts
        called = parts[0].word if syntax.kind == "call" and len(parts) == 2 else ""
        if syntax.kind in ("group", "negated", "both", "either"):
            for part in parts:
                if syntax.kind != "both" or self._shown(part.span, slots) != "true":
                    yield from self._facts(part, slots)
        elif syntax.kind == "comparison":
            for side in parts[::2]:
                yield from self._fact(side, slots)
        elif called in ("all", "any") and parts[1].kind == "comprehension":
            yield from self._examples(parts[1], called == "any", slots)
        else:
            yield from self._fact(parts[1] if called == "empty" else syntax, slots)

    def _fact(self, syntax: Syntax, slots: Slots) -> Iterator[str]:
        value = self._shown(syntax.span, slots)
        if value is not None and value != syntax.span.words:
            yield f"`{syntax.span.words}` is {value}"

    def _examples(self, comprehension: Syntax, passing: bool, slots: Slots) -> Iterator[str]:
        """Names the entries that make an `all` false, or an `any` true."""
        test, first = comprehension.parts[:2]
        name, text = first.parts[0].span.words, test.span.text
        sources = text[first.span.start : comprehension.span.end]
        condition = f"{'' if passing else 'not '}({text[test.span.start : test.span.end]})"
        found = self._shown(Text.alone(f"[{name} {sources}\n if {condition}]", "").span, slots)
        if found not in (None, "[]"):
            yield f"`{test.span.words}` is {str(passing).lower()} for {name} in {found}"

    def _shown(self, code: Span, slots: Slots) -> str | None:
        """Returns a part's value as text, or None if it has none by itself, as a phase's name."""
        try:
            single, words = self._evaluate(code, slots)
        except (SpecError, Fault):
            return None
        return words[0] if single else f"[{listing(words)}]"
