"""Tracks what each seat has been shown of the items that it cannot see.

A clue tells some seats one thing about one attr of an item, such as that its colour is red, or that
it is not. Each item has a row of `m.ruled_out`, with a column for every value of every attr that
the rules can reveal. An entry is the set of seats that know that the item does not have that value.

To a seat that cannot see the item, a clue is a fact about a place: "my second card is red". So the
seat keeps it for as long as it can follow the item, and a guess must put a matching item there.
"""

from interpreter.runtime.memory import Ints, Signal, m


def give(item: int, attr: int, answers: Ints, seats: int) -> None:
    """Tells the seats the answer to a question about an attr of the item, and emits the event.

    `answers` has the answer for each value of the attr. Every value whose answer differs from the
    item's is ruled out.
    """
    if not m.tracking or m.quiet:
        return
    first = m.first_column[attr]
    answer = answers[m.column[attr * m.items + item] - first]
    depth = 0
    above = m.top[m.zone[item]]
    while above != item:
        above = m.below[above]
        depth += 1
    m.emit(Signal.CLUE, attr, seats, m.zone[item], depth)
    for value in range(m.value_count[attr]):
        m.emit(answers[value] == answer)
        if answers[value] != answer:
            m.ruled_out[m.clue_row[item] + first + value] |= seats


def lose(item: int, seats: int) -> None:
    """The seats lose their clues to the item."""
    for cell in range(m.clue_row[item], m.clue_row[item + 1]):
        m.ruled_out[cell] &= ~seats


def could_be(item: int, real: int, seat: int) -> int:
    """Whether `item` agrees with all that the seat, a one-bit mask, can tell of `real`."""
    if m.back[item] != m.back[real]:
        return 0
    kind = m.kind[item]
    for attr in range(m.first_attr[kind], m.first_attr[kind + 1]):
        if m.ruled_out[m.clue_row[real] + m.column[attr * m.items + item]] & seat:
            return 0
    return 1


def has_clue(item: int, seat: int) -> int:
    for cell in range(m.clue_row[item], m.clue_row[item + 1]):
        if m.ruled_out[cell] & seat:
            return 1
    return 0


def swap(first: int, second: int) -> None:
    """Exchanges the clues and the public vars of two items, so that those stay with the places."""
    for index in range(m.clue_row[first + 1] - m.clue_row[first]):
        kept = m.ruled_out[m.clue_row[first] + index]
        m.ruled_out[m.clue_row[first] + index] = m.ruled_out[m.clue_row[second] + index]
        m.ruled_out[m.clue_row[second] + index] = kept
    for index in range(m.first_public[first + 1] - m.first_public[first]):
        here = m.public_slots[m.first_public[first] + index]
        there = m.public_slots[m.first_public[second] + index]
        kept = m.state[here]
        m.state[here] = m.state[there]
        m.state[there] = kept
