"""Plays a program one move at a time.

Every call works on a copy of the position, so a fault leaves the caller's position unchanged.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from interpreter.backends import Backend, Named, Shortcut
from interpreter.backends.python import PythonBackend
from interpreter.errors import Fault, Trapped
from interpreter.execute import seeds
from interpreter.execute.runner import Engine, Runner
from interpreter.ir import NONE, Function
from interpreter.ir.builder import runtime_name
from interpreter.ir.program import Position, Program, Slots
from interpreter.linker.link import Flags, link
from interpreter.runtime.resampling import resample
from interpreter.runtime.rules import play

START = runtime_name(play.start)
ADVANCE = runtime_name(play.advance)
APPLY = runtime_name(play.apply)
AUDIT = "audit"  # only in a program that was compiled to be checked
GUESS = runtime_name(resample.guess)

RESAMPLE_TRIES = 2000
HOLDS_TRIES = 200  # guesses that break a `holds`, each of which may be a long search


class Machine(Runner):
    """Starts games and makes moves, with events and each seat's knowledge."""

    entries: tuple[str, ...] = (START, ADVANCE, APPLY)
    flags = Flags(tracking=True)
    shared: tuple[str, ...] = ("moves", "watching", "pause", "steps")

    def __init__(self, program: Program, engine: Engine = "auto") -> None:
        super().__init__(program, engine)
        self.entries += (AUDIT,) if AUDIT in program.functions else ()
        # A shortcut holds the GIL, so it does not suit a spec whose moves may take very long.
        self.frequent = (START, APPLY) if self._step_limit() <= 2 * play.SLICE else ()
        self._shortcuts: dict[str, Shortcut] = {}

    def __getstate__(self) -> dict[str, object]:
        return {**super().__getstate__(), "_shortcuts": {}}

    def start(self, seed: int, watch: bool = False, pause: int = 0) -> Position:
        """Runs the setup, up to the first decision or to the node `pause`.

        With `watch`, the event that ends a phase includes the whole state.
        """
        return self._step(self.program.initial, START, seeds.signed(seed), watch, pause)

    def resume(self, slots: Slots, node: int, watch: bool = False) -> Position:
        return self._step(slots, ADVANCE, node, watch)

    def apply(self, slots: Slots, code: int, watch: bool = False) -> Position:
        return self._step(slots, APPLY, code, watch)

    def follow(self, entry: str, slots: Slots, arg: int, watch: bool, names: list[Any]) -> Named:
        """Runs `START` or `APPLY` by the quickest way, for programs that play from Python.

        The native shortcut also looks each legal move's code up in `names`. Where it cannot, the
        last part of the result is None.
        """
        if not watch and (shortcut := self._shortcuts.get(entry)):
            self._lock.acquire()  # `with` would add a tenth to the time
            try:
                named = shortcut(slots, arg, names)
            finally:
                self._lock.release()
            if named:
                return named
        return *self._step(slots, entry, seeds.signed(arg), watch), None

    def resample(self, slots: Slots, seat: int, seed: int, tries: int = RESAMPLE_TRIES) -> Position:
        """Returns a random position that looks the same to the seat.

        It tries again if a guess breaks a `holds`, or leaves the deciding player no move.
        """
        with self._lock:
            backend = self._backend(GUESS)
            over = self.program.read(slots, "player") == NONE
            broken = 0
            for attempt in range(tries):
                try:
                    count = self._run(
                        backend, GUESS, seat, seeds.batch_seed(seed, attempt), on=slots
                    )
                except Fault as fault:
                    broken += 1
                    if fault.site.code != "holds" or broken == min(tries, HOLDS_TRIES):
                        raise
                    continue
                if count or over:
                    return Position(backend.slots(), backend.read("moves", count), ())
        site = self.program.sites[self.program.graph[self.program.read(slots, "node")].site]
        message = f"none of {tries} guesses at what P{seat + 1} cannot see has a move here"
        raise Fault(site._replace(code="resample", message=message))

    def audit(self, slots: Slots, first: int) -> int:
        """Tests the assertions from number `first` on. Returns the first failure, or `NONE`."""
        with self._lock:
            return self._run(self._backend(), AUDIT, first, on=slots)

    def query(self, slots: Slots, function: str, *args: int) -> int:
        """Calls one of the program's rarely used functions, which is not worth compiling."""
        with self._lock:
            if (function,) not in self._backends:
                unit = link(self.program, [function], Flags(), ["steps"])
                self._backends[function,] = PythonBackend(unit)
            self._backends[function,].write("steps", [self._step_limit()])
            return self._run(self._backends[function,], function, *args, on=slots)

    def load_snippet(self, functions: Mapping[str, Function]) -> Backend:
        """Prepares code that was compiled after the program. It starts at the function `main`."""
        return PythonBackend(link(self.program, ["main"], self.flags, extra=functions))

    def run_snippet(self, snippet: Backend, slots: Slots) -> Position:
        with self._lock:
            self._run(snippet, "main", on=slots)
            return Position(snippet.slots(), [], snippet.events())

    def run_for_each(
        self, snippet: Backend, slots: Slots, calls: Iterable[Sequence[int]]
    ) -> list[tuple[int, ...]]:
        """Calls a snippet with each list of arguments, and returns what each call emits.

        The snippet must not change the state. This takes no lock, so that it does not wait for a
        move that is being made. So only one thread may use the snippet.
        """
        emitted: list[tuple[int, ...]] = []
        try:
            for args in calls:
                snippet.run("main", *args, on=None if emitted else slots)
                emitted.append(tuple(snippet.events()))
        except Trapped as trap:
            raise self._fault(snippet, trap) from None
        return emitted

    def steps_taken(self) -> int:
        """Returns the steps of the last `start`, `resume` or `apply`. Both engines count alike."""
        return self._step_limit() - self._backends[()].read("steps", 1)[0]

    def _step_limit(self) -> int:
        limit = self.program.memory["step_limit"]
        assert isinstance(limit, int)
        return limit

    def _step(self, slots: Slots, entry: str, arg: int, watch: bool, pause: int = 0) -> Position:
        with self._lock:
            backend = self._backend()
            self._shortcuts = backend.shortcuts
            shortcut = None if watch or pause else backend.shortcuts.get(entry)
            if shortcut and (named := shortcut(slots, arg, [])):
                return Position(*named[:3])
            try:
                backend.write("watching", [watch])
                backend.write("pause", [pause])
                count = self._run(backend, entry, arg, on=slots)
            finally:
                backend.write("watching", [0])
                backend.write("pause", [0])
            return Position(backend.slots(), backend.read("moves", count), backend.events())
