"""Lists the features of a position, as the deciding seat knows them.

A feature is a fact such as "a copy of this card is in my hand", and is identified by the row of the
network's weights that it adds. The rows come in blocks. A block belongs to a place, such as a zone
or one pick of an action, and has a row for each thing that can be said of what is there.

No routine here reads what the seat cannot see. A hidden var is missing from the seat's table of
readings. An item that the seat has lost track of is described only by its knowledge set and by its
clues, which `rules/knowledge.py` and `rules/clues.py` keep.
"""

from interpreter.ir import NONE
from interpreter.ir.spots import PORTS, POSES
from interpreter.runtime.memory import m
from interpreter.runtime.network import routes, tile_regions
from interpreter.runtime.network.notes import DIRECTIONS, note, relative, sees

# How a codec turns a value into an offset within its block. An AMOUNT has no row for 0.
AMOUNT, NUMBER, INDEX, PLAYER, ITEM, ZONE, PLACEMENT, FEATURE = range(8)
EXACT = 32  # numbers below this have a bucket each, and each later doubling has half as many
REACH = 3  # how many cells are looked at in each direction
EMPTY, MINE, TAKEN, EDGE = range(4)  # what a cell on such a ray holds
PATTERNS = 4 ** (2 + REACH)
WINDOW = 4  # how many cells a window has
DEEPEST = 8  # the depths at which a pick of an unseen item is told apart
MOST_COPIES = 5  # of one feature that have a row of their own
TOP, BOTTOM = 1, 2  # the blocks for a zone's two ends, counting back from its own


