"""Vars, zones and attrs with keys, and paying from them."""

import pytest
from helpers import legal, play, write, zone
from test_errors import check

import ruleset

TABLES = """
components:
  items:
    card: {vars: {marks: {per: player, start: 0}}}
    hut:
      attrs: {cost: int per suit, suit: suit}
      start: lots
      list:
        - {id: shed, cost: {clubs: 1}, suit: spades}
        - {id: "hall{n}", each: {n: 1..2}, cost: {clubs: n, spades: 2 * n}, suit: clubs}
  zones:
    lots: {of: hut, per: suit}
    rows: {of: card, per: [player, 1..2], visible: owner}
  boards:
    field:
      attrs: {crop: {a1: {hearts: 2}, b1: {clubs: 1, spades: 5}}}
      vars: {troops: {per: player, start: 0}}
  vars:
    price: {per: suit, start: 3}
    stock: {per: [player, suit], start: 1}
    owes: {per: [player, player], start: 0}
    plan: {per: [player, suit], start: 0, range: 0..9, visible: owner}
define:
  total(table): sum(table)
  purse(p): p.stock
  bump(table): table[hearts] += 1
"""


@pytest.mark.parametrize(
    ("given", "expression", "value"),
    [
        ("price[hearts] = 7", "price", [3, 7, 3]),
        ("P2.stock[top(deck).suit] += 4", "[sum(p.stock) for p in players]", [3, 7]),
        ("P1.owes[P2] = 5", "[p.owes[q] for p in players for q in players]", [0, 5, 0, 0]),
        ("b2.troops[P2] = 2", "[c for c in field if c.troops[P2] > c.troops[P1]]", ["b2"]),
        ("clubs2.marks[P2] = 1", "[sum(c.marks) for c in top(deck, 3)]", [0, 1, 0]),
        ("P1.stock += b1.crop", "P1.stock", [2, 1, 6]),
        ("P1.stock += c3.crop; P1.stock *= price", "P1.stock", [3, 3, 3]),
        ("price = price[clubs] + 1", "price", [4, 4, 4]),
        ("let mine = P2.stock; mine[clubs] = 9; bump(mine)", "P2.stock", [9, 2, 1]),
        ("purse(P2)[spades] = 0", "[total(purse(p)) for p in players]", [3, 2]),
        ("", "hall2.cost", [2, 0, 4]),
        ("", "[count(lot) for lot in lots]", [2, 0, 1]),
        ("move top(deck) to P2.rows[n + 2]", "P2.rows[2]", ["clubs1"]),
    ],
)
def test_reading_and_writing(make, given, expression, value):
    assert make(TABLES).start(1, given=given).eval(expression) == value


def test_a_holder_that_uses_chance_is_drawn_once(make):
    game = make(TABLES)
    for seed in range(8):
        state = game.start(seed, given="P2.stock = 5; n = sum(random(players).stock)")
        assert state.eval("n") in (3, 15)


def test_views_name_each_entry_and_hide_the_secret_ones(make):
    state = make(TABLES).start(
        1, given="P2.plan[hearts] = 4; P1.plan[clubs] = 2; a1.troops[P1] = 6"
    )
    view = state.view(0)
    names = ["price[spades]", "P1.plan[clubs]", "P2.plan[hearts]", "a1.troops[P1]"]
    assert [view["vars"][name] for name in names] == [3, 2, None, 6]
    assert (view["zones"]["lots[spades]"], view["zones"]["P2.rows[1]"]) == (["shed"], [])
    guesses = [state.resample(0, seed) for seed in range(20)]
    assert {tuple(guess.eval("P1.plan")) for guess in guesses} == {(2, 0, 0)}
    assert len({guess.eval("P2.plan[spades]") for guess in guesses}) > 3


def test_items_that_differ_in_one_entry_are_not_twins(make):
    text = TABLES + "actions: {wait: {pick: {card: pile}}}"
    given = "move all joker to pile"
    assert legal(make(text).start(1, given=given)) == {"wait joker"}
    assert len(legal(make(text).start(1, given=given + "; top(pile).marks[P2] = 1"))) == 2


