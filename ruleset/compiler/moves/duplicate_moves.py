"""Finds the moves that are the same to their player, so that each is offered once.

Items with the same id are copies. Two copies in one zone are interchangeable if the player can see
them and their owner and vars are equal, so the topmost stands for both. That is not so in an
outward hand, whose owner tells the copies apart by their places.

Where possible, the loop over a pick skips the other copies. Otherwise each move gets a key, in
which every item is replaced by its topmost copy, and the move list drops a move whose key it
already has.
"""

from dataclasses import replace
from functools import partial

from interpreter import ir
from interpreter.ir import NONE, Expr, Local
from interpreter.runtime.rules import lists, zones
from ruleset.compiler.core.folding import Tabulated
from ruleset.compiler.core.lowering import Buffer, Consumer, Lowering, includes
from ruleset.compiler.lower.subsets import as_digits
from ruleset.language.analysis.purity import mentions
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Action
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Kind


def must_compare(out: Lowering, action: Action) -> bool:
    """Whether the same move could be found twice, even where `each_topmost` is used."""
    return not all(
        can_skip_copies(out, action, pick) if has_copies(out, pick.type) else distinct(out, source)
        for pick, source in action.picks
    )


def can_skip_copies(out: Lowering, action: Action, pick: nodes.Variable) -> bool:
    """Whether a pick has copies, and its loop can skip all but the topmost without testing them."""
    source = dict(action.picks)[pick]
    return (
        isinstance(source, nodes.Apply)
        and source.op == "items"
        and has_copies(out, pick.type)
        and sum(other.type.single.name == pick.type.name for other, _ in action.picks) == 1
        and not action.ensure
        and all(_treats_copies_alike(out, code, {pick}) for code in nodes.conditions_of(action))
    )


def distinct(out: Lowering, source: nodes.Expr) -> bool:
    """Whether a collection is sure to have no repeated entry, other than `none`."""
    match source := out.folder.fold(source):
        case nodes.Constants():
            return len(set(source.values)) == len(source.values)
        case Tabulated():
            rows = ([value for value in row if value != NONE] for row in source.rows.values)
            return all(len(set(row)) == len(row) for row in rows)
        case nodes.Bundles():
            return distinct(out, source.args[1])
        case nodes.Inline():
            return distinct(out, source.value)
        case nodes.Comprehension(element=nodes.Use() as element, clauses=(first, *others)):
            plain = element.variable is first.variable and not any(c.variable for c in others)
            return plain and distinct(out, first.value)
        case nodes.Comprehension(
            element=nodes.Apply(op="step", args=(cell, nodes.Use() as way)), clauses=(only,)
        ):
            fanned = way.variable is only.variable and not mentions(cell, [way.variable])
            straight = not out.world.board_of(cell.type).topology.wraps
            return fanned and straight and distinct(out, only.value)
        case nodes.Apply(op="list", args=(_,)):
            return True
        case nodes.Apply(op="subsets" | "leading" | "or_else" | "if"):
            return all(distinct(out, part) for part in source.args if not part.type.is_scalar)
    return isinstance(source, nodes.Apply) and source.record.distinct


def has_copies(out: Lowering, pick: Type) -> bool:
    """Whether a pick is of a kind of item in which some id occurs more than once."""
    if pick.single.kind != "item":
        return False
    ids = out.world.kind_of(pick.single).fields["id"].values
    return len(set(ids)) < len(ids)


def _treats_copies_alike(
    out: Lowering, node: nodes.Expr | nodes.Stmt, names: set[nodes.Variable]
) -> bool:
    """Whether code reads only the id, attrs and vars of the item that `names` refer to.

    Such code gives the same result for any interchangeable copy of that item.
    """

    def is_item(part: object) -> bool:
        return isinstance(part, nodes.Use) and part.variable in names

    parts = list(nodes.children(node))
    if isinstance(node, nodes.Inline):
        for variable, value in node.bindings:
            if is_item(value):
                names.add(variable)
        parts = [node.value, *(value for _, value in node.bindings if not is_item(value))]
    elif isinstance(node, nodes.Call):
        pairs = zip(node.function.params, node.args, strict=True)
        params = frozenset(param for param, arg in pairs if is_item(arg))
        if params and not _function_treats_copies_alike(out, node.function, params):
            return False
        parts = [part for part in parts if not is_item(part)]
    elif isinstance(node, nodes.Read) or isinstance(node, nodes.Apply) and node.op == "id":
        parts = [part for part in parts if not is_item(part)]
    return not is_item(node) and all(_treats_copies_alike(out, part, names) for part in parts)


