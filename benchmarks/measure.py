"""What every benchmark reports, and how two things are timed side by side."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
RULESET = str(Path(sys.executable).with_name("ruleset"))
LAPS, LAP_SECONDS = 9, 0.2


class Result(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak resident


def cost(command: list[str], folder: Path = ROOT, status: int = 0) -> Cost:
    """Runs a command, and returns its time and peak memory. It must exit with `status`."""
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, result, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(result)
    if process.returncode != status:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def side_by_side(ours: list[str], peer: list[str], runs: int) -> tuple[float, str, float]:
    """Times two commands.

    It returns the ratio of their times, a description of it, and the first command's peak memory.
    """
    # The two alternate, so that a busy moment on the machine slows both. The first pair warms up.
    pairs = [(cost(ours), cost(peer)) for _ in range(runs + 1)][1:]
    first, second = (median(pair[side].seconds for pair in pairs) for side in (0, 1))
    ratio = median(a.seconds / b.seconds for a, b in pairs)
    return (
        ratio,
        f"{ratio:.2f}x ({first:.2f} s, {second:.2f} s)",
        max(a.megabytes for a, _ in pairs),
    )


def race(ours: Callable[[], float], peer: Callable[[], float]) -> tuple[float, str]:
    """Returns the ratio of two functions' rates of work, and a description of it.

    Each function does some work, and returns how many units that was.
    """

    def rate(work: Callable[[], float]) -> float:
        began, done = time.perf_counter(), 0.0
        while (seconds := time.perf_counter() - began) < LAP_SECONDS:
            done += work()
        return done / seconds

    pairs = [(rate(ours), rate(peer)) for _ in range(LAPS + 1)][1:]
    first, second = (median(pair[side] for pair in pairs) for side in (0, 1))
    ratio = median(a / b for a, b in pairs)
    return ratio, f"{ratio:.2f}x ({first:,.0f}/s, {second:,.0f}/s)"
