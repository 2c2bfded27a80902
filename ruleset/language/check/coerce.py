"""Fits an expression to the place where it is used, or says why it does not fit."""

from collections.abc import Iterable

from interpreter.ir import NONE
from ruleset.diagnostics import SpecError, listing
from ruleset.diagnostics.codes import Code
from ruleset.language.typed import types
from ruleset.language.typed.cards import ReferenceField, SetField
from ruleset.language.typed.nodes import (
    Apply,
    Clause,
    Comprehension,
    Const,
    Constants,
    Expr,
    Read,
    Table,
    Use,
    Variable,
    apply,
)
from ruleset.language.typed.types import Kind, Type
from ruleset.language.typed.world import Board, Pile, World
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text


def number(value: int, span: Span) -> Const:
    return Const(types.between(value, value), span, 0, value)


def truth(value: bool, span: Span) -> Const:
    return Const(types.BOOL, span, 0, int(value))


def symbol(value: int, span: Span) -> Const:
    return Const(types.enum_of([value]), span, 0, value)


def name_symbol(world: World, name: Text, what: str) -> int:
    """Declares an enum value or an id. Several enums may share one."""
    known = world.values.get(fold(name))
    value = world.symbol(name)
    if not (isinstance(known, Const) and known.type == types.enum_of([value])):
        world.values[world.declare(name, what)] = symbol(value, name.span)
    return value


def nothing(span: Span) -> Const:
    return Const(types.NONE, span, 0, NONE)


def constants(element: Type, values: Iterable[int], span: Span) -> Constants:
    values = tuple(values)
    return Constants(types.list_of(element, len(values)), span, 0, values)


def as_numerals(world: World, node: Expr, beside: Type) -> Expr:
    """Turns numbers into an enum's values, if they are used with one such as `[A, 2, 3]`.

    `beside` is the type that the node is used with. Any other node is returned unchanged.
    """
    if beside.kind != "enum" or not isinstance(node, Const | Constants):
        return node
    type, numbers = (
        (node.type, (node.value,)) if isinstance(node, Const) else (node.type.each, node.values)
    )
    values = [world.symbol_ids.get(str(number), NONE) for number in numbers]
    if type.kind != "int" or not values or NONE in values:
        return node
    if isinstance(node, Const):
        return symbol(values[0], node.span)
    return constants(types.enum_of(values), values, node.span)


def mismatch(node: Expr, wanted: str, hint: str = "") -> SpecError:
    """The error for an expression of the wrong type."""
    found = node.type.describe()
    if is_set(node):
        found, hint = "a set", f"; ask what is in it, as in `… in {node.span.words}`"
    elif isinstance(node, Table):
        hint = f"; name a key, as in `{node.span.words}[{node.keys.names[0]}]`"
    return node.span.error(
        Code.TYPE, f"{wanted} is due here, but `{node.span.words}` is {found}{hint}"
    )


def present(node: Expr) -> Expr:
    """Wraps a value that may be `none` in a check that faults during play if it is."""
    return apply("need", node.type.present, node.span, node) if node.type.optional else node


def expect(node: Expr, kind: Kind) -> Expr:
    """Requires a value of this kind that is not `none`."""
    if node.type.kind != kind:
        raise mismatch(node, types.WORDS[kind])
    return present(node)


def condition(node: Expr) -> Expr:
    """Fits a value to a place that needs true or false.

    A value that may be `none` counts as true when it is not `none`. Numbers, zones and cells are
    refused, because a reader could take them to mean "not zero" or "not empty".
    """
    kind = node.type.kind
    if kind == "bool":
        return present(node)
    if node.type.optional and kind not in ("int", "none", "zone", "cell"):
        return apply("there", types.BOOL, node.span, node)
    hint = ""
    if kind == "int":
        hint = f"; compare it, as in `{node.span.words} > 0`"
    elif kind == "list" and node.type.each.kind == "bool":
        hint = "; join them with `and` or `or`, or use `all(…)` or `any(…)`"
    elif node.type.is_place or kind == "list":
        there = f"`{node.span.words} != none`, or for its items " if node.type.optional else ""
        hint = f"; ask {there}`not empty({node.span.words})`"
    raise mismatch(node, "a condition", hint)


