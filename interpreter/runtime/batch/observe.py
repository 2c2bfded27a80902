"""Takes notes on games as they are played, for a report.

There are three kinds of note:

- Each game fills one row of `m.rows`, with its result, its length and counts of its actions.
- A mark records that a card was dealt or picked, or that a cell was picked or filled. Most marks
  are 0 in any one game, so they are summed in `m.mark_sums` and have no columns.
- A snapshot records every seat's merit (its score, or what the game ranks by) before a move. When
  the game's length is known, evenly spaced snapshots are summed in `m.stage_sums`.

The sums change only as a game ends, so a game that meets a fault adds nothing to them.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import m

# The first columns of a row. `interpreter.execute.observer` lays out the rest.
FINISHED, ENDING, WINNERS, STARTER, DECISIONS, TURNS = range(6)
DECIDER = 6  # the entry of the rank that decided the game; one past the last for a tie
MARGIN = 7  # the winner's lead in merit over the best rival in the same tier, or NONE
LEAD_CHANGES = 8
HALFWAY = 9  # the seat that had the lead alone halfway through the game, or NONE
LOOKS = 10  # the number of decisions whose moves were listed
FORCED = 11  # how many of those had only one move
FIXED = 12  # the number of columns above

MOMENTS = 7  # the sums kept for each mark: see `interpreter.execute.observer.Notes`
STAGES = 20  # the parts into which a game's length is cut
SNAPSHOTS = 256  # in a longer game, every second snapshot is kept, then every fourth, and so on


def begin_game() -> None:
    m.row = (m.game - m.first_game) * m.row_size
    for column in range(m.row_size):
        m.rows[m.row + column] = 0
    for index in range(m.mark_count):
        m.marks[m.marked[index]] = 0
    m.mark_count = 0
    m.dealt = 0
    m.front = NONE
    m.snapshot_count = 0
    m.thinned = 0


def mark(slot: int, seat: int) -> None:
    """Adds the seat to a card's mark (a set of seats), or 1 to a cell's mark (a count)."""
    if m.marks[slot] == 0:
        m.marked[m.mark_count] = slot
        m.mark_count += 1
    m.marks[slot] = m.marks[slot] | 1 << seat if slot < m.card_marks else m.marks[slot] + 1


def see_move(code: int, listed: int) -> None:
    """Notes a move that is about to be made: its action, and the cards and cells that it picks.

    `listed` is the number of legal moves in `m.moves`, or 0 if they were not listed.
    """
    if not m.dealt and m.phase != NONE:
        see_hands()
    see_standings(1)
    action = action_of(code)
    m.rows[m.row + m.used_column + action] += 1
    rest = code - m.action_starts[action]
    for digit in range(m.first_digit[action], m.first_digit[action + 1]):
        if m.digit_marks[digit] != NONE:
            slot = m.mark_of[m.digit_marks[digit] + rest % m.radix[digit]]
            if slot != NONE:
                mark(slot, m.player)
        rest //= m.radix[digit]
    if listed:
        m.rows[m.row + m.taken_column + action] += 1
        see_choices(listed)


def action_of(code: int) -> int:
    action = 0
    while code >= m.action_starts[action + 1]:
        action += 1
    return action


def see_choices(count: int) -> None:
    """Notes how many moves are legal, which actions they belong to, and which cells are filled."""
    m.rows[m.row + LOOKS] += 1
    m.rows[m.row + FORCED] += count == 1
    question = m.question[(0 if m.phase == NONE else m.phase + 1) * m.node_count + m.node]
    m.rows[m.row + m.asked_column + question] += 1
    m.rows[m.row + m.choices_column + question] += count
    low = 0
    high = 0
    for index in range(count):
        # An action's moves are listed together, so this counts each action once.
        if not low <= m.moves[index] < high:
            action = action_of(m.moves[index])
            m.rows[m.row + m.offered_column + action] += 1
            low = m.action_starts[action]
            high = m.action_starts[action + 1]
    for index in range(m.cell_count):
        if m.state[m.filled_slot[index]]:
            mark(m.card_marks + m.cell_count + index, 0)


def see_hands() -> None:
    """Marks the cards in each player's own zones, at the first decision after the setup."""
    m.dealt = 1
    for index in range(m.own_zone_count):
        item = m.top[m.own_zones[index]]
        while item != NONE:
            mark(m.start_mark[item], m.own_seats[index])
            item = m.below[item]


