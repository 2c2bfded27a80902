"""Searches some knobs for the smallest change that meets the goals.

The search plays quick trials, models the figures from them, and tries next what the model likes
best. The best of many noisy trials always looks better than it is. So a finalist is played again on
fresh seeds, with bots that are trained for it, and only those figures decide and are shown.
"""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from interpreter.execute import seeds
from ruleset.lab.measure import stats
from ruleset.lab.measure.figures import Numbers
from ruleset.lab.studies.knobs import Knob
from ruleset.lab.studies.surrogate import Forecast, Point, Space
from ruleset.lab.studies.sweep import Values
from ruleset.lab.studies.trials import Played, Trials

ROUND = 4  # trials that are played between one fit of the model and the next
FINALISTS, MOST_TIMES = 3, 8  # a finalist that is too close to call gets up to 8 times the games
CHARGE = 0.008  # for each unit of change, beside the shortfall from the goals
NOISE = 0.02  # in a goal's `room`
HOPEFUL, CAUTIOUS = 0.7, 1.3  # how many intervals of room a trial and a finalist are asked for


class Tuner:
    """One search. After `run`, `before` is the spec as it is, and `best` is the result."""

    def __init__(self, trials: Trials, knobs: list[Knob], seed: int, most: int | None) -> None:
        self.trials, self.lab, self.knobs, self.seed = trials, trials.lab, knobs, seed
        self.space, self.rng = Space(knobs), np.random.default_rng(seed)
        self.most = most or min(12 + 4 * len(knobs), 100)
        self.before = self.best = Played({}, {}, [])
        self.tried: dict[Point, Played] = {}
        self.finalists: dict[Point, Played] = {}

    def run(self) -> None:
        self.before = self.best = self.trials.full({}, self.seed, "Playing the spec as it is")
        if not self.space.size(self.space.nearest):
            self.tried[self.space.nearest] = self.finalists[self.space.nearest] = self.before
            if self.before.has_only("passed", "unclear") and self._confirm(self.space.nearest):
                return
        if self.lab.stop or not self.before.is_sound:
            return
        first = min(self.most, max(ROUND, len(self.knobs) + 2, self.most // 3))
        is_small = self.space.count <= first + 1
        self._try([*self.space.everything()] if is_small else self.space.spread(first, self.rng))
        for _ in range(FINALISTS):
            while not self.lab.stop and (points := self._proposals()):
                self._try(points)
            model = self._model()
            open_points = [
                p for p in self.tried if p not in self.finalists and self.tried[p].is_sound
            ]
            if not open_points:
                return
            point = min(open_points, key=partial(model.loss, CAUTIOUS))
            if self.lab.stop:
                self.best = self.best if self.best is not self.before else self.tried[point]
                return
            # A point that is not even forecast to meet the goals is played only to report it.
            is_hopeless = model.shortfall(point, 0) > 0
            if is_hopeless and any(finalist.values for finalist in self.finalists.values()):
                return
            if self._confirm(point) or is_hopeless:
                return
            self.most += ROUND

    def _values(self, point: Point) -> Values:
        """Returns the knobs that the point changes."""
        pairs = zip(self.knobs, point, strict=True)
        return {knob.name: knob.values[n] for knob, n in pairs if knob.values[n] != knob.now}

    def _try(self, points: Sequence[Point]) -> None:
        points = [point for point in points if point not in self.tried]
        doing = f"Trials {self._count + 1} to {self._count + len(points)}, of {self.most} at most"
        played = self.trials.quick([*map(self._values, points)], self.seed, doing)
        for point, result in zip(points, played, strict=True):
            if result.goals or not self.lab.stop:
                self.tried[point] = result

    @property
    def _count(self) -> int:
        return sum(played is not self.before for played in self.tried.values())

    def _proposals(self) -> list[Point]:
        """Returns the points that may beat the best so far. With none good yet, it explores."""
        room, model = min(ROUND, self.most - self._count), self._model()
        if room <= 0:
            return []
        known = (
            p for p, played in self.tried.items() if played.is_sound and p not in self.finalists
        )
        to_beat = min(map(partial(model.loss, CAUTIOUS), known), default=math.inf)
        ranked = self.space.ranked(partial(model.loss, CAUTIOUS), self.rng)
        fresh = [point for point in ranked if point not in self.tried]
        points = [point for point in fresh if model.loss(HOPEFUL, point) < to_beat][:room]
        if to_beat > 1:
            points = [*points[: room - 1], *self.space.spread(1, self.rng), *fresh[:room]]
        return [point for point in dict.fromkeys(points) if point not in self.tried][:room]

    def _confirm(self, point: Point) -> bool:
        """Plays a finalist on fresh seeds, and returns whether it is shown to meet the goals."""
        values, number = self._values(point), 2 * len(self.finalists)
        played = self.finalists.get(point) or self.trials.full(
            values, seeds.batch_seed(self.seed, number), "Confirming"
        )
        unclear = [goal for goal in played.goals if goal["verdict"] == "unclear"]
        if unclear and played.has_only("passed", "unclear") and all(g["room"] > 0 for g in unclear):
            needed = max((goal["games_needed"] or math.inf) / goal["games"] for goal in unclear)
            times = math.ceil(min(MOST_TIMES, needed))
            seed = seeds.batch_seed(self.seed, number + 1)
            longer = self.trials.full(values, seed, "Confirming with more games", times)
            played = played if self.lab.stop else longer
        self.finalists[point] = played
        if not self.lab.stop or not values:
            is_allowed = self.best is not self.before or not self.space.size(self.space.nearest)
            self.best = max([played, self.best] if is_allowed else [played], key=_merit)
        return played.has_only("passed") and played is self.best

    def _model(self) -> "_Model":
        return _Model(self)


class _Model:
    """The loss of any point, from a forecast of its figures."""

    def __init__(self, tuner: Tuner) -> None:
        self.tuner, trials, space = tuner, tuner.trials, tuner.space
        sound = {
            p: one for p, one in tuner.tried.items() if one.is_sound and one is not tuner.before
        }
        played = [tuner.before, *sound.values()]
        sums = [*map(trials.sums, played)]
        errors = np.array([[np.ptp(stats.interval(one)) / 4 for one in row] for row in sums])
        shares = np.array([one.share for one in sums[0]])
        places = np.array([space.origin, *map(space.place, sound)])
        self.forecast = Forecast(places, np.array([*map(self._values, played)]), errors, shares)
        finalists = {p: one for p, one in tuner.finalists.items() if one.is_sound and one.values}
        self.reaches = np.max([*map(trials.reaches, [*played, *finalists.values()])], axis=0)
        # Bots that are trained for a setting may play it differently from the trials' bot.
        misses = [self._values(one) - self.forecast(space.place(p)) for p, one in finalists.items()]
        self.bias = np.nan_to_num(np.mean(misses, axis=0)) if misses else 0

    def _values(self, played: Played) -> Numbers:
        return np.array([sums.value for sums in self.tuner.trials.sums(played)], float)

    def shortfall(self, point: Point, caution: float) -> float:
        tuner = self.tuner
        figures = self.forecast(tuner.space.place(point)) + self.bias
        values = {knob.name: knob.values[n] for knob, n in zip(tuner.knobs, point, strict=True)}
        return tuner.trials.shortfall(figures, caution * self.reaches, values)

    def loss(self, caution: float, point: Point) -> float:
        """Any point that meets the goals has a loss below 1, and any other a loss above."""
        shortfall = self.shortfall(point, caution)
        return (shortfall > 0) + shortfall + min(0.9, CHARGE * self.tuner.space.size(point))


def _merit(played: Played) -> tuple[bool, bool, float]:
    """Ranks the finalists. A change must gain more than a little, to rank above no change."""
    room = sum(min(0, goal["room"]) for goal in played.goals)
    return played.is_sound, played.has_only("passed"), room - NOISE * bool(played.values and room)
