"""Games that are written without the built-ins for boards, and the search against a script."""

from collections.abc import Iterator

from benchmarks.measure import ROOT, Result, race
from benchmarks.peer import UNTUNED, Peer
from benchmarks.playouts import Ours
from benchmarks.strength import outcomes
from ruleset import load

GAMES = {"mcts:100": 200, "mcts:1000": 40}


def results() -> Iterator[Result]:
    for name in UNTUNED:
        (spec,) = (ROOT / "tests/games").rglob(f"{name}.yaml")
        ratio, measured = race(Ours(str(spec), trial=20).playouts, Peer(name).playouts)
        yield Result(f"playouts, {name}", measured, "at least 1x", ratio >= 1)
    game = load("deck-builder", 2, engine="native")
    for bot, games in GAMES.items():
        won = outcomes(game, bot, "benchmarks.scripts:Money", games)["won"]
        what, met = f"{bot} against a script, deck-builder", won >= games / 2
        yield Result(what, f"wins {won} of {games}", "at least half", met)
