"""Plays the games that a bot learns from, and the matches that measure what it has learnt."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from interpreter.backends import Backend
from interpreter.errors import Fault
from interpreter.execute import network, seeds
from interpreter.execute.network import Shape, Weights
from interpreter.execute.playouts import BEGIN
from interpreter.execute.runner import Engine, Runner
from interpreter.ir.builder import runtime_name
from interpreter.ir.program import Program
from interpreter.runtime.network import self_play

RECORD = runtime_name(self_play.play_and_record)
MATCH = runtime_name(self_play.play_match)
COUNTS = ("kept_fact_count", "kept_move_fact_count", "kept_move_count", "spent", "move_facts_seen")


class Recording(NamedTuple):
    """What `self_play.play_and_record` has kept. Each array is packed, in 32 bits."""

    records: bytes
    kept_facts: bytes
    kept_times: bytes
    kept_move_facts: bytes
    kept_move_sizes: bytes
    kept_scores: bytes
    spent: int
    move_facts_seen: int


class MatchTotals(NamedTuple):
    games: int
    wins: int  # where one whole win is `self_play.WHOLE_WIN`
    merits: int
    squared_wins: int
    squared_merits: int


class FaultyGame(Exception):
    """A game of self-play has met a fault. `moves` are indexes among the legal ones."""

    def __init__(self, seed: int, moves: Sequence[int], fault: Fault) -> None:
        super().__init__(seed, moves, fault)
        self.seed, self.moves, self.fault = seed, moves, fault


class SelfPlay(Runner):
    """Compiles the games of training once. Each `actor` is a copy that one thread plays on."""

    flags = network.FLAGS
    entries = (BEGIN, RECORD, MATCH)
    shared = (
        *dict.fromkeys((*network.SHARED, *Recording._fields, *COUNTS)),
        *("trace", "has_rivals", "networks", "match_totals", "made", "made_count", "game"),
    )

    def __init__(self, program: Program, shape: Shape, records: int, engine: Engine) -> None:
        super().__init__(network.bound(program, shape, 2, records), engine)

    def actor(self, seed: int) -> Backend:
        """Returns a back end of its own, which will play the games of this seed's batch."""
        backend = self._backend().clone()
        self._begin(backend, seed)
        return backend

    def record(
        self, actor: Backend, seed: int, weights: Weights, records: int, trace: int, rivals: bool
    ) -> Recording:
        """Plays on with an actor that has this seed, until it has about that many records.

        `trace` and `rivals` are `trace` and `has_rivals` in `runtime.memory.Thinking`.
        """
        network.install(actor, self.program, weights)
        actor.write("trace", [trace])
        actor.write("has_rivals", [int(rivals)])
        count = self._play(actor, seed, RECORD, records)
        facts, move_facts, moves, spent, seen = (actor.read(name, 1)[0] for name in COUNTS)
        width = self_play.FIXED + self_play.GROUPS * self.program.players
        return Recording(
            actor.dump("records", count * width),
            actor.dump("kept_facts", facts),
            actor.dump("kept_times", facts),
            actor.dump("kept_move_facts", move_facts),
            actor.dump("kept_move_sizes", moves),
            actor.dump("kept_scores", moves),
            spent,
            seen,
        )

    def match(
        self, seed: int, own: Weights, rival: Weights | None, games: int, steps: int
    ) -> MatchTotals:
        """Plays one network against another in all the other seats, or against random moves."""
        actor = self._backend()
        self._begin(actor, seed)
        network.install(actor, self.program, own)
        if rival:
            network.install(actor, self.program, rival, 1)
        actor.write("networks", [0, len(own.packed) // 4 if rival else self_play.RANDOM])
        actor.write("match_totals", [0] * 4)
        played = self._play(actor, seed, MATCH, games, steps)
        return MatchTotals(played, *actor.read("match_totals", 4))

    def _begin(self, actor: Backend, seed: int) -> None:
        """Begins the seed's batch at game 0. Self-play never reads where the batch ends."""
        self._run(actor, BEGIN, seeds.signed(seed), 0, 0, on=self.program.initial)

    def _play(self, actor: Backend, seed: int, entry: str, *args: int) -> int:
        try:
            return self._run(actor, entry, *args)
        except Fault as fault:
            (game,), (made,) = actor.read("game", 1), actor.read("made_count", 1)
            moves = actor.read("made", made)
            raise FaultyGame(seeds.batch_seed(seed, game), moves, fault) from None