def bucket(value: int) -> int:
    """Groups large numbers, so that a var of any size needs only a few hundred rows."""
    size = value if value > 0 else 0 - value
    halvings = 0
    while size >= EXACT:
        size >>= 1
        halvings += 1
    size += halvings * (EXACT // 2)
    return size if value > 0 else 0 - size


def note_value(block: int, codec: int, value: int) -> None:
    form = m.codec_form[codec]
    if value == NONE or form == AMOUNT and value == 0:
        return
    if form <= NUMBER:
        value = bucket(value)
    elif form == PLAYER:
        value = relative(value)
    elif form == ITEM:
        value = m.look_in_kind[value] + 1 if sees(value) else 0
    elif form >= ZONE:
        value //= 1 if form == ZONE else POSES if form == PLACEMENT else PORTS
        value = m.zone_as_seen[m.player * m.zone_count + value]
    offset = value - m.codec_low[codec]
    last = m.codec_size[codec] - 1
    note(block + (0 if offset < 0 else last if offset > last else offset))


def look_of(item: int) -> int:
    """The offset for the face and the owner of an item that the seat sees."""
    owner = m.owner[item]
    return m.item_look[item] + (0 if owner == NONE else 1 + relative(owner))


def note_seen_item(block: int, item: int) -> None:
    note(block + look_of(item))
    kind = m.kind[item]
    for var in range(m.first_item_var[kind], m.first_item_var[kind + 1]):
        value = m.state[m.var_slot[var] + item * m.var_stride[var]]
        note_value(block + m.var_offset[var], m.var_codec[var], value)


def note_clues(block: int, item: int) -> None:
    """Notes what the seat can tell of the unseen item in some place."""
    if m.has_clues:
        if m.back_offset[item] != NONE:
            note(block + m.back_offset[item])
        first = m.clue_row[item]
        for cell in range(first, m.clue_row[item + 1]):
            if m.ruled_out[cell] >> m.player & 1:
                note(block + m.clue_offset[m.kind[item]] + cell - first)


def block_of_unseen(item: int) -> int:
    """The block for the narrowest place that the seat is sure an item is in.

    That is one zone, or else somewhere among one player's zones, or else anywhere.
    """
    kind = m.kind[item]
    zones = 0
    only = 0
    holder = NONE
    for at in range(m.first_hidden[kind], m.first_hidden[kind + 1]):
        zone = m.hidden[at]
        if m.maybe[m.maybe_row[zone] + item] >> m.player & 1:
            holder = m.zone_owner[zone] if zones == 0 or holder == m.zone_owner[zone] else NONE
            zones += 1
            only = zone
    if zones == 1:
        return m.zone_block[m.player * m.zone_count + only]
    return m.vague_block[kind * (m.players + 1) + (0 if holder == NONE else 1 + relative(holder))]


def note_around(block: int, zone: int) -> None:
    """Notes the top item of each site that shares this one's place or touches it."""
    for at in range(m.first_around[zone], m.first_around[zone + 1]):
        item = m.top[m.around[at]]
        if item != NONE and sees(item):
            note(block + look_of(item))


def note_surroundings(item: int, zone: int) -> None:
    """Notes what a player's piece stands on or beside, wherever on the board that is."""
    if m.around_block[zone] != NONE:
        note_around(m.around_block[zone] + relative(m.owner[item]) * m.around_size, zone)


def note_items() -> None:
    for item in range(m.items):
        zone = m.zone[item]
        block = m.zone_block[m.player * m.zone_count + zone]
        if not sees(item):
            if block != NONE:
                note_clues(block, item)
            block = block_of_unseen(item)
            if block != NONE:
                note(block + m.item_look[item])
        elif block != NONE:
            note_seen_item(block, item)
            if m.has_surroundings and m.owner[item] != NONE:
                note_surroundings(item, zone)
            if m.count[zone] >= m.ends_from[zone]:
                if m.above[item] == NONE:
                    note(block - TOP * m.look_count[zone] + look_of(item))
                if m.below[item] == NONE:
                    note(block - BOTTOM * m.look_count[zone] + look_of(item))


def describe_position() -> None:
    """Fills `m.facts` with the position's features, and `m.fact_times` with each one's count.

    Some features have rows for several copies, since a pair can be worth more or less
    than two singles.
    """
    m.noted_count = 0
    note(0)
    for reading in range(m.first_reading[m.player], m.first_reading[m.player + 1]):
        value = m.state[m.reading_slot[reading]]
        note_value(m.reading_block[reading], m.reading_codec[reading], value)
    note(m.seat_block + m.player)
    note_items()
    if m.has_tiles:
        tile_regions.describe()
    if m.has_routes:
        routes.describe()
    survey_boards()
    note_windows()
    m.fact_count = 0
    for index in range(m.noted_count):
        row = m.noted[index]
        m.facts[m.fact_count] = row
        m.fact_count += m.tally[row] == 0
        m.tally[row] += 1
    different = m.fact_count
    for index in range(different):
        row = m.facts[index]
        times = m.tally[row]
        m.tally[row] = 0
        if times > 1 and m.several[row] != NONE:
            m.facts[index] = m.several[row] + (times if times < MOST_COPIES else MOST_COPIES) - 2
            if times > MOST_COPIES:
                m.facts[m.fact_count] = row
                m.fact_times[m.fact_count] = times - MOST_COPIES
                m.fact_count += 1
            times = 1
        m.fact_times[index] = times


def survey_boards() -> None:
    """Fills `m.content` and `m.blocked`, which the patterns of a board's cells are made from."""
    for index in range(m.rayed_count):
        cell = m.rayed[index]
        item = m.top[cell]
        content = EMPTY
        if item != NONE:
            content = MINE if sees(item) and m.owner[item] == m.player else TAKEN
        m.content[cell] = content
    for index in range(m.coverable_count):
        if m.state[m.cover_slot[index]] and m.content[m.coverable[index]] == EMPTY:
            m.content[m.coverable[index]] = TAKEN
    for index in range(m.coverable_count):
        cell = m.coverable[index]
        blocked = 0
        for direction in range(0, m.directions[cell], 2 if m.directions[cell] == DIRECTIONS else 1):
            blocked += content_of(m.next_cell[cell * DIRECTIONS + direction]) != EMPTY
        m.blocked[cell] = blocked


def content_of(cell: int) -> int:
    return EDGE if cell == NONE else m.content[cell]


def note_windows() -> None:
    """Notes the pattern of each window that has at least two pieces."""
    for window in range(m.window_count):
        pattern = 0
        pieces = 0
        for index in range(WINDOW):
            content = m.content[m.window_cells[window * WINDOW + index]]
            pattern = pattern * 3 + content
            pieces += content != EMPTY
        m.noted[m.noted_count] = m.window_block[window * m.players + m.player] + pattern
        m.noted_count += pieces > 1
