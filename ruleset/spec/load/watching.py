"""Waits for specs to be saved, for `--watch` and for `serve`."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, watch

from ruleset.diagnostics import SpecError
from ruleset.spec.load import files

PAUSE_MS = 100


def saves(paths: Callable[[], list[Path]], stop: threading.Event | None = None) -> Iterator[None]:
    """Yields once at the start, and again after each save.

    It ends when `stop` is set. If there is no `stop`, it ends when nothing is left to watch.
    """
    known: set[Path] = set()

    def matters(_: object, path: str) -> bool:
        return path.lower().endswith(files.YAML + files.SHEETS) or Path(path) in {*known, *folders}

    def learn() -> None:
        for path in paths():
            known.add(path.resolve())
            with suppress(SpecError):
                sources = files.read(path).sources if path.is_file() else []
                known.update(Path(source.file).resolve() for source in sources)

    learn()
    while not (stop and stop.is_set()):
        if not (folders := _folders(known)):
            if stop is None:
                return
            stop.wait(PAUSE_MS / 1000)
            continue
        batches = watch(
            *folders,
            watch_filter=matters,
            recursive=any(path.is_dir() for path in known),
            rust_timeout=PAUSE_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
            stop_event=stop,
        )
        # The first yield waits for the first timeout, so no save falls between it and watching.
        with suppress(FileNotFoundError):
            for number, batch in enumerate(batches):
                if batch or not number:
                    yield
                    learn()
                # A watch ends with its folder, even if another has taken the name and the inode.
                gone = any(c == Change.deleted and Path(path) in folders for c, path in batch)
                if gone or _folders(known) != folders:
                    break


def _folders(paths: set[Path]) -> dict[Path, int]:
    """Returns the folders to watch, each with its inode.

    The files themselves are not watched, since many editors save a file by replacing it.
    """
    found = {}
    for folder in {path if path.is_dir() else path.parent for path in paths}:
        with suppress(OSError):
            found[folder] = folder.stat().st_ino
    return found
