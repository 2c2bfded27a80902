"""Counts the sequences of moves from the start, to check a spec against known figures."""

from contextlib import suppress

from interpreter.errors import Fault
from interpreter.execute.machine import Machine
from interpreter.ir.builder import runtime_name
from interpreter.ir.program import Position, Slots
from interpreter.linker.link import Flags
from interpreter.runtime.rules.play import count_replies
from ruleset.api import Game

COUNT_REPLIES = runtime_name(count_replies)


class _Counter(Machine):
    """A machine that counts the last two moves of each sequence without leaving the engine."""

    entries = (*Machine.entries, COUNT_REPLIES)
    flags = Flags()

    def replies(self, slots: Slots) -> int:
        return self._run(self._backend(), COUNT_REPLIES, on=slots)


def perft(game: Game, depth: int, seed: int = 0) -> list[int]:
    """Returns the counts for 1 to `depth` moves. Every sequence starts from the same seed."""
    machine = _Counter(game.program, game.engine)
    counts = [0] * depth
    # Each position on the way, and how many of its moves have been tried.
    line: list[tuple[Position, int]] = []
    try:
        line.append((machine.start(seed), 0))
        while line and depth:
            position, tried = line.pop()
            counts[len(line)] += 0 if tried else len(position.codes)
            # `auto` can go native only between calls, so it avoids this long call.
            if len(line) + 2 == depth and not tried and machine.engine != "auto":
                # After a fault, the moves are tried one by one, to find which has it.
                with suppress(Fault):
                    counts[-1] += machine.replies(position.slots)
                    continue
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
