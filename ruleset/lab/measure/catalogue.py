"""Lists a game's cards with their attrs, as a report needs them.

A card is an id of any kind of item that has several ids. Identical pieces are not cards.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from interpreter.execute.observer import Legend
from interpreter.ir import NONE
from ruleset.api import Game
from ruleset.language.analysis.places import leftover_zones
from ruleset.language.typed.cards import SetField
from ruleset.language.typed.world import Field, Kind, World
from ruleset.show.card_names import typed_names
from ruleset.spec.parse.yaml_tree import Tree, texts
from ruleset.spec.text.names import fold

NOT_RULES = ("name", "doc", "look", "text", "tests", "goals", "strategies", "metrics")
USUAL_COSTS = ("cost", "price")  # the names that are tried if no action's `pay` reads an attr

Value = int | bool | str | None | list[str] | dict[str, "Value"]


class Card(NamedTuple):
    id: str
    kind: str
    name: str  # as the designer typed it, if no other card shares that, and otherwise the id
    items: list[int]  # its copies
    attrs: Mapping[str, Value]  # an effect or a formula is given as its code


def legend_of(game: Game, hands: bool) -> Legend:
    return Legend(game.program, hands, leftover_zones(game.compiled.rules))


def cards_of(game: Game) -> list[Card]:
    """Returns the cards, in the order of the spec."""
    items = items_of(game)
    ids = Counter(item.kind for item in items)
    return [item for item in items if ids[item.kind] > 1]


def items_of(game: Game) -> list[Card]:
    """Returns an entry for every id of every kind of item."""
    world = game.compiled.rules.world
    typed = typed_names(world)
    names = Counter(typed.values())
    distinct = {id: name for id, name in typed.items() if names[name] == 1}
    return [
        Card(id, str(kind.name), distinct.get(id, id), items, dict(_attrs(world, kind, items[0])))
        for kind in world.kinds.values()
        for id, items in _ids(world, kind).items()
    ]


def twins_among(game: Game, cards: list[Card]) -> list[list[Card]]:
    """Groups the cards that no rule can tell apart, as they have equal attrs and are not named."""
    world, tree = game.compiled.rules.world, game.compiled.document.tree
    code = (text for key in tree if key not in NOT_RULES for text in _code_in(tree[key]))
    attrs = (str(card.attrs) for card in items_of(game))
    named = {*re.findall(r"\w+", fold(" ".join([*code, *attrs])))}
    groups: dict[object, list[Card]] = {}
    for card in cards:
        alike = card.kind, str(card.attrs), world.items[card.items[0]].zone
        groups.setdefault(card.id if fold(card.id) in named else alike, []).append(card)
    return [*groups.values()]


def _code_in(tree: Tree) -> Iterator[str]:
    """Yields the texts of a part of a spec, except those that declare the items."""
    if not isinstance(tree, dict):
        yield from texts(tree)
        return
    for key in (key for key in tree if key not in ("list", "changes", "doc")):
        yield key
        yield from _code_in(tree[key])


def cost_attrs(game: Game, cards: list[Card]) -> list[str]:
    """Returns the attrs that could be a cost, the likeliest first.

    Those that an action's `pay` reads come first, and then any that has a usual name.
    """
    actions = game.compiled.document.spec.actions.values()
    prices = (text for action in actions for price in action.pay.values() for text in texts(price))
    wanted = [*re.findall(r"\.(\w+)", fold(" ".join(prices))), *USUAL_COSTS]
    numeric = numeric_attrs(cards)
    return [*dict.fromkeys(a for w in wanted for a in numeric if fold(a).lower() == w.lower())]


def numeric_attrs(cards: list[Card]) -> list[str]:
    found = (a for card in cards for a, value in card.attrs.items() if amount_of(value) is not None)
    return [*dict.fromkeys(found)]


def amount_of(value: Value) -> int | None:
    """Returns a number, or the sum of a table of numbers such as a cost in wood and stone."""
    parts = [*value.values()] if isinstance(value, dict) else [value]
    numbers = [part for part in parts if isinstance(part, int) and not isinstance(part, bool)]
    return sum(numbers) if numbers else None


def _ids(world: World, kind: Kind) -> dict[str, list[int]]:
    ids: dict[str, list[int]] = {}
    for item in kind.items:
        ids.setdefault(world.symbols[world.items[item].id], []).append(item)
    return ids


def _attrs(world: World, kind: Kind, item: int) -> Iterator[tuple[str, Value]]:
    for attr in kind.fields.values():
        if attr.changes or attr.getter or attr.name == "id":
            continue
        start = (item - attr.first) * attr.width
        values = [_plain(world, attr, value) for value in attr.values[start : start + attr.width]]
        if not attr.keys:
            yield attr.name, values[0]
            continue
        table = dict(zip(attr.keys.names, values, strict=True))
        yield (
            attr.name,
            [key for key in table if table[key]] if isinstance(attr, SetField) else table,
        )


def _plain(world: World, attr: Field, value: int) -> Value:
    if value == NONE:
        return None
    if attr.scripts:
        return "; ".join(line.span.words for line in attr.scripts.codes[value].define.body)
    if attr.type.kind in ("int", "bool"):
        return bool(value) if attr.type.kind == "bool" else value
    return world.spell(attr.type, value)