def place(node: Expr) -> Expr:
    """Requires a zone, or a cell that can hold items."""
    if not node.type.is_place:
        raise mismatch(node, "a zone or a cell")
    if node.type.element is None:
        message = f"`{node.span.words}` holds no items; say what its board holds, with `of`"
        raise node.span.error(Code.TYPE, message)
    return present(node)


def contents(world: World, node: Expr) -> Expr:
    """Requires a zone or a cell whose items are to be read.

    A shape is kept in the first cell that it covers, so each other cell under it stands for that.
    """
    node = place(node)
    is_shaped = node.type.kind == "cell" and world.board_of(node.type).covered
    return apply("anchor", node.type, node.span, node) if is_shaped else node


def related(site: Expr, board: Board, other: Board, span: Span | None = None) -> Expr:
    """The sites of another part of the same board that a site touches."""
    touched, span = board.related(other), span or site.span
    assert touched is not None
    if isinstance(site, Const):
        return constants(other.type, touched[site.value - board.cells.start], span)
    return apply("related", types.list_of(other.type, max(map(len, touched))), span, site)


def on_layer(cell: Expr, board: Board, layer: Board, span: Span | None = None) -> Expr:
    """The same site on another layer of its board."""
    span, shift = span or cell.span, layer.cells.start - board.cells.start
    if isinstance(cell, Const) and cell.value != NONE:
        return Const(layer.type, span, 0, cell.value + shift)
    type = layer.type._replace(optional=cell.type.optional)
    return apply("shifted", type, span, cell, number(shift, span))


def layer_for(world: World, cell: Expr, items: Expr) -> Expr:
    """A cell's zone for the kind of some items or ids. Any other place is left unchanged."""
    if cell.type.kind != "cell":
        return cell
    board, each = world.board_of(cell.type), items.type.element or items.type
    for layer in board.layers.values():
        ids = world.kind_of(layer.type.each).fields["id"].type.values
        if each.present == layer.type.each or each.kind == "enum" and each.values <= ids:
            return on_layer(cell, board, layer)
    return cell


def collection(world: World, node: Expr) -> Expr:
    """Requires a collection. A zone gives its items, top first, and a table its entries."""
    if node.type.kind == "list":
        return node
    if isinstance(node, Table):
        return _entries(node)
    if not node.type.is_place:
        raise mismatch(node, "a collection")
    node = contents(world, node)
    most = len(world.kind_of(node.type.each).items)
    return apply("items", types.list_of(node.type.each, most), node.span, node)


def plain(world: World, node: Expr) -> Expr:
    """Turns a table into the collection of its entries, and leaves any other value unchanged."""
    return collection(world, node) if isinstance(node, Table) else node


def entry(table: Table, holder: Expr | None, place: Expr, span: Span) -> Expr:
    """The table's entry at the index `place`, which counts from 0."""
    of, effects = table.of, table.effects | place.effects
    if not isinstance(of, Pile) and of.getter and holder:
        return of.getter(holder, place, span)
    if not isinstance(of, Pile):
        return Read(of.type, span, effects, of, holder, place)
    if holder is None and isinstance(place, Const):
        return Const(of.type, span, 0, of.zones[place.value])
    first, width = number(of.zones.start, span), number(of.width, span)
    return apply("pile_of", of.type, span, holder or number(0, span), first, width, place)


def is_set(node: Expr) -> bool:
    return isinstance(node, Table) and isinstance(node.of, SetField)


def has_member(table: Table, holder: Expr | None, value: Expr, span: Span) -> Expr:
    """Reads whether a set has a value, which must be one of its enum's."""
    keys = table.keys
    if isinstance(value, Const):
        return entry(table, holder, number(keys.values.index(value.value), span), span)
    order = constants(keys.type, keys.values, table.span)
    place = apply("key", types.between(0, len(keys.values) - 1), value.span, value, order)
    return entry(table, holder, place, span)


