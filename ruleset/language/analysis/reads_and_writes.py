"""Tells whether running some statements could change what a condition gives.

It compares the parts of the state that the condition reads with those that the statements write.
Where it is in doubt, it answers that they could.
"""

from collections.abc import Iterable, Iterator

from ruleset.language.analysis.call_graph import reachable_code
from ruleset.language.typed import nodes
from ruleset.language.typed.ops import Resource
from ruleset.language.typed.world import Field, World

StatePart = Resource | Field | nodes.Variable


class Changes:
    def __init__(self, world: World) -> None:
        self._world = world
        # These resources are also vars, which a spec can assign to.
        self._fields = {"active": world.player_fields["active"], "owners": world.owner}

    def can_change(
        self, tests: Iterable[nodes.Expr], body: Iterable[nodes.Stmt], turns: bool = False
    ) -> bool:
        """Whether running `body` could change the value of any of the tests.

        `turns` says that turns pass too, which changes `me`, `turn`, `round` and `next_player`.
        """
        read = {part for node in nodes.walk(*tests) for part in self._reads(node)}
        read.discard("phase")  # No statement changes it.
        if "anything" in read:
            return True
        # A change of `me` counts only if the tests read nothing else. Passing the turn makes
        # `me == P3` true, but `me.score > 9` also needs a statement that changes a score.
        if turns and (read == {nodes.ME} or not read.isdisjoint(self._world.flow.values())):
            return True
        return not read.isdisjoint(self._writes(body))

    def eliminates(self, body: Iterable[nodes.Stmt]) -> bool:
        """Whether running `body` could put a player out."""
        return self._fields["active"] in self._writes(body)

    def _reads(self, node: nodes.Expr | nodes.Stmt) -> Iterator[StatePart]:
        match node:
            case nodes.Can() | nodes.Decide():
                yield "anything"
            case nodes.Holders():
                yield "zones"
            case nodes.Read() if node.field.changes:
                yield node.field
            case nodes.Use() if node.variable.assignable or node.variable is nodes.ME:
                yield node.variable
            case nodes.Apply():
                yield from (self._fields.get(part, part) for part in node.record.reads)

    def _writes(self, body: Iterable[nodes.Stmt]) -> Iterator[StatePart]:
        for node in reachable_code(*body, conditions=False):
            match node:
                case nodes.Assign(target=nodes.Read(field=field)):
                    yield field
                case nodes.Assign(target=nodes.Use(variable=variable)):
                    yield variable
                case nodes.Reset() | nodes.Expire():
                    yield from (var for var in self._world.vars if var.scope != "game")
                case nodes.Do():
                    yield from (self._fields.get(part, part) for part in node.record.writes)
