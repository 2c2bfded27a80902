"""Checks the uses of defines.

A define declares no types. Its body is checked once for each signature, which is the types of the
arguments together with the values of those that are constants. The result is a `Function`, and
each use with that signature is either a call to it or an inlined copy of it.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.language.check import builtins, recursion, tables
from ruleset.language.check.context import Context, Instance
from ruleset.language.check.inlining import instantiate, should_inline
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes
from ruleset.language.typed.definitions import Define
from ruleset.language.typed.nodes import Const, Constants, Expr, Function, Table, Variable
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.size import Owner
from ruleset.language.typed.types import Type
from ruleset.spec.parse.error_collector import Halt
from ruleset.spec.text.source import Span


class Argument(NamedTuple):
    """One argument of a use of a define. A constant is built into the function, not passed."""

    signature: Hashable
    meaning: Variable | Expr  # what the param's name stands for in the body
    passed: nodes.Bindings  # the variable and the value that are passed in play, if any


def value(
    checker: Context,
    name: Syntax,
    written: tuple[Syntax, ...],
    scope: Scope,
    span: Span,
    like: Type | None,
) -> Expr:
    """Checks a use of a define in an expression."""
    define = _define(checker, name, written)
    if not define.has_value:
        raise _has_no_value(define, name.span)
    # `like` matters only if it is a phase or an action. Any other would add needless signatures.
    wanted = Type(like.kind) if like and like.kind in ("phase", "action") else None
    function, args = _function(checker, define, name, written, scope, True, wanted)
    if not should_inline(checker, function):
        effects = function.effects | nodes.effects_of(args)
        return nodes.Call(function.type, span, effects, function, args)
    copy = instantiate(checker, function, span)
    assert copy.value
    bindings = (*zip(copy.params, args, strict=True), *copy.value.bindings)
    return nodes.with_bindings(bindings, copy.value.value, span)


def statement(
    checker: Context, name: Syntax, written: tuple[Syntax, ...], scope: Scope, span: Span
) -> nodes.Stmt:
    """Checks a use of a define on a line of its own."""
    define = _define(checker, name, written)
    function, args = _function(checker, define, name, written, scope, False, None)
    effects = function.effects | nodes.effects_of(args)
    if not should_inline(checker, function):
        return nodes.Invoke(span, effects, function, args)
    copy = instantiate(checker, function, span)
    return nodes.Run(span, effects, tuple(zip(copy.params, args, strict=True)), copy.body)


def value_of(
    checker: Context,
    define: Define,
    scope: Scope,
    like: Type | None = None,
    allow_nested: bool = False,
) -> nodes.Inline:
    """Checks a body that has the shape of a formula: any `let` lines, then an expression."""
    lets = [checker.let(line, scope) for line in define.body[:-1]]
    last = checker.expression(define.body[-1].parts[0], scope, like, allow_nested)
    bindings = tuple((let.variable, let.value) for let in lets)
    return nodes.Inline(last.type, last.span, nodes.effects_of(lets, [last]), bindings, last)


@contextmanager
def inside(checker: Context, instance: Instance) -> Iterator[None]:
    """Records that a define's body is being checked, so that a recursive use can be recognised."""
    checker.instances.append(instance)
    try:
        yield
    finally:
        checker.instances.pop()


def _has_no_value(define: Define, use: Span) -> SpecError:
    """The error for a procedure that is used as a value, or for a value written like one."""
    last = define.body[-1] if define.body else None
    blocks = [part for part in last.parts if part.kind == "block"] if last else []
    lines = [*define.body, *(line for block in blocks for line in block.parts)]
    bare = [line.parts[0].kind for line in lines if line.kind == "bare"]
    if "BROKEN" in bare:
        return SpecError([])  # The line that could not be parsed has been reported.
    if last and last.kind == "if_chain" and {*bare} - {"call", "decision", "NAME"}:
        message = "an `if` statement gives no value; write one line, as in `a if test else b`"
        return last.span.error(Code.TYPE, message)
    message = f"`{define.name}` does things and has no value; put it on a line of its own"
    return use.error(Code.TYPE, message)


def _define(checker: Context, name: Syntax, written: tuple[Syntax, ...]) -> Define:
    define = checker.defines[name.word]
    if define is None:
        raise SpecError([])  # It could not be read, and that has been reported.
    if len(written) != len(define.params):
        hides = " (it hides the built-in of that name)" if name.word in builtins.FUNCTIONS else ""
        raise name.span.error(Code.CALL, f"your define is used as `{define.usage}`{hides}")
    checker.used_defines.add(name.word)
    return define


