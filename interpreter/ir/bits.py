"""Sets of small numbers, as IR values of 64 or 128 bits, or of a multiple of 256.

`MEANINGS` defines each operation. The python engine and constant folding call those functions
directly, and `backends/llvm/sets.py` has the same operations for the native engine.
"""

from array import array
from collections.abc import Callable
from functools import partial

from interpreter.ir import Const, Expr, SetOp, lift

WORD = 64
WIDEST = 4096


def _nth(width: int, members: int, index: int) -> int:
    for _ in range(index):
        members &= members - 1
    return (members & -members).bit_length() - 1


MEANINGS: dict[str, Callable[..., int]] = {
    # These give sets.
    "only": lambda width, n: 1 << n % width,
    "both": lambda width, a, b: a & b,
    "either": lambda width, a, b: a | b,
    "without": lambda width, a, b: a & ~b,
    "down": lambda width, a, n: a >> n % width,
    "up": lambda width, a, n: (a << n % width) % (1 << width),
    "rest": lambda width, a: a & a - 1,  # all but the lowest
    "under": lambda width, a: (~a & a - 1) % (1 << width),  # all that are less than every member
    "over": lambda width, a: (1 << width) - (1 << a.bit_length()),
    "word": lambda width, a, n: (a >> WORD * n) % (1 << WORD),  # This set is one word wide.
    # These give numbers.
    "nth": _nth,  # the member that has n lower ones; the set is one word wide, and has it
    "size": lambda width, a: a.bit_count(),
    "some": lambda width, a: int(a != 0),
    "has": lambda width, a, n: a >> n % width & 1,
    "lowest": lambda width, a: (a & -a).bit_length() - 1 if a else width,
    "highest": lambda width, a: a.bit_length() - 1,
}
NUMBERS = ("nth", "size", "some", "has", "lowest", "highest")


def width_for(count: int) -> int:
    return next((width for width in (64, 128) if count <= width), count + -count % 256)


def split(members: int, width: int) -> list[int]:
    """Splits a set into the 32-bit slots in which the state stores it."""
    return memoryview(members.to_bytes(width // 8, "little")).cast("i").tolist()


def join(slots: list[int]) -> int:
    """Reverses `split`."""
    return int.from_bytes(array("i", slots), "little")


def _make(op: str, first: Expr, *others: Expr | int, width: int = 0) -> Expr:
    args, width = (first, *map(lift, others)), width or first.width
    result = 0 if op in NUMBERS else WORD if op == "word" else width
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
up = partial(_make, "up")
word = partial(_make, "word")
nth = partial(_make, "nth")
rest = partial(_make, "rest")
under = partial(_make, "under")
over = partial(_make, "over")
size = partial(_make, "size")
some = partial(_make, "some")
has = partial(_make, "has")
lowest = partial(_make, "lowest")
highest = partial(_make, "highest")
