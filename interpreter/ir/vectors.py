"""Says what each operation on a whole array means. The network of a trained bot is made of these.

The arrays are work space of 32 bits, and sums wrap round at that size as they do in a processor's
vector registers. The Python back end calls these functions, and the native one has vector
instructions that give the same numbers. Each function's first array sets the length.
"""

from collections.abc import Callable, MutableSequence

Ints = MutableSequence[int]
SIGN, WORD = 1 << 31, (1 << 32) - 1


def load_row(target: Ints, table: Ints, start: int) -> int:
    """Copies the row of `table` that begins at `start`."""
    target[:] = table[start : start + len(target)]
    return 0


def add_row(target: Ints, table: Ints, start: int, times: int) -> int:
    """Adds a multiple of the row of `table` that begins at `start`."""
    if times:
        pairs = zip(target, table[start : start + len(target)], strict=True)
        target[:] = [(total + times * weight + SIGN & WORD) - SIGN for total, weight in pairs]
    return 0


def clamp(target: Ints, source: Ints, shift: int, low: int, high: int) -> int:
    """Shifts each value right, and keeps it from `low` to `high`."""
    target[:] = [min(max(value >> shift, low), high) for value in source[: len(target)]]
    return 0


def dot(left: Ints, right: Ints) -> int:
    return (sum(a * b for a, b in zip(left, right, strict=True)) + SIGN & WORD) - SIGN


MEANINGS: dict[str, Callable[..., int]] = {
    function.__name__: function for function in (load_row, add_row, clamp, dot)
}