def _function(
    checker: Context,
    define: Define,
    name: Syntax,
    written: tuple[Syntax, ...],
    scope: Scope,
    has_value: bool,
    like: Type | None,
) -> tuple[Function, tuple[Expr, ...]]:
    """The function for this use, checked now if its signature is new, and what to pass to it."""
    values = [checker.expression_without_decision(arg, scope, allow_nested=True) for arg in written]
    args = [_argument(param, arg) for param, arg in zip(define.params, values, strict=True)]
    outer = next((one for one in reversed(checker.instances) if one.define is define), None)
    if outer:
        triples = zip(define.params, values, args, outer.arguments, strict=True)
        args = [_widened(checker, *triple) for triple in triples]
    signatures = tuple(arg.signature for arg in args)
    passed = [pair for arg in args for pair in arg.passed]
    settles = scope.as_one_line().settles
    setting = scope.has_me, settles, checker.stage
    key = id(define), signatures, setting, has_value, like, bool(outer)
    if key in checker.functions:
        function = checker.functions[key]
        if function.recursive:
            checker.has_forward_calls = True
            checker.recursed.add(function)
        checker.reach(0 if function.recursive else function.depth, name.span)
        return function, tuple(arg for _, arg in passed)

    def body_scope() -> Scope:
        """A scope for the body, which sees its params and `me` but not the caller's locals."""
        inner = Scope.of(scope.section, scope.has_me)
        inner = inner._replace(via=scope.via or name.span, settles=settles)
        for param, arg in zip(define.params, args, strict=True):
            inner.bind(param, arg.meaning)
        return inner

    def check_value() -> nodes.Inline:
        return value_of(checker, define, body_scope(), like, allow_nested=not outer)

    def base_types() -> Iterator[Type]:
        for case in recursion.base_cases(checker, define):
            try:
                yield value_of(checker, case, body_scope(), like).type
            except Halt:
                raise
            except SpecError:
                pass  # If the error is real, the check of the whole body will report it.

    params = tuple(variable for variable, _ in passed)
    function = Function(define.name, "define", params, scope.has_me, recursive=bool(outer))
    # Only a recursive function can be called before its own check is finished. So every cycle of
    # calls includes one, and `limits.depth` needs to count only the calls to those.
    if outer:
        checker.functions[key] = function
    try:
        with (
            checker.unit(function, Owner("define", define.name)),
            inside(checker, Instance(define, signatures)),
        ):
            if not has_value:
                function.body = checker.block(define.body, body_scope())
            elif outer:
                recursion.infer_result(checker, function, check_value, base_types())
            else:
                function.value = check_value()
                function.type = function.value.type
                function.by_position = nodes.by_position(function.value)
            function.effects = nodes.effects_of(function.code)
            if outer:
                _check_recursive(checker, function, name.span)
            checker.functions[key] = function
    except SpecError:
        checker.functions.pop(key, None)
        raise
    checker.reach(function.depth, name.span)
    return function, tuple(arg for _, arg in passed)


def _check_recursive(checker: Context, function: Function, use: Span) -> None:
    if function.value and function.effects & nodes.DECIDES:
        message = "a define that uses itself cannot both decide and give a value; keep it in a var"
        raise use.error(Code.EFFECT, message)
    # Whether the turn can end before the recursive call is known only once all effects are.
    if function in checker.recursed:
        checker.final_check(partial(recursion.refuse_endless, function))


def _argument(param: Span, arg: Expr) -> Argument:
    if isinstance(arg, Const):
        return Argument((arg.type, arg.value), arg, ())
    if isinstance(arg, Constants):
        return Argument((arg.type, arg.values), arg, ())
    if isinstance(arg, Table):
        passed, table = tables.pinned(arg)
        holder = arg.holder.value if isinstance(arg.holder, Const) else None
        return Argument((id(arg.of), arg.holder and arg.holder.type, holder), table, passed)
    return _variable(param, arg, arg.type)


def _variable(param: Span, arg: Expr, type: Type) -> Argument:
    variable = Variable(param.words, type, by_position=nodes.by_position(arg))
    return Argument((type, None, variable.by_position), variable, ((variable, arg),))


def _widened(
    checker: Context, param: Span, arg: Expr, exact: Argument, outer: Hashable
) -> Argument:
    """Widens an argument of a recursive use, so that deeper uses have the same signature.

    A constant stays a constant if it is the same as in the enclosing use, whose signature is
    `outer`.
    """
    if nodes.is_nested(arg):
        message = "a define that uses itself cannot be given a collection of collections"
        raise arg.span.error(Code.CALL, message)
    is_fixed = isinstance(arg, Const | Constants)
    is_empty = arg.type.single.kind == "none"
    if isinstance(arg, Table) or is_fixed and (is_empty or exact.signature == outer):
        return exact
    return _variable(param, arg, recursion.widened(checker.world, arg.type))
