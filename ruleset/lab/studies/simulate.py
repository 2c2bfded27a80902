"""Plays one version of a game many times, and reports how it is balanced."""

from typing import TYPE_CHECKING

from ruleset.bots import Bots
from ruleset.engine.seeds import given_or_fresh
from ruleset.lab.measure.report import about, bare_report, full_report
from ruleset.lab.run.batch import Lab
from ruleset.lab.run.sides import Side
from ruleset.lab.studies.outcome import Outcome, PlayedBatch
from ruleset.lab.studies.skill import measure_skill

if TYPE_CHECKING:
    from ruleset.lab.measure.sheet import Sheet


def simulate(
    lab: Lab,
    bots: Bots,
    seed: int | None,
    games: int | None,
    sheet: "Sheet | None" = None,
    bare: bool = False,
    skill: bool = False,
) -> Outcome:
    """Plays the bots' game. `bare` reports only wins, scores and length.

    `skill` plays more batches, to measure what a stronger bot gains.
    """
    game, seed = bots.game, given_or_fresh(seed)
    batch = lab.play([Side(bots)], seed, games, bare and not sheet, sheet)
    batches = [PlayedBatch(lambda: game, "", batch.tally)]
    measured = skill and batch.tally.games
    entries, sentences, tallies = measure_skill(lab, batch) if measured else ([], [], [])
    batches += (PlayedBatch(lambda: game, " for `--skill`", tally) for tally in tallies)
    report = (bare_report if bare else full_report)(about(game, bots.names), batch.tally)
    if entries:
        report |= {"skill": entries, "findings": [*report["findings"], *sentences]}
    report = {"seed": seed, **report, "partial": bool(lab.stop), "timing": batch.timing}
    return Outcome(report, batches, lab.stop)
