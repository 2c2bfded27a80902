"""`ruleset new`"""

from pathlib import Path
from typing import Annotated

import typer

from ruleset.diagnostics import printable
from ruleset.shell import command_line
from ruleset.usage import OptionError


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The game's name, or a file's.")],
    cards: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Build it around this CSV, .xlsx or .ods card list."),
    ] = None,
    sheet: Annotated[
        list[str] | None,
        typer.Option(metavar="TAB", help="The workbook's tab to read. Repeat it for several."),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The code page of a CSV file, such as windows-1252."),
    ] = None,
) -> None:
    """Write a small, whole game to start from."""
    if cards:
        from ruleset.starter.from_cards import write_from_cards

        path, remarks, warnings = write_from_cards(name, cards, sheet or [], encoding)
        print(*map(printable, remarks), *warnings, sep="\n")
    elif sheet or encoding:
        raise OptionError("this needs `--cards`", "--sheet" if sheet else "--encoding")
    else:
        from ruleset.starter import write_starter

        path = write_starter(name)
    print(f"Wrote {path}. Try:")
    for command in ("run", "validate", "test"):
        print(f"  {command_line('ruleset', command, path)}")
