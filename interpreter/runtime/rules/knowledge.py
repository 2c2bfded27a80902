"""What each seat knows.

A seat either knows an item's exact place (`m.known`) or has a set of zones that it could be in
(`m.maybe`), never both. The set always holds the item's true zone.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import Signal, m


def learn(item: int, seats: int) -> None:
    if seats & ~m.known[item]:
        m.known[item] |= seats
        kind = m.kind[item]
        for index in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
            m.maybe[m.maybe_row[m.hidden[index]] + item] &= ~seats


def reveal(item: int, seats: int) -> None:
    if m.tracking and not m.quiet:
        learn(item, seats)
        if m.has_secrets:
            m.shown[item] |= seats
        m.emit(Signal.REVEALED, item, seats)


def forget(zone: int, seats: int) -> None:
    """The seats lose track of a zone's order, but not of what is in it."""
    item = m.top[zone]
    while seats and item != NONE:
        m.maybe[m.maybe_row[zone] + item] |= m.known[item] & seats
        m.known[item] &= ~seats
        m.shown[item] &= ~seats
        item = m.below[item]


def show_tops() -> None:
    for index in range(m.top_zone_count):
        item = m.top[m.top_zones[index]]
        if item != NONE and m.known[item] != m.everyone:
            learn(item, m.everyone)
            m.emit(Signal.REVEALED, item, m.everyone)


def follow(item: int, target: int, followers: int, lands_on_top: int) -> None:
    """Updates every seat for a move that is about to happen."""
    source = m.zone[item]
    watchers = m.everyone if m.shows_top[target] and lands_on_top else m.viewers[target]
    if m.viewers[source] != m.everyone:
        if m.shows_top[source] and m.top[source] == item:
            followers = m.everyone
        blind = m.everyone & ~(followers | m.viewers[source] | m.shown[item])
        forget(source, blind & ~watchers)
        confuse_twins(item, blind & watchers & ~m.known[item])
        learn(item, watchers)
        widen(item, target, m.everyone & ~m.known[item])
        if source != target:
            narrow(item)
    m.shown[item] = 0
    m.emit(Signal.MOVED, item, m.known[item], source, target)


def confuse_twins(item: int, seats: int) -> None:
    """Seats that see an item come out of hiding must assume it is the copy they knew was there."""
    kind = m.kind[item]
    twin = m.top[m.zone[item]]
    while seats and twin != NONE:
        fooled = m.known[twin] & seats
        if fooled and m.face[twin] == m.face[item]:
            m.known[twin] &= ~fooled
            for index in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
                row = m.maybe_row[m.hidden[index]]
                m.maybe[row + twin] |= m.maybe[row + item] & fooled
            seats &= ~fooled
        twin = m.below[twin]


def widen(item: int, target: int, seats: int) -> None:
    """To seats that do not see which item moves, any that could have moved may be in `target`."""
    if seats:
        kind = m.kind[item]
        source_row = m.maybe_row[m.zone[item]]
        target_row = m.maybe_row[target]
        for other in range(m.first_item[kind], m.first_item[kind + 1]):
            m.maybe[target_row + other] |= m.maybe[source_row + other] & seats


def narrow(leaving: int) -> None:
    """A seat that knows all that stays in a zone knows that nothing else is there."""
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
