"""Checks the code that is about shapes and tiles: placements, and the features that tiles make.

A feature is kept as one of its parts, on one tile. So two values can stand for the same feature,
and a comparison first turns each into the feature's lowest part, by the op `whole_feature`.
"""

from interpreter.ir.spots import FLIPPED, MOST_SIDES, PORTS, POSES
from ruleset.diagnostics import unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, operators, trees, walks
from ruleset.language.check.builtin_call import TWO, Builtin, Call
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Expr, apply
from ruleset.language.typed.types import BOOL, Type
from ruleset.language.typed.world import Board, World
from ruleset.spec.text.source import Span

OF_A_PLACEMENT = ("cell", "angle", "flipped")
OF_A_FEATURE = ("cell", "cells", "terrain", "complete", "borders")


def _piece(call: Call, board: Board) -> Expr:
    item = coerce.as_item(call.world, call.args[0])
    if not board.pieces:
        message = f"{board.name} holds no shapes or tiles; give its items a `shape` or `sides`"
        raise call.args[1].span.error(Code.TYPE, message)
    if item.type.present != board.type.each:
        raise coerce.mismatch(item, board.type.each.describe())
    return coerce.present(item)


def _placements(call: Call) -> Expr:
    board = walks.board_under(call, 1)
    item, cells = _piece(call, board), walks.cells_of(call.args[1], board)
    assert board.pieces
    most = min(cells.type.high, len(board.cells)) * len(board.pieces.poses)
    return call.make(types.list_of(Type("placement", board.type.name), most), item, cells)


def _covered(call: Call) -> Expr:
    placement = coerce.expect(call.args[1], "placement")
    board = call.world.board_of(placement.type)
    item = _piece(call, board)
    assert board.pieces
    most = max(len(outline.shape) for outline in board.pieces.outlines.by_id.values())
    return call.make(types.list_of(board.type, most), item, placement)


FUNCTIONS = {
    "covered": Builtin("item, placement", TWO, _covered),
    "placements": Builtin("item, cells", TWO, _placements),
}


def cell_of(world: World, spot: Expr, span: Span) -> Expr:
    """The cell of a placement or a feature."""
    return apply("spot_cell", world.board_of(spot.type).type, span, spot)


def pose_of(spot: Expr, span: Span) -> Expr:
    """The pose of a placement, or the port of a feature."""
    return apply("spot_within", types.between(0, max(POSES, PORTS) - 1), span, spot)


def member(world: World, holder: Expr, name: Syntax, span: Span) -> Expr:
    """Checks what follows the dot after a placement or a feature."""
    board, word, spot = world.board_of(holder.type), name.word, coerce.present(holder)
    known = OF_A_PLACEMENT if holder.type.kind == "placement" else (*OF_A_FEATURE, *board.layers)
    if word not in known:
        message = f"`{holder.span.words}` is {holder.type.describe()}, which has no `{word}`"
        raise unknown_name(name.span, message, known, "it has")
    assert board.pieces
    match word:
        case "cell":
            return cell_of(world, spot, span)
        case "flipped":
            return apply(">=", BOOL, span, pose_of(spot, span), coerce.number(FLIPPED, span))
        case "angle":
            sides, degrees = (
                coerce.number(n, span) for n in (MOST_SIDES, 360 // board.pieces.side_count)
            )
            turns = operators.arithmetic(world, "%", pose_of(spot, span), sides, span)
            return operators.arithmetic(world, "*", turns, degrees, span)
        case "terrain":
            type = types.enum_of(board.pieces.outlines.terrains)
            return coerce.present(apply("terrain", type.or_none, span, spot))
        case "complete":
            return apply("is_complete", BOOL, span, spot)
    most = _most_parts(world, board)
    parts, part = trees.entry_of(apply("feature_parts", types.list_of(spot.type, most), span, spot))
    if word == "cells":
        return distinct(trees.collected(cell_of(world, part, span), parts), span)
    if word == "borders":
        beside, other = trees.entry_of(
            apply("touching", types.list_of(spot.type, PORTS), span, part)
        )
        return distinct(trees.collected(other, parts, beside, most=2 * PORTS * most), span)
    layer = board.layers[word]
    kind, zone = (
        world.kind_of(layer.type.each),
        coerce.on_layer(cell_of(world, part, span), board, layer),
    )
    assert kind.pose
    items, item = trees.entry_of(coerce.collection(world, zone))
    stands_here = trees.test(
        "==", nodes.Read(kind.pose.type, span, 0, kind.pose, item), pose_of(part, span)
    )
    return trees.collected(item, parts, items, stands_here, most=len(kind.items))


def _most_parts(world: World, board: Board) -> int:
    assert board.pieces
    parts, items = board.pieces.parts, world.kind_of(board.type.each).items
    return sum(len(parts[world.items[item].id, 0].names) for item in items)


def parts_on(world: World, cells: Expr, span: Span) -> Expr:
    """The parts of the tile on a cell, or those of the tiles on some cells."""
    board = world.board_of(cells.type.single)
    assert board.pieces
    each = max(len(parts.names) for parts in board.pieces.parts.values())
    type = types.list_of(Type("feature", board.type.name), each)
    if cells.type.is_scalar:
        return apply("tile_parts", type, span, coerce.present(cells))
    source, cell = trees.entry_of(cells)
    own, part = trees.entry_of(apply("tile_parts", type, span, coerce.present(cell)))
    return trees.collected(part, source, own)


def feature_under(world: World, item: Expr, layer: Board, span: Span) -> Expr:
    """The feature on which an item stands, or `none`."""
    board, port = layer.host, world.kind_of(item.type).pose
    assert board and port

    def find(item: Expr) -> Expr:
        cell = coerce.on_layer(apply("cell_of", layer.type.or_none, span, item), layer, board)
        type = Type("feature", board.type.name, optional=True)
        return apply("spot", type, span, cell, nodes.Read(port.type, span, 0, port, item))

    return trees.named(coerce.present(item), find)


def distinct(members: Expr, span: Span) -> Expr:
    """The entries of a collection without those that are equal to an earlier one."""
    if isinstance(members, nodes.Constants):
        return coerce.constants(members.type.each, dict.fromkeys(members.values), span)
    source, entry = trees.entry_of(members)
    keyed = trees.collected(entry, source, key=operators.identity(entry))
    return apply("distinct", members.type, span, keyed)
