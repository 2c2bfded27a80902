"""Tunes a spec to meet its goals, and reports the change."""

import time
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ruleset.api import Game
from ruleset.diagnostics import RulesetError, counted, listing, printable
from ruleset.engine.seeds import given_or_fresh
from ruleset.lab.goals.judging import Goal, read_goals
from ruleset.lab.measure import stats, titles
from ruleset.lab.measure.report import Report, finite
from ruleset.lab.run.batch import Lab
from ruleset.lab.studies.knobs import Knob, read_knobs
from ruleset.lab.studies.outcome import Outcome, PlayedBatch
from ruleset.lab.studies.sweep import Base
from ruleset.lab.studies.trials import Played, Trials
from ruleset.lab.studies.tuner import Tuner
from ruleset.language.syntax.parser import parse_goal
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.source import Text


class Search(NamedTuple):
    """What to search. `goals` take the place of the spec's, and `trials` limits the quick ones."""

    grid: Mapping[str, Sequence[Text]]
    goals: Sequence[str] = ()
    bots: str | None = None
    games: int | None = None
    trials: int | None = None


def tune(lab: Lab, base: Base, search: Search, seed: int | None) -> tuple[Outcome, Game | None]:
    """Returns the outcome, and the tuned game if it meets the goals. Raises `RulesetError`."""
    began, seed = time.perf_counter(), given_or_fresh(seed)
    trials = Trials(lab, base, _goals(base, search.goals), search.bots, search.games)
    if not trials.judges:
        advice = "add `goals` to it, or give one, as in --goal 'max(win_share) < 55%'"
        players = f" for {counted(trials.game.players, 'player')}" if base.players else ""
        raise RulesetError(printable(f"error: {trials.game.name} has no goals{players}; {advice}"))
    tuner = Tuner(trials, read_knobs(trials.game, search.grid, base.load), seed, search.trials)
    with lab.stoppable():
        tuner.run()
    report: Report = {
        "seed": seed,
        "name": trials.game.name,
        "set": trials.game.compiled.given_params,
    }
    report |= _report(tuner) | {"partial": bool(lab.stop)}
    report["timing"] = {"seconds": time.perf_counter() - began}
    batches = [
        PlayedBatch(partial(lambda side: side.game, tuner.before.sides[lineup]), "", tally)
        for lineup, tally in tuner.before.tallies.items()
    ]
    tuned = base.load(tuner.best.values) if report["best"]["goals_met"] else None
    return Outcome(report, batches, lab.stop), tuned


def _goals(base: Base, given: Sequence[str]) -> list[Goal]:
    if given:
        return [Goal(Text(text), parse_goal(Text.alone(text, "--goal").span)) for text in given]
    goals = read_goals(base.document, collector := ErrorCollector())
    collector.stop_on_errors()
    return goals


def _report(tuner: Tuner) -> Report:
    best, before, knobs = tuner.best, tuner.before, tuner.knobs
    is_allowed = all(knob.now in knob.values or knob.name in best.values for knob in knobs)
    is_met = bool(best.sides) and best.has_only("passed") and is_allowed
    tried = [(point, played) for point, played in tuner.tried.items() if played is not before]
    report = {
        "varied": [knob.name for knob in knobs],
        "before": _setting(knobs, before),
        "best": _setting(knobs, best) | {"goals_met": is_met, "is_confirmed": bool(best.sides)},
        "figures": [*_figures(tuner)] if before.is_sound and best.is_sound else [],
        "trials": [_setting(knobs, played) for _, played in tried if played.is_sound],
        "left_out": [titles.settings(played.values) for _, played in tried if not played.is_sound],
        "tried": len(tuner.tried),
        "settings": tuner.space.count,
        "trainings": max((len(side.trainings) for side in best.sides.values()), default=0),
    }
    return {"findings": [*_findings(report)] if before.is_sound else [], **report}


def _setting(knobs: Sequence[Knob], played: Played) -> Report:
    return {
        "values": {knob.name: played.values.get(knob.name, knob.now) for knob in knobs},
        "changes": [
            {"name": name, "title": title, "from": now, "to": played.values[name]}
            for name, title, _, now in knobs
            if name in played.values
        ],
        "goals": played.goals,
    }


def _figures(tuner: Tuner) -> Iterator[Report]:
    """Yields each figure that the goals read, before and after. It gives a match-up one way."""
    figures, sides = tuner.trials.figures, map(tuner.trials.sums, (tuner.before, tuner.best))
    for (lineup, key), before, best in zip(figures, *sides, strict=True):
        has_mirror = key[0] == "match_ups" and (lineup, (key[0], key[2], key[1])) in figures
        if before.y and best.y and not (has_mirror and str(key[1]) > str(key[2])):
            title = titles.title(key) if key[0] in titles.TITLES else titles.path(key)
            row = {
                "figure": titles.path(key),
                "title": title,
                "bots": [*lineup],
                "share": best.share,
            }
            yield row | {
                side: {"value": sums.value, "interval": finite(stats.interval(sums))}
                for side, sums in (("before", before), ("best", best))
            }


def _findings(report: Report) -> Iterator[str]:
    best = report["best"]
    changes = listing(
        f"{one['title']} from {titles.value(one['from'])} to {titles.value(one['to'])}"
        for one in best["changes"]
    )
    if best["goals_met"] and not changes:
        yield "The spec already meets every goal, so nothing needs to change."
    elif best["goals_met"]:
        retrained = ", with bots that were trained for it" if report["trainings"] else ""
        yield f"To meet every goal, change {changes}."
        yield f"That is the smallest change that was found. It held on fresh seeds{retrained}."
    elif not best["is_confirmed"]:
        yield f"The best so far is to change {changes}. It is not confirmed, and may be only luck."
    else:
        settings = counted(report["settings"], "setting")
        yield f"Nothing was found that meets the goals, among {report['tried']:,} of {settings}."
        closest = "The closest is " + (f"to change {changes}" if changes else "the spec as it is")
        missed = [goal for goal in best["goals"] if goal["verdict"] != "passed"]
        names = listing(dict.fromkeys(goal["goal"] for goal in missed))
        if any(goal["verdict"] == "failed" or goal["room"] < 0 for goal in missed):
            yield f"{closest}, which misses: {names}. Try wider ranges, or other things to vary."
        elif missed:
            yield f"{closest}. It may meet them, but these games cannot show that for: {names}."
    if left_out := report["left_out"]:
        count = counted(len(left_out), "setting")
        yield f"Left out for a fault or the spec's `require`: {count}, such as {left_out[0]}."
