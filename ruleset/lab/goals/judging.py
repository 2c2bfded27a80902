"""Reads a spec's goals, and judges them by a batch."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ruleset.api import Game
from ruleset.bots.lineup import Bots, strategies_of
from ruleset.bots.names import BotError, read_names
from ruleset.diagnostics.codes import Code
from ruleset.lab.goals.bounds import Bounds, Evaluator, Truth
from ruleset.lab.measure.catalogue import legend_of
from ruleset.lab.measure.report import PICTURES, Report, finite
from ruleset.lab.measure.tally import Key, Sums, Tally, nested
from ruleset.lab.run.batch import USUAL_BOTS
from ruleset.language.syntax.parser import Syntax, parse_goal
from ruleset.spec.load.document import Document
from ruleset.spec.model import params
from ruleset.spec.model.goals import written_goals
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.source import Text

MOST_TIMES = 2**14  # the largest multiple of the games that `games_needed` considers


class Goal(NamedTuple):
    name: Text
    condition: Syntax
    bots: Text | None = None
    games: int | None = None
    players: range | None = None

    def lineup(self, game: Game) -> tuple[str, ...]:
        """Returns the goal's bots, by seat. Raises `SpecError`."""
        if self.bots is None:
            return (USUAL_BOTS,) * game.players
        try:
            names = read_names(self.bots, game.players, strategies_of(game))
            if any(name.kind == "own" for name in names):
                raise BotError("a spec cannot run Python, so a goal cannot use your own bot")
            if any(name.file for name in names):
                Bots(game, self.bots)  # it reads the files
        except BotError as error:
            raise self.bots.error(Code.GOAL, str(error)) from None
        return tuple(name.text for name in names)


def read_goals(document: Document, collector: ErrorCollector) -> list[Goal]:
    goals, spec = [], document.spec
    for name, goal in written_goals(spec, collector).items():
        with collector.attempt():
            bots = goal.bots[0].renamed(",".join(goal.bots)) if goal.bots else None
            players = goal.players and params.counts_within(spec, goal.players)
            goals.append(
                Goal(name, parse_goal(goal.expect.span), bots, goal.games, players or None)
            )
    return goals


class Judge:
    """Judges one goal in one game. Making it checks the goal, and raises `SpecError`."""

    def __init__(self, goal: Goal, game: Game, bots: tuple[str, ...]) -> None:
        from ruleset.lab.measure.figures import blank_figures

        self.goal, self.bots = goal, bots
        figures = blank_figures(legend_of(game, False), bots)
        names = nested({key: key for key in figures if key[0] not in PICTURES})
        numbers = {name: value for name, value in game.params.items() if isinstance(value, int)}
        names["players"] = list(range(game.players))
        # As in the rules, the spec's own names come first, so that a new figure breaks no goal.
        self._names: dict[str, Any] = names | numbers | names.get("metrics", {})

        def anything(key: Key) -> Bounds:
            share = figures[key].share
            return Bounds(0, math.nan, 1, True) if share else Bounds(-math.inf, math.nan, math.inf)

        checker = Evaluator(self._names, anything)
        checker.truth(goal.condition)
        if not checker.used:
            raise goal.condition.span.error(
                Code.GOAL, "this reads no figure, so no game can change it"
            )
        self.used, self._limits = list(checker.used), checker.limits
        self.warnings = checker.warnings

    def judge(self, tally: Tally) -> Report:
        """Returns the goal's verdict, with its figures and how many games would settle it.

        The intervals have a Bonferroni correction, so that all of them hold together 95 times in
        100.
        """
        from ruleset.lab.measure import stats

        truth, measured = self._evaluate(tally.figures)
        needed, times = None, 2
        while truth.holds is None and not needed and times <= MOST_TIMES:
            more = {key: tally.figures[key].times(times) for key in self.used}
            if self._evaluate(more)[0].holds is not None:
                needed = stats.roughly(2 * times * tally.games)  # doubled, for a margin
            times *= 2
        return {
            "goal": str(self.goal.name),
            "verdict": {True: "passed", False: "failed", None: "unclear"}[truth.holds],
            "room": truth.room,
            "bots": list(self.bots),
            "games": tally.games,
            "games_needed": needed,
            "measured": [
                {
                    "figure": words,
                    "value": finite([value])[0],
                    "interval": finite((low, high)),
                    "share": share,
                    "limits": [
                        limit for limit in self._limits.get(words, ()) if math.isfinite(limit)
                    ],
                }
                for words, (low, value, high, share) in measured.items()
            ],
        }

    def slack(self, figure: Callable[[Key], Bounds], params: Mapping[str, object]) -> float:
        """Returns `Truth.slack` for figures that are only forecast, with some params changed."""
        numbers = {n: v for n, v in params.items() if isinstance(self._names.get(n), int)}
        return Evaluator(self._names | numbers, figure).truth(self.goal.condition).slack

    def intervals(self, figures: Mapping[Key, Sums]) -> Mapping[Key, tuple[float, float]]:
        """Returns the interval of each figure that the goal reads."""
        from ruleset.lab.measure import stats

        return stats.intervals(
            {key: figures[key] for key in self.used}, stats.ALPHA / len(self.used)
        )

    def _evaluate(self, figures: Mapping[Key, Sums]) -> tuple[Truth, dict[str, Bounds]]:
        spans = self.intervals(figures)

        def figure(key: Key) -> Bounds:
            sums, (low, high) = figures[key], spans[key]
            return Bounds(low, math.nan if sums.value is None else sums.value, high, sums.share)

        evaluator = Evaluator(self._names, figure)
        return evaluator.truth(self.goal.condition), evaluator.measured
