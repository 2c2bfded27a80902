"""What `validate` and `test` share: finding the specs, printing what was found, and `--watch`."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from ruleset.cli import exit_status
from ruleset.diagnostics import Diagnostic, SpecError, counted, in_order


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


class Specs(NamedTuple):
    paths: dict[Path, Path | None]  # each with the folder that was named, if it was found in one
    passed_over: int
    errors: list[Diagnostic]


def find_specs(names: list[str]) -> Specs:
    from ruleset.spec.load import files
    from ruleset.spec.parse.error_collector import ErrorCollector

    paths: dict[str, Path] = {}
    folders: dict[str, Path] = {}
    passed_over, collector = 0, ErrorCollector()
    for name in names:
        with collector.attempt():
            in_folder = os.path.isdir(name)
            found, others = files.in_folder(Path(name)) if in_folder else ([files.locate(name)], 0)
            passed_over += others
            for path in found:
                with collector.attempt():
                    if in_folder:
                        files.refuse_link_out(path, Path(name))
                        folders.setdefault(os.path.abspath(path), Path(name))
                    paths.setdefault(os.path.abspath(path), path)
    return Specs(
        {path: folders.get(key) for key, path in paths.items()}, passed_over, collector.errors
    )


def totals(found: list[Diagnostic]) -> str:
    numbers = Counter(diagnostic.severity for diagnostic in in_order(found))
    shown = (name for name in ("error", "warning", "note") if numbers[name] or name == "error")
    return ", ".join(counted(numbers[name], name) for name in shown)


def report(
    format: FormatName,
    specs: Specs,
    found: list[Diagnostic],
    summary: str,
    counts: Mapping[str, object],
    strict: bool = False,
) -> int:
    """Prints it all, and gives the exit status."""
    from ruleset.validate.output.formats import render

    if specs.passed_over:
        summary += f"; {counted(specs.passed_over, 'other YAML file')} passed over"
    counts = {"specs": len(specs.paths), "passed_over": specs.passed_over, **counts}
    print(render(format.value, in_order(found), summary, counts), flush=True)
    failing = [d for d in found if d.severity == "error" or strict and d.severity == "warning"]
    return exit_status(SpecError(failing)) if failing else 0


def run_once_or_watch(names: list[str], watch: bool, once: Callable[[], int]) -> None:
    if watch and (any(map(os.path.exists, names)) or find_specs(names).paths):
        from ruleset.spec.load.watching import saves

        for _ in saves(lambda: [*map(Path, names), *find_specs(names).paths]):
            once()
            print("Watching for changes. Ctrl-C stops.\n", file=sys.stderr, flush=True)
    raise typer.Exit(once())
