"""Describes the items that name two places on a map, by how many links it would take to join them.

The deciding seat's own links are free, an empty link costs 1, and anyone else's cannot be used.
`ruleset.learning.surroundings` makes the tables.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import m
from interpreter.runtime.network.notes import note, sees

FAR = 8  # the cost of a route that cannot be made, or that needs at least this many links


def cost_of(link: int) -> int:
    item = m.top[link]
    return 1 if item == NONE else 0 if sees(item) and m.owner[item] == m.player else FAR


def measure(item: int, end: int) -> int:
    """Finds the cost from one of an item's places to every other. Returns that of the far end."""
    first = end * m.zone_count
    for link in range(m.first_link[item], m.last_link[item]):
        m.route_cost[first + m.link_ends[2 * link]] = FAR
        m.route_cost[first + m.link_ends[2 * link + 1]] = FAR
    m.route_cost[first + m.route_ends[2 * item + 1 - end]] = FAR
    m.route_cost[first + m.route_ends[2 * item + end]] = 0
    changed = 1
    while changed:
        changed = 0
        for link in range(m.first_link[item], m.last_link[item]):
            for side in range(2):
                cost = m.route_cost[first + m.link_ends[2 * link + side]] + cost_of(link)
                if cost < m.route_cost[first + m.link_ends[2 * link + 1 - side]]:
                    m.route_cost[first + m.link_ends[2 * link + 1 - side]] = cost
                    changed = 1
    return m.route_cost[first + m.route_ends[2 * item + 1 - end]]


def note_route(block: int, item: int) -> int:
    cost = measure(item, 0)
    note(block + m.route_row[item] + cost)
    return cost


def describe() -> None:
    """Notes the seat's own routes, and fills `m.on_routes` for the links that would help them."""
    for zone in range(m.zone_count):
        m.on_routes[zone] = 0
    for item in range(m.items):
        if m.route_row[item] != NONE and m.zone_owner[m.zone[item]] == m.player and sees(item):
            cost = note_route(m.route_block, item)
            if cost > 0 and cost < FAR:
                measure(item, 1)
                mark_links(item, cost)


def mark_links(item: int, cost: int) -> None:
    for link in range(m.first_link[item], m.last_link[item]):
        for side in range(2):
            there = m.route_cost[m.link_ends[2 * link + side]]
            onward = m.route_cost[m.zone_count + m.link_ends[2 * link + 1 - side]]
            if m.top[link] == NONE and there + 1 + onward == cost:
                if m.on_routes[link] == 0:
                    note(m.wanted_block + m.wanted_row[link])
                m.on_routes[link] |= 1 << cost


def note_link(block: int, link: int) -> None:
    """Notes the cost of each route that a picked link would shorten."""
    for cost in range(1, FAR):
        if m.on_routes[link] >> cost & 1:
            note(block + cost)
