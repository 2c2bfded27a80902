"""Gathers all the functions that some entry points call, from the game and from the runtime."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from interpreter import ir
from interpreter.ir.program import Program
from interpreter.linker.translate import translate
from interpreter.recursion_limit import deep_recursion

Key = tuple[str, tuple[ir.Array, ...]]  # a function's name, and the arrays that it is called with


class Flags(NamedTuple):
    """How a program is to run. The runtime reads these as constants, and IR as `ir.Flag`."""

    tracking: bool = False  # the program tracks what each seat knows, and emits events
    scripted: bool = False  # the caller gives each draw, in place of the generator
    drawing: bool = False  # a decision draws one random move, in place of listing them all
    searching: bool = False  # despite `drawing`, moves are listed while `m.listing` is set
    observing: bool = False  # a batch takes notes on each game
    silent: bool = False  # despite `tracking`, no events are emitted


class Unit(NamedTuple):
    """The linked functions, ready for a back end.

    A back end names each function by its position in `functions`, so no text from a spec can end up
    in generated code.
    """

    functions: dict[Key, ir.Function]  # each comes after those that it calls, except in a cycle
    entries: tuple[str, ...]
    state_size: int
    shared: dict[str, ir.Array]  # the work arrays that Python reads or writes
    recursive: frozenset[Key] = frozenset()  # the functions that come after one of their callers


@deep_recursion()
def link(
    program: Program,
    entries: Iterable[str],
    flags: Flags,
    shared: Iterable[str] = (),
    extra: Mapping[str, ir.Function] | None = None,
) -> Unit:
    """Links the entry points. `extra` adds functions that are not in the program.

    `shared` names the work arrays that Python is to read or write.
    """
    linker, entries = _Linker(program, flags, extra or {}), tuple(entries)
    for name in entries:
        linker.add((name, ()))
    arrays = {name: program.array(name) for name in shared}
    return Unit(
        linker.functions, entries, len(program.initial), arrays, frozenset(linker.recursive)
    )


class _Linker:
    def __init__(self, program: Program, flags: Flags, extra: Mapping[str, ir.Function]) -> None:
        self.written = {**program.functions, **extra}
        self.flags = flags._asdict()
        self.emits = flags.tracking and not flags.silent
        self.memory = {**program.memory, **{name: int(on) for name, on in self.flags.items()}}
        self.functions: dict[Key, ir.Function] = {}
        self.loops: dict[ir.Loop, ir.Loop] = {}
        self.begun: set[Key] = set()
        self.recursive: set[Key] = set()

    def add(self, key: Key) -> None:
        if key not in self.begun:
            self.begun.add(key)
            function = self.written.get(key[0]) or translate(*key, self.memory)
            body = self.specialise(function.body)
            self.functions[key] = ir.Function(function.params, body, function.cold)
        elif key not in self.functions:
            self.recursive.add(key)

    def specialise(self, block: ir.Block) -> ir.Block:
        """Copies a block without the code that the flags rule out, and links what it calls."""
        kept: ir.Block = []
        for node in block:
            if isinstance(node, ir.If) and isinstance(node.test, ir.Flag):
                kept += self.specialise(node.then if self.flags[node.test.name] else node.otherwise)
            elif isinstance(node, ir.If):
                kept.append(
                    ir.If(node.test, self.specialise(node.then), self.specialise(node.otherwise))
                )
            elif isinstance(node, ir.Loop):
                kept.append(loop := self.loops.setdefault(node, ir.Loop(node.test)))
                loop.body = self.specialise(node.body)
            elif isinstance(node, ir.Break):
                kept.append(ir.Break(self.loops[node.loop]))
            elif self.emits or not isinstance(node, ir.Emit):
                kept.append(node)
                if isinstance(node, ir.Call):
                    self.add((node.name, node.arrays))
        return kept
