"""Finds the actions and phases whose code may depend on something that is hidden from someone."""

from collections.abc import Iterable

from ruleset.language.analysis.tracing import Tracer, Value
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Expr


class SecretDependence:
    """Holds the numbers of those actions and phases. In doubt, it includes one."""

    def __init__(self, rules: nodes.Rules) -> None:
        self.actions: set[int] = set()
        self.phases: set[int] = set()
        self._tracer = tracer = Tracer(rules.world)
        self._conditions = Tracer(rules.world).conditions
        self._reads_secrets(rules.setup)
        for number, phase in enumerate(rules.phases):
            tests = phase.first, phase.until, phase.next, *rules.endings.values()
            if self._reads_secrets((*nodes.statements_in(phase), *tests)):
                self.phases.add(number)
        for action in rules.actions:
            for pick, source in action.picks:
                tracer.bind(pick, tracer.value(source)._replace(who="someone", reads=()))
            if self._reads_secrets((action.say, *action.do)):
                self.actions.add(action.index)

    def _reads_secrets(self, body: Iterable[Expr | nodes.Stmt | None]) -> bool:
        roots = [root for root in body if root]
        found = any(self._tracer.value(root).reads for root in roots if isinstance(root, Expr))
        for node in nodes.walk(*roots):
            if isinstance(node, nodes.Stmt):
                found |= self._statement(node)
            elif isinstance(node, nodes.Decide):
                found |= self._decision(node)
        return found

    def _statement(self, node: nodes.Stmt) -> bool:
        tracer, parts = self._tracer, _parts(node)
        if isinstance(node, nodes.Assign) and isinstance(node.target, nodes.Use):
            # The tracer knows a local only by its first value.
            return self._is_secret(node.value)
        if isinstance(node, nodes.Invoke):
            # A function is traced once for all its calls, knowing nothing of its arguments.
            found = any(map(self._is_secret, node.args))
            for param in node.function.params:
                tracer.bind(param, Value())
            return found
        if isinstance(node, nodes.Assign) and not node.old:
            parts = [node.value, *_parts(node.target)]  # to set a hidden var is not to read it
        values = [tracer.value(part) for part in parts]
        if isinstance(node, nodes.Let | nodes.For):
            tracer.bind(node.variable, values[0])
        for variable, bound in node.bindings if isinstance(node, nodes.Run) else ():
            tracer.bind(variable, tracer.value(bound))
        return any(value.reads for value in values)

    def _decision(self, node: nodes.Decide) -> bool:
        """Whether another player is asked at all may show what they hold."""
        for action, args in zip(node.actions, node.args, strict=True):
            if any(map(self._is_secret, args)):
                self.actions.add(action.index)
        asks_another = self._tracer.value(node.player).who != "me"
        return asks_another and any(map(self._conditions, node.actions))

    def _is_secret(self, node: Expr) -> bool:
        value = self._tracer.value(node)
        return bool(value.reads or value.place)


def _parts(node: Expr | nodes.Stmt) -> list[Expr]:
    return [part for part in nodes.children(node) if isinstance(part, Expr)]
