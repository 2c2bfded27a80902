"""Whose turn it is, and who has won."""

from interpreter.ir import NONE
from interpreter.runtime.memory import Signal, m


def after(player: int) -> int:
    """The next active player clockwise, or the same player if there is no other."""
    other = player
    for _ in range(m.players - 1):
        other = 0 if other == m.players - 1 else other + 1
        if m.active[other]:
            return other
    return player


def count_on(player: int, seats: int) -> int:
    """The player `seats` active players clockwise from this one, or anticlockwise if negative."""
    active = 0
    for other in range(m.players):
        active += m.active[other]
    if active and seats:
        left = ((seats if seats > 0 else 0 - seats) - 1) % active + 1
        while left:
            player = (player + (1 if seats > 0 else m.players - 1)) % m.players
            left -= m.active[player]
    return player


def begin_turns(first: int) -> int:
    """Begins a phase's turns at `first`. Returns whether anyone is left to take a turn."""
    m.next_player = first if m.active[first] else after(first)
    m.leader = m.next_player
    m.had_turn = 0
    if m.eliminates:
        m.had_round = 0
    return m.active[m.next_player]


def begin_turn() -> None:
    m.current = m.next_player
    m.next_player = after(m.current)
    m.had_turn |= 1 << m.current
    if m.eliminates:
        m.had_round |= 1 << m.current
        m.redirected = 0
    m.turn += 1
    if m.starter == NONE:
        m.starter = m.current
    m.emit(Signal.TURN, m.current)


def finish_turn() -> int:
    """Settles who is next and counts the round. Returns whether anyone is left to take a turn."""
    if not m.active[m.next_player]:
        m.next_player = after(m.next_player)
    ends = ends_round()
    m.round += ends
    if m.eliminates:
        m.had_round = 0 if ends else m.had_round
    return m.active[m.next_player]


def will_end_round() -> int:
    """Whether `finish_turn` would count a new round now. It changes nothing."""
    named = m.next_player
    if not m.active[named]:
        m.next_player = after(named)
    ends = ends_round()
    m.next_player = named
    return ends


def ends_round() -> int:
    """Whether the turn that is finishing is the last of its round."""
    if m.next_player == m.current:
        # An extra turn stays in its round, unless there is nobody else to play.
        return after(m.current) == m.current
    if m.active[m.leader]:
        return m.next_player == m.leader
    if m.eliminates and m.redirected:
        # The leader is out and the spec chose the next player, so seat order says nothing. The
        # round ends when someone is about to play in it for a second time.
        return m.had_round >> m.next_player & 1
    # The leader is out, so the round ends when play passes the leader's seat.
    return 0 < seats_from_current(m.leader) < seats_from_current(m.next_player)


def seats_from_current(player: int) -> int:
    """How many seats clockwise the player is from the one whose turn it is."""
    return (player - m.current) % m.players


def all_have_played() -> int:
    """Whether every active player has had a turn in this phase.

    It is also true if play is about to pass to another player who has had one, as happens when
    someone was skipped.
    """
    if m.next_player != m.current and m.had_turn >> m.next_player & 1:
        return 1
    waiting = 0
    for player in range(m.players):
        waiting |= m.active[player] << player
    return waiting & ~m.had_turn == 0


def eliminate(player: int) -> None:
    m.active[player] = 0
    if not m.quiet:
        m.emit(Signal.ELIMINATED, player)


def end_phase() -> None:
    """Emits the end of a phase, with a copy of the state if the caller is watching.

    The copy is charged even when it is not made, so that a game takes the same steps in every use.
    """
    m.steps -= m.state_size >> 1
    if m.tracking:
        size = m.state_size if m.watching else 0
        m.emit(Signal.PHASE_END, size)
        for slot in range(size):
            m.emit(m.state[slot])


def compare_ranks(first: int, second: int) -> int:
    """Above 0 if the first player ranks higher, below 0 if lower, and 0 for a tie."""
    for key in range(m.rank_keys):
        lead = m.ranks[first * m.rank_keys + key] - m.ranks[second * m.rank_keys + key]
        if lead:
            return lead
    return 0


def crown_winners() -> None:
    """Sets `m.winners` to the players who share the highest rank."""
    best = 0
    m.winners = 1
    for player in range(1, m.players):
        lead = compare_ranks(player, best)
        if lead > 0:
            best = player
            m.winners = 0
        if lead >= 0:
            m.winners |= 1 << player
