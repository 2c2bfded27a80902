"""The search tree, and the selection of moves by UCB1.

UCB1 tries each move once, and from then on takes the move with the highest upper confidence bound:

    mean reward + reward range * EXPLORATION * √(ln available) / √visits

Plain UCB1 has the parent's visits in place of `available`. But the legal moves differ from one
guess to the next, so each branch counts the times that its own move was legal. The bound is
computed in fixed point, from two tables, so that every back end makes the same choices.

The tree is open loop: a branch stands for a player's move after the moves of the branches above it,
whatever chance did in between. A branch has no fixed list of children, so they are found in a hash
table, by parent, player and move.

In a duel, a game of two players with no chance and no secrets, the tree also proves wins and
losses, as MCTS-Solver does. A player who has a winning move has won, and one whose moves all lose
has lost. A move that is proved lost is avoided.
"""

import math

from interpreter.ir import NONE
from interpreter.runtime.mcts.evaluation import WIN
from interpreter.runtime.memory import m
from interpreter.runtime.rules import bot_rng

ROOT = 0
MOST_BRANCHES = 1 << 16  # after that many, the search goes on and the tree stops growing
DEEPEST = 256  # the most branches that one simulation follows
LOST, OPEN, WON = -1, 0, 1  # what is proved of a branch, for its player, in a duel
OVERRIDE = 1 << 50  # larger than any confidence bound, so adding it settles a selection
EXPLORATION = 0.8  # UCB1's constant, for rewards that run from 0 to 1

FRACTION_BITS = 12  # of the fixed-point numbers in the tables
TABLE_SIZE = 1024

# EXPLORATION * √(ln n), for each n below TABLE_SIZE and then for the multiples of TABLE_SIZE.
EXPLORATION_TABLE = [
    round(EXPLORATION * math.sqrt(math.log(n * stride or 1)) * 2**FRACTION_BITS)
    for stride in (1, TABLE_SIZE)
    for n in range(TABLE_SIZE)
]
# 1 / √n. A larger n is divided by 4 until it is in the table, and the result is halved as often.
INV_SQRT_TABLE = [math.isqrt(4**FRACTION_BITS // (n or 1)) for n in range(TABLE_SIZE)]


def reset(branches: int) -> None:
    """Empties the tree, and sizes its hash table for about that many branches."""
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


def hash_slot(parent: int, player: int, move: int) -> int:
    """The slot of `m.branch_index` that holds this branch, or the empty one that it would take."""
    origin = parent * m.players + player
    at = bot_rng.scramble(move ^ origin << 40) & m.index_mask
    branch = m.branch_index[at]
    while branch != ROOT and (m.origin[branch] != origin or m.branch_move[branch] != move):
        at = at + 1 & m.index_mask
        branch = m.branch_index[at]
    return at


def find_or_add(parent: int, player: int, move: int) -> int:
    """Returns the branch, and adds it if it is new. Returns NONE if the tree is full."""
    at = hash_slot(parent, player, move)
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
    """Returns the index of the move to try: an untried one, or else the one with the highest bound.

    The scan of the `count` moves starts at a random one, so that ties do not favour the first. At
    the root a move is identified by its index, because its code may name an unseen item.
    """
    reward_range = m.best[player] - m.worst[player] if m.for_score else WIN
    index = bot_rng.below(count)
    choice = index
    highest = 0 - (1 << 62)
    outcome = LOST
    for _ in range(count):
        move = index if parent == ROOT else m.moves[index]
        branch = m.branch_index[hash_slot(parent, player, move)]
        if branch == ROOT:
            return index
        available = m.offered[branch]
        m.offered[branch] = available + 1
        entry = available if available < TABLE_SIZE else TABLE_SIZE + available // TABLE_SIZE
        exploration = m.exploration_table[entry] * m.inv_sqrt[branch] >> FRACTION_BITS
        bound = m.mean[branch] + ((reward_range + 1) * exploration >> FRACTION_BITS)
        if m.for_score and m.visits[branch] * m.visits[branch] * count < 8 * available:
            # Every move gets a minimum of visits, since it may have a rare large score that is
            # outside the range seen so far.
            bound += OVERRIDE
        if m.duel:
            bound -= OVERRIDE * (m.proof[branch] == LOST)
            outcome = m.proof[branch] if m.proof[branch] > outcome else outcome
        choice = index if bound > highest else choice
        highest = bound if bound > highest else highest
        index = 0 if index == count - 1 else index + 1
    if m.duel and parent != ROOT:
        prove(parent, player, outcome)
    return choice


def prove(branch: int, player: int, outcome: int) -> None:
    """Records that `player` is sure of `outcome` after the branch's move.

    A proof is stored for the player who made that move, so it is negated if that is the other one.
    """
    m.proof[branch] = outcome if m.origin[branch] % m.players == player else 0 - outcome


def backpropagate(branch: int, parent: int) -> None:
    """Adds the simulation's reward to one branch, and passes a proved win up to its parent."""
    player = m.origin[branch] % m.players
    if m.duel and m.proof[branch] == WON and parent != ROOT:
        prove(parent, player, WON)
    reward = m.rewards[player]
    if m.for_score:
        m.worst[player] = reward if reward < m.worst[player] else m.worst[player]
        m.best[player] = reward if reward > m.best[player] else m.best[player]
    visits = m.visits[branch] + 1
    m.visits[branch] = visits
    m.earned[branch] += reward
    m.mean[branch] = m.earned[branch] // visits
    halvings = 0
    while visits >= TABLE_SIZE:
        visits >>= 2
        halvings += 1
    m.inv_sqrt[branch] = m.inv_sqrt_table[visits] >> halvings


def best_move(player: int, count: int, by_visits: int) -> int:
    """The index of the best move at the root.

    A move that is not proved lost comes first, then the most visited if `by_visits` is set, and
    then the highest mean reward. A tie is broken at random.
    """
    choice = 0
    leader = ROOT
    tied = 0
    for index in range(count):
        branch = m.branch_index[hash_slot(ROOT, player, index)]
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
