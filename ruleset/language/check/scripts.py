"""Checks scripts, which are the effects and formulas that stand beside items and cells.

An attr that holds scripts stores a number for each item: which script is that item's. All the
scripts of one attr are behind one function, its dispatcher, which takes the item and chooses by
that number. Every `run card.effect` or `card.worth` is a call to the dispatcher, so the scripts are
checked and compiled once, however many places use them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ruleset.diagnostics import Diagnostic, SpecError
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, defines, members, operators, recursion
from ruleset.language.check.abilities import stats
from ruleset.language.check.context import Context, Instance
from ruleset.language.check.inlining import TINY
from ruleset.language.syntax.parser import Syntax, parse_abilities, parse_definition
from ruleset.language.typed import nodes, types
from ruleset.language.typed.definitions import Define, Script, Scripts
from ruleset.language.typed.nodes import Const, Expr, Function, Read, Stmt, Use, Variable, apply
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.size import Owner
from ruleset.language.typed.types import Type
from ruleset.spec.parse.error_collector import Halt
from ruleset.spec.text.names import NAME, fold
from ruleset.spec.text.source import Span, Text


def add(checker: Context, scripts: Scripts, name: Text, code: Text, each: dict[str, Const]) -> int:
    """Stores an item's code, and gives its number. Items with the same code share a number."""
    words = {fold(word) for word in NAME.findall(code)}
    given = {key: value for key, value in each.items() if key in words}
    alike = str(code), tuple((key, value.type, value.value) for key, value in given.items())
    if alike not in scripts.numbers:
        parse = parse_abilities if scripts.kind == "abilities" else parse_definition
        define = Define(name, scripts.params, parse(code, checker.collector))
        if scripts.kind == "formula" and not define.has_value:
            raise code.error(Code.TYPE, "a formula gives a value; declare this attr as an `effect`")
        scripts.numbers[alike] = len(scripts.codes)
        scripts.codes.append(Script(define, given))
        checker.world.script_count += 1
    return scripts.numbers[alike]


def attribute(checker: Context, syntax: Syntax, scope: Scope) -> Expr:
    """Checks `holder.name` or `holder.name(…)`.

    A formula becomes a call to its dispatcher. An effect, used as a value, is a condition that says
    whether the holder has one.
    """
    _, name, *written = syntax.parts
    holder = coerce.as_item(checker.world, checker.expression(syntax.parts[0], scope))
    node = stats.read(checker, holder, name, syntax.span) or members.attribute(
        checker.world, holder, name, syntax.span
    )
    is_call = syntax.kind == "attribute_call"
    if not (isinstance(node, Read) and (scripts := node.field.scripts)):
        if is_call:
            message = f"`{name.span.words}` is not a formula, so it takes no brackets"
            raise syntax.span.error(Code.CALL, message)
        return node
    if scripts.kind != "formula":
        if is_call:
            message = f"`{name.span.words}` is an effect, which has no value; put `run` before it"
            raise syntax.span.error(Code.CALL, message)
        return apply("there", types.BOOL, node.span, node)
    dispatcher, args = _dispatcher(checker, node, written, scope)
    effects = dispatcher.effects | nodes.effects_of(args)
    return nodes.Call(dispatcher.type, node.span, effects, dispatcher, args)


def run(checker: Context, syntax: Syntax, scope: Scope) -> Stmt:
    """Checks a `run` statement, which calls an effect's dispatcher."""
    span, (written,) = syntax.span, syntax.parts
    node = None
    if written.kind in ("attribute", "attribute_call"):
        holder = checker.expression_without_decision(written.parts[0], scope)
        node = members.attribute(checker.world, holder, written.parts[1], written.span)
    if not (isinstance(node, Read) and node.field.scripts and node.field.scripts.kind == "effect"):
        message = "`run` takes an effect of an item or a cell, as in `run card.effect`"
        raise written.span.error(Code.TYPE, message)
    dispatcher, args = _dispatcher(checker, node, list(written.parts[2:]), scope)
    # The dispatcher may be queued or half checked, so its effects may not be known yet.
    checker.has_forward_calls = True
    return nodes.Invoke(span, dispatcher.effects | nodes.effects_of(args), dispatcher, args)


