import random
import subprocess
from functools import cache
from pathlib import Path
from textwrap import dedent

from sweeps import sample

import ruleset
from ruleset.bots import Bots
from ruleset.spec.load.files import bundled, read
from ruleset.spec.model import params

ROOT = Path(__file__).resolve().parent.parent
BUNDLED = list(bundled())
# Compiling to machine code is slow, so the sweeps that need it share one sample of the games.
NATIVE_GAMES = sample(BUNDLED, 3, "native", keep=["deduction", "othello"])

# A small game for tests to lay their own keys over, with `extends: base.yaml`.
BASE = """
ruleset: 1
name: Base
players: 2..4
params:
  size: {default: 3, range: 1..9}
  mode: {default: calm, options: [calm, wild]}
components:
  enums:
    suit: [clubs, hearts, spades]
  items:
    card:
      attrs: {suit: suit, rank: int}
      vars: {wear: 0}
      start: deck
      list:
        - {id: "{suit}{rank}", each: {suit: suit, rank: 1..3}}
        - {id: joker, copies: 2}
    pawn: {per: player, copies: 3, start: supply}
  zones:
    deck: {of: card, visible: none}
    pile: {of: card}
    heap: {of: card, visible: top}
    hand: {of: card, per: player, visible: owner}
    supply: {of: pawn, per: player}
  boards:
    field:
      grid: size x size
      of: pawn
      vars: {wet: false}
  vars:
    n: 0
    coins: {per: player, start: 0}
phases:
  play:
    turn: choose wait
actions:
  wait: {}
"""


@cache
def game(name, players=2, engine="python", **params):
    return ruleset.load(name, players, params, engine)


def crowded(name, engine="python"):
    """A bundled game for three, or for as near to that as it allows."""
    return game(name, min(player_counts(name), key=lambda count: abs(count - 3)), engine)


@cache
def player_counts(name):
    return params.player_counts(read(bundled()[name]).spec)


def legal(state, action=None):
    moves = [str(move) for move in state.moves() if action in (None, move.action)]
    assert len(moves) == len(set(moves))
    return set(moves)


def play(state, *moves):
    for move in moves:
        state.play(move)
    return state


def zone(state, name):
    return state.snapshot()["zones"][name]


def said(state, seat=None):
    return [event.text for event in state.log(seat) if event.kind == "say"]


def random_states(game, seed):
    """Every state of one random game, the last included."""
    rng, state = random.Random(seed), game.start(seed)
    yield state.copy()
    while not state.over:
        state.play(rng.choice(state.moves()))
        yield state.copy()


def write(path, text):
    path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def git(folder, command, *paths):
    subprocess.run(["git", *command.split(), *paths], cwd=folder, check=True)


def commit_all(folder):
    author = "-c user.name=Tests -c user.email=tests@example.invalid -c commit.gpgsign=false"
    for command in ("init -q", "add -A", f"{author} commit -q --allow-empty -m Save"):
        git(folder, command)


def apply_diff(text, diff):
    """Applies a diff from the docs, whose hunks are parted by `@@`. Each must fit in one place."""
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        old = "".join(line[1:] for line in lines if line[0] != "+")
        new = "".join(line[1:] for line in lines if line[0] != "-")
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def play_out(state, bots="random"):
    Bots(state.game, bots).play_out(state)
    return state


def untrained(game, path, seed=0):
    """Writes a bot with random weights, which every feature sways. Returns `@` and the path."""
    import numpy as np

    from interpreter.runtime.network.layers import HIDDEN, INNER, QUERY
    from ruleset.learning import files
    from ruleset.learning.model import Layers, Model, Scales
    from ruleset.learning.network import network_of

    network, rng = network_of(game), np.random.default_rng(seed)
    facts, moves = network.features.facts.names, network.features.moves.names
    shapes = (len(facts), HIDDEN), (HIDDEN + 1, INNER), (INNER + 1, network.features.shape.outputs)
    layers = Layers(
        *(rng.integers(-3, 4, s, np.int16) << 8 for s in (*shapes, (len(moves), QUERY)))
    )
    about = game.name, game.players, network.actions, network.rules, 0, 0.0, True, False
    Path(path).write_bytes(files.packed(Model(*about, Scales(), [*facts], [*moves], layers)))
    return f"@{path}"
