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
    skill: Annotated[
        bool, typer.Option("--skill", help="Also measure what a stronger bot gains.")
    ] = False,
    bare: Annotated[
        bool, typer.Option("--bare", help="Only wins, scores and length, at full speed.")
    ] = False,
    html: shared.Html = None,
    csv: shared.Csv = None,
    as_markdown: shared.Markdown = False,
    as_json: options.Json = False,
    engine: options.Engine = EngineName.auto,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Bots play many games, and the report says how the game is balanced."""
    from ruleset.engine.seeds import fresh_seed
    from ruleset.lab.measure.report import about, bare_report, full_report
    from ruleset.lab.run.batch import USUAL_BOTS
    from ruleset.lab.run.sides import Side
    from ruleset.reports.tables import lay_out

    if bare and (skill or html):
        message = f"it collects too little for `{'--skill' if skill else '--html'}`"
        raise typer.BadParameter(message, param_hint="--bare")
    game = options.load_game(spec, players, settings, engine)
    side = Side(options.load_bots(game, USUAL_BOTS if bots is None else bots))
    outputs = shared.Outputs(html, csv, as_json, as_markdown).checked([game.compiled.document])
    seed, sheet = fresh_seed() if seed is None else seed, outputs.sheet()
    with shared.open_lab(jobs, scheduler) as lab:
        batch = lab.play([side], seed, games, bare and not sheet, sheet)
        if skill and batch.tally.games:
            from ruleset.lab.studies.skill import measure_skill

            rungs, sentences, others = measure_skill(lab, batch)
        else:
            rungs, sentences, others = [], [], []
    report = (bare_report if bare else full_report)(about(game, side.bots.names), batch.tally)
    if rungs:
        report |= {"skill": rungs, "findings": [*report["findings"], *sentences]}
    report = {"seed": seed, **report, "partial": bool(lab.stop), "timing": batch.timing}
    outputs.show("simulate", report, lay_out(report) if batch.tally.games else None, sheet)
    for_skill = [(lambda: game, " for `--skill`", tally) for tally in others]
    shared.finish(lab, [(lambda: game, "", batch.tally), *for_skill])