def _dispatcher(
    checker: Context, node: Read, written: list[Syntax], scope: Scope
) -> tuple[Function, tuple[Expr, ...]]:
    """The attr's dispatcher, checked now if this is its first use, and what to pass to it."""
    field, holder, scripts = node.field, node.holder, node.field.scripts
    assert scripts and holder
    args = _arguments(checker, node, written, scope)
    checker.used_scripts.add(field)
    key = field, holder.type, scope.has_me, checker.stage
    if key not in checker.functions:
        params = (Variable("it", holder.type), *map(Variable, scripts.names, scripts.types))
        function = Function(scripts.name, scripts.kind, params, scope.has_me, field=field)
        with checker.unit(function, Owner("", None)):
            if scripts.kind == "formula":
                _check_formulas(checker, function, scope, node.span)
            else:
                # An effect can lead back to the action or define that runs it, so it must wait
                # until that is checked.
                checker.enqueue(partial(_check_effects, checker, function, scope))
            checker.functions[key] = function
    return checker.functions[key], (holder, *args)


def _arguments(checker: Context, node: Read, written: list[Syntax], scope: Scope) -> list[Expr]:
    """Checks the arguments of an effect or a formula. Its first use sets each param's type."""
    world, scripts = checker.world, node.field.scripts
    assert scripts and node.holder
    if len(written) != len(scripts.params):
        usage = Define(scripts.name, scripts.params, ()).usage
        message = f"this {scripts.kind} is used as `{node.holder.span.words}.{usage}`"
        raise node.span.error(Code.CALL, message)
    args = [checker.expression_without_decision(arg, scope) for arg in written]
    args = [coerce.as_item(world, coerce.plain(world, arg)) for arg in args]
    if not scripts.types:
        scripts.types.extend([_param_type(checker, arg) for arg in args])
        checker.first_uses[node.field] = node.span
    return list(map(partial(_fitted, checker), args, scripts.types, scripts.names))


def _param_type(checker: Context, first: Expr) -> Type:
    """The type of a param, given the first argument that is passed for it."""
    if first.type.single.kind in ("none", "map"):
        hint = "; the first use gives an argument its type, so give a var that has a `type`"
        raise coerce.mismatch(first, "a value or a collection", hint)
    if first.type.is_scalar:
        return coerce.widened(checker.world, first.type)
    return recursion.widened(checker.world, first.type)


def _fitted(checker: Context, arg: Expr, type: Type, name: str) -> Expr:
    """Fits an argument to the type of its param."""
    if type.is_scalar:
        return coerce.stored(checker.world, arg, type, name)
    arg = coerce.collection(checker.world, arg)
    if arg.type.high and types.unify(arg.type.each, type.each) != type.each:
        raise coerce.mismatch(arg, f"{type.describe()}, for `{name}`,")
    return arg


def _script(dispatcher: Function, script: Script, use: Scope) -> tuple[Function, Scope, Owner]:
    """An empty function for one script, and the scope in which to check its code."""
    params = tuple(Variable(param.name, param.type) for param in dispatcher.params)
    scope = Scope.of(use.section, use.has_me)
    scope.locals.update(script.given, it=params[0])
    for span, param in zip(script.define.params, params[1:], strict=True):
        scope.bind(span, param)
    name = script.define.name
    function = Function(name, "script", params, use.has_me, dispatcher=dispatcher)
    return function, scope, Owner("card", name, str(dispatcher.name))


def _forwarded(dispatcher: Function, span: Span) -> tuple[Expr, ...]:
    """The arguments with which a dispatcher calls a script, which are its own params."""
    return tuple(Use(param.type, span, 0, param) for param in dispatcher.params)


def _number(dispatcher: Function) -> Read:
    """An expression for the number of the script that `it` has."""
    field, span = dispatcher.field, dispatcher.name.span
    assert field
    return Read(field.type, span, 0, field, _forwarded(dispatcher, span)[0])


@contextmanager
def _naming_the_first_use(checker: Context, dispatcher: Function) -> Iterator[None]:
    """Adds the use that gave the params their types to each error on a line that has a param.

    That use may be the real mistake, as when it has its arguments in the wrong order.
    """
    params = {fold(param.name) for param in dispatcher.params[1:]}

    def explained(found: Diagnostic) -> Diagnostic:
        has_param = not params.isdisjoint(map(fold, NAME.findall(found.source)))
        if not (has_param and dispatcher.field and found.code in (Code.TYPE, Code.UNKNOWN_NAME)):
            return found
        use = checker.first_uses[dispatcher.field]
        place = use.diagnostic(found.code, "").place
        return found.adding(f" (the arguments have their types from `{use.words}` at {place})")

    errors, known = checker.collector.errors, len(checker.collector.errors)
    try:
        yield
    except Halt:
        raise
    except SpecError as error:
        raise SpecError(map(explained, error.diagnostics)) from None
    errors[known:] = map(explained, errors[known:])


