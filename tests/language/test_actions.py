import pytest
from helpers import game, legal, play, play_out, said, zone

import ruleset


def acting(make, action, given="", **options):
    text = f"phases: {{play: {{turn: choose act else wait}}}}\nactions:\n  act: {action}"
    return make(text, **options).start(1, given=given)


@pytest.mark.parametrize(
    ("action", "given", "picks"),
    [
        ("{pick: {a: 1..2, b: a..2}}", "", ["1 1", "1 2", "2 2"]),
        (
            "{pick: {a: -1..0, p: others, s: suit}, when: s > hearts}",
            "",
            ["-1 P2 spades", "0 P2 spades"],
        ),
        ("{pick: {z: [pile, me.hand], b: [true]}}", "", ["pile true", "P1.hand true"]),
        ("{pick: {r: '[c.rank for c in deck]'}}", "", ["1", "2", "3"]),
        ("{pick: {c: '[step(a1, w) for w in orthogonal]'}}", "", ["a2", "b1"]),
        ("{pick: {c: pile}}", "move all joker to pile", ["joker"]),
        ("{pick: {c: pile}, when: c != top(pile)}", "move all joker to pile", ["joker"]),
        ("{pick: {a: pile, b: pile}, when: a != b}", "move all joker to pile", ["joker joker"]),
        (
            "{pick: {c: pile + me.hand}}",
            "move joker to pile\nmove joker to P1.hand",
            ["joker@pile", "joker@P1.hand"],
        ),
        (
            "{pick: {c: pile}}",
            "move all joker to pile\ntop(pile).wear = 1",
            ["joker@pile#1", "joker@pile#2"],
        ),
        (
            "{pick: {c: P2.hand}}",
            "move all joker to P2.hand\nshuffle P2.hand",
            ["P2.hand#1", "P2.hand#2"],
        ),
        (
            "{pick: {c: field}, when: [not empty(c), top(c).owner == me]}",
            "move top(P1.supply) to b2",
            ["b2"],
        ),
    ],
)
def test_moves(make, action, given, picks):
    assert [str(move) for move in acting(make, action, given).moves()] == [
        f"act {p}" for p in picks
    ]


def test_a_pair_of_twins_is_two_items(make):
    action = "{pick: {a: pile, b: pile}, when: a != b, do: 'move [a, b] to heap'}"
    state = play(acting(make, action, "move all joker to pile"), "act joker joker")
    assert zone(state, "heap") == ["joker", "joker"]


@pytest.mark.parametrize("engine", ["python", "native"])
def test_testing_a_condition_early_adds_no_fault_and_hides_none(make, engine):
    action = "{pick: {c: pile}, when: [c.rank == 2, top(heap).rank > 0]}"
    assert legal(acting(make, action, engine=engine)) == {"wait"}
    assert legal(acting(make, action, "move clubs1 to pile", engine=engine)) == {"wait"}
    with pytest.raises(ruleset.PlayError, match=r"`top\(heap\)` is none"):
        acting(make, action, "move clubs2 to pile", engine=engine)


ENSURED = """
phases: {play: {turn: choose put}}
actions:
  put:
    pick: {cell: field}
    do: |
      move top(me.supply) to cell
      n += 1
      say "put {n}"
    ensure: [count(cell) == 1, "not any(c.owner == after(me) for c in neighbors(cell))"]
"""


@pytest.mark.parametrize("engine", ["python", "native"])
def test_ensure_tries_each_move_and_leaves_no_trace(make, engine):
    state = play(make(ENSURED, engine=engine).start(1), "put b2")
    assert legal(state) == {"put a1", "put a3", "put c1", "put c3"}
    assert (state.eval("n"), said(state), len(zone(state, "P2.supply"))) == (1, ["put 1"], 3)
    assert state.why_illegal("put b2").startswith("`count(cell) == 1` would not hold afterwards")


def test_an_action_can_ask_about_itself(make):
    state = acting(make, '{when: n < 2, do: "n += 1\\nif can(act): next_player = me"}')
    assert [play(state, "act").player for _ in range(2)] == [0, 1]


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("place city4 e5", r"`cell.number == card.number` does not hold \(.*pompeii.yaml:\d+:9\)"),
        ("place city4 a4", "`not cell.lava` does not hold"),
        ("place city4 z9", "`z9` is not among the choices for `cell`; try `place "),
        ("place city5 e5", "`city5` is not among the choices for `card`"),
        ("place city9 i1", "`card` must come from `me.hand`"),
        ("place city4", "write it as `place CARD CELL`"),
        ("relocate city4 a1 b4", "`source.owner == me` does not hold"),
        ("discard city4", "`discard` is a fallback, and place can be played"),
        ("erupt", r"`not empty\(me.omen\)` does not hold"),
        ("step a1 a2", "P1 can now play only place"),
        ("skip", "P1 can now play only place"),
        ("", "P1 can now play only place"),
        (None, "P1 can now play only place"),
        ("\x1b[2J", r"`\\u001b\[2J` cannot be played"),
    ],
)
def test_an_illegal_move_is_explained_and_changes_nothing(move, reason):
    given = """
        move all P1.hand to deck
        shuffle deck
        move city4 to P1.hand
        move city9 to discard
        a4.lava = true
    """
    state = game("pompeii").start(1, given=given)
    before = state.snapshot(), state.moves(), state.log()
    with pytest.raises(ruleset.IllegalMove, match=reason):
        state.play(move)
    assert (state.snapshot(), state.moves(), state.log()) == before


def test_a_legal_move_has_no_reason_and_a_finished_game_has_no_moves(make):
    state = make("phases: {play: {until: true}}").start(1)
    assert state.why_illegal("  wait ") is None
    play(state, "wait")
    assert (state.moves(), state.player, state.why_illegal("wait")) == (
        [],
        None,
        "the game is over",
    )


def test_a_label_explains_a_refusal(make):
    text = """
    actions:
      wait:
        pick: {k: 1..3}
        when: {no ones: k > 1}
        do: n = k
        ensure: {stay low: n < 3}
    """
    state = make(text).start(1)
    assert legal(state) == {"wait 2"}
    assert "breaks the rule `no ones`" in state.why_illegal("wait 1")
    assert "breaks the rule `stay low`" in state.why_illegal("wait 3")


FALLBACK = """
    phases:
      play:
        turn: {decision}
        until: turn == 3
    actions:
      go(die):
        pick: {{step: 1..3}}
        when: {{high enough: step + me.score > die}}
        do: me.coins = die; me.score += step
      rest: {{when: me.score == 1}}
"""


@pytest.mark.parametrize("engine", ["python", "native"])
def test_an_action_is_offered_again_after_else_with_other_arguments(make, engine):
    game = make(FALLBACK.format(decision="choose go(4) else rest else go(0)"), engine=engine)
    state = game.start(1, given="P2.score = 1")
    assert legal(state) == {"go 1", "go 2", "go 3"}
    state.play("go 3")
    assert legal(state) == {"rest"}
    state.play("rest")
    assert legal(state) == {"go 2", "go 3"} and "high enough" in state.why_illegal("go 1")
    assert state.eval("P1.coins") == 0
    state.play("go 2")
    assert state.eval("P1.coins") == 4
    assert {play_out(game.start(seed)).eval("P1.coins") for seed in range(20)} == {0, 4}


def test_each_move_made_together_keeps_the_arguments_that_it_was_offered_with(make):
    game = make(FALLBACK.format(decision="choose go(4) else go(0) together"))
    state = game.start(1, given="P2.score = 2")
    state.play("go 1")
    guess = state.resample(1, 1)
    for one in (state, guess):
        one.play("go 3")
        assert one.eval("[p.coins for p in players]") == [0, 4]


def test_two_offers_of_an_action_that_else_does_not_part_are_refused(make):
    with pytest.raises(ruleset.SpecError, match="put `else` between them"):
        make(FALLBACK.format(decision="choose go(4) | go(0)"))
