"""Checks stats: the reading of one, and the function that works it out.

A stat is never stored. Each reading calls its getter, which starts from the base and applies every
change, so a value cannot be stale and resampling has nothing to repair.

Stats are worked out in the order declared. A modifier of one stat reads that stat, and all later
ones, without their modifiers, so no getter can lead back to itself. `Stage` keeps track of that,
and a define is checked again for each stage that uses it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from interpreter.ir import LARGEST
from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, tables, trees
from ruleset.language.check.abilities import groups, lasting, modifiers
from ruleset.language.check.context import Context, Getter, Stage
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes, types
from ruleset.language.typed.abilities import OPERATORS, Stat
from ruleset.language.typed.nodes import Expr, Function, Stmt, Variable, apply
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.size import Owner
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Field
from ruleset.spec.text.source import Span

KINDS = ("int", "bool", "enum", "player")


@contextmanager
def _staged(checker: Context, stage: Stage) -> Iterator[None]:
    outer, checker.stage = checker.stage, stage
    try:
        yield
    finally:
        checker.stage = outer


def read(checker: Context, holder: Expr, name: Syntax, span: Span) -> Expr | None:
    """Checks `holder.name` if that names a stat, and otherwise gives None."""
    source = checker.abilities.source_of(holder.type) if checker.abilities.stats else None
    stat = source and source.stats.get(name.word)
    if not stat:
        return None
    if stat.index >= checker.stage.declared:
        if name.word in stat.source.fields:
            return None  # In a base, the name means the attr that the stat starts from.
        message = f"a stat can use only the stats above it, and `{stat.name}` is not one of those"
        raise name.span.error(Code.CYCLE, message)
    if stat.shape is None:
        raise SpecError([])  # Its base has a mistake, and that has been reported.
    return tables.read(stat.shape, coerce.present(holder), span)


def declare(checker: Context, stat: Stat) -> None:
    """Checks a stat's base, which gives the stat its type."""
    base = _base(checker, stat, Variable("it", stat.source.type), LARGEST)
    if stat.written.per and isinstance(base, nodes.Table):
        message = "this stat's base is a table already, so it needs no `per`"
        raise stat.written.per.error(Code.SHAPE, message)
    keys = base.keys if isinstance(base, nodes.Table) else stat.keys
    type = base.of.type if isinstance(base, nodes.Table) else base.type
    if type.kind not in KINDS:
        raise coerce.mismatch(base, "a number, a condition, a named value or a player")
    type = coerce.widened(checker.world, type)._replace(optional=type.optional)
    if code := stat.written.range:
        if type.kind != "int":
            raise code.error(Code.TYPE, "a `range` such as `0..10` goes with a number")
        type = coerce.fixed_range(checker.formula(code, Scope.of("`range`")))._replace(
            optional=type.optional
        )
    source = stat.source
    stat.shape = Field(str(stat.name), source.scope, type, source.holders.start, [], keys=keys)
    stat.shape.getter = partial(_reading, checker, stat)
    lasting.declare(checker, stat)
    _getter(checker, stat, LARGEST)


def _base(checker: Context, stat: Stat, it: Variable, modified: int) -> Expr:
    scope = Scope.of("a stat", has_me=True)
    if stat.source.scope != "player":
        scope.locals["it"] = it
    with _staged(checker, Stage(modified, stat.index)):
        base = checker.formula(stat.written.base, scope)
    modifiers.refuse_can(base)
    return base


def _reading(checker: Context, stat: Stat, holder: Expr, place: Expr | None, span: Span) -> Expr:
    modified = checker.stage.modified
    function = _getter(checker, stat, LARGEST if stat.index < modified else modified)
    args = (holder, place) if place else (holder,)
    effects = nodes.effects_of(args)
    return nodes.StatValue(function.type, span, effects, function, args, None, stat.index)


def _getter(checker: Context, stat: Stat, modified: int) -> Function:
    """The function that works out a stat, if only the first `modified` stats have modifiers."""
    if (stat, modified) not in checker.getters:
        assert stat.shape
        span, it = stat.name.span, Variable("it", stat.source.type)
        params = [it, Variable("", types.COUNTER)] if stat.shape.keys else [it]
        function = Function(stat.name, "engine", tuple(params), False, stat.shape.type)
        base = _base(checker, stat, it, modified)
        if isinstance(base, nodes.Table):
            base = coerce.entry(base, base.holder, trees.use(params[1], span), span)
        me = groups.controller(stat.source, trees.use(it, span))
        base = nodes.Inline(base.type, span, 0, ((nodes.ME, me),), base)
        checker.getters[stat, modified] = Getter(function, base)
    return checker.getters[stat, modified].function


def finish(checker: Context) -> None:
    """Checks the modifiers, and fills in every getter. All lasting changes are known by now."""
    done = 0
    while done < len(checker.getters):
        (stat, modified), (function, base) = list(checker.getters.items())[done]
        with checker.attempt(), checker.unit(function, Owner("", None)):
            trees.give(function, base)
            trees.give(function, _worked_out(checker, stat, function, base, modified == LARGEST))
        done += 1


def _worked_out(checker: Context, stat: Stat, getter: Function, base: Expr, modified: bool) -> Expr:
    span, type = stat.name.span, getter.type
    any_value = types.INT._replace(optional=type.optional) if type.kind == "int" else type
    result, args = Variable(str(stat.name), any_value, True), trees.uses(getter.params, span)
    steps: dict[str, list[Stmt]] = {}
    for operator in OPERATORS:
        steps[operator] = list(lasting.apply_all(stat, operator, result, args))
        with _staged(checker, Stage(stat.index, LARGEST)):
            steps[operator] += (
                modifiers.apply_all(checker, stat, operator, result, args) if modified else []
            )
    arithmetic = [*steps["+="], *steps["*="], *_clamp(result, type, span)]
    if type.optional and arithmetic:
        arithmetic = [trees.when(trees.test("there", trees.use(result, span)), arithmetic)]
    return trees.computed(result, [trees.let(result, base), *steps["="], *arithmetic], span)


def _clamp(result: Variable, type: Type, span: Span) -> Iterator[Stmt]:
    for op, bound in (("<", type.low), (">", type.high)):
        if type.kind == "int" and abs(bound) < LARGEST:
            limit = coerce.number(bound, span)
            is_past = apply(op, types.BOOL, span, trees.use(result, span), limit)
            yield trees.when(is_past, [trees.assign(result, limit)])
