"""Writes IR one statement at a time, leaving out branches whose test is a constant."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from interpreter import ir
from interpreter.ir import Array, Block, Const, Expr, Local, lift

LONGEST_CHAIN = 8  # longer chains of tests are written flat, since back ends recurse on nesting


def runtime_name(function: Callable[..., object]) -> str:
    """The name by which IR calls a function of `interpreter.runtime`."""
    return f"{function.__module__}:{function.__name__}"


class Builder:
    """Appends statements to `block`. `size` counts all the statements written so far."""

    def __init__(self) -> None:
        self.block: Block = []
        self.size = 0
        self.loops_open: list[ir.Loop] = []

    def add(self, statement: ir.Stmt) -> None:
        self.block.append(statement)
        self.size += 1

    def set(self, local: Local, value: Expr | int) -> None:
        self.add(ir.Set(local, lift(value)))

    def store(self, array: Array, index: Expr | int, value: Expr | int) -> None:
        self.add(ir.Store(array, array.offset(index), lift(value)))

    def emit(self, *values: Expr | int) -> None:
        self.add(ir.Emit(tuple(map(lift, values))))

    def local(self, value: Expr | int, holds_items: bool = False) -> Local:
        local = Local(holds_items, lift(value).width)
        self.set(local, value)
        return local

    def hold(self, value: Expr) -> Expr:
        """Evaluates a value now, so that it can be used twice or after the state changes."""
        return value if isinstance(value, Const | Local) else self.local(value)

    def call(self, function: str | Callable[..., object], *args: Expr | int | Array) -> Local:
        name = function if isinstance(function, str) else runtime_name(function)
        values = tuple(lift(arg) for arg in args if not isinstance(arg, Array))
        arrays = tuple(arg for arg in args if isinstance(arg, Array))
        result = Local()
        self.add(ir.Call(result, name, values, arrays))
        return result

    @contextmanager
    def into(self, block: Block) -> Iterator[Block]:
        """Sends the statements that are written inside it to another block."""
        outer, self.block = self.block, block
        try:
            yield block
        finally:
            self.block = outer

    def branches(self, test: Expr, guard: str = "") -> tuple[Block, Block]:
        """Writes an `if`, and returns its two blocks. Fill both before writing anything else.

        If `test` is a constant, one is the current block and the other is thrown away.
        """
        if isinstance(test, Const):
            return (self.block, []) if test.value else ([], self.block)
        statement = ir.If(test, guard=guard)
        self.add(statement)
        return statement.then, statement.otherwise

    @contextmanager
    def when(self, test: Expr, guard: str = "") -> Iterator[None]:
        with self.into(self.branches(test, guard)[0]):
            yield

    @contextmanager
    def loop(self, test: Expr = ir.TRUE) -> Iterator[ir.Loop]:
        loop = ir.Loop(test)
        self.add(loop)
        self.loops_open.append(loop)
        with self.into(loop.body):
            yield loop
        self.loops_open.pop()

    def name_loop(self, guard: str) -> None:
        """Gives the innermost loop a label, for its edge in the phase graph."""
        self.loops_open[-1].guard = guard

    @contextmanager
    def once(self) -> Iterator[ir.Loop]:
        """Writes a block that `Break` can leave early."""
        loop = ir.Loop(ir.TRUE)
        with self.into(loop.body):
            yield loop
        if any(isinstance(s, ir.Break) and s.loop is loop for s in ir.statements(loop.body)):
            loop.body.append(ir.Break(loop))
            self.add(loop)
        else:
            self.block += loop.body

    @contextmanager
    def counting(self, start: Expr | int, stop: Expr | int) -> Iterator[tuple[Local, ir.Loop]]:
        """Writes a loop from `start` up to, but not including, `stop`."""
        stop = lift(stop)
        limit = stop if isinstance(stop, Const) else self.local(stop)
        counter = self.local(start)
        with self.loop(counter < limit) as loop:
            yield counter, loop
            self.set(counter, counter + 1)

    def either(
        self, test: Expr, then: Callable[[], Expr], otherwise: Callable[[], Expr], guard: str = ""
    ) -> Expr:
        """Writes a conditional value, of which each side may write statements of its own."""
        if isinstance(test, Const):
            return then() if test.value else otherwise()
        with self.into([]) as first:
            first_value = then()
        with self.into([]) as second:
            second_value = otherwise()
        if not first and not second:
            return ir.select(test, first_value, second_value)
        result = Local(width=first_value.width)
        first.append(ir.Set(result, first_value))
        second.append(ir.Set(result, second_value))
        self.add(ir.If(test, first, second, guard))
        return result

    def chain(
        self, every: bool, tests: Sequence[Callable[[], Expr]], guards: Sequence[str] = ()
    ) -> Expr:
        """Writes a short-circuit `and` of the tests if `every` is true, and otherwise an `or`."""
        if len(tests) <= 1:
            return tests[0]() if tests else ir.lift(every)
        if len(tests) <= LONGEST_CHAIN:
            sides = (lambda: self.chain(every, tests[1:], guards[1:]), lambda: ir.lift(not every))
            then, otherwise = sides if every else sides[::-1]
            return self.either(tests[0](), then, otherwise, guards[0] if guards else "")
        result = self.local(every)
        for test in tests:
            with self.when(result if every else ir.negate(result)):
                self.set(result, test())
        return result
