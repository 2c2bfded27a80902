"""Trains the bots that only the lab needs, and keeps them beside the game's own.

Two trainings on one game find different styles of play. To measure that luck, the lab trains a few
siblings: each starts from the same ancestor, and goes on learning with a seed of its own.
"""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ruleset.api import Game
from ruleset.engine import policy
from ruleset.learning import cache, files
from ruleset.learning.model import Model
from ruleset.learning.network import network_of
from ruleset.learning.training import Training
from ruleset.output import note
from ruleset.progress import Progress

# As shares of the default training.
SIBLING_SHARE, BRIEF_SHARE, LEAST_SHARE = 0.1, 0.015, 0.001
CLOSE_FIT = 0.8  # how well a bot of other rules must fit, to be the ancestor of these


class Sibling(NamedTuple):
    model: Model
    path: Path | None  # None if it could not be kept


def siblings(game: Game, ancestor: Model, count: int, progress: Progress) -> list[Sibling]:
    """Returns `count` bots that have each trained on from the ancestor. Raises `PlayError`."""
    lineage = hashlib.sha256(b"".join(rows.tobytes() for rows in ancestor.layers)).hexdigest()[:8]
    share = min(SIBLING_SHARE, max(LEAST_SHARE, ancestor.effort))
    found, is_announced = [], False
    for seed in range(1, count + 1):
        variety = f"{lineage}-{seed}"
        if not (sibling := _kept(game, variety)):
            if not is_announced:
                note(f"training {count} bots on from that of {game.name}, to see how they differ")
            is_announced, doing = True, f"Training {seed} of {count}"
            training = Training(game, seed, start=ancestor, share=share)
            sibling = _trained(training, variety, progress, doing)
        found.append(sibling)
    return found


def suits(model: Model, game: Game) -> bool:
    """Whether a bot for other rules is close enough to be this game's ancestor."""
    return network_of(game).fit(model) >= CLOSE_FIT


def at_hand(game: Game, progress: Progress) -> Model:
    """Returns the game's own bot or, if it has none, one that is trained for a few seconds."""
    network = network_of(game)
    start = cache.latest(network)
    policy.for_brief_training(network.thinker)
    if start and start.rules == network.rules:
        return start
    if kept := _kept(game, "brief"):
        return kept.model
    training = Training(game, start=start, share=BRIEF_SHARE)
    policy.for_brief_training(training.runner)
    return _trained(training, "brief", progress, "Training a rival").model


def _kept(game: Game, variety: str) -> Sibling | None:
    path = cache.path_of(network_of(game), variety)
    with suppress(files.BadBotFile):
        return Sibling(files.read(path), path)
    return None


def _trained(training: Training, variety: str, progress: Progress, doing: str) -> Sibling:
    result = training.run(lambda _, done, total: progress(doing, done, total))
    if result.is_stopped or not result.model:
        raise KeyboardInterrupt
    return Sibling(result.model, cache.keep(training.network, result.model, variety))
