"""Shows how far a long job has got, if standard error is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ruleset.diagnostics import printable

Progress = Callable[[str, int, int], None]  # what is being done, how much of it, and of how much


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
    )
    # The bar has no refresh thread, because forking workers beside a running thread is unsafe.
    bar = progress.Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    )
    task = bar.add_task("", visible=False)

    def show(doing: str, done: int, total: int) -> None:
        if not done or printable(doing) != bar.tasks[0].description:
            bar.reset(task, total=total, description=printable(doing), visible=True)
            bar.start()
        bar.update(task, completed=done, refresh=True)

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
