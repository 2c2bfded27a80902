"""Names the files that go with a saved game, and checks where one may be written."""

import glob
from pathlib import Path

from ruleset.output import check_output
from ruleset.spec.load.files import SHEETS, YAML
from ruleset.usage import OptionError

MOST_TABLES = 200


def table_path(first: Path, number: int) -> Path:
    """Returns where a server saves a table's game. The tables count from 0."""
    return first.with_name(f"{first.stem}.table-{number + 1}.json") if number else first


def links_path(first: Path) -> Path:
    return first.with_name(f"{first.name}.links")


def other_tables(first: Path) -> list[int]:
    """Returns the numbers of the tables that are saved beside the first."""
    beside = set(first.parent.glob(f"{glob.escape(first.stem)}.table-*.json"))
    return [n for n in range(1, MOST_TABLES) if table_path(first, n) in beside] if beside else []


def check_save_path(path: Path | None) -> Path | None:
    """Returns the file to write for `--save`. Raises `OptionError`."""
    path = check_output(path, "--save")
    if path and path.suffix.lower() in YAML + SHEETS:
        message = "a saved game is JSON, and must not take the place of a spec; try `game.json`"
        raise OptionError(message, "--save")
    return path
