"""A secret pick that moves hidden items must leave the other seats knowing the same."""

import pytest
from helpers import write, zone

import ruleset

GAME = """
ruleset: 1
name: Bury the bomb
players: 3
components:
  items:
    card:
      attrs: {{effect: effect}}
      vars: {{marked: false}}
      start: deck
      list:
        - {{id: "safe{{n}}", each: {{n: 1..9}}}}
        - {{id: bomb, start: table}}
        - {{id: "pea{{n}}", each: {{n: 0..2}}, start: table}}
  zones:
    deck: {{of: card, visible: none}}
    lifted: {{of: card, visible: none}}
    cup: {{of: card, per: 0..2, visible: none}}
    table: {{of: card}}
    hand: {{of: card, per: player, visible: owner}}
  vars:
    noted: {{per: player, start: 0, range: 0..2, visible: owner}}
define:
  sink(times): |
    repeat times: move top(deck) to bottom of deck
setup: |
  {setup}
  for p in players: move top(deck, 2) to p.hand
phases:
  play:
    turn: choose act else draw
    until: round > 2
actions:
  act:
    pick: {{n: "{pick}"}}
    when: turn == 1
    secret: true
    do: |
      {do}
  draw: {{do: move top(deck) to table}}
  wait: {{}}
"""
CUPS = "move pea0 to cup[0]; move pea1 to cup[1]; move pea2 to cup[2]"
CASES = {
    "bury": "let above = top(deck, n); move bomb to deck; move above to deck",
    "bury by way of another zone": (
        "move top(deck, n) to lifted; move bomb to deck; move all lifted to deck"
    ),
    "cut": "repeat n: move top(deck) to bottom of deck",
    "cut in a procedure": "sink(n)",
    "cut by a hidden var": "me.noted = n; move top(deck, me.noted) to bottom of deck",
    "cut until a break": "for i in 0..2:\n  if i == n: break\n  move top(deck) to bottom of deck",
    "cut by a counter": "let k = n\nwhile k > 0: k -= 1; move top(deck) to bottom of deck",
    "cut and then draw": "sink(n); move top(deck) to me.hand",
    "cut before a decision": "if n >= 0:\n  sink(n)\n  choose wait",
    "top or bottom": "if n == 0: move bomb to deck\nelse: move bomb to bottom of deck",
    "shuffle or not": "if n == 1: shuffle deck",
    "swap in the deck": "swap top(deck), deck[n]",
    "swap with the hand": "swap top(me.hand), deck[n]",
    "shell game": f"{CUPS}; swap cup[0], cup[n]",
    "hide under a cup": ("move bomb to cup[n]\nfor k in 0..2 if k != n: move top(table) to cup[k]"),
    "peek": "reveal deck[n] to me",
    "mulligan": "move n to bottom of deck; move top(deck, 2 - count(me.hand)) to me.hand",
}


def load(tmp_path, name, setup, engine):
    pick = "subsets(me.hand)" if name == "mulligan" else "0..2"
    text = GAME.format(setup=setup, pick=pick, do=CASES[name].replace("\n", "\n      "))
    return ruleset.load(write(tmp_path / "game.yaml", text), engine=engine)


def all_that_is_learnt(state, seat):
    guesses = [state.resample(seat, seed) for seed in range(5)]
    return state.view(seat), state.log(seat), [(g.snapshot(), g.view(0)) for g in guesses]


@pytest.mark.parametrize("setup", ["shuffle deck", 'say "The order is known"'])
@pytest.mark.parametrize("name", CASES)
def test_the_others_learn_the_same_for_every_pick(tmp_path, name, setup):
    start = load(tmp_path, name, setup, "python").start(1)
    states = []
    for move in start.moves():
        states.append(start.copy())
        states[-1].play(move)
    assert len(states) > 2 and len({str(state.view(0)) + str(state.log(0)) for state in states}) > 1
    for seat in (1, 2):
        first, *others = (all_that_is_learnt(state, seat) for state in states)
        assert others == [first] * len(others)


def test_the_player_still_knows_where_the_card_is_and_the_engines_agree(tmp_path):
    told = []
    for engine in ("python", "native"):
        state = load(tmp_path, "bury", "shuffle deck", engine).start(1)
        state.play("act 2")
        assert state.view(0)["zones"]["deck"] == [None, None, "bomb", None]
        assert state.view(1)["zones"]["deck"] == [None] * 4
        # The others saw the bomb go into the deck, so no guess has it in a hand.
        depths = {zone(state.resample(1, seed), "deck").index("bomb") for seed in range(40)}
        assert depths == {0, 1, 2, 3}
        told.append([all_that_is_learnt(state, seat) for seat in range(3)])
    assert told[0] == told[1]


def test_a_guess_can_have_the_item_under_any_cup(tmp_path):
    state = load(tmp_path, "hide under a cup", "shuffle deck", "python").start(1)
    state.play("act 1")
    for seat, cups in ((0, {1}), (1, {0, 1, 2})):
        guesses = [state.resample(seat, seed) for seed in range(30)]
        assert {n for g in guesses for n in range(3) if zone(g, f"cup[{n}]") == ["bomb"]} == cups
