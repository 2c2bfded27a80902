"""Sets of small numbers, as IR values of 64, 128, 256 or 512 bits.

`MEANINGS` defines each operation. The python engine and constant folding call those functions
directly, and `backends/llvm/prelude.py` has the same operations for the native engine.
"""

from collections.abc import Callable
from functools import partial

from interpreter.ir import Const, Expr, SetOp, lift

WIDEST = 512

MEANINGS: dict[str, Callable[..., int]] = {
    # These give sets.
    "only": lambda width, n: 1 << n % width,
    "both": lambda width, a, b: a & b,
    "either": lambda width, a, b: a | b,
    "without": lambda width, a, b: a & ~b,
    "down": lambda width, a, n: a >> n % width,
    "rest": lambda width, a: a & a - 1,  # all but the lowest
    "under": lambda width, a: (~a & a - 1) % (1 << width),  # all that are less than every member
    "over": lambda width, a: (1 << width) - (1 << a.bit_length()),
    # These give numbers.
    "size": lambda width, a: a.bit_count(),
    "some": lambda width, a: int(a != 0),
    "has": lambda width, a, n: a >> n % width & 1,
    "lowest": lambda width, a: (a & -a).bit_length() - 1 if a else width,
    "highest": lambda width, a: a.bit_length() - 1,
}
NUMBERS = ("size", "some", "has", "lowest", "highest")


def width_for(count: int) -> int:
    return max(64, 1 << (count - 1).bit_length())


def split(members: int, width: int) -> list[int]:
    """Splits a set into the 32-bit slots in which the state stores it."""
    return memoryview(members.to_bytes(width // 8, "little")).cast("i").tolist()


def _make(op: str, first: Expr, *others: Expr | int, width: int = 0) -> Expr:
    args, width = (first, *map(lift, others)), width or first.width
    result = 0 if op in NUMBERS else width
    known = [arg.value for arg in args if isinstance(arg, Const)]
    if len(known) == len(args):
        return Const(MEANINGS[op](width, *known), result)
    return SetOp(op, args, result)


def only(number: Expr, width: int) -> Expr:
    return _make("only", number, width=width)


both = partial(_make, "both")
either = partial(_make, "either")
without = partial(_make, "without")
down = partial(_make, "down")
rest = partial(_make, "rest")
under = partial(_make, "under")
over = partial(_make, "over")
size = partial(_make, "size")
some = partial(_make, "some")
has = partial(_make, "has")
lowest = partial(_make, "lowest")
highest = partial(_make, "highest")
