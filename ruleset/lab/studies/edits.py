"""Says what was edited between two versions of a game, and what that did to the edited cards."""

import math
from collections.abc import Iterator, Mapping, Sequence

from ruleset.api import Game
from ruleset.diagnostics import counted, listing
from ruleset.lab.measure import catalogue, titles
from ruleset.lab.measure.catalogue import Card, Value
from ruleset.lab.measure.report import Report
from ruleset.lab.run.batch import Lab
from ruleset.lab.run.sides import Side
from ruleset.spec.model.params import ITEM_SETTING

# The keys that change no game, or whose changes are found in the compiled params and items.
IGNORED = {"ruleset", "name", "doc", "params", "look", "text", "tests", "goals"}
IGNORED_IN_ITEMS = {"list", "changes"}
MOST_SENTENCES, MOST_CARDS, LONGEST = 6, 12, 40
FEW_CARDS, BARS = 2, (0.5, 0.2)  # the chance of a bar, for that few cards and for more


def edits_between(a: Game, b: Game) -> list[Report]:
    """Returns each difference in a param, an item or a part of the rules."""
    names = (name for name in {**a.params, **b.params} if not ITEM_SETTING.fullmatch(name))
    params = [_edit("param", name, a.params.get(name), b.params.get(name)) for name in names]
    paths = _paths(a.compiled.document.tree, b.compiled.document.tree, ())
    rules = [{"what": "rule", "name": ".".join(path)} for path in paths]
    return [*(edit for edit in (*params, *_items(a, b)) if edit["a"] != edit["b"]), *rules]


def _edit(what: str, name: str, a: object, b: object) -> Report:
    return {"what": what, "name": name, "a": a, "b": b}


def _items(*games: Game) -> Iterator[Report]:
    def described(game: Game, card: Card) -> Mapping[str, Value]:
        world = game.compiled.rules.world
        start = world.zones[world.items[card.items[0]].zone].short_name
        return {**card.attrs, "copies": len(card.items), "start": start}

    a, b = ({card.id: card for card in catalogue.items_of(game)} for game in games)
    for id, card in {**a, **b}.items():
        old, new = (
            described(game, own[id]) if id in own else {"copies": 0}
            for game, own in zip(games, (a, b), strict=True)
        )
        for attr in (attr for attr in new if attr in old):
            yield _edit("item", card.name, old[attr], new[attr]) | {"id": id, "attr": attr}


