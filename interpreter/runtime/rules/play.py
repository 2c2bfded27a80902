"""Runs the phase graph from one decision to the next."""

from interpreter.runtime.memory import m
from interpreter.runtime.rules import bot_rng

# A batch or a search returns after about this many steps, so that Python can see Ctrl-C.
SLICE = 20_000_000
STEPS_PER_MOVE = 20  # the overhead of a move, added to the steps that the rules charge


def start(seed: int) -> int:
    bot_rng.seed_game(seed)
    return advance(0)


def prepare() -> None:
    """Resets the work space, before the rules run."""
    m.steps = m.step_limit
    m.refunded = 0
    m.idle = 0
    m.quiet = 0
    m.loop_site = 0
    m.unwinding = 0
    if m.runs_abilities:
        m.chain = 0
    if m.watches_moves:
        m.arranging = 0
        m.moved_count = 0
    if m.tracking:
        m.concealed_from = 0
    if m.scripted:
        m.drawn = 0  # reset here, because a back end may run the same call again


def advance(node: int) -> int:
    """Runs to the next decision, the end or `m.pause`. Returns the number of moves in `m.moves`."""
    prepare()
    while True:
        node = m.run_node(node)
        if m.stops[node] or m.tracking and node == m.pause:
            break
    m.node = node
    if m.tracking and m.has_secrets:
        for item in range(m.items):
            m.shown[item] = 0
    return m.move_count


def apply(code: int) -> int:
    """Makes a move, which must be one of those listed for this position, and advances."""
    m.chosen = code
    m.decisions += 1
    return advance(m.node)


def count_replies() -> int:
    """Counts the sequences of two moves from this position, for perft. It changes the state."""
    m.steps = m.step_limit
    count = m.list_moves()
    for index in range(count):
        m.tried[index] = m.moves[index]
    m.copy(m.backup, m.state)
    total = 0
    for index in range(count):
        m.copy(m.state, m.backup)
        total += apply(m.tried[index])
    return total


def charge(steps: int, site: int) -> None:
    """Takes steps from the budget, for a function that does not know which loop has called it."""
    m.steps -= steps
    if m.steps < 0:
        m.trap(m.loop_site if m.loop_site else site)


def refund(steps: int) -> int:
    """Puts the step budget back to `steps`, and returns how many had been used since then.

    Drawing a random move may fail several times before it falls back on listing the moves. Those
    failures must not use up the steps that the listing needs.
    """
    used = steps - m.steps
    m.refunded += used
    m.steps = steps
    return used


def work_done() -> int:
    """The steps that the last `advance` took, including those that were refunded."""
    return m.step_limit - m.steps + m.refunded + STEPS_PER_MOVE
