"""Keeps a match on disk after every change, and never overwrites a game that is not its own."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue

from ruleset.diagnostics import RulesetError, printable
from ruleset.output import WORK, note, work_folder
from ruleset.play.match import Match
from ruleset.saves import format
from ruleset.saves.backups import keep_copy, set_aside
from ruleset.saves.paths import check_save_path, links_path
from ruleset.shell import command_line
from ruleset.usage import OptionError

GAMES = "games"


def new_path(stem: str) -> Path:
    """Creates an empty file for a new game. Two games that begin in one second get two files."""
    try:
        name = work_folder(GAMES) / f"{stem[:100]}-{time.strftime('%Y%m%d-%H%M%S')}"
        paths = (Path(f"{name}-{n}.json" if n > 1 else f"{name}.json") for n in count(1))
        return next(filter(_claim, paths))
    except OSError as error:
        message = f"error: the game cannot be saved in {WORK} ({error.strerror}); try `--save`"
        raise RulesetError(message) from None


def _claim(path: Path) -> bool:
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


class Unsaved(RulesetError):
    """The match could not be saved. Its file is unchanged."""


def on_disk(path: Path) -> bytes | None:
    """Returns the file's bytes, or None if it cannot be read."""
    try:
        return path.read_bytes()
    except OSError:
        return None


class Autosave:
    """Saves one match to one file, unless another program has changed that file.

    `known` is what the file held when this process last read or wrote it. A write goes ahead only
    if the file still holds that, or is gone.
    """

    def __init__(self, path: Path, known: bytes | None) -> None:
        self.path, self._known = path, known
        self._replaced: SimpleQueue[int] = SimpleQueue()  # open descriptors of replaced files

    def write(self, match: Match) -> None:
        """Saves the match. Raises `Unsaved`."""
        self.tidy()
        with self._locked():
            if on_disk(self.path) not in (self._known, None):
                message = f"another program has changed {self.path}; `--resume` goes on from it"
                raise Unsaved(printable(f"error: {message}"))
            try:
                self._known = format.write(match.saved(), self.path)
            except RulesetError as error:
                raise Unsaved(str(error)) from None

    def tidy(self) -> None:
        """Closes the file that the last write replaced.

        The system frees a replaced file when its last descriptor is closed, which takes time. Doing
        that later keeps the delay out of a player's move.
        """
        with suppress(Empty):
            os.close(self._replaced.get_nowait())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Locks the file if the system can, so that nobody writes between a check and a write."""
        with ExitStack() as held:
            with suppress(ImportError, OSError):
                import fcntl

                held.callback(self._replaced.put, file := os.open(self.path, os.O_RDONLY))
                fcntl.flock(file, fcntl.LOCK_EX)
                held.callback(fcntl.flock, file, fcntl.LOCK_UN)
            yield

    def keep(self) -> Path | None:
        """Backs up the game as it was last saved, and returns the backup's path."""
        return keep_copy(self.path, self._known) if self._known else None


def save_new_match(path: Path, match: Match) -> Autosave:
    """Writes a new match to a file, after keeping a copy of any game that is in it."""
    autosave = Autosave(path, on_disk(path))
    autosave.keep()
    autosave.write(match)
    return autosave


def begin_saving(path: Path, match: Match) -> Autosave:
    """Writes a match to a file. Any game that was there is set aside with its tables and links."""
    if kept := set_aside(path):
        served = links_path(kept).exists()
        again = command_line("ruleset", "serve" if served else "play", kept, "--resume")
        note(f"the game that was in {path} is kept in {kept}, and `{again}` goes on with it")
    autosave = Autosave(path, on_disk(path))
    autosave.write(match)
    return autosave


def is_saved_game(path: str | Path) -> bool:
    """Whether the file is meant to be a saved game, even if it is too damaged to read."""
    if not os.path.isfile(path):
        return False
    if links_path(Path(path)).exists():
        return True
    with open(path, "rb") as file:
        return f'"{format.FORMAT}"'.encode() in file.read(200).replace(b"\0", b"")


def check_autosave_path(path: Path | None) -> Path | None:
    """Returns the file to write for `--save`, which may only replace a saved game.

    Raises `OptionError`.
    """
    path = check_save_path(path)
    if path and path.is_file() and path.stat().st_size and not is_saved_game(path):
        raise OptionError(f"{path} is there already, and is not a saved game", "--save")
    return path
