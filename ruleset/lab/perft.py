"""Counts the sequences of moves from the start, to check a spec against known figures."""

from interpreter.errors import Fault
from interpreter.machine import Machine, Position
from ruleset.api import Game


def perft(game: Game, depth: int, seed: int = 0) -> list[int]:
    """The counts for 1 to `depth` moves. Every line draws from the same seed."""
    machine = Machine(game.program, game.engine, tracking=False)
    counts = [0] * depth
    # Each position on the way, and how many of its moves have been tried.
    line: list[tuple[Position, int]] = []
    try:
        line.append((machine.start(seed), 0))
        while line and depth:
            position, tried = line.pop()
            counts[len(line)] += 0 if tried else len(position.codes)
            if len(line) + 1 < depth and tried < len(position.codes):
                line.append((position, tried + 1))
                line.append((machine.apply(position.slots, position.codes[tried]), 0))
    except Fault:
        # Playing the line again raises the fault as a `PlayError`, with the moves named.
        state = game.start(seed)
        for _, tried in line:
            state.play(state.moves()[tried - 1])
        raise
    return counts
