"""The `python` engine, which turns IR into Python source. It starts in milliseconds.

Every name in the source is made from a counter, and every literal is a number. So no text from a
spec is ever run as Python.
"""

from __future__ import annotations

from array import array as packed
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any

from interpreter import ir
from interpreter.backends import Shortcut, format_of
from interpreter.errors import Trapped
from interpreter.ir import bits, vectors
from interpreter.ir.program import Slots
from interpreter.linker.link import Key, Unit
from interpreter.recursion_limit import RUNNING, deep_recursion

# CPython refuses 20 nested loops and 100 indents, so deeper code goes into an inner function.
MAX_LOOPS = 16
MAX_INDENT = 60

SET_OPERATORS = {"both": " & ", "either": " | ", "without": " & ~"}
WRAPPED = "(({} {} {} + 0x8000000000000000 & 0xFFFFFFFFFFFFFFFF) - 0x8000000000000000)"


class PythonBackend:
    def __init__(self, unit: Unit) -> None:
        self._state = [0] * unit.state_size
        self._copy: Slots | None = None
        self._events: list[int] = []
        self.shortcuts: dict[str, Shortcut] = {}
        self._functions = unit.functions
        self._is_recursive = bool(unit.recursive)
        self._names = {key: f"f{n}" for n, key in enumerate(unit.functions)}
        self._arrays = {array: f"a{n}" for n, array in enumerate(unit.shared.values())}
        self._allocated = len(self._arrays)
        self._shared = {name: [0] * array.size for name, array in unit.shared.items()}
        self._formats = {name: format_of(array) for name, array in unit.shared.items()}
        self._unit = unit
        self._scope: dict[str, Any] = {
            "s": self._state,
            "emit": self._events.extend,
            "Trapped": Trapped,
            "split": bits.split,
            "join": bits.join,
            **{f"set_{name}": function for name, function in bits.MEANINGS.items()},
            **{f"vector_{name}": function for name, function in vectors.MEANINGS.items()},
            **{name: partial(self._first_call, key) for key, name in self._names.items()},
            **{self._arrays[unit.shared[name]]: values for name, values in self._shared.items()},
        }

    def divert(self, first: int, listener: Callable[[Sequence[int], list[int]], None]) -> None:
        """Gives the listener each `Emit` that begins with `first`, and the state at that moment."""

        def emit(values: Sequence[int]) -> None:
            if values[0] == first:
                listener(values[1:], self._state)
            else:
                self._events.extend(values)

        self._scope["emit"] = emit

    def _first_call(self, key: Key, *args: int) -> Any:
        """Compiles a function when it is first called, since a short run needs only some."""
        name, scope = self._names[key], self._scope
        with deep_recursion():
            source = _Writer(self._names, self._arrays).function(name, self._functions[key])
            for array, variable in islice(self._arrays.items(), self._allocated, None):
                scope[variable] = array.data or [0] * array.extent
                self._allocated += 1
            exec(compile(source, "<ruleset program>", "exec"), scope)
        return scope[name](*args)

    def run(self, entry: str, *args: int, on: Slots | None = None) -> int:
        # If `on` is what `slots` last returned, the state already has those values.
        if on is not None and on is not self._copy:
            self._state[:] = on
        self._copy = None
        self._events.clear()
        function = self._scope[self._names[entry, ()]]
        if not self._is_recursive:
            return int(function(*args))
        with deep_recursion(RUNNING):
            return int(function(*args))

    def slots(self) -> Slots:
        self._copy = packed("i", self._state)
        return self._copy

    def events(self) -> Sequence[int]:
        return packed("i", self._events)

    def read(self, name: str, count: int) -> list[int]:
        values: list[int] = self._shared[name][:count]
        return values

    def write(self, name: str, values: Sequence[int]) -> None:
        self._shared[name][: len(values)] = values

    def dump(self, name: str, count: int) -> bytes:
        return packed(self._formats[name], self.read(name, count)).tobytes()

    def load(self, name: str, start: int, data: bytes | memoryview) -> None:
        values = packed(self._formats[name], bytes(data))
        self._shared[name][start : start + len(values)] = values

    def clone(self) -> PythonBackend:
        return PythonBackend(self._unit)


