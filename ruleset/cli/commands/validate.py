"""`ruleset validate`"""

from pathlib import Path
from typing import Annotated

import typer

from ruleset.cli import lab as shared
from ruleset.cli import options, reporting
from ruleset.cli.options import EngineName
from ruleset.cli.reporting import FormatName
from ruleset.output import WORK


def validate(
    paths: reporting.Paths,
    strict: Annotated[bool, typer.Option("--strict", help="Warnings fail too.")] = False,
    format: reporting.Format = FormatName.text,
    playouts: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Random games for each spec. 0 plays none."),
    ] = None,
    players: Annotated[
        int | None, typer.Option(metavar="N", help="Check one number of players, not all.")
    ] = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    save: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help=f"For the games that show faults. The default is {WORK}."
        ),
    ] = None,
    words: Annotated[
        bool, typer.Option("--words", help="Note each thing that has no words for players.")
    ] = False,
    engine: options.Engine = EngineName.auto,
    jobs: shared.Jobs = None,
    watch: reporting.Watch = False,
    as_json: options.Json = False,
) -> None:
    """Find the mistakes in specs, by reading them and by playing them."""
    from ruleset.validate import check
    from ruleset.validate.suite.validating import validate_all

    wanted = check.Options(
        options.read_players(players),
        options.read_settings(settings),
        playouts,
        seed or 0,
        engine.value,
        jobs,
        words,
    )
    chosen = FormatName.json if as_json else format
    reporting.report(paths, lambda: validate_all(paths, wanted, save), chosen, strict, watch)
