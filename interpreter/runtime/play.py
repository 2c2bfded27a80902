"""Runs the phase graph from one decision to the next."""

from interpreter.ir import NONE
from interpreter.runtime import chance
from interpreter.runtime.memory import m

# A playout returns after about this many steps, so that Python can see Ctrl-C.
SLICE = 20_000_000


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
    for slot in range(m.state_size):
        m.backup[slot] = m.state[slot]
    total = 0
    for index in range(count):
        for slot in range(m.state_size):
            m.state[slot] = m.backup[slot]
        apply(m.tried[index])
        total += m.move_count
    return total


def playout() -> int:
    """Plays random moves from the first decision on. Returns 0 if it must be called again."""
    spent = 0
    while m.player != NONE and spent < SLICE:
        apply(m.moves[chance.below(m.bots, 4 * m.player, m.move_count)])
        spent += m.step_limit - m.steps + 100
    return m.player == NONE
