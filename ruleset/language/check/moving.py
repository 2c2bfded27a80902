"""Checks the statements that handle items."""

from ruleset.diagnostics import unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, pieces, revealing, trees
from ruleset.language.check.context import Context
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Expr, Stmt
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.world import World
from ruleset.spec.text.source import Span


def _move(checker: Context, syntax: Syntax, scope: Scope) -> Stmt:
    flags = {part.kind for part in syntax.parts}
    what, where, *at = (part for part in syntax.parts if part.kind not in ("ALL", "BOTTOM_OF"))
    items, target = (checker.expression_without_decision(part, scope) for part in (what, where))
    if target.type.kind in ("placement", "feature"):
        if at or flags & {"ALL", "BOTTOM_OF"}:
            raise syntax.span.error(
                Code.TYPE, f"write `move {items.span.words} to {target.span.words}`"
            )
        return _lay(checker.world, syntax.span, items, coerce.present(target))
    target = coerce.place(target)
    depth = [_depth(checker, part.parts[0], scope) for part in at]
    ids = isinstance(items, nodes.Constants) and items.type.each.kind == "enum" and items.values
    if not ids:
        return _move_to(checker.world, syntax.span, items, target, flags, *depth)
    if depth:
        raise items.span.error(Code.TYPE, "a list of ids cannot be moved with `at`; use a `for`")
    # A list of ids is moved one id at a time, in an order that leaves the first above the rest.
    each = [coerce.symbol(id, items.span) for id in (ids if "BOTTOM_OF" in flags else ids[::-1])]
    checker.spend(len(each), items.span)
    moves = tuple(_move_to(checker.world, syntax.span, id, target, flags) for id in each)
    return nodes.Run(syntax.span, nodes.effects_of(moves), (), moves)


def _depth(checker: Context, syntax: Syntax, scope: Scope) -> Expr:
    depth = coerce.expect(checker.expression_without_decision(syntax, scope), "int")
    if depth.type.high < 1:
        raise depth.span.error(Code.TYPE, "`at` counts from 1, which is the top of the zone")
    return depth


def _move_to(
    world: World, span: Span, items: Expr, target: Expr, flags: set[str], *depth: Expr
) -> Stmt:
    """Makes a move. Its arguments are the items, the zone, which end, and any depth from there."""
    op, target = "move_many", coerce.layer_for(world, target, items)
    if copies := coerce.copies_named(world, items):
        kind = world.items[copies[0]].kind.type
        items = coerce.constants(kind, copies, items.span)
        op = "move_many" if "ALL" in flags else "move_copy"
    elif items.type.kind == "item":
        op, kind, items = "move_one", items.type.present, coerce.present(items)
    elif items.type.is_place and "ALL" not in flags:
        words = items.span.words
        raise items.span.error(Code.TYPE, f"write `move all {words}` or `move top({words})`")
    elif items.type.element is None:
        is_id = items.type.kind == "enum" and not items.type.values.isdisjoint(world.copies)
        hint = f"; find a copy with `first(x for x in ZONE if x == {items.span.words})`" * is_id
        raise coerce.mismatch(items, "an item, or a collection of items,", hint)
    elif items.type.kind == "list" and items.type.each.is_place:
        hint = f"; write `for place in {items.span.words}: move all place to …`"
        raise coerce.mismatch(items, "an item, or a collection of items,", hint)
    else:
        items = coerce.collection_of(world, items, "item")
        kind = items.type.each.present if items.type.high else target.type.each
    if kind != target.type.each:
        holds = f"`{target.span.words}` holds {target.type.each.name} items"
        raise target.span.error(Code.TYPE, f"{holds}, so {kind.describe()} cannot go there")
    if _has_pieces(world, target) and (op == "move_many" or depth):
        message = f"a cell has room for one {kind.name}; lay each by itself, with no `at`"
        raise span.error(Code.TYPE, message)
    return nodes.do(op, span, items, target, coerce.truth("BOTTOM_OF" in flags, span), *depth)


def _has_pieces(world: World, place: Expr) -> bool:
    return place.type.kind == "cell" and world.board_of(place.type).pieces is not None


