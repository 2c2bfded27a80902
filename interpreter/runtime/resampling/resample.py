"""Deals again everything that one seat cannot see.

Each item that the seat has lost track of goes to a zone that it could be in and whose `holds`
admits it. That is a matching problem: items are placed greedily, with an augmenting path when one
has no room left. Nothing depends on where the items really are, so a sample betrays nothing.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import m
from interpreter.runtime.resampling import repair
from interpreter.runtime.resampling.repair import fits
from interpreter.runtime.rules import bot_rng, game_rng, zones

SWAPS_PER_ITEM = 4
STEPS_PER_ITEM = 60  # about what a guess costs


def guess(seat: int, seed: int) -> int:
    bot_rng.seed_game(seed)
    return resample(seat)


def resample(seat: int) -> int:
    """Returns how many legal moves the new position has, which may be none."""
    m.steps = m.step_limit
    for item in range(m.items):
        m.becomes[item] = item
        m.was_known[item] = m.known[item]
    m.redraw_secrets(seat)
    for kind in range(m.kinds):
        count = gather(kind, 1 << seat)
        for index in range(count):
            place(kind, index, 1 << seat)
        stir(count, 1 << seat)
        lay_out(kind, count, 1 << seat)
    for index in range(m.item_slot_count):
        slot = m.item_slots[index]
        if m.state[slot] != NONE:
            m.state[slot] = m.becomes[m.state[slot]]
    if m.needs_repair:
        repair.meet_holds(1 << seat)
    if m.tracking:
        for kind in range(m.kinds):
            guess_knowledge(kind, 1 << seat)
    m.redraw_sealed(seat)
    return m.list_moves()


def gather(kind: int, seat: int) -> int:
    """Fills `m.pool` with the unseen items, and `m.room` with the number that each zone takes."""
    for index in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        m.room[m.hidden[index]] = 0
    count = 0
    for item in range(m.first_item[kind], m.first_item[kind + 1]):
        if not m.known[item] & seat:
            m.pool[count] = item
            m.target[item] = NONE
            m.room[m.zone[item]] += 1
            count += 1
    game_rng.mix(m.pool, count)
    return count


def place(kind: int, index: int, seat: int) -> None:
    """Gives an item one of the free places that it fits, each as likely as another."""
    item = m.pool[index]
    places = 0
    for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        zone = m.hidden[at]
        if m.room[zone] > 0 and fits(item, zone, seat):
            places += m.room[zone]
            if game_rng.draw(places) < m.room[zone]:
                m.target[item] = zone
    if places:
        m.room[m.target[item]] -= 1
    else:
        make_room(kind, index, seat)


def make_room(kind: int, index: int, seat: int) -> None:
    """Searches breadth first for a chain of items that can each step aside for the one before."""
    for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        m.via[m.hidden[at]] = NONE
    head = 0
    tail = reach(kind, m.pool[index], seat, 0)
    while head < tail:
        zone = m.queue[head]
        head += 1
        if m.room[zone] > 0:
            m.room[zone] -= 1
            while zone != NONE:
                item = m.via[zone]
                vacated = m.target[item]
                m.target[item] = zone
                zone = vacated
            return
        for placed in range(index):
            if m.target[m.pool[placed]] == zone:
                tail = reach(kind, m.pool[placed], seat, tail)
    m.trap(m.holds_site[kind])


def reach(kind: int, item: int, seat: int, tail: int) -> int:
    for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        zone = m.hidden[at]
        if m.via[zone] == NONE and fits(item, zone, seat):
            m.via[zone] = item
            m.queue[tail] = zone
            tail += 1
    return tail


def stir(count: int, seat: int) -> None:
    """Random swaps wear away the bias of placing items one at a time."""
    for _ in range(count * SWAPS_PER_ITEM):
        first = m.pool[game_rng.draw(count)]
        second = m.pool[game_rng.draw(count)]
        here = m.target[first]
        there = m.target[second]
        if here != there and fits(first, there, seat) and fits(second, here, seat):
            m.target[first] = there
            m.target[second] = here


def lay_out(kind: int, count: int, seat: int) -> None:
    """Puts each item in its zone's unseen places, and records in `m.becomes` whom it replaces."""
    game_rng.mix(m.pool, count)
    size = 0
    for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        zone = m.hidden[at]
        index = 0
        item = m.top[zone]
        while item != NONE:
            if not m.known[item] & seat:
                while m.target[m.pool[index]] != zone:
                    index += 1
                m.becomes[item] = m.pool[index]
                index += 1
            m.pile[size] = m.becomes[item]
            size += 1
            item = m.below[item]
    size = 0
    for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        zone = m.hidden[at]
        zones.restack(zone, size, m.count[zone])
        size += m.count[zone]


def guess_knowledge(kind: int, seat: int) -> None:
    """Other seats know the same places as before. Of the rest, they know what this seat does.

    After a concealed statement, which places they know may itself be a secret. They then know only
    what they can see.
    """
    for old in range(m.first_item[kind], m.first_item[kind + 1]):
        if not m.was_known[old] & seat:
            item = m.becomes[old]
            concealed = m.ever_concealed_from & seat
            m.known[item] = m.viewers[m.zone[item]] if concealed else m.was_known[old]
            for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
                cell = m.maybe_row[m.hidden[at]] + item
                m.maybe[cell] = m.everyone & ~m.known[item] if m.maybe[cell] & seat else 0
