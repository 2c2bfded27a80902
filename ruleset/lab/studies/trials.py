"""Plays a game at one setting after another, and judges each by the goals."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ruleset.api import Game
from ruleset.bots import Bots
from ruleset.bots.lineup import bots_from_option
from ruleset.diagnostics import SpecError
from ruleset.lab.goals.bounds import Bounds
from ruleset.lab.goals.judging import Goal, Judge
from ruleset.lab.measure.figures import Numbers
from ruleset.lab.measure.report import Report
from ruleset.lab.measure.tally import Key, Sums, Tally
from ruleset.lab.run.batch import Lab, Waiting
from ruleset.lab.run.plan import Plan
from ruleset.lab.run.sides import Side
from ruleset.lab.studies.grid import PLAYERS
from ruleset.lab.studies.sweep import Base, Lineup, Values
from ruleset.spec.text.source import Text

SHORTER, FEW_GAMES = 4, 200  # a quick trial has a quarter of the games, or else this many


class Played(NamedTuple):
    """The games at one setting, by lineup. `sides` is empty for a quick trial."""

    values: Values
    tallies: Mapping[Lineup, Tally]
    goals: list[Report]
    sides: Mapping[Lineup, Side] = {}

    @property
    def is_sound(self) -> bool:
        return bool(self.goals) and not any(tally.failed for tally in self.tallies.values())

    def has_only(self, *verdicts: str) -> bool:
        return self.is_sound and all(goal["verdict"] in verdicts for goal in self.goals)


class Trials:
    """The batches that the goals need. Making it checks the goals, and raises `SpecError`.

    `bots` and `games`, if they are given, override those of the goals as they do in a sweep.
    """

    def __init__(
        self, lab: Lab, base: Base, goals: Sequence[Goal], bots: str | None, games: int | None
    ) -> None:
        self.lab, self.base = lab, base
        self.game = base.load({})
        self.judges: list[Judge] = []
        self.sizes: dict[Lineup, int | None] = {}
        self._first: Mapping[Lineup, Side] = {}  # those of the spec as it is
        loaded = {self.game.players: self.game}
        for goal in goals:
            counts = goal.players or [self.game.players]
            for count in (n for n in counts if base.players is None or n == self.game.players):
                game = loaded[count] = loaded.get(count) or self._load({}, count)
                lineup = goal.lineup(game)
                if bots is not None and len({*lineup}) == 1:
                    lineup = tuple(bots_from_option(game, bots).names)
                self.judges.append(Judge(goal, game, lineup))
                self.sizes[lineup] = (
                    games or max(goal.games or 0, self.sizes.get(lineup) or 0) or None
                )
        self.figures = [*dict.fromkeys((j.bots, key) for j in self.judges for key in j.used)]
        self._columns = {figure: column for column, figure in enumerate(self.figures)}

    def full(self, values: Values, seed: int, doing: str, times: int = 1) -> Played:
        """Plays whole batches, with any `trained` bots trained for this setting.

        If `times` multiplies the games, the trainings are doubled, since their luck counts too.
        """
        sides, tallies = self._sides(values), {}
        trainings = self.lab.trainings * (2 if min(times, self.lab.trainings) > 1 else 1)
        for lineup, side in sides.items():
            with self.lab.stoppable():
                if not self.lab.stop:
                    side.train(trainings, self.lab.progress, self._first.get(lineup))
            size = self.sizes[lineup]
            batch = self.lab.play([side], seed, size and size * times, doing=doing)
            tallies[lineup], self.sizes[lineup] = batch.tally, size or batch.plan.games
        self._first = self._first or sides
        return Played(values, tallies, self._judged(sides, tallies), sides)

    def quick(self, settings: Sequence[Values], seed: int, doing: str) -> Iterator[Played]:
        """Plays short batches, with the bot that was trained for the spec as it is.

        A setting that the spec does not allow is yielded with no games.
        """
        loaded: list[dict[Lineup, Side]] = []
        for number, values in enumerate(settings):
            self.lab.progress("Compiling", number, len(settings))
            try:
                loaded.append(self._sides(values))
            except SpecError:
                loaded.append({})
        waiting = [
            Waiting(partial(self._plan, side, seed), self._quick_size(lineup), lineup)
            for sides in loaded
            for lineup, side in sides.items()
        ]
        tallies = iter(self.lab.play_all(waiting, doing=doing) if waiting else ())
        for values, sides in zip(settings, loaded, strict=True):
            own = {lineup: next(tallies) for lineup in sides}
            yield Played(values, own, self._judged(sides, own))

    def sums(self, played: Played) -> list[Sums]:
        """Returns each figure that a goal reads, in the order of `figures`."""
        blank = Sums(True, 0, 0, 0)
        return [played.tallies[lineup].figures.get(key, blank) for lineup, key in self.figures]

    def reaches(self, played: Played) -> Numbers:
        """Returns the half width of each figure's interval, in a whole batch for the goals."""
        widths = np.zeros(len(self.figures))
        for judge in self.judges:
            for key, (low, high) in judge.intervals(played.tallies[judge.bots].figures).items():
                column = self._columns[judge.bots, key]
                widths[column] = max(widths[column], (high - low) / 2)
        shares = [played.tallies[own].games / (self.sizes[own] or 1) for own, _ in self.figures]
        return np.asarray(np.nan_to_num(widths, posinf=0) * np.sqrt(shares))

    def shortfall(self, figures: Numbers, reaches: Numbers, values: Values) -> float:
        """Returns how far some forecast figures are from being shown to meet all the goals."""
        middles, margins = figures.tolist(), reaches.tolist()

        def bounds(lineup: Lineup, key: Key) -> Bounds:
            column = self._columns[lineup, key]
            value, reach = middles[column], margins[column]
            return Bounds(value - reach, value, value + reach)

        return sum(max(0, -j.slack(partial(bounds, j.bots), values)) for j in self.judges)

    def _load(self, values: Values, players: int) -> Game:
        return self.base.load({**values, PLAYERS: Text.alone(str(players), "--players")})

    def _sides(self, values: Values) -> dict[Lineup, Side]:
        games = {count: self._load(values, count) for count in {*map(len, self.sizes)}}
        return {lineup: Side(Bots(games[len(lineup)], lineup)) for lineup in self.sizes}

    def _quick_size(self, lineup: Lineup) -> int:
        size = self.sizes[lineup] or FEW_GAMES
        return max(size // SHORTER, min(size, FEW_GAMES))

    def _plan(self, side: Side, seed: int) -> Plan:
        lineup = tuple(side.bots.names)
        if ancestor := self._first[lineup].ancestor:
            side = Side(side.bots.with_model(ancestor))
        return Plan((side,), seed, self._quick_size(lineup))

    def _judged(
        self, sides: Mapping[Lineup, Side], tallies: Mapping[Lineup, Tally]
    ) -> list[Report]:
        if not (sides and all(tally.games for tally in tallies.values())):
            return []
        return [
            Judge(old.goal, sides[old.bots].game, old.bots).judge(tallies[old.bots])
            | {"players": len(old.bots)}
            for old in self.judges
        ]
