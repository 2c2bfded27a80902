"""Checks the changes that statements make to a stat, and `reset`, which takes them away.

A lasting change is kept in a var of the stat's holder, with one var for each operator and duration
that the rules use. The var is `none` while there is no such change. Since they are ordinary vars,
views, saved games and the telling apart of copies need nothing more.
"""

from collections.abc import Iterator, Sequence

from interpreter.ir import NONE
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, trees
from ruleset.language.check.abilities import happenings
from ruleset.language.check.context import Context
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes, types
from ruleset.language.typed.abilities import Duration, Stat
from ruleset.language.typed.nodes import Expr, Read, Stmt, Variable, apply
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Field
from ruleset.spec.text.source import Span

NEUTRAL = {"+=": 0, "*=": 1}


def layer_of(operator: str) -> str:
    return "+=" if operator == "-=" else operator


def declare(checker: Context, stat: Stat) -> None:
    """Adds the vars for changes with no end, since a test may make one where no rule does."""
    assert stat.shape
    for operator in ("=", "+=") if stat.shape.type.kind == "int" else ("=",):
        _var(checker, stat, operator, None, stat.name.span)


def _var(checker: Context, stat: Stat, operator: str, until: Duration | None, at: Span) -> Field:
    if (operator, until) not in stat.lasting:
        if checker.abilities.closed:
            message = f"no rule changes `{stat.name}` in this way, so it cannot be done here"
            raise at.error(Code.ASSIGN, message)
        assert stat.shape
        shape, source, name = stat.shape, stat.source, f"{stat.name} {operator}"
        if until:
            whose = "" if until.seat is None else f"P{until.seat + 1}'s "
            name += f" until {whose}{until.event.name}"
        values = [NONE] * (len(source.holders) * shape.width)
        type = _value_type(shape.type).or_none
        var = Field(name, source.scope, type, shape.first, values, True, keys=shape.keys)
        var.lasting = True
        stat.lasting[operator, until] = source.fields[name] = var
        checker.world.vars.append(var)
    return stat.lasting[operator, until]


def _value_type(type: Type) -> Type:
    """The type of a stat's value before it is brought within its range."""
    return types.INT if type.kind == "int" else type.present


def operand(checker: Context, target: nodes.StatValue, op: str, value: Expr) -> Expr:
    """Fits the right side of an assignment to a stat."""
    if op != "=" and target.type.kind != "int":
        raise coerce.mismatch(target, f"a number, for `{op}`,")
    return coerce.stored(checker.world, value, _value_type(target.type), target.span.words)


def combined(op: str, old: Expr, value: Expr) -> Expr:
    return value if op == "=" else apply(op[0], types.INT, value.span, old, value)


def _entry(var: Field, args: Sequence[Expr]) -> Read:
    return Read(var.type, args[0].span, 0, var, *args)


def assignment(
    checker: Context,
    span: Span,
    target: nodes.StatValue,
    op: str,
    value: Expr,
    until: Syntax | None,
) -> Stmt:
    stat, value = checker.abilities.stats[target.stat], operand(checker, target, op, value)
    variables = [Variable("", node.type) for node in (*target.args, value)]
    *args, given = trees.uses(variables, span)

    def change(duration: Duration | None) -> Stmt:
        entry = _entry(_var(checker, stat, layer_of(op), duration, span), args)
        if op == "=":
            # A new value takes the place of any that has a duration.
            replaced = nodes.Reset(span, nodes.WRITES, tuple(args), stat.index, timed_sets=True)
            return trees.block(
                span, [replaced, nodes.Assign(span, nodes.WRITES, entry, given, None)]
            )
        neutral, total = coerce.number(NEUTRAL[layer_of(op)], span), Variable("", types.INT)
        old = trees.either(trees.test("there", entry), entry, neutral, types.INT)
        is_neutral = trees.test("==", trees.use(total, span), neutral)
        kept = trees.either(is_neutral, coerce.nothing(span), trees.use(total, span), entry.type)
        store = nodes.Assign(span, nodes.WRITES, entry, kept, None)
        return trees.block(span, [trees.let(total, combined(op, old, given)), store])

    durations = _durations(checker, until) if until else []
    statement, me = change(durations[0] if durations else None), trees.use(nodes.ME, span)
    for seat, duration in list(enumerate(durations))[1:]:
        is_mine = trees.test("==", me, nodes.Const(types.PLAYER, span, 0, seat))
        statement = trees.when(is_mine, [change(duration)], (statement,))
    bindings = tuple(zip(variables, (*target.args, value), strict=True))
    return nodes.Run(span, nodes.effects_of([statement, target, value]), bindings, (statement,))


def _durations(checker: Context, until: Syntax) -> list[Duration]:
    """The duration that an `until` names. For `my turn`, there is one for each seat."""
    (happening,) = until.parts
    event, names = happenings.read(checker, happening)
    if happening.parts[0].kind == "MY":
        return [Duration(event, seat) for seat in range(checker.world.players)]
    if names:
        message = "a duration is a time such as `turn ends`, or an event's name with no brackets"
        raise happening.span.error(Code.CALL, message)
    return [Duration(event)]


def apply_all(stat: Stat, operator: str, result: Variable, args: Sequence[Expr]) -> Iterator[Stmt]:
    """Makes the statements that apply a stat's lasting changes of one operator to `result`."""
    for (kept, _), var in stat.lasting.items():
        if kept == operator:
            entry = _entry(var, args)
            change = _entry(var, args)
            change.type = var.type.present
            changed = combined(operator, trees.use(result, entry.span), change)
            yield trees.when(trees.test("there", entry), [trees.assign(result, changed)])


def reset(checker: Context, syntax: Syntax, scope: Scope) -> Stmt:
    """Checks `reset holder.stat`, or `reset item` for all of an item's or a cell's changes."""
    world, span = checker.world, syntax.span
    target = coerce.as_item(world, checker.expression_without_decision(syntax.parts[0], scope))
    effects = nodes.WRITES | target.effects
    if isinstance(target, nodes.StatValue):
        return nodes.Reset(span, effects, target.args, target.stat)
    if isinstance(target, nodes.Table) and target.holder:
        for stat in (stat for stat in checker.abilities.stats if stat.shape is target.of):
            return nodes.Reset(span, effects, (target.holder,), stat.index)
    if target.type.kind not in ("item", "cell"):
        raise coerce.mismatch(target, "an item, a cell or a stat")
    return nodes.Reset(span, effects, (coerce.present(target),), None)
