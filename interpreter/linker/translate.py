"""Turns a function of `interpreter.runtime` into IR, by way of its Python source."""

import ast
import importlib
import inspect
import threading
from collections.abc import Mapping
from functools import cache, partial
from types import ModuleType

from interpreter import ir
from interpreter.ir import Array, Const, Expr, Local, vectors
from interpreter.ir.builder import Builder, runtime_name

SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
WRAPPING: dict[object, str] = {ir.wrapping_add: "+%", ir.wrapping_mul: "*%"}

_parsing = threading.Lock()  # `ast.parse` in Python 3.11 can fail if two threads are in it


def translate(
    name: str, arrays: tuple[Array, ...], memory: Mapping[str, Array | int]
) -> ir.Function:
    """Translates the runtime function with this name. `memory` says what each `m.<name>` is.

    The IR cannot pass arrays, so `arrays` are substituted for the function's `Ints` params.
    """
    module, definition = _find(name)
    translator = _Translator(module, memory)
    params = []
    remaining = iter(arrays)
    for arg in definition.args.args:
        if _is_array(arg):
            translator.arrays[arg.arg] = next(remaining)
        else:
            params.append(translator.named(arg.arg))
    translator.body(definition.body)
    return ir.Function(params, translator.block)


@cache
def _definitions(module: ModuleType) -> dict[str, ast.FunctionDef]:
    with _parsing:
        tree = ast.parse(inspect.getsource(module))
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


def _find(name: str) -> tuple[ModuleType, ast.FunctionDef]:
    path, _, function = name.partition(":")
    module = importlib.import_module(path)
    return module, _definitions(module)[function]


def _is_array(arg: ast.arg) -> bool:
    return isinstance(arg.annotation, ast.Name) and arg.annotation.id == "Ints"


def _calls(node: ast.expr) -> bool:
    return any(isinstance(part, ast.Call) for part in ast.walk(node))


