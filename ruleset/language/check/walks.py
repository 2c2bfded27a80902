"""The built-in functions that move across a board, or ask what is connected on it.

Several take a last argument that says which steps are allowed, here called the ways. It is either a
fixed list of directions, or a collection of the edges or links that a walk may cross.
"""

from interpreter.ir.incidence import Between
from interpreter.ir.topology import DIRECTIONS, OPPOSITE
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, trees
from ruleset.language.check.builtin_call import ONE, TWO, Builtin, Call
from ruleset.language.typed import types
from ruleset.language.typed.nodes import Comprehension, Const, Constants, Expr, apply
from ruleset.language.typed.types import BOOL, Type
from ruleset.language.typed.world import Board


def _opposite(call: Call) -> Expr:
    way = call.args[0]
    if way.type.kind != "enum" or max(way.type.values) >= len(DIRECTIONS):
        raise coerce.mismatch(way, "a direction")
    type = types.enum_of(OPPOSITE[value] for value in way.type.values)
    if isinstance(way, Const) and not way.type.optional:
        return Const(type, call.span, 0, OPPOSITE[way.value])
    return call.make(type, coerce.present(way))


def _cell(call: Call, index: int = 0) -> tuple[Expr, Board]:
    node = call.args[index]
    if node.type.kind != "cell":
        raise coerce.mismatch(node, "a cell")
    return coerce.present(node), call.world.board_of(node.type)


def board_under(call: Call, index: int = 0) -> Board:
    """The board of an argument that is a cell or a collection of cells."""
    if (cell := call.args[index].type.single).kind != "cell":
        raise coerce.mismatch(call.args[index], "a cell, or a collection of cells,")
    return call.world.board_of(cell)


def cells_of(node: Expr, board: Board) -> Expr:
    """Checks an argument that is a cell or a collection of cells, and gives a collection."""
    if node.type.kind == "cell":
        node = apply("list", types.list_of(node.type, 1), node.span, node)
    if node.type.kind != "list" or node.type.high and node.type.each.present != board.type:
        raise coerce.mismatch(node, f"a collection of {board.name}'s cells")
    return node


def _check_directions(node: Expr, type: Type, board: Board) -> None:
    if type.kind != "enum" or max(type.values) >= len(DIRECTIONS):
        raise coerce.mismatch(node, "a direction")
    if not type.values & board.topology.steps.keys():
        known = ", ".join(DIRECTIONS[way] for way in board.topology.steps) or "none"
        raise node.span.error(Code.TYPE, f"{board.name} has no such direction; it has {known}")


def _edges_of(board: Board) -> Board | None:
    """The edges or links that lie between the sites of a board."""
    parts = (board.host or board).parts
    edges = parts.get("edges") or parts.get("links")
    return edges if edges and board.related(edges) else None


def _are_edges(node: Expr, board: Board) -> bool:
    edges = _edges_of(board)
    return bool(edges and node.type.kind == "list" and node.type.each.present == edges.type)


def _ways(call: Call, index: int, board: Board) -> tuple[Expr, ...]:
    if len(call.args) <= index:
        return ()
    ways = call.args[index]
    if _are_edges(ways, board):
        return (ways,)
    if not isinstance(ways, Constants) or not ways.values or ways.type.each.optional:
        message = "a fixed list of directions is due here, such as `compass` or `[north, east]`"
        edges = _edges_of(board)
        raise ways.span.error(Code.TYPE, message + (f", or some of {edges.name}" if edges else ""))
    _check_directions(ways, ways.type.each, board)
    return (ways,)


def _every(call: Call, board: Board) -> Expr:
    return coerce.constants(board.type, board.cells, call.span)


def _through(call: Call, index: int, board: Board) -> tuple[Expr, ...]:
    """Checks the open cells and the ways. If edges stand in place of both, every cell is open."""
    if _are_edges(call.args[index], board) and not call.args[index + 1 :]:
        return _every(call, board), call.args[index]
    return cells_of(call.args[index], board), *_ways(call, index + 1, board)


def _some_cells(board: Board) -> Type:
    return types.list_of(board.type, len(board.cells))


def _neighbors(call: Call) -> Expr:
    cell, board = _cell(call)
    ways, most = _ways(call, 1, board), max(map(len, board.topology.adjacent))
    if ways and _are_edges(ways[0], board):

        def across(cell: Expr, edges: Expr) -> Expr:
            near, other = trees.entry_of(call.make(types.list_of(board.type, most), cell))
            between, edge = trees.entry_of(_between(call, board, cell, other))
            crossable = trees.collected(trees.test("in", edge, edges), between)
            return trees.collected(other, near, trees.test("any", crossable))

        return trees.named(cell, lambda one: trees.named(ways[0], lambda some: across(one, some)))
    return call.make(types.list_of(board.type, ways[0].type.high if ways else most), cell, *ways)


def _between(call: Call, board: Board, one: Expr, other: Expr) -> Expr:
    """All the edges or links that join two sites."""
    edges = _edges_of(board)
    if edges is None:
        key = "edges" if board.topology.tiled else "links"
        raise call.span.error(Code.TYPE, f"nothing lies between these; give the board `{key}`")
    own, edge = trees.entry_of(coerce.related(one, board, edges))
    is_joined = trees.test("in", other, coerce.related(edge, edges, board))
    return trees.collected(edge, own, trees.test("!=", one, other), is_joined)


