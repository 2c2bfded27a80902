"""Gathers the functions that some entry points need, the runtime's included, for a back end."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from interpreter import ir
from interpreter.program import Program
from interpreter.translate import translate

Key = tuple[str, tuple[ir.Array, ...]]

SHARED = ("moves", "move_count", "bots", "watching", "steps")
SCRIPT = ("script", "script_length", "drawn", "wanted")


class Unit(NamedTuple):
    """Back ends name a function by its place in `functions`, so no spec's text reaches code."""

    functions: dict[Key, ir.Function]
    entries: tuple[str, ...]
    state_size: int
    shared: tuple[ir.Array, ...]  # the work arrays that Python reads or writes
    tracking: bool


def link(
    program: Program,
    entries: Iterable[str],
    tracking: bool,
    extra: Mapping[str, ir.Function] | None = None,
    scripted: bool = False,
) -> Unit:
    written = {**program.functions, **(extra or {})}
    memory = {**program.memory, "tracking": int(tracking), "scripted": int(scripted)}
    entries = tuple(entries)
    functions: dict[Key, ir.Function] = {}
    pending: list[Key] = [(name, ()) for name in entries]
    while pending:
        key = name, arrays = pending.pop()
        if key not in functions:
            functions[key] = written.get(name) or translate(name, arrays, memory)
            calls = (s for s in ir.statements(functions[key].body) if isinstance(s, ir.Call))
            pending += ((call.name, call.arrays) for call in calls)
    shared = tuple(map(program.array, SHARED + SCRIPT * scripted))
    return Unit(functions, entries, len(program.initial), shared, tracking)
