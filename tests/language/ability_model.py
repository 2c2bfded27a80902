"""Random sets of cards, and a plain-Python game that plays them by the order in the manual.

Each ability is made as a pair: its line for the spec, and Python that does the same. The model
shares no code with the engine.
"""

import json
from dataclasses import dataclass, field
from operator import add, mul

STATS = ("flying", "power", "health")
OPERATORS = {"=": lambda _, new: new, "+=": add, "*=": mul}
ZONES = ("hand", "field", "traps", "grave")  # as the spec declares them
ROUNDS = 5


@dataclass(eq=False)
class Ability:
    kind: str
    subject: str  # an event, or a stat
    text: str
    test: object
    run: object = None
    own: bool = False
    zone: str = "field"
    operator: str = ""


@dataclass(eq=False)
class Card:
    id: str
    owner: int
    attack: int
    life: int
    abilities: list
    zone: str = "hand"
    wounds: int = 0
    silenced: bool = False
    lasting: list = field(default_factory=list)  # of (operator, value, duration)


def modifier(rng):
    stat, operator, value = rng.choice(
        [("flying", "=", True), ("flying", "=", False), ("health", "+=", 1), ("power", "*=", 2)]
        + [("power", "=", rng.randint(0, 4)), ("power", "+=", rng.randint(-2, 3))] * 2
    )
    change = f"{stat} {operator} {str(value).lower()}"
    words, holds = rng.choice(
        [
            ("true", lambda g, it, u, read: True),
            ("u != it", lambda g, it, u, read: u is not it),
            ("u.flying", lambda g, it, u, read: read(u, "flying")),
            ("u.power > 1", lambda g, it, u, read: read(u, "power") > 1),
            ("u.health < 3", lambda g, it, u, read: read(u, "health") < 3),
        ]
    )
    if rng.random() < 0.25:
        text = f"if {words.replace('u.', 'it.').replace('u != it', 'false')}: it.{change}"
        return Ability("modifier", stat, text, holds, value, own=True, operator=operator)
    where, ahead = rng.choice([("me", 0), ("after(me)", 1)])

    def test(g, it, u, read):
        is_there = u.zone == "field" and u.owner == (it.owner + ahead) % g.players
        return is_there and holds(g, it, u, read)

    text = f"for u in {where}.field if {words}: u.{change}"
    return Ability("modifier", stat, text, test, value, operator=operator)


def effect(rng, has_unit):
    name = "u" if has_unit and rng.random() < 0.7 else "it"
    operator, value = rng.choice([("=", rng.randint(0, 5)), ("+=", rng.randint(-1, 2)), ("*=", -1)])
    until = rng.choice(["", "turn ends", "my turn begins", "dies"])
    words, run = rng.choice(
        [
            (f"raise damage({name}, 1)", lambda g, me, u: g.damage(u, 1)),
            (f"move {name} to {name}.owner.grave", lambda g, me, u: g.move(u, "grave")),
            (f"{name}.silenced = true", lambda g, me, u: setattr(u, "silenced", True)),
            (f"reset {name}.power", lambda g, me, u: u.lasting.clear()),
            ("choose hit if able", lambda g, me, u: g.hit(me)),
        ]
        + [
            (
                f"{name}.power {operator} {value}" + (until and f" until {until}"),
                lambda g, me, u: g.change(u, operator, value, until, me),
            )
        ]
        * 4
    )
    return words, lambda g, it, args: run(g, it.owner, args[0] if name == "u" else it)


def trigger(rng, tag):
    heading, event, own, test = rng.choice(
        [
            ("damage(u, n) if n > 1", "damage", False, lambda g, it, u, n: n > 1),
            ("damage(u, n) if u != it", "damage", False, lambda g, it, u, n: u is not it),
            ("damage(it, n)", "damage", True, lambda *_: True),
            ("dies(u)", "dies", False, lambda *_: True),
            ("dies(it)", "dies", True, lambda *_: True),
            ("it enters field", "enters", True, lambda *_: True),
            ("u enters me.field", "enters", False, lambda g, it, u: u.owner == it.owner),
            ("u leaves field if u.power > 0", "leaves", False, lambda g, it, u: g.stat(u) > 0),
            ("my turn begins", "turn begins", False, lambda g, it, p: p == it.owner),
            ("turn ends", "turn ends", False, lambda *_: True),
        ]
    )
    words, act = effect(rng, has_unit=not own and "turn" not in event)
    zone = "field" if own or rng.random() < 0.7 else rng.choice(["traps", "grave"])

    def run(g, it, args):
        g.said.append(tag)
        act(g, it, args)

    text = f'{f"in {zone}: " * (zone != "field")}on {heading}: say "{tag}"; {words}'
    return Ability("trigger", event, text, test, run, own, zone)


