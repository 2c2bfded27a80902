"""Works out, before play, the expressions that read nothing which can change.

Each node is turned into a closure once, since it is then run for many values of its variables. A
collection is a sequence. An expression that would fault, or that takes too long, raises `Unknown`,
and is then left for play to work out.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from interpreter.ir import LARGEST, NONE, OPERATORS
from interpreter.ir.topology import OPPOSITE
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import ME, Apply, Comprehension, Constants, Expr, Variable
from ruleset.language.typed.world import Board, World

Run = Callable[[], Any]


class Unknown(Exception):
    """The value cannot be worked out before play."""


def _need(value: int) -> int:
    if value == NONE:
        raise Unknown
    return value


def _arithmetic(op: str, left: int, right: int) -> int:
    if op in ("//", "%") and not right or abs(value := OPERATORS[op](left, right)) > LARGEST:
        raise Unknown
    return value


def _place_in(value: int, order: Sequence[int]) -> int:
    if value not in order:
        raise Unknown
    return order.index(value)


def _extreme(pick: Callable[..., int], *args: Any) -> int:
    return pick(map(_need, args[0] if len(args) == 1 else args), default=NONE)


# These ops need only the values of their arguments.
PLAIN: dict[str, Callable[..., Any]] = {
    **{op: OPERATORS[op] for op in ("==", "!=", "<", "<=", ">", ">=")},
    **{op: partial(_arithmetic, op) for op in ("+", "-", "*", "//", "%")},
    "need": _need,
    "there": lambda value: value != NONE,
    "not": lambda value: not value,
    "abs": abs,
    "key": _place_in,
    "ordinal": _place_in,
    "opposite": OPPOSITE.__getitem__,
    "shifted": lambda cell, by: cell if cell == NONE else cell + by,
    "list": lambda *values: values,
    "groups": lambda *groups: groups,
    "join": lambda left, right: (*left, *right),
    "or_else": lambda *sides: next(filter(None, sides), ()),
    "range": lambda low, high: range(low, high + 1),
    "in": lambda value, values: value in values,
    "count": len,
    "empty": lambda values: not values,
    "sum": lambda values: _arithmetic("+", sum(map(_need, values)), 0),
    "any": lambda values: any(map(_need, values)),
    "all": lambda values: all(map(_need, values)),
    "min": partial(_extreme, min),
    "max": partial(_extreme, max),
}
SPECIAL = ("and", "or", "if", "cases", "id", "first", "nth", "best", "worst", "sorted", "distinct")
ON_BOARDS = ("step", "ray", "line", "neighbors", "related", "own_cell", "own_cells", "lookup")
WALKS = ("region", "distances", "components")
OPS = frozenset((*PLAIN, *SPECIAL, *ON_BOARDS, *WALKS))


class Evaluator:
    """`values` has the value of each variable. `fuel` is about how many more nodes may be run."""

    def __init__(self, world: World, fuel: int) -> None:
        self.world, self.fuel = world, fuel
        self.values: dict[Variable, Any] = {}
        self._size = 0  # how many nodes have been made into closures

    def spend(self, amount: int) -> None:
        self.fuel -= amount
        if self.fuel < 0:
            raise Unknown

    def closure(self, node: Expr) -> Run:
        self._size += 1
        self.spend(10)
        match node:
            case nodes.Const(value=value):
                return lambda: value
            case Constants(values=values):
                return lambda: values
            case nodes.Use():
                return partial(self.values.__getitem__, node.variable)
            case nodes.Read():
                return self._read(node)
            case nodes.Inline():
                return self._bound(node.bindings, node.value)
            case nodes.Call(function=function):
                assert function.value
                me = ((ME, node.me),) if node.me else ()
                return self._bound(
                    (*zip(function.params, node.args, strict=True), *me), function.value, True
                )
            case Comprehension():
                return self._loop(node, node.element)
        assert isinstance(node, Apply)
        if node.op in SPECIAL:
            return self._special(node)
        op = PLAIN.get(node.op) or self._on_board(node)
        args = [*map(self.closure, node.args)]
        if any(not arg.type.is_scalar for arg in node.args):
            return lambda: op(*[self._paid(arg()) for arg in args])
        if len(args) == 2:
            left, right = args
            return lambda: op(left(), right())
        return lambda: op(*[arg() for arg in args])

    def _paid(self, value: Any) -> Any:
        self.spend(1 if isinstance(value, int) else 1 + len(value) // 16)
        return value

    def _read(self, node: nodes.Read) -> Run:
        values, first, width = node.field.values, node.field.first, node.field.width
        holder = self.closure(node.holder) if node.holder else lambda: first
        place = self.closure(node.place) if node.place else int
        return lambda: values[(holder() - first) * width + place()]

    def _bound(self, bindings: nodes.Bindings, value: Expr, is_call: bool = False) -> Run:
        runs = [(variable, self.closure(bound)) for variable, bound in bindings]
        inner, values = self.closure(value), self.values

        def inline() -> Any:
            for variable, run in runs:
                values[variable] = run()
            return inner()

        def call() -> Any:
            me = values.get(ME)
            values.update([(variable, run()) for variable, run in runs])
            result, values[ME] = inner(), me
            return result

        return call if is_call else inline

    def _loop(self, node: Comprehension, *parts: Expr) -> Run:
        """Gives the one part's value, or a tuple of the parts' values, for each pass of a loop."""
        start, values = self._size, self.values
        clauses = [(variable, self.closure(value)) for variable, value in node.clauses]
        runs = [*map(self.closure, parts)]
        element: Run = runs[0] if len(runs) == 1 else lambda: tuple(run() for run in runs)
        cost = self._size - start

        def walk(depth: int, found: list[Any]) -> list[Any]:
            while depth < len(clauses):
                variable, run = clauses[depth]
                depth += 1
                if variable:
                    self.spend(cost * len(source := run()))
                    for values[variable] in source:
                        walk(depth, found)
                    return found
                if not run():
                    return found
            found.append(element())
            return found

        return lambda: tuple(walk(0, []))

    def _special(self, node: Apply) -> Run:
        op, source, absent = node.op, node.args[0], NONE if node.type.is_scalar else ()
        if op in ("best", "worst", "sorted", "distinct"):
            if isinstance(source, Comprehension) and source.key:
                return partial(_by_key, op, absent, self._loop(source, source.element, source.key))
            values = self.closure(source)
            return partial(
                _by_key, op, absent, lambda: [(v, _need(v)) for v in self._paid(values())]
            )
        first, *rest = args = [*map(self.closure, node.args)]
        match op:
            case "and":
                return lambda: all(arg() for arg in args)
            case "or":
                return lambda: any(arg() for arg in args)
            case "if":
                return lambda: rest[0]() if first() else rest[1]()
            case "cases":
                return lambda: rest[0 if (number := first()) == NONE else number + 1]()
            case "id":
                return lambda: NONE if (item := first()) == NONE else self.world.items[item].id
            case "first":
                return lambda: next(iter(first()), absent)
        return lambda: xs[n] if -len(xs := first()) <= (n := rest[0]()) < len(xs) else absent

    def _on_board(self, node: Apply) -> Callable[..., Any]:
        op, each = node.op, node.type
        if op == "lookup":
            return lambda distances, cell: distances.get(cell, NONE)
        while each.kind == "list":
            each = each.each
        board = self.world.board_of(each)
        first, size = board.cells.start, board.topology.per_copy
        if op == "related":
            source = self.world.board_of(node.args[0].type)
            touched = source.related(board) or []
            return lambda site: touched[site - source.cells.start]
        if op in ("own_cell", "own_cells"):
            cells = [
                board.cells[start : start + size] for start in range(0, len(board.cells), size)
            ]
            return lambda seat, *cell: cells[seat][cell[0] - first] if cell else cells[seat]
        if op in ("step", "ray", "line"):
            return partial(_along, board, op)
        ways = node.args[1 if op in ("neighbors", "components") else 2 :]
        if ways and not (isinstance(ways[0], Constants) and ways[0].type.each.kind == "enum"):
            raise Unknown
        near = adjacent(board, ways)
        if op == "neighbors":
            return lambda cell, *_: near[cell - first]
        return partial(self._walk, op, dict(zip(board.cells, near, strict=True)), {})

    def _walk(self, op: str, near: dict[int, list[int]], known: dict[Any, Any], *args: Any) -> Any:
        if args not in known:
            self.spend(8 * len(near))
            starts, free = map(set, (args[0], args[0 if op == "components" else 1]))
            if NONE in starts | free:
                raise Unknown
            groups = []
            while op == "components" and free:
                groups.append(sorted(_distances(near, {min(free)}, free)))
                free -= {*groups[-1]}
            found = _distances(near, starts, free)
            known[args] = {"region": tuple(sorted(found)), "distances": found}.get(
                op, tuple(map(tuple, groups))
            )
        return known[args]


def adjacent(board: Board, directions: Sequence[Expr]) -> list[list[int]]:
    """Returns each cell's neighbours. `directions` is a built-in's optional last argument."""
    if not directions:
        return board.topology.adjacent
    assert isinstance(directions[0], Constants)
    return board.topology.neighbors(directions[0].values)


def _by_key(op: str, absent: Any, pairs: Run) -> Any:
    if op == "distinct":
        return tuple(dict.fromkeys(value for value, _ in pairs()))
    ranked = sorted(pairs(), key=lambda pair: -pair[1] if op == "best" else pair[1])
    values = tuple(value for value, _ in ranked)
    return values if op == "sorted" else next(iter(values), absent)


def _distances(near: dict[int, list[int]], starts: set[int], free: set[int]) -> dict[int, int]:
    found = dict.fromkeys(queue := [*starts], 0)
    for cell in queue:
        fresh = [other for other in near[cell] if other in free and other not in found]
        found |= dict.fromkeys(fresh, found[cell] + 1)
        queue += fresh
    return found


def _along(board: Board, op: str, cell: int, direction: int, times: int = 1) -> Any:
    topology, first = board.topology, board.cells.start

    def ray(way: int) -> list[int]:
        cells, steps = [cell], topology.steps.get(way)
        while steps and (to := steps[cells[-1] - first]) not in (NONE, cell):
            cells.append(to)
        return cells

    if op == "step" and times == 1:
        return topology.steps[direction][cell - first] if direction in topology.steps else NONE
    if op == "step" and topology.wraps:
        ring = ray(direction)
        return ring[times % len(ring)] if direction in topology.steps or not times else NONE
    if op == "step":
        cells = ray(direction if times >= 0 else OPPOSITE[direction])
        return cells[abs(times)] if abs(times) < len(cells) else NONE
    behind = ray(OPPOSITE[direction])[:0:-1] if op == "line" and not topology.wraps else []
    return tuple(chain(behind, ray(direction)[op == "ray" :]))
