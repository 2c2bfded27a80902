"""`ruleset debug`"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.cli import options
from ruleset.usage import OptionError

if TYPE_CHECKING:
    from ruleset.saves.format import SavedGame


def debug(
    file: Annotated[str, typer.Argument(metavar="SPEC|SAVE", help="A spec, or a saved game.")],
    spec: Annotated[
        str | None,
        typer.Option("--spec", metavar="SPEC", help="Play a saved game's moves by these rules."),
    ] = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: options.Bots = "random",
    lang: options.Lang = "en",
) -> None:
    """Step through a game, and ask why a move is illegal or a value is what it is."""
    from ruleset.bots.lineup import bots_from_option
    from ruleset.debug.commands import Debugger
    from ruleset.debug.recording import TracedGame
    from ruleset.debug.timeline import Timeline
    from ruleset.show.words import words_from_option

    saved, params = _saved_game(file), dict[str, object](options.read_settings(settings))
    for option, value in (
        {"--players": players, "--seed": seed} if saved else {"--spec": spec}
    ).items():
        if value is not None:
            raise OptionError(
                f"it does not go with {'a saved game' if saved else 'a spec'}", option
            )
    name = spec or (saved.spec[0].name if saved else file)
    document = saved.document() if saved and not spec else options.read_spec(name)
    if saved:
        params = {**{key: saved.params[key] for key in saved.set}, **params}
    count = saved.players if saved else options.read_players(players)
    plain = options.compile_game(document, count, params, "python")
    traced = TracedGame(document, plain.players, params)
    lineup = bots_from_option(traced.game, bots)
    if saved:
        timeline = Timeline(traced, saved.seed, saved.moves, lambda state: None)
    else:
        timeline = Timeline(
            traced, 1 if seed is None else seed, [], lambda s: str(lineup.choose(s))
        )
    words = words_from_option(timeline.game, lang)
    if not Debugger(timeline, words, Path(name) if os.path.isfile(name) else None).run():
        raise typer.Exit(1)


def _saved_game(file: str) -> "SavedGame | None":
    """A spec can be JSON too, so a saved game is known by the name of its format."""
    from ruleset.saves import format
    from ruleset.spec.load import files

    if not os.path.isfile(file) or file.lower().endswith(files.YAML):
        return None
    is_saved = format.FORMAT.encode() in files.read_bytes(Path(file), format.MAX_BYTES).replace(
        b"\0", b""
    )
    return format.read(Path(file))[0] if is_saved else None
