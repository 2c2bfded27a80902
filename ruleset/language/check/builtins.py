"""The built-in functions: what each takes, and the type of what it gives."""

from collections.abc import Callable
from typing import NamedTuple

from interpreter.ir.topology import DIRECTIONS, OPPOSITE
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, operators
from ruleset.language.typed import types
from ruleset.language.typed.nodes import CHANCE, Comprehension, Const, Constants, Expr, apply
from ruleset.language.typed.types import BOOL, Type
from ruleset.language.typed.world import Board, World
from ruleset.spec.text.source import Span


class Call(NamedTuple):
    """One use of a built-in, whose arguments have been checked but not yet fitted to it."""

    world: World
    name: str
    span: Span
    args: list[Expr]

    def make(self, type: Type, *args: Expr, effects: int = 0) -> Expr:
        """Makes the node for this use. Its op has the built-in's name."""
        return apply(self.name, type, self.span, *args, effects=effects)

    def members(self) -> Expr:
        """The first argument, as a collection."""
        return coerce.collection(self.world, self.args[0])


class Builtin(NamedTuple):
    usage: str  # its arguments, as an error message shows them
    arity: range
    check: Callable[[Call], Expr]
    keyed: bool = False  # whether its comprehension may end in `by`
    nested: bool = False  # whether it takes a collection of collections


def _count(call: Call) -> Expr:
    members = call.members()
    if isinstance(members, Constants):
        return coerce.number(len(members.values), call.span)
    if isinstance(members, Comprehension) and members.type.each.kind == "bool":
        message = "this would count every entry, true or false; write `count(x for x in … if …)`"
        raise members.element.span.error(Code.TYPE, message)
    return call.make(types.between(0, members.type.high), members)


def _sum(call: Call) -> Expr:
    members = coerce.collection_of(call.world, call.args[0], "int")
    each, most = members.type.each, members.type.high
    return call.make(types.between(min(0, each.low * most), max(0, each.high * most)), members)


def _extreme(call: Call) -> Expr:
    if len(call.args) == 1:
        members = coerce.collection_of(call.world, call.args[0], "int")
        return call.make(members.type.each.or_none, members)
    pick = min if call.name == "min" else max
    args = [coerce.expect(arg, "int") for arg in call.args]
    values = [arg.value for arg in args if isinstance(arg, Const)]
    if len(values) == len(args):
        return coerce.number(pick(values), call.span)
    type = types.between(pick(a.type.low for a in args), pick(a.type.high for a in args))
    return call.make(type, *args)


def _abs(call: Call) -> Expr:
    value = coerce.expect(call.args[0], "int")
    return call.make(types.between(0, max(value.type.high, -value.type.low)), value)


def _any_or_all(call: Call) -> Expr:
    return call.make(BOOL, coerce.collection_of(call.world, call.args[0], "bool"))


def _ordered(call: Call) -> Expr:
    members = call.members()
    keyed = isinstance(members, Comprehension) and members.key
    if not keyed and members.type.each.kind != "int":
        message = f"say what to order by, as in `{call.name}(p for p in players by p.score)`"
        raise call.span.error(Code.TYPE, message)
    return call.make(members.type if call.name == "sorted" else members.type.entry, members)


def _empty(call: Call) -> Expr:
    return call.make(BOOL, call.members())


def _first(call: Call) -> Expr:
    members = call.members()
    return call.make(members.type.entry, members)


def _random(call: Call) -> Expr:
    members = call.members()
    certain = isinstance(members, Constants) and members.values
    element = members.type.each
    return call.make(element if certain else element.or_none, members, effects=CHANCE)


def _roll(call: Call) -> Expr:
    sides = coerce.expect(call.args[0], "int")
    return call.make(types.between(1, max(1, sides.type.high)), sides, effects=CHANCE)


def _end_of_pile(call: Call) -> Expr:
    zone = coerce.place(call.args[0])
    if len(call.args) == 1:
        return call.make(zone.type.each.or_none, zone)
    count = coerce.expect(call.args[1], "int")
    most = max(0, min(count.type.high, len(call.world.kind_of(zone.type.each).items)))
    return apply(f"{call.name}_few", types.list_of(zone.type.each, most), call.span, zone, count)


def _after(call: Call) -> Expr:
    player, *seats = call.args
    return call.make(types.PLAYER, coerce.expect(player, "player"), *_numbers(seats))


def _numbers(nodes: list[Expr]) -> list[Expr]:
    return [coerce.expect(node, "int") for node in nodes]


def _leading(call: Call) -> Expr:
    members = call.args[0]
    clauses = members.clauses[1:] if isinstance(members, Comprehension) else ()
    if not clauses or any(clause.variable for clause in clauses):
        message = "write `leading(x for x in collection if condition)`, with one `for`"
        raise call.span.error(Code.CALL, message)
    return call.make(members.type, members)


def _subsets(call: Call) -> Expr:
    members, sizes = call.members(), call.args[1:]
    if members.type.each.kind == "none":
        raise coerce.mismatch(members, "a collection with something in it")
    if sizes and sizes[0].type.kind == "int":
        sizes = [operators.list_literal(call.world, _numbers(sizes), sizes[0].span)]
    sizes = [coerce.collection_of(call.world, size, "int") for size in sizes]
    most = max(1, min([members.type.high, *(size.type.each.high for size in sizes)]))
    subset = types.list_of(members.type.each.present, most)
    return call.make(types.list_of(subset, 2 ** min(members.type.high, 31)), members, *sizes)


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


