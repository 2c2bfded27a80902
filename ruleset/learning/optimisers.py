"""Turns gradients into changes of the weights: SOAP for a dense layer, RMSProp for a sparse one."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import sger

from ruleset.learning.experience import Ints, Used
from ruleset.learning.model import STORED_BITS, Floats, Stored

MOMENTUM, MEMORY = 0.9, 0.995  # how slowly the means of the gradient and of its square change
AXES_MEMORY, AXES_EVERY = 0.98, 32
TINY = 1e-6
LARGEST = 7.99  # a stored weight is below 8


class Axes:
    """Follows the covariance of some rows of numbers, and finds its principal axes now and then."""

    def __init__(self, width: int) -> None:
        self._covariance, self._steps = np.zeros((width, width), np.float32), 0
        self.axes = np.eye(width, dtype=np.float32)

    def see(self, rows: Floats) -> None:
        self._covariance += (1 - AXES_MEMORY) * (rows.T @ rows - self._covariance)
        self._steps += 1
        if self._steps % AXES_EVERY == 0 or self._steps.bit_count() == 1:
            self.axes = np.linalg.eigh(self._covariance).eigenvectors


class Soap:
    """A dense layer, whose first row has its biases.

    It runs Adam along the principal axes of the gradients. A layer's inputs mostly rise and fall
    together, so plain Adam would spend most of each step on that one direction.
    """

    def __init__(self, weights: Floats) -> None:
        self.weights = weights
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)
        self._inputs, self._outputs = map(Axes, weights.shape)
        self._steps = 0

    def descend(self, inputs: Floats, d_outputs: Floats, rate: float) -> None:
        gradient = np.vstack((d_outputs.sum(0), inputs.T @ d_outputs))
        self._inputs.see(gradient.T)
        self._outputs.see(gradient)
        left, right = self._inputs.axes, self._outputs.axes
        self._steps += 1
        self._mean += (1 - MOMENTUM) * (gradient - self._mean)
        self._square += (1 - MEMORY) * ((left.T @ gradient @ right) ** 2 - self._square)
        rate *= (1 - MEMORY**self._steps) ** 0.5 / (1 - MOMENTUM**self._steps)
        sizes = np.sqrt(self._square)
        step = left.T @ self._mean @ right / (sizes + TINY + sizes.mean() / 100)
        self.weights -= rate * (left @ step @ right.T)
        np.clip(self.weights, -LARGEST, LARGEST, out=self.weights)


class Factors:
    """The factors of a sparse layer.

    A batch uses only some of them, so `using` gathers those into small arrays. A factor's step is
    scaled by one running mean of its squared gradients, and by the size of its input. So a count
    that reaches 100 learns as steadily as a flag.
    """

    def __init__(
        self, count: int, width: int, noise: float, rng: np.random.Generator, is_centred: bool
    ) -> None:
        self.is_centred = is_centred  # only for a layer whose first factor is its biases
        self.weights = np.zeros((count, width), np.float32)
        self.is_known = np.zeros(count, np.bool_)  # whether a factor has ever been used
        self._noise, self._rng = noise, rng
        self._squares, self._steps = np.zeros(count, np.float32), np.zeros(count, np.float32)
        self._sizes = np.ones(count, np.float32)

    def take(self, weights: Stored, is_known: NDArray[np.bool_]) -> None:
        """Starts from the weights of an earlier bot."""
        self.weights[is_known] = weights[is_known] / 2**STORED_BITS
        self.is_known = is_known

    @contextmanager
    def using(self, used: Used) -> Iterator[None]:
        factors, is_first = used.factors, not self.is_known.any()
        self._sizes[factors] = np.maximum(self._sizes[factors], used.sizes)
        self._used, self._own = used, self.weights[factors]
        self._own_squares, self._own_steps = self._squares[factors], self._steps[factors]
        self._scale = 1 / self._sizes[factors]
        if is_first:
            # Random weights make the units differ. Later factors start at 0, and so change nothing.
            noise = self._rng.standard_normal(self._own.shape, np.float32)
            noise *= (self._noise * self._scale)[:, None]
            self._own += noise
            if self.is_centred:
                self._own[0] -= used.means @ noise
        self.is_known[factors] = True
        yield
        self.weights[factors] = np.clip(self._own, -LARGEST, LARGEST)
        self._squares[factors], self._steps[factors] = self._own_squares, self._own_steps

    def rows(self) -> Floats:
        """Returns the weights of the rows that are in use."""
        found: Floats = self._used.shares @ self._own
        return found

    def changed(self) -> tuple[Ints, Floats]:
        """Returns the rows that the last batch used, and their weights."""
        return self._used.rows, self._used.shares @ self.weights[self._used.factors]

    def descend(self, d_rows: Floats, rate: float) -> None:
        gradient = self._used.shares.T @ d_rows
        if self.is_centred:
            # This is the gradient that the inputs would give if each had a mean of 0. Otherwise
            # the features that nearly always hold would all push the biases at once.
            d_biases = gradient[0].copy()
            sger(-1, d_biases, self._used.means, a=gradient.T, overwrite_a=True)
            gradient[0] = d_biases
        self._own_steps += 1
        squares = np.einsum("ij,ij->i", gradient, gradient) / gradient.shape[1]
        self._own_squares += (1 - MEMORY) * (squares - self._own_squares)
        typical = np.sqrt(self._own_squares / (1 - MEMORY**self._own_steps))
        gradient *= (rate * self._scale / (typical + TINY))[:, None]
        if self.is_centred:
            gradient[0] -= self._used.means[1:] @ gradient[1:]
        self._own -= gradient
