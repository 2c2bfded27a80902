"""`ruleset sweep`"""

from typing import Annotated

import typer

from ruleset.cli import lab as shared
from ruleset.cli import options
from ruleset.cli.options import EngineName


def sweep(
    spec: options.Spec,
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="NAME=VALUES",
            help="A param or `players`, with values such as `1,2,5..8`. Repeatable.",
        ),
    ],
    games: shared.Games = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: shared.Bots = None,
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
    """Bots play each combination of some params, and the spec's goals rank them."""
    from ruleset.lab.studies import sweep as study
    from ruleset.lab.studies.grid import PLAYERS, read_grid
    from ruleset.reports.comparisons import lay_out_sweep
    from ruleset.spec.load import files

    document, fixed = files.read(files.locate(spec)), options.read_settings(settings)
    varied = (pair for one in vary for pair in options.read_settings([one], "--vary").items())
    grid = read_grid(varied, [*fixed] if players is None else [*fixed, PLAYERS])
    base = study.Base(document, options.read_players(players), fixed, engine.value)
    outputs = shared.Outputs(html, csv, as_json, as_markdown).checked([document])
    sheet = outputs.sheet()
    again = shared.command("sweep", spec, vary=vary, players=players, set=settings)
    with shared.open_lab(jobs, scheduler, trainings) as lab:
        outcome = study.sweep(lab, base, grid, bots, seed, games, sheet, () if no_check else again)
    layout = lay_out_sweep(outcome.report) if outcome.report["cells"] else None
    outputs.show("sweep", outcome, layout, sheet)
