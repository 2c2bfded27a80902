"""What must hold of every bundled game, at every number of players."""

import json
import os
import pickle
import random
import subprocess
import sys
from collections import Counter

import pytest
from helpers import BUNDLED, NATIVE_GAMES, crowded, game, play_out, player_counts, random_states
from sweeps import sample, size

from interpreter.decode.views import pile
from interpreter.execute import seeds
from interpreter.execute.playouts import Playouts

SETTINGS = [
    (name, players)
    for name in BUNDLED
    for players in size([crowded(name).players], player_counts(name))
]
# Each of these is a native compile, so at most the fewest players and the most are tried.
NATIVE_SETTINGS = [
    (name, players)
    for name in sample(BUNDLED, 4, "engines", keep=NATIVE_GAMES)
    for players in size(
        [crowded(name).players], sorted({player_counts(name)[0], player_counts(name)[-1]})
    )
]
every_setting = pytest.mark.parametrize(("name", "players"), SETTINGS)


def spaced_states(loaded, seed, most):
    """States from all through a random game."""
    states = list(random_states(loaded, seed))
    return states[seed % 2 :: 1 + len(states) // most]


def assert_each_item_in_one_zone(state):
    program, slots = state.game.program, state.slots
    piles = [pile(program, slots, zone) for zone in range(len(program.zones))]
    assert sorted(sum(piles, [])) == list(range(len(program.items)))
    for zone, items in enumerate(piles):
        assert program.read(slots, "count", zone) == len(items)
        assert all(program.read(slots, "zone", item) == zone for item in items)
    shown = Counter(item for items in state.snapshot()["zones"].values() for item in items)
    assert shown == Counter(item.id for item in program.items)


@every_setting
def test_each_item_is_in_exactly_one_zone(name, players):
    for seed in range(size(1, 4)):
        for state in random_states(game(name, players), seed):
            assert_each_item_in_one_zone(state)


@pytest.mark.parametrize(("name", "players"), NATIVE_SETTINGS)
def test_both_engines_give_the_same_game(name, players):
    engines = game(name, players), game(name, players, "native")
    for seed in range(size(1, 4)):
        for ours, theirs in zip(*(random_states(engine, seed) for engine in engines), strict=True):
            assert ours.position == theirs.position
        assert ours.log() == theirs.log()


@pytest.mark.parametrize("name", NATIVE_GAMES)
def test_both_engines_give_the_same_playouts_and_guesses(name):
    games = crowded(name), crowded(name, "native")
    python, native = (Playouts(one.program, one.engine) for one in games)
    assert all(python.play(seed, range(2)) == native.play(seed, range(2)) for seed in range(5))
    for turn, state in enumerate(spaced_states(games[0], 1, 60)):
        args = state.slots, turn % games[0].players, turn
        assert games[0].compiled.machine.resample(*args) == games[1].compiled.machine.resample(
            *args
        )


@every_setting
def test_a_playout_is_the_game_that_run_plays(name, players):
    loaded = game(name, players)
    playouts = Playouts(loaded.program, "python")
    for seed in range(size(1, 4)):
        play_out(state := loaded.start(seeds.batch_seed(seed, 0)))
        sums, failed = playouts.play(seed, range(1))
        assert (sums.totals[2], sums.scores, failed) == (len(state.history), state.scores, {})
        assert [seat for seat in range(players) if sums.wins[seat]] == state.winners
        assert sums == playouts.sum_up([state.slots])


@every_setting
def test_a_copy_is_independent(name, players):
    for state in spaced_states(game(name, players), 1, 4):
        before = state.snapshot(), state.moves(), state.history, state.log()
        twin = state.copy()
        play_out(twin)
        assert (state.snapshot(), state.moves(), state.history, state.log()) == before
        play_out(state)
        assert state.snapshot() == twin.snapshot()


@pytest.mark.parametrize("name", sample(BUNDLED, 6, "pickle"))
def test_a_state_survives_pickling(name):
    state = list(random_states(crowded(name), 2))[-10:][0]
    twin = pickle.loads(pickle.dumps(state))
    play_out(state)
    play_out(twin)
    assert (twin.snapshot(), twin.log()) == (state.snapshot(), state.log())


@pytest.mark.parametrize("name", sample(BUNDLED, 0, keep=["pompeii"]))
def test_the_hash_seed_changes_nothing(name):
    script = (
        "import ruleset, ruleset.bots\n"
        f"state = ruleset.load({name!r}, {crowded(name).players}).start(7)\n"
        "guess = state.resample(1, 2)\n"
        "ruleset.bots.Bots(state.game, 'random').play_out(state)\n"
        "print(state.log(), state.position, guess.position)"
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
    rng, changed, loaded = random.Random(1), 0, game(name, players)
    for seed in range(3 if loaded.program.has_secrets else size(1, 3)):
        for state in spaced_states(loaded, seed, 8 if loaded.program.has_secrets else 2):
            seat = rng.randrange(players)
            guess = state.resample(seat, rng.randrange(1000))
            assert json.dumps(guess.view(seat)) == json.dumps(state.view(seat))
            assert seat != state.player or guess.moves() == state.moves()
            assert_each_item_in_one_zone(guess)
            changed += guess.snapshot() != state.snapshot()
            play_out(guess)
            assert guess.winners or not loaded.program.ranks
    assert bool(changed) == loaded.program.has_secrets


@every_setting
def test_a_guess_does_not_depend_on_what_the_seat_cannot_see(name, players):
    for turn, state in enumerate(spaced_states(game(name, players), 5, 12)):
        seat = turn % players
        other = state.resample(seat, 1)
        guesses = other.resample(seat, 2), state.resample(seat, 2)
        assert guesses[0].snapshot() == guesses[1].snapshot()
        # A sealed move is in no snapshot until it is made.
        for guess in guesses:
            for _ in range(players):
                guess.over or guess.play(guess.moves()[0])
        assert guesses[0].snapshot() == guesses[1].snapshot()


@every_setting
def test_a_view_never_lies(name, players):
    for state in spaced_states(game(name, players), 3, 30):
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


def guesses(state, seat, count=5):
    return [state.resample(seat, seed).snapshot()["zones"] for seed in range(count)]


@pytest.mark.parametrize("players", [2, 4])
def test_a_guess_gives_each_deck_builder_the_cards_that_they_bought(players):
    orders = set()
    for state in spaced_states(game("deck-builder", players), 1, 25):
        truth = state.snapshot()["zones"]
        for zones in guesses(state, 0):
            assert Counter(zones["P1.deck"]) == Counter(truth["P1.deck"])
            assert Counter(zones["P2.deck"] + zones["P2.hand"]) == Counter(
                truth["P2.deck"] + truth["P2.hand"]
            )
            orders.add(zones["P1.deck"] == truth["P1.deck"])
    assert orders == {True, False}


@pytest.mark.parametrize("players", [3, 5])
def test_a_guess_gives_the_next_drafter_what_was_passed_on(players):
    checked, unknown_differs = 0, False
    for state in random_states(game("draft", players), 2):
        truth = state.snapshot()["zones"]
        if state.over or len(truth["P1.hand"]) == state.game.params["hand_size"]:
            unknown_differs |= any(z["P2.hand"] != truth["P2.hand"] for z in guesses(state, 0))
            continue
        neighbour = f"P{players if state.eval('suppers') == 2 else 2}.hand"
        for zones in guesses(state, 0, 2):
            assert Counter(zones[neighbour]) == Counter(truth[neighbour])
            checked += 1
    assert checked > 50 and unknown_differs


@pytest.mark.parametrize("passing", [False, True])
def test_a_guess_gives_nobody_a_suit_that_they_have_shown_to_lack(passing):
    checked = 0
    for seed in range(3):
        lacks, trick = set(), []
        for state in random_states(game("hearts", 4, passing=passing), seed):
            # The voids are worked out from the log, not from the spec's own var.
            plays = [e for e in state.log(0) if e.kind == "move" and e.move.startswith("play")]
            trick = [e.move[5:].rstrip("0123456789") for e in plays[(len(plays) - 1) // 4 * 4 :]]
            if trick and trick[-1] != trick[0]:
                lacks.add((plays[-1].player, trick[0]))
            for zones in guesses(state, 0, 2):
                for seat, suit in lacks:
                    assert not any(card.startswith(suit) for card in zones[f"P{seat + 1}.hand"])
                    checked += seat > 0
    assert checked > 100


def test_a_guess_leaves_the_passed_hearts_with_whoever_got_them():
    states = list(random_states(game("hearts", 4, passing=True), 1))
    gift = states[1].snapshot()["zones"]["P1.gift"]
    holder = next(name for name, ids in states[4].snapshot()["zones"].items() if gift[0] in ids)
    assert all(set(gift) <= set(zones[holder]) for zones in guesses(states[4], 0, 20))
