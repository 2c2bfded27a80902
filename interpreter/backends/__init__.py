"""Two ways to run the IR. A back end knows nothing of games."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

from interpreter.program import Position, Slots

Shortcut = Callable[[Slots, int], Position | None]


class Backend(Protocol):
    """A compiled unit and the one state that it works on."""

    def run(self, entry: str, *args: int, on: Slots | None = None) -> int:
        """Calls an entry point, on a copy of `on` if given. Raises `Trapped`."""

    def shortcut(self, entry: str, name: str) -> Shortcut | None:
        """`run`, `slots`, `read` and `events` in one call, where that is worth having.

        The entry gives how much of the array to read. The call gives None if `run` is needed after
        all, as it is for a trap.
        """

    def slots(self) -> Slots:
        """A copy of the state as the last call left it. The caller must not change it."""

    def events(self) -> Sequence[int]:
        """What the last call emitted."""

    def read(self, name: str, count: int) -> list[int]:
        """The first values of one of the unit's shared arrays."""

    def write(self, name: str, values: Sequence[int]) -> None:
        """Sets them."""
