"""Chooses a move by single-observer information-set Monte Carlo tree search (MCTS).

One tree is shared by many simulations, and each of them has four stages:

1. Determinization. `imagine` makes a guess at what the seat cannot see, with new dice. The choice
   therefore depends only on what the seat knows.
2. Selection and expansion. Whoever is to decide takes the move that UCB1 selects, and `descend`
   follows it down the tree, until it adds a new branch.
3. Playout. Random moves are made until the game ends or reaches the horizon.
4. Backpropagation. `conclude` evaluates the position and rewards the branches that were taken.

The `greedy` bot is the same loop with a horizon of one move, and tries every move equally often.

The nth simulation of every first move uses the same guess and the same dice. These common random
numbers take much of the noise out of comparing the moves.

A decision is blind if the other players are told none of its moves, as when all choose at once. The
engine still asks such players one by one, and a guess gives a random move to those who have already
chosen. So the search gives one to those who are still to choose, too. Otherwise a seat's place in
that order would change how well it plays.

All progress is kept in `m`, so `search` can return to Python at any move and be called again.
"""

from interpreter.ir import NONE
from interpreter.runtime.mcts import evaluation, ucb_tree
from interpreter.runtime.memory import m
from interpreter.runtime.resampling import resample
from interpreter.runtime.rules import bot_rng, move_list, play

HORIZON = 1000  # the number of moves after which a simulation is evaluated as it stands
UNSEEN = -1  # in the tree, stands for any move that the other players are not told


def random_move(seed: int) -> int:
    """The code of the move that a random playout makes here."""
    m.steps = m.step_limit
    m.quiet = 0
    bot_rng.seed_bots(seed)
    m.draw_move()
    return m.moves[0]


def begin_search(seed: int, simulations: int, effort: int, greedy: int) -> None:
    """Prepares a search from the current position.

    `effort` is the steps to spend in a whole game, or 0 for no limit. A `greedy` search tries each
    move `simulations` times, and looks no further.
    """
    keep_root(seed)
    m.began_blind = m.blind[m.node]
    m.greedy = greedy
    m.simulations = simulations * m.choices if greedy else simulations
    m.horizon = 1 if greedy else HORIZON
    m.effort = effort
    m.lengths = 0
    m.under_way = 0
    ucb_tree.reset(2 * m.simulations)


def keep_root(seed: int) -> None:
    """Keeps the position that a search begins from and its moves, and starts the counts at 0."""
    m.steps = m.step_limit
    m.quiet = 0
    m.choices = move_list.restrict(m.list_moves())
    keep_moves(m.choices)
    m.copy(m.backup, m.state)
    m.seat = m.player
    m.began = m.decisions
    m.simulated = 0
    m.spent = 0
    m.judging = 0
    bot_rng.seed_bots(seed)
    m.search_seed = bot_rng.output(m.bot_seed, m.decisions)


def search() -> int:
    """Returns the chosen move's index among the legal ones, or NONE if it must be called again."""
    pause = m.spent + play.SLICE
    while m.spent < pause:
        if not m.under_way:
            if finished():
                return ucb_tree.best_move(m.seat, m.choices, not m.greedy)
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
    """Whether to stop the simulation here.

    A blind first move cannot be judged until the rivals have made theirs, so the horizon waits for
    those.
    """
    beyond = m.decisions - m.began - m.horizon
    if beyond < 0:
        return 0
    return not (m.began_blind and beyond < m.players - 1 and is_rivals_blind_move())


def recover() -> None:
    """Ends a simulation that met a fault. A guess may be a position that the rules never reach."""
    m.spent += play.work_done()
    conclude(0)


def finished() -> int:
    """Whether the simulations or the budget are used up. It also seeds the next selection."""
    m.bot_generator = bot_rng.output(m.search_seed, 2 * m.simulated)
    return m.simulated == m.simulations or m.effort and m.simulated and m.spent > m.budget


def share_effort() -> None:
    """Sets this decision's budget: the effort, divided by the mean length of the simulated games.

    If that would not pay for one simulation of each move, the search starts again with a shorter
    horizon.
    """
    m.lengths += m.decisions + 1
    length = m.lengths // m.simulated
    m.budget = m.effort // length
    needed = m.spent // m.simulated * m.choices
    if m.simulated < m.choices and needed > m.budget:
        m.horizon = 1 + (length - m.began) * m.budget // (8 * needed)
        m.budget += m.spent
        m.simulations = m.simulated + m.choices
        ucb_tree.reset(2 * m.choices)


def imagine() -> int:
    """Begins a simulation. Returns its first move's code, or NONE if the guess lacks that move."""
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
        keep_moves(move_list.restrict(resample.resample(m.seat)))
    if m.greedy:
        # Keep this guess: the other first moves start from it, and so does the next guess.
        m.copy(m.backup, m.state)
    return m.tried[index] if index < m.tried_count else NONE


def keep_moves(count: int) -> None:
    """Copies the list of legal moves to `m.tried`, where playing on will not overwrite it."""
    m.tried_count = count
    for index in range(count):
        m.tried[index] = m.moves[index]


def descend(move: int) -> None:
    """Follows a move down the tree. A new branch clears `m.listing`, and the playout starts."""
    m.spent += 2 * (m.move_count if m.depth else m.choices)
    branch = ucb_tree.find_or_add(m.place, m.player, move)
    m.listing = 0
    if branch != NONE:
        m.path[m.depth] = branch
        m.depth += 1
        # The next player must not get to answer a move that they cannot see.
        m.place = ucb_tree.find_or_add(m.place, m.player, UNSEEN) if m.private[m.node] else branch
        if m.place != NONE and m.depth < ucb_tree.DEEPEST and not m.greedy:
            m.listing = m.visits[branch] > 0


def conclude(valid: int) -> None:
    """Ends a simulation: evaluates it, and backpropagates the rewards along its path."""
    m.steps = m.step_limit
    m.judging = m.greedy and m.has_heuristic
    evaluation.evaluate(valid)
    m.judging = 0
    if m.duel and valid and m.player == NONE and m.depth == m.decisions - m.began:
        ucb_tree.prove(m.path[m.depth - 1], 0, (m.winners & 1) - (m.winners >> 1))
    depth = m.depth
    while depth:
        depth -= 1
        ucb_tree.backpropagate(m.path[depth], m.path[depth - 1] if depth else ucb_tree.ROOT)
    m.simulated += 1
    m.under_way = 0
    if m.effort and m.horizon == HORIZON:
        share_effort()
