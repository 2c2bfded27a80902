"""The `native` engine: IR compiled in memory by LLVM. It needs no C compiler and writes no file."""

from __future__ import annotations

import ctypes
import threading
from array import array as packed
from collections.abc import Sequence
from typing import Any

import llvmlite.binding as llvm

from interpreter.backends.assembly import OUT_OF_BOUNDS, TRAPPED, assemble
from interpreter.errors import Trapped
from interpreter.ir import Array
from interpreter.link import Unit
from interpreter.program import Slots

_compiling = threading.Lock()


def _compile(source: str) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_default_triple().create_target_machine(opt=2, jit=True)
    module = llvm.parse_assembly(source)
    module.triple = target.triple
    module.data_layout = str(target.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    # Unrolling and vectorising these short loops costs more to compile than it saves.
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(target, tuning)
    passes.getModulePassManager().run(module, passes)
    engine = llvm.create_mcjit_compiler(module, target)
    engine.finalize_object()
    return engine


class NativeBackend:
    def __init__(self, unit: Unit) -> None:
        with _compiling:
            self._engine = _compile(assemble(unit))
        self._entries = {}
        for number, name in enumerate(unit.entries):
            params = [ctypes.c_int64] * len(unit.functions[name, ()].params)
            signature = ctypes.CFUNCTYPE(ctypes.c_int64, *params)
            self._entries[name] = signature(self._engine.get_function_address(f"f{number}"))
        self._bytes = self._global("state", 4 * unit.state_size)
        self._state = self._bytes.cast("i")
        self._arrays = {
            array: self._global(f"a{number}", 8 * array.size).cast("q")
            for number, array in enumerate(unit.shared)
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
        self._event_count[0] = 0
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

    def read(self, array: Array, count: int) -> list[int]:
        return self._arrays[array][:count].tolist()

    def write(self, array: Array, values: Sequence[int]) -> None:
        self._arrays[array][: len(values)] = packed("q", values)
