"""Moves a second through the PettingZoo adapter, beside PettingZoo's own Connect Four."""

import random
import time
from collections.abc import Iterator
from statistics import median
from typing import Any

from benchmarks.measure import ROOT, Result

ROUNDS = 15
GAMES = 100  # in a round


def moves_a_second(env: Any, games: int, seed: int) -> float:
    """Of random play. The steps that retire the agents take time, and are not counted as moves."""
    choose, moves = random.Random(seed).choice, 0
    began = time.perf_counter()
    for game in range(games):
        env.reset(seed=seed * games + game)
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(choose(seen["action_mask"].nonzero()[0]))
                moves += 1
    return moves / (time.perf_counter() - began)


def results() -> Iterator[Result]:
    # Imported late: a child process reports its parent's peak memory if that is the larger.
    from pettingzoo.classic import connect_four_v3

    from ruleset.adapters.pettingzoo import env

    sides = env(ROOT / "specs/classics/connect-four.yaml", engine="native"), connect_four_v3.env()
    # The two alternate, so that a busy moment on the machine slows both. The first pair warms up.
    pairs = [[moves_a_second(side, GAMES, seed) for side in sides] for seed in range(ROUNDS + 1)][
        1:
    ]
    ours, theirs = (median(rates) for rates in zip(*pairs, strict=True))
    ratio = median(first / second for first, second in pairs)
    measured = f"{ratio:.1f}x ({ours:,.0f} and {theirs:,.0f} moves/s)"
    yield Result("connect-four, ours / PettingZoo's", measured, "at least 3x", ratio >= 3)
