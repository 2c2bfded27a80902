"""Matches for tests that need no server."""

import random
from functools import cache

from helpers import crowded

from ruleset.play.loaded_game import LoadedGame
from ruleset.play.match import Match
from ruleset.serve.scene import Scene
from ruleset.show.words import Words


@cache
def loaded(name, language="en"):
    return LoadedGame(Words(crowded(name), language))


def begin(game, seats=None, sandbox=False, seed=1):
    own = game if isinstance(game, LoadedGame) else LoadedGame(Words(game))
    return Match.begin(own, seats or ["human"] * own.game.players, sandbox, seed)


def played(match, *moves):
    for move in moves:
        match = match.played(move)
    return match


def random_matches(game, seed, most=40):
    rng, match = random.Random(seed), begin(game, seed=seed)
    while not match.state.over and len(match.steps) <= most:
        yield match
        match = match.played(rng.choice(match.state.moves()))


def scene(match, seat):
    return Scene(match, seat, len(match.steps) - 1, match.state.over, True, [])
