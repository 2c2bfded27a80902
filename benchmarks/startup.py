"""A whole `ruleset run`, beside a process that only imports the libraries it could need."""

import sys
from collections.abc import Iterator

from benchmarks.measure import RULESET, Result, side_by_side

RUN = [RULESET, "run", "specs/pompeii.yaml", "--bots", "random"]
IMPORTS = [sys.executable, "-c", "import yaml, pydantic, lark, networkx, typer, rich.console"]


def results() -> Iterator[Result]:
    ratio, measured, peak = side_by_side(RUN, IMPORTS, 21)
    yield Result("run pompeii / importing the libraries", measured, "at most 1.5x", ratio <= 1.5)
    yield Result("run pompeii, peak memory", f"{peak:.0f} MB", "under 100 MB", peak < 100)
