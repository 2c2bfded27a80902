"""Cuts the flow and the routines into the nodes of the phase graph.

The code arrives as ordinary structured IR, with the statements of `core/drafts.py` in it. Play must
be able to stop at each `Pause`, and to leave for a routine at each `Enter`. So the code after one
of those becomes a new node, and each `if` or loop around it is split into nodes too.

A local or a buffer that more than one node uses is kept in its frame in between. It is wiped once
it is no longer needed, so that positions which are alike have equal states.
"""

from collections import defaultdict
from collections.abc import Iterator

from interpreter import ir
from interpreter.ir import NONE, Array, Block, Local
from interpreter.ir.program import Edge
from ruleset.compiler.core.drafts import Draft, Enter, Goto, Jump, Pause
from ruleset.compiler.core.frames import Frame
from ruleset.compiler.core.layout import Layout
from ruleset.diagnostics.codes import Code
from ruleset.spec.text.source import Span

Kept = Local | Array

KEPT_SECRET = (
    "a secret pick is still needed after another decision, where guesses would give it away; "
    "have the action put it in a hidden var or zone"
)


def cut(
    roots: list[Draft], layout: Layout, buffers: set[Array], secret_picks: dict[Local, Span]
) -> list[Draft]:
    """Returns every node, in the order written. Each body then returns the number of the next."""
    cutter = _Cutter()
    for root in roots:
        whole, root.body = root.body, []
        cutter.fill(root, cutter.begin(root, root), whole, None)
    connector = _Connector(cutter, layout, buffers)
    connector.connect_all()
    for local, span in secret_picks.items():
        if connector.waits_survived.get(local, 0) > 1:
            raise span.error(Code.SECRET, KEPT_SECRET)
    _assign_phases(cutter.nodes)
    return cutter.nodes


class _Cutter:
    """Splits the code into nodes, which are still joined by `Goto` and the like."""

    def __init__(self) -> None:
        self.nodes: list[Draft] = []
        self.exits: dict[ir.Loop, Draft] = {}  # where `Break` goes, for loops that were split
        self.calls: dict[Draft, Enter] = {}  # each call, by the node at which it resumes

    def begin(self, node: Draft, before: Draft) -> Block:
        """Adds a node in the same phase and routine as `before`, and returns its body."""
        node.phase, node.routine = before.phase, before.routine
        self.nodes.append(node)
        return node.body

    def fill(self, node: Draft, into: Block, block: Block, then: Draft | None) -> None:
        """Copies `block` to `into`, which is a block of `node`, starting a new node at each cut.

        The code ends with a jump to `then`, if that is given.
        """
        if block and isinstance(last := block[-1], Goto):
            block, then = block[:-1], last.target
        for statement in block:
            if isinstance(statement, Pause):
                into.append(Goto(statement.node))
                node, into = statement.node, self.begin(statement.node, node)
            elif isinstance(statement, Enter):
                into.append(statement)
                self.calls[statement.resume] = statement
                node, into = statement.resume, self.begin(statement.resume, node)
            elif not any(isinstance(part, Pause | Enter) for part in ir.statements([statement])):
                into.append(statement)
            elif then and statement is block[-1]:
                self.split(node, into, statement, then)
                return
            else:
                rest = Draft("step", "", node.site, node.frame)
                self.split(node, into, statement, rest)
                node, into = rest, self.begin(rest, node)
        if then:
            into.append(Goto(then))

    def split(self, node: Draft, into: Block, statement: ir.Stmt, after: Draft) -> None:
        """Splits an `if` or a loop that has a cut inside it. Play goes on at the node `after`."""
        if isinstance(statement, ir.If):
            fork = ir.If(statement.test, guard=statement.guard)
            into.append(fork)
            self.fill(node, fork.then, statement.then, after)
            self.fill(node, fork.otherwise, statement.otherwise, after)
        else:
            assert isinstance(statement, ir.Loop)
            head = Draft("step", "loop", node.site, node.frame)
            fork = ir.If(statement.test, [], [Goto(after)], statement.guard)
            self.exits[statement] = after
            into.append(Goto(head))
            endless = isinstance(statement.test, ir.Const) and statement.test.value
            self.begin(head, node).extend([] if endless else [fork])
            self.fill(head, head.body if endless else fork.then, statement.body, head)


