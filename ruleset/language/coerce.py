"""Fits an expression to the place where it is used, or says why it does not fit."""

from collections.abc import Iterable

from interpreter.ir import NONE
from ruleset.diagnostics import SpecError, listing
from ruleset.language import types
from ruleset.language.tree import Const, Constants, Expr, apply
from ruleset.language.types import Kind, Type
from ruleset.language.world import World
from ruleset.spec.names import fold
from ruleset.spec.text import Span, Text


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


def mismatch(node: Expr, wanted: str, hint: str = "") -> SpecError:
    found = node.type.describe()
    return node.span.error(
        "type", f"{wanted} is due here, but `{node.span.words}` is {found}{hint}"
    )


def present(node: Expr) -> Expr:
    """Checks in play that the value is not `none`, where its type allows that."""
    return apply("need", node.type.present, node.span, node) if node.type.optional else node


def expect(node: Expr, kind: Kind) -> Expr:
    if node.type.kind != kind:
        raise mismatch(node, types.WORDS[kind])
    return present(node)


def condition(node: Expr) -> Expr:
    """A thing that may be `none` counts as true when it is there. Numbers and piles do not."""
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
        hint = f"; ask `not empty({node.span.words})`" + (" or `!= none`" * node.type.optional)
    raise mismatch(node, "a condition", hint)


def place(node: Expr) -> Expr:
    if not node.type.is_place:
        raise mismatch(node, "a zone or a cell")
    if node.type.element is None:
        message = f"`{node.span.words}` holds no items; say what its board holds, with `of`"
        raise node.span.error("type", message)
    return present(node)


def collection(world: World, node: Expr) -> Expr:
    """A zone stands for its items, top first."""
    if node.type.kind == "list":
        return node
    if not node.type.is_place:
        raise mismatch(node, "a collection")
    node = place(node)
    most = len(world.kind_of(node.type.each).items)
    return apply("items", types.list_of(node.type.each, most), node.span, node)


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
    """An id that only one item has stands for that item. Anything else is left as it is."""
    copies = copies_named(world, node)
    if len(copies) != 1:
        return node
    return Const(world.items[copies[0]].kind.type, node.span, 0, copies[0])


def ordinal(world: World, node: Expr, among: frozenset[int] = frozenset()) -> Expr:
    """A number to order by: an enum's values count in the order that it lists them."""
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
    """The value as it goes into a var or an attr of this type."""
    if target.kind == "item":
        node = as_item(world, node)
    merged = types.unify(node.type, target)
    if merged is None or merged.kind != target.kind or not target.is_scalar:
        raise mismatch(node, f"{target.describe()}, for `{name}`,")
    if node.type.kind == "none" and not target.optional:
        raise node.span.error("type", f"`{name}` cannot be none")
    if target.kind == "enum" and not node.type.values <= target.values:
        allowed = listing(world.symbols[value] for value in sorted(target.values))
        raise node.span.error(
            "type", f"`{node.span.words}` does not fit `{name}`: it takes {allowed}"
        )
    if not target.optional:
        node = present(node)
    if node.type.kind == "int" and (node.type.low < target.low or node.type.high > target.high):
        if node.type.high < target.low or node.type.low > target.high:
            message = f"`{name}` is from {target.low} to {target.high}, and this is outside that"
            raise node.span.error("type", message)
        return apply("within", target, node.span, node)
    return node
