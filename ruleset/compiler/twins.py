"""Finds the moves that are the same to their player, so that each is offered once."""

from functools import partial

from interpreter import ir
from interpreter.ir import Expr, Local
from interpreter.runtime import lists, zones
from ruleset.compiler.lowering import Buffer, Lowering, includes
from ruleset.compiler.subsets import as_digits
from ruleset.language import tree, types
from ruleset.language.tree import ME, Action
from ruleset.language.types import Type
from ruleset.language.world import Kind

NO_REPEATS = (
    "items",
    "top_few",
    "bottom_few",
    "range",
    "others",
    "neighbors",
    "ray",
    "line",
    "region",
)


def may_repeat(out: Lowering, action: Action) -> bool:
    return any(_has_twins(out, pick.type) or not _distinct(of) for pick, of in action.picks)


def _distinct(source: tree.Expr) -> bool:
    """Whether a collection is sure to hold nothing twice."""
    match source:
        case tree.Constants():
            return len(set(source.values)) == len(source.values)
        case tree.Inline():
            return _distinct(source.value)
        case tree.Comprehension(element=tree.Use() as element, clauses=(first, *others)):
            plain = element.variable is first.variable and not any(c.variable for c in others)
            return plain and _distinct(first.value)
        case tree.Apply(op="subsets" | "leading" | "or_else" | "if"):
            return all(_distinct(part) for part in source.args if not part.type.is_scalar)
    return isinstance(source, tree.Apply) and source.op in NO_REPEATS


def _has_twins(out: Lowering, pick: Type) -> bool:
    if pick.single.kind != "item":
        return False
    ids = out.world.kind_of(pick.single).fields["id"].values
    return len(set(ids)) < len(ids)


def keys_of(out: Lowering, action: Action, digits: list[list[Expr]]) -> list[Expr]:
    """What the newest pick counts as, when moves are compared. `digits` are by pick."""
    pick = action.picks[len(digits) - 1][0]
    if pick.type.is_scalar:
        return [_key(out, action, digits, digits[-1][0])]
    subset = out.env[pick]
    assert isinstance(subset, Buffer)
    span = action.name.span
    keys = out.new_buffer(types.list_of(types.INT, pick.type.high), span)
    out.each_of(
        subset, span, lambda one: out.append(keys, _key(out, action, digits, out.hold(one)))
    )
    out.call(lists.sort, keys.array, keys.array, keys.length)
    return as_digits(out, keys)


def _key(out: Lowering, action: Action, digits: list[list[Expr]], value: Expr) -> Expr:
    type = action.picks[len(digits) - 1][0].type.single
    if not _has_twins(out, type):
        return value
    kind, player = out.world.kind_of(type), out.env[ME]
    assert isinstance(player, Expr)
    key = out.call(_twin_function(out, kind), value, player)
    # One item picked twice is not a pair of twins.
    for number, earlier in enumerate(digits[:-1]):
        for other in earlier if action.picks[number][0].type.single == type else ():
            out.set(key, ir.select(value.eq(other), kind.items.stop + number, key))
    return key


def _twin_function(out: Lowering, kind: Kind) -> str:
    """`twin(item, player)` is the topmost item of its zone that looks the same to the player."""

    def write(item: Local, player: Local) -> None:
        layout = out.layout
        sight = includes(out.call(zones.in_sight, item), player)
        other = out.local(layout["top"][layout["zone"][item]])
        with out.when(sight), out.loop(other.ne(item)):
            out.charge(1, kind.name.span)
            pairs = zip(out.looks(kind, item), out.looks(kind, other), strict=True)
            with out.when(out.chain(True, [partial(a.eq, b) for a, b in pairs])):
                out.add(ir.Return(other))
            out.set(other, layout["below"][other])
        out.add(ir.Return(item))

    return out.function(f"twin:{kind.name}", 2, write)
