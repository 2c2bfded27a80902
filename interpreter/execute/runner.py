"""Links a program, chooses its back end, and turns traps into faults.

Both engines use the same state, which lets `auto` change engine in the middle of a game.
"""

from __future__ import annotations

import threading
import time
import warnings
from importlib import import_module
from typing import Literal, get_args

from interpreter.backends import Backend, OptLevel
from interpreter.backends.python import PythonBackend
from interpreter.errors import Fault, Trapped
from interpreter.execute.chains import culprits
from interpreter.ir.program import Program, Slots
from interpreter.linker.link import Flags, Unit, link
from interpreter.runtime.rules.game_rng import UNSCRIPTED

Engine = Literal["auto", "python", "native"]
ENGINES: tuple[Engine, ...] = get_args(Engine)

# `auto` goes native once the Python engine has run for about as long as compiling would take.
PATIENCE_SECONDS = 0.7


def native_missing() -> str | None:
    """Returns why the native engine cannot be used, or None if it can."""
    try:
        import_module("interpreter.backends.llvm.native")
    except (ImportError, OSError) as error:
        return f"the native engine needs llvmlite, which did not load ({error})"
    return None


class Runner:
    """Owns the back ends for one use of a program.

    A subclass sets `entries` (the functions that it calls), `flags` (how they are linked) and
    `shared` (the work arrays that Python reads or writes). It holds `_lock` around each call.
    """

    entries: tuple[str, ...] = ()
    flags = Flags()
    shared: tuple[str, ...] = ()
    frequent: tuple[str, ...] = ()  # the entries that are worth a `Shortcut`
    opt_level = OptLevel.FULL
    spent = 0  # the steps of all its searches so far, if it is a bot's

    def __init__(self, program: Program, engine: Engine = "auto") -> None:
        self.program = program
        self.engine = engine
        self._backends: dict[tuple[str, ...], Backend] = {}
        self._seconds = 0.0
        self._lock = threading.RLock()

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_backends": {}, "_lock": None}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    def prepare(self) -> None:
        """Compiles now, so that the first call does not have to."""
        with self._lock:
            self._backend()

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

    def _backend(self, *entries: str) -> Backend:
        """Returns the back end for the given entries, or the class's own. Each is compiled once."""
        if self._seconds > PATIENCE_SECONDS:
            self.go_native()
        if entries not in self._backends:
            unit = link(self.program, entries or self.entries, self.flags, self.shared)
            self._backends[entries] = self._load(unit)
        return self._backends[entries]

    def _load(self, unit: Unit) -> Backend:
        if self.engine != "native":
            return PythonBackend(unit)
        from interpreter.backends.llvm.native import NativeBackend

        return NativeBackend(unit, self.opt_level, [n for n in self.frequent if n in unit.entries])

    def _run(self, backend: Backend, entry: str, *args: int, on: Slots | None = None) -> int:
        began = time.perf_counter()
        try:
            return backend.run(entry, *args, on=on)
        except Trapped as trap:
            raise self._fault(backend, trap) from None
        finally:
            self._seconds += time.perf_counter() - began

    def _fault(self, backend: Backend, trap: Trapped) -> Exception:
        if trap.site == UNSCRIPTED:
            return trap
        site, slots = self.program.sites[trap.site], backend.slots()
        if names := culprits(self.program, slots):
            site = site._replace(message=site.message.replace("{culprits}", names))
        if site.code != "stuck":
            # The fault may have come in the middle of an event, so the events cannot be read.
            return Fault(site, slots)
        site = site._replace(message=f"P{self.program.read(slots, 'player') + 1} {site.message}")
        return Fault(site, slots, backend.events())
