"""`ruleset new`"""

from typing import Annotated

import typer

from ruleset.shell import command_line


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The game's name, or a file's.")],
) -> None:
    """Write a small, whole game to start from."""
    from ruleset.starter import write_starter

    path = write_starter(name)
    print(f"Wrote {path}. Try:")
    for command in ("run", "validate", "test"):
        print(f"  {command_line('ruleset', command, path)}")
