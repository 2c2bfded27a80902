"""The options that several commands share."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.diagnostics import printable, suggestion

if TYPE_CHECKING:
    from ruleset.api import Game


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
    typer.Option("--set", metavar="NAME=VALUE", help="Changes a param. Repeatable."),
]
Bots = Annotated[
    str,
    typer.Option(metavar="LIST", help="One bot for all seats, or one a seat with commas between."),
]
Engine = Annotated[EngineName, typer.Option(help="`auto` compiles natively when that pays.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def read_settings(settings: list[str] | None) -> dict[str, str]:
    values = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not (equals and name.strip()):
            raise typer.BadParameter(
                f"write NAME=VALUE, not `{printable(setting)}`", param_hint="--set"
            )
        values[name.strip()] = value
    return values


def load_game(
    spec: str, players: int | None, settings: list[str] | None, engine: EngineName
) -> "Game":
    from ruleset.api import load

    return load(spec, players, read_settings(settings), engine.value)


def check_bots(bots: str, players: int) -> None:
    from ruleset.bots import NAMES

    names = [name.strip() for name in bots.split(",")]
    for name in names:
        if name not in NAMES:
            hint = suggestion(name, NAMES, "the bots are")
            raise typer.BadParameter(
                f"there is no bot `{printable(name)}`{hint}", param_hint="--bots"
            )
    if len(names) not in (1, players):
        message = f"give one bot, or {players} for the {players} seats, not {len(names)}"
        raise typer.BadParameter(message, param_hint="--bots")
