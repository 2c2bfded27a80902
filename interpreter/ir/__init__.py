"""The core IR: structured code over integers.

Expressions are pure and cannot fail. Locals and work arrays hold 64 bits, the state and tables
hold 32. Whoever builds IR keeps values in range and divisors non-zero, so every back end computes
the same thing. A value with a `width` is a set of that many bits: see `interpreter.ir.bits`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

NONE = -(2**31)
LARGEST = 2**31 - 1


def wrapping_add(left: int, right: int) -> int:
    return (left + right + 2**63) % 2**64 - 2**63


def wrapping_mul(left: int, right: int) -> int:
    return (left * right + 2**63) % 2**64 - 2**63


OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+%": wrapping_add,
    "*%": wrapping_mul,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@dataclass(eq=False, repr=False)
class Array:
    """A constant table if it has `data`, part of the state if it has a `base`, else work space.

    An array of a recursive function has several `rows` of `size` values, one for each call that can
    be running at once. Every access goes to the row that the expression `row` then gives.
    """

    size: int
    base: int | None = None
    data: tuple[int, ...] | None = None
    holds_items: bool = False
    width: int = 0
    narrow: bool = False  # work space of 32 bits, which a state is quickly copied to
    rows: int = 1
    row: Expr | None = None

    @property
    def extent(self) -> int:
        """The number of values in all the rows."""
        return self.size * self.rows

    def offset(self, index: Expr | int) -> Expr:
        """Where an index of the present row is, among all the rows."""
        return self.row * self.size + index if self.row else lift(index)

    @property
    def bits(self) -> int:
        """The size of one value."""
        return self.width or (32 if self.narrow or self.data or self.base is not None else 64)

    def __getitem__(self, index: Expr | int) -> Expr:
        index = lift(index)
        if self.data is not None and isinstance(index, Const) and 0 <= index.value < self.size:
            return Const(self.data[index.value], self.width)
        return Load(self, self.offset(index))


def table(values: Iterable[int], width: int = 0) -> Array:
    data = tuple(values)
    return Array(len(data), data=data, width=width)


class Expr:
    """Python's operators build and fold IR; `eq` and `ne` stand in for `==` and `!=`."""

    width = 0

    def __add__(self, other: Expr | int) -> Expr:
        return binary("+", self, other)

    def __sub__(self, other: Expr | int) -> Expr:
        return binary("-", self, other)

    def __mul__(self, other: Expr | int) -> Expr:
        return binary("*", self, other)

    def __lt__(self, other: Expr | int) -> Expr:
        return binary("<", self, other)

    def __le__(self, other: Expr | int) -> Expr:
        return binary("<=", self, other)

    def __gt__(self, other: Expr | int) -> Expr:
        return binary(">", self, other)

    def __ge__(self, other: Expr | int) -> Expr:
        return binary(">=", self, other)

    def eq(self, other: Expr | int) -> Expr:
        return binary("==", self, other)

    def ne(self, other: Expr | int) -> Expr:
        return binary("!=", self, other)


@dataclass(eq=False, repr=False)
class Const(Expr):
    value: int
    width: int = 0


@dataclass(eq=False, repr=False)
class Local(Expr):
    holds_items: bool = False
    width: int = 0


@dataclass(eq=False, repr=False)
class Load(Expr):
    array: Array
    index: Expr

    def __post_init__(self) -> None:
        self.width = self.array.width


@dataclass(eq=False, repr=False)
class Binary(Expr):
    op: str
    left: Expr
    right: Expr


@dataclass(eq=False, repr=False)
class SetOp(Expr):
    op: str
    args: tuple[Expr, ...]
    width: int = 0


@dataclass(eq=False, repr=False)
class Select(Expr):
    """Evaluates only the side that `test` selects."""

    test: Expr
    then: Expr
    otherwise: Expr

    def __post_init__(self) -> None:
        self.width = self.then.width


@dataclass(eq=False, repr=False)
class Flag(Expr):
    """One of `link.Flags`, as the whole test of an `If`. The linker settles it."""

    name: str


TRUE, FALSE, NOTHING = Const(1), Const(0), Const(NONE)
TRACKING, DRAWING, SEARCHING = Flag("tracking"), Flag("drawing"), Flag("searching")


def lift(value: Expr | int) -> Expr:
    return Const(int(value)) if isinstance(value, int) else value


def binary(op: str, left: Expr | int, right: Expr | int) -> Expr:
    left, right = lift(left), lift(right)
    if isinstance(right, Const):
        if isinstance(left, Const) and (right.value or op not in ("//", "%")):
            return Const(int(OPERATORS[op](left.value, right.value)))
        if (op, right.value) in (("+", 0), ("-", 0), ("*", 1), ("//", 1)):
            return left
    if op == "+" and isinstance(left, Const) and left.value == 0:
        return right
    return Binary(op, left, right)


def select(test: Expr, then: Expr | int, otherwise: Expr | int) -> Expr:
    if isinstance(test, Const):
        return lift(then if test.value else otherwise)
    return Select(test, lift(then), lift(otherwise))


def negate(test: Expr) -> Expr:
    if isinstance(test, Binary) and test.op in OPPOSITES:
        return Binary(OPPOSITES[test.op], test.left, test.right)
    return test.eq(0)


class Stmt:
    pass


Block = list[Stmt]


@dataclass(eq=False, repr=False)
class Set(Stmt):
    local: Local
    value: Expr


@dataclass(eq=False, repr=False)
class Store(Stmt):
    array: Array
    index: Expr
    value: Expr


@dataclass(eq=False, repr=False)
class Clear(Stmt):
    """The array's contents are dead. In the state they become NONE, so like positions are equal."""

    array: Array


@dataclass(eq=False, repr=False)
class Copy(Stmt):
    """Copies the first `target.size` values, between arrays of the same `bits`."""

    target: Array
    source: Array


@dataclass(eq=False, repr=False)
class Call(Stmt):
    """The linker makes a version of the function for each combination of `arrays`."""

    result: Local
    name: str
    args: tuple[Expr, ...]
    arrays: tuple[Array, ...] = ()


@dataclass(eq=False, repr=False)
class If(Stmt):
    test: Expr
    then: Block = field(default_factory=list)
    otherwise: Block = field(default_factory=list)
    guard: str = ""  # the test in the spec's words, for the edges of the phase graph


@dataclass(eq=False, repr=False)
class Loop(Stmt):
    test: Expr
    body: Block = field(default_factory=list)
    guard: str = ""


@dataclass(eq=False, repr=False)
class Break(Stmt):
    """Leaves `loop`, which may be any enclosing one."""

    loop: Loop


@dataclass(eq=False, repr=False)
class Return(Stmt):
    value: Expr


@dataclass(eq=False, repr=False)
class Trap(Stmt):
    """Abandons the whole call, blaming an entry of `Program.sites`."""

    site: Expr


@dataclass(eq=False, repr=False)
class Emit(Stmt):
    """Appends to the event stream. Compiled out where nobody watches."""

    values: tuple[Expr, ...]


@dataclass(eq=False, repr=False)
class Function:
    """Returns 0 if it runs off its end. It may call itself, directly or through others."""

    params: list[Local]
    body: Block
    cold: bool = False  # whether it runs so seldom that it is not worth optimising


def statements(block: Block) -> Iterator[Stmt]:
    """Every statement of a block, nested ones included, in the order written."""
    pending = block[::-1]
    while pending:
        statement = pending.pop()
        yield statement
        if isinstance(statement, If):
            pending += statement.otherwise[::-1]
            pending += statement.then[::-1]
        elif isinstance(statement, Loop):
            pending += statement.body[::-1]
