"""Checks a spec's goals, for `validate` by reading them and for `test` by playing."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from interpreter.execute.runner import Engine
from ruleset.api import Game
from ruleset.bots import Bots
from ruleset.diagnostics import Diagnostic, counted, in_order
from ruleset.diagnostics.codes import Code
from ruleset.lab.goals.judging import Goal, Judge, read_goals
from ruleset.lab.measure import titles
from ruleset.lab.measure.report import Report
from ruleset.lab.measure.tally import Tally
from ruleset.lab.run.batch import Lab
from ruleset.lab.run.sides import Side
from ruleset.spec.load.document import Document
from ruleset.spec.model import params
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import fold


class Checked(NamedTuple):
    goals: list[Report]
    diagnostics: list[Diagnostic]


def _counts(goal: Goal, document: Document) -> range:
    return goal.players or params.player_counts(document.spec)[:1]


def goal_mistakes(document: Document, game: Game) -> list[Diagnostic]:
    """Checks the form of every goal, and the names in those for this number of players."""
    collector = ErrorCollector()
    for goal in read_goals(document, collector):
        if game.players in _counts(goal, document):
            with collector.attempt():
                collector.warnings += Judge(goal, game, goal.lineup(game)).warnings
    return [*collector.errors, *collector.warnings]


def check_goals(
    lab: Lab,
    document: Document,
    given: Mapping[str, object],
    engine: Engine,
    only: str,
    seed: int,
    games: int | None,
) -> Checked:
    """Plays and judges the goals whose names contain `only`. Raises `SpecError`.

    Goals with the same players, bots and number of games share one batch.
    """
    collector = ErrorCollector()
    wanted = fold(only).casefold()
    goals = [
        goal for goal in read_goals(document, collector) if wanted in fold(goal.name).casefold()
    ]
    loaded: dict[int, Game] = {}
    batches: dict[tuple[tuple[str, ...], int | None], list[Judge]] = {}
    for goal, count in ((one, count) for one in goals for count in _counts(one, document)):
        with collector.attempt():
            if count not in loaded:
                loaded[count] = Game(document, count, given, engine)
            judge = Judge(goal, loaded[count], goal.lineup(loaded[count]))
            batches.setdefault((judge.bots, games or goal.games), []).append(judge)
    collector.stop_on_errors()
    warnings = (found for judges in batches.values() for one in judges for found in one.warnings)
    checked = Checked([], in_order(warnings))
    for (bots, size), judges in batches.items():
        side = Side(Bots(loaded[len(bots)], bots))
        tally = lab.play([side], seed, size, doing=f"{side.game.name}: {judges[0].goal.name}").tally
        if lab.stop:
            raise lab.stop
        for judge in judges:
            judged = judge.judge(tally) if not tally.failed else None
            verdict = judged or {"goal": str(judge.goal.name), "verdict": "failed"}
            checked.goals.append({"file": document.name, "players": len(bots), **verdict})
            checked.diagnostics.extend(_diagnostics(judge, judged, tally))
    return checked._replace(diagnostics=_merged_by_place(checked.diagnostics))


def _diagnostics(judge: Judge, judged: Report | None, tally: Tally) -> Iterator[Diagnostic]:
    goal, total = judge.goal, tally.games + tally.failed
    batch = f"{counted(total, 'game')} of {titles.lineup(judge.bots)}"
    batch += f" with {counted(len(judge.bots), 'player')}"
    if judged is None:
        seed, bots, fault = tally.failures[0]
        yield goal.condition.span.diagnostic(
            Code.GOAL,
            f"{goal.name}: {tally.failed:,} of {batch} failed, as does --seed {seed} --bots "
            f"{','.join(bots)}: {fault.message} ({fault.place})",
        )
        return
    figures = ", ".join(
        f"`{one['figure']}` is {titles.estimate(one['value'], one['interval'], one['share'])}"
        if one["value"] is not None
        else f"`{one['figure']}` never came up"
        for one in judged["measured"]
    )
    if judged["verdict"] == "failed":
        message = f"{goal.name}: this does not hold in {batch}: {figures}"
        yield goal.condition.span.diagnostic(Code.GOAL, message)
    elif judged["verdict"] == "unclear":
        needed = f"; about {judged['games_needed']:,} would" if judged["games_needed"] else ""
        message = f"{goal.name}: too few games to tell{needed}. In {batch}, {figures}"
        yield goal.condition.span.warning(Code.TOO_FEW_GAMES, message)


def _merged_by_place(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Joins the reports of a goal that fails for several numbers of players.

    Otherwise only the first would be shown, since a place has one diagnostic of each code.
    """
    joined: dict[object, Diagnostic] = {}
    for found in diagnostics:
        first = joined.get(found.key)
        joined[found.key] = first.adding(f"; {found.message}") if first else found
    return list(joined.values())
