"""Plays batches of random games without leaving the engine, and sums up finished games."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from interpreter.backends import Backend
from interpreter.errors import Fault
from interpreter.execute import seeds
from interpreter.execute.runner import Runner
from interpreter.ir.builder import runtime_name
from interpreter.ir.program import Site, Slots
from interpreter.linker.link import Flags
from interpreter.runtime.batch import random_games

BEGIN = runtime_name(random_games.begin_batch)
PLAY = runtime_name(random_games.play_games)
COUNT = runtime_name(random_games.count_game)


class PlayoutTotals(NamedTuple):
    """The sums over some games. `interpreter.runtime.memory` says what each holds."""

    totals: list[int]
    wins: list[int]
    wins_by_order: list[int]
    scores: list[int]


class Playouts(Runner):
    entries: tuple[str, ...] = (BEGIN, PLAY)
    flags = Flags(drawing=True)
    shared: tuple[str, ...] = ("game", *PlayoutTotals._fields)

    def play(self, seed: int, games: range) -> tuple[PlayoutTotals, dict[int, Site]]:
        """Plays those games of the seed's batch. Returns their totals, and the faults by game.

        A game with a fault is in no total.
        """
        with self._lock:
            backend = self._cleared(self._backend())
            faults = self._play(backend, seed, games)
            return self._sums(backend), faults

    def _play(self, backend: Backend, seed: int, games: range) -> dict[int, Site]:
        faults: dict[int, Site] = {}
        first = games.start
        while True:
            args = seeds.signed(seed), first, games.stop
            self._run(backend, BEGIN, *args, on=self.program.initial)
            try:
                while not self._run(backend, self.entries[1]):
                    pass
                return faults
            except Fault as fault:
                (failed,) = backend.read("game", 1)
                faults[failed], first = fault.site, failed + 1

    def sum_up(self, finished: Iterable[Slots]) -> PlayoutTotals:
        """Returns the totals of finished games that were played elsewhere."""
        with self._lock:
            backend = self._cleared(self._backend(COUNT))
            for slots in finished:
                self._run(backend, COUNT, on=slots)
            return self._sums(backend)

    def _cleared(self, backend: Backend) -> Backend:
        for name in PlayoutTotals._fields:
            backend.write(name, [0] * self.program.array(name).size)
        return backend

    def _sums(self, backend: Backend) -> PlayoutTotals:
        return PlayoutTotals(
            *(backend.read(name, self.program.array(name).size) for name in PlayoutTotals._fields)
        )
