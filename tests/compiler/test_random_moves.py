"""A playout draws one move without listing them all. Each legal move must be as likely."""

from collections import Counter
from contextlib import suppress

import pytest
from generated import spec_text
from helpers import BUNDLED, crowded, play_out, random_states, write
from sweeps import sample

import ruleset
from interpreter.execute import seeds


def assert_uniform(state, each=30):
    """Pearson's test, with a bound that chance passes about once in a million."""
    slots, codes, _ = state.position
    drawn = Counter(
        state.game.compiled.random_chooser.draw(slots, seed) for seed in range(each * len(codes))
    )
    assert drawn.keys() == set(codes)
    free = len(codes) - 1
    assert sum((n - each) ** 2 / each for n in drawn.values()) <= free + 8 * free**0.5 + 20


@pytest.mark.parametrize("name", sample(BUNDLED, 10, keep=["pompeii", "island", "tiles"]))
def test_in_a_bundled_game(name):
    states = list(random_states(crowded(name), 1))[:-1]
    for state in states[:: 1 + len(states) // 6]:
        assert_uniform(state)


@pytest.mark.parametrize(
    ("turn", "a", "b"),
    [
        ("choose a | b", "{}", "{pick: {x: 1..9}, when: x > 6}"),
        ("may a | b", "{pick: {x: 1..60}, when: x == 7}", "{when: false}"),
        ("may a else b always", "{pick: {x: 1..9}, when: x > 9}", "{pick: {x: 1..2}}"),
        ("may a else b always", "{pick: {x: 1..200}, when: x < 3}", "{pick: {x: 1..2}}"),
        ("may a | b always", "{pick: {x: 1..9}, when: x > 9}", "{when: false}"),
        ("choose a | b", "{pick: {x: 1..3, y: x..3}}", "{pick: {x: '[1, 1, 2, none]'}}"),
        ("choose a | b", "{pick: {c: field, d: neighbors(c)}, when: empty(d)}", "{}"),
        ("choose a | b", "{pick: {x: 0..4, c: field}, when: [c.row == x, empty(c)]}", "{}"),
        ("choose a | b", "{pick: {c: pile, p: me.supply}, when: c.wear < 2}", "{pick: {c: deck}}"),
        (
            "choose a | b",
            "{pick: {c: pile}, when: c == bottom(pile)}",
            "{pick: {c: pile, d: pile}}",
        ),
        ("choose a | b", "{pick: {x: 1..9}, do: n = x, ensure: n > 7}", "{pick: {c: heap}}"),
        ("choose a | b", "{pick: {c: pile}, do: move c to heap, ensure: top(pile) == joker}", "{}"),
        ("choose a | b", "{pick: {cs: 'subsets(pile, 1..2)'}}", "{pick: {p: players}}"),
        ("choose a | b", "{pick: {s: 'subsets(1..6, 0..3)'}, when: sum(s) != 6}", "{}"),
        ("choose a | b", "{pick: {s: 'bundles(suit, 1..3)'}}", "{pick: {s: 'subsets(heap)'}}"),
        (
            "choose a | b",
            "{pick: {c: field, d: field}, when: [c.row == 1, 'd in ray(c, north)']}",
            "{}",
        ),
        (
            "choose a | b",
            "{pick: {c: field, d: 'ray(c, north) + ray(c, east)'}, when: empty(d)}",
            "{}",
        ),
        (
            "choose a | b",
            "{pick: {c: field}, when: [not c.wet, 'any(d.owner == P2 for d in neighbors(c))']}",
            "{}",
        ),
    ],
)
@pytest.mark.parametrize("worn", [0, 1])
def test_each_kind_of_pick_and_decision(make, turn, a, b, worn):
    loaded = make(f"""
        setup: |
          move joker to pile; move joker to pile; move clubs1 to bottom of pile
          move top(pile) to bottom of pile; top(pile).wear = {worn}
          move [hearts1, hearts2] to heap; move top(P2.supply) to b2
        phases: {{play: {{turn: {turn}}}}}
        actions: {{wait: null, a: {a}, b: {b}}}
    """)
    assert_uniform(loaded.start(1), 300)


@pytest.mark.parametrize("seed", sample(range(100, 160), 15))
def test_in_a_generated_game(tmp_path, seed):
    loaded = ruleset.load(write(tmp_path / "game.yaml", spec_text(seed)), engine="python")
    with suppress(ruleset.PlayError):
        for turn, state in enumerate(random_states(loaded, seed)):
            if turn % 3 == 0 and 0 < len(state.moves()) < 60:
                assert_uniform(state, 20)
    sums, failed = loaded.compiled.playouts.play(seed, range(1))
    try:
        state = play_out(loaded.start(seeds.batch_seed(seed, 0)))
    except ruleset.PlayError:
        return  # a playout need not meet the faults of the moves that it does not draw
    assert (sums, failed) == (loaded.compiled.playouts.sum_up([state.slots]), {})


@pytest.mark.parametrize(
    "text",
    [
        (
            "actions: {wait: {pick: {s: 'subsets(1..9, 2)'}, do: n = sum(s), ensure: n < 5}}\n"
            "limits: {moves: 20}"
        ),
        "define: {many: 1..70000 - me.seat}\nactions: {wait: {pick: {x: many}, when: x < 3}}",
        (
            "setup: move joker to pile; move joker to pile; move clubs1 to pile\n"
            "define: {lowest(c): 'let d = c; d == bottom(pile)'}\n"
            "actions: {wait: {pick: {c: pile}, when: lowest(c) or c == clubs1}}"
        ),
    ],
    ids=["the limit on moves", "the limit on collections", "a lower twin"],
)
def test_where_the_moves_can_be_listed_one_can_be_drawn(make, text):
    state = make(text).start(1)
    assert len(state.moves()) == 2
    assert_uniform(state, 10)


def test_failed_draws_do_not_use_up_the_steps(make):
    text = "actions: {wait: {pick: {x: 1..40}, when: count(y for y in 1..999 if y > x + n) > 996}}"
    roomy = make(text)
    roomy.start(1)
    assert_uniform(
        make(text + f"\nlimits: {{steps: {roomy.compiled.machine.steps_taken()}}}").start(1), 10
    )


def test_too_many_moves_are_a_fault_in_a_playout_too(make):
    loaded = make("actions: {wait: {pick: {a: 1..30, b: 1..30}}}\nlimits: {moves: 500}")
    assert list(loaded.compiled.playouts.play(1, range(2))[1]) == [0, 1]
