"""Checks `holder.name` and `holder[index]`."""

from ruleset.diagnostics import unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, pieces, sites, tables
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import types
from ruleset.language.typed.cards import id_field
from ruleset.language.typed.nodes import Expr, Table, Use, apply
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Fields, Kind, World
from ruleset.spec.text.source import Span


def attribute(world: World, holder: Expr, name: Syntax, span: Span) -> Expr:
    holder = coerce.as_item(world, holder)
    word, type = name.word, holder.type
    if isinstance(holder, Use) and holder.pick is None and word in holder.variable.picks:
        return Use(holder.variable.picks[word], span, 0, holder.variable, word)
    if type.kind in ("placement", "feature"):
        return pieces.member(world, holder, name, span)
    if type.kind == "enum" and (kind := _kind_with_ids(world, type)):
        # All the copies of an id have the same attrs, so any of them can answer for it.
        if word in kind.fields and not kind.fields[word].changes:
            return tables.read(kind.fields[word], _first_copy(world, kind, holder), span)
        if word in kind.fields:
            message = f"`{holder.span.words}` is an id, and each copy has its own `{word}`"
            raise name.span.error(Code.TYPE, f"{message}; find a copy in a zone, and ask that")
    fields = _fields(world, type)
    if word in fields:
        return tables.read(fields[word], coerce.present(holder), span)
    if type.kind == "item" and _is_printed(world.kind_of(type), word):
        message = f"`{word}` is for people to read, and no rule can use it"
        remedy = "compare the item with an id" if word == "name" else "give the attr another type"
        raise name.span.error(Code.TYPE, f"{message}; {remedy}")
    others = list(holder.variable.picks) if isinstance(holder, Use) else []
    if type.kind == "player":
        others = [key for key, pile in world.piles.items() if pile.per_player]
        if word in others:
            return tables.read(world.piles[word], coerce.present(holder), span)
        if word in world.own_items:
            return tables.read(world.own_items[word], coerce.present(holder), span)
        others += world.own_items
    if word in (placed := _on_boards(world, holder, span)):
        return placed[word]()
    others += placed
    hint = ""
    if type.is_place and type.element and word in world.kind_of(type.each).fields:
        hint = f"; for its top item's, write `top({holder.span.words}).{word}`"
    if isinstance(holder, Table) and word in holder.keys.names:
        hint = f"; write `{holder.span.words}[{word}]`"
    what = f"`{holder.span.words}` is {type.describe()}"
    choices = [] if hint else [*(key for key in fields if not fields[key].lasting), *others]
    raise unknown_name(name.span, f"{what}, which has no `{word}`{hint}", choices, "it has")


def _is_printed(kind: Kind, word: str) -> bool:
    return word == "name" or "id" in kind.fields and word in id_field(kind).printed_attrs


def _kind_with_ids(world: World, type: Type) -> Kind | None:
    """The kind whose ids include all of these values, if there is one."""
    kinds = (kind for kind in world.kinds.values() if type.values and "id" in kind.fields)
    kind = next((k for k in kinds if type.values <= k.fields["id"].type.values), None)
    return kind if all(map(world.copies.get, type.values)) else None


def _first_copy(world: World, kind: Kind, id: Expr) -> Expr:
    """Looks up the first item that has an id."""
    ids, span = sorted(id.type.values), id.span
    order = coerce.constants(id.type.present, ids, span)
    items = coerce.constants(kind.type, (world.copies[one][0] for one in ids), span)
    place = apply("key", types.between(0, len(ids) - 1), span, coerce.present(id), order)
    return coerce.present(apply("nth", kind.type.or_none, span, items, place))


def _on_boards(world: World, holder: Expr, span: Span) -> sites.Members:
    if holder.type.single.kind == "cell":
        return (sites.of_site if holder.type.is_scalar else sites.of_sites)(world, holder, span)
    find = {"player": sites.of_player, "item": sites.of_item}.get(holder.type.kind)
    return find(world, holder, span) if find else {}


def _fields(world: World, type: Type) -> Fields:
    match type.kind:
        case "player":
            return world.player_fields
        case "item":
            return world.kind_of(type).fields
        case "cell":
            return world.board_of(type).fields
    return {}


def index(world: World, holder: Expr, key: Expr, span: Span) -> Expr:
    if isinstance(holder, Table) and holder.keys.axes:
        return tables.row(world, holder, key, span)
    if isinstance(holder, Table):
        return coerce.entry(holder, holder.holder, tables.place_of(world, holder, key), span)
    if holder.type.kind == "map":
        if (key.type.kind, key.type.name) != ("cell", holder.type.name):
            raise coerce.mismatch(key, f"a cell of {holder.type.name}")
        return apply("lookup", holder.type.each, span, holder, coerce.present(key))
    members = coerce.collection(world, holder)
    return apply("nth", members.type.entry, span, members, coerce.expect(key, "int"))
