"""Compiles a game with tracing, and records the lines that some of its code runs."""

from array import array
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from interpreter.decode.views import spell
from interpreter.errors import Fault
from interpreter.execute.tracing import TracingMachine
from interpreter.ir import NONE
from interpreter.ir.program import Slots
from ruleset.api import Game
from ruleset.compiler.core.lowering import sort_of
from ruleset.compiler.core.tracing import TracePoint
from ruleset.engine.probe import Probe
from ruleset.language.check import coerce
from ruleset.language.syntax.syntax_errors import without_comments
from ruleset.language.typed.nodes import ME, Variable
from ruleset.language.typed.scope import Scope
from ruleset.spec.load.document import Document
from ruleset.spec.text.source import Span, Text

MOST_STEPS = 5000  # of one move, since an endless loop would fill the memory

Line = tuple[str, int]  # a file's name, and a line's number
Locals = Mapping[Variable, int]


class Step(NamedTuple):
    """A line that is about to run, or has just ended, with the state and the locals there."""

    point: TracePoint
    slots: Slots
    locals: Locals
    is_tried: bool = False  # whether the move is only being tried, to test its `ensure`

    @property
    def line(self) -> Line:
        return line_of(self.point.span)


def line_of(span: Span) -> Line:
    return span.region[:2]


class TracedGame(Probe):
    is_traced = True
    machine: TracingMachine

    def __init__(
        self, document: Document, players: int | Text | None, params: Mapping[str, object]
    ) -> None:
        super().__init__(document, players, params, "auto", drawing=True)
        self.machine = TracingMachine(self.program)
        self.game = Game.of(self)
        assert self.compiler.tracer
        self.points = self.compiler.tracer.points

    @contextmanager
    def recording(self, wanted: Callable[[TracePoint], bool]) -> Iterator[list[Step]]:
        """Gathers the steps of whatever runs inside.

        Those of a move that is only tried are dropped as soon as anything else runs, so they remain
        only at the end, where they may have met a fault.
        """
        steps: list[Step] = []

        def listen(report: Sequence[int], state: list[int]) -> None:
            is_tried, number, *values = report
            if not wanted(point := self.points[number]):
                return
            while steps and steps[-1].is_tried and (not is_tried or point.kind == "action"):
                steps.pop()
            if len(steps) < MOST_STEPS:
                own = dict(zip(point.variables, values, strict=True))
                steps.append(Step(point, array("i", state), own, bool(is_tried)))

        self.machine.listener = listen
        try:
            yield steps
        finally:
            self.machine.listener = None

    def lines_of_play(self, also: Container[Line]) -> Callable[[TracePoint], bool]:
        """Accepts the lines that do something. Those that work out a value run far too often."""
        return lambda point: not point.is_computed or bool(also) and line_of(point.span) in also

    def formula(self, code: str, slots: Slots, locals: Locals) -> Callable[[Slots], str]:
        """Compiles an expression for a position, whose `me` and locals then hold in any other.

        The result gives the value as a spec would write it. Raises `SpecError`.
        """
        me = locals.get(ME, self.program.read(slots, "player"))
        return self._formula(code, me != NONE, {**locals, ME: me})

    def condition(self, code: str) -> Callable[[Slots], bool]:
        """Compiles a condition, in which `me` is whoever decides, or last decided."""
        with self.compiler.checking() as checker:
            scope = Scope.of("a condition", has_me=True)
            coerce.condition(checker.formula(Text.alone(code, "<typed>"), scope))
        test = f"true if ({without_comments(code)}) else false"
        by_seat = [self._formula(test, True, {ME: seat}) for seat in range(self.players)]
        return lambda slots: by_seat[self._whose_move(slots)](slots) == "true"

    def _whose_move(self, slots: Slots) -> int:
        seats = (self.program.read(slots, name) for name in ("player", "current"))
        return next((seat for seat in seats if seat != NONE), 0)

    def _formula(self, code: str, has_me: bool, locals: Locals) -> Callable[[Slots], str]:
        span = Text.alone(code, "<typed>").span
        type, functions = self.compiler.expression(span, has_me, "the debugger", locals)
        snippet = self.machine.load_snippet(functions)

        def evaluate(slots: Slots) -> str:
            try:
                words = self.machine.run_snippet(snippet, slots).events
            except Fault as fault:
                return f"unknown, since {fault.site.message}"
            values = [spell(self.program, sort_of(type), word) for word in words]
            return values[0] if type.is_scalar else f"[{', '.join(values)}]"

        return evaluate

    def spelt(self, variable: Variable, value: int) -> str:
        return spell(self.program, sort_of(variable.type), value)
