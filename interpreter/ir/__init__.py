"""The intermediate representation (IR): structured code over integers.

The compiler writes the rules in this form, and each back end runs it. It is kept small so that a
back end is short, and so that the two engines can be trusted to agree. It has `if`, loops and calls
but no jumps, which lets it map directly to Python source.

Expressions are pure and cannot fail. Locals and work arrays hold 64 bits, and the state and tables
hold 32. Whoever builds IR must keep values in range and divisors non-zero, so that every back end
computes the same thing. A value with a `width` is a set of that many bits.

- This file defines the arrays, expressions and statements.
- `builder.py` helps to write IR one statement at a time.
- `bits.py` defines the operations on sets of bits.
- `vectors.py` defines the operations on whole arrays.
- `program.py` defines the `Program`, which is a game's IR together with its layout and names.
- `topology.py` defines the shapes of boards, and `incidence.py` their corners, edges and links.
- `spots.py` numbers the ways in which an item can lie on a cell, and the parts of a tile.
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
    """An array of integers, in one of three kinds of memory.

    It is a constant table if it has `data`, and part of the state if it has a `base`. Otherwise it
    is work space, which is not saved with a position.

    An array of a recursive function has several `rows` of `size` values, one for each call that can
    be running at once. The expression `row` is evaluated at each access, and selects the row.
    """

    size: int
    base: int | None = None
    data: tuple[int, ...] | None = None
    holds_items: bool = False
    width: int = 0
    narrow: bool = False  # whether work space has 32 bits, so that the state can be copied to it
    rows: int = 1
    row: Expr | None = None

    @property
    def extent(self) -> int:
        """The number of values in all the rows."""
        return self.size * self.rows

    def offset(self, index: Expr | int) -> Expr:
        """Converts an index in the current row to an index in the whole array."""
        return self.row * self.size + index if self.row else lift(index)

    @property
    def bits(self) -> int:
        """The number of bits in one value."""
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
    """An expression. Python's operators build larger ones, and fold constants.

    `==` and `!=` compare the nodes themselves, so use `eq` and `ne` to build a comparison.
    """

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
    """One of `link.Flags`. It must be the whole test of an `If`, which the linker removes."""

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
    """Marks an array as no longer in use.

    An array in the state is filled with NONE, so that equal positions have equal states.
    """

    array: Array


@dataclass(eq=False, repr=False)
class Copy(Stmt):
    """Copies the first `target.size` values, between arrays of the same `bits`."""

    target: Array
    source: Array


@dataclass(eq=False, repr=False)
class VectorOp(Stmt):
    """Applies one of `vectors.MEANINGS` to two narrow work arrays and some numbers."""

    result: Local
    op: str
    arrays: tuple[Array, Array]
    args: tuple[Expr, ...]


@dataclass(eq=False, repr=False)
class Call(Stmt):
    """Calls a function. The linker makes a version of it for each combination of `arrays`."""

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
    """Appends values to the event stream. The linker drops it unless `tracking` is on."""

    values: tuple[Expr, ...]


@dataclass(eq=False, repr=False)
class Function:
    """A function, which returns 0 if it runs off its end. It may be recursive."""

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
