"""Lists the features of a legal move, as the deciding seat knows them.

Each pick of each action has its own block of rows. `features.py` explains blocks, and how secrets
are kept.
"""

from interpreter.ir import NONE
from interpreter.ir.spots import PORTS, POSES
from interpreter.runtime.memory import m
from interpreter.runtime.network import features, routes, tile_regions
from interpreter.runtime.network.features import (
    DEEPEST,
    FEATURE,
    ITEM,
    MOST_COPIES,
    PATTERNS,
    PLACEMENT,
    REACH,
    ZONE,
)
from interpreter.runtime.network.notes import DIRECTIONS, note, sees


def note_place(block: int, zone: int) -> None:
    """Notes a zone that a move names or takes an item from, with its vars and its surroundings."""
    note(block + m.place_offset + m.zone_as_seen[m.player * m.zone_count + zone])
    for var in range(m.first_cell_var[zone], m.last_cell_var[zone]):
        value = m.state[m.var_slot[var] + zone * m.var_stride[var]]
        features.note_value(block + m.var_offset[var], m.var_codec[var], value)
    if m.has_surroundings:
        features.note_around(block + m.around_offset, zone)
    last = m.directions[zone] - 1
    for direction in range(last + 1):
        left = m.next_cell[zone * DIRECTIONS + (direction - 1 if direction else last)]
        right = m.next_cell[zone * DIRECTIONS + (direction + 1 if direction < last else 0)]
        pattern = features.content_of(left) * 4 + features.content_of(right)
        cell = zone
        for _ in range(REACH):
            cell = NONE if cell == NONE else m.next_cell[cell * DIRECTIONS + direction]
            pattern = pattern * 4 + features.content_of(cell)
        if pattern:
            note(block + m.ray_offset + (m.player * DIRECTIONS + direction) * PATTERNS + pattern)


def note_picked_item(block: int, item: int) -> None:
    if sees(item):
        features.note_seen_item(block, item)
        if m.has_routes and m.route_row[item] != NONE:
            routes.note_route(block + m.route_offset, item)
    else:
        features.note_clues(block, item)
        depth = 0
        above = m.above[item]
        while above != NONE and depth < DEEPEST - 1:
            above = m.above[above]
            depth += 1
        note(block + m.depth_offset + depth)
    note_place(block, m.zone[item])


def note_picked_zone(block: int, zone: int) -> None:
    if m.has_routes:
        routes.note_link(block + m.link_offset, zone)
    note_place(block, zone)
    features.note_value(block + m.count_offset, m.count_codec, m.count[zone])
    if m.top[zone] != NONE and sees(m.top[zone]):
        features.note_seen_item(block, m.top[zone])


def note_shape(block: int, item: int, cell: int, pose: int) -> None:
    """Notes each cell that a shape would cover, with how many of its sides are blocked."""
    row = m.first_footprint[item] + pose
    m.footprint[0] = cell
    size = 1
    for at in range(m.first_step[row], m.first_step[row + 1]):
        origin = m.footprint[m.steps_from[at] // DIRECTIONS]
        m.footprint[size] = m.next_cell[origin * DIRECTIONS + m.steps_from[at] % DIRECTIONS]
        size += 1
    for index in range(size):
        note(block + m.blocked_offset + m.blocked[m.footprint[index]])


def note_placement(block: int, placement: int, picked: int) -> None:
    """`picked` is the item that an earlier pick of the same move named, or NONE."""
    cell = placement // POSES
    item = picked if picked != NONE and m.kind[picked] == m.zone_kind[cell] else m.laying
    note(block + m.spot_offset + placement % POSES)
    if m.kind[item] != m.zone_kind[cell] or not sees(item):
        note_place(block, cell)
    elif m.first_footprint[item] != NONE:
        note(block + m.place_offset + m.zone_as_seen[m.player * m.zone_count + cell])
        note_shape(block, item, cell, placement % POSES)
    elif m.has_tiles:
        note(block + m.place_offset + m.zone_as_seen[m.player * m.zone_count + cell])
        tile_regions.note_laid(block + m.regions_offset, item, cell, placement % POSES)


def note_feature(block: int, feature: int) -> None:
    tile = m.top[feature // PORTS]
    if m.has_tiles and tile != NONE:
        note(block + features.look_of(tile))
        tile_regions.note_picked(block + m.regions_offset, tile, feature % PORTS)


def item_before(rest: int, pick: int, stop: int) -> int:
    """Returns the item that the nearest earlier pick names, or NONE. `rest` has their digits."""
    for earlier in range(pick + 1, stop):
        if m.codec_form[m.pick_codec[earlier]] == ITEM and not m.pick_blank[earlier]:
            return m.pick_low[earlier] + rest % m.pick_radix[earlier]
        rest //= m.pick_radix[earlier]
    return NONE


def number_the_copy(size: int) -> None:
    """Moves the last row on by a block of that size, for each earlier member with its value."""
    last = m.noted_count - 1
    final = m.noted[last] + (MOST_COPIES - 1) * size
    for index in range(last):
        if m.noted[index] == m.noted[last] and m.noted[last] < final:
            m.noted[last] += size


def describe_move(code: int) -> None:
    """Fills `m.noted` with a legal move's features, after `describe_position`."""
    action = 0
    while code >= m.move_starts[action + 1]:
        action += 1
    m.noted_count = 0
    note(action)
    rest = code - m.move_starts[action]
    for pick in range(m.first_pick[action], m.first_pick[action + 1]):
        digit = rest % m.pick_radix[pick]
        rest //= m.pick_radix[pick]
        if digit >= m.pick_blank[pick]:
            value = m.pick_low[pick] + digit - m.pick_blank[pick]
            form = m.codec_form[m.pick_codec[pick]]
            if form == ITEM:
                note_picked_item(m.pick_block[pick], value)
            elif form == ZONE:
                note_picked_zone(m.pick_block[pick], value)
            elif m.has_spots and form == PLACEMENT:
                item = item_before(rest, pick, m.first_pick[action + 1])
                note_placement(m.pick_block[pick], value, item)
            elif m.has_spots and form == FEATURE:
                note_feature(m.pick_block[pick], value)
            else:
                before = m.noted_count
                features.note_value(m.pick_block[pick], m.pick_codec[pick], value)
                if m.pick_blank[pick] and m.noted_count > before:
                    number_the_copy(m.codec_size[m.pick_codec[pick]])
