"""What a program carries only for `validate` and `test`: a mark for each rule, and loaded dice.

Both live in the state, so a move that `ensure` only tries out leaves no mark.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple, get_args

from interpreter import ir
from interpreter.ir import Array
from interpreter.ir.program import Sort
from ruleset.compiler.core.layout import Layout
from ruleset.language.typed.nodes import Function
from ruleset.spec.text.source import Span

MAX_DICE = 100
SORTS: tuple[Sort, ...] = get_args(Sort)

RuleKind = Literal["statement", "action", "phase", "until", "ending"]
RuleKey = tuple[str, int, int]  # the same for every number of players and choice of params


class Mark(NamedTuple):
    """`slot` becomes 1 when the rule fires. It cannot before one of the rules in `after` has."""

    span: Span
    kind: RuleKind
    slot: Array
    after: set[RuleKey | None]


class Dice(NamedTuple):
    """A stack of what the next draws give. `sorts` index `SORTS`."""

    left: Array
    values: Array
    sorts: Array


class Probes:
    """Unless it is `wanted`, this adds nothing to a program."""

    def __init__(self, layout: Layout, wanted: bool) -> None:
        self._layout = layout
        self.marking = wanted
        self._muted = False
        self.marks: dict[RuleKey, Mark] = {}
        # The rule that the next one follows. A function stands for every place that calls it.
        self.last: RuleKey | Function | None = None
        self._before: dict[RuleKey | Function, set[RuleKey | Function | None]] = defaultdict(set)
        self.dice: Dice | None = None
        if wanted:
            self.dice = Dice(*(layout.slots([0] * size) for size in (1, MAX_DICE, MAX_DICE)))

    def mark(self, block: ir.Block, span: Span, kind: RuleKind) -> None:
        """It goes straight into the block, uncounted, so that the steps are those of real play."""
        if not self.marking or self._muted:
            return
        key = span.text.source.name, span.text.start, span.start
        if key not in self.marks:
            self.marks[key] = Mark(span, kind, self._layout.slots([0]), set())
        self._before[key].add(self.last)
        block.append(ir.Store(self.marks[key].slot, ir.FALSE, ir.TRUE))
        if kind != "until":
            self.last = key

    @contextmanager
    def under(self, block: ir.Block, span: Span, kind: RuleKind) -> Iterator[None]:
        """Marks a rule that stands by itself, and that the marks inside follow."""
        outer, self.last = self.last, None
        self.mark(block, span, kind)
        yield
        self.last = outer

    def called(self, function: Function) -> None:
        if self.marking:
            self._before[function].add(self.last)

    @contextmanager
    def inside(self, function: Function, marked: bool) -> Iterator[None]:
        """Surrounds a function's code. A dispatcher is not `marked`, since no designer wrote it."""
        outer = self.last, self._muted
        self.last, self._muted = function, not marked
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
