"""Plays batches of a trained bot's games against itself, without leaving the engine."""

from __future__ import annotations

from copy import copy
from typing import Self

from interpreter.backends import Backend
from interpreter.execute import network
from interpreter.execute.network import Shape, Weights
from interpreter.execute.observer import Legend, ObservedPlayouts
from interpreter.execute.playouts import BEGIN, Playouts
from interpreter.execute.runner import Engine
from interpreter.ir.builder import runtime_name
from interpreter.ir.program import Program
from interpreter.linker.link import Unit
from interpreter.runtime.network import batch


class _ByNetwork(Playouts):
    entries = (BEGIN, runtime_name(batch.play_games))

    def _seat(self, shape: Shape, weights: Weights) -> None:
        self.program, self._weights = network.bound(self.program, shape), weights
        self.flags = network.FLAGS._replace(observing=self.flags.observing)
        self.shared = (*self.shared, *network.SHARED)

    def _load(self, unit: Unit) -> Backend:
        backend = super()._load(unit)
        network.install(backend, self.program, self._weights)
        return backend

    def seated(self, weights: Weights) -> Self:
        """Returns a runner with other weights. It has its own memory, and shares the code."""
        self.go_native()
        with self._lock:
            backend = self._backend().clone()
        network.install(backend, self.program, weights)
        own = copy(self)
        vars(own).update(_backends={(): backend}, _weights=weights)
        return own


class NetworkPlayouts(_ByNetwork):
    def __init__(self, program: Program, engine: Engine, shape: Shape, weights: Weights) -> None:
        super().__init__(program, engine)
        self._seat(shape, weights)


class ObservedNetworkPlayouts(ObservedPlayouts, _ByNetwork):
    def __init__(self, legend: Legend, engine: Engine, shape: Shape, weights: Weights) -> None:
        super().__init__(legend, engine)
        self._seat(shape, weights)