class _Translator(Builder):
    def __init__(self, module: ModuleType, memory: Mapping[str, Array | int]) -> None:
        super().__init__()
        self.module = module
        self.memory = memory
        self.locals: dict[str, Local] = {}
        self.arrays: dict[str, Array] = {}
        self.loops: list[ir.Loop] = []

    def named(self, name: str) -> Local:
        return self.locals.setdefault(name, Local())

    def body(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            # An `if` with a constant test can leave a bare `return`, and the rest is then dead.
            if not (self.block and isinstance(self.block[-1], ir.Return)):
                self.statement(node)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([target], value):
                self.assign(target, self.value(value))
            case ast.AugAssign(target, op, value):
                change = self.value(value)
                self.assign(target, ir.binary(SYMBOLS[type(op)], self.value(target), change))
            case ast.If(test, then, otherwise):
                self.branch(self.value(test), then, otherwise)
            case ast.While(test, body, []) if not _calls(test):
                with self.loop(self.value(test)) as loop:
                    self.loop_body(loop, body)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [*start, stop]), body, []):
                first = self.value(start[0]) if start else 0
                with self.counting(first, self.value(stop)) as (counter, loop):
                    self.locals[name] = counter
                    self.loop_body(loop, body)
            case ast.Break():
                self.add(ir.Break(self.loops[-1]))
            case ast.Return(value):
                self.add(ir.Return(self.value(value) if value else ir.FALSE))
            case _:
                raise self.unsupported(node)

    def branch(self, test: Expr, then: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        if isinstance(test, Const):
            self.body(then if test.value else otherwise)
            return
        for block, nodes in zip(self.branches(test), (then, otherwise), strict=True):
            with self.into(block):
                self.body(nodes)

    def loop_body(self, loop: ir.Loop, body: list[ast.stmt]) -> None:
        self.loops.append(loop)
        self.body(body)
        self.loops.pop()

    def assign(self, target: ast.expr, value: Expr) -> None:
        match target:
            case ast.Name(name):
                self.set(self.named(name), value)
            case ast.Subscript(array, index):
                self.store(self.array(array), self.value(index), value)
            case _:
                self.store(self.array(target), 0, value)

    def array(self, node: ast.expr) -> Array:
        match node:
            case ast.Name(name):
                return self.arrays[name]
            case ast.Attribute(ast.Name("m"), name) if isinstance(a := self.memory[name], Array):
                return a
        raise self.unsupported(node)

    def imported(self, node: ast.expr) -> object:
        match node:
            case ast.Name(name) if hasattr(self.module, name):
                return getattr(self.module, name)
            case ast.Attribute(owner, name):
                return getattr(self.imported(owner), name)
        raise self.unsupported(node)

    def value(self, node: ast.expr) -> Expr:
        match node:
            case ast.Name(name) if name in self.locals:
                return self.locals[name]
            case ast.Attribute(ast.Name("m"), name):
                bound = self.memory[name]
                return bound[0] if isinstance(bound, Array) else Const(bound)
            case ast.Subscript(array, index):
                return self.array(array)[self.value(index)]
            case ast.Constant(int(number)):
                return Const(int(number))
            case ast.Name() | ast.Attribute() if isinstance(found := self.imported(node), int):
                return Const(int(found))
            case ast.BinOp(left, op, right):
                return ir.binary(SYMBOLS[type(op)], self.value(left), self.value(right))
            case ast.Compare(left, [op], [right]):
                return ir.binary(SYMBOLS[type(op)], self.value(left), self.value(right))
            case ast.Compare(left, [first, second], [middle, right]):
                between = self.hold(self.value(middle))
                return self.either(
                    ir.binary(SYMBOLS[type(first)], self.value(left), between),
                    lambda: ir.binary(SYMBOLS[type(second)], between, self.value(right)),
                    lambda: ir.FALSE,
                )
            case ast.UnaryOp(ast.Not(), operand):
                return ir.negate(self.value(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return ir.binary("^", self.value(operand), -1)
            case ast.BoolOp(op, operands):
                return self.logic(isinstance(op, ast.And), operands)
            case ast.IfExp(test, then, otherwise):
                return self.either(
                    self.value(test), lambda: self.value(then), lambda: self.value(otherwise)
                )
            case ast.Call(function, args):
                return self.invoke(function, args)
        raise self.unsupported(node)

    def logic(self, conjunction: bool, operands: list[ast.expr]) -> Expr:
        *tests, last = operands

        def truth() -> Expr:
            value = self.value(last)
            return value if isinstance(last, ast.Compare) else value.ne(0)

        return self.chain(conjunction, [*(partial(self.value, test) for test in tests), truth])

    def invoke(self, function: ast.expr, args: list[ast.expr]) -> Expr:
        match function:
            case ast.Attribute(ast.Name("m"), "emit"):
                self.emit(*map(self.value, args))
                return ir.FALSE
            case ast.Attribute(ast.Name("m"), "trap"):
                self.add(ir.Trap(self.value(args[0])))
                return ir.FALSE
            case ast.Attribute(ast.Name("m"), "copy"):
                self.add(ir.Copy(*map(self.array, args)))
                return ir.FALSE
            case ast.Attribute(ast.Name("m"), hook):
                return self.call(hook, *map(self.value, args))
        callee = self.imported(function)
        assert callable(callee)
        if callee in WRAPPING:
            return ir.binary(WRAPPING[callee], self.value(args[0]), self.value(args[1]))
        if name := next((n for n, one in vectors.MEANINGS.items() if one is callee), None):
            result, arrays = Local(), (self.array(args[0]), self.array(args[1]))
            self.add(ir.VectorOp(result, name, arrays, (*map(self.value, args[2:]),)))
            return result
        params = _find(runtime_name(callee))[1].args.args
        pairs = zip(params, args, strict=True)
        return self.call(
            callee, *(self.array(a) if _is_array(p) else self.value(a) for p, a in pairs)
        )

    def unsupported(self, node: ast.stmt | ast.expr) -> SyntaxError:
        where = f"{self.module.__name__}, line {node.lineno}"
        return SyntaxError(f"{where}: `{ast.unparse(node)}` is outside the runtime's subset")
