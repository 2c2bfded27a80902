"""Adds the instrumentation that only the debugger needs: a report of each line as it runs.

A report is an `Emit` that begins with `TRACE`, and `interpreter.execute.tracing` takes it out of
the events. It costs no steps, so a traced game goes just as any other does.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from interpreter import ir
from interpreter.execute.tracing import TRACE
from ruleset.compiler.core.layout import Layout
from ruleset.language.typed import nodes
from ruleset.spec.text.source import Span

ABILITY = re.compile(r"(on|before|whenever) +[^\W\d]")

Env = Mapping[Any, object]


class TracePoint(NamedTuple):
    """A place whose report has the values of `variables`.

    `kind` is "line", "say", "pay", "trigger", "modifier", or a kind of rule. For a modifier,
    the variables are its holder, the value so far, and the holder of the stat.
    """

    span: Span
    kind: str
    variables: tuple[nodes.Variable, ...] = ()
    has_end: bool = False  # whether the line changes the state, and so has a second point after it
    is_end: bool = False  # whether this is that second point
    is_computed: bool = False  # whether the line is only a part of working out a value
    is_implied: bool = False  # whether the checker made the statement, as a part of another line

    @property
    def begins_a_line(self) -> bool:
        return not (self.is_end or self.is_implied)


class Tracer:
    def __init__(self, layout: Layout, actions: Iterable[nodes.Action]) -> None:
        self.points: list[TracePoint] = []
        self._quiet = layout["quiet"][0]  # It is above 0 while `ensure` tries a move.
        # `Lowering.env` keeps a variable after its block has ended, when it may have no value.
        self._in_scope = [nodes.ME]
        self._in_scope += (v for a in actions for v in (*a.params, *(pick for pick, _ in a.picks)))
        self._enclosing: list[nodes.Stmt] = []
        self._function: nodes.Function | None = None
        self._is_computing = False
        self._last_written: object = None  # the place of the last line that a designer wrote

    def report(self, block: ir.Block, point: TracePoint, env: Env) -> None:
        values = tuple(value for v in point.variables if isinstance(value := env[v], ir.Expr))
        block.append(ir.Emit((ir.Const(TRACE), self._quiet, ir.Const(len(self.points)), *values)))
        self.points.append(point._replace(is_computed=self._is_computing))

    @contextmanager
    def scope(
        self, function: nodes.Function | None = None, computing: bool = False
    ) -> Iterator[None]:
        """Surrounds a block, the code of a function, or statements that work out a value."""
        outer = len(self._in_scope), self._function, self._is_computing
        if function:
            self._in_scope += function.params
            self._function, self._is_computing = function, bool(function.value)
        self._is_computing |= computing
        yield
        del self._in_scope[outer[0] :]
        self._function, self._is_computing = outer[1:]

    @contextmanager
    def statement(self, block: ir.Block, node: nodes.Stmt, env: Env) -> Iterator[None]:
        """Surrounds the lowering of one statement."""
        is_jump = isinstance(node, nodes.Do) and node.op in ("break", "end_turn")
        has_end = isinstance(node, nodes.Assign | nodes.Do | nodes.Reset) and not is_jump
        if point := self._point(node, env):
            point = point._replace(has_end=has_end)
            self.report(block, point, env)
        self._enclosing.append(node)
        with self.scope():
            self._in_scope += [node.variable] if isinstance(node, nodes.For) else []
            self._in_scope += [v for v, _ in node.bindings] if isinstance(node, nodes.Run) else []
            yield
        self._enclosing.pop()
        self._in_scope += [node.variable] if isinstance(node, nodes.Let) else []
        if point and has_end:
            self.report(block, point._replace(is_end=True), env)

    def _point(self, node: nodes.Stmt, env: Env) -> TracePoint | None:
        outer = self._enclosing[-1] if self._enclosing else None
        if isinstance(outer, nodes.Modify) and self._function:
            return TracePoint(outer.span, "modifier", self._function.params[:3])
        if isinstance(node, nodes.Settle | nodes.Expire):
            return None
        named = (v for v in self._in_scope if v.name and isinstance(env.get(v), ir.Expr))
        variables = {v.name: v for v in named if v.type.is_scalar}
        point = TracePoint(node.span, _kind_of(node), tuple(variables.values()))
        is_repeated = _place(node.span) in (self._last_written, outer and _place(outer.span))
        is_unnamed = isinstance(node, nodes.Let) and not node.variable.name
        is_unnamed &= not node.effects & nodes.DECIDES
        if point.kind != "trigger" and (
            is_repeated or is_unnamed or ABILITY.match(node.span.whole)
        ):
            return point._replace(is_implied=True)
        self._last_written = _place(node.span)
        return point


def _place(span: Span) -> object:
    return span.text.source, span.text.start, span.start, span.end


def _kind_of(node: nodes.Stmt) -> str:
    if isinstance(node, nodes.Assign) and "=" not in node.span.whole:
        return "pay"
    return {nodes.TakeEffect: "trigger", nodes.Say: "say"}.get(type(node), "line")