def _check_effects(checker: Context, dispatcher: Function, use: Scope) -> None:
    """Checks each script of an effect, and makes the dispatcher's body."""
    number, arms = _number(dispatcher), []
    assert number.field.scripts
    for index, script in enumerate(number.field.scripts.codes):
        function, scope, owner = _script(dispatcher, script, use)
        with checker.unit(function, owner), _naming_the_first_use(checker, dispatcher):
            function.body = checker.block(script.define.body, scope)
            function.effects = nodes.effects_of(function.body)
        span = function.name.span
        test = apply("==", types.BOOL, span, number, coerce.number(index, span))
        call = nodes.Invoke(span, function.effects, function, _forwarded(dispatcher, span))
        arms.append((test, (call,)))
    dispatcher.effects = nodes.effects_of(*(body for _, body in arms))
    dispatcher.body = (nodes.Cases(number.span, dispatcher.effects, tuple(arms), (), number),)


def _check_formulas(checker: Context, dispatcher: Function, use: Scope, span: Span) -> None:
    """Checks each script of a formula, and makes the dispatcher's value.

    The scripts must give values of one type. For an item that has no script, the value is an empty
    collection, false or `none`, according to that type.
    """
    number, world = _number(dispatcher), checker.world
    assert number.field.scripts
    functions = [_formula(checker, dispatcher, s, use, span) for s in number.field.scripts.codes]
    if any(function.type.kind == "list" for function in functions):
        for function in functions:
            _convert(function, coerce.collection(world, _last(function)))
    lasts = [_last(function) for function in functions]
    try:
        type = operators.common_type(lasts) if lasts else types.NONE
    except SpecError as error:
        hint = f"; `{functions[0].name}` is the first to have a `{dispatcher.name}`"
        raise SpecError(found.adding(hint) for found in error.diagnostics) from None
    if type.kind == "map":
        raise coerce.mismatch(lasts[0], "a value or a collection")
    absent: Expr = coerce.nothing(span)
    if type.kind == "list":
        absent = coerce.constants(type.each, (), span)
    elif type.kind == "bool":
        absent = coerce.truth(False, span)
    elif number.type.optional:
        type = type.or_none
    chosen = apply("cases", type, span, number, absent, *map(_case, functions))
    if chosen.effects & nodes.DECIDES:
        values = (function.value for function in functions)
        culprit = next(value for value in values if value and value.effects & nodes.DECIDES)
        message = "a formula cannot ask for a decision; declare this attr as an `effect`"
        raise culprit.span.error(Code.EFFECT, message)
    dispatcher.value = nodes.Inline(type, span, chosen.effects, (), chosen)
    dispatcher.type, dispatcher.effects = type, chosen.effects


def _formula(
    checker: Context, dispatcher: Function, script: Script, use: Scope, span: Span
) -> Function:
    if any(instance.define is script.define for instance in checker.instances):
        message = f"the formula `{dispatcher.name}` is used inside itself, which is not allowed"
        raise span.error(Code.CYCLE, f"{message} even for another item; a define can use itself")
    function, scope, owner = _script(dispatcher, script, use)
    with (
        checker.unit(function, owner),
        defines.inside(checker, Instance(script.define, ())),
        _naming_the_first_use(checker, dispatcher),
    ):
        function.value = defines.value_of(checker, script.define, scope)
        _convert(function, coerce.plain(checker.world, _last(function)))
        function.effects = function.value.effects
    return function


def _last(function: Function) -> Expr:
    """The expression on a formula's last line, which gives its value."""
    assert function.value
    return function.value.value


def _convert(function: Function, last: Expr) -> None:
    """Replaces the function's last line by the same value in another form."""
    assert function.value
    function.value.value, function.value.type, function.type = last, last.type, last.type


def _case(function: Function) -> Expr:
    """The dispatcher's expression for one script: a call, or the script itself if it is tiny."""
    assert function.value and function.dispatcher
    last, args = _last(function), _forwarded(function.dispatcher, function.name.span)
    if isinstance(last, Const) and not function.value.bindings:
        return last
    if function.size > TINY:
        return nodes.Call(function.type, last.span, function.effects, function, args)
    bindings = (*zip(function.params, args, strict=True), *function.value.bindings)
    return nodes.with_bindings(bindings, last, last.span)
