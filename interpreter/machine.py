"""Runs a program. This is the only caller of a back end.

Every call works on a copy of the position, so a fault leaves the caller's position whole. Both
engines use the same state, which lets `auto` change engine in the middle of a game.
"""

from __future__ import annotations

import threading
import time
import warnings
from array import array
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Literal, NamedTuple, get_args

from interpreter import seeds
from interpreter.backends import Backend
from interpreter.backends.python import PythonBackend
from interpreter.builder import runtime_name
from interpreter.errors import Fault, Trapped
from interpreter.ir import NONE, Function
from interpreter.link import Unit, link
from interpreter.program import Program, Slots
from interpreter.runtime import play, resample
from interpreter.runtime.chance import UNSCRIPTED

Engine = Literal["auto", "python", "native"]
ENGINES: tuple[Engine, ...] = get_args(Engine)

ADVANCE = runtime_name(play.advance)
APPLY = runtime_name(play.apply)
PLAYOUT = runtime_name(play.playout)
AUDIT = "audit"  # only in a program that was compiled to be checked
RESAMPLE = runtime_name(resample.resample)

# `auto` goes native once the Python engine has run for about as long as compiling would take.
PATIENCE_SECONDS = 0.7
RESAMPLE_TRIES = 2000


class Position(NamedTuple):
    """Never changed once made, so copies of a game share it."""

    slots: Slots
    codes: list[int]  # the legal moves
    events: Sequence[int]  # what happened on the way here from the last decision


def native_missing() -> str | None:
    """Why the native engine cannot be used, if it cannot."""
    try:
        import_module("interpreter.backends.native")
    except (ImportError, OSError) as error:
        return f"the native engine needs llvmlite, which did not load ({error})"
    return None


def _native_backend(unit: Unit) -> Backend:
    from interpreter.backends.native import NativeBackend

    return NativeBackend(unit)


