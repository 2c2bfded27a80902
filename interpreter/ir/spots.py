"""Numbers the ways in which an item can lie on a cell, and the parts of a tile.

A pose says how a shape or a tile lies: it may be flipped from left to right, and is then turned
clockwise by some sides. A placement is a cell and a pose. For a shape, the cell is the first that
the shape covers.

A port is a spot on a tile. Each side has three, in clockwise order, and one more is in the middle
of the tile. A feature, such as a road, is named by a cell and one of its ports there.
"""

from interpreter.ir.topology import DIRECTIONS, Tiling

MOST_SIDES = 6
FLIPPED = MOST_SIDES  # A pose is the number of turns, plus this if the item is flipped.
POSES = 2 * MOST_SIDES  # A placement is its cell times this, plus its pose.
PORTS_PER_SIDE = 3
MIDDLE = PORTS_PER_SIDE * MOST_SIDES
PORTS = MIDDLE + 1  # A feature is its cell times this, plus its port.
PER_CELL = {"placement": POSES, "feature": PORTS}
SEPARATOR = "/"


def angle_of(tiling: Tiling, pose: int) -> int:
    return pose % MOST_SIDES * 360 // len(tiling.sides)


def spell_spot(tiling: Tiling, sort: str, cell: str, spot: int) -> str:
    """Writes a placement as in `c3/90/flipped`, or a feature as in `c3/north`."""
    if sort == "placement":
        return SEPARATOR.join((cell, str(angle_of(tiling, spot)), *["flipped"] * (spot >= FLIPPED)))
    side, third = divmod(spot, PORTS_PER_SIDE)
    if spot == MIDDLE:
        return f"{cell}{SEPARATOR}middle"
    if side >= len(tiling.sides):
        return f"{cell}{SEPARATOR}{spot}"  # The cells of this board have no such port.
    return f"{cell}{SEPARATOR}{DIRECTIONS[tiling.sides[side]]}{('_left', '', '_right')[third]}"
