"""Finds the statements of a secret action that would give its picks away.

Every seat follows the items that move, even between hidden zones. So if a secret pick decides which
items move, or how many, or where to, the other seats could read the pick from their logs and views.

This is a taint analysis. The picks are tainted, and so is whatever is worked out from them or runs
only because of them. Each tainted statement that handles hidden items is wrapped in a `Concealed`
statement, which lists all the ways in which it could move them, whatever the picks are. A function
that the action calls may need statements wrapped too, so the action then gets its own copy of it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ruleset.language.analysis.places import Place, Places
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Action, Body, Do, Expr, Function, Stmt, Variable
from ruleset.language.typed.world import Field, World

MOVES = ("move_one", "move_many", "move_copy")
REVEALS = ("reveal", "reveal_attr")


class Route(NamedTuple):
    """An item in any of the sources may go to any of the targets."""

    sources: frozenset[Place]
    targets: frozenset[Place]


@dataclass(eq=False, repr=False)
class Concealed(Stmt):
    """Other seats learn only that the statement may have moved items along these routes."""

    statement: Stmt
    routes: tuple[Route, ...]


def conceal_picks(world: World, action: Action) -> Body:
    """Gives the action's `do`, with the statements that depend on a secret pick wrapped."""
    if not action.secret:
        return action.do
    analysis = _Taint(world, action)
    # A loop can carry a taint back to an earlier statement, so this repeats until none is added.
    while True:
        known, analysis.copies = len(analysis.tainted), {}
        body = analysis.wrap(action.do, False)
        if len(analysis.tainted) == known:
            return body if any(isinstance(n, Concealed) for n in nodes.walk(*body)) else action.do


def is_face_down(world: World, action: Action) -> bool:
    """Whether the action only moves its picks, between zones that the others cannot see into."""
    picks, code = {pick for pick, _ in action.picks}, list(nodes.walk(*action.do, calls=False))
    moves = [
        n for n in code if isinstance(n, Do) and n.op in MOVES and _variable_of(n.args[0]) in picks
    ]
    uses = sum(isinstance(node, nodes.Use) and node.variable in picks for node in code)
    if not picks or uses != len(moves) or {_variable_of(move.args[0]) for move in moves} != picks:
        return False
    places = Places(world, action.do, action.picks)
    return all(
        places.hidden_from_others(places.of(m.args[0]) | places.of(m.args[1])) for m in moves
    )


def _variable_of(node: Expr) -> Variable | None:
    """The variable that an expression consists of, or None if it is anything more."""
    if isinstance(node, nodes.Apply) and node.op == "need":
        node = node.args[0]
    return node.variable if isinstance(node, nodes.Use) else None


