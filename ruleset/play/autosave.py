"""Keeps a match on disk after every change, and never writes over a game that is not its own."""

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
    """Claims a file of its own, even if two games begin in the same second."""
    try:
        name = work_folder(GAMES) / f"{stem[:100]}-{time.strftime('%Y%m%d-%H%M%S')}"
        paths = (Path(f"{name}{f'-{n}' * (n > 1)}.json") for n in count(1))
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
    """The file is as it was."""


def on_disk(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None


class Autosave:
    """`known` is what the file held when it was read, and is all that may be written over."""

    def __init__(self, path: Path, known: bytes | None) -> None:
        self.path, self._known = path, known
        self._replaced: SimpleQueue[int] = SimpleQueue()  # descriptors

    def write(self, match: Match) -> None:
        """Raises `Unsaved`."""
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
        """Frees the file that the last write replaced, which a player need not wait for."""
        with suppress(Empty):
            os.close(self._replaced.get_nowait())

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Keeps another Ruleset out between a check and a write, where files can be locked."""
        with ExitStack() as held:
            with suppress(ImportError, OSError):
                import fcntl

                held.callback(self._replaced.put, file := os.open(self.path, os.O_RDONLY))
                fcntl.flock(file, fcntl.LOCK_EX)
                held.callback(fcntl.flock, file, fcntl.LOCK_UN)
            yield

    def keep(self) -> Path | None:
        """Copies the game as it was last saved to a name that nothing writes again."""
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
