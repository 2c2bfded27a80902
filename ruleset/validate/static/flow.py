"""Finds the phases that play cannot reach, and the loops that it cannot leave."""

from collections.abc import Iterable, Iterator

import networkx as nx

from interpreter.ir.program import Program
from ruleset.compiler.graph.reachability import reachable
from ruleset.diagnostics import Diagnostic, listing
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.reads_and_writes import Changes
from ruleset.language.typed import nodes as tree
from ruleset.language.typed.nodes import Phase, Rules
from ruleset.spec.text.source import Span


class FlowCheck:
    """Checks the phase graph for one number of players and one choice of params.

    Those are constants to the compiler, so another choice may give a graph with other edges.
    """

    def __init__(self, program: Program, rules: Rules) -> None:
        self.nodes = program.graph
        self.rules = rules
        self.phases = {str(phase.name): phase for phase in rules.phases}
        self.changes = Changes(rules.world)
        self.graph = reachable(self.nodes, routines=False)
        self.reached = {phase.name for phase in self._phases_of(self.graph)}

    def endless(self) -> list[Diagnostic]:
        """Errors for loops that have no way out, and warnings for those that seem to have none."""
        whiles = list(self._whiles())
        if any(found.severity == "error" for found in whiles):
            return whiles
        dead_ends = [
            self._phases_of(part)
            for part in nx.attracting_components(self.graph)
            if not any(self.nodes[node].kind == "end" for node in part)
        ]
        errors = [self._no_way_out(phases) for phases in dead_ends if phases]
        return [*whiles, *(errors or [*self._turn_loops(), *self._phase_loops()])]

    def _phases_of(self, nodes: Iterable[int]) -> list[Phase]:
        names = {self.nodes[node].phase for node in nodes}
        return [phase for name, phase in self.phases.items() if name in names]

    def _whiles(self) -> Iterator[Diagnostic]:
        """Yields a diagnostic for each `while` that nothing in its body can stop."""
        for loop in tree.walk(*tree.statements_of(self.rules)):
            if not isinstance(loop, tree.While) or loop.breaks or loop.effects & tree.ENDS_TURN:
                continue
            code = Code.NO_END if loop.effects & tree.DECIDES else Code.NO_DECISION
            test = loop.test
            if isinstance(test, tree.Const) and test.value:
                yield test.span.diagnostic(
                    code, "this is always true, and no `break` or `end_turn` leaves the loop"
                )
            elif not isinstance(test, tree.Const) and not self.changes.can_change(
                [test], loop.body
            ):
                yield test.span.warning(code, "nothing in the loop changes this, so it never ends")

    def _no_way_out(self, phases: list[Phase]) -> Diagnostic:
        """Returns the error for a group of phases that has no edge leading out."""
        last = phases[-1]
        if len(phases) > 1 or last.next and self._loops_back(last):
            route = " → ".join(phase.name for phase in (*phases, phases[0]))
            remedy = "let a `next` lead to `end`, or add a condition to `end.when`"
            message, place = (
                f"play goes round {route}",
                last.next.span if last.next else last.name.span,
            )
        else:
            remedy = (
                "give it an `until` that can hold, `turns: once_each`, or a condition in `end.when`"
            )
            message, place = f"play stays in `{last.name}`", last.name.span
        if not _decides(phases):
            return place.diagnostic(
                Code.NO_DECISION, f"{message} for ever, with no decision; {remedy}"
            )
        return place.diagnostic(
            Code.NO_END, f"{message} for ever, so the game cannot end; {remedy}"
        )

    def _loops_back(self, phase: Phase) -> bool:
        return self._phase_graph().has_edge(phase.name, phase.name)

    def _endings(self, phases: list[Phase]) -> list[tree.Expr]:
        """Returns the conditions of `end.when` that may hold in any of these phases."""
        numbers = [self.rules.phases.index(phase) for phase in phases]
        return [t for t in self.rules.endings.values() if any(tree.may_hold(t, n) for n in numbers)]

    def _turn_loops(self) -> Iterator[Diagnostic]:
        """Yields a warning for each phase whose turns cannot end it, or have no decision."""
        for phase in self._phases_of(n for n in self.graph if self.nodes[n].label == "turn"):
            turn = phase.turn or ()
            if phase.once_each or isinstance(phase.until, tree.Const) and phase.until.value:
                continue
            tests = [*filter(None, [phase.until]), *self._endings([phase])]
            decides = tree.effects_of(turn) & tree.DECIDES
            if not (
                self.changes.can_change(tests, turn, turns=True) or self.changes.eliminates(turn)
            ):
                place = phase.until.span if phase.until else phase.name.span
                message = f"no turn of `{phase.name}` changes {_quoted(tests)}, so it never ends"
                yield place.warning(Code.NO_END if decides else Code.NO_DECISION, message)
            elif not decides and phase.until is None:
                message = (
                    f"the turns of `{phase.name}` repeat with no decision; is a `choose` missing?"
                )
                yield phase.name.warning(Code.NO_DECISION, message)

    def _phase_graph(self) -> "nx.DiGraph[str]":
        graph: nx.DiGraph[str] = nx.DiGraph()
        for source, target in self.graph.edges:
            before, after = self.nodes[source], self.nodes[target]
            if before.phase and after.phase and after.label == "enter":
                graph.add_edge(before.phase, after.phase)
        return graph

    def _cycles(self, graph: "nx.DiGraph[str]") -> Iterator[list[Phase]]:
        for part in nx.strongly_connected_components(graph):
            if graph.subgraph(part).number_of_edges():
                yield [phase for name, phase in self.phases.items() if name in part]

    def _phase_loops(self) -> Iterator[Diagnostic]:
        """Yields a warning for each cycle of phases that has no decision or cannot be left."""
        graph = self._phase_graph()
        idle = graph.subgraph(name for name in graph if not _decides([self.phases[name]]))
        for phases in self._cycles(idle):
            route = " → ".join(phase.name for phase in (*phases, phases[0]))
            remedy = "add a `choose`, or if that is meant, `# ruleset: ignore[no-decision]`"
            message = f"play can go round {route} with no decision; {remedy}"
            yield _closing(phases).warning(Code.NO_DECISION, message)
        for phases in filter(_decides, self._cycles(graph)):
            tests = [
                phase.next
                for phase in phases
                if phase.next and not isinstance(phase.next, tree.Const)
            ]
            tests += self._endings(phases)
            body = [statement for phase in phases for statement in tree.statements_in(phase)]
            if tests and not self.changes.can_change(tests, body, turns=True):
                names = listing(phase.name for phase in phases)
                message = f"nothing in {names} changes {_quoted(tests)}, so play never leaves"
                yield _closing(phases).warning(Code.NO_END, message)


def _closing(phases: list[Phase]) -> Span:
    """Returns the place of the last `next` in a cycle of phases, which leads back to its start."""
    return next(phase.next.span for phase in reversed(phases) if phase.next)


def _decides(phases: list[Phase]) -> bool:
    return bool(tree.effects_of(*map(tree.statements_in, phases)) & tree.DECIDES)


def _quoted(tests: list[tree.Expr]) -> str:
    return " or ".join(f"`{test.span.words}`" for test in tests[:3]) or "who is in the game"
