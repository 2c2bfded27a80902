"""Moves and shuffles items.

A zone is a doubly linked list whose links belong to the items. So the state needs no space for the
items that a zone might hold, and a move takes the same time in a zone of any size.

Whether a zone is empty is hard for a processor to predict. So the link of a neighbour that is
missing is written to the item itself, where it does no harm, and that needs no branch.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import Ints, Signal, m
from interpreter.runtime.rules import abilities, game_rng, knowledge


def take_out(item: int) -> None:
    """Unlinks the item from its zone. Like `put_in`, it does not update what the seats know."""
    zone = m.zone[item]
    above = m.above[item]
    below = m.below[item]
    if above == NONE:
        m.top[zone] = below
    else:
        m.below[above] = below
    bottom = m.bottom[zone]
    m.bottom[zone] = above if below == NONE else bottom
    m.above[item if below == NONE else below] = above
    m.count[zone] -= 1
    m.note_top(zone)


def put_in(item: int, zone: int, underneath: int) -> None:
    top = m.top[zone]
    bottom = m.bottom[zone]
    if underneath:
        m.below[item if bottom == NONE else bottom] = item
        m.top[zone] = item if top == NONE else top
        m.bottom[zone] = item
    else:
        m.above[item if top == NONE else top] = item
        m.bottom[zone] = item if top == NONE else bottom
        m.top[zone] = item
    m.above[item] = bottom if underneath else NONE
    m.below[item] = NONE if underneath else top
    m.zone[item] = zone
    m.count[zone] += 1
    m.note_top(zone)


def move_one(item: int, zone: int, underneath: int, followers: int) -> None:
    """Moves an item. `followers` are the seats that can tell which position it is taken from."""
    if m.tracking and not m.quiet:
        lands_on_top = not underneath or m.count[zone] == 0
        knowledge.follow(item, zone, followers, lands_on_top)
    abilities.note_move(item)
    take_out(item)
    put_in(item, zone, underneath)
    if m.tracking and not m.quiet:
        knowledge.show_tops()


def move_many(items: Ints, count: int, zone: int, underneath: int, followers: int) -> None:
    """Moves the items as one packet, which keeps its order and shows none of its middle."""
    for index in range(count):
        item = items[index if underneath else count - 1 - index]
        if m.tracking and not m.quiet:
            knowledge.follow(item, zone, followers, 0)
        abilities.note_move(item)
        take_out(item)
        put_in(item, zone, underneath)
    if m.tracking and not m.quiet:
        knowledge.show_tops()


def spare_copy(copies: Ints, count: int, target: int, underneath: int) -> int:
    """Chooses which of some identical items to move to `target`.

    It is the topmost copy in the lowest-numbered zone that has one, other than `target`. If all the
    copies are in `target` already, it is the one furthest from the end that it will be put on, so
    that a second such move takes a different copy.
    """
    zone = target
    for index in range(count):
        here = m.zone[copies[index]]
        if here != target and (zone == target or here < zone):
            zone = here
    upward = zone == target and not underneath
    item = m.bottom[zone] if upward else m.top[zone]
    while m.face[item] != m.face[copies[0]]:
        item = m.above[item] if upward else m.below[item]
    return item


def restack(zone: int, start: int, count: int) -> None:
    """Rebuilds a zone from the items in `m.pile[start:start + count]`, top first."""
    below = NONE
    for index in range(count):
        item = m.pile[start + count - 1 - index]
        m.zone[item] = zone
        m.below[item] = below
        m.above[item if below == NONE else below] = item
        m.above[item] = NONE
        below = item
    m.top[zone] = below
    m.bottom[zone] = m.pile[start + count - 1] if count else NONE
    m.count[zone] = count
    m.note_top(zone)


def restack_hidden(kind: int) -> None:
    """Rebuilds all of a kind's hidden zones from `m.pile`, each with as many items as it has."""
    size = 0
    for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        zone = m.hidden[at]
        restack(zone, size, m.count[zone])
        size += m.count[zone]


def shuffle(zone: int) -> None:
    count = m.count[zone]
    item = m.top[zone]
    for index in range(count):
        m.pile[index] = item
        item = m.below[item]
    game_rng.shuffle(m.pile, count)
    restack(zone, 0, count)
    if m.tracking:
        m.emit(Signal.SHUFFLED, zone)
        knowledge.forget(zone, m.everyone & ~m.viewers[zone])
        if m.has_clues:
            knowledge.forget_clues(zone, m.everyone)
        knowledge.show_tops()


def in_sight(item: int) -> int:
    """The seats that can see the item where it lies."""
    zone = m.zone[item]
    return m.everyone if m.shows_top[zone] and m.top[zone] == item else m.viewers[zone]


def alter(item: int) -> int:
    """Records that a var of the item changes. Returns the seats that cannot see the change.

    Those seats lose track of the items in the item's zone. They keep their clues, since no item
    has moved.
    """
    if not m.tracking or m.quiet:
        return 0
    blind = m.everyone & ~in_sight(item)
    if blind:
        knowledge.forget_items(m.zone[item], blind)
        knowledge.show_tops()
    return blind


def untracked(item: int) -> int:
    """The seats that do not know where the item is, and so cannot follow a change to its stats."""
    return m.everyone & ~m.known[item] if m.tracking and not m.quiet else 0


def audience(item: int) -> int:
    """The seats to whom a sentence may name the item."""
    if not m.tracking or item == NONE:
        return 0
    deciding = 0 if m.player == NONE else 1 << m.player
    return in_sight(item) | m.known[item] & (m.shown[item] | deciding)
