"""`mcts` beside OpenSpiel's `MCTSBot`: how fast each searches, and who wins."""

from collections.abc import Iterator
from functools import partial

from benchmarks.measure import Result, race
from benchmarks.peer import Peer, searcher
from ruleset import Game, load
from ruleset.bots import Bots

SIMULATIONS = 10_000
MATCH_GAMES, MATCH_SIMULATIONS = 400, 1000


def search(game: Game) -> int:
    Bots(game, f"mcts:{SIMULATIONS}").choose(game.start())
    return SIMULATIONS


def match(game: Game, games: int) -> float:
    """Returns our share of the points in connect-four, with seats rotated. A draw is half."""
    peer, bots, points = Peer("connect-four").game, Bots(game, f"mcts:{MATCH_SIMULATIONS}"), 0.0
    for seed in range(games):
        ours, theirs = game.start(seed), peer.new_initial_state()
        rival, seat = searcher(peer, MATCH_SIMULATIONS, seed=seed), seed % 2
        while not ours.over:
            column = (
                int(bots.choose(ours).picks[0]) if ours.player == seat else rival.step(theirs) + 1
            )
            ours.play(f"drop {column}")
            theirs.apply_action(column - 1)
        points += (theirs.returns()[seat] + 1) / 2
    return points / games


def results() -> Iterator[Result]:
    games = {name: load(name, engine="native") for name in ("connect-four", "breakthrough")}
    for name, game in games.items():
        ratio, measured = race(partial(search, game), partial(Peer(name).simulations, SIMULATIONS))
        yield Result(f"simulations, {name}", measured, "at least 3x", ratio >= 3)
    share = match(games["connect-four"], MATCH_GAMES)
    measured = f"{share:.1%} of {MATCH_GAMES} games"
    yield Result("points against MCTSBot, connect-four", measured, "at least 45%", share >= 0.45)
