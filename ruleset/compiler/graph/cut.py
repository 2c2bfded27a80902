"""Cuts the flow at its decisions into the phase graph.

The flow arrives as ordinary structured IR with `Pause` and `Goto` in it. Each `if` or loop that
holds a pause is opened up into nodes. Whatever is used by more than one node is kept in the state
in between, and wiped when it is last needed, so that like positions have equal states.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from interpreter import ir
from interpreter.ir import NONE, Array, Block, Local
from interpreter.ir.program import Edge
from ruleset.compiler.core.layout import Layout
from ruleset.diagnostics.codes import Code
from ruleset.spec.text.source import Span

Kept = Local | Array

KEPT_SECRET = (
    "a secret pick is still needed after another decision, where guesses would give it away; "
    "have the action put it in a hidden var or zone"
)


@dataclass(eq=False, repr=False)
class Draft:
    """A node of the graph, while it is being written."""

    kind: Literal["step", "decision", "end"]
    label: str
    site: int
    offers: tuple[tuple[int, ...], ...] = ()
    lister: str = ""  # the function that lists a decision's moves
    args: dict[int, tuple[tuple[int, ...], ...]] = field(default_factory=dict)
    drawer: Callable[[ir.Expr], ir.Expr] | None = None  # writes a call that draws one of them
    private: bool = False  # whether the other players may not be told the move
    blind: bool = False  # whether they are told none of its moves
    phase: str | None = None
    body: Block = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Goto(ir.Stmt):
    target: Draft


@dataclass(eq=False, repr=False)
class Pause(ir.Stmt):
    node: Draft


def cut(
    roots: list[Draft], layout: Layout, buffers: set[Array], sealed: dict[Local, Span]
) -> list[Draft]:
    """Gives every node, in the order written. Each body then returns the number of the next."""
    cutter = _Cutter()
    for root in roots:
        whole, root.body = root.body, []
        cutter.fill(root, cutter.begin(root, root), whole, None)
    linker = _Linker(cutter.nodes, cutter.exits, layout, buffers)
    linker.link()
    for local, span in sealed.items():
        if sum(n.kind == "decision" and local in linker.live[n] for n in cutter.nodes) > 1:
            raise span.error(Code.SECRET, KEPT_SECRET)
    return cutter.nodes


class _Cutter:
    def __init__(self) -> None:
        self.nodes: list[Draft] = []
        self.exits: dict[ir.Loop, Draft] = {}  # where `Break` goes, for loops that were opened up

    def begin(self, node: Draft, before: Draft) -> Block:
        node.phase = before.phase
        self.nodes.append(node)
        return node.body

    def fill(self, node: Draft, into: Block, block: Block, then: Draft | None) -> None:
        if block and isinstance(last := block[-1], Goto):
            block, then = block[:-1], last.target
        for statement in block:
            if isinstance(statement, Pause):
                into.append(Goto(statement.node))
                node, into = statement.node, self.begin(statement.node, node)
            elif not any(isinstance(part, Pause) for part in ir.statements([statement])):
                into.append(statement)
            elif then and statement is block[-1]:
                self.open(node, into, statement, then)
                return
            else:
                rest = Draft("step", "", node.site)
                self.open(node, into, statement, rest)
                node, into = rest, self.begin(rest, node)
        if then:
            into.append(Goto(then))

    def open(self, node: Draft, into: Block, statement: ir.Stmt, after: Draft) -> None:
        if isinstance(statement, ir.If):
            fork = ir.If(statement.test, guard=statement.guard)
            into.append(fork)
            self.fill(node, fork.then, statement.then, after)
            if statement.test is not ir.TRUE:
                self.fill(node, fork.otherwise, statement.otherwise, after)
        else:
            assert isinstance(statement, ir.Loop)
            head = Draft("step", "loop", node.site)
            fork = ir.If(statement.test, [], [Goto(after)], statement.guard)
            self.exits[statement] = after
            into.append(Goto(head))
            endless = isinstance(statement.test, ir.Const) and statement.test.value
            self.begin(head, node).extend([] if endless else [fork])
            self.fill(head, head.body if endless else fork.then, statement.body, head)


class _Linker:
    def __init__(
        self, nodes: list[Draft], exits: dict[ir.Loop, Draft], layout: Layout, buffers: set[Array]
    ) -> None:
        self.nodes = nodes
        self.exits = exits
        self.layout = layout
        self.buffers = buffers
        self.numbers = {node: number for number, node in enumerate(nodes)}
        self.uses: dict[Draft, list[Kept]] = defaultdict(list)
        self.live: dict[Draft, dict[Kept, None]] = defaultdict(dict)  # on entry; an ordered set
        self.slots: dict[Local, Array] = {}

    def target(self, statement: ir.Stmt) -> Draft | None:
        if isinstance(statement, ir.Break):
            return self.exits.get(statement.loop)
        return statement.target if isinstance(statement, Goto) else None

    def link(self) -> None:
        users: dict[Kept, list[Draft]] = defaultdict(list)
        sources: dict[Draft, list[Draft]] = defaultdict(list)
        read: set[Kept] = set()
        for node in self.nodes:
            statements = list(ir.statements(node.body))
            mentioned: dict[Kept, None] = {}
            for statement in statements:
                parts = list(_mentions(statement))
                mentioned.update(dict.fromkeys(parts))
                if isinstance(statement, ir.Set):
                    parts.remove(statement.local)
                read.update(parts)
            for kept in mentioned:
                if isinstance(kept, Local) or kept in self.buffers:
                    users[kept].append(node)
            for target in filter(None, map(self.target, statements)):
                sources[target].append(node)
        for kept, nodes in users.items():
            if len(nodes) > 1 and kept in read:
                self.keep(kept, nodes, sources)
        for node in self.nodes:
            locals_ = [kept for kept in self.uses[node] if isinstance(kept, Local)]
            loads = [
                ir.Set(v, self.slots[v][0] if v in self.live[node] else _dead(v)) for v in locals_
            ]
            node.body = [*loads, *self.rewrite(node, node.body, ())]

    def keep(self, kept: Kept, users: list[Draft], sources: dict[Draft, list[Draft]]) -> None:
        """The first node to mention it gives it its value. It lives from there to each use."""
        pending, alive = users[1:], set()
        while pending:
            node = pending.pop()
            if node not in alive and node is not users[0]:
                alive.add(node)
                self.live[node][kept] = None
                pending += sources[node]
        for node in users:
            self.uses[node].append(kept)
        if isinstance(kept, Local) and kept.width:
            self.slots[kept] = self.layout.sets([0], kept.width)
        elif isinstance(kept, Local):
            self.slots[kept] = self.layout.slots([NONE], kept.holds_items)
        elif any(node.kind == "decision" for node in alive):
            self.layout.adopt(kept)

    def rewrite(self, node: Draft, block: Block, guards: tuple[str, ...]) -> Block:
        result: Block = []
        for statement in block:
            if target := self.target(statement):
                return [*result, *self.leave(node, target, guards)]
            if isinstance(statement, ir.If):
                yes = (statement.guard,) if statement.guard else ()
                no = tuple(f"not ({guard})" for guard in yes)
                statement.then = self.rewrite(node, statement.then, guards + yes)
                statement.otherwise = self.rewrite(node, statement.otherwise, guards + no)
            elif isinstance(statement, ir.Loop):
                statement.body = self.rewrite(node, statement.body, guards)
            result.append(statement)
        return result

    def leave(self, node: Draft, target: Draft, guards: tuple[str, ...]) -> Iterator[ir.Stmt]:
        edge = Edge(self.numbers[target], " and ".join(guards))
        if edge not in node.edges:
            node.edges.append(edge)
        for kept in dict.fromkeys([*self.uses[node], *self.live[node]]):
            needed = kept in self.live[target]
            if isinstance(kept, Array):
                yield from () if needed else [ir.Clear(kept)]
            elif needed and kept in self.uses[node]:
                yield ir.Store(self.slots[kept], ir.FALSE, kept)
            elif not needed and kept in self.live[node]:
                yield ir.Store(self.slots[kept], ir.FALSE, _dead(kept))
        yield ir.Return(ir.Const(edge.target))


def _dead(local: Local) -> ir.Expr:
    return ir.Const(0, local.width) if local.width else ir.NOTHING


def _mentions(code: ir.Stmt | ir.Expr) -> Iterator[Kept]:
    """The locals and arrays in a piece of code, leaving out those in its blocks."""
    pending: list[object] = [code]
    while pending:
        part = pending.pop()
        if isinstance(part, Local | Array):
            yield part
        elif isinstance(part, tuple):
            pending += part
        elif isinstance(part, ir.Expr) or part is code:
            pending += vars(part).values()
