"""Whether running some statements could change what a condition gives. In doubt, it could."""

from collections.abc import Iterable, Iterator

from ruleset.language import tree
from ruleset.language.world import World

ZONES = "zones"
ANYTHING = "anything"
READS_ZONES = ("items", "top", "bottom", "top_few", "bottom_few", "owner", "cell_of")


class Changes:
    def __init__(self, world: World) -> None:
        self._world = world
        self._active = world.player_fields["active"]
        self._by_action: dict[tree.Action, set[object]] = {}

    def can_change(
        self, tests: Iterable[tree.Expr], body: Iterable[tree.Stmt], turns: bool = False
    ) -> bool:
        """With `turns`, the engine's own counters change too."""
        read = {part for node in tree.walk(*tests) for part in self._reads(node)}
        written = {ANYTHING, *self._writes(body)}
        if turns:
            written.update(self._world.flow.values())
            # `me.score > 9` is no nearer for being asked of each player, but `me == P3` is.
            written.update([tree.ME] if read == {tree.ME} else [])
        return bool(read & written)

    def eliminates(self, body: Iterable[tree.Stmt]) -> bool:
        return self._active in self._writes(body)

    def _reads(self, node: tree.Expr | tree.Stmt) -> Iterator[object]:
        match node:
            case tree.Can() | tree.Decide() | tree.Apply(op="roll" | "random" | "repetitions"):
                yield ANYTHING
            case tree.Read() if node.field.changes:
                yield node.field
            case tree.Use() if node.variable.assignable or node.variable is tree.ME:
                yield node.variable
            case tree.Apply(op="others" | "after"):
                yield self._active
            case tree.Apply() if node.op in READS_ZONES:
                yield from (ZONES, self._world.owner) if node.op == "owner" else (ZONES,)

    def _writes(self, body: Iterable[tree.Stmt]) -> set[object]:
        written: set[object] = set()
        for node in tree.walk(*body):
            match node:
                case tree.Assign(target=tree.Read(field=field)):
                    written.add(field)
                case tree.Assign(target=tree.Use(variable=variable)):
                    written.add(variable)
                case tree.Do() if node.op not in ("reveal", "end_turn", "break", "too_deep"):
                    written.add(self._active if node.op == "eliminate" else ZONES)
                case tree.Decide():
                    for action in node.actions:
                        if action not in self._by_action:
                            self._by_action[action] = self._writes(action.do)
                        written |= self._by_action[action]
        return written
