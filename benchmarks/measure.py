"""What every benchmark reports."""

from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Result(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool
