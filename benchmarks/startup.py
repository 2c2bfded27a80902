"""A whole `ruleset run`, beside a process that only imports the libraries it could need.

Both run in a new environment that has only the wheel and what it depends on, as a user's would.
"""

import subprocess
import venv
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import ROOT, Result, side_by_side

IMPORTS = "import yaml, pydantic, lark, networkx, typer, rich.console"


def results() -> Iterator[Result]:
    with TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python, ruleset = (str(Path(folder, "bin", name)) for name in ("python", "ruleset"))
        subprocess.run([python, "-m", "pip", "install", "-qq", ROOT], check=True)
        run = [ruleset, "run", "pompeii", "--bots", "random"]
        ratio, measured, peak = side_by_side(run, [python, "-c", IMPORTS], 21)
    yield Result("run pompeii / importing the libraries", measured, "at most 1.5x", ratio <= 1.5)
    yield Result("run pompeii, peak memory", f"{peak:.0f} MB", "under 100 MB", peak < 100)
