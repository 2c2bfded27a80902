"""Takes notes on games as they are played, for a report.

Each game fills a row of `m.rows`. What is too sparse for a row, about cards and cells, is marked
during the game and added to `m.mark_sums` as it ends. So a game that meets a fault adds nothing.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import m

# A row begins with these. `interpreter.execute.observer` lays out the rest.
FINISHED, ENDING, WINNERS, STARTER, DECISIONS, TURNS = range(6)
DECIDER = 6  # which entry of the rank parted the winner from the next; one past the last if none
MARGIN = 7  # over the next in the winner's tier, or NONE
LEAD_CHANGES = 8
HALFWAY = 9  # who led alone then, or NONE
LOOKS = 10  # the decisions whose moves were listed
FORCED = 11  # those of them that had only one
FIXED = 12

MOMENTS = 6  # for each mark: see `interpreter.execute.observer.Notes`
STAGES = 20  # the parts into which a game's length is cut
SNAPSHOTS = 256  # of a longer game, every second is kept, then every fourth, and so on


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
    """A card's mark is a set of seats, and a cell's is a count."""
    if m.marks[slot] == 0:
        m.marked[m.mark_count] = slot
        m.mark_count += 1
    m.marks[slot] = m.marks[slot] | 1 << seat if slot < m.card_marks else m.marks[slot] + 1


def see_move(code: int, listed: int) -> None:
    """Before the move is made. `listed` is how many legal ones are in `m.moves`, or 0."""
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
    m.rows[m.row + LOOKS] += 1
    m.rows[m.row + FORCED] += count == 1
    m.rows[m.row + m.asked_column + m.question[m.node]] += 1
    m.rows[m.row + m.choices_column + m.question[m.node]] += count
    low = 0
    high = 0
    for index in range(count):
        # An action's moves are listed together.
        if not low <= m.moves[index] < high:
            action = action_of(m.moves[index])
            m.rows[m.row + m.offered_column + action] += 1
            low = m.action_starts[action]
            high = m.action_starts[action + 1]
    for index in range(m.cell_count):
        if m.count[m.cells[index]]:
            mark(m.card_marks + m.cell_count + index, 0)


def see_hands() -> None:
    """What each player has, in zones of their own, at the first decision after the setup."""
    m.dealt = 1
    for index in range(m.own_zone_count):
        item = m.top[m.own_zones[index]]
        while item != NONE:
            mark(m.start_mark[item], m.own_seats[index])
            item = m.below[item]


def see_standings(keep: int) -> None:
    """Puts the seats' merits, and then who leads alone, in the next free snapshot."""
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
    index = m.decisions * stage // STAGES >> m.thinned
    return (m.snapshot_count if stage == STAGES else index) * (m.players + 1)


def see_result() -> None:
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
    """By stage: each seat's merit, and then the sum of the winners'."""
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


def add_marks() -> None:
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
            if slot < m.kept_hands:
                m.rows[m.row + m.hands_column + slot] = m.marks[slot]
        else:
            m.mark_sums[at + 1] += m.marks[slot]
