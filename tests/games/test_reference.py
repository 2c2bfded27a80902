"""Random play, against figures from an independent implementation of both rulebooks.

There, each decision is uniform over the distinct legal moves, and a shared win is split.
"""

import math

import pytest
from helpers import game
from labs import report
from sweeps import size

GAMES = 20_000  # on either side
# Decisions and total score as (mean, sd); shared wins; wins by turn order.
REFERENCE = {
    ("sunset", 2): ((85.74, 8.59), (23.594, 0.509), 0.1408, [0.5299, 0.4702]),
    ("sunset", 3): ((72.7, 7.67), (20.404, 0.513), 0.2385, [0.3763, 0.3318, 0.2919]),
    ("sunset", 4): ((61.41, 6.87), (17.2, 0.438), 0.3207, [0.2951, 0.2678, 0.2345, 0.2027]),
    ("pompeii", 2): ((44.08, 10.06), (6.689, 2.131), 0.0, [0.5574, 0.4426]),
    ("pompeii", 3): ((45.98, 8.41), (7.095, 2.122), 0.0, [0.3933, 0.3306, 0.276]),
    ("pompeii", 4): ((45.1, 6.93), (6.77, 2.064), 0.0, [0.3091, 0.2664, 0.2248, 0.1996]),
}


def near(mean, sd):
    """Four standard errors of the difference between two samples."""
    return pytest.approx(mean, abs=4 * sd * math.sqrt(2 / GAMES))


def near_share(share):
    return near(share, math.sqrt(share * (1 - share)))


@pytest.mark.parametrize(("name", "players"), size([("sunset", 3), ("pompeii", 2)], REFERENCE))
def test_random_play_agrees(name, players):
    decisions, total, shared, by_order = REFERENCE[name, players]
    ours = report(game(name, players, "native"), GAMES)
    assert (ours["games"], ours["failed"]) == (GAMES, 0)
    assert ours["mean_decisions"] == near(*decisions)
    assert sum(ours["mean_scores"]) == near(*total)
    assert ours["shared_wins"] == near_share(shared)
    assert ours["win_share_by_turn_order"] == [near_share(share) for share in by_order]