def replacement(rng, tag):
    heading, own, test = rng.choice(
        [
            ("damage(it, n)", True, lambda *_: True),
            ("damage(u, n) if u.owner == me", False, lambda g, it, u, n: u.owner == it.owner),
            ("damage(u, n) if n == 2", False, lambda g, it, u, n: n == 2),
        ]
    )
    words, act = rng.choice(
        [
            ("n -= 1", lambda g, it, u, n: (u, n - 1)),
            ("n *= 2", lambda g, it, u, n: (u, n * 2)),
            ("prevent", lambda g, it, u, n: None),
            ("raise damage(it, 1)", lambda g, it, u, n: g.damage(it, 1) or (u, n)),
            *[("u = it", lambda g, it, u, n: (it, n))] * (not own),
        ]
    )

    def run(g, it, args):
        g.said.append(f"{tag} {args[1]}")
        return act(g, it, *args)

    text = f'before {heading}: say "{tag} {{n}}"; {words}'
    return Ability("replacement", "damage", text, test, run, own)


def standing(rng, tag):
    most = rng.randint(2, 6)

    def run(g, it):
        g.said.append(tag)
        g.move(it, "grave")

    text = f'whenever it.power > {most}: say "{tag}"; move it to me.grave'
    return Ability("standing", "", text, lambda g, it: g.stat(it) > most, run)


def random_cards(rng, players):
    def ability(tag):
        make = rng.choice([modifier] * 4 + [trigger] * 6 + [replacement] * 2 + [standing])
        return make(rng) if make is modifier else make(rng, tag)

    return [
        Card(
            f"c{n}",
            n % players,
            rng.randint(0, 3),
            rng.randint(2, 5),
            [ability(f"c{n}{letter}") for letter in "abc"[: rng.randint(1, 3)]],
        )
        for n in range(6 * players)
    ]


def spec_of(cards, players):
    """The spec as JSON, which is YAML too."""
    entries = [
        {"id": c.id, "seat": c.owner, "attack": c.attack, "life": c.life}
        | {"abilities": "\n".join(ability.text for ability in c.abilities)}
        for c in cards
    ]
    kind = {
        "attrs": {"seat": "int", "attack": "int", "life": "int"},
        "vars": {"wounds": 0, "silenced": False},
        "stats": {
            "flying": "it.attack == 0",
            "power": {"base": "it.attack", "range": "-5..9"},
            "health": "it.life - it.wounds",
        },
        "active": "it in me.field and not it.silenced",
        "start": "box",
        "list": entries,
    }
    zones = {name: {"of": "card", "per": "player"} for name in ZONES} | {"box": {"of": "card"}}
    zones["traps"]["visible"] = "owner"
    damage = {"when": "n > 0 and u in units", "say": "{u} takes {n}", "do": "u.wounds += n"}
    spec = {
        "ruleset": 1,
        "name": "Random cards",
        "players": players,
        "events": {"damage(u, n)": damage, "dies(u)": "move u to u.owner.grave"},
        "components": {"items": {"card": kind}, "zones": zones},
        "define": {"units": "[u for p in players for u in p.field]"},
        "abilities": "whenever u.health <= 0 for u in units: raise dies(u)",
        "setup": "for c in box: c.owner = players[c.seat]; move c to c.owner.hand",
        "phases": {
            "play": {
                "turn": "choose play | hide if able\nchoose play if able\nchoose hit if able",
                "until": f"round > {ROUNDS}",
            }
        },
        "actions": {
            "play": {"pick": {"u": "me.hand"}, "do": "move u to me.field"},
            "hide": {"pick": {"u": "me.hand"}, "do": "move u to me.traps"},
            "hit": {"pick": {"u": "units"}, "do": "raise damage(u, 2)"},
        },
        "limits": {"events": 40, "waiting": 2000, "chain": 100_000},
    }
    return json.dumps(spec, indent=1)


