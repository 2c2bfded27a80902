"""The specs beside plain-Python models of the same rules, move by move, under many params."""

import random

import models
import pytest
from helpers import game, legal
from sweeps import sample

RANGES = {
    "pompeii": {
        "pieces": [1, 2, 5, 12, 20],
        "hand_size": [1, 2, 3, 6],
        "eruptions": [1, 2, 3, 4, 5],
        "star_bonus": [0, 1, 10],
        "lava_spread": [0, 1, 2, 7, 50],
    },
    "sunset": {
        "hand_size": [0, 1, 5, 10, 10],
        "galleries_per_player": [1, 1, 3, 7],
        "deck_cycles": [1, 2, 5],
        "scoring": ["per_sale", "per_match"],
    },
}


def follow(name, loaded, seed):
    rng, state = random.Random(seed), loaded.start(seed)
    model = getattr(models, name)(
        loaded.players, loaded.params, state.player, lambda: state.snapshot()["zones"]
    )
    seat, moves = next(model)
    with pytest.raises(StopIteration) as finish:
        while True:
            assert (state.player, legal(state)) == (seat, moves)
            # Declining often makes the long games in which the deck runs out.
            lazy = "skip" in moves and rng.random() < seed % 3 / 3
            move = "skip" if lazy else rng.choice(sorted(moves))
            state.play(move)
            seat, moves = model.send(move)
    assert (state.scores, state.winners, state.ended_by) == finish.value.value


@pytest.mark.parametrize("case", sample(range(24), 6))
@pytest.mark.parametrize("name", RANGES)
def test_same_moves_and_result(name, case):
    rng = random.Random(case)
    params = {key: rng.choice(values) for key, values in RANGES[name].items()}
    for seed in range(6):
        follow(name, game(name, 2 + case % 3, **params), 100 * case + seed)
