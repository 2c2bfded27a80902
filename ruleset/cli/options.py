"""Declares the options that several commands share, and loads the game that they name."""

import os
import sys
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.diagnostics import SpecError, printable

if TYPE_CHECKING:
    from interpreter.execute.runner import Engine as RunnerEngine
    from ruleset.api import Game
    from ruleset.spec.load.document import Document
    from ruleset.spec.text.source import Text


class EngineName(StrEnum):
    auto = "auto"
    python = "python"
    native = "native"


Spec = Annotated[str, typer.Argument(metavar="SPEC", help="A YAML file, or a bundled game's name.")]
Players = Annotated[
    int | None, typer.Option(metavar="N", help="How many play. The default is the fewest allowed.")
]
Seed = Annotated[
    int | None,
    typer.Option(
        metavar="S", min=0, max=2**64 - 1, help="Fixes all chance, to get the same again."
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="Changes a param, or with `ID.ATTR` an item. Repeatable.",
    ),
]
BOTS = (
    "`random`, `greedy`, `mcts`, `mcts:N`, `trained`, `trained:N`, a strategy of the spec or "
    "`package.module:Class`: one for all seats, or one a seat with commas between."
)
Bots = Annotated[str, typer.Option(metavar="LIST", help=BOTS)]
Engine = Annotated[EngineName, typer.Option(help="`auto` compiles natively when that pays.")]
Save = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save the game, for `ruleset replay`.")
]
LANGUAGES = "`fa` for Persian, or a language of the spec's `text`."
Lang = Annotated[str, typer.Option(metavar="CODE", help=LANGUAGES)]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def read_settings(settings: list[str] | None, option: str = "--set") -> dict[str, "Text"]:
    """Reads `NAME=VALUE` options. Each name and value keeps its place, for errors."""
    from ruleset.spec.text.source import Source, Text

    values: dict[str, Text] = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not (equals and name.strip()):
            raise typer.BadParameter(
                f"write NAME=VALUE, not `{printable(setting)}`", param_hint=option
            )
        source = Source(option, setting)
        key = Text.at(name.strip(), source, 0, len(name))
        values[key] = Text.at(value, source, len(name) + 1, len(setting))
    return values


def read_players(players: int | None) -> "Text | None":
    from ruleset.spec.text.source import Text

    return None if players is None else Text.alone(str(players), "--players")


def read_spec(name: str) -> "Document":
    """Reads a file, a bundled game, or a file at a git revision, such as `HEAD~2:game.yaml`."""
    from ruleset.spec.load import files

    revision, _, path = name.partition(":")
    is_drive = sys.platform == "win32" and len(revision) == 1
    if revision and path and not (is_drive or os.path.exists(name)):
        from ruleset.spec.load.revisions import read_at

        return read_at(Path(path), revision)
    return files.read(files.locate(name))


def load_game(
    spec: str, players: int | None, settings: list[str] | None, engine: EngineName
) -> "Game":
    document, params = read_spec(spec), read_settings(settings)
    return compile_game(document, read_players(players), params, engine.value)


def compile_game(
    document: "Document",
    players: "int | Text | None",
    params: Mapping[str, object],
    engine: "RunnerEngine",
) -> "Game":
    """Compiles a game. If that fails, the errors also name the option or rename behind them."""
    from ruleset.api import Game

    try:
        return Game(document, players, params, engine)
    except SpecError as error:
        from ruleset.validate.settings import blame_options
        from ruleset.validate.static.renames import blame_declarations

        found = blame_options(document, players, params, error.diagnostics)
        raise SpecError(blame_declarations(document, found)) from None
