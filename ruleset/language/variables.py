"""Declares vars, and reads the names of types."""

from interpreter.ir import NONE
from ruleset.diagnostics import suggestion
from ruleset.language import coerce, tree, types
from ruleset.language.expressions import ExpressionChecker
from ruleset.language.scope import Scope
from ruleset.language.types import Type
from ruleset.language.world import Field, Fields, FieldScope, World
from ruleset.spec import model
from ruleset.spec.names import fold
from ruleset.spec.text import Text


def named_type(world: World, name: Text) -> Type:
    known = {"int": types.INT, "bool": types.BOOL, "player": types.PLAYER}
    known |= {key: board.type for key, board in world.boards.items()}
    known |= {key: kind.type for key, kind in world.kinds.items()}
    known |= {key: types.enum_of(order) for key, order in world.enums.items() if key.isidentifier()}
    if fold(name) not in known:
        hint = suggestion(name, known, "write one of")
        raise name.error("unknown-name", f"`{name}` is not a type{hint}")
    return known[fold(name)]


def add_field(fields: Fields, name: Text, field: Field) -> None:
    if fold(name) in fields:
        raise name.error("duplicate", f"there is already a `{name}` here; choose another name")
    fields[fold(name)] = field


def read_var(
    checker: ExpressionChecker, name: Text, var: model.Var, scope: FieldScope, holders: range
) -> Field:
    world = checker.world
    if scope in ("item", "cell") and (extra := var.per or var.visible):
        raise extra.error("shape", f"each {scope} has this var, so it takes no `per` or `visible`")
    if var.visible and var.visible == "owner" and not var.per:
        raise var.visible.error("shape", "`visible: owner` needs `per: player`")
    start = checker.constant(var.start, Scope.of("a var's `start`")) if var.start else None
    type = _type(checker, name, var, start)
    hidden = var.visible not in (None, "all")
    if hidden and (type.kind in ("item", "zone") or type.kind == "int" and not var.range):
        message = "bots must guess a hidden var, so it needs a `range`, or a type such as an enum"
        raise name.error("shape", message)
    # Whether a hidden var is set would be one more secret, so it always is.
    never_none = hidden or type.kind == "bool" or var.range and start and start.value != NONE
    type = type.present if never_none else type.or_none
    if start is None and not type.optional:
        raise name.error("shape", f"`{name}` needs a `start`")
    value = coerce.stored(world, start, type, name) if start else coerce.nothing(name.span)
    if not isinstance(value, tree.Const):
        raise value.span.error("type", f"`{name}` cannot start with this")
    values = [value.value] * len(holders)
    field = Field(str(name), scope, type, holders.start, values, True, str(var.visible or "all"))
    world.vars.append(field)
    return field


def _type(checker: ExpressionChecker, name: Text, var: model.Var, start: tree.Const | None) -> Type:
    world = checker.world
    if var.range:
        if var.type and var.type != "int":
            raise var.type.error("shape", "only a number has a `range`")
        numbers = checker.formula(var.range, Scope.of("`range`"))
        ends = numbers.args if isinstance(numbers, tree.Apply) and numbers.op == "range" else ()
        fixed = ends and all(isinstance(end, tree.Const) for end in ends)
        if not (fixed or isinstance(numbers, tree.Constants)) or numbers.type.each.kind != "int":
            raise numbers.span.error("constant", "a range such as `0..10` is due here")
        return numbers.type.each
    if var.type:
        return named_type(world, var.type)
    if start is None or start.type.kind == "none":
        raise name.error(
            "shape", f"`{name}` starts as none, so it needs a `type`, such as `player`"
        )
    if start.type.kind == "enum":
        return types.enum_of(world.enum_with(start.type.values)[0])
    return types.INT if start.type.kind == "int" else start.type