class _Connector:
    """Works out what is live at each node, and writes the loads, stores and returns.

    Liveness is worked out within each frame. To the caller, a call is an edge to where it resumes.
    """

    def __init__(self, cutter: _Cutter, layout: Layout, buffers: set[Array]) -> None:
        self.nodes, self.exits, self.calls = cutter.nodes, cutter.exits, cutter.calls
        self.layout = layout
        self.buffers = buffers
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        self.uses: dict[Draft, list[Kept]] = defaultdict(list)
        self.live: dict[Draft, dict[Kept, None]] = defaultdict(dict)  # live on entry, in order
        self.slots: dict[Local, Array] = {}
        self.waits_survived: dict[Kept, int] = {}  # how many decisions and calls each outlives

    def target(self, statement: ir.Stmt) -> Draft | None:
        if isinstance(statement, ir.Break):
            return self.exits.get(statement.loop)
        if isinstance(statement, Enter):
            return statement.resume
        return statement.target if isinstance(statement, Goto) else None

    def connect_all(self) -> None:
        users: dict[tuple[Frame, Kept], list[Draft]] = defaultdict(list)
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
                    users[node.frame, kept].append(node)
            for target in filter(None, map(self.target, statements)):
                sources[target].append(node)
        for (_, kept), nodes in users.items():
            if len(nodes) > 1 and kept in read:
                self.keep(kept, nodes, sources)
        for (_, kept), nodes in users.items():
            # A buffer that one script has moved into the state must be wiped by all that share it.
            if len(nodes) == 1 and isinstance(kept, Array) and kept.base is not None:
                self.uses[nodes[0]].append(kept)
        for node in self.nodes:
            node.body = [*self.arrive(node), *self.rewrite(node, node.body, ())]

    def keep(self, kept: Kept, users: list[Draft], sources: dict[Draft, list[Draft]]) -> None:
        """Marks where a local or a buffer is live, and gives it room in the state if it needs any.

        The first node that mentions it gives it its value. It is live on every path from there to
        another node that mentions it.
        """
        pending, alive, frame = users[1:], set(), users[0].frame
        while pending:
            node = pending.pop()
            if node not in alive and node is not users[0]:
                alive.add(node)
                self.live[node][kept] = None
                pending += sources[node]
        for node in users:
            self.uses[node].append(kept)
        self.waits_survived[kept] = sum(n.kind == "decision" or n in self.calls for n in alive)
        if isinstance(kept, Local) and kept.width:
            self.slots[kept] = frame.set_slot(kept.width)
        elif isinstance(kept, Local):
            self.slots[kept] = frame.slots(1, kept.holds_items)
            if kept in self.layout.pass_counters and not (frame.is_pooled or frame.counters):
                self.layout.pass_counters[kept] = self.slots[kept]
        elif self.waits_survived[kept] and kept.base is None:
            self.layout.adopt(kept)

    def arrive(self, node: Draft) -> Iterator[ir.Stmt]:
        """Writes the start of a node, which loads its locals."""
        if node in self.calls and (counter := self.calls[node].counter):
            yield _store(counter, counter[0] - 1)
        for kept in self.uses[node]:
            if isinstance(kept, Local):
                yield ir.Set(kept, self.slots[kept][0] if kept in self.live[node] else _dead(kept))

    def rewrite(self, node: Draft, block: Block, guards: tuple[str, ...]) -> Block:
        """Replaces each jump to another node with code that saves the locals and returns.

        `guards` are the conditions around the block, which label the edges.
        """
        result: Block = []
        for statement in block:
            if target := self.target(statement):
                result += self.save(node, target)
                if isinstance(statement, Enter):
                    result += self.call(node, statement)
                    target, guards = statement.routine.entry, (*guards, statement.words)
                return [*result, ir.Return(ir.Const(self.connect(node, target, guards)))]
            if isinstance(statement, Jump):
                statement = self.jump(node, statement)
            elif isinstance(statement, ir.If):
                yes = (statement.guard,) if statement.guard else ()
                no = tuple(f"not ({guard})" for guard in yes)
                statement.then = self.rewrite(node, statement.then, guards + yes)
                statement.otherwise = self.rewrite(node, statement.otherwise, guards + no)
            elif isinstance(statement, ir.Loop):
                statement.body = self.rewrite(node, statement.body, guards)
            result.append(statement)
        return result

    def connect(self, node: Draft, target: Draft, guards: tuple[str, ...]) -> int:
        """Adds an edge to the graph, and returns the number of its target."""
        edge = Edge(self.numbers[target], " and ".join(guards))
        if edge not in node.edges:
            node.edges.append(edge)
        return edge.target

    def save(self, node: Draft, target: Draft) -> Iterator[ir.Stmt]:
        """Stores what is still needed at the target, and wipes the rest."""
        for kept in dict.fromkeys([*self.uses[node], *self.live[node]]):
            needed = kept in self.live[target]
            if isinstance(kept, Array):
                yield from () if needed else [ir.Clear(kept)]
            elif needed and kept in self.uses[node]:
                yield _store(self.slots[kept], kept)
            elif not needed and kept in self.live[node]:
                yield _store(self.slots[kept], _dead(kept))

    def call(self, node: Draft, call: Enter) -> Iterator[ir.Stmt]:
        """Writes the return address of a call to a routine, and adds the edge back."""
        address = self.numbers[call.resume]
        node.resumes.append(address)
        caller = call.caller or node.phase or "setup"
        call.routine.exit.edges.append(Edge(address, f"called from {caller}"))
        yield _store(self.layout["return_node"], ir.Const(address))
        if call.counter:
            yield _store(call.counter, call.counter[0] + 1)

    def jump(self, node: Draft, jump: Jump) -> ir.Stmt:
        """Writes a jump through a table. It comes first in its routine, so it saves no locals."""
        node.edges += [Edge(self.numbers[to], to.routine) for to in jump.targets if to]
        target = ir.table(self.numbers[to] if to else NONE for to in jump.targets)[jump.subject]
        return ir.If(target.ne(NONE), [ir.Return(target)])


def _assign_phases(nodes: list[Draft]) -> None:
    """Records the phases that each node can run in.

    A routine's nodes can run in each phase that calls it, directly or through other routines.
    """
    flow = [node for node in nodes if not node.routine]
    for phase in dict.fromkeys(node.phase for node in flow):
        pending = [node for node in flow if node.phase == phase]
        while pending:
            node = pending.pop()
            if phase not in node.phases:
                node.phases.append(phase)
                onward = [] if node.label == "return" else [edge.target for edge in node.edges]
                pending += (nodes[n] for n in (*onward, *node.resumes) if nodes[n].routine)
    for node in nodes:
        node.phase = node.phases[0] if len(node.phases) == 1 else None


def _store(array: Array, value: ir.Expr) -> ir.Stmt:
    return ir.Store(array, array.offset(0), value)


def _dead(local: Local) -> ir.Expr:
    """Returns the value that a local's slot holds while it is not in use."""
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
