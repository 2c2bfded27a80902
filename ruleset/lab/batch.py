"""Plays a batch of games. Game i is seeded from (seed, i), and every sum is an integer, so the
result does not depend on the engine or on how the work is shared out.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from interpreter import seeds
from interpreter.playouts import Playouts, Sums
from interpreter.program import Program, Slots
from interpreter.runtime.batch import WHOLE_WIN
from ruleset.api import Game
from ruleset.bots import Bots
from ruleset.diagnostics import PlayError
from ruleset.lab.workers import share_out

TRIAL_SECONDS, CHUNK_SECONDS = 0.01, 0.2
WORTH_COMPILING = 300  # random games
KEPT_FAILURES = 10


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


def _tally(program: Program, seed: int, sums: Sums, failed: Sequence[int]) -> Tally:
    endings = Counter[str]()
    for name, count in zip(program.endings, sums.endings, strict=True):
        endings[name] += count
    games, shared, decisions = sums.totals
    failed_seeds = [seeds.batch_seed(seed, index) for index in failed[:KEPT_FAILURES]]
    wins, by_order, scores = (Counter(dict(enumerate(by_seat))) for by_seat in sums[2:])
    return Tally(
        games, shared, decisions, len(failed), failed_seeds, wins, by_order, scores, +endings
    )


def _play_at_random(playouts: Playouts, seed: int, indexes: range) -> Tally:
    return _tally(playouts.program, seed, *playouts.play(seed, indexes))


def _play_with_bots(bots: Bots, counter: Playouts, seed: int, indexes: range) -> Tally:
    failed = []

    def finished() -> Iterator[Slots]:
        for index in indexes:
            try:
                bots.play_out(state := bots.game.start(seeds.batch_seed(seed, index)))
                yield state._now[0]
            except PlayError:
                failed.append(index)

    return _tally(counter.program, seed, counter.sum_up(finished()), failed)


def _prepare(bots: Bots, games: int, seed: int) -> tuple[Callable[[range], Tally], str]:
    """Compiles, and gives what plays a run of games and the engine that does most of the work."""
    game = bots.game
    if set(bots.names) == {"random"}:
        playouts = game._playouts
        if games >= WORTH_COMPILING:
            playouts.go_native()
        playouts.prepare()
        return partial(_play_at_random, playouts, seed), playouts.engine
    counter = Playouts(game.program, "python")
    return partial(_play_with_bots, bots, counter, seed), bots._prepare(games)


def _chunks(games: range, most: int, jobs: int) -> Iterator[range]:
    """They shrink towards the end, so that the workers finish together."""
    start = games.start
    while start < games.stop:
        size = max(1, most // 32, min(most, (games.stop - start) // (2 * jobs)))
        yield range(start, start := min(games.stop, start + size))


def simulate(
    game: Game,
    games: int,
    seed: int,
    jobs: int = 1,
    progress: Callable[[int], None] | None = None,
    bots: str | Sequence[str] = "random",
) -> tuple[Tally, dict[str, Any]]:
    """Also gives the timing. If the first few games all fail, it plays no more."""
    began = time.perf_counter()
    play, engine = _prepare(Bots(game, bots), games, seed)
    ready, total, done = time.perf_counter(), Tally(), 0
    # The first games show whether any can finish, and how many make a chunk.
    while done < games and (total.games or done < KEPT_FAILURES):
        count = min(games - done, max(1, done) if total.games else 1)
        total.add(play(range(done, done := done + count)))
        if total.games and time.perf_counter() - ready > TRIAL_SECONDS:
            break
    pace = done / (time.perf_counter() - ready)
    chunks = _chunks(range(done, games if total.games else 0), int(pace * CHUNK_SECONDS), jobs)
    for tally in map(play, chunks) if jobs == 1 else share_out(play, chunks, jobs):
        total.add(tally)
        if progress:
            progress(total.games + total.failed)
    seconds = time.perf_counter() - ready
    engine = "python" if engine == "auto" else engine
    return total, {"seconds": seconds, "compile_seconds": ready - began, "engine": engine}
