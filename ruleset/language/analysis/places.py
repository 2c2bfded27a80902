"""Works out which zones an expression may refer to, without running it.

For a zone or a cell, that is every zone that it may be. For an item, it is every zone that the item
may be in. The answer can include too many zones, but never too few.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from ruleset.language.analysis.call_graph import reachable_code
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Apply, Const, Expr, Variable
from ruleset.language.typed.world import World


class Place(NamedTuple):
    """The zone whose number is `zone + stride * me`. The stride is 0 unless `me` owns the zone."""

    zone: int
    stride: int = 0


class Places:
    """Finds the places of the expressions in `code`. `picks` are the picks of its action."""

    def __init__(
        self, world: World, code: Iterable[Expr | nodes.Stmt], picks: nodes.Bindings = ()
    ) -> None:
        self._world = world
        # A function's param has a source for each call.
        self._sources: dict[Variable | None, list[Expr]] = defaultdict(list)
        bindings = [_bindings(node) for node in nodes.walk(*code, *(source for _, source in picks))]
        for variable, source in chain(picks, *bindings):
            self._sources[variable].append(source)
        self._found: dict[Expr, frozenset[Place]] = {}

    def of(self, node: Expr) -> frozenset[Place]:
        """The places that an expression may refer to.

        An item that is named by its id has none, since it is not chosen from a zone.
        """
        if node not in self._found:
            places: set[Place] = set()
            pending, seen = [node], {node}
            while pending:
                for origin in self._origins(pending.pop()):
                    if isinstance(origin, Place):
                        places.add(origin)
                    elif origin not in seen:
                        seen.add(origin)
                        pending.append(origin)
            self._found[node] = frozenset(places)
        return self._found[node]

    def _origins(self, node: Expr) -> Iterable[Place | Expr]:
        """The places of an expression, or the other expressions that it takes its places from."""
        world, each = self._world, node.type
        while each.kind == "list":
            each = each.each
        if isinstance(node, Apply) and node.op == "row":
            return node.args[:1]
        if not (each.is_place or each.kind == "item" or nodes.is_row(node)):
            return ()
        match node:
            case Const() | nodes.Constants():
                values = [node.value] if isinstance(node, Const) else node.values
                return (Place(zone) for zone in values if each.is_place and zone >= 0)
            case nodes.Use() if not node.pick and node.variable in self._sources:
                return self._sources[node.variable]
            case nodes.Inline():
                return (node.value,)
            case nodes.Call(function=nodes.Function(value=Expr() as value)):
                return (value,)
            case nodes.Comprehension():
                return (node.element,)
            case Apply(op="pile_of", args=(holder, Const(value=first), *_)):
                pile = next(pile for pile in world.piles.values() if first in pile.zones)
                if pile.per_player and self._is_me(holder):
                    return (Place(zone, pile.width) for zone in pile.zones[: pile.width])
                return map(Place, pile.zones)
            case _ if each.kind == "cell":
                return map(Place, world.board_of(each).cells)
            case Apply():
                return node.args
            case _ if nodes.is_row(node):
                return map(Place, range(len(world.zones)))
        kind = world.kind_of(each.each if each.is_place else each)
        return (Place(n) for n, zone in enumerate(world.zones) if zone.kind is kind)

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
        pending, seen = [node], {nodes.ME}
        while pending:
            node = pending.pop()
            while isinstance(node, Apply) and node.op == "row":
                node = node.args[0]
            if not isinstance(node, nodes.Use):
                return False
            if node.variable not in seen:
                if node.variable not in self._sources:
                    return False
                seen.add(node.variable)
                pending += self._sources[node.variable]
        return True


def _bindings(node: Expr | nodes.Stmt) -> Iterable[tuple[Variable | None, Expr]]:
    """The variables that a node gives values to, each with the expression that they come from."""
    match node:
        case nodes.Let() if not node.variable.assignable:
            return [(node.variable, node.value)]
        case nodes.For():
            return [(node.variable, node.source)]
        case nodes.Run() | nodes.Inline():
            return node.bindings
        case nodes.Call() | nodes.Invoke():
            return zip(node.function.params, node.args, strict=True)
        case nodes.Comprehension():
            return [clause for clause in node.clauses if clause.variable]
    return ()


def leftover_zones(rules: nodes.Rules) -> set[int]:
    """The public zones, other than cells, that items start in and that only the setup names.

    A decision that the setup asks for counts as play, so the zones that it names are not included.
    """
    world, places = rules.world, Places(rules.world, ())
    asked = (node for node in nodes.walk(*rules.setup) if isinstance(node, nodes.Decide))
    code: list[Expr | nodes.Stmt | None] = [*asked, *rules.endings.values(), *rules.ranks.values()]
    for phase in rules.phases:
        code += (*nodes.statements_in(phase), phase.first, phase.until, phase.next)
    unnamed = {item.zone for item in world.items}
    for node in reachable_code(*filter(None, [*code, rules.wins])):
        match node:
            case Const() | nodes.Constants() | Apply(op="pile_of"):
                unnamed -= places.zones(places.of(node))
    return {n for n in unnamed if world.zones[n].visible == "all" and not world.zones[n].board}
