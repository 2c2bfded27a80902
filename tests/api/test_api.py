"""The Python API, as programs really call it."""

import subprocess
import sys

import numpy as np
import pytest

import ruleset
from ruleset.adapters import openspiel, pettingzoo

# It needs a new process, since the parser and the models are built on first use.
THREADS = """
import sys
from concurrent.futures import ThreadPoolExecutor

import ruleset

def moves_of(name):
    state = ruleset.load(name, engine="python").start(1)
    return [*map(str, state.resample(0, 1).moves())], state.eval("count(players) + turn")

sys.setswitchinterval(1e-5)
names = ["pompeii", "sunset", "chess", "deck-builder", "co-op", "hearts"]
with ThreadPoolExecutor(len(names)) as pool:
    assert list(pool.map(moves_of, names)) == list(map(moves_of, names))
"""


def test_threads_load_games_at_the_same_time():
    done = subprocess.run([sys.executable, "-c", THREADS], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_numpys_numbers_are_numbers():
    three = np.int64(3)
    game = ruleset.load("pompeii", players=three, params={"pieces": np.uint8(6)})
    assert (game.players, type(game.players), game.params["pieces"]) == (3, int, 6)
    state = game.start(np.uint64(1))
    assert state.resample(np.int32(1), three).view(np.int8(1)) == state.view(1)
    assert state.log(np.int64(1), np.int64(0)) == state.log(1)
    assert ruleset.load("hearts", params={"passing": np.True_}).params["passing"] is True
    assert openspiel.load("pig", players=three).num_players() == 3
    assert len(pettingzoo.env("pig", players=three).possible_agents) == 3


@pytest.mark.parametrize("players", [3.0, "3", True, np.float64(3), np.int64(9)])
def test_what_is_not_a_number_of_players_is_refused(players):
    with pytest.raises(ruleset.SpecError, match="players, not"):
        ruleset.load("pig", players=players)
