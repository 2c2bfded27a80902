"""Runs the phase graph from one decision to the next."""

from interpreter.ir import NONE
from interpreter.runtime import luck
from interpreter.runtime.memory import m

# A batch or a search returns after about this many steps, so that Python can see Ctrl-C.
SLICE = 20_000_000
STEPS_PER_MOVE = 20  # besides those that are charged


def start(seed: int, pause: int) -> None:
    luck.seed_game(seed)
    advance(0, pause)


def advance(node: int, pause: int) -> None:
    """Runs to the next decision, whose moves it leaves in `m.moves`, to the end, or to `pause`."""
    m.steps = m.step_limit
    m.idle = 0
    m.quiet = 0
    while True:
        node = m.run_node(node)
        if m.stops[node] or node == pause:
            break
    m.node = node
    if m.tracking:
        for item in range(m.items):
            m.shown[item] = 0


def apply(code: int) -> None:
    """The move must be one of those listed for this position."""
    m.chosen = code
    m.decisions += 1
    advance(m.node, NONE)


def count_replies() -> int:
    """How many lines of two moves there are from this position, which it leaves changed."""
    m.steps = m.step_limit
    count = m.list_moves()
    for index in range(count):
        m.tried[index] = m.moves[index]
    m.copy(m.backup, m.state)
    total = 0
    for index in range(count):
        m.copy(m.state, m.backup)
        apply(m.tried[index])
        total += m.move_count
    return total


def work_done() -> int:
    """In steps, by the last `advance`."""
    return m.step_limit - m.steps + STEPS_PER_MOVE
