"""Lists the features of a position or a move, as the deciding seat knows them.

A feature is a fact such as "a copy of this card is in my hand", and is identified by the row of the
network's weights that it adds. The rows come in blocks. A block belongs to a place, such as a zone
or one pick of an action, and has a row for each thing that can be said of what is there.

No routine here reads what the seat cannot see. A hidden var is missing from the seat's table of
readings. An item that the seat has lost track of is described only by its knowledge set and by its
clues, which `rules/knowledge.py` and `rules/clues.py` keep.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import m

# How a codec turns a value into an offset within its block.
AMOUNT, NUMBER, INDEX, PLAYER, ITEM, ZONE = range(6)  # an AMOUNT is a NUMBER that has no row for 0
EXACT = 32  # numbers below this have a bucket each, and each later doubling has half as many
DIRECTIONS = 8  # the most that a board has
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


def note(row: int) -> None:
    m.noted[m.noted_count] = row
    m.noted_count += 1


def relative(player: int) -> int:
    """Counts clockwise from the deciding seat, so that every seat can use the same weights."""
    return player - m.player if player >= m.player else player - m.player + m.players


def sees(item: int) -> int:
    return m.known[item] >> m.player & 1 if m.has_secrets else 1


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
    elif form == ZONE:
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
    """Fills `m.content`, which the patterns of a board's cells are made from."""
    for index in range(m.rayed_count):
        cell = m.rayed[index]
        item = m.top[cell]
        content = EMPTY
        if item != NONE:
            content = MINE if sees(item) and m.owner[item] == m.player else TAKEN
        m.content[cell] = content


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


def note_place(block: int, zone: int) -> None:
    """Notes a zone that a move names or takes an item from, with its vars and its surroundings."""
    note(block + m.place_offset + m.zone_as_seen[m.player * m.zone_count + zone])
    for var in range(m.first_cell_var[zone], m.last_cell_var[zone]):
        value = m.state[m.var_slot[var] + zone * m.var_stride[var]]
        note_value(block + m.var_offset[var], m.var_codec[var], value)
    last = m.directions[zone] - 1
    for direction in range(last + 1):
        left = m.next_cell[zone * DIRECTIONS + (direction - 1 if direction else last)]
        right = m.next_cell[zone * DIRECTIONS + (direction + 1 if direction < last else 0)]
        pattern = content_of(left) * 4 + content_of(right)
        cell = zone
        for _ in range(REACH):
            cell = NONE if cell == NONE else m.next_cell[cell * DIRECTIONS + direction]
            pattern = pattern * 4 + content_of(cell)
        if pattern:
            note(block + m.ray_offset + (m.player * DIRECTIONS + direction) * PATTERNS + pattern)


def note_picked_item(block: int, item: int) -> None:
    if sees(item):
        note_seen_item(block, item)
    else:
        note_clues(block, item)
        depth = 0
        above = m.above[item]
        while above != NONE and depth < DEEPEST - 1:
            above = m.above[above]
            depth += 1
        note(block + m.depth_offset + depth)
    note_place(block, m.zone[item])


def note_picked_zone(block: int, zone: int) -> None:
    note_place(block, zone)
    note_value(block + m.count_offset, m.count_codec, m.count[zone])
    if m.top[zone] != NONE and sees(m.top[zone]):
        note_seen_item(block, m.top[zone])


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
            else:
                before = m.noted_count
                note_value(m.pick_block[pick], m.pick_codec[pick], value)
                if m.pick_blank[pick] and m.noted_count > before:
                    number_the_copy(m.codec_size[m.pick_codec[pick]])
