"""Plays each cell of a grid of params and numbers of players, and ranks them by the goals."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from interpreter.execute.runner import Engine
from ruleset.api import Game
from ruleset.bots import Bots
from ruleset.bots.lineup import bots_from_option
from ruleset.diagnostics import SpecError, counted
from ruleset.diagnostics.codes import Code
from ruleset.engine.seeds import given_or_fresh
from ruleset.lab.goals.judging import Goal, Judge, read_goals
from ruleset.lab.measure import titles
from ruleset.lab.measure.catalogue import legend_of
from ruleset.lab.measure.findings import has_rivals
from ruleset.lab.measure.report import Report, about, full_report
from ruleset.lab.measure.tally import Tally
from ruleset.lab.run.batch import USUAL_BOTS, Lab, Waiting, usual_games
from ruleset.lab.run.plan import Plan
from ruleset.lab.run.sides import Side
from ruleset.lab.studies.bot_check import check_bots, checked, not_checked
from ruleset.lab.studies.grid import PLAYERS
from ruleset.lab.studies.outcome import Outcome, PlayedBatch
from ruleset.language.syntax.parser import parse_goal
from ruleset.spec.load.document import Document
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

if TYPE_CHECKING:
    from ruleset.lab.measure.sheet import Sheet

NAMED = 6  # cells in a sentence
# For a spec that has no goals.
EVEN_SEATS = "max(win_share_by_turn_order) - min(win_share_by_turn_order) < 10%"
DETAIL = ("distributions", "boards", "timeline", "played")  # too much to keep for every cell

Values = Mapping[str, object]
Lineup = tuple[str, ...]


class Base(NamedTuple):
    """The spec that is swept, and the settings that all cells share."""

    document: Document
    players: Text | None
    params: Values
    engine: Engine

    def load(self, given: Values) -> Game:
        """Compiles the game of the cell that has these values."""
        values = dict(given)
        players = values.pop(PLAYERS, self.players)
        assert players is None or isinstance(players, Text)
        return Game(self.document, players, {**self.params, **values}, self.engine)


def sweep(
    lab: Lab,
    base: Base,
    grid: Mapping[str, Sequence[object]],
    bots: str | None,
    seed: int | None,
    games: int | None,
    sheet: "Sheet | None" = None,
    command: Sequence[object] = (),
) -> Outcome:
    """Plays every cell of the grid on the same seeds. Raises `SpecError` if a cell is unsound.

    If `command` has the words that ran this study, the first cell's bots are checked.
    """
    goals = read_goals(base.document, collector := ErrorCollector())
    collector.stop_on_errors()
    seed = given_or_fresh(seed)
    seat = None if bots is None else partial(bots_from_option, names=bots)
    work = Sweep(lab, base.load, grid, goals, seat, games, sheet)
    report = checked(work.play(seed), work.check(seed, command))
    report = {"seed": seed, "set": base.params, **report, "partial": bool(lab.stop)}
    cells = (cell for cell in work.cells for _ in cell.batches)
    batches = [
        PlayedBatch(partial(base.load, cell.given), f" with {titles.settings(cell.values)}", tally)
        for cell, tally in zip(cells, work.tallies, strict=True)
    ]
    return Outcome(report, batches, lab.stop)


class Cell(NamedTuple):
    """One combination of values. It does not keep its game, as a thousand would fill memory."""

    given: Values
    values: Values  # the same, as the spec spells them
    about: Report
    batches: dict[Lineup, int | None]  # the games for each lineup; the first is reported in full
    judges: list[Judge]


class Sweep:
    """The cells of a grid, and their batches. Making it checks every cell, and raises `SpecError`.

    `bots` and `games`, if they are given, override those of the goals.
    """

    def __init__(
        self,
        lab: Lab,
        load: Callable[[Values], Game],
        grid: Mapping[str, Sequence[object]],
        goals: list[Goal],
        bots: Callable[[Game], Bots] | None,
        games: int | None,
        sheet: "Sheet | None",
    ) -> None:
        self.lab, self.load, self.bots, self.games, self.sheet = lab, load, bots, games, sheet
        self.has_goals = bool(goals)
        self.goals = goals or [
            Goal(Text("even seats"), parse_goal(Text.alone(EVEN_SEATS, "").span))
        ]
        self.cells: list[Cell] = []
        self.left_out: list[str] = []
        self.tallies: list[Tally] = []
        self._trained: dict[int, Side] = {}  # the first side that trained, by its players
        points = list(itertools.product(*grid.values()))
        for done, point in enumerate(points):
            lab.progress("Checking", done, len(points))
            given = dict(zip(grid, point, strict=True))
            try:
                self.cells.append(self._cell(given, load(given)))
            except SpecError as error:
                self.left_out.append(titles.settings(given))
                barred = all(found.code == Code.REQUIRE for found in error.diagnostics)
                if not barred or len(self.left_out) == len(points):
                    setting = f" (with {self.left_out[-1]})"
                    raise SpecError(
                        found
                        if found.code in (Code.BAD_OPTION, Code.REQUIRE)
                        else found.adding(setting)
                        for found in error.diagnostics
                    ) from None

    def _cell(self, given: Values, game: Game) -> Cell:
        spelt = {fold(name): (name, value) for name, value in game.params.items()}
        values = dict((spelt | {PLAYERS: (PLAYERS, game.players)})[fold(name)] for name in given)
        chosen = tuple(self.bots(game).names) if self.bots else None
        judges = []
        for goal in (
            goal for goal in self.goals if game.players in (goal.players or [game.players])
        ):
            own = goal.lineup(game)
            # A goal that pits one bot against another would mean nothing with others.
            judges.append(Judge(goal, game, chosen if chosen and len(set(own)) == 1 else own))
        first = chosen or (judges[0].bots if judges else (USUAL_BOTS,) * game.players)
        batches = {
            lineup: self.games
            or max((j.goal.games or 0 for j in judges if j.bots == lineup), default=0)
            or None
            for lineup in (first, *(judge.bots for judge in judges))
        }
        if self.sheet:
            self.sheet.expect(legend_of(game, True), _label(values))
        return Cell(given, values, about(game, first), batches, judges)

    def play(self, seed: int) -> Report:
        began, usual, waiting = time.perf_counter(), cache(self._usual_games), []
        for cell in self.cells:
            for lineup, games in cell.batches.items():
                size = games or usual(lineup)
                waiting.append(Waiting(partial(self._plan, cell, lineup, seed, size), size, lineup))
        self.tallies = self.lab.play_all(waiting, self.sheet)
        rest = iter(self.tallies)
        rows = [
            self._row(cell, {lineup: next(rest) for lineup in cell.batches}) for cell in self.cells
        ]
        rows = [row for row in rows if row["games"] or row["failed"]]
        for rank, row in enumerate(sorted(rows, key=_order), 1):
            row["rank"] = rank
        return {
            "name": self.cells[0].about["name"],
            "varied": list(self.cells[0].values),
            "findings": self._findings(rows),
            "cells": rows,
            "ranked": any(row["goals"] for row in rows),
            "planned": len(self.cells),
            "left_out": self.left_out,
            "timing": {"seconds": time.perf_counter() - began},
        }

    def check(self, seed: int, command: Sequence[object]) -> Report:
        """Checks the bots of the first cell against rivals, once the cells have been played."""
        lineup = next(iter(self.cells[0].batches))
        if self.lab.stop or not command or {*lineup} == {"random"}:
            return not_checked()
        side = self._side(self.cells[0], lineup)
        return check_bots(self.lab, side, self.tallies[0], seed, command)

    def _usual_games(self, lineup: Lineup) -> int:
        """Returns the default batch size. It tries the grid's ends, where games run longest."""
        first, *others = (cell for cell in self.cells if lineup in cell.batches)
        return min(usual_games(self._side(cell, lineup)) for cell in (first, *others[-1:]))

    def _side(self, cell: Cell, lineup: Lineup) -> Side:
        side = Side(Bots(self.load(cell.given), lineup), _label(cell.values))
        side.train(self.lab.trainings, self.lab.progress, self._trained.get(len(lineup)))
        if side.ancestor:
            self._trained.setdefault(len(lineup), side)
        return side

    def _plan(self, cell: Cell, lineup: Lineup, seed: int, games: int) -> Plan:
        header = self.sheet.header if self.sheet else ()
        return Plan((self._side(cell, lineup),), seed, games, header=header)

    def _row(self, cell: Cell, tallies: dict[Lineup, Tally]) -> Report:
        report = full_report(cell.about, next(iter(tallies.values())))
        for part in (report, report.get("intervals", {}), report.get("samples", {})):
            for name in DETAIL:
                part.pop(name, None)
        report.pop("card_names", None)
        report["failed"] = sum(tally.failed for tally in tallies.values())
        goals = [
            judge.judge(tally)
            for judge in cell.judges
            if (tally := tallies[judge.bots]).games and (self.has_goals or has_rivals(tally))
        ]
        return {"values": cell.values, **report, "goals": goals}

    def _findings(self, rows: list[Report]) -> list[str]:
        def listed(names: list[str]) -> str:
            more = f"; and {len(names) - NAMED:,} more" if len(names) > NAMED else ""
            return "; ".join(names[:NAMED]) + more

        def named(verdicts: set[str]) -> list[str]:
            ranked = (row for row in sorted(rows, key=_order) if row["goals"] and not row["failed"])
            fit = (r for r in ranked if {goal["verdict"] for goal in r["goals"]} <= verdicts)
            return [titles.settings(row["values"]) for row in fit]

        aim = "every goal" if self.has_goals else "even seats"
        sentences = []
        if not self.has_goals and any(row["goals"] for row in rows):
            sentences += ["The spec has no goals, so the aim is seats within 10 percentage points."]
        good = named({"passed"})
        maybe = [name for name in named({"passed", "unclear"}) if name not in good]
        if good:
            sentences.append(f"Shown to meet {aim}: {listed(good)}.")
        if maybe:
            sentences.append(f"Too few games to tell: {listed(maybe)}.")
        if rows and not any(row["goals"] or row["failed"] for row in rows):
            sentences.append("No goal applies to these cells, so they are not ranked.")
        elif rows and not (good or maybe):
            which = " that was played" if self.lab.stop else ""
            sentences.append(f"No cell{which} meets {aim}.")
        if self.left_out:
            cells = counted(len(self.left_out), "cell")
            sentences.append(f"The spec's `require` rules out {cells}: {listed(self.left_out)}.")
        return sentences


def _label(values: Values) -> Values:
    return {
        name if name == PLAYERS else f"params.{name}": titles.value(value)
        if isinstance(value, bool)
        else value
        for name, value in values.items()
    }


def _order(row: Report) -> tuple[float, ...]:
    """Returns a cell's sort key: faults last, then by verdicts, then by the worst goal's margin."""
    verdicts = Counter(goal["verdict"] for goal in row["goals"])
    margins = sorted(goal["room"] for goal in row["goals"])
    counts = bool(row["failed"]), not margins, verdicts["failed"], verdicts["unclear"]
    return *counts, *(-margin for margin in margins)
