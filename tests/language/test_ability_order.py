"""Compares the order of triggers, replacements and modifiers with a plain-Python model."""

import copy
import random

import pytest
from ability_model import STATS, Model, random_cards, spec_of
from helpers import legal, said
from sweeps import size

import ruleset

SETS = [(seed, "python") for seed in range(size(5, 100))]
SETS += [(seed, "native") for seed in range(1000, 1000 + size(1, 6))]


def compare(game, cards, seed):
    """Plays one random game in the engine and in the model. Gives what the abilities said."""
    rng, state = random.Random(seed), game.start(seed)

    def check():
        assert said(state) == model.said
        for stat in STATS:
            found = state.eval(f"[{', '.join(f'{card.id}.{stat}' for card in cards)}]")
            assert found == [model.stat(card, stat) for card in cards], stat

    def ask(player, moves):
        check()
        assert (state.player, legal(state)) == (player, moves)
        state.play(move := rng.choice(sorted(moves)))
        return move

    model = Model(cards, game.players, ask)
    model.play()
    check()
    assert state.over
    return model.said


@pytest.mark.parametrize(("seed", "engine"), SETS)
def test_a_random_set_of_cards_plays_as_the_model_does(tmp_path, seed, engine):
    players = 2 + seed % 2
    cards = random_cards(random.Random(seed), players)
    (tmp_path / "game.yaml").write_text(spec_of(cards, players))
    game = ruleset.load(tmp_path / "game.yaml", engine=engine)
    lines = [line for n in range(4) for line in compare(game, copy.deepcopy(cards), n)]
    assert len({line.split()[0] for line in lines if " takes " not in line}) >= 3
