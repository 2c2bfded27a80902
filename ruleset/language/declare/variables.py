"""Declares vars, and reads the `type`, `per` and `range` keys of a declaration."""

import math

from interpreter.ir import NONE
from ruleset.diagnostics import did_you_mean, nearest, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, tables
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.typed import nodes, types
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Field, Fields, FieldScope, Keys, Kind, World
from ruleset.spec import model
from ruleset.spec.text.names import NAME, fold
from ruleset.spec.text.source import Span, Text

MAX_ENTRIES = 100_000  # values in one var or attr, over all the players, items or cells with it
HOW_TO_HIDE = {
    "item": "it is seen with the item, so put that in a hidden zone; `all` shows it even there",
    "cell": "move it to the game's `vars`, with `per: [player, board]` and your board's name",
}


def named_type(world: World, name: Span, others: tuple[str, ...] = ()) -> Type:
    """Returns the type with this name. `others` are further words to suggest in an error."""
    known = {"int": types.INT, "bool": types.BOOL, "player": types.PLAYER}
    known |= {key: board.type for key, board in world.boards.items()}
    known |= {key: kind.type for key, kind in world.kinds.items()}
    known |= {key: types.enum_of(order) for key, order in world.enums.items() if key.isidentifier()}
    if fold(name.words) not in known:
        raise unknown_name(name, f"`{name.words}` is not a type", [*known, *others], "write one of")
    return known[fold(name.words)]


def kind_named(world: World, name: Text) -> Kind:
    if fold(name) not in world.kinds:
        raise unknown_name(name, f"`{name}` is not a kind of item", world.kinds, "the kinds are")
    return world.kinds[fold(name)]


def read_per(checker: ExpressionChecker, per: list[Text]) -> tuple[bool, Keys | None]:
    """Reads a `per`. Returns whether each player has a copy, and any other keys."""
    by_player = bool(per) and fold(per[0]) == "player"
    if (
        per
        and not by_player
        and _is_unknown_name(checker, per[0].span)
        and nearest(per[0], ["player"])
    ):
        found = per[0].diagnostic(Code.SHAPE, f"`{per[0]}` is not allowed here")
        checker.collector.add(did_you_mean(found, per[0], "player"))
        by_player = True
    return by_player, _read_axes(checker, per, by_player)


def _read_axes(checker: ExpressionChecker, per: list[Text], first: int = 0) -> Keys | None:
    """Reads the entries of a `per`, from the index `first` on, as the keys of one table."""
    if per[nodes.MOST_KEYS :]:
        message = "`per` takes three keys at most, as in `[player, suit, 1..9]`"
        raise per[nodes.MOST_KEYS].error(Code.SHAPE, message)
    axes = [read_keys(checker, code.span) for code in per[first:]]
    if math.prod(len(axis.values) for axis in axes) > MAX_ENTRIES:
        raise per[-1].error(Code.LIMIT, f"these keys have more than {MAX_ENTRIES:,} combinations")
    return tables.combined(axes) if axes else None


def _is_unknown_name(checker: ExpressionChecker, code: Span) -> bool:
    word = fold(code.words)
    known = (
        checker.world.values,
        checker.defines,
        ("players", "compass", "orthogonal", "diagonal"),
    )
    return bool(NAME.fullmatch(word)) and not any(word in names for names in known)


def read_keys(checker: ExpressionChecker, code: Span) -> Keys:
    """Reads the keys of a table: `player`, an enum, a board or a range."""
    world = checker.world
    if fold(code.words) == "player":
        return tables.keys_of(world, types.PLAYER, tuple(range(world.players)))
    if _is_unknown_name(checker, code):
        enums = (name for name in world.enums if name in world.values)
        message = f"`{code.words}` is not an enum"
        raise unknown_name(code, message, ["player", *enums], "write a range, or one of")
    node = checker.formula(code, Scope.of("`per`"))
    values = node.values if isinstance(node, nodes.Constants) else ()
    compact = values and max(values) - min(values) < MAX_ENTRIES
    if compact and node.type.each.kind in ("enum", "int", "player", "cell"):
        return tables.keys_of(world, node.type.each, tuple(dict.fromkeys(values)))
    raise code.error(
        Code.CONSTANT, "`per` takes `player`, an enum, a board or a range such as `1..6`"
    )


def refuse_too_many(name: Text, holders: int, keys: Keys | None) -> None:
    if keys and holders * len(keys.values) > MAX_ENTRIES:
        raise name.error(Code.LIMIT, f"`{name}` would have more than {MAX_ENTRIES:,} values")


