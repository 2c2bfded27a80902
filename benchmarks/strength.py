"""`mcts:1000` against `random`, with the seats rotated. The games are the same on every machine."""

from collections import Counter
from collections.abc import Iterator

from benchmarks.measure import Result
from ruleset import Game, load
from ruleset.bots import Bots

GAMES = 200


def outcomes(game: Game, bot: str, rival: str, games: int) -> Counter[str]:
    """Counts the games in which the bot has `won` alone, `shared` the win and `lost`."""
    tally = Counter[str]()
    for seed in range(games):
        seat = seed % 2
        Bots(game, [rival, bot] if seat else [bot, rival]).play_out(state := game.start(seed))
        tally[
            "won" if state.winners == [seat] else "shared" if seat in state.winners else "lost"
        ] += 1
    return tally


def results() -> Iterator[Result]:
    for name in ("connect-four", "pompeii"):
        won = outcomes(load(name, 2, engine="native"), "mcts:1000", "random", GAMES)["won"]
        met = won >= 0.95 * GAMES
        yield Result(f"wins against random, {name}", f"{won} of {GAMES}", "at least 95%", met)
    game = load("tic-tac-toe", engine="native")
    lost, rarely = (outcomes(game, "mcts:1000", "random", n)["lost"] for n in (GAMES, 50 * GAMES))
    measured = f"{lost} of {GAMES} ({rarely} of {50 * GAMES:,})"
    yield Result("losses to random, tic-tac-toe", measured, f"none of {GAMES}", not lost)
