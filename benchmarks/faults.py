"""How often the default `validate` finds a fault that comes in one game in a hundred."""

import json
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import ROOT, Result
from ruleset.spec.load.files import read
from ruleset.validate.check import Options, validate

SEEDS = 20


def results() -> Iterator[Result]:
    with TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "tests/games/heavy", folder, dirs_exist_ok=True)
        for name in ("duel", "isle", "patch", "tiles"):
            spec, began = _with_a_rare_fault(Path(folder, f"{name}.yaml")), time.perf_counter()
            reports = [validate(spec, Options(seed=100 * seed)) for seed in range(SEEDS)]
            found = sum(any(one.code == "zero" for one in own.diagnostics) for own in reports)
            measured = f"{found} of {SEEDS}, in {(time.perf_counter() - began) / SEEDS:.1f} s each"
            yield Result(f"a 1% fault found, {name}", measured, "19 of 20", found >= 0.95 * SEEDS)


def _with_a_rare_fault(base: Path) -> Path:
    """Writes a variant of the spec that divides by 0 in one game in a hundred.

    The setup rolls a die that the ranking divides by, so only a whole game meets the fault. The
    variant is for two players only, since each other number would add games of its own.
    """
    variant = {
        "extends": base.name,
        "players": 2,
        "components": {"vars": {"doom": 1}},
        "setup": f"{read(base).spec.setup}\ndoom = roll(100) - 1",
        "end": {"rank": "me.score // doom"},
    }
    path = base.with_stem("faulty")
    path.write_text(json.dumps(variant), "utf-8")
    return path
