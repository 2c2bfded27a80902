"""Whether running some statements could change what a condition gives. In doubt, it could."""

from collections.abc import Iterable, Iterator

from ruleset.language.typed import nodes
from ruleset.language.typed.world import World

ZONES = "zones"
ANYTHING = "anything"
READS_ZONES = ("items", "top", "bottom", "top_few", "bottom_few", "owner", "cell_of")


class Changes:
    def __init__(self, world: World) -> None:
        self._world = world
        self._active = world.player_fields["active"]
        self._by_action: dict[nodes.Action, set[object]] = {}

    def can_change(
        self, tests: Iterable[nodes.Expr], body: Iterable[nodes.Stmt], turns: bool = False
    ) -> bool:
        """With `turns`, the engine's own counters change too."""
        read = {part for node in nodes.walk(*tests) for part in self._reads(node)}
        written = {ANYTHING, *self._writes(body)}
        if turns:
            written.update(self._world.flow.values())
            # `me.score > 9` is no nearer for being asked of each player, but `me == P3` is.
            written.update([nodes.ME] if read == {nodes.ME} else [])
        return bool(read & written)

    def eliminates(self, body: Iterable[nodes.Stmt]) -> bool:
        return self._active in self._writes(body)

    def _reads(self, node: nodes.Expr | nodes.Stmt) -> Iterator[object]:
        match node:
            case nodes.Can() | nodes.Decide() | nodes.Apply(op="roll" | "random" | "repetitions"):
                yield ANYTHING
            case nodes.Read() if node.field.changes:
                yield node.field
            case nodes.Use() if node.variable.assignable or node.variable is nodes.ME:
                yield node.variable
            case nodes.Apply(op="others" | "after"):
                yield self._active
            case nodes.Apply() if node.op in READS_ZONES:
                yield from (ZONES, self._world.owner) if node.op == "owner" else (ZONES,)

    def _writes(self, body: Iterable[nodes.Stmt]) -> set[object]:
        written: set[object] = set()
        for node in nodes.walk(*body):
            match node:
                case nodes.Assign(target=nodes.Read(field=field)):
                    written.add(field)
                case nodes.Assign(target=nodes.Use(variable=variable)):
                    written.add(variable)
                case nodes.Do() if node.op not in ("reveal", "end_turn", "break", "too_deep"):
                    written.add(self._active if node.op == "eliminate" else ZONES)
                case nodes.Decide():
                    for action in node.actions:
                        if action not in self._by_action:
                            self._by_action[action] = self._writes(action.do)
                        written |= self._by_action[action]
        return written
