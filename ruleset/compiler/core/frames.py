"""Gives each function the arrays and the state slots that it works with.

Locals need nothing from here while a function runs. A frame is for the rest: the buffers that hold
collections, and whatever a routine must keep in the state while a player decides.

All of it is allocated statically. A function that can be running more than once at a time gets one
row of each array for each possible call, and picks its row by the counters of running calls. Those
rows are the call stack. Each slot still has one fixed type, so resampling knows which hold items.
"""

from collections import Counter
from collections.abc import Hashable
from functools import reduce
from operator import add

from interpreter.ir import Array, Expr
from ruleset.compiler.core.layout import Layout

Pool = dict[Hashable, list[Array]]


class Frame:
    """The arrays and the state slots of one function.

    The current row is the sum of the `counters`. Each maps to the highest value that it can reach.

    Frames that are given the same `pool` share their arrays, so they must never be in use at the
    same time with the same row. The scripts of one effect share a pool, which keeps the state as
    small for two thousand cards as for the most demanding one.
    """

    def __init__(
        self,
        layout: Layout,
        counters: dict[Array, int] | None = None,
        pool: Pool | None = None,
        cold: bool = False,
    ) -> None:
        self.counters = counters or {}
        self.rows = 1 + sum(self.counters.values())
        self.cold = cold  # whether its code runs too seldom to be worth optimising
        self.is_pooled = pool is not None
        self._layout = layout
        self._pool: Pool = {} if pool is None else pool
        self._taken: Counter[Hashable] = Counter()

    @property
    def row(self) -> Expr | None:
        return reduce(add, (counter[0] for counter in self.counters)) if self.counters else None

    def work_array(self, size: int, holds_items: bool = False, width: int = 0) -> Array:
        return self._take("work", size, holds_items, width)

    def slots(self, size: int, holds_items: bool = False, shared: bool = True) -> Array:
        """Returns slots in the state, which must hold NONE whenever they are not in use.

        Unless they are `shared`, no other frame of the pool gets the same slots.
        """
        slots = self._take("state" if shared else self, size, holds_items, 0)
        if slots.base is None:
            self._layout.adopt(slots)
        return slots

    def set_slot(self, width: int) -> Array:
        """Room in the state for one set of bits, which is empty whenever it is not in use."""
        slot = self._take("state", 1, False, width)
        if slot.base is None:
            slot.base = self._layout.sets([0] * self.rows, width).base
        return slot

    def state_copy(self) -> Array:
        """A work array that can hold all that a tried move may change."""
        copy = Array(0, narrow=True, rows=self.rows, row=self.row)
        self._layout.tried_copies.append(copy)
        return copy

    def _take(self, use: Hashable, size: int, holds_items: bool, width: int) -> Array:
        """Returns the pool's next array of this shape that this frame has not yet taken."""
        key = use, size, holds_items, width, *self.counters
        arrays, number = self._pool.setdefault(key, []), self._taken[key]
        if number == len(arrays):
            arrays.append(Array(size, None, None, holds_items, width, rows=self.rows, row=self.row))
        self._taken[key] += 1
        return arrays[number]
