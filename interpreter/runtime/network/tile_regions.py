"""Describes what joined tiles make, such as roads and towns. Each of those is a region here.

The rules call them features, but in this package that word means a fact that the network is told. A
region is told by its terrain, who has pieces on it, its size, and how many open ends it has.
`interpreter.ir.spots` explains ports, and `ruleset.learning.surroundings` makes the tables.
"""

from interpreter.ir import NONE
from interpreter.ir.spots import MIDDLE, PORTS, PORTS_PER_SIDE
from interpreter.runtime.memory import m
from interpreter.runtime.network.notes import DIRECTIONS, note

HOLDERS = 5  # nobody; only mine; only others'; both, with at least as many mine; both, with fewer
SIZES, ENDS = 16, 9  # how many of each are told apart
# A block has these rows for each terrain and holder: open by size, closed by size, and by ends.
ROWS = 2 * SIZES + ENDS
BORDERS = HOLDERS * ROWS  # the offset of the rows, by holder, for each closed region beside one
PER_TERRAIN = BORDERS + HOLDERS


def look(tile: int) -> int:
    """Where a laid tile's row begins in `m.terrains` and `m.parts`."""
    return m.first_terrain[tile] + m.state[m.pose_slot[tile]] * PORTS


def region_at(tile: int, port: int) -> int:
    part = m.parts[look(tile) + port]
    return NONE if part == NONE else m.region_of[tile * PORTS + part]


