"""Gives each seat a reward for the position in which a simulation ends.

A seat's merit is its score, or the number that the game ranks players by. The reward is one of:

- In a game that is played for the score, the merit itself.
- For `greedy`, the seat's share of the win, scaled to outweigh any lead, plus its lead in merit.
- For a tree search, the share of the win, plus a small term that grows with the lead and never
  passes TIE_BREAK. UCB1 needs rewards in a fixed range, which an unbounded lead would break.
"""

from interpreter.ir import NONE
from interpreter.runtime.memory import m

WIN = 1 << 32  # the reward for a whole win
TIE_BREAK = WIN >> 6  # the most that a lead in score can add, in a tree search
HALF_LEAD = 8  # the lead that adds half of that
POINT = 16  # the reward for one point of score, so that a mean keeps some of its fraction


def evaluate(valid: int) -> None:
    """Fills `m.rewards`. `valid` is 0 if the simulation met a fault or could not start.

    A game that is not over, or not valid, gives every seat an even share of the win.
    """
    winners = 0
    for seat in range(m.players):
        winners += m.winners >> seat & 1
        m.merits[seat] = (m.heuristic(seat) if m.greedy else m.merit(seat)) if valid else 0
    for seat in range(m.players):
        lead = lead_of(seat)
        share = WIN // (m.players if m.rank_keys else 2)
        if valid and m.player == NONE:
            share = m.winners >> seat & 1
            share *= WIN // winners if m.rank_keys else WIN
        if m.for_score:
            m.rewards[seat] = lead * POINT
        elif m.greedy:
            m.rewards[seat] = (share << 16) + lead * POINT
        else:
            size = lead if lead > 0 else 0 - lead
            m.rewards[seat] = share + lead * TIE_BREAK // (size + HALF_LEAD)


def lead_of(seat: int) -> int:
    """The seat's merit less that of its best rival.

    It is the merit alone if players are not ranked against each other, or if the merit comes from
    the spec's `heuristic`.
    """
    if m.for_score or not m.rank_keys or m.greedy and m.has_heuristic:
        return m.merits[seat]
    rival = NONE
    for other in range(m.players):
        if other != seat and m.merits[other] > rival:
            rival = m.merits[other]
    return m.merits[seat] - rival
