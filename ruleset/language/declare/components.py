"""Declares a spec's params and `components` in the `World`, where the checker finds them."""

from collections.abc import Mapping
from itertools import chain

from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, revealing, tables
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.declare import boards, items, outlines
from ruleset.language.declare.changes import Changes
from ruleset.language.declare.variables import add_field, kind_named, read_per, read_var
from ruleset.language.typed import types
from ruleset.language.typed.nodes import Const
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Kind, Pile, World, Zone
from ruleset.spec import model
from ruleset.spec.model.params import Value
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

MAX_PILES = 4096


def add_params(
    checker: ExpressionChecker, params: dict[Text, model.Param], values: Mapping[str, Value]
) -> None:
    for name, param in params.items():
        with checker.attempt([name, *param.options]):
            if name in values:
                _add_param(checker.world, name, param, values[name])


def _add_param(world: World, name: Text, param: model.Param, value: Value) -> None:
    if isinstance(value, str):
        options = [coerce.name_symbol(world, option, "an option") for option in param.options]
        world.enums[f"options of {name}"] = options
        node = Const(types.enum_of(options), name.span, 0, world.symbol(value))
    elif isinstance(value, bool):
        node = coerce.truth(value, name.span)
    else:
        node = coerce.number(value, name.span)
    world.values[world.declare(name, "a param")] = node


def add_enums(checker: ExpressionChecker, enums: dict[Text, list[Text]]) -> None:
    for name, values in enums.items():
        with checker.attempt([name, *values]):
            _add_enum(checker.world, name, values)


def _add_enum(world: World, name: Text, values: list[Text]) -> None:
    order: dict[int, Text] = {}
    for value in values:
        first = order.setdefault(coerce.name_symbol(world, value, "a value"), value)
        if first is not value:
            raise value.duplicate(first, f"`{value}` is in `{name}` twice")
    if not order:
        raise name.error(Code.SHAPE, "an enum needs at least one value")
    key = world.declare(name, "an enum")
    world.enums[key] = list(order)
    world.values[key] = coerce.constants(types.enum_of(order), order, name.span)


def add_components(
    checker: ExpressionChecker, spec: model.Components, values: Mapping[str, Value]
) -> None:
    """Declares zones and boards, then the items that start in them, and then the vars."""
    world = checker.world
    changes, known_errors = Changes(spec, values), len(checker.collector.errors)
    world.kinds = {fold(name): Kind(name) for name in spec.items}
    for name, zone in spec.zones.items():
        with checker.attempt([name]):
            _add_pile(checker, name, zone)
    for name, board in spec.boards.items():
        places = chain(board.graph or (), *(board.graph or {}).values())
        sites: list[model.Sites | model.Links] = [board, *board.parts.values()]
        fields = (key for own in sites for key in (*own.attrs, *own.vars))
        with checker.attempt([name, "grid", *places, *fields]):
            boards.add_board(checker, name, board)
    for name, listed in spec.items.items():
        for start in (listed.start, *(entry.start for entry in listed.list or ())):
            _refuse_start_with_several_keys(world, start)
        items.add_items(checker, world.kinds[fold(name)], listed, changes)
    if len(checker.collector.errors) == known_errors:  # An item with a mistake may be missing.
        changes.report_unknown_items(world, checker.collector)
    for name, listed in spec.items.items():
        kind = world.kinds[fold(name)]
        for key, var in listed.vars.items():
            with checker.attempt([key]):
                add_field(kind.fields, key, read_var(checker, key, var, "item", kind.items))
        for attr in listed.back:
            with checker.attempt():
                _put_on_back(kind, attr)
    for name, board in spec.boards.items():
        if built := world.boards.get(fold(name)):
            boards.add_fields(checker, built, board)
    for built in world.boards.values():
        with checker.attempt():
            outlines.add_pieces(world, built)
    for name, var in spec.vars.items():
        with checker.attempt([name]):
            _add_var(checker, name, var)


def _refuse_start_with_several_keys(world: World, start: Text | None) -> None:
    name = start.partition("[")[0] if start else ""
    pile = world.piles.get(fold(name))
    if start and pile and pile.keys and pile.keys.axes:
        message = f"`{name}` takes several keys, so nothing can start there; move items in `setup`"
        raise start.error(Code.SHAPE, message)


def _put_on_back(kind: Kind, name: Text) -> None:
    if fold(name) not in kind.fields:
        raise revealing.no_plain_attr(kind, name.span)
    field = kind.fields[fold(name)]
    if not revealing.is_plain_attr(field):
        is_var = field.changes and field.name != "owner"
        hint = "; for everyone to see a var, give it `visible: all`" if is_var else ""
        message = f"a back can show only {revealing.PLAIN_ATTR}, and `{name}` is not one"
        raise name.error(Code.TYPE, message + hint)
    field.on_back = True


def _add_pile(checker: ExpressionChecker, name: Text, zone: model.Zone) -> None:
    """Declares one entry of `zones`. With `per`, it makes a zone for each player or key."""
    world, (by_player, keys) = checker.world, read_per(checker, zone.per)
    kind, visible, first = kind_named(world, zone.of), str(zone.visible or "all"), len(world.zones)
    type = Type("zone", element=kind.type)
    names = [f"{name}[{key}]" for key in keys.names] if keys else [str(name)]
    zones = range(first, first + len(names) * (world.players if by_player else 1))
    if zones.stop > MAX_PILES:
        raise name.error(Code.LIMIT, f"the game would have more than {MAX_PILES:,} zones")
    pile = Pile(zones, type, by_player, zone.holds, keys)
    if by_player:
        if fold(name) in world.player_fields:
            raise name.error(
                Code.DUPLICATE, f"every player already has a `{name}`; choose another name"
            )
        seats = range(world.players)
        world.zones += (
            Zone(f"P{p + 1}.{one}", str(name), one, kind, visible, p)
            for p in seats
            for one in names
        )
    elif zone.visible and visible in ("owner", "others"):
        raise zone.visible.error(Code.SHAPE, f"`visible: {visible}` needs `per: player`")
    else:
        world.values[world.declare(name, "a zone")] = tables.read(pile, None, name.span)
        world.zones += (Zone(one, str(name), one, kind, visible) for one in names)
    world.piles[fold(name)] = pile


def _add_var(checker: ExpressionChecker, name: Text, var: model.Var) -> None:
    world, field = checker.world, read_var(checker, name, var)
    if field.scope == "game":
        world.values[world.declare(name, "a var")] = tables.read(field, None, name.span)
    elif fold(name) in world.piles:
        raise name.error(Code.DUPLICATE, f"`{name}` already names a zone")
    else:
        add_field(world.player_fields, name, field)
