"""Deals again everything that one seat cannot see.

Shuffling all the unseen items together would deal impossible games. Each item must go to a zone
that is in its knowledge set (see `rules/knowledge.py`) and whose `holds` admits it, and each zone
must keep its size. That is a bipartite matching of items to places, which is solved for one kind of
item at a time:

1. `gather` lists the unseen items in random order, and counts the unseen places in each zone.
2. `place` gives each item a random free place that it fits. If there is none, `augment` moves
   earlier items along an augmenting path to free one.
3. `swap_at_random` reduces the bias of placing items one at a time. The result is close to uniform,
   but not exactly so.
4. `lay_out` rebuilds the zones, and leaves each item that the seat knows where it was.

These steps use only what the seat knows, so a sample betrays nothing of the real deal.

`guess` and `resample` take the seat's number. The other functions take it as a one-bit mask.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import m
from interpreter.runtime.resampling import by_place, repair
from interpreter.runtime.resampling.repair import fits
from interpreter.runtime.rules import bot_rng, game_rng, zones

SWAPS_PER_ITEM = 4
STEPS_PER_ITEM = 60  # about what a guess costs for each item, which a search counts as spent


def guess(seat: int, seed: int) -> int:
    """Resamples with the game's generator seeded anew, so that later dice are unknown too."""
    bot_rng.seed_game(seed)
    return resample(seat)


def resample(seat: int) -> int:
    """Replaces the state with a guess. Returns its number of legal moves, which may be 0."""
    m.steps = m.step_limit
    for item in range(m.items):
        m.becomes[item] = item
        m.was_known[item] = m.known[item]
    m.redraw_secrets(seat)
    for kind in range(m.kinds):
        count = gather(kind, 1 << seat)
        if m.has_clues and m.dealt_by_place[kind]:
            by_place.deal(kind, count, 1 << seat)
        else:
            for index in range(count):
                place(kind, index, 1 << seat)
            swap_at_random(count, 1 << seat)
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
    """Fills `m.pool` with the unseen items, and returns how many there are.

    It also fills `m.room` with the number of unseen places in each zone.
    """
    for index in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        m.room[m.hidden[index]] = 0
    count = 0
    for item in range(m.first_item[kind], m.first_item[kind + 1]):
        if not m.known[item] & seat:
            m.pool[count] = item
            m.target[item] = NONE
            m.room[m.zone[item]] += 1
            count += 1
    game_rng.shuffle(m.pool, count)
    return count


def place(kind: int, index: int, seat: int) -> None:
    """Gives item `index` of the pool a free place that it fits, chosen uniformly."""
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
        augment(kind, index, seat)


def augment(kind: int, index: int, seat: int) -> None:
    """Places an item that fits no free place, by a breadth-first search for an augmenting path.

    The path is a chain of placed items, each of which gives its place to the one before, and the
    last of which takes a free place. `m.via[zone]` is the item that would move into the zone. If
    there is no path, then no deal is possible, and this traps.
    """
    for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        m.via[m.hidden[at]] = NONE
    head = 0
    tail = enqueue_zones(kind, m.pool[index], seat, 0)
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
                tail = enqueue_zones(kind, m.pool[placed], seat, tail)
    m.trap(m.holds_site[kind])


def enqueue_zones(kind: int, item: int, seat: int, tail: int) -> int:
    """Queues each unvisited zone that the item fits. Returns the queue's new tail."""
    for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        zone = m.hidden[at]
        if m.via[zone] == NONE and fits(item, zone, seat):
            m.via[zone] = item
            m.queue[tail] = zone
            tail += 1
    return tail


def swap_at_random(count: int, seat: int) -> None:
    """Swaps the zones of random pairs of items, where each fits the other's zone."""
    for _ in range(count * SWAPS_PER_ITEM):
        first = m.pool[game_rng.draw(count)]
        second = m.pool[game_rng.draw(count)]
        here = m.target[first]
        there = m.target[second]
        if here != there and fits(first, there, seat) and fits(second, here, seat):
            m.target[first] = there
            m.target[second] = here


def lay_out(kind: int, count: int, seat: int) -> None:
    """Rebuilds the hidden zones, with the dealt items in the unseen places in random order.

    `m.becomes[old]` records the item that now lies where `old` did.
    """
    game_rng.shuffle(m.pool, count)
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
    zones.restack_hidden(kind)


def guess_knowledge(kind: int, seat: int) -> None:
    """Makes up what the other seats know of the items that were dealt.

    They know the same places as before, whichever items now lie there. For the other items they get
    this seat's knowledge sets.

    If a statement was ever concealed from this seat, then which places the others know may itself
    be a secret. In that case they know only the zones that they can see.
    """
    for old in range(m.first_item[kind], m.first_item[kind + 1]):
        if not m.was_known[old] & seat:
            item = m.becomes[old]
            concealed = m.ever_concealed_from & seat
            m.known[item] = m.viewers[m.zone[item]] if concealed else m.was_known[old]
            for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
                cell = m.maybe_row[m.hidden[at]] + item
                m.maybe[cell] = m.everyone & ~m.known[item] if m.maybe[cell] & seat else 0
