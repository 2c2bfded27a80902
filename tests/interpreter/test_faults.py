"""A fault in play names its line, the seed and the moves, and is the same on both engines."""

import pytest
from helpers import play

import ruleset


def fault_of(state, move):
    before = state.snapshot(), state.moves(), state.history
    with pytest.raises(ruleset.PlayError) as caught:
        state.play(move)
    assert (state.snapshot(), state.moves(), state.history) == before
    return caught.value


@pytest.mark.parametrize(
    ("code", "kind", "words"),
    [
        ("move »top(heap) to pile", "none", "`top(heap)` is none"),
        ("n = »bottom(deck).rank + 1", "none", "`bottom(deck).rank` is none"),
        ("n = sum(»c.rank for c in deck)", "none", "an entry of"),
        ("»c3.owner.score += 1", "none", "`c3.owner` is none"),
        ("»P4.score += 1", "none", "`P4` is none"),
        ("n = 1 // »me.coins", "zero", "is 0"),
        ("n = »n * 2147483647", "overflow", "largest number"),
        ("small = »n + 1", "range", "0..2"),
        ("n = »roll(n - 2)", "range", "at least one side"),
        ("»choose never", "stuck", "P2 has no legal move"),
        ("while »n > 0: n = 1 + sum(x for x in 1..n) % 5", "endless", "100,000 steps"),
        ("while »true: shuffle deck", "endless", "100,000 steps"),
        ("for x in »1..2000000000: n = x", "endless", "100,000 steps"),
    ],
)
def test_in_an_action(make, code, kind, words):
    text = f"""
        actions:
          wait:
            do: |
              n += 1
              if n == 2:
                {code.replace("»", "")}
          never: {{when: false}}
        components: {{vars: {{small: {{start: 0, range: 0..2}}}}}}
        limits: {{steps: 100000}}
    """
    faults = [
        fault_of(play(make(text, engine=e).start(7), "wait"), "wait") for e in ("python", "native")
    ]
    found = faults[0].diagnostic
    assert (found.line, found.column, found.code) == (6, 9 + code.index("»"), kind)
    assert words in found.message
    assert str(faults[0]).endswith("seed: 7\n  moves (2): wait, wait")
    assert str(faults[0]) == str(faults[1])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("phases: {play: {turn: n = 1}}", "1,000 turns have passed in `play`"),
        ("phases: {play: {turn: null, next: play}}", "1,000 turns have passed in `play`"),
        ("phases: {play: {turn: 'while true: n = 1'}}", "10,000,000 steps"),
        ("actions: {wait: {pick: {a: 1..300, b: 1..300}}}", "more than 65,536 moves"),
    ],
)
def test_the_default_budgets(make, text, words):
    with pytest.raises(ruleset.PlayError, match=f"game.yaml:1:.*{words}"):
        make(text, engine="native").start(1)


def test_a_game_that_never_ends(make):
    state = play(make().start(1), *["wait"] * 9_999)
    assert "not ended after 10,000 decisions" in str(fault_of(state, "wait"))


def test_a_spec_can_raise_a_budget(make):
    text = "phases: {play: {turn: n += 1, until: n == 1500}}\nlimits: {idle_turns: 2000}"
    assert make(text).start(1).eval("n") == 1500


def test_conditions_that_double_through_can_run_out_of_steps(make):
    actions = "".join(f"  a{n + 1}: {{when: can(a{n}) and can(a{n})}}\n" for n in range(28))
    game = make(
        f"actions:\n  a0: {{}}\n{actions}"
        "phases: {play: {turn: choose a28}}\nlimits: {steps: 9999}"
    )
    with pytest.raises(ruleset.PlayError, match="9,999 steps"):
        game.start(1)


def test_no_guess_leaves_the_player_a_move(make):
    loaded = make("""
        setup: shuffle deck
        components: {vars: {code: {start: 0, range: 0..999999, visible: none}}}
        actions: {wait: {when: code == 0}}
    """)
    with pytest.raises(ruleset.PlayError, match=r"error\[resample\]"):
        loaded.start(1).resample(0, 1)
