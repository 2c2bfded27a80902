"""Checks `raise`, and makes the function through which each event happens."""

from collections.abc import Sequence
from functools import partial

from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, trees
from ruleset.language.check.abilities import happenings, replacements, triggers
from ruleset.language.check.context import Context
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes, types
from ruleset.language.typed.abilities import Event
from ruleset.language.typed.nodes import Expr, Function, Stmt, Variable
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.size import Owner
from ruleset.language.typed.types import Type
from ruleset.spec.text.names import fold


def raise_event(checker: Context, syntax: Syntax, scope: Scope) -> Stmt:
    world, span = checker.world, syntax.span
    name, *written = syntax.parts[0].parts or syntax.parts
    event = happenings.declared(checker, name)
    if len(written) != len(event.params):
        raise span.error(Code.CALL, f"this event is raised as `{event.usage}`")
    if checker.abilities.closed and not event.function:
        raise span.error(Code.CALL, f"no rule raises `{event.name}`, so it cannot be raised here")
    args = [coerce.as_item(world, checker.expression_without_decision(a, scope)) for a in written]
    if event.types is None:
        event.types = list(map(partial(_param_type, checker), event.params, args))
    args = list(map(partial(coerce.stored, world), args, event.types, event.params))
    me = None if scope.has_me else trees.whose_turn(span)
    checker.has_forward_calls = True  # The function may be queued, with its effects still unknown.
    return trees.invoke(function_of(checker, event), span, *args, me=me)


def _param_type(checker: Context, name: str, first: Expr) -> Type:
    """The type of an event's param, which comes from the first argument that is passed for it."""
    world = checker.world
    if first.type.kind == "none" and fold(name) in world.kinds:
        return world.kinds[fold(name)].type.or_none
    if first.type.kind == "none" or not first.type.is_scalar:
        hint = "; the first `raise` gives an argument its type, so give a var that has a `type`"
        raise coerce.mismatch(first, "one value, or a zone,", hint if first.type.is_scalar else "")
    return coerce.widened(world, first.type)


def function_of(checker: Context, event: Event) -> Function:
    """The function that makes an event happen. Its abilities are checked when it is first used."""
    if event.function is None:
        assert event.types is not None
        pairs = zip(event.params, event.types, strict=True)
        params = tuple(Variable(name, type, assignable=True) for name, type in pairs)
        event.function = Function(event.name, "engine", params, True, effects=nodes.WRITES)
        event.function.limit = "events" if event.written else None
        with checker.unit(event.function, Owner("", None)):
            # An ability can offer the action that raises the event, so it waits until that is done.
            checker.enqueue(partial(_check, checker, event, event.function))
    return event.function


def _scope(event: Event, args: Sequence[Variable]) -> Scope:
    scope = Scope.of("an event", has_me=True)
    scope.locals.update(zip(map(fold, event.params), args, strict=True))
    return scope


def _check(checker: Context, event: Event, function: Function) -> None:
    span, written = event.name.span, event.written
    args, happens = trees.uses(function.params, span), Variable("", types.BOOL, assignable=True)

    def holds(params: Sequence[Variable]) -> Expr:
        with checker.attempt():
            if written and written.when:
                return coerce.condition(checker.formula(written.when, _scope(event, params)))
        return coerce.truth(True, span)

    before = list(replacements.run_all(checker, event, function.params, happens, holds))
    steps = [nodes.Expire(span, nodes.WRITES, event.name, args[:1])]
    does = [trees.invoke(_body_function(checker, event, function), span, *args)] if written else []
    after = triggers.queue_all(checker, event, args, span)
    happening = trees.when(trees.use(happens, span), [*does, *steps * ends_first(event), *after])
    trees.fill(function, [trees.let(happens, holds(function.params)), *before, happening])


def ends_first(event: Event) -> bool:
    """Whether the changes that last until the event end as it happens, and not after it settles."""
    return bool(event.written or event.zones) or event.name.endswith("begins")


def _body_function(checker: Context, event: Event, raising: Function) -> Function:
    """The function that has a declared event's own `say` and `do`."""
    assert event.written
    params = tuple(Variable(param.name, param.type) for param in raising.params)
    function, scope = Function(event.name, "define", params, True), _scope(event, params)
    with checker.unit(function, Owner("event", event.name)):
        told = []
        with checker.attempt():
            told += [checker.sentence(event.written.say.span, scope)] if event.written.say else []
        trees.fill(function, [*told, *checker.program(event.written.do, scope)])
    return function
