"""Changes to single items, by `--set ID.ATTR=VALUE` or a kind's `changes`."""

import json
import pickle

import pytest
from helpers import write, zone

import ruleset

SHOP = """
ruleset: 1
name: Shop
players: 2
components:
  enums:
    goods: [wood, stone]
    tag: [tool, rare]
  items:
    card:
      attrs: {points: int, cost: int per goods, tags: set of tag, bonus: effect, upgrade: card}
      start: stall
      list: [cards.csv, {id: "coin{points}", each: {points: 1..2}}]
  zones:
    stall: {of: card}
    bag: {of: card}
phases:
  buying: {turn: choose buy, until: round > 1}
actions:
  buy:
    pick: {card: stall}
    do: move card to bag; me.score += card.points; run card.bonus
"""
CARDS = """
Name,Points,Cost,Tags,Bonus,Upgrade
Tinker's Cart,1,2W/S,tool,me.score += 10,
Mr. Fox,2,,,,
"""


@pytest.fixture
def shop(tmp_path):
    write(tmp_path / "cards.csv", CARDS)
    return write(tmp_path / "shop.yaml", SHOP)


@pytest.mark.parametrize(
    ("name", "value", "expression", "expected"),
    [
        ("Tinkers_Cart.points", 7, "[Tinkers_Cart.points, Mr_Fox.points]", [7, 2]),
        ("Tinker's Cart.points", "-3", "Tinkers_Cart.points", -3),
        ("Mr. Fox.points", None, "Mr_Fox.points", None),
        ("coin2.points", 5, "[coin1.points, coin2.points]", [1, 5]),
        ("Tinkers_Cart.cost", "3S", "[n for n in Tinkers_Cart.cost]", [0, 3]),
        ("Tinkers_Cart.cost", {"wood": 4}, "[n for n in Tinkers_Cart.cost]", [4, 0]),
        ("Tinkers_Cart.cost[wood]", 5, "[n for n in Tinkers_Cart.cost]", [5, 1]),
        ("Mr_Fox.tags", ["tool", "rare"], "count(Mr_Fox.tags)", 2),
        ("Tinkers_Cart.tags", "none", "count(Tinkers_Cart.tags)", 0),
        ("Mr_Fox.upgrade", "Tinker's Cart", "Mr_Fox.upgrade.points", 1),
        ("Mr_Fox.copies", 3, "count(stall)", 6),
        ("Mr_Fox.start", "bag", "top(bag)", "Mr_Fox"),
    ],
)
def test_a_setting(shop, name, value, expression, expected):
    game = ruleset.load(shop, params={name: value})
    for one in (game, pickle.loads(pickle.dumps(game))):
        assert one.start(1).eval(expression) == expected


def test_a_variant_changes_one_card_and_a_setting_wins_over_it(shop, tmp_path):
    changes = "{Tinker's Cart: {points: 4, bonus: me.score += 20}, coin1: {copies: 0}}"
    write(
        tmp_path / "a.yaml",
        f"extends: shop.yaml\ncomponents: {{items: {{card: {{changes: {changes}}}}}}}",
    )
    more = "components: {items: {card: {changes: {Tinker's Cart: {points: 5}}}}}"
    variant = write(tmp_path / "b.yaml", f"extends: a.yaml\n{more}")
    for params, score in [({}, 25), ({"Tinkers_Cart.points": 6}, 26)]:
        state = ruleset.load(variant, params=params).start(1)
        assert zone(state, "stall") == ["Tinkers_Cart", "Mr_Fox", "coin2"]
        state.play("buy Tinkers_Cart")
        assert state.scores == [score, 0]


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("Tinkers_Crat.points=1", "there is no item `Tinkers_Crat`; did you mean `Tinkers_Cart`?"),
        ("Mr. Foxx.points=1", "there is no item `Mr. Foxx`; did you mean `Mr_Fox`?"),
        ("Mr_Fox.cost.wood=1", "for a key of a table, write `Mr_Fox.cost[wood]`"),
        ("Mr_Fox.pionts=1", "has no attr `pionts`; did you mean `points`?"),
        ("Mr_Fox.points=lots", "`lots` is not a value of this attr"),
        ("Mr_Fox.points=1.5", "there are no fractions"),
        ("Mr_Fox.points[wood]=1", "is not a table"),
        ("Mr_Fox.cost[iron]=1", "`iron` is not a key of `cost`"),
        ("Mr_Fox.cost=2 iron", "`iron` does not name just one key"),
        ("Mr_Fox.copies=-1", "`copies` is at least 0"),
        ("Mr_Fox.points=", "error[bad-option]"),
    ],
)
def test_a_bad_setting_is_a_mistake_of_the_command_line(cli, shop, setting, words):
    status, _, errors = cli("run", shop, "--set", setting)
    assert (status, words in errors, errors.count("error[")) == (2, True, 1), errors


def test_a_change_to_no_item_is_an_error_at_its_line(shop, tmp_path):
    text = "extends: shop.yaml\ncomponents:\n items:\n  card:\n   changes:\n    Mr Fax: {points: 1}"
    with pytest.raises(
        ruleset.SpecError, match=r"v.yaml:6:5: .* no card `Mr Fax`; did you mean `Mr_Fox`"
    ):
        ruleset.load(write(tmp_path / "v.yaml", text))


def test_a_setting_is_kept_in_a_saved_game_and_told_in_reports(cli, shop):
    setting = "--set", "Mr_Fox.points=50", "--bots", "greedy"
    played = json.loads(cli("run", shop, *setting, "--save", "game.json", "--json")[1])
    assert (played["params"], played["scores"][0]) == ({"Mr_Fox.points": 50}, 50)
    assert json.loads(cli("replay", "game.json", "--json")[1])["scores"] == played["scores"]
    assert "Mr_Fox.points=50" in cli("compare", shop, *setting, "--games", 20)[1]


def test_a_sweep_varies_an_attr(cli, shop):
    options = "--vary", "Mr_Fox.points=0,50", "--bots", "greedy", "--games", 20, "--json"
    cells = json.loads(cli("sweep", shop, *options)[1])["cells"]
    assert [cell["values"] for cell in cells] == [{"Mr_Fox.points": 0}, {"Mr_Fox.points": 50}]


def test_a_spec_test_can_set_an_attr(cli, shop):
    test = "tests:\n  dear: {params: {Mr_Fox.points: 9}, play: buy Mr_Fox, expect: P1.score == 9}"
    shop.write_text(shop.read_text() + test)
    assert "1 test passed" in cli("test", shop)[1]
    assert cli("validate", "--strict", shop, "--playouts", 20)[0] == 0
