"""The adapters, under their frameworks' own tests and algorithms."""

import copy
import gc
import pickle
import random
import subprocess
import sys
from fractions import Fraction
from functools import partial

import numpy as np
import pyspiel
import pytest
from helpers import BUNDLED, crowded, player_counts, random_states, write
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability, ismcts, mcts
from pettingzoo.test import api_test, seed_test
from sweeps import sample, size

import ruleset
from ruleset.adapters import choices_cache, openspiel, pettingzoo
from ruleset.adapters.numbering import Choices, Numbering
from ruleset.adapters.tensors import Encoder

# PettingZoo's own board games are let off these by name.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Action mask numpy array is all zeros", "ignore:Observation space for each agent"
)

TRICKY = """
components:
  items: {card: {vars: {wear: {start: 0, range: 0..3}, tags: {per: suit, start: false}}}}
  zones: {rows: {of: card, per: [player, suit], visible: owner}}
  vars:
    plan: {per: [player, suit], start: 0, range: 0..3, visible: owner}
    last: {type: card}
setup: |
  shuffle deck
  for p in players: move top(deck, 3) to p.hand
  move all joker to P1.hand
  first(c for c in P1.hand if c == joker).wear = 1
phases:
  play:
    turn: |
      choose steal | lay | wait
      may scheme together
    until: turn == 6
actions:
  steal: {pick: {cards: "subsets(after(me).hand, 1..2)"}, do: move cards to me.hand}
  lay:
    pick: {cards: "subsets(me.hand, 0..2)", row: suit}
    do: |
      move cards to me.rows[row]
      last = first(cards)
  scheme: {pick: {what: suit, size: 0..3}, secret: true, do: "me.plan[what] = size"}
"""


def settings(name):
    return sorted({player_counts(name)[0], player_counts(name)[-1]})


@pytest.mark.parametrize("name", sample(BUNDLED, 6, "pettingzoo"))
def test_pettingzoo_accepts_it(name):
    for players in settings(name):
        api_test(pettingzoo.env(name, players), num_cycles=size(100, 300))
    seed_test(partial(pettingzoo.env, name, stepwise=True), num_cycles=100)


@pytest.mark.parametrize("name", sample(BUNDLED, 2, "OpenSpiel"))
def test_openspiel_accepts_it(name):
    for players, stepwise in zip(settings(name) * 2, (None, True), strict=False):
        game = openspiel.load(name, players, stepwise=stepwise)
        pyspiel.random_sim_test(game, num_sims=size(1, 2), serialize=True, verbose=False)


@pytest.mark.parametrize("stepwise", [None, True, False])
def test_both_accept_hidden_picks_twins_and_tables(overlay, stepwise):
    api_test(pettingzoo.env(overlay(TRICKY), 3, stepwise=stepwise))
    game = openspiel.load(overlay(TRICKY), 3, {"size": 2}, stepwise=stepwise)
    pyspiel.random_sim_test(game, num_sims=size(2, 10), serialize=True, verbose=False)


def test_hearts_is_passed_one_card_at_a_time():
    env = pettingzoo.env("hearts", params={"passing": True})
    env.reset(seed=1)
    texts = []
    for _ in range(3):
        assert env.agent_selection == "player_0"
        action = int(np.flatnonzero(env.last()[0]["action_mask"])[0])
        texts.append(env.unwrapped.action_text(action))
        env.step(action)
    first, second, _ = texts[2].removeprefix("pass ").split("+")
    assert texts[:2] == [f"pass {first}+…", f"pass {first}+{second}+…"]
    assert list(map(str, env.unwrapped.game_state.history)) == texts[2:]


def leaves(choices, taken=()):
    following = choices.legal(taken)
    if not following:
        return [choices.text(taken)]
    return [text for step in following for text in leaves(choices, (*taken, step))]


