"""Holds a trained bot as data, and turns it into the weights that the engine runs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from interpreter.execute.network import Weights
from interpreter.runtime.network import layers, policy, puct
from ruleset.learning.factors import SHARE_BITS, Rows

STORED_BITS = 12  # a stored weight is a multiple of 2 to the minus this
RAREST = 14  # a bot never makes a move that is this many times less likely than its favourite
UNCERTAINTY = 0.1  # how wrong a forecast is taken to be at least, as a share of the results' spread
# The engine rounds each activation down, so the biases get half a step to make that fair.
HALF_STEP = 1 << layers.WEIGHT_BITS - layers.ACTIVATION_BITS - 1

Floats = NDArray[np.float32]
Stored = NDArray[np.int16]
Changed = tuple[NDArray[np.int32], Floats]  # some rows' numbers, and their weights


class Layers(NamedTuple):
    """The weights. A dense layer's first row has its biases."""

    facts: Stored  # by factor
    inner: Stored
    output: Stored
    moves: Stored  # by factor


class Scales(NamedTuple):
    """How a bot weighs a lead in score against a win."""

    unit: float = 1.0  # how many points a forecast of 1 stands for
    shaping: float = 0.0  # what one unit of lead is worth, where a win is worth 1
    spread: float = 0.5  # the standard deviation of a game's result, in the same terms


class Model(NamedTuple):
    """A bot's weights, each with the name of its factor, and what the bot was trained on."""

    game: str
    players: int
    actions: list[str]
    rules: str  # the hash of the rules
    games: int  # that it has learnt from, under these rules or earlier ones
    effort: float  # how much training that was, where the default training is 1, and at most 1
    is_finished: bool  # it is false if a command that needed the bot was stopped while it trained
    bluffs: bool
    scales: Scales
    fact_names: list[str]
    move_names: list[str]
    layers: Layers


def stored(weights: Floats) -> Stored:
    found: Stored = np.rint(weights * 2**STORED_BITS).clip(-(2**15), 2**15 - 1).astype(np.int16)
    return found


def by_name(rows: Rows, names: list[str], weights: Stored) -> tuple[Stored, NDArray[np.bool_]]:
    """Returns the weights in the order of a game's factors, and says which factors had any."""
    places = np.array([rows.names.get(name, -1) for name in names], np.intp)
    found = np.zeros((len(rows.names), weights.shape[1]), np.int16)
    is_known = np.zeros(len(rows.names), np.bool_)
    found[places[places >= 0]], is_known[places[places >= 0]] = weights[places >= 0], True
    return found, is_known


def engine_weights(
    facts: csr_array, moves: csr_array, weights: Layers, scales: Scales, bluffs: bool
) -> Weights:
    """Sums each row's factors. It uses only whole numbers, so every machine gets the same rows.

    `facts` and `moves` have the factors' shares. A bot that `bluffs` draws its moves as it did in
    training. Any other leans further toward its best move.
    """

    def rows(shares: csr_array, factors: Stored) -> NDArray[np.int32]:
        return _shifted(shares @ factors.astype(np.int32), SHARE_BITS + STORED_BITS)

    first = rows(facts, weights.facts)
    first[0] += HALF_STEP
    parts = first, *_dense(weights.inner, weights.output), rows(moves, weights.moves)
    return _with_scales(b"".join(part.data for part in parts), scales, bluffs)


def _dense(inner: Stored, output: Stored) -> list[NDArray[np.int32]]:
    found = [_shifted(layer.astype(np.int32), STORED_BITS) for layer in (inner, output)]
    for numbers, layer in zip(found, (inner, output), strict=True):
        numbers[0] = layer[0].astype(np.int32) << layers.OUTPUT_BITS - STORED_BITS
    found[0][0] += 1 << layers.WEIGHT_BITS - 1  # half a step, as `HALF_STEP` is
    return found


def _with_scales(packed: bytes | memoryview, scales: Scales, bluffs: bool) -> Weights:
    return Weights(
        packed,
        per_point=max(1, round(2 ** (layers.OUTPUT_BITS + 8) / scales.unit)),
        shaping=round(scales.shaping * 2**puct.SHAPING_BITS),
        noise=policy.FULL_NOISE if bluffs else policy.FULL_NOISE // 4,
        cutoff=round(math.log(RAREST) * 2**layers.SCORE_BITS),
        least_spread=1 + round(UNCERTAINTY * scales.spread * 2**layers.OUTPUT_BITS),
    )


def _shifted(values: NDArray[np.int32], bits: int) -> NDArray[np.int32]:
    """Rounds multiples of 2 to the minus `bits` to the engine's scale, in place."""
    values += 1 << bits - layers.WEIGHT_BITS - 1
    values >>= bits - layers.WEIGHT_BITS
    return values


class LiveWeights:
    """The weights that self-play runs, which follow the learner.

    Summing the factors of every row is slow in a large game. So after a batch only the rows that it
    used are changed, and the others wait until a new `LiveWeights` is made.
    """

    def __init__(self, weights: Weights, sizes: Sequence[int]) -> None:
        self._numbers = np.frombuffer(weights.packed, np.int32).copy()
        self._facts, *self._dense, self._moves = np.split(self._numbers, np.cumsum(sizes[:-1]))

    def change(self, facts: Changed, inner: Floats, output: Floats, moves: Changed) -> None:
        for layer, (rows, values) in ((self._facts, facts), (self._moves, moves)):
            layer.reshape(-1, values.shape[1])[rows] = np.rint(values * 2**layers.WEIGHT_BITS)
        self._facts[: layers.HIDDEN] += HALF_STEP
        for layer, numbers in zip(self._dense, _dense(stored(inner), stored(output)), strict=True):
            layer[:] = numbers.ravel()

    def weights(self, scales: Scales) -> Weights:
        return _with_scales(self._numbers.data.cast("B"), scales, bluffs=True)