def _first_between(call: Call) -> Expr:
    (one, board), (other, _) = _cell(call), _cell(call, 1)
    cells_of(other, board)

    def first(one: Expr, other: Expr) -> Expr:
        edges = _between(call, board, one, other)
        return apply("first", edges.type.entry, call.span, edges)

    return trees.named(one, lambda a: trees.named(other, lambda b: first(a, b)))


def _along(call: Call) -> Expr:
    cell, board = _cell(call)
    _check_directions(call.args[1], call.args[1].type, board)
    longest = max(board.topology.rows, board.topology.columns)
    type = board.type.or_none if call.name == "step" else types.list_of(board.type, longest)
    times = (coerce.expect(node, "int") for node in call.args[2:])
    return call.make(type, cell, coerce.present(call.args[1]), *times)


def _region(call: Call) -> Expr:
    board = board_under(call)
    return call.make(_some_cells(board), cells_of(call.args[0], board), *_through(call, 1, board))


def _distance(call: Call) -> Expr:
    start, board = _cell(call)
    goal, other = _cell(call, 1)
    if other is not board:
        raise coerce.mismatch(goal, board.type.describe())
    args = [start, _every(call, board), *call.args[2:]]
    walks = _distances(call._replace(name="distances", args=args))
    return apply("lookup", walks.type.each, call.span, walks, goal)


def _distances(call: Call) -> Expr:
    board = board_under(call)
    type = Type("map", board.type.name, types.between(0, len(board.cells)).or_none)
    return call.make(type, cells_of(call.args[0], board), *_through(call, 1, board))


def _connected(call: Call) -> Expr:
    """An end that is one cell need not be open. Of an end that is several, only the open count."""
    board = board_under(call)
    start, goal = (coerce.present(end) for end in call.args[:2])
    cells_of(goal, board)
    open_cells, *ways = _through(call, 2, board)

    def search(start: Expr, goal: Expr, open_cells: Expr) -> Expr:
        starts, goals, free = cells_of(start, board), cells_of(goal, board), open_cells
        if not start.type.is_scalar:
            source, cell = trees.entry_of(starts)
            starts = trees.collected(cell, source, trees.test("in", cell, open_cells))
        if goal.type.is_scalar:
            free = apply(
                "join", types.list_of(board.type, free.type.high + 1), free.span, free, goals
            )
        reach = apply("region", _some_cells(board), call.span, starts, free, *ways)
        source, cell = trees.entry_of(reach)
        is_goal = trees.test("==" if goal.type.is_scalar else "in", cell, goal)
        return apply("any", BOOL, call.span, trees.collected(is_goal, source))

    return trees.named(
        start,
        lambda a: trees.named(goal, lambda b: trees.named(open_cells, lambda c: search(a, b, c))),
    )


def _path(call: Call) -> Expr:
    (start, board), (goal, _) = _cell(call), _cell(call, 1)
    cells_of(goal, board)
    return call.make(_some_cells(board), start, goal, *_through(call, 2, board))


def _groups(call: Call) -> Expr:
    board = board_under(call)
    cells = cells_of(call.args[0], board)
    most = max(1, min(cells.type.high, len(board.cells)))
    type = types.list_of(types.list_of(board.type, most), most)
    return apply("components", type, call.span, cells, *_ways(call, 1, board))


def _longest_path(call: Call) -> Expr:
    edges, board = call.args[0], board_under(call)
    if not (isinstance(board.topology, Between) and board.topology.ends and board.host):
        raise coerce.mismatch(edges, "a collection of edges or links")
    key = edges.key if isinstance(edges, Comprehension) else None
    longest = max(0, key.type.high if key else 1) * min(edges.type.high, len(board.cells))
    stops = (cells_of(node, board.host.parts.get("corners", board.host)) for node in call.args[1:])
    return call.make(types.between(0, longest), cells_of(edges, board), *stops)


def _enclosure(call: Call) -> Expr:
    board = board_under(call)
    if not board.topology.tiled:
        raise coerce.mismatch(call.args[0], "a collection of squares or hexagons")
    type = BOOL if call.name == "encloses" else _some_cells(board)
    return call.make(type, cells_of(call.args[0], board))


WALK = "open cells[, directions or edges]"
FUNCTIONS = {
    "between": Builtin("cell, cell", TWO, _first_between),
    "connected": Builtin(f"from, to, {WALK}", range(3, 5), _connected),
    "distance": Builtin("cell, cell[, directions]", range(2, 4), _distance),
    "distances": Builtin("starts, open cells[, directions]", range(2, 4), _distances),
    "enclosed": Builtin("cells", ONE, _enclosure),
    "encloses": Builtin("cells", ONE, _enclosure),
    "groups": Builtin("cells[, directions or edges]", range(1, 3), _groups),
    "line": Builtin("cell, direction", TWO, _along),
    "longest_path": Builtin("edges[, stops]", range(1, 3), _longest_path, keyed=True),
    "neighbors": Builtin("cell[, directions]", range(1, 3), _neighbors),
    "opposite": Builtin("direction", ONE, _opposite),
    "path": Builtin(f"cell, cell, {WALK}", range(3, 5), _path),
    "ray": Builtin("cell, direction", TWO, _along),
    "region": Builtin("cell, open cells[, directions]", range(2, 4), _region),
    "step": Builtin("cell, direction[, how many]", range(2, 4), _along),
}
