"""Chooses a move by a tree search that judges its leaves, and does not play them out.

The judge is the network or, if there is none, the spec's `heuristic`. Each simulation starts from a
new guess at what the seat cannot see, as in `mcts/search.py`. In the tree a player takes the move
with the highest value of the PUCT rule:

    mean reward + EXPLORATION * spread * prior * √(the node's visits) / (1 + the move's visits)

The prior comes from the network's scores. The spread is how far the simulations' rewards have been
from their mean. So where dice make the rewards noisy, it takes more evidence to overrule the prior,
and one constant suits every game.

A node stands for what its player sees after the moves above it, so different rolls lead to
different nodes. In a game with secrets, rivals have no nodes, since they would learn to play as if
they saw this seat's hand. The network moves for them, and a leaf is always a decision of this seat.

All progress is kept in `m`, so `search` can return to Python and be called again.
"""

from interpreter.ir import NONE, wrapping_add
from interpreter.runtime.mcts import evaluation
from interpreter.runtime.mcts import search as ismcts
from interpreter.runtime.memory import m
from interpreter.runtime.network import features, layers, policy, self_play
from interpreter.runtime.network.self_play import WHOLE_WIN
from interpreter.runtime.resampling import resample
from interpreter.runtime.rules import bot_rng, move_list, play

MOST_NODES, MOST_EDGES, DEEPEST = 1 << 15, 1 << 18, 256
LONGEST = 1000  # the number of moves after which a simulation is judged as it stands
ROOT = 0
PRIOR_BITS = 16
SHAPING_BITS = 12
EXP_STEP_BITS, LAST_EXP = 5, 383  # `m.exp_table` has exp(-x), for x in steps of 1/32
NO_KEY = 0


def begin_search(seed: int, simulations: int) -> None:
    ismcts.keep_root(seed)
    m.simulations = simulations
    m.deviation_total = 0
    m.node_total = 0
    m.edge_total = 0
    size = 16
    while size < 2 * simulations and size < 2 * MOST_NODES:
        size *= 2
    m.index_mask = size - 1
    for slot in range(size):
        m.node_keys[slot] = NO_KEY
    if m.has_network:
        policy.think()
        judge()
        for move in range(m.choices):
            m.move_scores[move] = m.noisy_scores[move]
    else:
        for seat in range(m.players):
            m.worst[seat] = NONE
            m.rewards[seat] = WHOLE_WIN // 2
        m.change_total = 0
        m.judged = 0
    add_node()


def search() -> int:
    """Returns the chosen move's index among the legal ones, or NONE if it must be called again."""
    pause = m.spent + play.SLICE
    while m.simulated < m.simulations and m.spent < pause:
        simulate()
    if m.simulated < m.simulations:
        return NONE
    best = 0
    for edge in range(m.choices):
        lead = m.edge_visits[edge] - m.edge_visits[best]
        best = edge if (lead if lead else m.edge_earned[edge] - m.edge_earned[best]) > 0 else best
    return best


def recover() -> None:
    """Ends a simulation that met a fault, as if it had gone as well as the others."""
    for seat in range(m.players):
        m.rewards[seat] = m.node_earned[ROOT] // m.node_visits[ROOT]
    backpropagate()


def simulate() -> None:
    m.copy(m.state, m.backup)
    m.spent += m.state_size >> 3
    m.quiet = 0
    m.steps = m.step_limit
    m.depth = 0
    index = select(ROOT)
    # The nth simulation of every first move has the same guess and dice, for a fair comparison.
    seed = bot_rng.output(m.search_seed, m.edge_visits[index])
    bot_rng.seed_bots(seed)
    bot_rng.seed_game(seed)
    if m.has_secrets:
        m.spent += resample.STEPS_PER_ITEM * m.items
        ismcts.keep_moves(move_list.restrict(resample.resample(m.seat)))
    if index >= m.tried_count:
        recover()
        return
    if not m.has_network and m.worst[m.seat] == NONE:
        measure_start()
    code = m.tried[index]
    while code != NONE:
        play.apply(code)
        m.spent += play.work_done()
        index = next_move()
        code = NONE if index == NONE else m.moves[index]
    backpropagate()


def next_move() -> int:
    """Returns the index of the simulation's next move. At a leaf, it judges and returns NONE."""
    if m.player == NONE:
        judge()
        return NONE
    is_late = m.decisions - m.began >= LONGEST or m.depth == DEEPEST
    if m.move_count == 1 and not is_late:
        return 0
    m.spent += m.thought_steps
    if m.has_secrets and m.player != m.seat and not is_late:
        if m.has_network:
            return policy.think()
        if m.blind[m.node]:
            bot_rng.begin_decision()
            return bot_rng.below(m.move_count)
    key = node_key()
    slot = key & m.index_mask
    while m.node_keys[slot] != NO_KEY and m.node_keys[slot] != key:
        slot = slot + 1 & m.index_mask
    if m.node_keys[slot] == key and not is_late:
        return select(m.node_numbers[slot])
    if m.has_network:
        layers.evaluate_position()
    judge()
    has_room = m.edge_total + m.move_count <= MOST_EDGES and 2 * m.node_total < m.index_mask
    if has_room and not is_late:
        m.node_keys[slot] = key
        m.node_numbers[slot] = m.node_total
        if m.has_network:
            layers.score_moves()
        add_node()
    return NONE


