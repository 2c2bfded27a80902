"""Waits for specs to be saved, for `--watch` and for `serve`."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from watchfiles import watch

from ruleset.diagnostics import SpecError
from ruleset.spec import files


def saves(paths: Callable[[], list[Path]], stop: threading.Event | None = None) -> Iterator[None]:
    """Yields now and after each save, until `stop` or until there is nothing left to watch."""
    known: set[Path] = set()

    def matters(_: object, path: str) -> bool:
        return path.lower().endswith(files.YAML + files.SHEETS) or Path(path) in known

    def look() -> set[Path]:
        """Folders, not files, since many editors save by replacing the file."""
        for path in paths():
            known.add(path.resolve())
            with suppress(SpecError):
                sources = files.read(path).sources if path.is_file() else []
                known.update(Path(source.name).resolve() for source in sources)
        found = (path if path.is_dir() else path.parent for path in known)
        return set(filter(os.path.isdir, found))

    while not (stop and stop.is_set()) and (folders := look()):
        batches = watch(
            *folders,
            watch_filter=matters,
            recursive=any(path.is_dir() for path in known),
            rust_timeout=100,
            yield_on_timeout=True,
            ignore_permission_denied=True,
            stop_event=stop,
        )
        # The first yield waits for the first timeout, so no save falls between it and watching.
        for number, batch in enumerate(batches):
            if batch or not number:
                yield
                if look() != folders:
                    break
