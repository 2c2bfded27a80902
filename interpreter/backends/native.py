"""The `native` engine: IR compiled in memory by LLVM. It needs no C compiler and writes no file."""

from __future__ import annotations

import ctypes
import mmap
from array import array as packed
from collections.abc import Sequence

from interpreter.backends.assembly import OUT_OF_BOUNDS, TRAPPED, assemble
from interpreter.backends.jit import compile_assembly
from interpreter.errors import Trapped
from interpreter.link import Unit
from interpreter.program import Slots


class NativeBackend:
    def __init__(self, unit: Unit, hasty: bool = False) -> None:
        assembly = assemble(unit)
        self._engine = compile_assembly(assembly.text, hasty)
        self._entries = {}
        for number, name in enumerate(unit.entries):
            params = [ctypes.c_int64] * len(unit.functions[name, ()].params)
            signature = ctypes.CFUNCTYPE(ctypes.c_int64, *params)
            self._entries[name] = signature(self._engine.get_function_address(f"entry{number}"))
        # Pages that are never touched cost nothing, and a forked worker gets its own.
        block = mmap.mmap(-1, assembly.size, access=mmap.ACCESS_COPY)
        self._global("memory", 8).cast("Q")[0] = ctypes.addressof(ctypes.c_char.from_buffer(block))
        memory = memoryview(block)
        self._bytes = memory[: 4 * unit.state_size]
        self._state = self._bytes.cast("i")
        self._arrays = {
            name: memory[assembly.offsets[array] :][: 8 * array.size].cast("q")
            for name, array in unit.shared.items()
        }
        self._site = self._global("site", 8).cast("q")
        self._event_count = self._global("event_count", 8).cast("q")
        self._reserve_events(4096)

    def _global(self, name: str, size: int) -> memoryview:
        address = self._engine.get_global_value_address(name)
        return memoryview((ctypes.c_char * size).from_address(address)).cast("B")

    def _reserve_events(self, room: int) -> None:
        self._events = packed("i", bytes(4 * room))
        self._global("events", 8).cast("Q")[0] = self._events.buffer_info()[0]
        self._global("event_room", 8).cast("q")[0] = room

    def run(self, entry: str, *args: int, on: Slots | None = None) -> int:
        if on is not None:
            self._state[:] = on
        result: int = self._entries[entry](*args)
        if self._event_count[0] > len(self._events):
            # The call counted what it could not store, and will do the same again.
            assert on is not None
            self._reserve_events(self._event_count[0])
            return self.run(entry, *args, on=on)
        if result == TRAPPED:
            if self._site[0] == OUT_OF_BOUNDS:
                raise IndexError("compiled code indexed outside an array")
            raise Trapped(self._site[0])
        return result

    def slots(self) -> Slots:
        slots = packed("i")
        slots.frombytes(self._bytes)
        return slots

    def events(self) -> Sequence[int]:
        return self._events[: self._event_count[0]]

    def read(self, name: str, count: int) -> list[int]:
        return self._arrays[name][:count].tolist()

    def write(self, name: str, values: Sequence[int]) -> None:
        self._arrays[name][: len(values)] = packed("q", values)
