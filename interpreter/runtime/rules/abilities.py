"""Keeps the queue of triggers, notes the items that move, and stops a chain that will not end."""

from interpreter.ir import NONE
from interpreter.runtime.memory import Ints, m

RECENT = 64  # how many of the latest abilities are named when a chain is stopped


def note_move(item: int) -> None:
    """Notes an item that is about to move. Its events happen once the statement is over."""
    if m.watches_moves and not m.arranging:
        m.moved_items[m.moved_count] = item
        m.moved_from[m.moved_count] = m.zone[item]
        m.moved_count += 1


def drop_first(queue: Ints, width: int) -> None:
    """Takes the first entry out of one of the queue's arrays, which has `width` values for each.

    The rest move up and the last place is wiped, so that equal queues are equal in the state.
    """
    last = (m.waiting - 1) * width
    for index in range(last):
        queue[index] = queue[index + width]
    for index in range(last, last + width):
        queue[index] = NONE


def is_queued(queue: Ints, width: int, item: int) -> int:
    for index in range(m.waiting * width):
        if queue[index] == item:
            return 1
    return 0


def count_ability(holder: int, limit: int, site: int) -> None:
    m.recent[m.chain % RECENT] = holder
    m.chain += 1
    if m.chain > limit:
        stop_chain(site)


def stop_chain(site: int) -> None:
    """Traps, and leaves the holders of the latest abilities in the state for the message."""
    for index in range(RECENT):
        m.culprits[index] = m.recent[index] if index < m.chain else NONE
    m.trap(site)
