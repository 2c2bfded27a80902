"""`move … at`, tables that take several keys, and a zone's keys in its `holds`."""

import pytest
from helpers import BASE, legal, play, write, zone

import ruleset
from ruleset.diagnostics import SpecError


def load(tmp_path, text, engine="python"):
    write(tmp_path / "base.yaml", BASE)
    return ruleset.load(write(tmp_path / "game.yaml", f"extends: base.yaml\n{text}"), 2, {}, engine)


FOUR = "move [clubs1, clubs2, clubs3, hearts1] to pile\n"


@pytest.mark.parametrize(
    ("move", "order"),
    [
        ("spades1 to pile at 1", "s1 c1 c2 c3 h1"),
        ("spades1 to pile at 3", "c1 c2 s1 c3 h1"),
        ("spades1 to pile at 99", "c1 c2 c3 h1 s1"),
        ("spades1 to bottom of pile at 2", "c1 c2 c3 s1 h1"),
        ("spades1 to bottom of pile at 99", "s1 c1 c2 c3 h1"),
        ("top(pile) to pile at 2", "c2 c1 c3 h1"),
        ("top(pile, 2) to pile at 2", "c3 c1 c2 h1"),
        ("top(deck, 2) to bottom of pile at 3", "c1 c2 h2 h3 c3 h1"),
        ("all joker to pile at 4", "c1 c2 c3 jr jr h1"),
        ("all heap to pile at 2", "c1 c2 c3 h1"),
    ],
)
def test_move_at(tmp_path, move, order):
    state = load(tmp_path, "").start(1, given=f"{FOUR}move {move}")
    assert " ".join(card[0] + card[-1] for card in zone(state, "pile")) == order


def test_everyone_follows_a_card_to_an_open_depth_and_sees_no_other(tmp_path):
    given = "shuffle deck; move top(deck, 3) to heap; move top(deck) to pile\n"
    state = load(tmp_path, "").start(1, given=given + "move top(pile) to heap at 3")
    top, _, buried, _ = zone(state, "heap")
    assert state.view(1)["zones"]["heap"] == [top, None, buried, None]


@pytest.mark.parametrize(
    "action",
    ["{pick: {n: 1..4}, secret: true, do: move top(pile) to deck at n}",
     "{pick: {n: 1..4}, do: move top(pile) to deck at roll(8)}"],
)  # fmt: skip
def test_a_secret_or_random_depth_is_not_given_away(tmp_path, action):
    game = load(tmp_path, f"setup: shuffle deck; move clubs1 to pile\nactions: {{wait: {action}}}")
    states = [play(game.start(n), f"wait {n}") for n in range(1, 5)]
    assert len({zone(state, "deck").index("clubs1") for state in states}) > 2
    assert len({str((state.view(1), zone(state.resample(1, 3), "deck"))) for state in states}) == 1


def test_a_depth_below_one_is_a_fault_and_at_is_still_a_name(tmp_path):
    text = "components: {vars: {at: 0}}\nactions: {wait: {do: move top(deck) to pile at at}}"
    with pytest.raises(ruleset.PlayError, match="`at` counts from 1"):
        load(tmp_path, text).start(1).play("wait")


TABLES = """
components:
  items:
    card: {vars: {marks: {per: [player, 1..2], start: 0}}}
  zones:
    bin: {of: card, per: [player, suit, 1..3], visible: owner}
  boards:
    field: {vars: {troops: {per: [player, suit], start: 0}}}
  vars:
    seen: {per: [player, suit, 1..3], start: 0}
    cube: {per: [1..2, suit, player], start: 1}
    price: {per: 1..3, start: 2}
define:
  total(row): sum(row)
  third(row): row[3]
  row_of(p, s): p.seen[s]
"""


