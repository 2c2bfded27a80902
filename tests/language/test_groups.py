"""Lists of lists."""

import pytest
from helpers import play, zone
from test_errors import check

import ruleset


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize(
    ("groups", "sums"),
    [
        ("[[1, 2], [], [3], 4..6]", [3, 0, 3, 15]),
        ("[[n, 2], [c.rank for c in deck if c.suit == clubs], [n + 1]]", [2, 6, 1]),
        ("subsets([1, 2, 4], 2)", [3, 5, 6]),
        ("[[k + n for k in 1..last] for last in 0..3]", [0, 1, 3, 6]),
        ("[pair for pair in subsets(1..4, 2) if sum(pair) > n % 10 + 5]", [6, 7]),
        ("[[1], [n]] + ([] if n > 0 else [[2, 3]]) + subsets([4, 5], 1)", [1, 0, 5, 4, 5]),
    ],
)
def test_each_group_is_a_collection(make, engine, groups, sums):
    text = f"""
    define: {{groups: "{groups}"}}
    phases:
      play:
        turn: |
          for group in groups:
            choose wait
            me.score = sum(group)
            n += 10
    """
    state = make(text, engine=engine).start(1)
    assert state.eval("[sum(group) for group in groups]") == sums
    assert [play(state, "wait").scores[0] for _ in sums] == sums


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_list_of_lists_can_be_kept_across_decisions_and_guesses(make, engine):
    text = """
    setup: shuffle deck
    phases:
      play:
        turn: |
          let piles = [top(deck, size) for size in 1..3]
          choose wait
          n = count(piles)
          move piles[-1] to pile
          move first(piles) to heap
          choose wait
    """
    state = make(text, engine=engine).start(1)
    for seed in range(4):
        guess = state.resample(0, seed)
        deck = zone(guess, "deck")
        play(guess, "wait")
        assert (zone(guess, "heap"), zone(guess, "pile")) == (deck[:1], deck[1:3])
        assert guess.eval("n") == 3


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("count(rows)", 3),
        ("[empty(rows), empty([r for r in rows if count(r) > 9])]", [False, True]),
        ("rows[1]", [1, 2]),
        ("rows[-1][0]", 1),
        ("rows[3]", []),
        ("first(r for r in rows if count(r) > 1)", [1, 2]),
        ("best(r for r in rows by sum(r))", [1, 2, 3]),
        ("worst(r for r in rows by sum(r))", [1]),
        ("best(r for r in rows if n > 0 by sum(r))", []),
        ("longest(rows + [[n]])", 3),
    ],
)
def test_what_takes_a_list_of_lists(make, code, value):
    text = """
    define:
      rows: "[1..last for last in 1..3]"
      longest(lists): max(count(one) for one in lists)
    """
    assert make(text).start(1).eval(code) == value


def test_too_many_to_keep(make):
    with pytest.raises(ruleset.PlayError, match="65,536 entries at most"):
        make("setup: let all_of_them = subsets(1..20); n = count(all_of_them)").start(1)


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("setup: n = sum(»[[1], [2]])", "call", "with a `for … in`"),
        ('actions: {wait: {pick: {a: "»[[1], [2]]"}}}', "call", "only from `subsets(…)` itself"),
        ("setup: n = count(1 for g in [»[[1]], [[2]]])", "call", "with a `for … in`"),
        ("setup: n = count(1 for g in [[1], »[a1]])", "type", "like what comes before"),
        ("setup: n = count([1, »[2]])", "type", "use `+`"),
    ],
)
def test_mistakes(make, text, code, words):
    check(make, text, code, words)
