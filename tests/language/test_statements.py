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


@pytest.mark.parametrize(
    ("given", "n"),
    [
        ("for k in 1..9:\n  if k == 4: break\n  n += k", 6),
        ("repeat 3:\n  while true:\n    n += 1; break\n  n += 10", 33),
        ("for card in deck if n == 0 and card.rank == 1: n += 1", 3),
        ("if false: n = 1; n = 2", 0),
        ("let run = 2; let swap = 3\nrun += 1; swap *= 2\nn = run + swap", 9),
        (
            "move [joker, clubs3, joker] to deck; n = count(c for c in top(deck, 3) if c == joker)",
            2,
        ),
    ],
)
def test_loops_and_lines(make, given, n):
    assert make().start(1, given=given).eval("n") == n


def test_break_leaves_a_loop_that_decides(make):
    turn = "phases:\n  play:\n    turn: |\n      for k in 1..5:\n        n = k\n"
    state = make(turn + "        if not (may wait): break\n      me.coins = n").start(1)
    for move in ("wait", "wait", "skip"):
        state.play(move)
    assert (state.eval("P1.coins"), state.player) == (3, 1)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("[after(P1, k) for k in [-4, -1, 0, 1, 2, 3]]", [3, 3, 0, 2, 3, 0]),
        ("[after(P2, k) for k in [-1, 1]]", [0, 2]),
        ("[step(a1, northeast, k) for k in -1..3]", [None, "a1", "b2", "c3", None]),
        ("step(c2, east, -2)", "a2"),
        (
            "[opposite(way) for way in [north, southwest, forward]]",
            ["south", "northeast", "backward"],
        ),
        ("leading(k * 2 for k in [1, 2, 7, 3] if k < 5)", [2, 4]),
        ("pile or [c for c in deck if c.rank == 9] or top(deck, 1)", ["clubs1"]),
        ("top(deck, 1) or top(deck, 2)", ["clubs1"]),
        ("[pawn.cell for pawn in [top(b3), top(P1.supply)]]", ["b3", None]),
    ],
)
def test_getting_about(make, expression, value):
    state = make("", 4).start(1, given="eliminate P2; move top(P1.supply) to b3")
    assert state.eval(expression) == value


def test_repetitions_count_positions_in_which_copies_are_alike(make):
    text = """
    position: [pile, n]
    limits: {remembered: 4}
    setup: move all joker to pile
    phases: {play: {turn: choose wait | flip | wear}}
    actions:
      flip: {do: move bottom(pile) to pile}
      wear: {do: top(pile).wear = 1 - top(pile).wear}
    """
    state, counts = make(text).start(1), []
    for move in ("flip", "wear", "flip", "flip", "wear", "wait", "wait", "wait", "wait"):
        state.play(move)
        counts.append(state.eval("repetitions"))
    # By a decision, the turn that it is in has been counted.
    assert counts == [2, 1, 1, 2, 1, 2, 3, 4, 4]
