"""Picks of several things at once."""

from itertools import combinations

import pytest
from helpers import legal, play, zone
from hypothesis import given, settings
from hypothesis import strategies as st
from test_errors import check

ONE_TURN = "\nphases: {play: {until: true}}"


def picking(source, more=""):
    return f'actions: {{wait: {{pick: {{some: "{source}"}}, {more}}}}}\n'


@settings(max_examples=40)
@given(st.lists(st.integers(-2, 3), min_size=1, max_size=6), st.integers(-1, 4), st.integers(0, 7))
def test_the_moves_are_the_distinct_combinations(tmp_path_factory, numbers, low, high):
    import ruleset

    spec = tmp_path_factory.mktemp("subsets") / "game.yaml"
    spec.write_text(
        "ruleset: 1\nname: x\nplayers: 1\nphases: {play: {turn: may wait always}}\n"
        + picking(f"subsets({numbers}, {low}..{high})", "do: me.score = sum(some)")
    )
    sets = {c for size in range(max(0, low), high + 1) for c in combinations(sorted(numbers), size)}
    texts = {"wait " + ("+".join(map(str, one)) or "none"): sum(one) for one in sets}
    state = ruleset.load(spec).start(1)
    assert legal(state, "wait") == set(texts)
    assert all(play(state.copy(), text).scores == [total] for text, total in texts.items())


def test_twins_count_once_and_any_order_can_be_typed(make):
    game = make(picking("subsets(me.hand, 2)", "do: move some to pile") + ONE_TURN)
    state = game.start(1, given="move [joker, hearts1, joker] to P1.hand")
    assert legal(state) == {"wait hearts1+joker", "wait joker+joker"}
    assert "must come from" in state.why_illegal("wait joker")
    assert "not among the choices" in state.why_illegal("wait hearts1+hearts1")
    assert str(play(state, "wait joker+hearts1").history[0]) == "wait hearts1+joker"
    assert zone(state, "pile") == ["joker", "hearts1"]


def test_one_item_in_two_picks_is_not_a_pair_of_twins(make):
    text = (
        'actions: {wait: {pick: {a: subsets(pile), b: pile}, when: "count(a) == 1 and b not in a"}}'
    )
    assert legal(make(text).start(1, given="move all joker to pile")) == {"wait joker joker"}


def test_unseen_items_go_by_place_and_stay_out_of_the_log(make):
    game = make(picking("subsets(P2.hand, 2)", "do: move some to deck") + ONE_TURN)
    state = game.start(1, given="shuffle deck; move top(deck, 3) to P2.hand")
    assert legal(state) == {f"wait P2.hand#{a}+P2.hand#{b}" for a, b in ((1, 2), (1, 3), (2, 3))}
    state.play("wait P2.hand#3+P2.hand#1")
    moves = [next(e.move for e in state.log(seat) if e.kind == "move") for seat in (0, 1)]
    assert moves[0] == "wait ?+?" and sorted(moves[1][5:].split("+")) == sorted(
        zone(state, "deck")[:2]
    )


def test_even_the_size_of_a_secret_subset_is_secret(make):
    state = play(make(picking("subsets(suit)", "secret: true")).start(1), "wait spades+clubs")
    moves = [next(e.move for e in state.log(seat) if e.kind == "move") for seat in (0, 1)]
    assert moves == ["wait clubs+spades", "wait ?"]


def test_a_subset_lasts_across_decisions(make):
    text = """
    phases:
      play:
        turn: |
          let made = may take
          choose wait
          n = sum(made.some)
          for two in subsets(made.some, 2):
            choose wait
            me.coins += two[0] * two[1]
    actions: {take: {pick: {some: "subsets(1..5, [1, 3])"}}}
    """
    state = play(make(text).start(1), "take 2+3+5", *["wait"] * 4)
    assert (state.eval("[n, P1.coins]"), state.player) == ([10, 6 + 10 + 15], 1)
    assert play(state, "skip", "wait").eval("n") == 0


def test_counting_over_subsets(make):
    expression = "count(1 for some in subsets([5, 5, 10, 10, 5]) if sum(some) == 15)"
    assert make().start(1).eval(expression) == 7


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("setup: n = sum(»subsets(deck))", "call", "as a pick, or after"),
        ("setup: move »subsets(deck) to pile", "call", "as a pick, or after"),
        ('actions: {wait: {pick: {some: "subsets(deck, »P1)"}}}', "type", "a collection"),
        ("actions: {»big: {pick: {some: subsets(1..40)}}}", "limit", "a lower largest size"),
    ],
)
def test_a_mistake(make, text, code, words):
    check(make, text, code, words)