class Machine:
    """Without `tracking` it plays faster, but keeps no knowledge and emits no events."""

    def __init__(self, program: Program, engine: Engine = "auto", tracking: bool = True) -> None:
        self.program = program
        self.engine = engine
        self._tracking = tracking
        self._playing: tuple[str, ...] = (ADVANCE, APPLY) if tracking else (ADVANCE, APPLY, PLAYOUT)
        self._playing += (AUDIT,) if AUDIT in program.functions else ()
        self._backends: dict[tuple[str, ...], Backend] = {}
        self._seconds = 0.0
        self._lock = threading.RLock()
        self._moves = program.array("moves")
        self._move_count = program.array("move_count")
        self._watching = program.array("watching")
        self._player = program.base("player")

    def __reduce__(self) -> tuple[object, ...]:
        return Machine, (self.program, self.engine, self._tracking)

    def prepare(self) -> None:
        """Compiles now what the first move would."""
        with self._lock:
            self._backend(self._playing)

    def go_native(self) -> None:
        """Settles `auto` on the native engine, or on the Python one where that is missing."""
        with self._lock:
            if self.engine != "auto":
                return
            if cause := native_missing():
                self.engine = "python"
                warnings.warn(f"{cause}; using the python engine", stacklevel=2)
            else:
                self.engine = "native"
                self._backends.clear()

    def start(self, seed: int, watch: bool = False, pause: int = NONE) -> Position:
        """`watch` puts the state into the event that ends a phase. `pause` is a node to stop at."""
        return self._step(self._seeded(self.program.initial, seed), watch, ADVANCE, 0, pause)

    def resume(self, slots: Slots, node: int, watch: bool = False) -> Position:
        return self._step(slots, watch, ADVANCE, node, NONE)

    def apply(self, slots: Slots, code: int, watch: bool = False) -> Position:
        return self._step(slots, watch, APPLY, code)

    def resample(self, slots: Slots, seat: int, seed: int, tries: int = RESAMPLE_TRIES) -> Position:
        """Tries again while the player who must decide would be left without a move."""
        with self._lock:
            backend = self._backend((RESAMPLE,))
            over = slots[self._player] == NONE
            for attempt in range(tries):
                seeded = self._seeded(slots, seeds.batch_seed(seed, attempt))
                count = self._run(backend, RESAMPLE, seat, on=seeded)
                if count or over:
                    return Position(backend.slots(), backend.read(self._moves, count), ())
        site = self.program.sites[self.program.graph[self.program.read(slots, "node")].site]
        message = f"none of {tries} guesses at what P{seat + 1} cannot see has a move here"
        raise Fault(site._replace(code="resample", message=message))

    def playout(self, seed: int) -> Slots:
        """Plays a whole game between random bots, and returns its last state."""
        seats = range(self.program.players)
        generators = [word for seat in seats for word in seeds.bot_generator(seed, seat)]
        with self._lock:
            backend = self._backend(self._playing)
            backend.write(self.program.array("bots"), generators)
            self._run(backend, ADVANCE, 0, NONE, on=self._seeded(self.program.initial, seed))
            while not self._run(backend, PLAYOUT):
                pass
            return backend.slots()

    def audit(self, slots: Slots, first: int) -> int:
        with self._lock:
            return self._run(self._backend(self._playing), AUDIT, first, on=slots)

    def query(self, slots: Slots, function: str, *args: int) -> int:
        """Calls one of the program's rarely used functions, which is not worth compiling."""
        with self._lock:
            if (function,) not in self._backends:
                self._backends[function,] = PythonBackend(link(self.program, [function], False))
            return self._run(self._backends[function,], function, *args, on=slots)

    def load_snippet(self, functions: Mapping[str, Function]) -> Backend:
        """Prepares code that was compiled after the program. It starts at the function `main`."""
        return PythonBackend(link(self.program, ["main"], self._tracking, functions))

    def run_snippet(self, snippet: Backend, slots: Slots) -> Position:
        with self._lock:
            self._run(snippet, "main", on=slots)
            return Position(snippet.slots(), [], snippet.events())

    def steps_taken(self) -> int:
        """How much work the last `start`, `resume` or `apply` was, the same on either engine."""
        limit = self.program.memory["step_limit"]
        assert isinstance(limit, int)
        return limit - self._backends[self._playing].read(self.program.array("steps"), 1)[0]

    def _seeded(self, slots: Slots, seed: int) -> Slots:
        seeded = slots[:]
        base = self.program.base("generator")
        seeded[base : base + 4] = array("i", seeds.game_generator(seed))
        return seeded

    def _backend(self, entries: tuple[str, ...]) -> Backend:
        if self._seconds > PATIENCE_SECONDS:
            self.go_native()
        if entries not in self._backends:
            make = _native_backend if self.engine == "native" else PythonBackend
            self._backends[entries] = make(self._link(entries))
        return self._backends[entries]

    def _link(self, entries: tuple[str, ...]) -> Unit:
        return link(self.program, entries, self._tracking)

    def _step(self, slots: Slots, watch: bool, entry: str, *args: int) -> Position:
        with self._lock:
            backend = self._backend(self._playing)
            backend.write(self._watching, [watch])
            self._run(backend, entry, *args, on=slots)
            (count,) = backend.read(self._move_count, 1)
            return Position(backend.slots(), backend.read(self._moves, count), backend.events())

    def _run(self, backend: Backend, entry: str, *args: int, on: Slots | None = None) -> int:
        began = time.perf_counter()
        try:
            return backend.run(entry, *args, on=on)
        except Trapped as trap:
            if trap.site == UNSCRIPTED:
                raise
            site, slots = self.program.sites[trap.site], backend.slots()
            if site.code != "stuck":
                # It may have come in the middle of an event.
                raise Fault(site, slots) from None
            site = site._replace(message=f"P{slots[self._player] + 1} {site.message}")
            raise Fault(site, slots, backend.events()) from None
        finally:
            self._seconds += time.perf_counter() - began