class Model:
    """`ask(player, moves)` is called at each decision, and gives the move to make."""

    def __init__(self, cards, players, ask):
        self.cards, self.players, self.ask = cards, players, ask
        self.piles = {(p, zone): [] for p in range(players) for zone in ZONES}  # bottom first
        for card in cards:
            self.piles[card.owner, "hand"].append(card)
        self.current, self.said, self.queue, self.replacing = 0, [], [], []

    def in_order(self):
        seats = [(self.current + n) % self.players for n in range(self.players)]
        return [card for p in seats for zone in ZONES for card in self.piles[p, zone]]

    def units(self):
        return [u for p in range(self.players) for u in reversed(self.piles[p, "field"])]

    def counts(self, card, ability):
        return not card.silenced and (ability.own or card.zone == ability.zone)

    def groups(self, kind, subject, about):
        """Yields each card with its abilities of a kind. Those about the card itself are first."""
        for own in (True, False):
            for card in self.in_order() if not own else [about] * isinstance(about, Card):
                wanted = kind, subject, own
                yield card, [a for a in card.abilities if (a.kind, a.subject, a.own) == wanted]

    def stat(self, card, name="power", modified=STATS):
        earlier = STATS[: STATS.index(name)]

        def read(other, stat):
            return self.stat(other, stat, earlier)

        value = {"flying": card.attack == 0, "power": card.attack}.get(
            name, card.life - card.wounds
        )
        for operator, combine in OPERATORS.items():
            for its_operator, amount, _ in card.lasting if name == "power" else ():
                value = combine(value, amount) if its_operator == operator else value
            for source, abilities in (
                self.groups("modifier", name, card) if name in modified else ()
            ):
                for one in abilities:
                    applies = one.operator == operator and self.counts(source, one)
                    if applies and one.test(self, source, card, read):
                        value = combine(value, one.run)
        return min(max(value, -5), 9) if name == "power" else value

    def change(self, card, operator, value, until, me):
        if operator == "=":
            card.lasting = [c for c in card.lasting if c[0] != "=" or not c[2]]
        card.lasting.append((operator, value, (until, me) if "my" in until else until))

    def expire(self, duration):
        for card in self.cards:
            card.lasting = [change for change in card.lasting if change[2] != duration]

    def triggered(self, card, abilities, args):
        return [a for a in abilities if self.counts(card, a) and a.test(self, card, *args)]

    def announce(self, event, *args):
        for card, abilities in self.groups("trigger", event, args[0]):
            is_hidden = card.zone == "traps"
            found = abilities if is_hidden else self.triggered(card, abilities, args)
            if found:
                self.queue.append((card, found, args, is_hidden))

    def move(self, card, zone):
        source, card.zone = card.zone, zone
        self.piles[card.owner, source].remove(card)
        self.piles[card.owner, zone].append(card)
        if source != zone and "field" in (source, zone):
            self.announce("leaves" if source == "field" else "enters", card)

    def damage(self, *args):
        def happens():
            return args is not None and args[1] > 0 and args[0].zone == "field"

        for own in (True, False):
            if not happens():
                return
            for card in [args[0]] if own else self.in_order():
                for one in card.abilities:
                    is_due = (one.kind, one.own) == ("replacement", own) and happens()
                    if is_due and one not in self.replacing and self.triggered(card, [one], args):
                        self.replacing.append(one)
                        args = one.run(self, card, args)
                        self.replacing.pop()
        if happens():
            self.said.append(f"{args[0].id} takes {args[1]}")
            args[0].wounds += args[1]
            self.announce("damage", *args)

    def settle(self):
        while True:
            checks = (
                (card, one)
                for card, abilities in self.groups("standing", "", None)
                for one in self.triggered(card, abilities, ())
            )
            if dead := [u for u in self.units() if self.stat(u, "health") <= 0]:
                for unit in dead:
                    self.move(unit, "grave")
                    self.expire("dies")
                    self.announce("dies", unit)
            elif check := next(checks, None):
                check[1].run(self, check[0])
            elif self.queue:
                card, abilities, args, is_untested = self.queue.pop(0)
                if is_untested:
                    abilities = [a for a in abilities if a.own or card.zone == "traps"]
                    abilities = self.triggered(card, abilities, args)
                for one in abilities:
                    one.run(self, card, args)
            else:
                return

    def choose(self, player, actions, cards):
        moves = {f"{action} {card.id}": (action, card) for action in actions for card in cards}
        return moves[self.ask(player, set(moves))] if moves else (None, None)

    def hit(self, player):
        if unit := self.choose(player, ["hit"], self.units())[1]:
            self.damage(unit, 2)

    def play(self):
        for turn in range(ROUNDS * self.players):
            me = self.current = turn % self.players
            self.expire(("my turn begins", me))
            self.announce("turn begins", me)
            self.settle()
            for actions in (["play", "hide"], ["play"]):
                action, card = self.choose(me, actions, self.piles[me, "hand"])
                if card:
                    self.move(card, "field" if action == "play" else "traps")
                self.settle()
            self.hit(me)
            self.settle()
            self.announce("turn ends", me)
            self.settle()
            self.expire("turn ends")
            self.settle()
