"""Chooses a move by imagining games: information-set Monte Carlo tree search, or one move ahead.

Each game begins in a guess at what the seat cannot see, with new dice, so the choice depends only
on what the seat knows. The nth game after each first move has the same guess and the same dice,
which takes much of the luck out of comparing them.

Where players choose without seeing each other's moves, the engine still asks them one by one. A
guess gives those who have already chosen a random move. So those who are still to choose get one
too, or else a seat's place in that order would change how well it plays.
"""

from interpreter.ir import NONE
from interpreter.runtime.mcts import evaluation, ucb_tree
from interpreter.runtime.memory import m
from interpreter.runtime.resampling import resample
from interpreter.runtime.rules import bot_rng, play

HORIZON = 1000  # moves, after which an imagined game is judged as it stands
UNSEEN = -1  # in the tree, stands for any move that the other players are not told


def random_move(seed: int) -> int:
    """The code of the move that a random playout makes here."""
    m.steps = m.step_limit
    m.quiet = 0
    bot_rng.seed_bots(seed)
    m.draw_move()
    return m.moves[0]


def begin_search(seed: int, simulations: int, effort: int, greedy: int) -> None:
    """`effort` is the steps to spend in a whole game, or 0 for no limit.

    A `greedy` search tries each move `simulations` times, and looks no further.
    """
    m.steps = m.step_limit
    m.quiet = 0
    m.choices = m.list_moves()
    keep_moves(m.choices)
    m.copy(m.backup, m.state)
    m.seat = m.player
    m.began = m.decisions
    m.began_blind = m.blind[m.node]
    m.greedy = greedy
    m.simulations = simulations * m.choices if greedy else simulations
    m.horizon = 1 if greedy else HORIZON
    m.effort = effort
    m.simulated = 0
    m.spent = 0
    m.lengths = 0
    m.judging = 0
    m.under_way = 0
    bot_rng.seed_bots(seed)
    m.search_seed = bot_rng.output(m.bot_seed, m.decisions)
    ucb_tree.plant(2 * m.simulations)


def search() -> int:
    """The chosen move's place in the list, or NONE if this must be called again."""
    pause = m.spent + play.SLICE
    while m.spent < pause:
        if not m.under_way:
            if finished():
                return ucb_tree.favourite(m.seat, m.choices, not m.greedy)
            code = imagine()
        elif m.listing and is_rivals_blind_move():
            bot_rng.begin_decision()
            code = m.moves[bot_rng.below(m.move_count)]
        elif m.listing:
            index = ucb_tree.select(m.place, m.player, m.move_count)
            descend(m.moves[index])
            code = m.moves[index]
        else:
            code = m.moves[0]
        if code != NONE:
            play.apply(code)
        m.spent += play.work_done()
        if code == NONE or m.player == NONE or is_at_horizon():
            conclude(code != NONE)
    return NONE


def is_rivals_blind_move() -> int:
    return m.has_secrets and m.blind[m.node] and m.player != m.seat


def is_at_horizon() -> int:
    """A blind move shows its worth only once the others have made theirs."""
    beyond = m.decisions - m.began - m.horizon
    if beyond < 0:
        return 0
    return not (m.began_blind and beyond < m.players - 1 and is_rivals_blind_move())


def recover() -> None:
    """Ends an imagined game that met a fault, which a guess that cannot be true may cause."""
    m.spent += play.work_done()
    conclude(0)


def finished() -> int:
    m.luck = bot_rng.output(m.search_seed, 2 * m.simulated)
    return m.simulated == m.simulations or m.effort and m.simulated and m.spent > m.budget


def share_effort() -> None:
    """A decision gets its share of the effort, going by how long the imagined games are.

    If that would not give each move one game, the search begins again with games that are short.
    """
    m.lengths += m.decisions + 1
    length = m.lengths // m.simulated
    m.budget = m.effort // length
    needed = m.spent // m.simulated * m.choices
    if m.simulated < m.choices and needed > m.budget:
        m.horizon = 1 + (length - m.began) * m.budget // (8 * needed)
        m.budget += m.spent
        m.simulations = m.simulated + m.choices
        ucb_tree.plant(2 * m.choices)


def imagine() -> int:
    """Begins a game. Gives its first move, or NONE if the guess does not have that one."""
    m.copy(m.state, m.backup)
    m.spent += m.state_size >> 3
    m.under_way = 1
    m.quiet = 0
    m.steps = m.step_limit
    m.refunded = 0
    m.place = ucb_tree.ROOT
    m.depth = 0
    index = (
        m.simulated % m.choices if m.greedy else ucb_tree.select(ucb_tree.ROOT, m.seat, m.choices)
    )
    descend(index)
    seed = bot_rng.output(m.search_seed, 2 * (m.visits[m.path[0]] if m.depth else m.simulated) + 1)
    bot_rng.seed_bots(seed)
    if m.greedy and index:
        return m.tried[index] if index < m.tried_count else NONE
    bot_rng.seed_game(seed)
    if m.has_secrets:
        m.spent += resample.STEPS_PER_ITEM * m.items
        m.tried_count = 0  # in case the guess meets a fault
        keep_moves(resample.resample(m.seat))
    if m.greedy:
        # The other moves begin in this very guess, and the next guess can be made from it.
        m.copy(m.backup, m.state)
    return m.tried[index] if index < m.tried_count else NONE


def keep_moves(count: int) -> None:
    m.tried_count = count
    for index in range(count):
        m.tried[index] = m.moves[index]


def descend(move: int) -> None:
    """Follows a move down the tree. At a new branch, the random moves begin."""
    m.spent += 2 * (m.move_count if m.depth else m.choices)
    branch = ucb_tree.grow(m.place, m.player, move)
    m.listing = 0
    if branch != NONE:
        m.path[m.depth] = branch
        m.depth += 1
        # The next player must not get to answer a move that they cannot see.
        m.place = ucb_tree.grow(m.place, m.player, UNSEEN) if m.private[m.node] else branch
        if m.place != NONE and m.depth < ucb_tree.DEEPEST and not m.greedy:
            m.listing = m.visits[branch] > 0


def conclude(sound: int) -> None:
    m.steps = m.step_limit
    m.judging = m.greedy and m.has_heuristic
    evaluation.judge(sound)
    m.judging = 0
    if m.duel and sound and m.player == NONE and m.depth == m.decisions - m.began:
        ucb_tree.prove(m.path[m.depth - 1], 0, (m.winners & 1) - (m.winners >> 1))
    depth = m.depth
    while depth:
        depth -= 1
        ucb_tree.reward(m.path[depth], m.path[depth - 1] if depth else ucb_tree.ROOT)
    m.simulated += 1
    m.under_way = 0
    if m.effort and m.horizon == HORIZON:
        share_effort()
