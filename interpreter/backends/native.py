"""The `native` engine: IR compiled in memory by LLVM. It needs no C compiler and writes no file."""

from __future__ import annotations

import ctypes
from array import array as packed
from collections.abc import Sequence

from interpreter.backends import Shortcut
from interpreter.backends.assembly import OUT_OF_BOUNDS, TRAPPED, assemble
from interpreter.backends.jit import compile_assembly
from interpreter.errors import Trapped
from interpreter.link import Unit
from interpreter.program import Position, Slots


class NativeBackend:
    def __init__(self, unit: Unit, hasty: bool = False) -> None:
        assembly = assemble(unit)
        self._engine = compile_assembly(assembly.text, hasty)
        self._entries = {}
        for number, name in enumerate(unit.entries):
            params = [ctypes.c_int64] * len(unit.functions[name, ()].params)
            signature = ctypes.CFUNCTYPE(ctypes.c_int64, *params)
            self._entries[name] = signature(self._engine.get_function_address(f"entry{number}"))
        # The state comes first in the block, so a slice of it is a copy of the state.
        self._block = packed("i", [0]) * (assembly.size // 4 + 1)
        self._state_size = unit.state_size
        self._global("memory", 8).cast("Q")[0] = self._block.buffer_info()[0]
        self._memory = memoryview(self._block).cast("B")  # while this lives, the block cannot move
        self._arrays = {
            name: self._memory[assembly.offsets[array] :][: 8 * array.size].cast("q")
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
            self._block[: self._state_size] = on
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

    def shortcut(self, entry: str, name: str) -> Shortcut:
        block, size, function = self._block, self._state_size, self._entries[entry]
        values, event_count, new = self._arrays[name], self._event_count, tuple.__new__

        def call(on: Slots, arg: int) -> Position | None:
            block[:size] = on
            count, events = function(arg), self._events
            if count == TRAPPED or event_count[0] > len(events):
                return None
            # `Position(…)` would take as long as the move itself.
            return new(Position, (block[:size], values[:count].tolist(), events[: event_count[0]]))

        return call

    def slots(self) -> Slots:
        return self._block[: self._state_size]

    def events(self) -> Sequence[int]:
        return self._events[: self._event_count[0]]

    def read(self, name: str, count: int) -> list[int]:
        return self._arrays[name][:count].tolist()

    def write(self, name: str, values: Sequence[int]) -> None:
        self._arrays[name][: len(values)] = packed("q", values)
