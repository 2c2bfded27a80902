"""Plays a program one move at a time.

Every call works on a copy of the position, so a fault leaves the caller's position whole.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from interpreter import seeds
from interpreter.backends import Backend
from interpreter.backends.python import PythonBackend
from interpreter.builder import runtime_name
from interpreter.errors import Fault
from interpreter.ir import NONE, Function
from interpreter.link import Flags, link
from interpreter.program import Program, Slots
from interpreter.runner import Engine, Runner
from interpreter.runtime import play, resample

START = runtime_name(play.start)
ADVANCE = runtime_name(play.advance)
APPLY = runtime_name(play.apply)
AUDIT = "audit"  # only in a program that was compiled to be checked
GUESS = runtime_name(resample.guess)

RESAMPLE_TRIES = 2000


class Position(NamedTuple):
    """Never changed once made, so copies of a game share it."""

    slots: Slots
    codes: list[int]  # the legal moves
    events: Sequence[int]  # what happened on the way here from the last decision


class Machine(Runner):
    entries: tuple[str, ...] = (START, ADVANCE, APPLY)
    flags = Flags(tracking=True)
    shared: tuple[str, ...] = ("moves", "move_count", "watching", "steps")

    def __init__(self, program: Program, engine: Engine = "auto") -> None:
        super().__init__(program, engine)
        self.entries += (AUDIT,) if AUDIT in program.functions else ()

    def start(self, seed: int, watch: bool = False, pause: int = NONE) -> Position:
        """`watch` puts the state into the event that ends a phase. `pause` is a node to stop at."""
        return self._step(self.program.initial, watch, START, seeds.signed(seed), pause)

    def resume(self, slots: Slots, node: int, watch: bool = False) -> Position:
        return self._step(slots, watch, ADVANCE, node, NONE)

    def apply(self, slots: Slots, code: int, watch: bool = False) -> Position:
        return self._step(slots, watch, APPLY, code)

    def resample(self, slots: Slots, seat: int, seed: int, tries: int = RESAMPLE_TRIES) -> Position:
        """Tries again while the player who must decide would be left without a move."""
        with self._lock:
            backend = self._backend(GUESS)
            over = self.program.read(slots, "player") == NONE
            for attempt in range(tries):
                count = self._run(backend, GUESS, seat, seeds.batch_seed(seed, attempt), on=slots)
                if count or over:
                    return Position(backend.slots(), backend.read("moves", count), ())
        site = self.program.sites[self.program.graph[self.program.read(slots, "node")].site]
        message = f"none of {tries} guesses at what P{seat + 1} cannot see has a move here"
        raise Fault(site._replace(code="resample", message=message))

    def audit(self, slots: Slots, first: int) -> int:
        with self._lock:
            return self._run(self._backend(), AUDIT, first, on=slots)

    def query(self, slots: Slots, function: str, *args: int) -> int:
        """Calls one of the program's rarely used functions, which is not worth compiling."""
        with self._lock:
            if (function,) not in self._backends:
                self._backends[function,] = PythonBackend(link(self.program, [function], Flags()))
            return self._run(self._backends[function,], function, *args, on=slots)

    def load_snippet(self, functions: Mapping[str, Function]) -> Backend:
        """Prepares code that was compiled after the program. It starts at the function `main`."""
        return PythonBackend(link(self.program, ["main"], self.flags, extra=functions))

    def run_snippet(self, snippet: Backend, slots: Slots) -> Position:
        with self._lock:
            self._run(snippet, "main", on=slots)
            return Position(snippet.slots(), [], snippet.events())

    def steps_taken(self) -> int:
        """How much work the last `start`, `resume` or `apply` was, the same on either engine."""
        limit = self.program.memory["step_limit"]
        assert isinstance(limit, int)
        return limit - self._backends[()].read("steps", 1)[0]

    def _step(self, slots: Slots, watch: bool, entry: str, *args: int) -> Position:
        with self._lock:
            backend = self._backend()
            backend.write("watching", [watch])
            self._run(backend, entry, *args, on=slots)
            (count,) = backend.read("move_count", 1)
            return Position(backend.slots(), backend.read("moves", count), backend.events())
