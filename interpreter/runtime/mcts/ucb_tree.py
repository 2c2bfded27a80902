"""A search tree with UCB1, in whole numbers so that every back end makes the same choices.

A branch stands for a player's move after the moves of the branches above it, whatever chance did
in between. It is found by hashing, since the legal moves can differ from one guess to the next.
"""

import math

from interpreter.ir import NONE
from interpreter.runtime.mcts.evaluation import WIN
from interpreter.runtime.memory import m
from interpreter.runtime.rules import bot_rng

ROOT = 0
MOST_BRANCHES = 1 << 16  # after that many, the search goes on and the tree stops growing
DEEPEST = 256
LOST, OPEN, WON = -1, 0, 1  # what is proved of a branch, for its player, in a duel
SURE = 1 << 50  # more than any bound
EXPLORATION = 0.8  # UCB1's constant, for results that run from 0 to 1

# In units of 2 ** -POINT. A count past TABLED is scaled down to look it up.
POINT, TABLED = 12, 1024
URGES = [round(EXPLORATION * math.sqrt(math.log(n or 1)) * 2**POINT) for n in range(TABLED)]
URGES += [
    round(EXPLORATION * math.sqrt(math.log(n * TABLED or 1)) * 2**POINT) for n in range(TABLED)
]
DOUBTS = [math.isqrt(4**POINT // (n or 1)) for n in range(TABLED)]


def plant(branches: int) -> None:
    """Begins a tree that will have about that many."""
    m.branch_count = 1
    size = 16
    while size < 4 * branches and size < 4 * MOST_BRANCHES:
        size *= 2
    m.index_mask = size - 1
    for at in range(size):
        m.branch_index[at] = ROOT
    for seat in range(m.players):
        m.worst[seat] = 1 << 62
        m.best[seat] = 0 - (1 << 62)


def locate(parent: int, player: int, move: int) -> int:
    """The place in `m.branch_index` that has this branch, or else would."""
    origin = parent * m.players + player
    at = bot_rng.scramble(move ^ origin << 40) & m.index_mask
    branch = m.branch_index[at]
    while branch != ROOT and (m.origin[branch] != origin or m.branch_move[branch] != move):
        at = at + 1 & m.index_mask
        branch = m.branch_index[at]
    return at


def grow(parent: int, player: int, move: int) -> int:
    """The branch, which is made if it is new. NONE if there is no room for it."""
    at = locate(parent, player, move)
    branch = m.branch_index[at]
    if branch != ROOT:
        return branch
    branch = m.branch_count
    if branch == MOST_BRANCHES or 2 * branch > m.index_mask:
        return NONE
    m.branch_count += 1
    m.branch_index[at] = branch
    m.origin[branch] = parent * m.players + player
    m.branch_move[branch] = move
    m.visits[branch] = 0
    m.earned[branch] = 0
    m.offered[branch] = 1
    m.proof[branch] = OPEN
    return branch


def select(parent: int, player: int, count: int) -> int:
    """Which of the `count` moves to try: a new one, or else the one with the highest bound.

    At the root a move goes by its place in the list, since its code may name an unseen item.
    """
    spread = m.best[player] - m.worst[player] if m.for_score else WIN
    index = bot_rng.below(count)
    choice = index
    highest = 0 - (1 << 62)
    outlook = LOST
    for _ in range(count):
        move = index if parent == ROOT else m.moves[index]
        branch = m.branch_index[locate(parent, player, move)]
        if branch == ROOT:
            return index
        offers = m.offered[branch]
        m.offered[branch] = offers + 1
        urge = m.urges[offers if offers < TABLED else TABLED + offers // TABLED]
        bound = m.mean[branch] + ((spread + 1) * (urge * m.doubt[branch] >> POINT) >> POINT)
        if m.for_score and m.visits[branch] * m.visits[branch] * count < 8 * offers:
            bound += SURE  # the spread so far may lack a rare large score, which only trying finds
        if m.duel:
            bound -= SURE * (m.proof[branch] == LOST)
            outlook = m.proof[branch] if m.proof[branch] > outlook else outlook
        choice = index if bound > highest else choice
        highest = bound if bound > highest else highest
        index = 0 if index == count - 1 else index + 1
    if m.duel and parent != ROOT:
        prove(parent, player, outlook)
    return choice


def prove(branch: int, player: int, outlook: int) -> None:
    """What one player of a duel is sure to win, the other is sure to lose."""
    m.proof[branch] = outlook if m.origin[branch] % m.players == player else 0 - outlook


def reward(branch: int, parent: int) -> None:
    """Counts a simulation whose results are in `m.worth`."""
    player = m.origin[branch] % m.players
    if m.duel and m.proof[branch] == WON and parent != ROOT:
        prove(parent, player, WON)
    worth = m.worth[player]
    if m.for_score:
        m.worst[player] = worth if worth < m.worst[player] else m.worst[player]
        m.best[player] = worth if worth > m.best[player] else m.best[player]
    visits = m.visits[branch] + 1
    m.visits[branch] = visits
    m.earned[branch] += worth
    m.mean[branch] = m.earned[branch] // visits
    halvings = 0
    while visits >= TABLED:
        visits >>= 2
        halvings += 1
    m.doubt[branch] = m.doubts[visits] >> halvings


def favourite(player: int, count: int, by_visits: int) -> int:
    """The root's best move, by its place in the list. A tie is drawn by lot."""
    choice = 0
    leader = ROOT
    tied = 0
    for index in range(count):
        branch = m.branch_index[locate(ROOT, player, index)]
        if branch != ROOT:
            lead = (m.proof[leader] == LOST) - (m.proof[branch] == LOST)
            lead = m.visits[branch] - m.visits[leader] if by_visits and not lead else lead
            lead = lead if lead else m.mean[branch] - m.mean[leader]
            tied = 0 if leader == ROOT or lead > 0 else tied
            if leader == ROOT or lead >= 0:
                tied += 1
                if bot_rng.below(tied) == 0:
                    choice = index
                    leader = branch
    return choice
