"""Lists the surfaces that a game's boards are drawn as, for the browser and for print."""

from typing import NamedTuple

from ruleset.language.typed.world import Board, World


class Surface(NamedTuple):
    """One player's copy of a board, or its only copy. Each part and layer is a surface too.

    `role` is `cells`, `corners`, `edges`, `links` or `layer`. `host` is the number of the surface
    that it is drawn on.
    """

    board: Board
    cells: range
    role: str
    host: int | None


def surfaces(world: World) -> list[Surface]:
    found: list[Surface] = []

    def add(board: Board, copy: int, role: str, host: int | None) -> None:
        size, number = board.topology.per_copy, len(found)
        found.append(Surface(board, board.cells[copy * size : (copy + 1) * size], role, host))
        for word, part in board.parts.items():
            if not part.is_implied:
                add(part, copy, word, number)
        for layer in board.layers.values():
            add(layer, copy, "layer", number)

    for board in (board for board in world.boards.values() if not board.host):
        for copy in range(board.topology.copies):
            add(board, copy, "cells", None)
    return found
