"""The options that several commands share."""

import os
import sys
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.diagnostics import SpecError, listing, printable

if TYPE_CHECKING:
    from ruleset.api import Game
    from ruleset.bots import Bots as Lineup
    from ruleset.show.words import Words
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
    typer.Option("--set", metavar="NAME=VALUE", help="Changes a param. Repeatable."),
]
BOTS = (
    "`random`, `greedy`, `mcts`, `mcts:N` or `package.module:Class`: one for all seats, "
    "or one a seat with commas between."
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
    """Each name and value knows its place in the option, so that an error can point there."""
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
    return compile_game(document, read_players(players), params, engine)


def compile_game(
    document: "Document",
    players: "int | Text | None",
    params: Mapping[str, object],
    engine: EngineName,
) -> "Game":
    from ruleset.api import Game

    try:
        return Game(document, players, params, engine.value)
    except SpecError as error:
        from ruleset.validate.settings import blame_options
        from ruleset.validate.static.renames import blame_declarations

        found = blame_options(document, players, params, error.diagnostics)
        raise SpecError(blame_declarations(document, found)) from None


def check_output(path: Path | None, option: str) -> Path | None:
    """The file to write, which for a link is the one that it leads to."""
    from ruleset.output import why_unwritable

    if path and (cause := why_unwritable(path)):
        raise typer.BadParameter(printable(f"{path} cannot be written: {cause}"), param_hint=option)
    return Path(os.path.realpath(path)) if path and os.path.islink(path) else path


def check_save(path: Path | None) -> Path | None:
    from ruleset.spec.load.files import SHEETS, YAML

    path = check_output(path, "--save")
    if path and path.suffix.lower() in YAML + SHEETS:
        message = "a saved game is JSON, and must not take the place of a spec; try `game.json`"
        raise typer.BadParameter(message, param_hint="--save")
    return path


def load_words(game: "Game", language: str) -> "Words":
    from ruleset.show.words import ENGLISH, Words, languages

    known = languages(game)
    language = next((one for one in known if one.lower() == language.lower()), language)
    if language not in known:
        hint = f"; choose from {listing(known)}"
        raise typer.BadParameter(
            printable(f"there are no words in `{language}`{hint}"), param_hint="--lang"
        )
    words = Words(game, language)
    if language != ENGLISH and not words.translated and game.name.isascii():
        note = f"note: {game.name} has no `text.{language}`, so its own words stay as they are"
        print(printable(note), file=sys.stderr)
    return words


def load_bots(game: "Game", bots: str) -> "Lineup":
    from ruleset.bots import BotError
    from ruleset.bots import Bots as Lineup

    try:
        return Lineup(game, bots)
    except BotError as error:
        raise typer.BadParameter(str(error), param_hint="--bots") from None
