"""Gathers the commands into one Typer application."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from ruleset.cli.typer_classes import Command, Group

# In the order of the help. Each is the function of that name in `commands/NAME.py`.
COMMANDS = (
    "new",
    *("run", "play", "serve", "replay"),
    *("validate", "test", "debug", "graph"),
    "train",
    *("simulate", "compare", "sweep", "cards", "tournament", "tune", "perft"),
    *("rules", "print", "export"),
    *("lsp", "schema"),
    "list",
)
# These commands have names that would hide built-ins of Python.
PYTHON_NAMES = {"list": "list_games", "print": "print_kit"}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ruleset {version('ruleset-engine')}")
        raise typer.Exit


def ruleset(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Play, check and measure board and card games written in YAML."""


def app_for(arguments: Sequence[str]) -> typer.Typer:
    """Builds the application. If the arguments begin with a command, only that one is loaded."""
    app = typer.Typer(
        cls=Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    app.callback()(ruleset)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        python_name = PYTHON_NAMES.get(name, name)
        module = import_module(f"ruleset.cli.commands.{python_name}")
        app.command(name, cls=Command)(getattr(module, python_name))
    return app
