"""Plays one version of a game many times, and reports how it is balanced."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ruleset.api import Game
from ruleset.bots import Bots
from ruleset.engine.compiled import CompiledGame
from ruleset.engine.seeds import given_or_fresh
from ruleset.lab.measure.catalogue import cards_of
from ruleset.lab.measure.report import about, bare_report, full_report
from ruleset.lab.run.batch import Lab
from ruleset.lab.run.sides import Side
from ruleset.lab.studies.bot_check import check_bots, checked
from ruleset.lab.studies.outcome import Outcome, PlayedBatch
from ruleset.lab.studies.skill import measure_skill
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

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
    command: Sequence[object] = (),
) -> Outcome:
    """Plays the bots' game. `bare` reports only wins, scores and length.

    `skill` plays more batches, to measure what a stronger bot gains. If `command` has the words
    that ran this study, the bots are checked against rivals.
    """
    game, seed = bots.game, given_or_fresh(seed)
    batch = lab.play([Side(bots)], seed, games, bare and not sheet, sheet)
    batches = [PlayedBatch(lambda: game, "", batch.tally)]
    measured = skill and batch.tally.games
    entries, sentences, tallies = measure_skill(lab, batch) if measured else ([], [], [])
    batches += (PlayedBatch(lambda: game, " for `--skill`", tally) for tally in tallies)
    if bare:
        report = bare_report(about(game, bots.names), batch.tally)
    else:
        report = full_report(about(game, bots.names), batch.tally, cards_of(game))
    if entries:
        report |= {"skill": entries, "findings": [*report["findings"], *sentences]}
    began = time.perf_counter()
    check = check_bots(lab, batch.plan.sides[0], batch.tally, seed, () if bare else command)
    batch.timing["check_seconds"] = time.perf_counter() - began
    report = checked(report, check)
    report = {"seed": seed, **report, "partial": bool(lab.stop), "timing": batch.timing}
    return Outcome(report, batches, lab.stop)


def grouped(game: Game, by: str) -> Game:
    """Returns the game with `by` as its `match_ups`. Raises `SpecError`.

    The bare name of a player's var stands for that var of `me`.
    """
    compiled = game.compiled
    by = f"me.{by.strip()}" if fold(by.strip()) in compiled.rules.world.player_fields else by
    settings = game.players, compiled.given_params, game.engine, Text.alone(by, "--by")
    return Game.of(CompiledGame(compiled.document, *settings))
