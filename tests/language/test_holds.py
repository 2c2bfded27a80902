"""Every guess obeys each `holds`, whatever that reads."""

import pytest
from helpers import write, zone

import ruleset
from ruleset.bots import Bots

GAME = """
ruleset: 1
name: Holds
players: 1
components:
  items:
    card: {{attrs: {{rank: int}}, start: deck, list: [{{id: "c{{rank}}", each: {{rank: 1..12}}}}]}}
  zones:
    deck: {{of: card, visible: none}}
    slot: {{of: card, per: 0..2, visible: none, holds: "{hidden}"}}
    shown: {{of: card, holds: "{shown}"}}
  vars:
    key: {{start: 0, range: 0..2, visible: none}}
    chosen: {{type: card}}
define:
  slots: "[c for n in 0..2 for c in slot[n]]"
setup: |
  shuffle deck
  move c6 to shown
  move c1 to deck
  chosen = top(deck)
  for n in 0..2:
    let fitting = [c for c in deck if c.rank % 3 == n and c != chosen]
    move [fitting[0], fitting[1]] to slot[n]
    if top(slot[n]).rank < bottom(slot[n]).rank: swap top(slot[n]), bottom(slot[n])
phases: {{play: {{turn: choose look, turns: once_each}}}}
actions:
  look: {{pick: {{n: 0..2}}, do: "me.score = top(slot[n]).rank"}}
"""
BY_KEY = "all(it.rank % 3 == n for n in 0..2 if it in slot[n])"
CASES = {
    "its own key": {"hidden": BY_KEY},
    "itself, and then its key": {"hidden": f"it.rank != 1 and {BY_KEY}"},
    "its neighbours": {
        "hidden": "all(it.rank <= top(slot[n]).rank for n in 0..2 if it in slot[n])"
    },
    "a hidden var": {"hidden": "all(it.rank % 3 == key for n in [0] if it in slot[n])"},
    "a var that names a hidden item": {"hidden": "it.rank > chosen.rank"},
    "hidden items, from an open zone": {"shown": "it.rank > top(deck).rank"},
    "a hidden var, from an open zone": {"shown": "it.rank % 3 == key"},
}


def start(tmp_path, hidden="true", shown="true", engine="python", seed=1):
    spec = write(tmp_path / "game.yaml", GAME.format(hidden=hidden, shown=shown))
    return ruleset.load(spec, engine=engine).start(seed)


def obeys(state, hidden="true", shown="true"):
    return state.eval(f"all({hidden} for it in slots) and all({shown} for it in shown)")


@pytest.mark.parametrize("name", CASES)
def test_no_guess_breaks_a_holds_that_reads(tmp_path, name):
    state = start(tmp_path, **CASES[name])
    guesses = [state.resample(0, seed) for seed in range(40)]
    assert all(obeys(guess, **CASES[name]) for guess in guesses)
    assert all(guess.view(0) == state.view(0) for guess in guesses)
    assert len({str(guess.snapshot()) for guess in guesses}) > 20


def test_a_guess_does_not_depend_on_the_real_deal_or_the_engine(tmp_path):
    states = [start(tmp_path, BY_KEY, engine=e, seed=s) for e, s in (("python", 1), ("native", 2))]
    assert states[0].snapshot() != states[1].snapshot()
    first, second = ([s.resample(0, seed).snapshot() for seed in range(10)] for s in states)
    assert first == second


def test_a_search_imagines_only_deals_that_obey(tmp_path):
    """Only the last slot may hold the high cards."""
    hidden = "all((it.rank > 8) == (n == 2) for n in 0..2 if it in slot[n])"
    for seed in range(5):
        state = start(tmp_path, hidden, seed=seed)
        assert str(Bots(state.game, "greedy").choose(state)) == "look 2"


def test_a_holds_that_no_deal_can_obey_is_an_error_at_its_line(tmp_path):
    state = start(tmp_path, "all(it.rank == 1 for n in 0..2 if it in slot[n])")
    with pytest.raises(ruleset.PlayError) as failure:
        state.resample(0, 1)
    assert (failure.value.diagnostic.code, failure.value.diagnostic.line) == ("holds", 9)
    assert len(zone(state, "deck")) == 5
