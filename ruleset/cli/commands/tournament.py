"""`ruleset tournament`"""

from typing import Annotated

import typer

from ruleset.cli import lab as shared
from ruleset.cli import options
from ruleset.cli.options import EngineName

Bots = Annotated[
    str | None,
    typer.Option(
        metavar="LIST",
        help="Two or more bots or strategies, with commas between. The default is the spec's "
        "strategies, `greedy`, `mcts:100` and `trained`.",
    ),
]
Games = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        max=10**12,
        help="How many games each pairing plays. The default takes about 40 s in all on two cores.",
    ),
]


def tournament(
    spec: options.Spec,
    bots: Bots = None,
    games: Games = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    trainings: shared.Trainings = None,
    html: shared.Html = None,
    as_markdown: shared.Markdown = False,
    as_json: options.Json = False,
    engine: options.Engine = EngineName.auto,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Bots and strategies play each other, to show whether one of them is best."""
    from ruleset.lab.studies import tournament as study
    from ruleset.reports.tournaments import lay_out_tournament

    game = options.load_game(spec, players, settings, engine)
    entrants = study.entrants_of(game, bots)
    outputs = shared.Outputs(html, None, as_json, as_markdown).checked([game.compiled.document])
    with shared.open_lab(jobs, scheduler, trainings) as lab:
        outcome = study.tournament(lab, game, entrants, seed, games)
    outputs.show(
        "tournament", outcome, lay_out_tournament(outcome.report) if outcome.games else None
    )
