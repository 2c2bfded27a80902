"""Works out which zones an expression may refer to, without running it.

For a zone or a cell, that is every zone that it may be. For an item, it is every zone that the item
may be in. The answer can include too many zones, but never too few.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply, Const, Expr, Variable
from ruleset.language.typed.world import World


class Place(NamedTuple):
    """The zone whose number is `zone + stride * me`. The stride is 0 unless it is `me`'s own."""

    zone: int
    stride: int = 0


class Places:
    """`code` is what the expressions stand in, and `picks` are those of its action."""

    def __init__(
        self, world: World, code: Iterable[Expr | nodes.Stmt], picks: nodes.Bindings = ()
    ) -> None:
        self._world = world
        self._sources: dict[Variable | None, Expr] = dict(picks)
        for node in nodes.walk(*code, *(source for _, source in picks)):
            if isinstance(node, nodes.Let) and not node.variable.assignable:
                self._sources[node.variable] = node.value
            elif isinstance(node, nodes.For):
                self._sources[node.variable] = node.source
            elif isinstance(node, nodes.Run | nodes.Inline):
                self._sources.update(node.bindings)
            elif isinstance(node, nodes.Comprehension):
                self._sources.update(clause for clause in node.clauses if clause.variable)

    def of(self, node: Expr) -> frozenset[Place]:
        """An item that is named by its id has no places, since it is not chosen from any."""
        world, each = self._world, node.type
        while each.kind == "list":
            each = each.each
        if not (each.is_place or each.kind == "item"):
            return frozenset()
        match node:
            case Const() | nodes.Constants():
                values = [node.value] if isinstance(node, Const) else node.values
                return frozenset(Place(zone) for zone in values if each.is_place and zone >= 0)
            case nodes.Use() if not node.pick and node.variable in self._sources:
                return self.of(self._sources[node.variable])
            case nodes.Inline():
                return self.of(node.value)
            case nodes.Comprehension():
                return self.of(node.element)
            case Apply(op="pile_of", args=(holder, Const(value=first), *_)):
                pile = next(pile for pile in world.piles.values() if first in pile.zones)
                if pile.per_player and self._is_me(holder):
                    return frozenset(Place(zone, pile.width) for zone in pile.zones[: pile.width])
                return frozenset(map(Place, pile.zones))
            case _ if each.kind == "cell":
                return frozenset(map(Place, world.board_of(each).cells))
            case Apply():
                return frozenset().union(*map(self.of, node.args))
        kind = world.kind_of(each.each if each.is_place else each)
        return frozenset(Place(n) for n, zone in enumerate(world.zones) if zone.kind is kind)

    def zones(self, places: Iterable[Place]) -> set[int]:
        """Every zone that the places stand for, whoever `me` is."""
        seats = range(self._world.players)
        return {zone + stride * seat for zone, stride in places for seat in seats}

    def any_hidden(self, places: Iterable[Place]) -> bool:
        return any(self._world.zones[place.zone].visible != "all" for place in places)

    def hidden_from_others(self, places: Iterable[Place]) -> bool:
        """Whether nobody but `me` can see into any of them."""
        visible = ((self._world.zones[zone].visible, stride) for zone, stride in places)
        return all(who == "none" or who == "owner" and stride for who, stride in visible)

    def _is_me(self, node: Expr) -> bool:
        while isinstance(node, nodes.Use) and node.variable in self._sources:
            node = self._sources[node.variable]
        return isinstance(node, nodes.Use) and node.variable is nodes.ME
