from collections import Counter

import pytest
from helpers import said, zone


@pytest.mark.parametrize(
    ("code", "expression", "value"),
    [
        ("n = 2\nn += 3\nn *= 4\nn -= 1", "n", 19),
        ("let x = 1\nlet y = x\nwhile x < 20: x *= 3\nn = x + y", "n", 28),
        ("n = 3\nrepeat n: n += 1\nrepeat -1: n = 0", "n", 6),
        ("for x in 1..4:\n  if x == 1: n += 1\n  elif x == 2: n += 10\n  else: n += 100", "n", 211),
        ("n = none", "n", None),
        ("move top(deck, 3) to pile", "pile", ["clubs1", "clubs2", "clubs3"]),
        ("repeat 3: move top(deck) to pile", "pile", ["clubs3", "clubs2", "clubs1"]),
        (
            "move hearts1 to pile\nmove top(deck, 2) to bottom of pile",
            "pile",
            ["hearts1", "clubs1", "clubs2"],
        ),
        ("move top(deck) to bottom of deck", "[top(deck), bottom(deck)]", ["clubs2", "clubs1"]),
        (
            "move all deck to pile\nmove all pile to pile",
            "[top(pile), pile[1]]",
            ["clubs1", "clubs2"],
        ),
        ("move [c for c in deck if c.rank == 2] to pile", "pile", ["clubs2", "hearts2", "spades2"]),
        ("move joker to pile\nmove joker to heap", "pile + heap", ["joker", "joker"]),
        ("move all joker to pile", "count(pile)", 2),
        ("for c in deck: move c to bottom of deck", "top(deck)", "clubs1"),
        (
            "let kept = top(deck, 2)\nmove all deck to pile\nmove kept to heap",
            "heap",
            ["clubs1", "clubs2"],
        ),
        ("move top(P1.supply) to a1\ntop(a1).owner = P2", "a1.owner", 1),
        ("for c in field: c.wet = c.row == 1", "count(c for c in field if c.wet)", 3),
        ("clubs2.wear += 2", "[c.wear for c in top(deck, 3)]", [0, 2, 0]),
    ],
)
def test_effect(make, code, expression, value):
    assert make().start(1, given=code).eval(expression) == value


def test_a_target_is_worked_out_once(make):
    for seed in range(10):
        state = make().start(seed, given="P2.coins = 10\nrandom(players).coins += 1")
        assert state.eval("[P1.coins, P2.coins]") in ([1, 10], [0, 11])


def test_chance_is_even(make):
    game = make("setup: |\n  move top(deck, 3) to pile\n  shuffle pile\n  n = roll(6)")
    states = [game.start(seed) for seed in range(1200)]
    for outcomes in (
        Counter(s.eval("n") for s in states),
        Counter(tuple(zone(s, "pile")) for s in states),
    ):
        assert len(outcomes) == 6
        assert all(150 < count < 250 for count in outcomes.values())
    assert {state.eval("n") for state in states} == {1, 2, 3, 4, 5, 6}


def test_defines(make):
    game = make("""
        define:
          twice(x): x * 2
          hypot(a, b): |
            let square = a * a
            square + b * b
          size_of(things): count(things)
          pay(p, amount): p.coins += amount
          count_up: |
            let n_before = n
            n = n_before + 1
    """)
    state = game.start(1, given="pay(P2, twice(hypot(3, 4)))\ncount_up\ncount_up()")
    assert state.eval("[P2.coins, n, size_of(deck), size_of(1..n)]") == [50, 2, 11, 2]


def test_a_specs_names_hide_built_in_ones(make):
    game = make("""
        components:
          vars: {round: 7, count: 2}
        define:
          max(a, b): a + b
    """)
    assert game.start(1).eval("[round, max(count, 3), count(deck)]") == [7, 5, 11]


def test_say(make):
    state = make().start(
        1, given='say "{P2} has {{{n + 1}}} at {a1}: {top(deck, 2)}, {heap}, {none}"'
    )
    assert said(state) == ["P2 has {1} at a1: clubs1, clubs2, nothing, none"]


def test_persian_names(make):
    game = make("""
        components:
          vars:
            سکه‌ها: ۱۲
        actions:
          wait: null
          خرید:
            pick: {مقدار: ۱..۲}
            do: سكهها -= مقدار
        phases:
          play: {turn: choose خريد}
    """)
    state = game.start(1)
    state.play("خريد ۲")
    assert (state.eval("سکه‌ها"), str(state.history[0])) == (10, "خرید 2")
