"""`ruleset simulate`"""

from typing import Annotated

import typer

from ruleset.cli import lab as shared
from ruleset.cli import options
from ruleset.cli.options import EngineName


def simulate(
    spec: options.Spec,
    games: shared.Games = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: shared.Bots = None,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="EXPR", help="Each player's deck or faction, such as `me.side`, for match-ups."
        ),
    ] = None,
    skill: Annotated[
        bool, typer.Option("--skill", help="Also measure what a stronger bot gains.")
    ] = False,
    bare: Annotated[
        bool, typer.Option("--bare", help="Only wins, scores and length, at full speed.")
    ] = False,
    trainings: shared.Trainings = None,
    no_check: shared.NoCheck = False,
    html: shared.Html = None,
    csv: shared.Csv = None,
    as_markdown: shared.Markdown = False,
    as_json: options.Json = False,
    engine: options.Engine = EngineName.auto,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Bots play many games, and the report says how the game is balanced."""
    from ruleset.lab.studies import simulate as study
    from ruleset.reports.tables import lay_out

    for option, is_given in {"--skill": skill, "--html": html, "--by": by is not None}.items():
        if bare and is_given:
            raise typer.BadParameter(f"it collects too little for `{option}`", param_hint="--bare")
    game = options.load_game(spec, players, settings, engine)
    if by is not None:
        game = study.grouped(game, by)
    again = shared.command("simulate", spec, players=players, set=settings, by=by)
    lineup = shared.load_bots(game, bots)
    outputs = shared.Outputs(html, csv, as_json, as_markdown).checked([game.compiled.document])
    sheet = outputs.sheet()
    with shared.open_lab(jobs, scheduler, trainings) as lab:
        outcome = study.simulate(
            lab, lineup, seed, games, sheet, bare, skill, () if no_check else again
        )
    outputs.show("simulate", outcome, lay_out(outcome.report) if outcome.games else None, sheet)
