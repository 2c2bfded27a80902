"""Declares the options that `play` and `serve` share."""

from pathlib import Path
from typing import Annotated

import typer

from ruleset.cli import options

Spec = Annotated[
    str, typer.Argument(metavar="SPEC", help="A YAML file, a bundled game's name, or a saved game.")
]
Saved = Annotated[
    Path | None,
    typer.Argument(metavar="SAVED", help="The game for `--resume`.", show_default=False),
]
Seats = Annotated[
    str | None,
    typer.Option(
        "--bots",
        metavar="LIST",
        help=f"`human`, {options.BOTS} The default is a person as P1, and `mcts` for the rest.",
    ),
]
Save = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Save here after each move, not in .ruleset/games."),
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Go on with SAVED, or else the spec's latest game.")
]
Lang = Annotated[
    str | None,
    typer.Option(metavar="CODE", help=f"{options.LANGUAGES} A resumed game keeps its own."),
]
Sandbox = Annotated[
    bool, typer.Option("--sandbox", help="Allow undo across draws, rolls and reveals.")
]
