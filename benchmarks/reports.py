"""What the full report costs beside `simulate --bare`, and how long the default batch takes."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.measure import RULESET, Result, cost, race, side_by_side
from benchmarks.playouts import batch
from benchmarks.scaling import FOUNDING, simulate
from ruleset import Game, load

GAMES, COMMAND_GAMES = 20_000, 200_000
ROUNDS = 5


def played(game: Game, bare: bool) -> int:
    return batch(game, GAMES, 1, bare).tally.games


def results() -> Iterator[Result]:
    for name in (*FOUNDING, "hearts", "connect-four"):
        game, judged = load(name, engine="native"), name in FOUNDING
        ratio, measured = race(partial(played, game, True), partial(played, game, False))
        target = "at most 2x" if judged else "none"
        yield Result(f"full report / bare, {name}", measured, target, ratio <= 2 or not judged)
    for name in FOUNDING:
        bare = simulate(name, COMMAND_GAMES)
        ratio, measured, _ = side_by_side([word for word in bare if word != "--bare"], bare, ROUNDS)
        yield Result(f"the same as commands, {name}", measured, "at most 2x", ratio <= 2)
    seconds = median(cost([RULESET, "simulate", "specs/pompeii.yaml"]).seconds for _ in range(3))
    yield Result(
        "simulate pompeii, by default", f"{seconds:.1f} s", "about 20 s", 13 < seconds < 30
    )
