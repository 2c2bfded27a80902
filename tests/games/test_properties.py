"""What must hold of every bundled game, at every number of players."""

import json
import os
import pickle
import random
import subprocess
import sys
from collections import Counter

import pytest
from helpers import BUNDLED, game, random_states

import ruleset
from interpreter.machine import Machine
from interpreter.views import pile
from ruleset.bots import play_out

SETTINGS = [(name, players) for name in BUNDLED for players in ruleset.load(name).player_counts]
every_setting = pytest.mark.parametrize(("name", "players"), SETTINGS)


def assert_each_item_in_one_zone(state):
    program, slots = state.game.program, state._position.slots
    piles = [pile(program, slots, zone) for zone in range(len(program.zones))]
    assert sorted(sum(piles, [])) == list(range(len(program.items)))
    for zone, items in enumerate(piles):
        assert program.read(slots, "count", zone) == len(items)
        assert all(program.read(slots, "zone", item) == zone for item in items)
    shown = Counter(item for items in state.snapshot()["zones"].values() for item in items)
    assert shown == Counter(item.id for item in program.items)


@every_setting
def test_each_item_is_in_exactly_one_zone(name, players):
    for seed in range(4):
        for state in random_states(game(name, players), seed):
            assert_each_item_in_one_zone(state)


@every_setting
def test_both_engines_give_the_same_game(name, players):
    engines = game(name, players), game(name, players, "native")
    for seed in range(6):
        for ours, theirs in zip(*(random_states(engine, seed) for engine in engines), strict=True):
            assert ours._position == theirs._position
        assert ours.log() == theirs.log()


@pytest.mark.parametrize("name", BUNDLED)
def test_both_engines_give_the_same_playouts_and_guesses(name):
    program = game(name, 3).program
    python, native = (Machine(program, engine, tracking=False) for engine in ("python", "native"))
    assert all(python.playout(seed) == native.playout(seed) for seed in range(30))
    for turn, state in enumerate(random_states(game(name, 3), 1)):
        args = state._position.slots, turn % 3, turn
        assert game(name, 3)._machine.resample(*args) == game(name, 3, "native")._machine.resample(
            *args
        )


@every_setting
def test_a_playout_is_the_game_that_run_plays(name, players):
    loaded = game(name, players)
    machine = Machine(loaded.program, "python", tracking=False)
    for seed in range(4):
        state, slots = loaded.start(seed), machine.playout(seed)
        play_out(state)
        assert loaded.program.read(slots, "decisions") == len(state.history)
        assert [
            loaded.program.read(slots, "score", seat) for seat in range(players)
        ] == state.scores


@every_setting
def test_a_copy_is_independent(name, players):
    for state in list(random_states(game(name, players), 1))[::9]:
        before = state.snapshot(), state.moves(), state.history, state.log()
        twin = state.copy()
        play_out(twin)
        assert (state.snapshot(), state.moves(), state.history, state.log()) == before
        play_out(state)
        assert state.snapshot() == twin.snapshot()


@pytest.mark.parametrize("name", BUNDLED)
def test_a_state_survives_pickling(name):
    state = list(random_states(game(name, 3), 2))[-10]
    twin = pickle.loads(pickle.dumps(state))
    play_out(state)
    play_out(twin)
    assert (twin.snapshot(), twin.log()) == (state.snapshot(), state.log())


@pytest.mark.parametrize("name", BUNDLED)
def test_the_hash_seed_changes_nothing(name):
    script = (
        "import ruleset, ruleset.bots\n"
        f"state = ruleset.load({name!r}, 3).start(7)\n"
        "guess = state.resample(1, 2)\n"
        "ruleset.bots.play_out(state)\n"
        "print(state.log(), state._position, guess._position)"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("0", "1", "12345")
    }
    assert len(outputs) == 1


@every_setting
def test_a_resampled_state_looks_the_same_and_plays_to_an_end(name, players):
    rng, changed = random.Random(1), 0
    for seed in range(3):
        for state in list(random_states(game(name, players), seed))[seed::6]:
            seat = rng.randrange(players)
            guess = state.resample(seat, rng.randrange(1000))
            assert json.dumps(guess.view(seat)) == json.dumps(state.view(seat))
            assert seat != state.player or guess.moves() == state.moves()
            assert_each_item_in_one_zone(guess)
            changed += guess.snapshot() != state.snapshot()
            play_out(guess)
            assert guess.winners
    assert changed > 5


@every_setting
def test_a_guess_does_not_depend_on_what_the_seat_cannot_see(name, players):
    for turn, state in enumerate(list(random_states(game(name, players), 5))[::7]):
        seat = turn % players
        other = state.resample(seat, 1)
        assert other.resample(seat, 2).snapshot() == state.resample(seat, 2).snapshot()


@every_setting
def test_a_view_never_lies(name, players):
    for state in list(random_states(game(name, players), 3))[::3]:
        truth = state.snapshot()["zones"]
        for seat in range(players):
            for zone, items in state.view(seat)["zones"].items():
                assert all(
                    seen in (None, real) for seen, real in zip(items, truth[zone], strict=True)
                )


def test_pompeii_guesses_keep_the_eruptions_where_they_can_be():
    state, boxes = game("pompeii").start(1), set()
    for _ in range(4):
        state.play(state.moves()[0])
    for seed in range(100):
        zones = state.resample(0, seed).snapshot()["zones"]
        assert all(card.startswith("city") for card in zones["P2.hand"])
        assert all(card.startswith("eruption") for card in zones["box"])
        boxes.add(frozenset(zones["box"]))
    assert len(boxes) == 10