@pytest.mark.parametrize(
    ("given", "expression", "value"),
    [
        ("P2.seen[hearts][3] = 5", "[sum(P1.seen), sum(P2.seen), P2.seen[hearts][3]]", [0, 5, 5]),
        ("P2.seen[hearts][3] = 5", "[total(P2.seen[s]) for s in suit]", [0, 5, 0]),
        ("P2.seen[hearts] = 4", "[total(P2.seen), total(P2.seen[hearts])]", [12, 12]),
        ("P2.seen[spades] += price", "[third(row_of(P2, s)) for s in suit]", [0, 0, 2]),
        ("let r = P1.seen[clubs]\nr[2] = 7\nP2.seen = P1.seen", "P2.seen[clubs][2]", 7),
        ("cube[2][clubs][P2] = 9", "[total(cube[2]), total(cube[2][clubs])]", [14, 10]),
        ("cube[1] = 0; cube[2][spades] += 2", "[x for x in cube]", [0] * 6 + [1] * 4 + [3] * 2),
        ("clubs2.marks[P2][1] = 3", "[sum(c.marks[P2]) for c in top(deck, 3)]", [0, 3, 0]),
        ("b2.troops[P2][hearts] = 3", "[sum(b2.troops[p]) for p in players]", [0, 3]),
        ("move clubs1 to P2.bin[spades][2]", "[count(z) for z in P2.bin[spades]]", [0, 1, 0]),
    ],
)  # fmt: skip
def test_a_table_with_several_keys(tmp_path, given, expression, value):
    assert load(tmp_path, TABLES).start(1, given=given).eval(expression) == value


@pytest.mark.parametrize("engine", ["python", "native"])
def test_several_keys_in_moves_prices_and_views(tmp_path, engine):
    action = """
actions:
  wait:
    pick: {s: suit, place: "me.bin[s]"}
    pay: {"me.seen[s]": price}
    do: move top(deck) to place
"""
    state = load(tmp_path, TABLES + action, engine).start(
        1, given="P1.seen[hearts] = 3; P2.seen = 2"
    )
    assert legal(state) == {f"wait hearts P1.bin[hearts][{n}]" for n in (1, 2, 3)}
    view = play(state, "wait hearts P1.bin[hearts][2]").view(0)
    assert (view["zones"]["P1.bin[hearts][2]"], view["vars"]["P1.seen[hearts][3]"]) == (
        ["clubs1"],
        1,
    )


@pytest.mark.parametrize(
    ("holds", "per", "name"),
    [
        ("it.suit == key", "suit", "bin[{c}.suit]"),
        ("it.suit == key and me == P2", "[player, suit]", "P2.bin[{c}.suit]"),
        ("it.rank == key1 and it.suit == key2", "[1..3, suit]", "bin[{c}.rank][{c}.suit]"),
    ],
)
def test_guesses_obey_a_holds_that_names_the_key(tmp_path, holds, per, name):
    text = (
        f"components: {{zones: {{bin: {{of: card, per: {per}, visible: none, holds: {holds}}}}}}}"
    )
    game, place = load(tmp_path, text), name.format(c="c")
    given = f"move all joker to pile\nshuffle deck\nfor c in top(deck, 5): move c to {place}"
    state = game.start(1, given=given)
    assert not game.program.memory["needs_repair"]
    table = name.partition("[")[0]
    for guess in (state.resample(0, seed) for seed in range(20)):
        assert guess.eval(f"count(c for z in {table} for c in z if z == {place})") == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("setup: move top(deck) to pile at 0", "`at` counts from 1"),
        ("setup: move top(deck) to pile at clubs", "a number is due"),
        ("setup: move [clubs1, joker] to pile at 2", "use a `for`"),
        ("components: {vars: {t: {per: [player, suit, suit, suit], start: 0}}}", "three keys"),
        ("components: {vars: {t: {per: [1..999, 1..999], start: 0}}}", "combinations"),
        (f"{TABLES}setup: n = P1.seen[clubs]", "name a key, as in `P1.seen[clubs][1]`"),
        (f"{TABLES}setup: n = P1.seen[1][1]", "a key of `P1.seen` (clubs, hearts, spades)"),
        (f"{TABLES}setup: P1.seen = price", "must have the same keys"),
        (
            "components: {zones: {deck: {per: [suit, 1..3]}}}",
            "nothing can start there",
        ),
        ("components: {zones: {pile: {holds: key == 1}}}", "`key` is not defined"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(SpecError) as failure:
        load(tmp_path, text)
    assert message in failure.value.diagnostics[0].message
