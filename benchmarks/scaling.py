"""What `simulate` and `run` cost as whole processes: compiling, searching, jobs and memory."""

import json
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.measure import ROOT, RULESET, Result, cost

ROUNDS = 7
GAMES = 600_000
FOUNDING = ("pompeii", "sunset")


def simulate(name: str, games: int, jobs: int = 1) -> list[str]:
    options = "--games", str(games), "--jobs", str(jobs), "--seed", "1", "--bare", "--json"
    return [RULESET, "simulate", f"specs/{name}.yaml", "--bots", "random", *options]


def run(name: str, *options: str) -> float:
    return cost([RULESET, "run", f"specs/{name}.yaml", *options]).seconds


def timing(command: list[str], key: str) -> float:
    return float(json.loads(subprocess.check_output(command, cwd=ROOT))["timing"][key])


def two_cores() -> tuple[float, float]:
    """Returns the speed-up from `--jobs 2`, and that from two separate commands at once.

    The second is the most that this machine allows.
    """
    one, two = (timing(simulate("pompeii", GAMES, jobs), "seconds") for jobs in (1, 2))
    with ThreadPoolExecutor(2) as pool:
        halves = pool.map(timing, [simulate("pompeii", GAMES // 2)] * 2, ["seconds"] * 2)
        return one / two, one / max(halves)


def results() -> Iterator[Result]:
    for name in FOUNDING:
        rounds = [
            (
                timing(simulate(name, 300), "compile_seconds"),
                run(name, "--bots", "random"),
                run(name),
            )
            for _ in range(ROUNDS)
        ]
        compiling, plain, _ = (median(column) for column in zip(*rounds, strict=True))
        ratio = median(a / b for a, b, _ in rounds)
        measured = f"{ratio:.2f}x ({compiling:.2f} s, {plain:.2f} s)"
        yield Result(f"native compile / run, {name}", measured, "at most 3x", ratio <= 3)
        added = median(searching - b for _, b, searching in rounds)
        yield Result(f"what mcts adds to run, {name}", f"{added:.2f} s", "at most 2 s", added <= 2)

    ratios, ceilings = zip(*(two_cores() for _ in range(ROUNDS)), strict=True)
    ratio = median(ratios)
    measured = f"{ratio:.2f}x (two commands: {median(ceilings):.2f}x)"
    yield Result("--jobs 2 / one job, pompeii", measured, "at least 1.8x", ratio >= 1.8)

    for jobs in (1, 2):
        few, many = (cost(simulate("pompeii", n, jobs)).megabytes for n in (50_000, 500_000))
        measured = f"{many / few:.2f}x ({many:.0f} MB, {few:.0f} MB)"
        met = many <= 1.05 * few and many < 300
        yield Result(f"memory, 10x the games, --jobs {jobs}", measured, "the same, < 300 MB", met)