def _function_treats_copies_alike(
    out: Lowering, function: nodes.Function, params: frozenset[nodes.Variable]
) -> bool:
    """Like `_treats_copies_alike`, for a function that is given the item as these params."""

    def look_inside() -> bool:
        return all(_treats_copies_alike(out, part, set(params)) for part in function.code)

    return not function.recursive and out.cached(
        ("treats copies alike", function, params), look_inside
    )


def each_topmost(out: Lowering, zone: nodes.Expr, consume: Consumer) -> None:
    """Writes a loop over a zone's items that skips any with an interchangeable copy above it."""
    kind, player = out.world.kind_of(zone.type.each), out.me
    assert isinstance(zone, nodes.Apply)
    ids = kind.fields["id"].values
    firsts = out.work_array(max(ids) - min(ids) + 1, zone.span)  # the first item with each id
    place = nodes.Variable("", zone.args[0].type)
    here = out.bind(place, out.value(zone.args[0]))
    items = replace(zone, args=(nodes.Use(place.type, zone.span, 0, place),))
    is_visible = out.local(
        includes(_outside_outward_hands(out, out.layout["viewers"][here], here), player)
    )
    out.each(items, lambda item: out.store(firsts, out.layout["face"][item] - min(ids), NONE))

    def visit(item: Expr) -> None:
        face = out.local(out.layout["face"][item] - min(ids))
        first, topmost = out.local(firsts[face]), out.local(ir.TRUE)
        unmet, met = out.branches(ir.select(is_visible, first.eq(NONE), 1))
        with out.into(unmet):
            out.store(firsts, face, item)
        with out.into(met):
            out.set(topmost, ir.FALSE)
            with out.when(ir.negate(_alike(out, kind, item, first))):
                out.set(topmost, out.call(_topmost_copy_function(out, kind), item, player).eq(item))
        with out.when(topmost):
            consume(item)

    out.each(items, visit)


def _outside_outward_hands(out: Lowering, seats: Expr, zone: Expr) -> Expr:
    """Returns the seats, or no seats if the zone is `visible: others`."""
    outward = [int(one.visible == "others") for one in out.world.zones]
    return ir.select(out.table(outward)[zone], 0, seats) if any(outward) else seats


def _alike(out: Lowering, kind: Kind, item: Expr, other: Expr) -> Expr:
    pairs = zip(out.looks(kind, item), out.looks(kind, other), strict=True)
    return out.chain(True, [partial(a.eq, b) for a, b in pairs])


def keys_of(out: Lowering, action: Action, digits: list[list[Expr]]) -> list[Expr]:
    """Writes the latest pick's part of the move's key. `digits` has a list for each pick so far."""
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
    if not has_copies(out, type):
        return value
    kind, player = out.world.kind_of(type), out.me
    key = out.call(_topmost_copy_function(out, kind), value, player)
    # Picking one item twice is a different move from picking two copies of it.
    for number, earlier in enumerate(digits[:-1]):
        for other in earlier if action.picks[number][0].type.single == type else ():
            out.set(key, ir.select(value.eq(other), kind.items.stop + number, key))
    return key


def _topmost_copy_function(out: Lowering, kind: Kind) -> str:
    """Returns the name of a function that takes an item and a player.

    That function returns the topmost item of the same zone that looks the same to the player.
    """

    def write(item: Local, player: Local) -> None:
        layout = out.layout
        viewers = _outside_outward_hands(out, out.call(zones.in_sight, item), layout["zone"][item])
        is_visible = includes(viewers, player)
        other = out.local(layout["top"][layout["zone"][item]])
        with out.when(is_visible), out.loop(other.ne(item)):
            out.charge(2, kind.name.span)
            with out.when(_alike(out, kind, item, other)):
                out.add(ir.Return(other))
            out.set(other, layout["below"][other])
        out.add(ir.Return(item))

    return out.function(f"topmost_copy:{kind.name}", 2, write)
