"""The options and the steps that `rules`, `print` and `export` share."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.cli import options
from ruleset.diagnostics import Diagnostic, in_order
from ruleset.usage import OptionError

if TYPE_CHECKING:
    from ruleset.play.loaded_game import LoadedGame
    from ruleset.spec.load.document import Document

MOST_BLEED = 5


class PaperName(StrEnum):
    a4 = "a4"
    letter = "letter"


class CardSizeName(StrEnum):
    poker = "poker"
    bridge = "bridge"
    mini = "mini"
    tarot = "tarot"
    square = "square"


Paper = Annotated[PaperName, typer.Option(case_sensitive=False, help="The size of the pages.")]
CardSize = Annotated[
    CardSizeName | None,
    typer.Option(
        case_sensitive=False, help="The size of every card. The default is the look's, or poker."
    ),
]
Bleed = Annotated[
    float,
    typer.Option(metavar="MM", help="How far a card's colour runs past each cut."),
]
LowInk = Annotated[
    bool, typer.Option("--low-ink", help="Draw outlines in place of filled colours.")
]
Players = Annotated[
    int | None, typer.Option(metavar="N", help="How many play. The default is the most allowed.")
]


def load(
    document: "Document", players: int | None, settings: list[str] | None, lang: str, most: bool
) -> "LoadedGame":
    """With `most`, the default number of players is the largest that the params allow."""
    from ruleset.language.rules import allowed_counts
    from ruleset.play.loaded_game import LoadedGame
    from ruleset.show.words import words_from_option

    params = options.read_settings(settings)
    game = options.compile_game(document, options.read_players(players), params, "python")
    if most and players is None:
        largest = allowed_counts(document.spec, params)[-1]
        if largest != game.players:
            game = options.compile_game(document, largest, params, "python")
    return LoadedGame(words_from_option(game, lang))


def missing_words(loaded: "LoadedGame") -> list[Diagnostic]:
    """Returns the notes about what players would meet with no words."""
    from ruleset.validate.output.silence import is_silenced
    from ruleset.validate.static.wording import wording_notes

    document = loaded.game.compiled.document
    return [note for note in wording_notes(loaded.look, False) if not is_silenced(document, note)]


def check_bleed(bleed: float) -> None:
    if not 0 <= bleed <= MOST_BLEED:
        raise OptionError(f"it must be from 0 to {MOST_BLEED} millimetres", "--bleed")


def spec_path(document: "Document") -> Path:
    return Path(document.sources[0].file)


def warn(found: Iterable[Diagnostic]) -> list[dict[str, object]]:
    """Prints each warning and note once, to standard error. Returns the warnings, for JSON."""
    warnings = in_order(found)
    for one in warnings:
        print(one, file=sys.stderr)
    warnings = [one for one in warnings if one.severity != "note"]
    keys = ("file", "line", "column", "code", "message")
    return [{key: getattr(one, key) for key in keys} for one in warnings]
