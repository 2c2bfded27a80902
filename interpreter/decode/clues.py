"""Reads what a seat can tell of an item without seeing it, and puts that into words."""

from collections.abc import Iterator, Sequence

from interpreter.ir import NONE
from interpreter.ir.program import Program, ShownAttr, Slots


def clues_to(
    program: Program, slots: Slots, item: int, seat: int
) -> Iterator[tuple[ShownAttr, list[int]]]:
    """Yields each attr that the seat has a clue to, with the values that the item could have.

    An attr on the back counts as a clue while the seat cannot see the rest of the item.
    """
    unseen = not program.read(slots, "known", item) >> seat & 1
    for attr in (attr for attr in program.shown_attrs if item in attr.items):
        if attr.on_back and unseen:
            yield attr, [attr.value_of(item)]
        elif attr.slots:
            start = attr.slots[item - attr.items.start]
            left = [v for n, v in enumerate(attr.values) if not slots[start + n] >> seat & 1]
            if len(left) < len(attr.values):
                yield attr, left


def briefest(attr: ShownAttr, possible: Sequence[int]) -> tuple[bool, list[int]]:
    """Returns whether it is shorter to list the values that are ruled out, and the shorter list."""
    others = [value for value in attr.values if value not in possible]
    negative = 0 < len(others) < len(possible) and others != [NONE]
    return negative, others if negative else list(possible)
