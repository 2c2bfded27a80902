"""Swaps two items, puts items into the middle of a zone, or passes whole zones round."""

from interpreter.ir import NONE
from interpreter.runtime.memory import Ints, Signal, m
from interpreter.runtime.rules import abilities, knowledge, zones


def swap_items(first: int, second: int, first_followers: int, second_followers: int) -> None:
    """Puts each item in the other's zone, at the other's depth.

    An item's followers are the seats that can tell which position it is taken from.
    """
    if first == second:
        return
    here = m.zone[first]
    there = m.zone[second]
    abilities.note_move(first)
    abilities.note_move(second)
    first_depth = depth_of(first)
    second_depth = depth_of(second)
    if m.tracking and not m.quiet:
        knowledge.follow(first, there, first_followers, 0)
    zones.take_out(first)
    zones.put_in(first, there, 1)
    if m.tracking and not m.quiet:
        knowledge.follow(second, here, second_followers, 0)
    zones.take_out(second)
    zones.take_out(first)
    if first_depth < second_depth:
        insert(second, here, first_depth)
    insert(first, there, second_depth)
    if first_depth >= second_depth:
        insert(second, here, first_depth)
    if m.tracking and not m.quiet:
        knowledge.show_tops()


def depth_of(item: int) -> int:
    """How many items lie above this one."""
    depth = 0
    while m.above[item] != NONE:
        item = m.above[item]
        depth += 1
    return depth


def insert(item: int, zone: int, depth: int) -> None:
    """Puts the item into the zone, with `depth` items above it."""
    for index in range(depth):
        m.pile[index] = m.top[zone]
        zones.take_out(m.top[zone])
    zones.put_in(item, zone, 0)
    for index in range(depth):
        zones.put_in(m.pile[depth - 1 - index], zone, 0)


def move_into(
    items: Ints, count: int, zone: int, underneath: int, followers: int, place: int, unseen: int
) -> None:
    """Moves the items as one packet, to `place` from the top or the bottom, counted from 1.

    A place beyond the other end means that end. If the place is `unseen`, the seats that cannot see
    into the zone lose track of its order.
    """
    for index in range(count):
        if m.tracking and not m.quiet:
            knowledge.follow(items[index], zone, followers, 0)
        abilities.note_move(items[index])
        zones.take_out(items[index])
        zones.put_in(items[index], zone, 1)
    others = m.count[zone] - count
    depth = others - place + 1 if underneath else place - 1
    depth = 0 if depth < 0 else depth
    if depth < others:
        for index in range(count):
            zones.take_out(items[index])
            insert(items[index], zone, depth + index)
    if m.tracking and not m.quiet:
        if unseen and count:
            knowledge.forget(zone, m.everyone & ~m.viewers[zone])
        knowledge.show_tops()


def pass_on(places: Ints, count: int, shift: int) -> None:
    """Moves the contents of each zone to the zone `shift` further round `places`, all at once."""
    if count == 0 or shift % count == 0:
        return
    if m.tracking and not m.quiet:
        pass_on_knowledge(places, count, shift)
    # Three work arrays hold each zone's old top, bottom and count.
    for index in range(count):
        m.queue[index] = m.top[places[index]]
        m.via[index] = m.bottom[places[index]]
        m.room[index] = m.count[places[index]]
    for index in range(count):
        target = places[(index + shift) % count]
        m.top[target] = m.queue[index]
        m.bottom[target] = m.via[index]
        m.count[target] = m.room[index]
        m.note_top(target)
        item = m.top[target]
        while item != NONE:
            abilities.note_move(item)
            m.zone[item] = target
            if m.tracking and not m.quiet:
                knowledge.learn(item, m.viewers[target])
                m.shown[item] = 0
                m.emit(Signal.MOVED, item, m.known[item], places[index], target)
            item = m.below[item]
    if m.tracking and not m.quiet:
        knowledge.show_tops()


def pass_on_knowledge(places: Ints, count: int, shift: int) -> None:
    """Moves the knowledge sets with the zones' contents.

    An item that could have been in a zone could now be in the zone that receives its contents. The
    seats that see into that zone are left out, since they learn exactly what is there.
    """
    kind = m.zone_kind[places[0]]
    for item in range(m.first_item[kind], m.first_item[kind + 1]):
        for index in range(count):
            hidden = m.viewers[places[index]] != m.everyone
            m.room[index] = m.maybe[m.maybe_row[places[index]] + item] if hidden else 0
        for index in range(count):
            target = places[(index + shift) % count]
            if m.viewers[target] != m.everyone:
                m.maybe[m.maybe_row[target] + item] = m.room[index] & ~m.viewers[target]
