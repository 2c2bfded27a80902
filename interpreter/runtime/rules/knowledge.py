"""Tracks what each seat knows of where the items are.

A seat either knows an item's exact place (`m.known`) or has a set of zones that it could be in
(`m.maybe`), never both. This knowledge set always holds the item's true zone. Both arrays hold
masks of seats, so one operation updates every seat.

Knowledge changes in four ways:

- A seat that sees an item learns its place, and its set is emptied (`learn`).
- A seat that loses track of a zone's order, as in a shuffle, still knows what is in the zone. Each
  item whose place it knew gets a set of that one zone (`forget`).
- When a seat cannot tell which item moves, every item that could have been in the source could now
  be in the target too (`widen`).
- When a seat knows every item that is left in a zone, no other item can be there (`narrow`).

Views are built from this record, and resampling deals each item to a zone in its set. So neither
can reveal more than the seat has seen.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import Signal, m
from interpreter.runtime.rules import clues


def learn(item: int, seats: int) -> None:
    """The seats now know the item's exact place."""
    if m.has_clues and seats == m.everyone:
        clues.lose(item, seats)  # A clue adds nothing to an item that everyone has seen.
    if seats & ~m.known[item]:
        m.known[item] |= seats
        kind = m.kind[item]
        for index in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
            m.maybe[m.maybe_row[m.hidden[index]] + item] &= ~seats


def reveal(item: int, seats: int) -> None:
    """Shows the item to the seats, and emits the event."""
    if m.tracking and not m.quiet:
        learn(item, seats)
        if m.has_secrets:
            m.shown[item] |= seats
        m.emit(Signal.REVEALED, item, seats)


def forget(zone: int, seats: int) -> None:
    """The seats lose track of a zone's order, and so their clues, but not of what is in it."""
    forget_items(zone, seats)
    if m.has_clues:
        forget_clues(zone, seats)


def forget_clues(zone: int, seats: int) -> None:
    item = m.top[zone]
    while seats and item != NONE:
        clues.lose(item, seats)
        item = m.below[item]


def forget_items(zone: int, seats: int) -> None:
    item = m.top[zone]
    while seats and item != NONE:
        m.maybe[m.maybe_row[zone] + item] |= m.known[item] & seats
        m.known[item] &= ~seats
        m.shown[item] &= ~seats
        item = m.below[item]


def show_tops() -> None:
    """Reveals to everyone the top item of each zone that shows its top."""
    for index in range(m.top_zone_count):
        item = m.top[m.top_zones[index]]
        if item != NONE and m.known[item] != m.everyone:
            learn(item, m.everyone)
            m.emit(Signal.REVEALED, item, m.everyone)


def follow(item: int, target: int, followers: int, lands_on_top: int) -> None:
    """Updates what every seat knows for an item that is about to move, and emits the event.

    `followers` are the seats that can tell which position the item is taken from. `watchers` are
    those that see it where it lands.
    """
    source = m.zone[item]
    watchers = m.everyone if m.shows_top[target] and lands_on_top else m.viewers[target]
    if m.viewers[source] != m.everyone:
        if m.shows_top[source] and m.top[source] == item:
            followers = m.everyone
        blind = m.everyone & ~(followers | m.viewers[source] | m.shown[item])
        forget(source, blind & ~watchers)
        confuse_copies(item, blind & watchers & ~m.known[item])
        learn(item, watchers)
        widen(item, target, m.everyone & ~m.known[item])
        if source != target:
            narrow(item)
    m.shown[item] = 0
    m.emit(Signal.MOVED, item, m.known[item], source, target)


def confuse_copies(item: int, seats: int) -> None:
    """Handles seats that see the item's face as it lands, but not where it was taken from.

    If such a seat knew the place of an identical copy in the source zone, it cannot tell whether
    that copy is the one that moved. So it loses track of the copy, which takes over the item's
    knowledge set.
    """
    kind = m.kind[item]
    copy = m.top[m.zone[item]]
    while seats and copy != NONE:
        unsure = m.known[copy] & seats
        if unsure and m.face[copy] == m.face[item]:
            m.known[copy] &= ~unsure
            for index in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
                row = m.maybe_row[m.hidden[index]]
                m.maybe[row + copy] |= m.maybe[row + item] & unsure
            seats &= ~unsure
        copy = m.below[copy]


def widen(item: int, target: int, seats: int) -> None:
    """For seats that do not see which item moves, any that could have moved may be in `target`."""
    if seats:
        kind = m.kind[item]
        source_row = m.maybe_row[m.zone[item]]
        target_row = m.maybe_row[target]
        for other in range(m.first_item[kind], m.first_item[kind + 1]):
            m.maybe[target_row + other] |= m.maybe[source_row + other] & seats


def narrow(leaving: int) -> None:
    """A seat that knows every item that stays in the zone learns that no other is there."""
    zone = m.zone[leaving]
    sure = m.everyone & ~(m.viewers[zone] | m.concealed_from)
    item = m.top[zone]
    while sure and item != NONE:
        if item != leaving:
            sure &= m.known[item]
        item = m.below[item]
    if sure:
        kind = m.kind[leaving]
        for other in range(m.first_item[kind], m.first_item[kind + 1]):
            m.maybe[m.maybe_row[zone] + other] &= ~sure