def test_a_missing_key_is_a_fault(make):
    with pytest.raises(ruleset.PlayError, match="`n` is not one of the keys of `P1.rows`"):
        make(TABLES).start(1, given="shuffle P1.rows[n]")


PAYING = """
phases: {play: {turn: choose build | bribe | wait}}
actions:
  build:
    pick: {hut: "[hut for lot in lots for hut in lot]"}
    pay: {me.stock: hut.cost}
  bribe:
    pick: {amount: 1..3}
    pay: {me.coins: amount, me.stock: {hearts: 1, spades: amount}}
"""


def test_paying_tests_and_takes(make):
    state = make(TABLES + PAYING).start(1, given="P1.stock[spades] = 2; P1.coins = 3")
    assert legal(state) == {"build shed", "build hall1", "bribe 1", "bribe 2", "wait"}
    assert "`me.stock` cannot pay `hut.cost`" in state.why_illegal("build hall2")
    assert "`me.stock` cannot pay `amount` spades" in state.why_illegal("bribe 3")
    assert play(state.copy(), "build hall1").eval("P1.stock") == [0, 1, 0]
    assert play(state, "bribe 2").eval("[P1.coins] + [k for k in P1.stock]") == [1, 1, 0, 0]


@pytest.mark.parametrize("header", ["cost clubs,Cost_Hearts,cost spades", "clubs,hearts,Spades"])
def test_a_cost_in_a_spreadsheet(make, tmp_path, header):
    write(tmp_path / "cards.csv", f"id,{header}\nmill,1,,3\nfree,,,\n")
    kind = "{attrs: {suit: null, rank: null, cost: int per suit}, list: cards.csv}"
    state = make(f"components: {{items: {{card: {kind}}}}}").start(1)
    assert (state.eval("mill.cost"), state.eval("free.cost")) == ([1, 0, 3], [0, 0, 0])
    assert zone(state, "deck") == ["mill", "free"]


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("setup: n = »price", "type", "name a key, as in `price[clubs]`"),
        ("setup: n = price.»clubs", "unknown-name", "write `price[clubs]`"),
        ("setup: n = price[»P1]", "type", "a key of `price` (clubs, hearts, spades)"),
        ("setup: shuffle P1.rows[»3]", "type", "no entry 3"),
        ("setup: P1.stock += »P1.owes", "type", "has keys that `P1.stock` lacks"),
        ("setup: »shed.cost = 0", "assign", "an attr"),
        ("actions: {wait: {pay: {me.stock: »2}}}", "type", "write `{clubs: …}`"),
        ("actions: {wait: {pay: {n: »{clubs: 1}}}}", "type", "has no keys"),
        ("actions: {wait: {pay: {»size: 1}}}", "assign", "a param"),
    ],
)
def test_a_mistake_in_code(make, text, code, words):
    check(make, TABLES.lstrip() + text, code, words)


@pytest.mark.parametrize(
    ("part", "code", "words"),
    [
        ("vars: {x: {per: »suits, start: 0}}", "unknown-name", "did you mean `suit`?"),
        ("vars: {x: {per: [suit, suit, suit, »player], start: 0}}", "shape", "three keys"),
        ("vars: {x: {per: »size, start: 0}}", "constant", "a range such as `1..6`"),
        ("boards: {big: {grid: 40x40, vars: {»x: {per: 1..99, start: 0}}}}", "limit", "100,000"),
        ("zones: {»x: {of: card, per: [player, 1..9999]}}", "limit", "4,096 zones"),
        ("items: {pawn: {attrs: {c: int per suit}, list: [{id: a, c: »2}]}}", "shape", "each key"),
        (
            "items: {pawn: {attrs: {c: int per suit}, list: [{id: a, c: {»club: 2}}]}}",
            "unknown-name",
            "did you mean `clubs`?",
        ),
    ],
)
def test_a_mistake_in_a_declaration(make, part, code, words):
    check(make, f"components: {{{part}}}", code, words)