def number_range(checker: ExpressionChecker, code: Text) -> Type:
    """Reads a constant `range` such as `0..10`, and returns the type of a number in it."""
    return coerce.fixed_range(checker.formula(code, Scope.of("`range`")))


def add_field(fields: Fields, name: Text, field: Field) -> None:
    if fold(name) in fields:
        raise name.error(Code.DUPLICATE, f"there is already a `{name}` here; choose another name")
    fields[fold(name)] = field


def read_var(
    checker: ExpressionChecker,
    name: Text,
    var: model.Var,
    scope: FieldScope = "game",
    holders: range = range(1),
) -> Field:
    """Declares a var, and returns its field.

    `holders` are the items or cells that each have a copy of the var. For such a var, `per` only
    gives the keys of a table. A var of the game is instead copied for each player if its `per`
    begins with `player`.
    """
    world = checker.world
    if scope == "game":
        by_player, keys = read_per(checker, var.per)
        scope, holders = ("player", range(world.players)) if by_player else (scope, holders)
    elif var.visible and (scope, var.visible) != ("item", "all"):
        message = (
            f"the var of each {scope} cannot be `visible: {var.visible}`: {HOW_TO_HIDE[scope]}"
        )
        raise var.visible.error(Code.SHAPE, message)
    else:
        keys = _read_axes(checker, var.per)
    refuse_too_many(name, len(holders), keys)
    if var.visible and var.visible in ("owner", "others") and scope != "player":
        raise var.visible.error(Code.SHAPE, f"`visible: {var.visible}` needs `per: player`")
    starts = _starts(checker, name, var.start, len(keys.values) if keys else 0)
    start = starts[0] if starts else None
    type = _type(checker, name, var, start)
    hidden = var.visible not in (None, "all")
    if hidden and (type.kind in ("item", "zone") or type.kind == "int" and not var.range):
        message = "bots must guess a hidden var, so it needs a `range`, or a type such as an enum"
        raise name.error(Code.SHAPE, message)
    # A hidden var is never none, because whether it is set would be one more secret to keep.
    never_none = hidden or type.kind == "bool" or var.range and start and start.value != NONE
    type = type.present if never_none else type.or_none
    if start is None and not type.optional:
        raise name.error(Code.SHAPE, f"`{name}` needs a `start`")
    values = []
    for written in starts or [coerce.nothing(name.span)]:
        value = coerce.stored(world, written, type, name) if starts else written
        if not isinstance(value, nodes.Const):
            raise value.span.error(Code.TYPE, f"`{name}` cannot start with this")
        values.append(value.value)
    visible = str(var.visible or "all")
    field = Field(str(name), scope, type, holders.start, [], True, visible, keys=keys)
    field.on_back = scope == "item" and bool(var.visible)
    field.values = values * (len(holders) * field.width // len(values))
    world.vars.append(field)
    return field


def _starts(
    checker: ExpressionChecker, name: Text, code: Text | None, width: int
) -> list[nodes.Const]:
    """Returns a var's first value. A table of this `width` may list one for each key."""
    scope = Scope.of("a var's `start`")
    if not (code and width and code.startswith("[")):
        return [checker.constant(code, scope)] if code else []
    listed = checker.formula(code, scope)
    if not isinstance(listed, nodes.Constants) or len(listed.values) != width:
        message = f"`{name}` has {width} keys, so give one value, or a list of {width} fixed ones"
        raise code.span.error(Code.CONSTANT, message)
    each = listed.type.each
    return [
        coerce.number(value, code.span)
        if each.kind == "int" and value != NONE
        else nodes.Const(each, code.span, 0, value)
        for value in listed.values
    ]


def _type(
    checker: ExpressionChecker, name: Text, var: model.Var, start: nodes.Const | None
) -> Type:
    """Returns a var's type, from its `range`, else its `type`, else its `start`."""
    world = checker.world
    if var.range:
        if var.type and var.type != "int":
            raise var.type.error(Code.SHAPE, "only a number has a `range`")
        return number_range(checker, var.range)
    if var.type:
        return named_type(world, var.type.span)
    if start is None or start.type.kind == "none":
        raise name.error(
            Code.SHAPE, f"`{name}` starts as none, so it needs a `type`, such as `player`"
        )
    if start.type.kind == "enum":
        return types.enum_of(world.enum_with(start.type.values)[0])
    return types.INT if start.type.kind == "int" else start.type