@pytest.mark.parametrize("name", [*sample(BUNDLED, 12, "ids", keep=["quilt"]), "tricky"])
def test_the_ids_give_exactly_the_legal_moves_and_betray_nothing(name, make):
    game = make(TRICKY, 3) if name == "tricky" else crowded(name)
    numberings = [Numbering(game.program, stepwise) for stepwise in (None, True)]
    encoder = Encoder(game.program, range(0))
    states = list(random_states(game, 1))[:-1]
    for turn, state in enumerate(states[:: 1 + len(states) // 25]):
        twin = state.resample(state.player, turn)
        for numbering in numberings:
            choices = Choices(numbering, state.moves())
            assert sorted(leaves(choices)) == sorted(map(str, state.moves()))
            assert choices.legal(()) == Choices(numbering, twin.moves()).legal(())
        seat = turn % game.players
        tensors = [encoder.encode(s.slots, seat) for s in (state, state.resample(seat, 1))]
        assert np.array_equal(*tensors)


@pytest.mark.parametrize("name", sample(BUNDLED, 12, "tensor", keep=["tiles"]))
def test_the_tensor_changes_whenever_the_view_does(name):
    game, seen = crowded(name), {}
    encoder = Encoder(game.program, range(0))
    for state in random_states(game, 2):
        view = state.view(0)
        view["zones"] = {zone: sorted(map(str, items)) for zone, items in view["zones"].items()}
        key = encoder.encode(state.slots, 0).tobytes()
        assert seen.setdefault(key, view) == view


def test_a_board_is_planes():
    env = pettingzoo.env("connect-four")
    env.reset(seed=0)
    for column in (3, 3, 0):
        env.step(column)
    parts = env.unwrapped.parts(env.observe("player_1")["observation"])
    assert parts["board.items"].shape == (6, 7, 1, 3)
    assert np.argwhere(parts["board.items"]).tolist() == [[0, 0, 0, 1], [0, 3, 0, 1], [1, 3, 0, 2]]
    assert (parts["seat"].tolist(), parts["disc.zones.size"].tolist()) == ([0, 1], [19, 20])


def finish(env, seed):
    rng, rewards = random.Random(seed), {}
    for agent in env.agent_iter():
        observation, rewards[agent], over, _, _ = env.last()
        env.step(None if over else rng.choice(np.flatnonzero(observation["action_mask"])))
    return [rewards[agent] for agent in env.possible_agents]


@pytest.mark.parametrize(
    ("end", "players", "rewards"),
    [
        ("{rank: me.seat}", 3, [-0.5, -0.5, 1]),
        ("{rank: me.seat > 0}", 3, [-0.5, 0.25, 0.25]),
        ("{rank: 0}", 2, [0, 0]),
        ("{wins: me.seat > 0}", 3, [-1, 1, 1]),
        ("{wins: false}", 2, [0, 0]),
        ("{payoff: 0..9}", 2, [7, 0]),
        ("{rank: me.score}", 1, [7]),
    ],
)
def test_rewards(overlay, end, players, rewards):
    text = f"players: 1..4\nsetup: P1.score = 7\nphases: {{play: {{until: true}}}}\nend: {end}"
    env = pettingzoo.env(overlay(text), players)
    env.reset()
    assert finish(env, 0) == rewards
    pyspiel.random_sim_test(openspiel.load(overlay(text), players), 1, False, False)


def test_resets_keep_the_params_and_follow_from_the_seed():
    def deals(env):
        env.reset(seed=5)
        for _ in range(3):
            yield env.unwrapped.game_state.snapshot()["zones"]["deck"]
            env.reset()

    ours, theirs = (list(deals(pettingzoo.env("goofspiel", params={"cards": 9}))) for _ in "ab")
    assert ours == theirs and len(set(map(tuple, ours))) == 3 and len(ours[2]) == 8
    assert ours[0] == ruleset.load("goofspiel", params={"cards": 9}).start(5).eval("deck")


def test_an_illegal_action_changes_nothing():
    env, state = pettingzoo.env("tic-tac-toe"), openspiel.load("tic-tac-toe").new_initial_state()
    env.reset()
    for play in (env.step, state.apply_action):
        play(4)
        for action in (4, 9, 99):
            with pytest.raises(ruleset.IllegalMove):
                play(action)
    assert (env.agent_selection, state.current_player()) == ("player_1", 1)


def test_calls_out_of_order_are_refused(caplog):
    env = pettingzoo.env("tic-tac-toe")
    assert str(env) == env.unwrapped.game.name
    env.unwrapped.reset()
    for name in ("agents", "agent_selection", "rewards", "terminations", "truncations", "infos"):
        with pytest.raises(AttributeError, match=f"{name} cannot be accessed before reset"):
            getattr(env, name)
    with pytest.raises(AttributeError, match="agent_selection cannot be accessed before reset"):
        env.last()
    for call in (partial(env.step, 0), partial(env.observe, "player_0"), env.agent_iter):
        with pytest.raises(AssertionError, match=r"reset\(\) needs to be called before"):
            call()
    env.reset()
    with pytest.raises(AssertionError, match="need to call step"):
        list(env.agent_iter(2))
    env.reset()
    finish(env, 0)
    env.step(None)
    assert "step() called after all agents are terminated" in caplog.text


def test_an_observation_is_the_callers_to_change():
    env = pettingzoo.env("tic-tac-toe")
    env.reset()
    before = copy.deepcopy(env.last()[0])
    for array in env.last()[0].values():
        array[:] = 7
    env.reset()
    assert all(np.array_equal(array, before[name]) for name, array in env.last()[0].items())


def test_a_copy_of_an_environment_plays_on_alone():
    env = pettingzoo.env("tic-tac-toe")
    env.reset()
    env.step(4)
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        twin.step(0)
        assert [one.last()[0]["action_mask"].sum() for one in (env, twin)] == [8, 7]


def test_only_so_many_moves_are_remembered(monkeypatch):
    monkeypatch.setattr(choices_cache, "REMEMBERED", 20)
    game = crowded("tic-tac-toe")
    numbering = Numbering(game.program, None)
    remembered = choices_cache.ChoicesCache(numbering)
    for state in random_states(game, 1):
        choices, ids = remembered.of(state.moves())
        assert sorted(ids) == Choices(numbering, state.moves()).legal(())
        assert remembered.of(state.moves())[0] is choices
        assert sum(map(len, remembered._kept)) <= 20


def test_cfr_solves_kuhn_poker():
    game = openspiel.load("kuhn-poker")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(200):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    value = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert len(policy.state_lookup) == 12
    assert value[0] == pytest.approx(-1 / 18, abs=1e-4)
    assert exploitability.exploitability(game, policy) < 1e-3


@pytest.mark.parametrize(
    ("name", "histories", "value", "information_states"),
    [("kuhn-poker", 30, Fraction(1, 8), 6), ("leduc-poker", 5520, Fraction(-5, 64), 468)],
)
def test_the_whole_tree_is_openspiels(name, histories, value, information_states):
    """The figures are those of its own games, under uniform play."""
    ends, seen = [], [set(), set()]

    def walk(state, odds):
        if state.is_terminal():
            ends.append(odds * int(state.returns()[0]))
        elif not state.is_chance_node():
            seen[state.current_player()].add(state.information_state_string())
        for action in state.legal_actions():
            walk(state.child(action), odds / len(state.legal_actions()))

    walk(openspiel.load(name).new_initial_state(), Fraction(1))
    assert (len(ends), sum(ends)) == (histories, value)
    assert list(map(len, seen)) == [information_states] * 2


def decisions(game, seed):
    rng, state = random.Random(seed), game.new_initial_state()
    while not state.is_terminal():
        if not state.is_chance_node():
            yield state.clone()
        state.apply_action(rng.choice(state.legal_actions()))


def test_every_shuffle_comes_from_one_line_of_draws():
    def decks(state):
        if not state.is_chance_node():
            return [str(state)]
        return [deck for draw, _ in state.chance_outcomes() for deck in decks(state.child(draw))]

    found = decks(openspiel.load("goofspiel", params={"cards": 4}).new_initial_state())
    assert len(found) == len(set(found)) == 24


def test_a_sealed_bid_is_in_nobody_elses_information_state():
    first = next(decisions(openspiel.load("goofspiel", params={"cards": 4}), 1))
    after = [first.child(bid) for bid in first.legal_actions()]
    assert len({state.information_state_string(0) for state in after}) == 4
    assert len({state.information_state_string(1) for state in after}) == 1
    assert len({tuple(state.observation_tensor(1)) for state in after}) == 1


def test_an_information_state_remembers_a_roll_that_nobody_announced(overlay):
    spec = overlay('phases: {play: {turn: "n = roll(2); choose wait", until: turn == 2}}')
    start = openspiel.load(spec).new_initial_state()
    ends = [start.child(first).child(0).child(1) for first in (0, 1)]
    assert ends[0].observation_string(1) == ends[1].observation_string(1)
    assert ends[0].information_state_string(1) != ends[1].information_state_string(1)


@pytest.mark.parametrize("name", ["hearts", "draft", "deduction"])
def test_a_resampled_state_keeps_the_seats_information_state(name):
    game = openspiel.load(name, params={"passing": True} if name == "hearts" else {})
    sampler, changed = pyspiel.UniformProbabilitySampler(1, 0.0, 1.0), 0
    for state in list(decisions(game, 1))[:30]:
        seat = state.current_player()
        guess = state.resample_from_infostate(seat, sampler)
        assert guess.information_state_string(seat) == state.information_state_string(seat)
        assert guess.legal_actions() == state.legal_actions()
        changed += str(guess) != str(state)
    assert changed > 10


def test_ismcts_calls_a_bet_with_the_king():
    game, rng = openspiel.load("kuhn-poker"), np.random.RandomState(1)
    state = game.new_initial_state().child(0).child(1).child(1)
    assert "in P2.hand: king" in state.observation_string(1)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2.0, 100, random_state=rng)
    assert state.action_to_string(bot.step(state)) == "bet"


def test_openspiels_own_tools_can_load_copy_and_step_it(tmp_path):
    path = write(tmp_path / "a (copy), 1=2.yaml", "extends: pig")
    game = openspiel.load(path, 3, {"target": 9})
    for twin in (pyspiel.load_game(str(game)), pickle.loads(pickle.dumps(game))):
        assert (str(twin), twin.num_players(), twin.parts.game.params) == (
            str(game),
            3,
            {"target": 9},
        )
    state = pyspiel.load_game("ruleset(spec=kuhn-poker)").new_initial_state()
    gc.collect()
    assert pickle.loads(pickle.dumps(state.child(0).child(0))).legal_actions() == [0, 1]
    step = rl_environment.Environment(game).reset()
    assert len(step.observations["info_state"][0]) == game.observation_tensor_size()


def test_a_fault_names_its_line(overlay):
    game = openspiel.load(overlay("actions: {wait: {do: n = 1 // (roll(2) - 1)}}"))
    with pytest.raises(ruleset.PlayError, match=r"game.yaml:1:\d+: error\[zero\]"):
        game.new_initial_state().child(0).child(0)
    with pytest.raises(ruleset.RulesetError, match="no known bound"):
        openspiel.load(overlay("actions: {wait: {do: n = roll(n)}}"))


@pytest.mark.parametrize("adapter", ["pettingzoo", "openspiel"])
def test_without_the_extra(adapter):
    script = f"import sys; sys.modules['numpy'] = None; import ruleset.adapters.{adapter}"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "needs `numpy`; install Ruleset with its extra `rl`" in result.stderr
