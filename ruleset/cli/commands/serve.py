"""`ruleset serve`"""

import math
from typing import Annotated

import typer

from ruleset.cli import match_options, options
from ruleset.cli.options import EngineName
from ruleset.serve.defaults import USUAL_PORT


def serve(
    spec: match_options.Spec,
    saved: match_options.Saved = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: match_options.Seats = None,
    resume: match_options.Resume = False,
    sandbox: match_options.Sandbox = False,
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=65535,
            help=f"The default is {USUAL_PORT}, or a resumed game's own, if that is free.",
        ),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Listen here. `0.0.0.0` lets other devices in."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name that browsers may use for it. Repeatable."),
    ] = None,
    pause: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, max=60, help="The least that a bot waits.")
    ] = 0.6,
    engine: options.Engine = EngineName.auto,
    save: match_options.Save = None,
    lang: match_options.Lang = None,
) -> None:
    """Play at a table in the browser, or step through a saved game."""
    from ruleset.play.session import MatchOptions
    from ruleset.serve import start

    if math.isnan(pause):
        raise typer.BadParameter("give a number of seconds", param_hint="--pause")
    wanted = MatchOptions(
        spec=spec,
        saved=saved,
        resume=resume,
        players=players,
        seed=seed,
        params=options.read_settings(settings),
        bots=bots,
        sandbox=sandbox,
        engine=engine.value,
        save=save,
        language=lang,
        compile_game=options.compile_game,
    )
    start.serve(wanted, host, port, allow_host, pause)
