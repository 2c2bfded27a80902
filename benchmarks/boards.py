"""Games on real boards, over the same kinds of game written without them, and large boards."""

from collections.abc import Iterator

from benchmarks.measure import ROOT, Result, race
from benchmarks.playouts import Ours
from benchmarks.strength import outcomes
from ruleset import load

FORERUNNERS = {"island": "isle", "tiles": "tiles", "quilt": "patch"}
EXAMPLES = ("island", "tiles", "mosaic", "quilt", "railways")
GAMES = 60


def speeds() -> Iterator[Result]:
    for name, other in FORERUNNERS.items():
        forerunner = Ours(str(ROOT / f"tests/games/heavy/{other}.yaml"), 50)
        ratio, measured = race(Ours(name).decisions, forerunner.decisions)
        yield Result(f"decisions, {name} / its forerunner", measured, "at least 5x", ratio >= 5)
    slow, fast = (Ours(str(ROOT / f"benchmarks/specs/{name}.yaml")) for name in ("loop", "plain"))
    ratio, measured = race(slow.decisions, fast.decisions)
    yield Result("decisions, a fixed list with a loop / without", measured, "about 1x", ratio > 0.8)
    for name, sizes in (("hex", (22, 23)), ("othello", (22, 23))):
        small, large = (
            Ours(str(ROOT / f"benchmarks/specs/{name}.yaml"), 20, size=n) for n in sizes
        )
        ratio, measured = race(large.decisions, small.decisions)
        what = f"decisions, {name} at {sizes[1]} / at {sizes[0]}"
        yield Result(what, measured, "0.5x to 2x", 0.5 < ratio < 2)


def results() -> Iterator[Result]:
    yield from speeds()
    for name in EXAMPLES:
        found = outcomes(load(name, 2, engine="native"), "trained:100", "mcts:1000", GAMES)
        share = (found["won"] + found["shared"] / 2) / GAMES
        what = f"trained:100 against mcts:1000, {name}"
        yield Result(what, f"{share:.0%} of {GAMES} games", "at least 50%", share >= 0.5)
