"""Follows a feature, such as a road, from tile to tile.

`interpreter.ir.spots` explains ports. A look is a tile's id in one pose, and the tables that are by
look have a row of `PORTS` entries for each. `compiler/lower/tiles.py` makes them.
"""

from interpreter.ir import NONE
from interpreter.ir.spots import MOST_SIDES, PORTS, PORTS_PER_SIDE
from interpreter.runtime.memory import Ints, m


def follow(
    found: Ints,
    seen: Ints,
    poses: Ints,
    first_look: Ints,
    parts: Ints,
    exits: Ints,
    first_exit: Ints,
    facing: Ints,
    beyond: Ints,
    start: int,
    first_item: int,
    first_cell: int,
) -> int:
    """Lists the parts of a feature in `found`. Returns twice their number, plus 1 if it is open.

    `start` is a part of a tile that is on the board. By look, `parts` has the part at each port,
    and `exits` the ports at which each part leaves its tile. `facing` has the port that each port
    meets, and `beyond` the cell past each side of each cell. `seen` is all 0 between calls.
    """
    found[0] = start
    seen[(m.top[start // PORTS] - first_item) * PORTS + start % PORTS] = 1
    count = 1
    is_open = 0
    head = 0
    while head < count:
        cell = found[head] // PORTS
        tile = m.top[cell] - first_item
        row = (first_look[tile] + poses[tile]) * PORTS + found[head] - cell * PORTS
        head += 1
        for at in range(first_exit[row], first_exit[row + 1]):
            port = exits[at]
            there = beyond[(cell - first_cell) * MOST_SIDES + port // PORTS_PER_SIDE]
            if there != NONE and m.top[there] == NONE:
                is_open = 1
            elif there != NONE:
                other = m.top[there] - first_item
                part = parts[(first_look[other] + poses[other]) * PORTS + facing[port]]
                if part != NONE and not seen[other * PORTS + part]:
                    seen[other * PORTS + part] = 1
                    found[count] = there * PORTS + part
                    count += 1
    for index in range(count):
        seen[(m.top[found[index] // PORTS] - first_item) * PORTS + found[index] % PORTS] = 0
    return 2 * count + is_open
