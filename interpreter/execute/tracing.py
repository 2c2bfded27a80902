"""Plays a program that reports each line as it runs, for a debugger."""

from collections.abc import Callable, Mapping, Sequence

from interpreter.backends import Backend
from interpreter.backends.python import PythonBackend
from interpreter.execute.machine import Machine
from interpreter.ir import Function
from interpreter.ir.program import Program
from interpreter.linker.link import Unit

TRACE = 1 << 40  # It begins a report. No event has so large a number.

# It takes the rest of a report, and the state, which it must copy if it wants to keep it.
Listener = Callable[[Sequence[int], list[int]], None]


class TracingMachine(Machine):
    """Uses only the Python engine, which can be interrupted at each report."""

    def __init__(self, program: Program) -> None:
        super().__init__(program, "python")
        self.listener: Listener | None = None

    def _load(self, unit: Unit) -> Backend:
        return self._listening(super()._load(unit))

    def load_snippet(self, functions: Mapping[str, Function]) -> Backend:
        return self._listening(super().load_snippet(functions))

    def _listening(self, backend: Backend) -> Backend:
        assert isinstance(backend, PythonBackend)
        backend.divert(TRACE, lambda *report: self.listener(*report) if self.listener else None)
        return backend
