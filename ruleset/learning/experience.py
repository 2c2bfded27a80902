"""Turns the notes of self-play into shuffled minibatches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from interpreter.execute.self_play import Recording
from interpreter.ir import NONE
from interpreter.runtime.network import layers, self_play
from ruleset.learning.factors import WHOLE
from ruleset.learning.model import Floats

Ints = NDArray[np.int32]
SAMPLED = 512  # the rows from which the size of each factor's input is estimated


class Minibatch(NamedTuple):
    """Some decisions. Each has a run of rows in `moves`, and the first is the move that was made.

    In the last three arrays, the columns are the seats clockwise from the deciding one.
    """

    facts: csr_array
    moves: csr_array
    starts: Ints  # of each decision's moves, with one more entry at the end
    old_scores: Floats
    win_targets: Floats
    lead_targets: Floats  # in points
    surprises: Floats  # for the deciding seat: each of its two targets less its forecast


class Used(NamedTuple):
    """The part of a sparse layer that a batch uses. The minibatches number its rows from 0."""

    rows: Ints
    factors: Ints
    shares: csr_array  # each used factor's share of each used row
    means: Floats  # each factor's mean input
    sizes: Floats  # the root mean square of each factor's input, where that is not 0


class Experience(NamedTuple):
    minibatches: list[Minibatch]
    facts: Used
    moves: Used
    wins: Floats  # by finished game and seat, as is the next
    leads: Floats
    entropy: float  # of the moves, as a share of the most that it could be


def gather(
    recordings: Sequence[Recording],
    shares: tuple[csr_array, csr_array],
    players: int,
    unit: float,
    size: int,
    rng: np.random.Generator,
) -> Experience:
    """Makes minibatches of about `size` decisions. The recordings count leads in this `unit`."""

    def joined(name: str) -> Ints:
        return np.frombuffer(b"".join(getattr(one, name) for one in recordings), np.int32)

    records = joined("records").reshape(-1, self_play.FIXED + self_play.GROUPS * players)
    groups = records[:, self_play.FIXED :].reshape(len(records), self_play.GROUPS, players)
    seats, counts = records[:, self_play.SEAT], records[:, self_play.MOVES]
    facts, used_facts = _compact(
        joined("kept_times"), joined("kept_facts"), records[:, self_play.FACTS], shares[0]
    )
    move_facts = joined("kept_move_facts")
    moves, used_moves = _compact(
        np.ones_like(move_facts), move_facts, joined("kept_move_sizes"), shares[1]
    )
    scores = joined("kept_scores").astype(np.float32) / 2**layers.SCORE_BITS
    first_moves = _starts(counts)

    def minibatch(rows: NDArray[np.intp]) -> Minibatch:
        starts = _starts(counts[rows])
        own = np.repeat(first_moves[rows] - starts[:-1], counts[rows]) + np.arange(starts[-1])
        clockwise = (seats[rows, None] + np.arange(players)) % players
        values = np.take_along_axis(groups[rows], clockwise[:, None, :], 2).astype(np.float32)
        values /= 2**layers.OUTPUT_BITS
        values[:, (self_play.LEAD_FORECAST, self_play.LEAD_TARGET)] *= unit
        targets = values[:, (self_play.WIN_TARGET, self_play.LEAD_TARGET)]
        forecasts = values[:, (self_play.WIN_FORECAST, self_play.LEAD_FORECAST), 0]
        surprises = targets[:, :, 0] - forecasts
        return Minibatch(
            facts[rows], moves[own], starts, scores[own], targets[:, 0], targets[:, 1], surprises
        )

    order = rng.permutation(np.flatnonzero(records[:, self_play.USABLE]))
    parts = np.array_split(order, max(1, round(len(order) / size))) if len(order) else []
    ends = groups[seats == NONE].astype(np.float32)
    wins = ends[:, self_play.WIN_FORECAST] / self_play.WHOLE_WIN
    return Experience(
        [*map(minibatch, parts)],
        used_facts,
        used_moves,
        wins,
        ends[:, self_play.LEAD],
        _entropy(scores, first_moves[:-1][counts > 0], counts[counts > 0]),
    )


def log_softmax(scores: Floats, firsts: Ints, counts: Ints) -> Floats:
    """Turns each decision's run of scores into the logarithms of its moves' probabilities."""
    scores = scores - np.repeat(np.maximum.reduceat(scores, firsts), counts)
    logs: Floats = scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), firsts)), counts)
    return logs


def _entropy(scores: Floats, firsts: Ints, counts: Ints) -> float:
    if not len(counts):
        return 1
    logs = log_softmax(scores, firsts, counts)
    return float(-(np.exp(logs) * logs).sum() / np.log(counts).sum())


def _starts(sizes: Ints) -> Ints:
    starts = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, out=starts[1:])
    return starts


def _compact(times: Ints, rows: Ints, sizes: Ints, shares: csr_array) -> tuple[csr_array, Used]:
    """Makes the matrix of inputs, with a column only for each feature that occurs."""
    used, columns = _renumbered(rows, shares.shape[0])
    inputs = csr_array((times.astype(np.float32), columns, _starts(sizes)), (len(sizes), len(used)))
    own = shares[used]
    factors, columns = _renumbered(own.indices, shares.shape[1])
    own = csr_array(
        (own.data.astype(np.float32) / WHOLE, columns, own.indptr), (len(used), len(factors))
    )
    sample = inputs[:: 1 + len(sizes) // SAMPLED] @ own
    totals, squares, counts = (
        np.bincount(sample.indices, weights, len(factors))
        for weights in (sample.data, sample.data**2, None)
    )
    means = (totals / max(1, sample.shape[0])).astype(np.float32)
    typical = np.sqrt(squares / np.maximum(counts, 1)).astype(np.float32)
    # A factor that the sample has missed is at least as large as its share of some row.
    np.maximum.at(typical, own.indices, np.abs(own.data) * (counts[own.indices] == 0))
    return inputs, Used(used, factors, own, means, typical)


def _renumbered(numbers: Ints, limit: int) -> tuple[Ints, Ints]:
    """Returns the different numbers in order, and each number's place among them."""
    occurs = np.zeros(limit, np.bool_)
    occurs[numbers] = True
    places = np.cumsum(occurs, dtype=np.int32) - 1
    return np.flatnonzero(occurs).astype(np.int32), places.take(numbers)