def _entries(table: Table) -> Expr:
    """Gives a table's entries in order. For a set, those are the keys that it has."""
    span, width = table.span, len(table.keys.values)
    places = constants(types.between(0, width - 1), range(width), span)
    if is_set(table):
        places = constants(table.keys.type, table.keys.values, span)
    place = Variable("", places.type.each)
    clauses, holder = [Clause(place, places)], table.holder
    if holder and holder.effects:
        once = Variable("", holder.type)
        clauses.insert(0, Clause(once, apply("list", types.list_of(once.type, 1), span, holder)))
        holder = Use(once.type, span, 0, once)
    each: Expr = Use(place.type, span, 0, place)
    if is_set(table):
        clauses.append(Clause(None, has_member(table, holder, each, span)))
    else:
        each = entry(table, holder, each, span)
    type = types.list_of(each.type, width)
    return Comprehension(type, span, table.effects, each, tuple(clauses), None)


def widened(world: World, type: Type) -> Type:
    """The type of a variable that starts with a value of this type and may be given others."""
    if type.kind == "bool":
        return type
    if type.kind == "int":
        return types.INT.or_none
    orders = world.enum_with(type.values) if type.kind == "enum" else []
    return type._replace(values=type.values.union(*orders)).or_none


def collection_of(world: World, node: Expr, kind: Kind) -> Expr:
    node = collection(world, node)
    if node.type.each.kind != kind and node.type.high:
        raise mismatch(node, f"a collection (each {types.WORDS[kind]})")
    return node


def copies_named(world: World, node: Expr) -> list[int]:
    """The items that have this id, if the expression is an id."""
    if isinstance(node, Const) and node.type.kind == "enum":
        return world.copies.get(node.value, [])
    return []


def as_item(world: World, node: Expr) -> Expr:
    """Turns an id into its item, if only one item has it. Any other node is left unchanged."""
    if isinstance(node, Read) and isinstance(node.field, ReferenceField) and node.field.as_items:
        items = node.field.as_items
        return Read(items.type, node.span, node.effects, items, node.holder)
    copies = copies_named(world, node)
    if len(copies) != 1:
        return node
    return Const(world.items[copies[0]].kind.type, node.span, 0, copies[0])


def ordinal(world: World, node: Expr, among: frozenset[int] = frozenset()) -> Expr:
    """Turns a value into a number to sort by. An enum's values rank in the order declared."""
    if node.type.kind in ("int", "bool"):
        return present(node)
    orders = world.enum_with(node.type.values | among) if node.type.kind == "enum" else []
    if not orders:
        raise mismatch(node, "a number, or a value of one enum,")
    type = types.between(0, len(orders[0]) - 1)
    if isinstance(node, Const) and not node.type.optional:
        return Const(type, node.span, 0, orders[0].index(node.value))
    return apply(
        "ordinal", type, node.span, present(node), constants(node.type, orders[0], node.span)
    )


def stored(world: World, node: Expr, target: Type, name: str) -> Expr:
    """Fits a value to a var, an attr or a param of the type `target`.

    A value that can never fit is an error. One that may not fit is checked during play.
    """
    if target.kind == "item":
        node = as_item(world, node)
    node = as_numerals(world, node, target)
    merged = types.unify(node.type, target)
    if merged is None or merged.kind != target.kind or not target.is_scalar:
        raise mismatch(node, f"{target.describe()}, for `{name}`,")
    if node.type.kind == "none" and not target.optional:
        raise node.span.error(Code.TYPE, f"`{name}` cannot be none")
    if target.kind == "enum" and not node.type.values <= target.values:
        allowed = listing(world.symbols[value] for value in sorted(target.values))
        raise node.span.error(
            Code.TYPE, f"`{node.span.words}` does not fit `{name}`: it takes {allowed}"
        )
    if not target.optional:
        node = present(node)
    if node.type.kind == "int" and (node.type.low < target.low or node.type.high > target.high):
        if node.type.high < target.low or node.type.low > target.high:
            message = f"`{name}` is from {target.low} to {target.high}, and this is outside that"
            raise node.span.error(Code.TYPE, message)
        return apply("within", target, node.span, node)
    return node


def fixed_range(numbers: Expr) -> Type:
    """Requires a range that is known before play, and gives the type of a number in it."""
    ends = numbers.args if isinstance(numbers, Apply) and numbers.op == "range" else ()
    fixed = ends and all(isinstance(end, Const) for end in ends)
    if not (fixed or isinstance(numbers, Constants)) or numbers.type.each.kind != "int":
        raise numbers.span.error(Code.CONSTANT, "a range such as `0..10` is due here")
    return numbers.type.each
