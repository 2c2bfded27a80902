"""Plays a batch of random games. Game i is seeded from (seed, i), and every sum is an integer,
so the result does not depend on the engine or on how the work is shared out.
"""

import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from interpreter import seeds, views
from interpreter.errors import Fault
from interpreter.machine import Machine
from ruleset.api import Game
from ruleset.lab.workers import share_out
from ruleset.spec.params import MAX_PLAYERS

CHUNK = 250
WORTH_COMPILING = 300  # games
KEPT_FAILURES = 10
WHOLE_WIN = math.lcm(*range(1, MAX_PLAYERS + 1))  # any number of winners can split it evenly


@dataclass
class Tally:
    """Failed games are in `failed` and in no other figure."""

    games: int = 0
    shared: int = 0
    decisions: int = 0
    failed: int = 0
    failed_seeds: list[int] = field(default_factory=list)
    wins: Counter[int] = field(default_factory=Counter)
    wins_by_order: Counter[int] = field(default_factory=Counter)
    scores: Counter[int] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.games += other.games
        self.shared += other.shared
        self.decisions += other.decisions
        self.failed += other.failed
        self.failed_seeds = (self.failed_seeds + other.failed_seeds)[:KEPT_FAILURES]
        self.wins.update(other.wins)
        self.wins_by_order.update(other.wins_by_order)
        self.scores.update(other.scores)
        self.endings.update(other.endings)

    def summary(self, players: int) -> dict[str, Any]:
        def mean(total: int, unit: int = 1) -> float | None:
            return total / (self.games * unit) if self.games else None

        seats = range(players)
        return {
            "games": self.games,
            "win_share": [mean(self.wins[seat], WHOLE_WIN) for seat in seats],
            "win_share_by_turn_order": [mean(self.wins_by_order[n], WHOLE_WIN) for n in seats],
            "shared_wins": mean(self.shared),
            "mean_scores": [mean(self.scores[seat]) for seat in seats],
            "mean_decisions": mean(self.decisions),
            "failed": self.failed,
            "failed_seeds": self.failed_seeds,
        }


def play_chunk(machine: Machine, seed: int, indexes: range) -> Tally:
    program, tally = machine.program, Tally()
    for index in indexes:
        game_seed = seeds.batch_seed(seed, index)
        try:
            slots = machine.playout(game_seed)
        except Fault:
            tally.add(Tally(failed=1, failed_seeds=[game_seed]))
            continue
        winners, starter = views.winners(program, slots), max(0, program.read(slots, "starter"))
        tally.games += 1
        tally.shared += len(winners) > 1
        tally.decisions += program.read(slots, "decisions")
        tally.endings[str(views.ending(program, slots))] += 1
        for seat in winners:
            tally.wins[seat] += WHOLE_WIN // len(winners)
            tally.wins_by_order[(seat - starter) % program.players] += WHOLE_WIN // len(winners)
        for seat, score in enumerate(views.by_seat(program, slots, "score")):
            tally.scores[seat] += score
    return tally


def simulate(
    game: Game, games: int, seed: int, jobs: int = 1, progress: Callable[[int], None] | None = None
) -> tuple[Tally, dict[str, Any]]:
    """Also gives the timing. If the first few games all fail, it plays no more."""
    began = time.perf_counter()
    machine = Machine(game.program, game.engine, tracking=False)
    if games >= WORTH_COMPILING:
        machine.go_native()
    machine.prepare()
    ready = time.perf_counter()
    total = play_chunk(machine, seed, range(min(games, KEPT_FAILURES)))
    starts = range(KEPT_FAILURES, games if total.games else 0, CHUNK)
    chunks = (range(start, min(games, start + CHUNK)) for start in starts)
    play = partial(play_chunk, machine, seed)
    for tally in map(play, chunks) if jobs == 1 else share_out(play, chunks, jobs):
        total.add(tally)
        if progress:
            progress(total.games + total.failed)
    seconds = time.perf_counter() - ready
    engine = "python" if machine.engine == "auto" else machine.engine
    return total, {"seconds": seconds, "compile_seconds": ready - began, "engine": engine}
