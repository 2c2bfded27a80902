"""Short ways to make the nodes of the code that no designer writes."""

import math
from collections.abc import Callable, Iterable

from ruleset.language.check import coerce
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Body, Expr, Function, Stmt, Variable, apply, effects_of
from ruleset.language.typed.types import Type
from ruleset.spec.text.source import Span


def use(variable: Variable, span: Span) -> Expr:
    return nodes.Use(variable.type, span, 0, variable)


def uses(variables: Iterable[Variable], span: Span) -> tuple[Expr, ...]:
    return tuple(use(variable, span) for variable in variables)


def let(variable: Variable, value: Expr) -> Stmt:
    return nodes.Let(value.span, value.effects, variable, value)


def assign(variable: Variable, value: Expr) -> Stmt:
    """Gives a local another value. The state stays as it is, so this has no effect of its own."""
    return nodes.Assign(value.span, value.effects, use(variable, value.span), value, None)


def test(op: str, *args: Expr) -> Expr:
    return apply(op, types.BOOL, args[0].span, *args)


def every(tests: Iterable[Expr], span: Span) -> Expr:
    parts = tuple(tests)
    if len(parts) == 1:
        return parts[0]
    return apply("and", types.BOOL, span, *parts) if parts else coerce.truth(True, span)


def either(condition: Expr, then: Expr, otherwise: Expr, type: Type) -> Expr:
    return apply("if", type, condition.span, condition, then, otherwise)


def listing(value: Expr) -> Expr:
    """A collection that has only this value."""
    if isinstance(value, nodes.Const):
        return coerce.constants(value.type, [value.value], value.span)
    return apply("list", types.list_of(value.type, 1), value.span, value)


def entry_of(source: Expr) -> tuple[nodes.Clause, Expr]:
    """A `for` over a collection, and a use of its variable."""
    variable = Variable("", source.type.each)
    return nodes.Clause(variable, source), use(variable, source.span)


def collected(
    element: Expr, *parts: nodes.Clause | Expr, key: Expr | None = None, most: int | None = None
) -> Expr:
    """A comprehension. A part that is not a `for` is an `if`."""
    clauses = tuple(p if isinstance(p, nodes.Clause) else nodes.Clause(None, p) for p in parts)
    bound = math.prod(source.type.high for variable, source in clauses if variable)
    type = types.list_of(element.type, bound if most is None else min(bound, most))
    effects = effects_of([element, key], (clause.value for clause in clauses))
    return nodes.Comprehension(type, element.span, effects, element, clauses, key)


def named(value: Expr, code: Callable[[Expr], Expr]) -> Expr:
    """An expression that works a value out once, and then uses it in `code`."""
    if isinstance(value, nodes.Const | nodes.Constants | nodes.Use):
        return code(value)
    variable = Variable("", value.type)
    inner = code(use(variable, value.span))
    return nodes.with_bindings(((variable, value),), inner, inner.span)


def when(condition: Expr, then: Iterable[Stmt], otherwise: Body = ()) -> Stmt:
    body = tuple(then)
    effects = effects_of([condition], body, otherwise)
    return nodes.If(condition.span, effects, ((condition, body),), otherwise)


def each(variable: Variable, source: Expr, statements: Iterable[Stmt]) -> Stmt:
    body = tuple(statements)
    return nodes.For(source.span, effects_of([source], body), variable, source, body)


def block(span: Span, statements: Iterable[Stmt]) -> Stmt:
    body = tuple(statements)
    return nodes.Run(span, effects_of(body), (), body)


def call(function: Function, span: Span, *args: Expr, me: Expr | None = None) -> Expr:
    return nodes.Call(function.type, span, function.effects | effects_of(args), function, args, me)


def invoke(function: Function, span: Span, *args: Expr, me: Expr | None = None) -> Stmt:
    return nodes.Invoke(span, function.effects | effects_of(args), function, args, me)


def computed(result: Variable, statements: Iterable[Stmt], span: Span) -> Expr:
    """An expression that runs statements which change only locals, and then gives `result`."""
    return nodes.Computed(result.type, span, 0, tuple(statements), use(result, span))


def give(function: Function, value: Expr) -> None:
    """Makes `value` the function's code."""
    function.value = nodes.Inline(function.type, value.span, value.effects, (), value)
    function.effects = value.effects


def fill(function: Function, statements: Iterable[Stmt]) -> None:
    function.body = tuple(statements)
    function.effects |= effects_of(function.body)


def whose_turn(span: Span) -> Expr:
    """The player whose turn it is or last was. Before any turn, it is `next_player`."""
    return apply("whose_turn", types.PLAYER, span)
