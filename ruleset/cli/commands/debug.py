"""`ruleset debug`"""

import os
from pathlib import Path
from typing import Annotated

import typer

from ruleset.cli import options
from ruleset.usage import OptionError


def debug(
    file: Annotated[str, typer.Argument(metavar="SPEC|SAVE", help="A spec, or a saved game.")],
    spec: Annotated[
        str | None,
        typer.Option("--spec", metavar="SPEC", help="Play a saved game's moves by these rules."),
    ] = None,
    test: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help="Debug the spec's first test with these in its name."),
    ] = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: options.Bots = "random",
    lang: options.Lang = "en",
) -> None:
    """Step through a game, and ask why a move is illegal or a value is what it is."""
    from ruleset.debug import opening
    from ruleset.debug.commands import Debugger
    from ruleset.debug.recording import TracedGame
    from ruleset.play.autosave import is_saved_game
    from ruleset.saves import format
    from ruleset.show.words import words_from_option

    saved = format.read(Path(file))[0] if is_saved_game(file) else None
    params = dict[str, object](options.read_settings(settings))
    unfit: dict[str, object] = {"--test": test} if saved else {"--spec": spec}
    unfit |= {"--players": players, "--seed": seed} if saved or test is not None else {}
    for option in (option for option, value in unfit.items() if value is not None):
        what = "a saved game" if saved else "a spec" if test is None else "a test"
        raise OptionError(f"it does not go with {what}", option)
    name = spec or (saved.spec[0].name if saved else file)
    document = saved.document() if saved and not spec else options.read_spec(name)
    if saved:
        params = {**{key: saved.params[key] for key in saved.set}, **params}
    count = saved.players if saved else options.read_players(players)
    # Compiling once without tracing reports a spec's mistakes as every other command does.
    count = options.compile_game(document, count, params, "python").players
    if test is not None:
        timeline = opening.of_test(document, params, test)
    elif saved:
        timeline = opening.of_saved_game(TracedGame(document, count, params), saved)
    else:
        traced = TracedGame(document, count, params)
        timeline = opening.of_new_game(traced, 1 if seed is None else seed, bots)
    words = words_from_option(timeline.game, lang)
    if not Debugger(timeline, words, Path(name) if os.path.isfile(name) else None).run():
        raise typer.Exit(1)