def _check_directions(node: Expr, type: Type, board: Board) -> None:
    if type.kind != "enum" or max(type.values) >= len(DIRECTIONS):
        raise coerce.mismatch(node, "a direction")
    if not type.values & board.topology.steps.keys():
        known = ", ".join(DIRECTIONS[way] for way in board.topology.steps) or "none"
        raise node.span.error(Code.TYPE, f"{board.name} has no such direction; it has {known}")


def _directions(call: Call, index: int, board: Board) -> tuple[Expr, ...]:
    """Checks the optional last argument that lists the directions that count as adjacent."""
    if len(call.args) <= index:
        return ()
    ways = call.args[index]
    if not isinstance(ways, Constants) or not ways.values or ways.type.each.optional:
        message = "a fixed list of directions is due here, such as `compass` or `[north, east]`"
        raise ways.span.error(Code.TYPE, message)
    _check_directions(ways, ways.type.each, board)
    return (ways,)


def _cells(call: Call, index: int, board: Board) -> Expr:
    """Checks an argument that is a cell or a collection of cells, and gives a collection."""
    node = call.args[index]
    if node.type.kind == "cell":
        node = apply("list", types.list_of(node.type, 1), node.span, node)
    if node.type.kind != "list" or node.type.high and node.type.each.present != board.type:
        raise coerce.mismatch(node, f"a collection of {board.name}'s cells")
    return node


def _neighbors(call: Call) -> Expr:
    cell, board = _cell(call)
    ways = _directions(call, 1, board)
    most = ways[0].type.high if ways else max(map(len, board.topology.adjacent))
    return call.make(types.list_of(board.type, most), cell, *ways)


def _along(call: Call) -> Expr:
    cell, board = _cell(call)
    _check_directions(call.args[1], call.args[1].type, board)
    longest = max(board.topology.dimensions)
    type = board.type.or_none if call.name == "step" else types.list_of(board.type, longest)
    return call.make(type, cell, coerce.present(call.args[1]), *_numbers(call.args[2:]))


def _region(call: Call) -> Expr:
    _, board = _cell(call)
    args = _cells(call, 0, board), _cells(call, 1, board), *_directions(call, 2, board)
    return call.make(types.list_of(board.type, len(board.cells)), *args)


def _distance(call: Call) -> Expr:
    start, board = _cell(call)
    goal, other = _cell(call, 1)
    if other is not board:
        raise coerce.mismatch(goal, board.type.describe())
    every = coerce.constants(board.type, board.cells, call.span)
    walks = _distances(call._replace(name="distances", args=[start, every, *call.args[2:]]))
    return apply("lookup", walks.type.each, call.span, walks, goal)


def _distances(call: Call) -> Expr:
    start = call.args[0].type
    cell = start.single
    if cell.kind != "cell":
        raise coerce.mismatch(call.args[0], "a cell, or a collection of cells,")
    board = call.world.board_of(cell)
    args = _cells(call, 0, board), _cells(call, 1, board), *_directions(call, 2, board)
    return call.make(Type("map", cell.name, types.between(0, len(board.cells)).or_none), *args)


ONE, TWO = range(1, 2), range(2, 3)
FUNCTIONS = {
    "abs": Builtin("number", ONE, _abs),
    "after": Builtin("player[, how many seats on]", range(1, 3), _after),
    "all": Builtin("conditions", ONE, _any_or_all),
    "any": Builtin("conditions", ONE, _any_or_all),
    "best": Builtin("x for x in collection by key", ONE, _ordered, keyed=True, nested=True),
    "bottom": Builtin("zone[, how many]", range(1, 3), _end_of_pile),
    "count": Builtin("collection", ONE, _count, nested=True),
    "distance": Builtin("cell, cell[, directions]", range(2, 4), _distance),
    "distances": Builtin("starts, open cells[, directions]", range(2, 4), _distances),
    "empty": Builtin("collection", ONE, _empty, nested=True),
    "first": Builtin("collection", ONE, _first, nested=True),
    "leading": Builtin("x for x in collection if condition", ONE, _leading),
    "line": Builtin("cell, direction", TWO, _along),
    "max": Builtin("numbers", range(1, 33), _extreme),
    "min": Builtin("numbers", range(1, 33), _extreme),
    "neighbors": Builtin("cell[, directions]", range(1, 3), _neighbors),
    "opposite": Builtin("direction", ONE, _opposite),
    "random": Builtin("collection", ONE, _random),
    "ray": Builtin("cell, direction", TWO, _along),
    "region": Builtin("cell, open cells[, directions]", range(2, 4), _region),
    "roll": Builtin("sides", ONE, _roll),
    "sorted": Builtin("x for x in collection by key", ONE, _ordered, keyed=True),
    "step": Builtin("cell, direction[, how many]", range(2, 4), _along),
    "subsets": Builtin("collection[, sizes]", range(1, 3), _subsets),
    "sum": Builtin("numbers", ONE, _sum),
    "top": Builtin("zone[, how many]", range(1, 3), _end_of_pile),
    "worst": Builtin("x for x in collection by key", ONE, _ordered, keyed=True, nested=True),
}
