"""Adds the instrumentation that only `validate` and `test` need.

Each rule gets a coverage mark, which is set when the rule runs. There is also a stack of dice, with
which a test fixes the results of chance. Both are in the state, so a move that `ensure` tries and
takes back leaves no mark.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Literal, NamedTuple, get_args

from interpreter import ir
from interpreter.ir import Array
from interpreter.ir.program import Sort
from ruleset.compiler.core.layout import Layout
from ruleset.compiler.core.tracing import TracePoint, Tracer
from ruleset.language.typed.nodes import Function
from ruleset.spec.text.source import Span

MAX_DICE = 100
SORTS: tuple[Sort, ...] = get_args(Sort)

RuleKind = Literal["statement", "action", "phase", "until", "ending"]
RuleKey = tuple[str, int, int]  # the same for every number of players and choice of params


class Mark(NamedTuple):
    """The coverage mark of one rule. `slot` becomes 1 when the rule runs.

    `after` has the rules that lead to this one, of which one must run first. It includes None if
    this rule can be reached without any.
    """

    span: Span
    kind: RuleKind
    slot: Array
    after: set[RuleKey | None]


class Dice(NamedTuple):
    """A stack of the values that the next draws will give.

    `left` is its height, and `sorts` has each value's sort as an index into `SORTS`.
    """

    left: Array
    values: Array
    sorts: Array


class Probes:
    """Allocates the marks and the dice. Unless `wanted` is true, it adds nothing to a program."""

    def __init__(self, layout: Layout, wanted: bool, tracer: Tracer | None = None) -> None:
        self._layout, self._tracer = layout, tracer
        self.marking = wanted
        self._muted = False
        self.marks: dict[RuleKey, Mark] = {}
        # The rule that the next one follows. A function stands for every place that calls it.
        self.last: RuleKey | Function | None = None
        self._before: dict[RuleKey | Function, set[RuleKey | Function | None]] = defaultdict(set)
        self.dice: Dice | None = None
        if wanted:
            self.dice = Dice(*(layout.slots([0] * size) for size in (1, MAX_DICE, MAX_DICE)))

    @property
    def tracer(self) -> Tracer | None:
        """The debugger's tracer, if there is one and a designer wrote the present code."""
        return None if self._muted else self._tracer

    def mark(self, block: ir.Block, span: Span, kind: RuleKind) -> None:
        """Writes the statement that sets a rule's mark.

        It is appended directly to the block, so that it costs no steps. A program with marks thus
        uses the same steps as one in real play.
        """
        if not self.marking or self._muted:
            return
        if self._tracer and kind != "statement":
            self._tracer.report(block, TracePoint(span, kind), {})
        key = span.text.source.name, span.text.start, span.start
        if key not in self.marks:
            self.marks[key] = Mark(span, kind, self._layout.slots([0]), set())
        self._before[key].add(self.last)
        block.append(ir.Store(self.marks[key].slot, ir.FALSE, ir.TRUE))
        if kind != "until":
            self.last = key

    @contextmanager
    def under(self, block: ir.Block, span: Span, kind: RuleKind) -> Iterator[None]:
        """Marks a rule that follows no other, such as an action. The rules inside follow it."""
        outer, self.last = self.last, None
        self.mark(block, span, kind)
        yield
        self.last = outer

    def called(self, function: Function) -> None:
        """Records that the function's first rule can follow the latest rule."""
        if self.marking:
            self._before[function].add(self.last)

    @contextmanager
    def inside(self, function: Function, marked: bool) -> Iterator[None]:
        """Surrounds a function's code. A dispatcher is not `marked`, since no designer wrote it."""
        outer = self.last, self._muted
        self.last, self._muted = function, not marked
        with self._tracer.scope(function) if self._tracer else nullcontext():
            yield
        self.last, self._muted = outer

    def finish(self) -> None:
        """Stops marking, and gives each mark the rules that it follows."""
        self.marking = False
        for key, mark in self.marks.items():
            pending, seen = list(self._before[key]), set()
            while pending:
                rule = pending.pop()
                if not isinstance(rule, Function):
                    mark.after.add(rule)
                elif rule not in seen:
                    seen.add(rule)
                    pending += self._before[rule]
