"""Follows calls and decisions from one function or action to another, and finds their cycles."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Action, Body, Expr, Function, Stmt

# What bounds a kind of recursion. All but the last are keys under `limits`.
Limit = Literal["nesting", "depth", "events", "settling"]


class ActionPart(NamedTuple):
    """Half of an action. "when" is the code that lists its moves, and "do" makes a move."""

    action: Action
    part: Literal["when", "do"]


Vertex = Function | ActionPart


def limit_of(function: Function) -> Limit | None:
    """The limit that a call to this function counts toward."""
    if function.kind == "effect":
        return "nesting"
    return "depth" if function.recursive else function.limit


def reachable_code(*roots: Expr | Stmt, conditions: bool = True) -> Iterator[Expr | Stmt]:
    """Every node that can run because of the roots, in any function or action.

    Without `conditions`, it leaves out the code that only lists an action's moves.
    """
    pending: list[Iterable[Expr | Stmt]] = [roots]
    seen: set[Vertex] = set()
    while pending:
        for node in nodes.walk(*pending.pop(), calls=False):
            yield node
            for callee in _callees(node):
                lists = isinstance(callee, ActionPart) and callee.part == "when"
                if callee not in seen and (conditions or not lists):
                    seen.add(callee)
                    pending.append(_code(callee, lambda action: action.do))


def _callees(node: Expr | Stmt) -> Iterator[Vertex]:
    if isinstance(node, nodes.Call | nodes.Invoke):
        yield node.function
    elif isinstance(node, nodes.Can):
        yield ActionPart(node.action, "when")
    elif isinstance(node, nodes.Decide):
        for action in node.actions:
            yield from (ActionPart(action, "when"), ActionPart(action, "do"))


def _code(vertex: Vertex, body_of: Callable[[Action], Body]) -> Iterable[Expr | Stmt]:
    if isinstance(vertex, Function):
        return vertex.code
    action = vertex.action
    doing = (*filter(None, [action.say]), *body_of(action))
    if vertex.part == "do":
        return doing
    # An `ensure` tries the move out, so listing the moves runs the `do` too.
    return (*nodes.conditions_of(action), *(doing if action.ensure else ()))


class Cycles:
    """Tells which code can be running more than once at a time, and which limits bound that.

    Every cycle of calls passes through a function that counts toward a limit. A vertex is in a
    cycle with such a function if each of them can reach the other. The graph is explored only as it
    is asked about, because code such as a test's can arrive after the rules have been compiled.
    """

    def __init__(self, body_of: Callable[[Action], Body]) -> None:
        self._body_of = body_of
        self._callees: dict[Vertex, set[Vertex]] = {}
        self._callers: dict[Vertex, set[Vertex]] = defaultdict(set)
        self._limits: dict[Vertex, set[Limit]] = defaultdict(set)

    def limits(self, vertex: Vertex) -> tuple[Limit, ...]:
        """The limits that bound the vertex's recursion. There are none if it is in no cycle."""
        for found in self._explore(vertex):
            if isinstance(found, Function) and (limit := limit_of(found)):
                for member in _closure(found, self._callees) & _closure(found, self._callers):
                    self._limits[member].add(limit)
        return tuple(sorted(self._limits[vertex]))

    def _explore(self, start: Vertex) -> list[Vertex]:
        """Adds the vertices that are reachable from `start` and are new, and returns them."""
        pending, added = [start], []
        while pending:
            vertex = pending.pop()
            if vertex not in self._callees:
                code = nodes.walk(*_code(vertex, self._body_of), calls=False)
                self._callees[vertex] = {callee for node in code for callee in _callees(node)}
                if isinstance(vertex, ActionPart) and vertex.action.ensure:
                    self._callees[vertex] |= {ActionPart(vertex.action, "do")} - {vertex}
                for callee in self._callees[vertex]:
                    self._callers[callee].add(vertex)
                pending += self._callees[vertex]
                added.append(vertex)
        return added


def _closure(start: Vertex, edges: Mapping[Vertex, set[Vertex]]) -> set[Vertex]:
    """The vertices that can be reached from `start` along one or more edges."""
    pending, found = [start], set[Vertex]()
    while pending:
        fresh = edges[pending.pop()] - found
        found |= fresh
        pending += fresh
    return found