def _lay(world: World, span: Span, item: Expr, spot: Expr) -> Stmt:
    """Makes the move of a shape or a tile to a placement, or of another item to a feature."""
    kept = nodes.Variable("", spot.type)
    cell = pieces.cell_of(world, trees.use(kept, spot.span), spot.span)
    move = _move_to(world, span, item, cell, set())
    assert isinstance(move, nodes.Do)
    if (
        _has_pieces(world, move.args[1]) != (spot.type.kind == "placement")
        or move.op == "move_many"
    ):
        wanted = (
            cell.type.each.describe()
            if spot.type.kind == "placement"
            else "one item that is no tile"
        )
        raise coerce.mismatch(item, wanted)
    pose = pieces.pose_of(trees.use(kept, spot.span), spot.span)
    lay = nodes.Lay(span, move.effects, move.op, move.args, pose)
    return nodes.Run(span, lay.effects | spot.effects, ((kept, spot),), (lay,))


def _deal(checker: Context, syntax: Syntax, scope: Scope) -> Stmt:
    """Checks `deal zone to places`, as a shuffle and then a move of the top item to each place."""
    world, span = checker.world, syntax.span
    zone, places = (checker.expression_without_decision(part, scope) for part in syntax.parts)
    if places.type.kind != "list" or not places.type.each.is_place:
        raise coerce.mismatch(places, "a board, or a collection of cells or zones,")
    kept = nodes.Variable("", coerce.place(zone).type)
    pile, each = trees.use(kept, zone.span), nodes.Variable("", places.type.each)
    top = nodes.apply("top", pile.type.each.or_none, zone.span, pile)
    move = _move_to(world, span, top, coerce.place(trees.use(each, places.span)), set())
    loop = trees.each(each, places, [trees.when(trees.test("there", top), [move])])
    body = nodes.do("shuffle", span, pile, effects=nodes.CHANCE), loop
    return nodes.Run(span, nodes.effects_of([zone], body), ((kept, coerce.place(zone)),), body)


def _swap(checker: Context, syntax: Syntax, scope: Scope) -> Stmt:
    first, second = (
        coerce.as_item(checker.world, checker.expression_without_decision(p, scope))
        for p in syntax.parts
    )
    for kind in (one.type.element or one.type for one in (first, second)):
        if kind.kind == "item" and checker.world.kind_of(kind).pose:
            message = f"`swap` cannot say how {kind.describe()} lies; use `move`"
            raise syntax.span.error(Code.TYPE, message)
    if first.type.kind == "item":
        if second.type.present != first.type.present:
            raise coerce.mismatch(second, f"another {first.type.name}")
        return nodes.do("swap_items", syntax.span, coerce.present(first), coerce.present(second))
    if not first.type.is_place:
        raise coerce.mismatch(first, "an item, a zone or a cell")
    first, second = coerce.place(first), coerce.place(second)
    if first.type.each != second.type.each:
        raise coerce.mismatch(second, f"a zone or a cell for {first.type.each.name} items")
    return nodes.do("swap_zones", syntax.span, first, second)


def _rotate(checker: Context, syntax: Syntax, scope: Scope) -> Stmt:
    world, (name, seats) = checker.world, syntax.parts
    piles = {key: pile for key, pile in world.piles.items() if pile.per_player and not pile.keys}
    if name.word not in piles:
        message = f"`{name.span.words}` is not a zone of which each player has one"
        raise unknown_name(name.span, message, piles, "write one of")
    first = nodes.Const(piles[name.word].type, name.span, 0, piles[name.word].zones.start)
    return nodes.do(
        "rotate",
        syntax.span,
        first,
        coerce.expect(checker.expression_without_decision(seats, scope), "int"),
    )


def _shuffle(checker: Context, syntax: Syntax, scope: Scope) -> Stmt:
    zone = coerce.place(checker.expression_without_decision(syntax.parts[0], scope))
    return nodes.do("shuffle", syntax.span, zone, effects=nodes.CHANCE)


STATEMENTS = {
    "move": _move,
    "swap": _swap,
    "rotate": _rotate,
    "shuffle": _shuffle,
    "deal": _deal,
    "reveal": revealing.reveal,
}
