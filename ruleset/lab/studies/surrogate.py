"""Forecasts a game's figures at settings that have not been played, and finds the best of those.

A batch of games takes seconds, so a search can afford only a few dozen. Each figure is therefore
modelled by Gaussian process regression on the trials so far, and the optimiser works on the model.
A setting is a `Point`, which has the index of each knob's value.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.optimize import Bounds, differential_evolution
from scipy.special import expit, logit
from scipy.stats import qmc

from ruleset.lab.measure.figures import Numbers
from ruleset.lab.studies.knobs import Knob

Point = tuple[int, ...]

MOST_LISTED = 1500  # a grid that has no more points than this is searched whole
POPULATION, GENERATIONS = 60, 25
# The kernel is mostly linear. These weigh a knob's own curvature, and the knobs' interactions.
CURVED, JOINT, REACH = 0.15, 0.05, 0.4
EDGE = 0.005  # a share is kept this far from 0 and 1, where its logit is infinite


class Space:
    """The settings that some knobs can have."""

    def __init__(self, knobs: Sequence[Knob]) -> None:
        self.lengths = [len(knob.values) for knob in knobs]
        self.count = math.prod(self.lengths)
        self._sizes = [knob.sizes() for knob in knobs]
        self._places = [*map(_places, knobs)]
        self.nearest: Point = tuple(sizes.index(min(sizes)) for sizes in self._sizes)
        self.origin = np.zeros(sum(places.shape[1] for places in self._places))  # the spec as it is

    def size(self, point: Point) -> float:
        """Returns how large a change the point is."""
        return sum(sizes[index] for sizes, index in zip(self._sizes, point, strict=True))

    def place(self, point: Point) -> Numbers:
        return np.concatenate([rows[n] for rows, n in zip(self._places, point, strict=True)])

    def everything(self) -> Iterator[Point]:
        return itertools.product(*map(range, self.lengths))

    def spread(self, count: int, rng: np.random.Generator) -> list[Point]:
        """Returns up to `count` points that cover each knob's values evenly."""
        sample = qmc.LatinHypercube(len(self.lengths), seed=rng).random(count) * self.lengths
        return [*dict.fromkeys(map(tuple, sample.astype(int).tolist()))]

    def ranked(self, loss: Callable[[Point], float], rng: np.random.Generator) -> list[Point]:
        """Searches for the point of least loss. It returns all that it tried, the best first."""
        losses: dict[Point, float] = {}

        def tried(indices: Sequence[float] | Numbers) -> float:
            if (point := tuple(map(round, indices))) not in losses:
                losses[point] = loss(point)
            return losses[point]

        if self.count <= MOST_LISTED:
            return sorted(self.everything(), key=tried)
        differential_evolution(
            tried,
            Bounds(0, np.array(self.lengths) - 1),
            maxiter=GENERATIONS,
            popsize=math.ceil(POPULATION / len(self.lengths)),
            seed=rng,
            polish=False,
            x0=self.nearest,
            integrality=[True] * len(self.lengths),
        )
        # The best point leaves most knobs alone, which evolution is slow to find. So go on downhill
        # from its best point, and from the spec's own, one knob at a time.
        for best in (min(losses, key=tried), self.nearest):
            while tried(step := min(self._neighbours(best), key=tried)) < tried(best):
                best = step
        return sorted(losses, key=tried)

    def _neighbours(self, point: Point) -> Iterator[Point]:
        for knob, length in enumerate(self.lengths):
            near = range(max(0, point[knob] - 8), min(length, point[knob] + 9))
            for index in (*near, self.nearest[knob]):
                yield (*point[:knob], index, *point[knob + 1 :])


def _places(knob: Knob) -> Numbers:
    """Returns a row of coordinates for each value. The spec's own value would be all zeros."""
    if numbers := knob.numbers:
        return np.array([[(n - numbers[-1]) / (np.ptp(numbers) or 1)] for n in numbers[:-1]])
    return np.diag([float(value != knob.now) for value in knob.values])


class Forecast:
    """A model of some figures. `values` and `errors` have a row for each of the trials' `places`.

    A value that a trial did not give is NaN. Shares are modelled by their logits, so that the
    effects of several changes can add up without passing 0 or 1.
    """

    def __init__(self, places: Numbers, values: Numbers, errors: Numbers, shares: Numbers) -> None:
        self._places, self._shares = places, shares
        clipped = np.clip(values, EDGE, 1 - EDGE)
        latent = np.where(shares, logit(clipped), values)
        noise = np.where(shares, errors / (clipped * (1 - clipped)), errors) ** 2
        kernel = np.array([self._kernel(place) for place in places])
        self._means, self._weights = np.full(len(shares), np.nan), np.zeros(values.shape)
        for figure, (y, variance) in enumerate(zip(latent.T, noise.T, strict=True)):
            if (known := np.isfinite(y)).any():
                y, self._means[figure] = y[known], y[known].mean()
                # The prior is wide, since a knob may do far more than the trials so far have shown.
                ridge = np.nan_to_num(variance[known], posinf=0) / (4 * y.var() or 1) + 1e-6
                system = kernel[known][:, known] + np.diag(ridge)
                self._weights[known, figure] = np.linalg.solve(system, y - y.mean())

    def __call__(self, place: Numbers) -> Numbers:
        latent = self._means + self._kernel(place) @ self._weights
        return np.asarray(np.where(self._shares, expit(latent), latent))

    def _kernel(self, place: Numbers) -> Numbers:
        distances = ((self._places - place) / REACH) ** 2 / 2
        curved, joint = np.exp(-distances).sum(1), np.exp(-distances.sum(1))
        return np.asarray(1 + self._places @ place + CURVED * curved + JOINT * joint)
