"""Runs a saved spec's tests or playouts, as `python -m ruleset.lsp.background JOB SPEC`.

It runs in the project's folder, and writes the diagnostics to standard output as a pickle.
"""

import os
import pickle
import sys
from pathlib import Path

from ruleset.diagnostics import Diagnostic, SpecError
from ruleset.spec.load import files
from ruleset.testing.runner import run_tests
from ruleset.validate.check import Options, validate

JOBS = ("tests", "playouts")


def check(job: str, spec: Path) -> list[Diagnostic]:
    if job == "playouts":
        report = validate(spec, Options(jobs=1))
        advice = "; `ruleset validate` saves that game for `ruleset debug`"
        return [one.adding(advice * (one.key in report.saved)) for one in report.diagnostics]
    try:
        return run_tests(files.read(spec), {}).diagnostics
    except SpecError:
        return []  # Reading has reported these already.


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)  # The editor must stay quick.
    sys.stdout.buffer.write(pickle.dumps(check(sys.argv[1], Path(sys.argv[2]))))
