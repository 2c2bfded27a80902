"""Lists of lists."""

import pytest
from helpers import play
from test_errors import check


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize(
    ("groups", "sums"),
    [
        ("[[1, 2], [], [3], 4..6]", [3, 0, 3, 15]),
        ("[[n, 2], [c.rank for c in deck if c.suit == clubs], [n + 1]]", [2, 6, 1]),
        ("subsets([1, 2, 4], 2)", [3, 5, 6]),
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


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("setup: n = count(»[[1], [2]])", "call", "after a `for … in`"),
        ('actions: {wait: {pick: {a: "»[[1], [2]]"}}}', "call", "after a `for … in`"),
        ("setup: n = count(1 for g in [»[[1]], [[2]]])", "call", "after a `for … in`"),
        ("setup: n = count(1 for g in [[1], »[a1]])", "type", "like what comes before"),
        ("setup: n = count([1, »[2]])", "type", "use `+`"),
    ],
)
def test_mistakes(make, text, code, words):
    check(make, text, code, words)
