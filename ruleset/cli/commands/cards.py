"""`ruleset cards`"""

from pathlib import Path
from typing import Annotated

import typer

from ruleset.cli import lab as shared
from ruleset.cli import options
from ruleset.cli.options import EngineName

Games = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        max=10**12,
        help="How many games. The default takes about 30 s on two cores, and is 50,000 at most.",
    ),
]
Bots = Annotated[
    str | None, typer.Option(metavar="LIST", help=f"{options.BOTS} The default is `trained`.")
]
Cost = Annotated[
    str | None,
    typer.Option(metavar="ATTR", help="The attr that is a card's cost. The default is from `pay`."),
]
Actions = Annotated[
    list[str] | None,
    typer.Option(
        "--action",
        metavar="NAME",
        help="An action that uses the card that it picks, if the guess is wrong. Repeatable.",
    ),
]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each card.")]


def cards(
    spec: options.Spec,
    games: Games = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: Bots = None,
    cost: Cost = None,
    actions: Actions = None,
    trainings: shared.Trainings = None,
    html: shared.Html = None,
    csv: Csv = None,
    as_markdown: shared.Markdown = False,
    as_json: options.Json = False,
    engine: options.Engine = EngineName.auto,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Measures what each card does to the chance of winning, and names those out of line."""
    from ruleset.lab.run.sides import Side
    from ruleset.lab.studies import cards as study
    from ruleset.reports.card_worth import card_sheet, lay_out_cards

    game = options.load_game(spec, players, settings, engine)
    question = study.question_for(game, cost, actions or ())
    lineup = shared.load_bots(game, study.USUAL_BOTS if bots is None else bots)
    outputs = shared.Outputs(html, csv, as_json, as_markdown).checked([game.compiled.document])
    with shared.open_lab(jobs, scheduler, trainings) as lab:
        outcome = study.cards(lab, Side(lineup), question, seed, games)
    layout = lay_out_cards(outcome.report) if outcome.games else None
    outputs.show("cards", outcome, layout, rows=card_sheet(outcome.report) if layout else "")
