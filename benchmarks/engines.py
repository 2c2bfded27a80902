"""Random games a second on the native engine, beside the Python one. Compiling is not counted."""

from collections.abc import Iterator
from statistics import median

from benchmarks.measure import Result
from benchmarks.playouts import batch
from ruleset import load

ROUNDS = 3
GAMES = {"python": 300, "native": 20_000}


def results() -> Iterator[Result]:
    for name in ("pompeii", "sunset"):
        games = load(name, engine="native"), load(name, engine="python")
        rates: dict[str, list[float]] = {engine: [] for engine in GAMES}
        for seed in range(ROUNDS):
            for game in games:
                played = batch(game, GAMES[game.engine], seed)
                rates[game.engine].append(played.tally.games / played.timing["seconds"])
        native, python = median(rates["native"]), median(rates["python"])
        measured = f"{native / python:.0f}x ({native:,.0f} and {python:,.0f} games/s)"
        yield Result(f"{name}, native / python", measured, "at least 20x", native >= 20 * python)
