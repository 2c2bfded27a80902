"""A spec's `strategies`, and the search that a `heuristic` guides."""

import json

import pytest
from helpers import game, play

import ruleset
from benchmarks.strength import outcomes
from ruleset.bots import BotError, Bots

GAME = """
setup: |
  move all [clubs1, hearts2, spades3, clubs3] to P1.hand
  shuffle deck
  repeat 2: move top(deck) to P2.hand
phases: {play: {turn: may lay | bid | shed, until: turn == 4}}
actions:
  lay: {pick: {card: me.hand}, do: move card to pile}
  bid: {pick: {amount: 1..3, trump: suit}, do: me.coins += amount}
  shed: {pick: {cards: "subsets(me.hand, 2..2)"}, do: move all cards to pile}
"""


def plans(text):
    return f"{GAME}strategies:\n  plan: {text}\n  other: bid 1 clubs\n"


def choices(loaded, bot="plan"):
    bots = Bots(loaded, bot)
    return {str(bots.choose(loaded.start(seed))) for seed in range(16)}


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("lay hearts2", {"lay hearts2"}),
        ("[lay joker if false, lay clubs1 if n > 0, skip, bid]", {"skip"}),
        ("lay by card.rank", {"lay spades3", "lay clubs3"}),
        ("lay if card.suit == clubs by -card.rank", {"lay clubs1"}),
        ("bid _ spades by amount", {"bid 3 spades"}),
        ("bid (size - 1) if trump == hearts", {"bid 2 hearts"}),
        ("shed by -sum(c.rank for c in cards)", {"shed clubs1+hearts2"}),
        ("{prefer: skip if n > 0, else: other}", {"bid 1 clubs"}),
        ("{heuristic: -count(c for c in me.hand if c.suit == clubs)}", {"shed clubs1+clubs3"}),
    ],
)
def test_a_strategy_chooses(make, text, moves):
    assert choices(make(plans(text))) == moves


def test_with_no_line_and_no_else_it_plays_as_random_does(make):
    loaded = make(plans("skip if false"))
    assert choices(loaded) == choices(loaded, "random")


def test_a_condition_on_hidden_cards_is_tested_on_a_guess_by_both_engines(make):
    text = plans("[bid 1 clubs if joker in P2.hand, bid 2 clubs]")
    seen = []
    for engine in ("python", "native"):
        loaded = make(text, engine=engine)
        for state in map(loaded.start, range(30)):
            other = state.resample(0, 1)
            other.seed = state.seed
            seen.append(move := Bots(loaded, "plan").choose(state))
            assert Bots(loaded, "plan").choose(other) == move
    assert (seen[:30] == seen[30:], len({*seen})) == (True, 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("lya", "did you mean `lay`"),
        ("lay harts2", "did you mean `hearts2`"),
        ("lay clubs1 clubs3", "a condition begins with `if`"),
        ("lay if card.rnak > 1", "did you mean `rank`"),
        ("lay if", "error"),
        ("bid clubs", "error[type]"),
        ("shed clubs1", "is a subset"),
        ("skip if roll(6) > 3", "`prefer`"),
        ("{else: gredy}", "did you mean `greedy`"),
        ("{else: 'mine:Bot'}", "not a built-in bot or a strategy"),
        ("{else: plan}", "leads back to `plan`"),
        ("{heuristic: n, else: mcts}", "only `greedy` and `greedy:N`"),
        ("{prefers: skip}", "did you mean `prefer`"),
    ],
)
def test_a_mistake_is_reported_at_its_line(make, text, words):
    with pytest.raises(ruleset.SpecError) as caught:
        make(plans(text))
    (found,) = caught.value.diagnostics
    assert (found.line, words in str(found)) == (11, True), found


def test_a_strategy_cannot_take_a_bots_name_and_a_misspelt_one_is_suggested(make):
    with pytest.raises(ruleset.SpecError, match="`greedy` is already a bot"):
        make("strategies: {greedy: wait}")
    with pytest.raises(BotError, match="did you mean `plan`"):
        Bots(make(plans("skip")), "plna")


def test_a_fault_in_a_strategy_is_found_by_validate_and_stops_a_game(cli, overlay):
    spec = overlay(plans("bid if 6 // (amount - 2) > 0"))
    for command in (("validate", spec, "--playouts=5"), ("run", spec, "--bots=plan")):
        status, *streams = cli(*command)
        assert (status, "game.yaml:11" in "".join(streams)) == (1, True), streams


def test_strategies_play_in_goals_in_the_lab_and_at_the_table(cli, overlay):
    goal = "{expect: win_share_by_bot.plan > 90%, bots: [plan, other], games: 60}"
    spec = overlay(f"{plans('bid 3')}end: {{rank: me.coins}}\ngoals: {{bold: {goal}}}")
    assert cli("test", spec)[0] == 0
    out = cli("simulate", spec, "--bots=plan,other", "--games=20", "--no-check", "--json")[1]
    assert json.loads(out)["win_share_by_bot"] == {"plan": 1, "other": 0}
    out = cli("play", spec, "--bots=human,plan", typed="hint other\nskip\nquit\n")[1]
    assert "would play `bid 1 clubs`" in out
    assert cli("play", spec, "--resume", typed="quit\n")[0] == 0


def test_a_search_by_the_heuristic_sees_further_than_greedy():
    assert outcomes(game("kalah", 2, "native"), "greedy:300", "greedy", 20)["won"] >= 16
    loaded = game("tic-tac-toe")
    state = play(loaded.start(1), "mark a1", "mark b2", "mark a2")
    assert str(Bots(loaded, "greedy:200").choose(state)) == "mark a3"
