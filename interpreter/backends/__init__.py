"""The two back ends, which run a linked `Unit`. A back end knows nothing of games.

There are two because compiling to machine code takes time that only a long run repays. Both have
the interface `Backend`, and give the same results, so a caller can use either.

- `python.py` generates Python source. It starts at once, but runs slowly.
- `llvm/` generates machine code. It is slow to start, but runs fast.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, Literal, Protocol, TypeAlias

from interpreter.ir import Array
from interpreter.ir.program import Slots

# A position's slots, move codes and events, and the moves' names, or None if any is not yet known.
Named: TypeAlias = "tuple[Slots, list[int], Sequence[int], list[Any] | None]"
# A fast way to call an entry point. It takes a state, the argument, and the moves' names by code.
# It returns None if the caller must use `run` instead, for example to report a trap.
Shortcut: TypeAlias = "Callable[[Slots, int, list[Any]], Named | None]"


class OptLevel(Enum):
    """How hard the native engine optimises."""

    QUICK = 1  # The compile takes about a third as long, and the code is about a third slower.
    FULL = 2


class Backend(Protocol):
    """A compiled unit and the one state that it works on."""

    shortcuts: dict[str, Shortcut]  # by the name of the entry point, for those that have one

    def run(self, entry: str, *args: int, on: Slots | None = None) -> int:
        """Calls an entry point, on a copy of `on` if given. Raises `Trapped`."""

    def slots(self) -> Slots:
        """A copy of the state as the last call left it. The caller must not change it."""

    def events(self) -> Sequence[int]:
        """What the last call emitted."""

    def read(self, name: str, count: int) -> list[int]:
        """Returns the first `count` values of one of the unit's shared arrays."""

    def write(self, name: str, values: Sequence[int]) -> None:
        """Sets the first values of one of the unit's shared arrays."""

    def dump(self, name: str, count: int) -> bytes:
        """Like `read`, but returns the values packed, with as many bits as the array has."""

    def load(self, name: str, start: int, data: bytes | memoryview) -> None:
        """Does the reverse of `dump`, from the array's value number `start` on."""

    def clone(self) -> Backend:
        """Returns a back end with the same code and blank memory, for another thread to use."""


def format_of(array: Array) -> Literal["i", "q"]:
    """Returns the type code of an array's values, as the modules `array` and `struct` write it."""
    return "i" if array.bits == 32 else "q"
