"""Writes the files that commands make."""

import errno
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ruleset.diagnostics import RulesetError, printable

WORK = Path(".ruleset")


def why_unwritable(path: Path) -> str | None:
    """Asked before the work begins, so that none of it is lost."""
    folder = Path(os.path.realpath(path)).parent
    if os.path.exists(path) and not os.path.isfile(path):
        return "it is not a regular file"
    if not os.path.isdir(folder):
        return f"there is no folder {path.parent}"
    if not os.access(folder, os.W_OK) or os.path.exists(path) and not os.access(path, os.W_OK):
        return "it is read-only"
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


def write_atomically(path: Path, text: bytes | str | Iterable[str], private: bool = False) -> None:
    """After a crash or a full disk, the file is the old one or the new one, never half of each."""
    partial = path.with_name(f".ruleset-{os.urandom(6).hex()}.tmp")
    try:
        with open(partial, "xb") as file:
            if private:
                os.chmod(partial, 0o600)
            if isinstance(text, bytes):
                file.write(text)
            else:
                parts = [text] if isinstance(text, str) else text
                file.writelines(part.encode("utf-8", "backslashreplace") for part in parts)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, path)
    except OSError as error:
        message = f"error: {path} cannot be written: {error.strerror}"
        raise RulesetError(printable(message)) from None
    finally:
        with suppress(OSError):
            partial.unlink()