def beyond(cell: int, port: int) -> int:
    return m.beyond_side[m.first_side[cell] + port // PORTS_PER_SIDE]


def facing(cell: int, port: int) -> int:
    """The port of the next tile that this one meets."""
    sides = m.side_count[cell]
    side = (port // PORTS_PER_SIDE + sides // 2) % sides
    return side * PORTS_PER_SIDE + PORTS_PER_SIDE - 1 - port % PORTS_PER_SIDE


def is_laid(tile: int) -> int:
    return m.first_terrain[tile] != NONE and m.side_count[m.zone[tile]] > 0


def gaps_around(cell: int) -> int:
    gaps = 0
    for direction in range(m.directions[cell]):
        near = m.next_cell[cell * DIRECTIONS + direction]
        gaps += near != NONE and m.top[near] == NONE
    return gaps


def flood(start: int, region: int) -> None:
    """Marks every part of the region that has the part `start`, and measures the region."""
    m.region_of[start] = region
    m.parts_found[0] = start
    found = 1
    head = 0
    ends = 0
    while head < found:
        tile = m.parts_found[head] // PORTS
        part = m.parts_found[head] % PORTS
        cell = m.zone[tile]
        row = look(tile)
        head += 1
        for port in range(m.side_count[cell] * PORTS_PER_SIDE):
            there = beyond(cell, port) if m.parts[row + port] == part else NONE
            if there != NONE and m.top[there] == NONE:
                ends += port % PORTS_PER_SIDE == 1
            elif there != NONE:
                other = m.parts[look(m.top[there]) + facing(cell, port)]
                if other != NONE and m.region_of[m.top[there] * PORTS + other] == NONE:
                    m.region_of[m.top[there] * PORTS + other] = region
                    m.parts_found[found] = m.top[there] * PORTS + other
                    found += 1
    m.region_size[region] = found
    m.region_ends[region] = gaps_around(m.zone[start // PORTS]) if start % PORTS == MIDDLE else ends
    m.region_terrain[region] = m.terrains[look(start // PORTS) + start % PORTS]
    m.region_mine[region] = 0
    m.region_theirs[region] = 0
    m.region_borders[region] = 0


def find_regions() -> int:
    for index in range(m.items * PORTS):
        m.region_of[index] = NONE
    regions = 0
    for tile in range(m.items):
        for port in range(PORTS if is_laid(tile) else 0):
            if m.parts[look(tile) + port] == port and m.region_of[tile * PORTS + port] == NONE:
                flood(tile * PORTS + port, regions)
                regions += 1
    return regions


def count_borders() -> None:
    """Counts, for each region, the tiles on which it lies next to a closed one."""
    for tile in range(m.items):
        ports = m.side_count[m.zone[tile]] * PORTS_PER_SIDE if is_laid(tile) else 0
        for port in range(ports):
            one = region_at(tile, port)
            other = region_at(tile, port + 1 if port + 1 < ports else 0)
            if one != other and one != NONE and other != NONE:
                m.region_borders[one] += is_closed_area(other)
                m.region_borders[other] += is_closed_area(one)


def is_closed_area(region: int) -> int:
    return m.region_ends[region] == 0 and m.is_area[m.region_terrain[region]]


def note_region(block: int, terrain: int, mine: int, theirs: int, size: int, ends: int) -> int:
    """Notes a region's size and ends, and returns its row for `note_borders`."""
    holder = (3 if mine >= theirs else 4) if mine and theirs else 1 if mine else 2 if theirs else 0
    first = block + terrain * PER_TERRAIN
    note(first + holder * ROWS + (0 if ends else SIZES) + (size if size < SIZES else SIZES - 1))
    note(first + holder * ROWS + 2 * SIZES + (ends if ends < ENDS else ENDS - 1))
    return first + BORDERS + holder


def note_known(block: int, region: int) -> None:
    row = note_region(
        block,
        m.region_terrain[region],
        m.region_mine[region],
        m.region_theirs[region],
        m.region_size[region],
        m.region_ends[region],
    )
    borders = (m.region_borders[region] + 1) // 2
    for _ in range(borders if borders < SIZES else SIZES):
        note(row)


def describe() -> None:
    """Finds the regions, and notes each one on which a piece stands."""
    regions = find_regions()
    count_borders()
    for item in range(m.items):
        cell = m.ground[m.zone[item]]
        if cell != NONE and m.pose_slot[item] != NONE and m.top[cell] != NONE:
            port = m.state[m.pose_slot[item]]
            region = NONE if port == NONE else region_at(m.top[cell], port)
            if region != NONE:
                m.region_mine[region] += m.owner[item] == m.player
                m.region_theirs[region] += m.owner[item] != m.player
    for region in range(regions):
        if m.region_mine[region] + m.region_theirs[region]:
            note_known(m.regions_block, region)


def note_picked(block: int, tile: int, port: int) -> None:
    if is_laid(tile) and region_at(tile, port) != NONE:
        note_known(block, region_at(tile, port))


def note_laid(block: int, tile: int, cell: int, pose: int) -> None:
    """Notes the region that each part of a tile would be in, if the tile were laid like this."""
    row = m.first_terrain[tile] + pose * PORTS
    ports = m.side_count[cell] * PORTS_PER_SIDE
    for part in range(PORTS):
        if m.parts[row + part] == part:
            size = 1
            ends = gaps_around(cell) if part == MIDDLE else 0
            mine = 0
            theirs = 0
            met = 0
            for port in range(ports):
                there = beyond(cell, port) if m.parts[row + port] == part else NONE
                if there != NONE and m.top[there] == NONE:
                    ends += port % PORTS_PER_SIDE == 1
                elif there != NONE and region_at(m.top[there], facing(cell, port)) != NONE:
                    region = region_at(m.top[there], facing(cell, port))
                    ends -= port % PORTS_PER_SIDE == 1
                    is_new = 1
                    for index in range(met):
                        is_new &= m.parts_found[index] != region
                    if is_new:
                        m.parts_found[met] = region
                        met += 1
                        size += m.region_size[region]
                        ends += m.region_ends[region]
                        mine += m.region_mine[region]
                        theirs += m.region_theirs[region]
            note_region(block, m.terrains[row + part], mine, theirs, size, ends)
    for direction in range(m.directions[cell]):
        near = m.next_cell[cell * DIRECTIONS + direction]
        region = NONE if near == NONE or m.top[near] == NONE else region_at(m.top[near], MIDDLE)
        if region != NONE:
            terrain = m.region_terrain[region]
            gaps = m.region_ends[region] - 1
            note_region(block, terrain, m.region_mine[region], m.region_theirs[region], 0, gaps)
