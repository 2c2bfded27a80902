"""The engines agree on random specs, which combine rules in ways that no bundled game does."""

import random
from collections import Counter
from functools import cache

import pytest
from generated import spec_text
from helpers import play_out, write
from sweeps import sample

import ruleset
from interpreter.backends import OptLevel

SEEDS = range(30)
GAMES = range(4)


def story(game, seed):
    """All that can be seen of one random game, step by step. The last step says how it ended."""
    rng, steps = random.Random(seed), []
    try:
        state = game.start(seed)
        while True:
            seats, since = range(game.players), len(steps)
            steps.append(
                {
                    "moves": state.moves(),
                    "snapshot": state.snapshot(),
                    "views": [state.view(seat) for seat in seats],
                    "logs": [state.log(seat, since) for seat in (None, *seats)],
                }
            )
            if state.over:
                return [*steps, {"end": "finished", "ranks": state.ranks}]
            state.play(rng.choice(state.moves()))
    except ruleset.PlayError as error:
        return [*steps, {"end": error.diagnostic.code, "at": error.diagnostic, "by": error.moves}]


@pytest.fixture(scope="module")
def stories(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")

    @cache
    def tell(seed, engine):
        game = ruleset.load(write(folder / f"{seed}.yaml", spec_text(seed)), engine=engine)
        return [story(game, number) for number in GAMES]

    return tell


@pytest.mark.parametrize("seed", sample(SEEDS, 5))
def test_both_engines_give_the_same_games(stories, seed):
    for python, native in zip(stories(seed, "python"), stories(seed, "native"), strict=True):
        for ours, theirs in zip(python, native, strict=True):
            assert ours == theirs


@pytest.mark.parametrize("seed", sample(range(30, 48), 2))
def test_both_engines_give_the_same_playouts_and_searches(tmp_path, seed):
    def told(engine):
        game = ruleset.load(write(tmp_path / "game.yaml", spec_text(seed)), engine=engine)
        game.compiled.searcher.opt_level = OptLevel.QUICK if seed % 2 == 0 else OptLevel.FULL
        try:
            state = play_out(
                game.start(seed), ["mcts:20", "greedy", "mcts:5", "mcts:9"][: game.players]
            )
            return game.compiled.playouts.play(seed, range(30)), state.history
        except ruleset.PlayError as error:
            return game.compiled.playouts.play(seed, range(30)), str(error)

    assert told("python") == told("native")


def test_the_seeds_cover_finished_games_and_each_kind_of_trap(stories):
    games = [game for seed in SEEDS for game in stories(seed, "python")]
    ends = Counter(game[-1]["end"] for game in games)
    assert set(ends) == {"finished", "none", "zero", "overflow", "range", "endless", "stuck"}
    assert ends["finished"] > len(games) / 2
    # Games in which everyone only skips would agree too.
    moves = [move for game in games for step in game[:-1] for move in step["moves"]]
    assert {len(move.picks) for move in moves} == {0, 1, 2, 3}
    assert sum(map(len, games)) > 5 * len(games)


def test_a_seed_always_gives_the_same_spec():
    texts = [spec_text(seed) for seed in SEEDS]
    assert texts == [spec_text(seed) for seed in SEEDS]
    assert len(set(texts)) == len(SEEDS)
