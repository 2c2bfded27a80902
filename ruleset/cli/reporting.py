"""Declares the options that `validate` and `test` share, and prints what they find."""

import os
import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.cli.status import exit_status
from ruleset.diagnostics import SpecError

if TYPE_CHECKING:
    from ruleset.validate.suite.summary import Summary


class FormatName(StrEnum):
    text = "text"
    json = "json"
    github = "github"
    sarif = "sarif"


Paths = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Specs, folders of specs, or bundled games.")
]
Format = Annotated[FormatName, typer.Option(help="`github` annotates a pull request's lines.")]
Watch = Annotated[bool, typer.Option("--watch", help="Run again whenever a file is saved.")]


def report(
    names: list[str], check: Callable[[], "Summary"], format: FormatName, strict: bool, watch: bool
) -> None:
    """Runs `check`, prints what it found and exits. With `watch`, it does so after every save."""
    from ruleset.validate.output.formats import render
    from ruleset.validate.suite.finding import find_specs

    def once() -> int:
        summary = check()
        print(render(format.value, summary.diagnostics, summary.text, summary.counts), flush=True)
        failing = summary.failing(strict)
        return exit_status(SpecError(failing)) if failing else 0

    if watch and (any(map(os.path.exists, names)) or find_specs(names).paths):
        from ruleset.spec.load.watching import saves

        for _ in saves(lambda: [*map(Path, names), *find_specs(names).paths]):
            once()
            print("Watching for changes. Ctrl-C stops.\n", file=sys.stderr, flush=True)
    raise typer.Exit(once())
