"""Random games on one core, as `simulate --bare` plays them, beside OpenSpiel's C++ rollouts."""

import math
from collections.abc import Iterator
from statistics import geometric_mean, mean

from benchmarks.measure import Result, race
from benchmarks.peer import GAMES, SLOW, Peer
from ruleset import Game, load
from ruleset.bots import Bots
from ruleset.lab.run.batch import Batch, Lab
from ruleset.lab.run.sides import Side


def batch(game: Game, games: int, seed: int, bare: bool = True) -> Batch:
    return Lab().play([Side(Bots(game, "random"))], seed, games, bare)


class Ours:
    """One of Ruleset's games, with the same kind of methods as `Peer`."""

    def __init__(self, name: str, trial: int = 1000, **params: int) -> None:
        self.game, self.seed = load(name, params=params, engine="native"), 0
        # The first batch compiles, and shows how many games take about a fifth of a second.
        self.games = math.ceil(trial / 5 / batch(self.game, trial, 0).timing["seconds"])

    def playouts(self) -> int:
        self.seed += 1
        self.last = batch(self.game, self.games, self.seed).tally
        return self.last.games

    def decisions(self) -> int:
        self.playouts()
        return self.last.figures["mean_decisions",].x


def results() -> Iterator[Result]:
    ratios = []
    for name in GAMES:
        ratio, measured = race(
            Ours(name, 200 if name in SLOW else 5000).playouts, Peer(name).playouts
        )
        ratios.append(ratio)
        yield Result(f"playouts, {name}", measured, "at least 2x", ratio >= 2)
    ratio = geometric_mean(ratios)
    yield Result("playouts, geometric mean", f"{ratio:.2f}x", "at least 7x", ratio >= 7)
    peer = Peer("connect-four")
    length = mean(peer.moves_from_python() for _ in range(5000))
    for name in ("sunset", "pompeii"):
        ratio, measured = race(Ours(name).decisions, lambda: peer.playouts() * length)
        yield Result(f"decisions, {name} / connect-four", measured, "at least 1x", ratio >= 1)
