"""Moves a second through the PettingZoo adapter, beside PettingZoo's own Connect Four."""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from pettingzoo.classic import connect_four_v3

from benchmarks.measure import Result, race
from ruleset.adapters.pettingzoo import env


def moves_in_a_game(side: Any, rng: random.Random) -> int:
    """Plays a game. The final steps that remove the agents are timed, but not counted."""
    moves = 0
    side.reset(seed=rng.getrandbits(31))
    for _ in side.agent_iter():
        seen, _, terminated, truncated, _ = side.last()
        if terminated or truncated:
            side.step(None)
        else:
            side.step(rng.choice(seen["action_mask"].nonzero()[0]))
            moves += 1
    return moves


def results() -> Iterator[Result]:
    sides = env("connect-four", engine="native"), connect_four_v3.env()
    ratio, measured = race(*(partial(moves_in_a_game, side, random.Random(0)) for side in sides))
    yield Result("PettingZoo, connect-four", measured, "at least 3x", ratio >= 3)
