"""Declares the options that the lab's commands share, and opens their workers and outputs."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from ruleset.cli import options
from ruleset.diagnostics import printable
from ruleset.output import check_output, write_atomically
from ruleset.progress import progress_bar

if TYPE_CHECKING:
    from ruleset.api import Game
    from ruleset.bots import Bots as Lineup
    from ruleset.lab.measure.report import Report
    from ruleset.lab.measure.sheet import Sheet
    from ruleset.lab.run.batch import Lab
    from ruleset.lab.studies.outcome import Outcome
    from ruleset.reports.tables import Layout
    from ruleset.spec.load.document import Document

ADDRESS = re.compile(r"((tcp|tls|wss?|ucx)://)?(\[[^\s\]]+\]|[^\s:/]+):[0-9]{1,5}(/\S*)?")

Games = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        max=10**12,
        help="How many games. The default takes about 20 s on two cores, and is 10,000 at most.",
    ),
]
Bots = Annotated[
    str | None,
    typer.Option(
        metavar="LIST",
        help=f"{options.BOTS} They take turns at each seat. The default is `mcts:100`.",
    ),
]
Jobs = Annotated[
    int | None,
    typer.Option(
        metavar="J", min=1, max=256, help="How many processes. The default is one a core."
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page with charts.")]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each game.")]
Markdown = Annotated[bool, typer.Option("--markdown", help="Print Markdown, for a pull request.")]


Trainings = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        max=32,
        help="How many bots share the games of `trained`, to count the luck of training. "
        "The default is 4.",
    ),
]
NoCheck = Annotated[
    bool, typer.Option("--no-check", help="Do not pit the bots against rivals, to check them.")
]


def command(*arguments: str | None, **options: object) -> list[object]:
    """Returns the words of a command. An option may be None, or a list if it is repeated."""
    words: list[object] = [word for word in arguments if word is not None]
    for name, value in options.items():
        for one in value if isinstance(value, list) else [value]:
            words += [] if one is None else [f"--{name.replace('_', '-')}", one]
    return words


class Outputs(NamedTuple):
    """Where a study's report is to go."""

    html: Path | None
    csv: Path | None
    as_json: bool
    as_markdown: bool

    def checked(self, documents: Iterable["Document"]) -> "Outputs":
        """Checks that the files can be written, and are not specs.

        It is called before any game is played, so that a bad path loses no work.
        """
        from ruleset.spec.load.files import YAML

        if self.as_json and self.as_markdown:
            raise typer.BadParameter("give `--json` or this, not both", param_hint="--markdown")
        paths = {"--html": self.html, "--csv": self.csv}
        taken = {
            os.path.realpath(s.file): "a part of the spec" for d in documents for s in d.sources
        }
        for option, path in paths.items():
            paths[option] = check_output(path, option)
            real = os.path.realpath(path) if path else None
            if real and (real in taken or real.lower().endswith(YAML)):
                message = f"{path} would take the place of {taken.get(real, 'a spec')}"
                raise typer.BadParameter(printable(message), param_hint=option)
            taken[real or ""] = f"the `{option}` file"
        return self._replace(html=paths["--html"], csv=paths["--csv"])

    def sheet(self) -> "Sheet | None":
        if not self.csv:
            return None
        from ruleset.lab.measure.sheet import Sheet

        return Sheet(self.csv)

    def show(
        self,
        kind: str,
        outcome: "Outcome",
        layout: "Layout | None",
        sheet: "Sheet | None" = None,
        rows: str = "",
    ) -> None:
        """Prints and writes the report, then raises what stopped the games or the first fault.

        `layout` is None if no game was finished. The CSV comes from `sheet` or from `rows`. Each
        output is tried even if another fails.
        """
        report = outcome.report
        with ExitStack() as outputs:
            if self.html and layout:
                outputs.callback(_write_page, self.html, kind, report, layout)
            if sheet and sheet.size:
                outputs.callback(sheet.save)
            if self.csv and rows:
                outputs.callback(write_atomically, self.csv, rows, or_beside=True)
            if self.as_json:
                print(json.dumps(report), flush=True)
            elif layout and self.as_markdown:
                from ruleset.reports.markdown import markdown

                print(markdown(layout, "Every figure" if kind == "compare" else ""), flush=True)
            elif layout:
                from ruleset.cli.lab_report import print_report

                print_report(layout)
        if isinstance(outcome.stop, KeyboardInterrupt) and not outcome.games:
            print("Stopped before any game was finished.", file=sys.stderr)
        if error := outcome.stop or outcome.first_failure():
            raise error


def load_bots(game: "Game", bots: str | None) -> "Lineup":
    from ruleset.bots.lineup import bots_from_option
    from ruleset.lab.run.batch import USUAL_BOTS

    return bots_from_option(game, USUAL_BOTS if bots is None else bots)


def _write_page(path: Path, kind: str, report: "Report", layout: "Layout") -> None:
    from ruleset.reports.page import page

    write_atomically(path, page(kind, report, layout), or_beside=True)


@contextmanager
def open_lab(
    jobs: int | None, scheduler: str | None, trainings: int | None = None
) -> Iterator["Lab"]:
    """Opens a lab on local processes or on a Dask cluster, with a progress bar in a terminal."""
    from ruleset.engine.policy import all_cores
    from ruleset.lab.run.batch import TRAININGS, Lab
    from ruleset.lab.run.workers import Processes, Workers

    if jobs and scheduler is not None:
        raise typer.BadParameter("a cluster's workers are its jobs", param_hint="--jobs")
    if scheduler is not None and not ADDRESS.fullmatch(scheduler):
        message = printable(f"`{scheduler}` is not an address such as tcp://host:8786")
        raise typer.BadParameter(message, param_hint="--scheduler")
    with ExitStack() as stack:
        workers: Workers = Processes(jobs or all_cores())
        if scheduler is not None:
            from ruleset.lab.run.cluster import connected

            workers = stack.enter_context(connected(scheduler))
        yield Lab(workers, stack.enter_context(progress_bar()), trainings or TRAININGS)
