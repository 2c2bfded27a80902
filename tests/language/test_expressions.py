import pytest
from helpers import BASE, write
from hypothesis import given, settings
from hypothesis import strategies as st
from sweeps import size

import ruleset
from ruleset.spec.text.source import Span

GIVEN = """
move [top(deck, 3)[2], top(deck)] to pile
move hearts2 to P1.hand
move top(P1.supply) to a1
move top(P2.supply) to b2
b1.wet = true
n = 5
P2.coins = 7
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return ruleset.load(write(tmp_path_factory.mktemp("spec") / "base.yaml", BASE), players=3)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3 - -4", 11),
        ("[-n // 2, -n % 3, n // -2, n % -3]", [-3, 1, -3, -1]),
        ("۱۲ + 1_000", 1012),
        ("1 < n <= 5 != 6", True),
        ("1 < n < 5", False),
        ("n if n > 9 else size", 3),
        ("n == 0 and 1 // (n - 5) == 0", False),
        ("not (n == 5 or 1 // (n - 5) == 0)", False),
        ("abs(2 - n)", 3),
        ("[max(1, n, 3), min(n, 9), max(2..n), min(c.rank for c in pile)]", [5, 5, 5, 1]),
        ("max(x for x in 1..3 if x > n)", None),
        ("n..7", [5, 6, 7]),
        ("n..4", []),
        ("[1, n] + (7..8)", [1, 5, 7, 8]),
        ("[n] if n > 9 else [1, 2]", [1, 2]),
        ("[x * y for x in 1..3 if x != 2 for y in x..3]", [1, 2, 3, 9]),
        ("[(4..9)[n], (4..9)[6], (4..9)[-1], (4..9)[-7]]", [9, None, 9, None]),
        (
            "[n in 1..5, n in 6..n, n in [1, n], n not in [2, 9], n in [9, 5]]",
            [True, False, True, True, True],
        ),
        ("[sum(1..n), count(1..n), count(players), count(field)]", [15, 5, 3, 9]),
        (
            "[any(x > 4 for x in 1..n), all(x > 4 for x in 1..n), all([]), any([])]",
            [True, False, True, False],
        ),
        ("[empty(heap), empty(pile), empty(n..1)]", [True, False, True]),
        ("first(x for x in 1..9 if x * x > n)", 3),
        ("sorted([n, 9, 1])", [1, 5, 9]),
        ("sorted(x for x in 1..n by x % 2)", [2, 4, 1, 3, 5]),
        ("best(p for p in players by p.coins)", 1),
        ("worst(p for p in players by p.coins)", 0),
        ("best(c for c in deck if c.suit != none by c.suit)", "spades1"),
        ("best(c for c in heap by c.rank)", None),
        ("[clubs < spades, top(pile).suit >= hearts, mode == calm]", [True, False, True]),
        ("suit", ["clubs", "hearts", "spades"]),
        ("pile", ["clubs3", "clubs1"]),
        ("[top(pile), bottom(pile), top(heap), deck[1]]", ["clubs3", "clubs1", None, "hearts1"]),
        ("top(deck, 2) + bottom(deck, 3)", ["clubs2", "hearts1", "spades3", "joker", "joker"]),
        ("top(pile, 9) + top(pile, -1) + bottom(heap, 1)", ["clubs3", "clubs1"]),
        (
            "[top(pile) == clubs3, hearts2 in me.hand, joker in pile, top(heap) == joker]",
            [True, True, False, False],
        ),
        (
            "[top(pile) in pile, top(heap) in pile, top(pile) in [clubs3, joker]]",
            [True, False, True],
        ),
        ("[hearts2.rank, bottom(deck).rank, hearts2.wear]", [2, None, 0]),
        ("[a1.owner, b2.owner, c3.owner, top(pile).owner, P4]", [0, 1, None, None, None]),
        ("1 if top(heap) else 2 if top(pile) else 3", 2),
        ("[me, after(me), after(P3), next_player]", [0, 1, 0, 1]),
        ("others", [1, 2]),
        ("[p.seat for p in players]", [0, 1, 2]),
        ("[turn, round]", [1, 1]),
        ("[phase == play, play == phase, can(wait), can(wait, P2)]", [True] * 4),
        ("phase", "play"),
        ("[c for c in field if c.row == 2 and c.column > 1]", ["b2", "c2"]),
        ("neighbors(a1)", ["a2", "b1"]),
        ("neighbors(a2, diagonal)", ["b3", "b1"]),
        ("count(neighbors(b2, compass))", 8),
        ("[step(a1, way) for way in [north, northeast, west]]", ["a2", "b2", None]),
        ("ray(a1, northeast) + ray(a1, south)", ["b2", "c3"]),
        ("line(b2, west) + line(a3, northeast)", ["c2", "b2", "a2", "a3"]),
        ("[distance(a1, c3), distance(a1, c3, compass), distance(a1, a1)]", [4, 2, 0]),
        ("region(a1, [c for c in field if c.column != 2])", ["a1", "a2", "a3"]),
        ("distances(a1, [c for c in field if empty(c) and not c.wet])[c1]", 6),
        (
            "distances([a1, c1], [b1])",
            {f"{c}{r}": None for c in "abc" for r in "23"} | {"a1": 0, "b1": 1, "c1": 0},
        ),
    ],
)
def test_value(game, expression, value):
    result = game.start(1, given=GIVEN).eval(expression)
    assert result == value
    assert type(result) is type(value)


def formulas():
    """Text that means the same in Python. `n` is a var and `size` is a constant."""
    leaves = st.sampled_from(["n", "size", "0", "1", "7", "-3", "46341", "2147483647"])

    def grow(inner):
        operator = st.sampled_from(["+", "-", "*", "//", "%"])
        comparison = st.sampled_from(["<", "<=", "==", "!=", ">", ">="])
        return st.one_of(
            st.builds("fit({} {} {})".format, inner, operator, inner),
            st.builds("({} if {} {} {} else {})".format, inner, inner, comparison, inner, inner),
            st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), inner, inner),
            st.builds("abs({})".format, inner),
            st.builds("fit(sum(fit(x * {}) for x in [1, n, -2] if x != {}))".format, inner, inner),
        )

    return st.recursive(leaves, grow, max_leaves=10)


def fit(value):
    if abs(value) >= 2**31:
        raise OverflowError
    return value


@settings(max_examples=size(100, 300))
@given(formulas(), st.sampled_from([0, 1, -7, 65536, -2147483647]))
def test_arithmetic_is_pythons(game, formula, n):
    state, ours = game.start(1, given=f"n = {n}"), formula.replace("fit", "")
    try:
        expected = eval(formula, {"n": n, "size": 3, "fit": fit})
    except (OverflowError, ZeroDivisionError) as error:
        with pytest.raises(ruleset.PlayError) as fault:
            state.eval(ours)
        assert fault.value.diagnostic.code == (
            "zero" if type(error) is ZeroDivisionError else "overflow"
        )
    else:
        assert state.eval(ours) == expected


def test_long_and_deep_code_runs_on_both_engines(make):
    chain = " and ".join(f"n != {k}" for k in range(1, 400))
    arms = "".join(f"  elif n == {k}: n = {k}\n" for k in range(1, 400))
    loops = "".join(f"{'  ' * depth}for x{depth} in [n, n][0]..0:\n" for depth in range(1, 23))
    deep = "abs(" * 40 + "n - 2" + ")" * 40
    body = f"{'  ' * 23}if {chain}: P1.coins = deep\n"
    text = f"define: {{deep: {deep}}}\nsetup: |\n  if n < 0: n = 0\n{arms}{loops}{body}"
    for engine in ("python", "native"):
        assert make(text, engine=engine).start(1).eval("P1.coins") == 2


def test_eval_refuses_to_change_anything(game):
    for expression in ("roll(6)", "choose wait", "n = 1"):
        with pytest.raises(ruleset.SpecError, match="<eval>:1:"):
            game.start(1).eval(expression)


def test_the_checker_remembers_the_type_of_each_expression(make):
    compiled = make("setup: n = count(deck) + 1").compiled
    code = compiled.document.spec.setup

    def type_of(words):
        start = code.index(words)
        return compiled.compiler.checker.type_at(Span(code, start, start + len(words)))

    assert (type_of("deck").kind, type_of("count(deck) + 1").high) == ("zone", 12)
    assert type_of("= count") is None
