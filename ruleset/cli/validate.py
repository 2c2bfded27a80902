"""`ruleset validate`"""

import os
from pathlib import Path
from typing import Annotated

import typer

from ruleset.cli import exit_status, options
from ruleset.diagnostics import Diagnostic, SpecError, printable


def validate(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Specs, folders of specs, or bundled games."),
    ],
    players: Annotated[
        int | None, typer.Option(metavar="N", help="Check one number of players, not all.")
    ] = None,
    settings: options.Settings = None,
) -> None:
    """Load, type-check and compile specs, at every number of players."""
    from ruleset.spec import files

    params = options.read_settings(settings)
    found: list[Diagnostic] = []
    checked = skipped = 0
    for path in paths:
        try:
            specs, others = (
                files.in_folder(Path(path)) if os.path.isdir(path) else ([files.locate(path)], 0)
            )
        except SpecError as error:
            found += error.diagnostics
            continue
        checked, skipped = checked + len(specs), skipped + others
        for spec in specs:
            found += _check(spec, players, params)
    errors = SpecError(found)
    if found:
        print(errors)
    summary = f"{_count(checked, 'spec')} checked: {_count(len(errors.diagnostics), 'error')}"
    print(
        printable(summary + f"; {_count(skipped, 'other YAML file')} passed over" * bool(skipped))
    )
    raise typer.Exit(exit_status(errors) if found else 0)


def _check(path: Path, players: int | None, params: dict[str, str]) -> list[Diagnostic]:
    from ruleset.api import Game
    from ruleset.spec import files

    try:
        document = files.read(path)
        counts = Game(document, players, params, "python").player_counts
    except SpecError as error:
        return error.diagnostics
    found = []
    for count in counts[1:] if players is None else ():
        try:
            Game(document, count, params, "python")
        except SpecError as error:
            note = f" (with {count} players)"
            found += [
                d._replace(message=d.message + note * (d.code != "require"))
                for d in error.diagnostics
            ]
    return found


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"