class _Taint:
    def __init__(self, world: World, action: Action) -> None:
        self._world = world
        self._places = Places(world, action.do, action.picks)
        self._picks = [pick for pick, _ in action.picks]
        # A number here is a hidden zone whose size may depend on a pick.
        self.tainted: set[Variable | Field | int] = set(self._picks)
        self.copies: dict[tuple[Function, bool, Function | None], Function] = {}
        self._copying: Function | None = None

    def wrap(self, body: Body, controlled: bool) -> Body:
        """Wraps a body's tainted statements. `controlled` says that a pick decides if it runs."""
        return tuple(self._wrap(node, controlled or self._is_tainted(node)) for node in body)

    def _wrap(self, node: Stmt, tainted: bool) -> Stmt:
        self._spread(node, tainted)
        inner = self._with_bodies_wrapped(node, tainted)
        # A `Concealed` statement must run to its end. If this one may pause or jump out, only the
        # statements inside it are wrapped.
        if not tainted or node.effects & (nodes.DECIDES | nodes.ENDS_TURN) or _breaks_out(node):
            return inner
        routes = tuple(dict.fromkeys(self._routes(node)))
        for sources, targets in routes:
            if targets and len(sources | targets) > 1:
                zones = self._places.zones(sources | targets)
                self.tainted |= {n for n in zones if self._world.zones[n].visible != "all"}
        reveals = any(isinstance(part, Do) and part.op in REVEALS for part in nodes.walk(node))
        return Concealed(node.span, node.effects, node, routes) if routes or reveals else node

    def _with_bodies_wrapped(self, node: Stmt, tainted: bool) -> Stmt:
        if isinstance(node, nodes.If):
            arms = tuple((test, self.wrap(body, tainted)) for test, body in node.arms)
            return replace(node, arms=arms, otherwise=self.wrap(node.otherwise, tainted))
        if isinstance(node, nodes.For | nodes.While | nodes.Run):
            return replace(node, body=self.wrap(node.body, tainted))
        if isinstance(node, nodes.Invoke):
            return replace(node, function=self._wrapped_copy(node.function, tainted))
        return node

    def _wrapped_copy(self, function: Function, controlled: bool) -> Function:
        # A script is called only by its dispatcher, which is the function being copied.
        dispatcher = self._copying if function.dispatcher else None
        key = function, controlled, dispatcher
        if key not in self.copies:
            copy = self.copies[key] = replace(function, dispatcher=dispatcher)
            outer, self._copying = self._copying, copy
            copy.body = self.wrap(function.body, controlled)
            self._copying = outer
        return self.copies[key]

    def _spread(self, node: Stmt, tainted: bool) -> None:
        """Taints the variables and vars that a statement gives a tainted value to."""
        match node:
            case nodes.Run():
                self.tainted |= {name for name, value in node.bindings if self._depends(value)}
            case nodes.Invoke():
                pairs = zip(node.function.params, node.args, strict=True)
                self.tainted |= {name for name, value in pairs if self._depends(value)}
            case nodes.Let() | nodes.For() if tainted:
                self.tainted.add(node.variable)
            case nodes.Assign(target=nodes.Use(variable=variable)) if tainted:
                self.tainted.add(variable)
            # What is put in a public var is no longer a secret.
            case nodes.Assign(target=nodes.Read(field=var)) if tainted:
                self.tainted |= {var} if var.visible != "all" or var.scope == "item" else set()

    def _is_tainted(self, node: Stmt) -> bool:
        match node:
            case nodes.Run() | nodes.Invoke():
                return False
            case nodes.For() | nodes.While() if any(map(_breaks_out, node.body)):
                return self._depends(node)
            # The engine already hides which one item was taken from a hidden zone.
            case Do(op="move_one", args=(item, *where)) if _variable_of(item) in self._picks:
                return any(map(self._depends, where))
        return any(self._depends(part) for part in nodes.children(node) if isinstance(part, Expr))

    def _depends(self, code: Expr | Stmt) -> bool:
        for node in nodes.walk(code):
            if isinstance(node, nodes.Use) and node.variable in self.tainted:
                return True
            if isinstance(node, nodes.Read) and node.field in self.tainted:
                return True
            if isinstance(node, Expr) and self.tainted & self._zones_named(node):
                return True
        return False

    def _zones_named(self, node: Expr) -> set[int]:
        return self._places.zones(self._places.of(node)) if node.type.is_place else set()

    def _routes(self, statement: Stmt) -> Iterator[Route]:
        """All the ways in which a statement could move hidden items.

        A route with no targets moves nothing. It makes the other seats forget the order of its
        sources.
        """
        places, nowhere = self._places, frozenset[Place]()
        routes: list[Route] = []
        for node in nodes.walk(statement):
            match node:
                case Do(args=(items, target, *_)) if node.op in MOVES:
                    routes.append(Route(places.of(items), places.of(target)))
                case Do(op="swap_items" | "swap_zones", args=(first, second)):
                    both = places.of(first) | places.of(second)
                    routes.append(Route(both, both))
                case Do(op="rotate", args=(nodes.Const(value=first), _)):
                    hands = frozenset(map(Place, range(first, first + self._world.players)))
                    routes.append(Route(hands, hands))
                case Do(op="shuffle", args=(zone,)):
                    routes.append(Route(places.of(zone), nowhere))
                case nodes.Assign(target=nodes.Read(holder=Expr() as item) as target):
                    if target.field.scope == "item":
                        routes.append(Route(places.of(item), nowhere))
        # The others may see an item leave a zone, but must not learn which target it went to. So
        # the targets of such routes are mixed with one another.
        seen = (r for r in routes if not (r.sources and places.hidden_from_others(r.sources)))
        arrivals = nowhere.union(*(route.targets for route in seen))
        for kind in self._world.kinds.values():
            own = frozenset(p for p in arrivals if self._world.zones[p.zone].kind is kind)
            routes.append(Route(own, own))
        return (route for route in routes if places.any_hidden(route.sources | route.targets))


def _breaks_out(node: Stmt) -> bool:
    """Whether a statement holds a `break` that leaves a loop outside the statement."""
    if isinstance(node, nodes.For | nodes.While):
        return False
    inside = (part for part in nodes.children(node) if isinstance(part, Stmt))
    return isinstance(node, Do) and node.op == "break" or any(map(_breaks_out, inside))
