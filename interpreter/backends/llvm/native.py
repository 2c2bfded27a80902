"""The `native` engine: IR compiled in memory by LLVM. It needs no C compiler and writes no file."""

from __future__ import annotations

import ctypes
from array import array as packed
from collections.abc import Sequence
from copy import copy
from typing import Literal

from interpreter.backends import OptLevel, Shortcut, format_of
from interpreter.backends.llvm import cpython_fastcall
from interpreter.backends.llvm.assembly import OUT_OF_BOUNDS, TRAPPED, assemble
from interpreter.backends.llvm.jit import compile_assembly, load_object
from interpreter.errors import Trapped
from interpreter.ir.program import Slots
from interpreter.linker.link import Unit


class NativeBackend:
    def __init__(
        self, unit: Unit, opt_level: OptLevel = OptLevel.FULL, shortcuts: Sequence[str] = ()
    ) -> None:
        """Compiles the unit. `shortcuts` names the entry points that get a `Shortcut`.

        Each of those must take one number, and return how many codes it has left in `moves`.
        """
        text, size, offsets = assemble(unit)
        numbers = {
            name: unit.entries.index(name) for name in shortcuts if cpython_fastcall.AVAILABLE
        }
        for number in numbers.values():
            moves = unit.shared["moves"]
            text += cpython_fastcall.assemble_shortcut(
                number, unit.state_size, offsets[moves], moves.size
            )
        self._code = compile_assembly(text, opt_level)
        self._unit, self._size, self._offsets, self._numbers = unit, size, offsets, numbers
        self._set_up()

    def clone(self) -> NativeBackend:
        other = copy(self)
        other._set_up()  # noqa: SLF001
        return other

    def _set_up(self) -> None:
        """Loads the code, and gives it new memory."""
        unit, size, offsets, numbers = self._unit, self._size, self._offsets, self._numbers
        self._engine = load_object(self._code)
        address = self._engine.get_function_address
        self._entries = {}
        for number, name in enumerate(unit.entries):
            params = [ctypes.c_int64] * len(unit.functions[name, ()].params)
            self._entries[name] = ctypes.CFUNCTYPE(ctypes.c_int64, *params)(
                address(f"entry{number}")
            )
        # The state comes first in the block, so a slice of it is a copy of the state.
        self._block = packed("i", [0]) * (size // 4 + 1)
        self._state_size = unit.state_size
        self._global("memory", "Q")[0] = self._block.buffer_info()[0]
        self._memory = memoryview(self._block).cast("B")  # while this lives, the block cannot move
        self._arrays = {
            name: self._memory[offsets[array] :][: array.size * array.bits // 8].cast(
                format_of(array)
            )
            for name, array in unit.shared.items()
        }
        self._site, self._event_count = self._global("site", "q"), self._global("event_count", "q")
        self._events, self._event_room = packed("i"), self._global("event_room", "q")
        self._reserve_events(4096)
        self.shortcuts: dict[str, Shortcut] = {
            name: cpython_fastcall.built_in(
                address(f"shortcut{n}"), self._block, self._events, self._engine
            )
            for name, n in numbers.items()
        }

    def _global(self, name: str, format: Literal["q", "Q"]) -> memoryview:
        address = self._engine.get_global_value_address(name)
        return memoryview((ctypes.c_char * 8).from_address(address)).cast("B").cast(format)

    def _reserve_events(self, room: int) -> None:
        # Growing may move the buffer, so its room is 0 until the compiled code has the new address.
        self._event_room[0] = 0
        self._events.frombytes(bytes(4 * (room - len(self._events))))
        self._global("events", "Q")[0] = self._events.buffer_info()[0]
        self._event_room[0] = room

    def run(self, entry: str, *args: int, on: Slots | None = None) -> int:
        if on is not None:
            self._block[: self._state_size] = on
        result: int = self._entries[entry](*args)
        if self._event_count[0] > self._event_room[0]:
            # The events did not fit, but were counted. The same call will emit the same again.
            assert on is not None
            self._reserve_events(max(self._event_count[0], len(self._events)))
            return self.run(entry, *args, on=on)
        if result == TRAPPED:
            if self._site[0] == OUT_OF_BOUNDS:
                raise IndexError("compiled code indexed outside an array")
            raise Trapped(self._site[0])
        return result

    def slots(self) -> Slots:
        return self._block[: self._state_size]

    def events(self) -> Sequence[int]:
        return self._events[: self._event_count[0]]

    def read(self, name: str, count: int) -> list[int]:
        return self._arrays[name][:count].tolist()

    def write(self, name: str, values: Sequence[int]) -> None:
        self._arrays[name][: len(values)] = packed(self._arrays[name].format, values)

    def dump(self, name: str, count: int) -> bytes:
        return self._arrays[name][:count].tobytes()

    def load(self, name: str, start: int, data: bytes | memoryview) -> None:
        target = self._arrays[name][start:].cast("B")
        target[: len(data)] = data
