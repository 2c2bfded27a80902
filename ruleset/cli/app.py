"""Gathers the commands."""

from typing import Annotated

import typer

from ruleset.cli.commands.compare import compare
from ruleset.cli.commands.graph import graph
from ruleset.cli.commands.list_games import list_games
from ruleset.cli.commands.new import new
from ruleset.cli.commands.perft import perft
from ruleset.cli.commands.play import play
from ruleset.cli.commands.replay import replay
from ruleset.cli.commands.run import run
from ruleset.cli.commands.schema import schema
from ruleset.cli.commands.serve import serve
from ruleset.cli.commands.simulate import simulate
from ruleset.cli.commands.sweep import sweep
from ruleset.cli.commands.test import test
from ruleset.cli.commands.validate import validate
from ruleset.cli.usage import Command, Group

app = typer.Typer(
    cls=Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ruleset {version('ruleset-engine')}")
        raise typer.Exit


@app.callback()
def ruleset(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Play, check and measure board and card games written in YAML."""


PLAYING, MEASURING = (run, play, serve, replay), (simulate, compare, sweep, perft)
for command in (new, *PLAYING, validate, test, graph, *MEASURING, schema):
    app.command(cls=Command)(command)
app.command("list", cls=Command)(list_games)