def _paths(a: object, b: object, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Yields the path to each named part of the specs that differs, such as one action."""
    depth = 2 if path[:1] != ("components",) else 4 if path[1:2] == ("items",) else 3
    if len(path) < depth and isinstance(a or {}, dict) and isinstance(b or {}, dict):
        old, new = (one if isinstance(one, dict) else {} for one in (a, b))
        ignored = IGNORED_IN_ITEMS if len(path) == 3 else () if path else IGNORED
        for key in (key for key in {**old, **new} if key not in ignored):
            yield from _paths(old.get(key), new.get(key), (*path, str(key)))
    elif _without_docs(a) != _without_docs(b):
        yield path


def _without_docs(tree: object) -> object:
    return {k: v for k, v in tree.items() if k != "doc"} if isinstance(tree, dict) else tree


def describe_edits(edits: Sequence[Report]) -> list[str]:
    def change(edit: Report) -> str:
        name, attr, a, b = edit["name"], edit.get("attr"), edit["a"], edit["b"]
        if attr == "copies" and not (a and b):
            return f"B {'adds' if b else 'removes'} {name}."
        if not attr and None in (a, b):
            return f"B {'adds' if a is None else 'removes'} the param {name}."
        what, ends = f"the {attr} of {name}" if attr else name, (written(a), written(b))
        if max(map(len, ends)) > LONGEST:
            return f"B changes {what}."
        return f"B changes {what} from {ends[0]} to {ends[1]}."

    values = [edit for edit in edits if edit["what"] != "rule"]
    sentences = [*map(change, values[:MOST_SENTENCES])]
    if rest := values[MOST_SENTENCES:]:
        sentences.append(f"B changes {counted(len(rest), 'other value')} too.")
    if rules := [edit["name"] for edit in edits if edit["what"] == "rule"]:
        more = [f"{len(rules) - MOST_CARDS} more"] if len(rules) > MOST_CARDS else []
        sentences.append(f"B edits the rules at {listing([*rules[:MOST_CARDS], *more])}.")
    return sentences


def written(value: object) -> str:
    """Writes the value of a param or an attr, as a designer would."""
    if isinstance(value, dict):
        value = [f"{written(amount)} {key}" for key, amount in value.items() if amount]
    if isinstance(value, list):
        return " + ".join(value) or "none"
    return "none" if value is None else titles.value(value)


def edited_cards(edits: Sequence[Report], *games: Game) -> list[str]:
    """Returns the ids of the edited cards, or none if there are too many to tell apart."""
    cards = {card.id for game in games for card in catalogue.cards_of(game)}
    ids = [*dict.fromkeys(edit["id"] for edit in edits if edit.get("id") in cards)]
    return ids if len(ids) <= MOST_CARDS else []


def measure_cards(lab: Lab, sides: Sequence[Side], ids: list[str], seed: int, games: int) -> Report:
    """Measures the edited cards on both sides, in batches that bar only those cards."""
    from ruleset.lab.run.tracking import TrackedPlan, Tracking
    from ruleset.lab.run.uses import find_uses
    from ruleset.lab.studies.cards import appraised, question_for, tracked

    reports: list[Report] = []
    for letter, side in zip("AB", sides, strict=True):
        if lab.stop or not catalogue.cards_of(side.game):
            return {}
        side.prepare_bots(games)
        question = question_for(side.game, None, ())
        uses = find_uses(side.game, question.cards)
        cards = tracked(side.game, question.cards, uses)
        items = {item for card in question.cards if card.id in ids for item in card.items}
        barred = [card.id for card in cards if not items.isdisjoint(card.items)] or ids
        tracking = Tracking(cards, uses, BARS[len(ids) > FEW_CARDS], barred)
        plan = TrackedPlan(side, seed, games, tracking)
        results, _ = lab.run(plan, f"Measuring the edited cards of {letter}")
        if lab.stop or not results.tallies[0].games:
            return {}
        reports.append(appraised(side.game, question, uses, results))
    a, b = ({card["id"]: card for card in report["cards"]} for report in reports)
    return {
        "bots": sides[0].bots.names,
        "games": games,
        **{key: reports[1][key] for key in ("unit", "clock")},
        "cards": [_compared(a.get(id), b.get(id)) for id in ids if id in a or id in b],
    }


def _compared(a: Report | None, b: Report | None) -> Report:
    keys, card = ("worth", "interval", "uses", "when"), b or a or {}
    row = {"id": card["id"], "name": card["name"], "difference": None, "interval": [None, None]}
    row |= {side: own and {key: own[key] for key in keys} for side, own in (("a", a), ("b", b))}
    if a and b:
        row["difference"] = gain = b["worth"] - a["worth"]
        if None not in (*a["interval"], *b["interval"]):
            reach = math.hypot(*(one["interval"][1] - one["worth"] for one in (a, b)))
            row["interval"] = [gain - reach, gain + reach]
    return row


def describe_cards(measured: Report) -> Iterator[str]:
    """Yields a sentence for each of the cards whose worth moved most."""
    in_wins, cards = measured.get("unit") == "wins", measured.get("cards", ())

    def use(card: Report) -> str:
        when = f" (around {measured['clock']} {card['when'][1]})" if card["when"] else ""
        return f"{card['uses']:.2f} times a game{when}"

    for card in sorted(cards, key=lambda one: -abs(one["difference"] or 0))[: MOST_SENTENCES // 2]:
        sides = {letter: card[letter.lower()] for letter in "AB" if card[letter.lower()]}
        worths = (
            f"{titles.signed(own['worth'], in_wins)} in {side}" for side, own in sides.items()
        )
        text = f"With {titles.lineup(measured['bots'])}, a copy of {card['name']} is worth "
        if card["difference"] is None:
            ((side, own),) = sides.items()
            text += f"{titles.change(own['worth'], own['interval'], in_wins)} in {side}."
        else:
            change = titles.change(card["difference"], card["interval"], in_wins)
            text += f"{' and '.join(worths)}, a change of {change}."
        uses = [f"{use(own)} in {side}" for side, own in sides.items() if own["uses"] is not None]
        yield f"{text} It is used {', and '.join(uses)}." if uses else text
