"""How long a print-and-play kit takes, and how that grows with the cards."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cards import write_game
from benchmarks.measure import RULESET, Result, side_by_side

RUNS = 3


def results() -> Iterator[Result]:
    with TemporaryDirectory() as name:

        def kit(spec: object) -> list[str]:
            return [RULESET, "print", str(spec), "-o", str(Path(name, "kit.pdf"))]

        ratio, measured, _ = side_by_side(kit("duel"), [RULESET, "run", "duel", "--seed=1"], RUNS)
        yield Result("print duel / run duel", measured, "at most 10x", ratio <= 10)
        specs = []
        for cards in (1000, 100):
            (folder := Path(name, str(cards))).mkdir()
            specs.append(write_game(folder, cards))
        ratio, measured, megabytes = side_by_side(kit(specs[0]), kit(specs[1]), RUNS)
        yield Result("print 1,000 cards / 100", measured, "at most 10x", ratio <= 10)
        yield Result(
            "print 1,000 cards, memory", f"{megabytes:.0f} MB", "under 1 GB", megabytes < 1000
        )
