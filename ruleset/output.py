"""Writes the files that commands make."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from ruleset.diagnostics import RulesetError, printable
from ruleset.usage import OptionError

WORK = Path(".ruleset")
IN_USE = "another program has it open"
# Windows cannot replace a file while a virus scanner, a backup or a sync program is reading it.
RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


class WriteError(RulesetError):
    """A file was not written. `cause` says why, for a caller that words its own message."""

    def __init__(self, message: str, cause: str) -> None:
        super().__init__(message, cause)
        self.cause = cause

    def __str__(self) -> str:
        return printable(f"error: {self.args[0]}")


def note(message: str) -> None:
    """Prints a remark to standard error, where it stays out of a command's result."""
    print(printable(f"note: {message}"), file=sys.stderr, flush=True)


def check_output(path: Path | None, option: str) -> Path | None:
    """Returns the file to write, following a symbolic link. Raises `OptionError`."""
    if path and (cause := why_unwritable(path)):
        raise OptionError(f"{path} cannot be written: {cause}", option)
    return Path(os.path.realpath(path)) if path and os.path.islink(path) else path


def why_unwritable(path: Path) -> str | None:
    """Returns why a file could not be written, or None. Ask before the work, so none is lost."""
    folder = Path(os.path.realpath(path)).parent
    if os.path.exists(path) and not os.path.isfile(path):
        return "it is not a regular file"
    if not os.path.isdir(folder):
        return f"there is no folder {path.parent}"
    if not os.access(folder, os.W_OK) or os.path.exists(path) and not os.access(path, os.W_OK):
        return "it is read-only"
    try:
        open(path, "r+b").close()
    except PermissionError:
        return f"{IN_USE}; close it there"  # Excel on Windows locks an open CSV file
    except OSError:
        pass
    return None


def work_folder(*inside: str) -> Path:
    """Makes `.ruleset`, which git ignores, or a folder in it. Raises `OSError`."""
    folder = WORK.joinpath(*inside)
    if WORK.is_symlink() or folder.is_symlink():
        raise OSError(errno.ELOOP, "it is a link")
    if not WORK.is_dir():
        WORK.mkdir(exist_ok=True)
        (WORK / ".gitignore").write_text("*\n")
    folder.mkdir(exist_ok=True)
    return folder


def make_folder(path: Path) -> None:
    """Makes a folder, unless it is there already. Raises `WriteError`."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else str(error.strerror)
        raise WriteError(f"the folder {path} cannot be made: {cause}", cause) from None


def free_name(path: Path, label: str) -> Path:
    """Returns the first of `game.LABEL-1.json`, `game.LABEL-2.json`… that is not taken."""
    names = (path.with_name(f"{path.stem}.{label}-{n}{path.suffix}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def write_atomically(
    path: Path,
    text: bytes | str | Iterable[str],
    private: bool = False,
    like: Path | None = None,
    or_beside: bool = False,
) -> None:
    """Writes a file so that a crash or a full disk leaves either the old one or the new one.

    The file keeps its permissions, or takes those of `like`. A `private` file can be read only by
    its owner. With `or_beside`, text that cannot replace the file is left in a new file beside it,
    which the error names. It raises `WriteError`.
    """
    partial = path.with_name(f".ruleset-{os.urandom(6).hex()}.tmp")
    try:
        with open(partial, "xb") as file:
            if private:
                os.chmod(partial, 0o600)
            else:
                _copy_permissions(like or path, partial)
            if isinstance(text, bytes):
                file.write(text)
            else:
                parts = [text] if isinstance(text, str) else text
                file.writelines(part.encode("utf-8", "backslashreplace") for part in parts)
            file.flush()
            os.fsync(file.fileno())
        try:
            replace(partial, path)
        except PermissionError as error:
            cause = f"{error.strerror}; perhaps {IN_USE}"
            if or_beside:
                cause += f", so this is in {partial.rename(free_name(path, 'new'))}"
            raise OSError(None, cause) from None
    except OSError as error:
        cause = str(error.strerror)
        raise WriteError(f"{path} cannot be written: {cause}", cause) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def replace(source: Path, target: Path) -> None:
    """Does what `os.replace` does, but waits a little for another program to close either file."""
    for pause in RETRY_SECONDS:
        with suppress(PermissionError):
            os.replace(source, target)
            return
        time.sleep(pause)
    os.replace(source, target)


def _copy_permissions(source: Path, target: Path) -> None:
    """Copies a file's owner and mode, if the source exists and the system allows it."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            status = os.stat(source)
            os.chown(target, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    with suppress(OSError):
        shutil.copymode(source, target)
