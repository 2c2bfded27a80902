"""Remembers the action ids of lists of moves, since the same lists come up again and again."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from interpreter.decode.moves import Move
from ruleset.adapters.numbering import Choices, Numbering, Tree

REMEMBERED = 10_000  # moves, over all the lists

Ids = NDArray[np.intp]


def legal_ids(following: Tree) -> Ids:
    return np.fromiter(following, np.intp, len(following))


class ChoicesCache:
    def __init__(self, numbering: Numbering) -> None:
        self.numbering = numbering
        self._kept: dict[tuple[Move, ...], tuple[Choices, Ids]] = {}
        self._moves = 0

    def __reduce__(self) -> tuple[Any, ...]:
        # A search copies its environment often, so a copy starts with nothing remembered.
        return ChoicesCache, (self.numbering,)

    def of(self, moves: Sequence[Move]) -> tuple[Choices, Ids]:
        """Returns the choices, and the ids that can come first.

        Do not change them: they are shared.
        """
        key = tuple(moves)
        found = self._kept.get(key)
        if found is None:
            if self._moves + len(key) > REMEMBERED:
                self._kept.clear()
                self._moves = 0
            choices = Choices(self.numbering, key)
            found = self._kept[key] = choices, legal_ids(choices.tree)
            self._moves += len(key)
        return found
