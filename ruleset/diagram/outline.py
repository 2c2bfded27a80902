"""Reduces the phase graph to what a designer wrote: phases, turns, decisions and conditions."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from interpreter.ir.program import ABILITY_IS_DUE, CAN_MOVE, CHOSEN, Edge, Node, Program
from ruleset.compiler.graph.reachability import reachable
from ruleset.language.typed.nodes import Rules

Shape = Literal["terminal", "step", "decision", "fork"]

WORDS = {"setup": "setup", "enter": "enter", "turn": "next turn", "exit": "exit", "end": "end"}
ROUTINES = "effects and defines"  # the title of the frame around the nodes that are in no phase


class Box(NamedTuple):
    """A node of the diagram. `phase` names the frame that it is drawn in."""

    number: int
    shape: Shape
    text: str
    phase: str | None


class Arrow(NamedTuple):
    source: int
    target: int
    text: str


class Outline(NamedTuple):
    """A diagram, before it is written in any one format."""

    title: str
    boxes: list[Box]
    arrows: list[Arrow]


def outline(program: Program, rules: Rules) -> Outline:
    """Returns a box for each node that the designer would recognise, and the arrows between."""
    nodes = tuple(node._replace(edges=tuple(_without_passing_over(node))) for node in program.graph)
    reached = sorted(reachable(nodes))
    nodes, merged = _without_settling(nodes)
    reached = [number for number in reached if number not in merged]
    among = set(reached)
    # A routine may also have callers that play never reaches.
    nodes = tuple(n._replace(edges=tuple(e for e in n.edges if e.target in among)) for n in nodes)
    scoring = next(n for n, node in enumerate(nodes) if node.label == "scoring")
    edges = {n: _without_repeated_endings(nodes, n, reached, scoring) for n in reached}
    written = {
        (str(p.name), "enter") for p in rules.phases if p.enter or p.turn is None and not p.exit
    }
    written |= {(str(p.name), "exit") for p in rules.phases if p.exit}
    written |= {(str(p.name), "turn") for p in rules.phases}

    def shown(number: int) -> bool:
        node = nodes[number]
        plain = node.kind == "step" and len(edges[number]) == 1 and number != 0
        return not plain or node.label in ("loop", "settle") or (node.phase, node.label) in written

    def landing(number: int) -> int:
        """Returns the first shown node at or after this one."""
        for _ in nodes:
            number = number if shown(number) else edges[number][0].target
        return number

    kept = [number for number in reached if shown(number)]
    arrows = [Arrow(n, landing(e.target), _caption(e, edges[n])) for n in kept for e in edges[n]]
    arrows = [arrow for arrow in arrows if not _idles(arrow, arrows)]
    boxes = [_box(number, nodes[number]) for number in kept]
    begun = {box.phase for box in boxes}
    boxes += (
        Box(n, "step", "never reached", name)
        for name, n in program.phases.items()
        if name not in begun
    )
    return _renumbered(Outline(program.name, boxes, list(dict.fromkeys(arrows))))


def _without_passing_over(node: Node) -> Iterator[Edge]:
    """Yields a node's edges, except those that bypass a decision with no legal move.

    The decision's label has `may` or `if able`, which already says that it can be bypassed.
    """
    for target, guard in node.edges:
        # An edge names the action that was chosen, so it need not name those that were not.
        guard = re.sub(rf"not \({CHOSEN}[^)]*\)( and )?", "", guard).removesuffix(" and ")
        if f"not ({CAN_MOVE})" not in guard:
            yield Edge(target, guard.removesuffix(CAN_MOVE).removesuffix(" and "))


def _without_settling(nodes: tuple[Node, ...]) -> tuple[tuple[Node, ...], set[int]]:
    """Removes the calls that settle the game, and makes one node of the steps that settle it.

    The game settles after almost every line, so those arrows would hide all the others. The one
    node leads to whatever abilities can ask. This also returns the steps that it stands for.
    """

    def is_call(edge: Edge) -> bool:
        return ABILITY_IS_DUE in edge.guard.split(" and ")

    entry = next((edge.target for node in nodes for edge in node.edges if is_call(edge)), None)
    if entry is None:
        return nodes, set()
    own = (n for n, node in enumerate(nodes) if node.routine == nodes[entry].routine)
    steps = {n for n in own if nodes[n].kind == "step"}

    def plain(edge: Edge) -> Edge:
        parts = (part for part in edge.guard.split(" and ") if _negated(part) != ABILITY_IS_DUE)
        return Edge(entry if edge.target in steps else edge.target, " and ".join(parts))

    found = [n._replace(edges=tuple(plain(e) for e in n.edges if not is_call(e))) for n in nodes]
    onward = {e.target for n in steps if nodes[n].label != "return" for e in nodes[n].edges}
    edges = tuple(Edge(target, "") for target in sorted(onward - steps))
    found[entry] = nodes[entry]._replace(label="settle", edges=edges)
    return tuple(found), steps - {entry}


def _idles(arrow: Arrow, arrows: list[Arrow]) -> bool:
    """Whether the arrow returns to its own box, while another with the same label leads onward.

    Such an arrow stands for a pass of a loop in which nobody has a decision, so it is not drawn.
    """
    onward = (other for other in arrows if arrow.source == other.source != other.target)
    return arrow.source == arrow.target and any(other.text == arrow.text for other in onward)


def _without_repeated_endings(
    nodes: tuple[Node, ...], number: int, reached: list[int], scoring: int
) -> list[Edge]:
    """Returns a node's edges, keeping the edge for `end.when` at only one node of each phase.

    The condition is tested at three points of a phase, but one arrow is enough to show it.
    """
    node = nodes[number]

    def ends(edge: Edge) -> bool:
        return edge.target == scoring and bool(edge.guard)

    if len(node.edges) < 2 or not ends(node.edges[0]):
        return list(node.edges)
    same = (n for n in reached if nodes[n].phase == node.phase and node.edges[0] in nodes[n].edges)
    best = max(same, key=lambda n: (nodes[n].label == "after", n))
    return list(node.edges if number == best else node.edges[1:])


def _caption(edge: Edge, siblings: list[Edge]) -> str:
    """Returns the label of an edge. `siblings` are all the edges that leave its node."""
    others = [other.guard for other in siblings if other is not edge]
    if not any(other.guard for other in siblings):
        return ""
    # In a two-way branch on `not (x)`, label one edge with the designer's `x`, not its negation.
    two_ways = len(others) == 1 and not (edge.guard and others[0])
    if two_ways and (inner := _negated(edge.guard or others[0])):
        return "otherwise" if edge.guard else inner
    if others and (not edge.guard or _negated(edge.guard) in others):
        return "otherwise"
    twice = _negated(edge.guard) or ""
    plain = twice[4:] if re.fullmatch(r"not [\w.]+", twice) else edge.guard
    return plain if others else ""


def _negated(guard: str) -> str | None:
    """Returns `x` if the whole guard is `not (x)`, and otherwise None."""
    depths = list(accumulate({"(": 1, ")": -1}.get(char, 0) for char in guard[4:]))
    return guard[5:-1] if guard.startswith("not (") and 0 not in depths[:-1] else None


def _box(number: int, node: Node) -> Box:
    if node.routine:
        node = node._replace(phase=ROUTINES)
    if node.kind == "decision":
        return Box(number, "decision", node.label, node.phase)
    if node.label in WORDS:
        return Box(number, "step" if node.phase else "terminal", WORDS[node.label], node.phase)
    texts = {
        "after": "turn ends",
        "loop": "repeat",
        "settle": "an ability runs",
        "call": node.routine,
    }
    text = f"{node.routine} returns" if node.label == "return" else texts.get(node.label, "")
    return Box(number, "step" if text else "fork", text, node.phase)


def _renumbered(drawn: Outline) -> Outline:
    """Numbers the boxes from 0, in place of their numbers in the phase graph."""
    new = {box.number: number for number, box in enumerate(drawn.boxes)}
    return Outline(
        drawn.title,
        [box._replace(number=new[box.number]) for box in drawn.boxes],
        [Arrow(new[source], new[target], text) for source, target, text in drawn.arrows],
    )
