"""Two ways to run the IR. A back end knows nothing of games."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, Protocol, TypeAlias

from interpreter.ir.program import Slots

# A position's slots, codes and events, and the moves' names if they were all at hand.
Named: TypeAlias = "tuple[Slots, list[int], Sequence[int], list[Any] | None]"
# Given a state, a number and names by code. It gives None where `run` is needed, as for a trap.
Shortcut: TypeAlias = "Callable[[Slots, int, list[Any]], Named | None]"


class OptLevel(Enum):
    """How hard the native engine optimises."""

    QUICK = 1  # The compile takes about a third as long, and the code is about a third slower.
    FULL = 2


class Backend(Protocol):
    """A compiled unit and the one state that it works on."""

    shortcuts: dict[str, Shortcut]  # by entry, for those that have one

    def run(self, entry: str, *args: int, on: Slots | None = None) -> int:
        """Calls an entry point, on a copy of `on` if given. Raises `Trapped`."""

    def slots(self) -> Slots:
        """A copy of the state as the last call left it. The caller must not change it."""

    def events(self) -> Sequence[int]:
        """What the last call emitted."""

    def read(self, name: str, count: int) -> list[int]:
        """The first values of one of the unit's shared arrays."""

    def write(self, name: str, values: Sequence[int]) -> None:
        """Sets them."""

    def dump(self, name: str, count: int) -> bytes:
        """As `read`, in 64 bits each."""