def node_key() -> int:
    """Hashes the last edge and what the deciding player sees, whatever order that is listed in."""
    key = bot_rng.scramble((m.edge_path[m.depth - 1] << 20 | m.move_count) << 5 | m.player)
    if m.has_network:
        features.describe_position()
        for index in range(m.fact_count):
            key = wrapping_add(key, bot_rng.scramble(m.facts[index] << 20 | m.fact_times[index]))
    else:
        for index in range(m.move_count):
            key = wrapping_add(key, bot_rng.scramble(m.moves[index]))
    return key >> 1 | 1 << 62


def add_node() -> None:
    """Adds a node for the position, which has just been judged, with an edge for each move."""
    node = m.node_total
    first = m.edge_total
    m.node_total += 1
    m.edge_total += m.move_count
    m.node_first[node] = first
    m.node_moves[node] = m.move_count
    m.node_player[node] = m.player
    m.node_visits[node] = 1
    m.node_earned[node] = m.rewards[m.player]
    if not m.has_network:
        # The noise only decides which of the untried moves comes first.
        for move in range(m.move_count):
            m.move_scores[move] = bot_rng.output(m.search_seed, first + move) & 255
    best = m.move_scores[0]
    for move in range(m.move_count):
        best = m.move_scores[move] if m.move_scores[move] > best else best
    total = 0
    for move in range(m.move_count):
        gap = (best - m.move_scores[move]) * m.sharpness >> layers.SCORE_BITS - EXP_STEP_BITS + 4
        m.edge_prior[first + move] = m.exp_table[gap if gap < LAST_EXP else LAST_EXP]
        total += m.edge_prior[first + move]
    for edge in range(first, first + m.move_count):
        own = (16 - m.evenness << PRIOR_BITS - 4) * m.edge_prior[edge] // total
        m.edge_prior[edge] = own + (m.evenness << PRIOR_BITS - 4) // m.move_count
        m.edge_visits[edge] = 0
        m.edge_earned[edge] = 0


def select(node: int) -> int:
    """Chooses a move by the PUCT rule, adds its edge to the path, and returns its index."""
    spread = m.least_spread + m.deviation_total // (m.simulated + 1)
    reach = m.exploration * spread * square_root(m.node_visits[node] << 8) >> 8
    untried = m.node_earned[node] // m.node_visits[node]
    first = m.node_first[node]
    choice = first
    highest = 0 - (1 << 62)
    for edge in range(first, first + m.node_moves[node]):
        visits = m.edge_visits[edge]
        bound = m.edge_earned[edge] // visits if visits else untried
        bound += (reach * m.edge_prior[edge] >> PRIOR_BITS) // (1 + visits)
        choice = edge if bound > highest else choice
        highest = bound if bound > highest else highest
    m.node_path[m.depth] = node
    m.edge_path[m.depth] = choice
    m.depth += 1
    m.spent += 4 * m.node_moves[node]
    return choice - first


def square_root(value: int) -> int:
    root = 0
    bit = 1 << 15
    while bit:
        root |= bit if (root | bit) * (root | bit) <= value else 0
        bit >>= 1
    return root


def judge() -> None:
    """Fills `m.rewards`. With a network, an unfinished position must have been evaluated."""
    if not m.has_network:
        judge_by_heuristic()
        return
    self_play.measure_merits()
    for seat in range(m.players):
        lead = layers.in_units(evaluation.lead_of(seat))
        if m.player == NONE:
            win = self_play.share_of_win(seat)
        else:
            win = layers.win_forecast(seat)
            win = 0 if win < 0 else WHOLE_WIN if win > WHOLE_WIN else win
            lead += layers.lead_forecast(seat)
        lead = self_play.within_32_bits(lead)
        m.rewards[seat] = (0 if m.for_score else win) + (lead * m.shaping >> SHAPING_BITS)


def measure_heuristics() -> None:
    """Fills `m.best` with each seat's heuristic or, if the spec has none, with its lead."""
    m.steps = m.step_limit
    m.judging = 1
    for seat in range(m.players):
        m.merits[seat] = m.heuristic(seat)
    m.judging = 0
    for seat in range(m.players):
        m.best[seat] = m.merits[seat] if m.has_heuristic else evaluation.lead_of(seat)


def measure_start() -> None:
    """Keeps the heuristics of the first guess in `m.worst`. The real position may have secrets."""
    measure_heuristics()
    for seat in range(m.players):
        m.worst[seat] = m.best[seat]


def judge_by_heuristic() -> None:
    """Rewards each seat for the change in its heuristic, squashed to between a loss and a win."""
    measure_heuristics()
    change = m.best[m.seat] - m.worst[m.seat]
    m.change_total += change if change > 0 else 0 - change
    m.judged += 1
    usual = 1 + 4 * m.change_total // m.judged
    for seat in range(m.players):
        change = m.best[seat] - m.worst[seat]
        size = change if change > 0 else 0 - change
        m.rewards[seat] = WHOLE_WIN // 2 + WHOLE_WIN // 2 * change // (size + usual)
        if m.player == NONE and not m.for_score:
            m.rewards[seat] = self_play.share_of_win(seat)


def backpropagate() -> None:
    for step in range(m.depth):
        node = m.node_path[step]
        reward = m.rewards[m.node_player[node]]
        m.node_visits[node] += 1
        m.node_earned[node] += reward
        m.edge_visits[m.edge_path[step]] += 1
        m.edge_earned[m.edge_path[step]] += reward
    m.simulated += 1
    deviation = m.rewards[m.seat] - m.node_earned[ROOT] // m.node_visits[ROOT]
    m.deviation_total += deviation if deviation > 0 else 0 - deviation
