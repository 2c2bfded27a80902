"""Attrs that are sets, other cards, texts and images, and the names that people see."""

import pytest
from helpers import write

import ruleset
from ruleset.language.resolve import resolve
from ruleset.language.typed.cards import printed_cards
from ruleset.spec.load import files
from ruleset.validate.check import Options, validate

SPEC = """\
ruleset: 1
name: Cards
players: 2
components:
  enums:
    kind: [spell, trap, ally]
  items:
    card:
      attrs: {cost: int, kinds: set of kind, upgrade: card, makes: token, rules: text, art: image}
      start: deck
      list:
        - {name: "Tinker's Cart", cost: 1, kinds: [trap, spell], upgrade: Town Well, art: cart.png}
        - {name: Town Well, cost: 4, kinds: ally, makes: wolf, copies: 2, rules: "{T}: deck + 1"}
        - {name: "Rank {n}!", each: {n: 1..2}, cost: n, rules: "Gain {n}."}
    token: {start: pool, list: [wolf], vars: {health: 2}}
  zones:
    deck: {of: card}
    pool: {of: token}
phases:
  play: {turn: choose take, until: round > 1}
actions:
  take:
    pick: {card: deck}
    when: trap in card.kinds or empty(card.kinds)
    say: "{card} is {card.kinds}"
    do: |
      for kind in card.kinds: me.score += 1
      if card.upgrade: me.score += 10 * card.upgrade.cost + top(pool).health - count(pool)
"""


@pytest.fixture
def spec(tmp_path):
    write(tmp_path / "cart.png", "")
    return lambda old="", new="": write(tmp_path / "game.yaml", SPEC.replace(old, new))


@pytest.mark.parametrize("engine", ["python", "native"])
def test_sets_and_references_in_play(spec, engine):
    state = ruleset.load(spec(), engine=engine).start(1)
    assert list(map(str, state.moves())) == ["take Tinkers_Cart", "take Rank_1", "take Rank_2"]
    state.play("take Tinkers_Cart")
    assert state.eval("P1.score") == 43


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("top(deck).kinds", ["spell", "trap"]),
        ("[count(c.kinds) for c in deck]", [2, 1, 1, 0, 0]),
        ("[k in top(deck).kinds for k in kind]", [True, True, False]),
        ("first(Rank_1.kinds) in top(deck).kinds", False),
        ("top(deck).kinds + deck[1].kinds", ["spell", "trap", "ally"]),
        ("count(c for c in deck if c == Tinkers_Cart.upgrade)", 2),
        ("Tinkers_Cart.upgrade in deck and ally in Tinkers_Cart.upgrade.kinds", True),
        ("deck[1].makes.health", 2),
        ("deck[1].upgrade", None),
    ],
)
def test_an_expression(spec, code, value):
    assert ruleset.load(spec(), engine="python").start(1).eval(code) == value


def test_what_is_printed(spec, tmp_path):
    cards = printed_cards(ruleset.load(spec(), engine="python").compiled.rules.world)
    assert {id: tuple(card) for id, card in cards.items()} == {
        "Tinkers_Cart": ("Tinker's Cart", {}, {"art": "cart.png"}),
        "Town_Well": ("Town Well", {"rules": "{T}: deck + 1"}, {}),
        "Rank_1": ("Rank 1!", {"rules": "Gain 1."}, {}),
        "Rank_2": ("Rank 2!", {"rules": "Gain 2."}, {}),
        "wolf": (None, {}, {}),
    }
    assert files.find_image(spec(), cards["Tinkers_Cart"].images["art"]) == tmp_path / "cart.png"


def test_the_resolver_follows_references_and_leaves_text_alone(spec):
    assert [one.code for one in validate(spec(), Options(playouts=5)).diagnostics] == ["words"]
    index = resolve(files.read(spec()))
    lines = {
        name: [one.region.line for one in index.references(index.named(name)[0])]
        for name in ("Town_Well", "wolf", "trap", "deck")
    }
    assert lines == {"Town_Well": [12], "wolf": [13], "trap": [12, 24], "deck": [10, 23]}


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("empty(card.kinds)", "card.rules == 1", "type", "for people to read"),
        ("empty(card.kinds)", "card.name == wolf", "type", "for people to read"),
        ("empty(card.kinds)", "card.kinds == trap", "type", "`… in card.kinds`"),
        ("empty(card.kinds)", "wolf in card.kinds", "type", "never matches"),
        ("empty(card.kinds)", "card.upgrade.owner == me", "type", "each copy has its own"),
        ("kinds: ally", "kinds: [aly]", "unknown-name", "did you mean `ally`?"),
        ("upgrade: Town Well", "upgrade: Town Wel", "unknown-name", "did you mean `Town_Well`?"),
        ("makes: wolf", "makes: Rank_1", "unknown-name", "is not a token"),
        ("set of kind", "set of 1..3", "type", "values of an enum"),
        ("cart.png", "../cart.png", "image", "outside this spec's project"),
        ("cart.png", "game.yaml", "image", "ends in one of"),
        ("cart.png", '"https://example.org/a.png"', "image", "cannot reach the network"),
        ("cart.png", "kart.png", "image", "there is no file"),
    ],
)
def test_a_mistake(spec, old, new, code, words):
    report = validate(spec(old, new), Options(playouts=0))
    (found,) = (one for one in report.diagnostics if one.code != "words")
    assert (found.code, words in found.message) == (code, True), found


def test_a_specs_own_name_and_text_keep_their_meaning(make):
    game = make("""
components:
  enums: {text: [short, long]}
  items: {card: {attrs: {name: suit, size: text}, list: [{id: a, name: hearts, size: long}]}}
""")
    assert game.start(1).eval("a.name == hearts and a.size == long")