@deep_recursion()
def listing(unit: Unit) -> Iterator[str]:
    """Returns the source of each function, and then each table. Together they say what it does."""
    names, arrays = {key: f"f{n}" for n, key in enumerate(unit.functions)}, dict[ir.Array, str]()
    lines = [_Writer(names, arrays).function(names[k], one) for k, one in unit.functions.items()]
    return chain(lines, (f"{name} = {array.data}" for array, name in arrays.items()))


@dataclass(eq=False, repr=False)
class _Level:
    """A loop or a function that is being written.

    `leave` is the statement that exits it. `escapes` has the outer levels that jumps in it leave.
    """

    loop: ir.Loop | None
    leave: str
    escapes: set[int] = field(default_factory=set)


class _Writer:
    """Writes one function as Python source.

    Python has no labelled break. So code that leaves several loops sets the variable `jump` to the
    outermost level to leave, and each level tests that variable as it ends.
    """

    def __init__(self, names: dict[Key, str], arrays: dict[ir.Array, str]) -> None:
        self.names = names
        self.arrays = arrays
        self.locals: dict[ir.Local, str] = {}
        self.lines: list[str] = []
        self.levels = [_Level(None, "return result")]
        self.parts: list[list[str]] = []
        self.jumps = False

    def function(self, name: str, function: ir.Function) -> str:
        params = [self.value(param) for param in function.params]
        self.block(function.body, 1, 0)
        head = [f"def {name}({', '.join(params)}):"]
        if self.jumps:
            head.append(" jump = 0")
        if self.parts:
            shared = ["jump", "result", *list(self.locals.values())]
            head.append(f" {' = '.join(n for n in shared if n not in params)} = 0")
            for number, part in enumerate(self.parts):
                head += [f" def part{number}():", f"  nonlocal {', '.join(shared)}", *part]
        return "\n".join([*head, *self.lines, " return 0"])

    def line(self, indent: int, text: str) -> None:
        self.lines.append(" " * indent + text)

    def block(self, block: ir.Block, indent: int, loops: int) -> None:
        start = len(self.lines)
        if indent > MAX_INDENT or loops > MAX_LOOPS:
            self.outline(block, indent)
        else:
            for statement in block:
                self.statement(statement, indent, loops)
        if len(self.lines) == start:
            self.line(indent, "pass")

    def outline(self, block: ir.Block, indent: int) -> None:
        """Moves a block that is nested too deeply into an inner function, and writes the call."""
        outer, self.lines = self.lines, []
        self.levels.append(_Level(None, "return"))
        self.block(block, 2, 0)
        self.parts.append(self.lines)
        self.lines = outer
        self.line(indent, f"part{len(self.parts) - 1}()")
        self.close_level(indent)

    def close_level(self, indent: int) -> None:
        """Ends a level, and writes the test that passes a jump on to the level around it."""
        escapes = self.levels.pop().escapes
        if escapes:
            here = len(self.levels)
            self.line(indent, "if jump:")
            if here in escapes:
                self.line(indent + 1, f"if jump == {here}: jump = 0")
            self.line(indent + 1, self.levels[-1].leave)
            self.levels[-1].escapes |= escapes - {here}

    def jump(self, level: int, indent: int) -> None:
        """Writes a jump out of every level up to and including `level`. The function is level 1."""
        if level != len(self.levels):
            self.jumps = True
            self.levels[-1].escapes.add(level)
            self.line(indent, f"jump = {level}")
        self.line(indent, self.levels[-1].leave)

    def statement(self, node: ir.Stmt, indent: int, loops: int) -> None:
        match node:
            case ir.Set():
                self.line(indent, f"{self.value(node.local)} = {self.value(node.value)}")
            case ir.Store(array, index) if array.width and array.base is not None:
                start, value = self.value(index * (array.width // 32) + array.base), node.value
                words = f"split({self.value(value)}, {array.width})"
                self.line(indent, f"s[{start}:{start} + {array.width // 32}] = {words}")
            case ir.Store():
                self.line(indent, f"{self.slot(node.array, node.index)} = {self.value(node.value)}")
            case ir.If():
                self.line(indent, f"if {self.value(node.test)}:")
                self.block(node.then, indent + 1, loops)
                if node.otherwise:
                    self.line(indent, "else:")
                    self.block(node.otherwise, indent + 1, loops)
            case ir.Call():
                call = f"{self.names[node.name, node.arrays]}({self.values(node.args)})"
                self.line(indent, f"{self.value(node.result)} = {call}")
            case ir.VectorOp():
                args = ", ".join([*map(self.memory, node.arrays), self.values(node.args)])
                self.line(indent, f"{self.value(node.result)} = vector_{node.op}({args})")
            case ir.Loop():
                self.line(indent, f"while {self.value(node.test)}:")
                self.levels.append(_Level(node, "break"))
                self.block(node.body, indent + 1, loops + 1)
                self.close_level(indent)
            case ir.Break():
                self.jump([level.loop for level in self.levels].index(node.loop) + 1, indent)
            case ir.Return() if all(level.loop for level in self.levels[1:]):
                self.line(indent, f"return {self.value(node.value)}")
            case ir.Return():
                self.line(indent, f"result = {self.value(node.value)}")
                self.jump(1, indent)
            case ir.Trap():
                self.line(indent, f"raise Trapped({self.value(node.site)})")
            case ir.Emit():
                self.line(indent, f"emit(({self.values(node.values)},))")
            case ir.Clear(array) if array.base is not None:
                size = array.size
                self.line(indent, f"{self.row_slice(array, size)} = [{ir.NONE}] * {size}")
            case ir.Copy(target, source):
                size = target.size
                self.line(
                    indent, f"{self.row_slice(target, size)} = {self.row_slice(source, size)}"
                )

    def memory(self, array: ir.Array) -> str:
        if array.base is not None:
            return "s"
        return self.arrays.setdefault(array, f"a{len(self.arrays)}")

    def slot(self, array: ir.Array, index: ir.Expr) -> str:
        return f"{self.memory(array)}[{self.value(index + (array.base or 0))}]"

    def load_set(self, node: ir.Load) -> str:
        """Returns the source that joins a set's 32-bit slots in the state into one integer."""
        size = node.width // 32
        if size > 4:
            start = self.value(node.index * size + (node.array.base or 0))
            return f"join(s[{start}:{start} + {size}])"
        slots = (self.slot(node.array, node.index * size + n) for n in range(size))
        return f"({' | '.join(f'({s} & 0xFFFFFFFF) << {32 * n}' for n, s in enumerate(slots))})"

    def row_slice(self, array: ir.Array, size: int) -> str:
        start = array.offset(array.base or 0)
        return f"{self.memory(array)}[{self.value(start)}:{self.value(start + size)}]"

    def values(self, nodes: Iterable[ir.Expr]) -> str:
        return ", ".join(map(self.value, nodes))

    def value(self, node: ir.Expr) -> str:
        if isinstance(node, ir.Local):
            return self.locals.get(node) or self.locals.setdefault(node, f"v{len(self.locals)}")
        if isinstance(node, ir.Const):
            return hex(node.value) if node.width else str(node.value)
        if isinstance(node, ir.Load):
            whole = node.width and node.array.base is not None
            return self.load_set(node) if whole else self.slot(node.array, node.index)
        if isinstance(node, ir.Binary):
            left, right = self.value(node.left), self.value(node.right)
            if node.op in ("+%", "*%"):
                return WRAPPED.format(left, node.op[0], right)
            return f"({left} {node.op} {right})"
        if isinstance(node, ir.SetOp) and node.op in SET_OPERATORS:
            return f"({SET_OPERATORS[node.op].join(map(self.value, node.args))})"
        if isinstance(node, ir.SetOp):
            width = node.args[0].width or node.width
            return f"set_{node.op}({width}, {self.values(node.args)})"
        assert isinstance(node, ir.Select)
        then, otherwise = self.value(node.then), self.value(node.otherwise)
        return f"({then} if {self.value(node.test)} else {otherwise})"
