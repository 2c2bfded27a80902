"""Backs up a saved game that is about to be replaced."""

from contextlib import suppress
from pathlib import Path

from ruleset.diagnostics import RulesetError
from ruleset.output import free_name, note, replace, write_atomically
from ruleset.saves import format
from ruleset.saves.paths import links_path, other_tables, table_path


def keep_copy(path: Path, data: bytes) -> Path:
    """Writes `data` to a new name beside `path`, and returns that name."""
    kept = free_name(path, "kept")
    write_atomically(kept, data, like=path)
    return kept


def set_aside(path: Path) -> Path | None:
    """Keeps a copy of the file, unless it is empty or missing. Raises `OSError`.

    A server's other tables and its links move with the copy, so that it can be resumed whole, and
    so that the old links do not open the new game.
    """
    data = path.read_bytes() if path.exists() else b""
    if not (data or links_path(path).exists()):
        return None
    kept = keep_copy(path, data)
    for number in other_tables(path):
        replace(table_path(path, number), table_path(kept, number))
    with suppress(FileNotFoundError):
        replace(links_path(path), links_path(kept))
    return kept


def save_run(saved: format.SavedGame, path: Path) -> None:
    """Writes the game of `ruleset run`, after backing up anything else that was in the file."""
    if not _is_from_run(path) and (kept := set_aside(path)):
        note(f"what was in {path} is kept in {kept}")
    format.write(saved, path)


def _is_from_run(path: Path) -> bool:
    """Whether `ruleset run` wrote the file, and so can write the same again from its seed."""
    try:
        saved = format.read(path)[0]
    except RulesetError:
        return False
    return saved.table is None and saved.finding is None