def see_standings(keep: int) -> None:
    """Writes each seat's merit, and then the sole leader, into the next free snapshot.

    The next call overwrites that snapshot, unless `keep` is set and this decision is one that the
    thinning keeps. This also counts the changes of lead.
    """
    if m.snapshot_count == SNAPSHOTS:
        thin_snapshots()
    at = m.snapshot_count * (m.players + 1)
    best = NONE
    leader = NONE
    for seat in range(m.players):
        m.steps = m.step_limit
        merit = m.merit(seat)
        m.snapshots[at + seat] = merit
        if m.tiers:
            merit += m.tier(seat) << 32
        leader = seat if merit > best else NONE if merit == best else leader
        best = merit if merit > best else best
    m.snapshots[at + m.players] = leader
    m.snapshot_count += keep and m.decisions & (1 << m.thinned) - 1 == 0
    if leader != NONE and leader != m.front:
        m.rows[m.row + LEAD_CHANGES] += m.front != NONE
        m.front = leader


def thin_snapshots() -> None:
    """Drops every second snapshot, to make room for more."""
    size = m.players + 1
    for index in range(SNAPSHOTS // 2):
        for part in range(size):
            m.snapshots[index * size + part] = m.snapshots[2 * index * size + part]
    m.snapshot_count = SNAPSHOTS // 2
    m.thinned += 1


def end_game() -> None:
    see_standings(0)
    if m.metric_count:
        for column in range(m.metric_count):
            m.steps = m.step_limit
            value = m.metric(m.metric_of[column], m.metric_seat[column])
            m.rows[m.row + m.metric_column + column] = value
    for seat in range(m.players):
        m.rows[m.row + FIXED + seat] = m.score[seat]
    m.rows[m.row + FINISHED] = 1
    m.rows[m.row + ENDING] = m.ending
    m.rows[m.row + WINNERS] = m.winners
    m.rows[m.row + STARTER] = 0 if m.starter == NONE else m.starter
    m.rows[m.row + DECISIONS] = m.decisions
    m.rows[m.row + TURNS] = m.turn
    halfway = m.snapshots[snapshot_at(STAGES // 2) + m.players]
    m.rows[m.row + HALFWAY] = halfway if m.decisions else NONE
    if m.players > 1 and m.rank_keys:
        see_result()
    add_stages()
    add_marks()


def snapshot_at(stage: int) -> int:
    """The offset in `m.snapshots` of the snapshot for a stage, from 0 to STAGES."""
    index = m.decisions * stage // STAGES >> m.thinned
    return (m.snapshot_count if stage == STAGES else index) * (m.players + 1)


def see_result() -> None:
    """Notes which entry of the rank decided the game, and the winner's margin."""
    winner = 0
    while not m.winners >> winner & 1:
        winner += 1
    last = snapshot_at(STAGES)
    decider = 0
    rival = NONE
    for seat in range(m.players):
        if seat != winner:
            key = 0
            while key < m.rank_keys:
                if m.ranks[seat * m.rank_keys + key] != m.ranks[winner * m.rank_keys + key]:
                    break
                key += 1
            decider = key if key > decider else decider
            if key >= m.tiers and m.snapshots[last + seat] > rival:
                rival = m.snapshots[last + seat]
    m.rows[m.row + DECIDER] = decider
    m.rows[m.row + MARGIN] = NONE if rival == NONE else m.snapshots[last + winner] - rival


def add_stages() -> None:
    """Adds each seat's merit at each stage to `m.stage_sums`, and then the winners' total."""
    for stage in range(STAGES + 1):
        at = snapshot_at(stage)
        for seat in range(m.players):
            merit = m.snapshots[at + seat]
            m.stage_sums[stage * (m.players + 1) + seat] += merit
            m.stage_sums[stage * (m.players + 1) + m.players] += merit * (m.winners >> seat & 1)


def seats_in(seats: int) -> int:
    count = 0
    for seat in range(m.players):
        count += seats >> seat & 1
    return count


def game_tag(game: int) -> int:
    """Hashes a game's number to 20 bits, so that a sum of tags tells which games are in it."""
    mixed = (game & 0xFFFFF) * 648_391 + 7919 & 0xFFFFF
    return mixed * mixed >> 10 & 0xFFFFF


def add_marks() -> None:
    """Adds this game's marks to the sums. For a card, y counts its holders and x their wins."""
    share = m.whole_win // seats_in(m.winners) if m.rank_keys else m.whole_win
    for index in range(m.mark_count):
        slot = m.marked[index]
        at = slot * MOMENTS
        if slot < m.card_marks:
            x = share * seats_in(m.marks[slot] & m.winners)
            y = m.whole_win * seats_in(m.marks[slot])
            m.mark_sums[at] += 1
            m.mark_sums[at + 1] += x
            m.mark_sums[at + 2] += y
            m.mark_sums[at + 3] += x * x
            m.mark_sums[at + 4] += x * y
            m.mark_sums[at + 5] += y * y
            m.mark_sums[at + 6] += m.marks[slot] * game_tag(m.game)
            if slot < m.kept_hands:
                m.rows[m.row + m.hands_column + slot] = m.marks[slot]
        else:
            m.mark_sums[at + 1] += m.marks[slot]
