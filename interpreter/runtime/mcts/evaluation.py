"""What a position is worth to each seat, for a search. Winning comes first, and then the score."""

from interpreter.ir import NONE
from interpreter.runtime.memory import m

WIN = 1 << 32
TIE_BREAK = WIN >> 6  # the most that a lead in score can add, in a tree search
HALF_LEAD = 8  # the lead that adds half of that
POINT = 16  # so that a mean of scores keeps some of its fraction


def judge(sound: int) -> None:
    """Fills `m.worth`. A game that is not over, or not `sound`, counts as even."""
    winners = 0
    for seat in range(m.players):
        winners += m.winners >> seat & 1
        m.merits[seat] = (m.heuristic(seat) if m.greedy else m.merit(seat)) if sound else 0
    for seat in range(m.players):
        lead = lead_of(seat)
        share = WIN // (m.players if m.rank_keys else 2)
        if sound and m.player == NONE:
            share = m.winners >> seat & 1
            share *= WIN // winners if m.rank_keys else WIN
        if m.for_score:
            m.worth[seat] = lead * POINT
        elif m.greedy:
            m.worth[seat] = (share << 16) + lead * POINT
        else:
            size = lead if lead > 0 else 0 - lead
            m.worth[seat] = share + lead * TIE_BREAK // (size + HALF_LEAD)


def lead_of(seat: int) -> int:
    """Over the best rival, where players are ranked. A heuristic is taken as it is."""
    if m.for_score or not m.rank_keys or m.greedy and m.has_heuristic:
        return m.merits[seat]
    rival = NONE
    for other in range(m.players):
        if other != seat and m.merits[other] > rival:
            rival = m.merits[other]
    return m.merits[seat] - rival
