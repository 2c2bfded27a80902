"""A whole `ruleset run`, beside a process that only imports the libraries it could need."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measure import ROOT, Result

RUNS = 21
RUN = [
    str(Path(sys.executable).with_name("ruleset")),
    "run",
    "specs/pompeii.yaml",
    "--bots",
    "random",
]
IMPORTS = [sys.executable, "-c", "import yaml, pydantic, lark, networkx, typer, rich.console"]


def _time(command: list[str]) -> tuple[float, float]:
    """Seconds, and peak resident megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def results() -> Iterator[Result]:
    # The two alternate, so that a busy moment on the machine slows both. The first pair warms up.
    pairs = [(_time(RUN), _time(IMPORTS)) for _ in range(RUNS + 1)][1:]
    ours, peer = (median(pair[side][0] for pair in pairs) for side in (0, 1))
    ratio = median(run[0] / imports[0] for run, imports in pairs)
    peak = max(run[1] for run, _ in pairs)
    measured = f"{ratio:.2f}x ({ours:.2f} s, {peer:.2f} s)"
    yield Result("run pompeii / importing the libraries", measured, "at most 1.5x", ratio <= 1.5)
    yield Result("run pompeii, peak memory", f"{peak:.0f} MB", "under 100 MB", peak < 100)
