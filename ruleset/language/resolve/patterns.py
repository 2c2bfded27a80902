"""Matches the names that a spec generates: ids with blanks, and the cells of regular boards."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ruleset.language.resolve.symbols import Symbol
from ruleset.spec.text.names import fold

LONGEST_NAME = 100  # a longer word is not matched, since the work grows with its square
LONGEST_SIZE = 1000  # characters in the size of a board
GRID_CELL = re.compile(r"([a-z]{1,3})([1-9]\d{0,3})")

# Given a folded piece of a name, returns None if it does not fit, and else the symbols it names.
Part = Callable[[str], tuple[Symbol, ...] | None]
Embedded = list[tuple[int, int, tuple[Symbol, ...]]]  # offsets in a name, and what is named there


class Pattern(NamedTuple):
    """The names that are made of one piece for each of `parts`."""

    origin: Symbol
    parts: tuple[Part, ...]
    prefix: str = ""  # what all its names start with, to rule most words out quickly
    is_exact: bool = True  # if not, it also matches names that the game may not have

    def match(self, name: str) -> Embedded | None:
        """Returns the names inside a name that matches, and otherwise None.

        A regular expression with many blanks in a row could backtrack for a very long time. This
        keeps only one way to reach each offset.
        """
        if len(name) > LONGEST_NAME or not fold(name).startswith(self.prefix):
            return None
        reached: dict[int, Embedded] = {0: []}
        for part in self.parts:
            before, reached = reached, {}
            for start, inside in before.items():
                for end in range(start + 1, len(name) + 1):
                    if end not in reached and (named := part(fold(name[start:end]))) is not None:
                        reached[end] = [*inside, (start, end, named)] if named else inside
            if not reached:
                return None
        return reached.get(len(name))


def literal(text: str, *named: Symbol) -> Part:
    return {fold(text): named}.get


def anything(piece: str) -> tuple[Symbol, ...]:
    return ()


def number(low: int | None, high: int | None) -> Part:
    """A bound is None if it depends on the params."""

    def fits(piece: str) -> tuple[Symbol, ...] | None:
        if not piece.isdecimal():
            return None
        inside = (low is None or low <= int(piece)) and (high is None or int(piece) <= high)
        return () if inside else None

    return fits


def grid_cell(columns: int | None, rows: int | None) -> Part:
    def fits(piece: str) -> tuple[Symbol, ...] | None:
        if not (found := GRID_CELL.fullmatch(piece)):
            return None
        column = 0
        for letter in found[1]:
            column = column * 26 + ord(letter) - ord("a") + 1
        # With no known width, two letters are already more than a board is likely to need.
        inside = column <= (columns or 26 * 27) and (rows is None or int(found[2]) <= rows)
        return () if inside else None

    return fits
