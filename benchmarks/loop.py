"""A Python loop that plays random moves, beside the same loop on `pyspiel`."""

import random
from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean

from benchmarks.measure import Result, race
from benchmarks.peer import GAMES, Peer
from ruleset import Game, load

TUNED = 10  # The target is for the first ten games.


def moves_from_python(game: Game, rng: random.Random) -> int:
    state, fraction, count = game.start(rng.getrandbits(32)), rng.random, 0
    while not state.over:
        moves = state.moves()
        state.play(moves[int(fraction() * len(moves))])
        count += 1
    return count


def results() -> Iterator[Result]:
    ratios = []
    for name in list(GAMES)[:TUNED]:
        ours = partial(moves_from_python, load(name, engine="native"), random.Random(0))
        ratio, measured = race(ours, Peer(name).moves_from_python)
        ratios.append(ratio)
        yield Result(f"Python loop, {name}", measured, "at least 0.5x", ratio >= 0.5)
    ratio = geometric_mean(ratios)
    yield Result("Python loop, geometric mean", f"{ratio:.2f}x", "at least 0.5x", ratio >= 0.5)
