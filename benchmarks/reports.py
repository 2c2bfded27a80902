"""What the full report costs beside `simulate --bare`, and how long the default batch takes."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.measure import RULESET, Result, cost, race, side_by_side
from benchmarks.playouts import batch
from benchmarks.scaling import FOUNDING, simulate
from ruleset import Game, load

GAMES = {"pompeii": 20_000, "sunset": 20_000, "hearts": 40_000, "connect-four": 200_000}
COMMAND_GAMES, ROUNDS = 200_000, 5


def played(game: Game, games: int, bare: bool) -> int:
    return batch(game, games, 1, bare).tally.games


def results() -> Iterator[Result]:
    for name, games in GAMES.items():
        game = load(name, engine="native")
        ratio, measured = race(*(partial(played, game, games, bare) for bare in (True, False)))
        yield Result(f"full report / bare, {name}", measured, "at most 2x", ratio <= 2)
    for name in FOUNDING:
        bare = simulate(name, COMMAND_GAMES)
        ratio, measured, _ = side_by_side([word for word in bare if word != "--bare"], bare, ROUNDS)
        yield Result(f"the same as commands, {name}", measured, "at most 2x", ratio <= 2)
    seconds = median(cost([RULESET, "simulate", "specs/pompeii.yaml"]).seconds for _ in range(3))
    yield Result(
        "simulate pompeii, by default", f"{seconds:.1f} s", "about 20 s", 13 < seconds < 30
    )
