"""Draws a board of squares or hexagons in characters, with each site at its true place.

`boards` words the sites, and this module only arranges those words.
"""

import math
from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from interpreter.ir.topology import Tiling, column_letters
from ruleset.terminal.screen import text

INDENT = 5  # characters, which leave room for the numbers of the rows


class Canvas:
    """`across` and `down` are the characters and the lines from one cell to the next."""

    def __init__(self, tiling: Tiling, across: int, down: int) -> None:
        self.tiling, self.across, self.down = tiling, across, down
        self.middles = tiling.middles()
        self._lines: dict[int, dict[int, Text]] = {}  # by line, and then by the first column

    def _place(self, at: complex) -> tuple[int, int]:
        lines = (at.imag - self.middles[0].imag) / self.tiling.row_pitch * self.down
        return math.floor(at.real * self.across + 0.501), math.floor(lines + 0.501)

    def put(self, at: complex, words: Text, lower: int = 0) -> None:
        column, line = self._place(at)
        if words:
            self._lines.setdefault(line + lower, {})[column - words.cell_len // 2] = words

    def put_lines(self, at: complex, lines: Sequence[Text]) -> None:
        for number, words in enumerate(lines):
            self.put(at, words, number - (len(lines) - 1) // 2)

    def render(self, cells: Sequence[int], keep_order: str) -> Iterator[Text]:
        """Yields the lines, with the row numbers and the column letters of these cells."""
        rows, feet = dict[int, int](), dict[int, complex]()
        for cell in cells:
            column, row = self.tiling.places[cell]
            rows[self._place(self.middles[cell])[1]] = row + 1
            feet.setdefault(column, self.middles[cell])
        # A column of hexagons slants, so its letter stands where its next cell down would be.
        bottom = max(self._lines) + 1
        for column, foot in feet.items():
            at = foot + complex(-self.tiling.row_shift, self.tiling.row_pitch)
            letter, (across, line) = text(column_letters(column), "dim"), self._place(at)
            line = min(line, bottom) if self.tiling.row_shift else bottom
            self._lines.setdefault(line, {}).setdefault(across - letter.cell_len // 2, letter)
        left = min(min(line) for line in self._lines.values())
        for number in range(min(self._lines), max(self._lines) + 1):
            head = text(f"{rows.get(number, ''):>{INDENT - 1}} ", "dim")
            yield Text.assemble(
                keep_order, head, _joined(self._lines.get(number, {}), left, keep_order)
            )


def _joined(entries: Mapping[int, Text], left: int, keep_order: str) -> Text:
    line = Text()
    for column, words in sorted(entries.items()):
        line.append(" " * (column - left - line.cell_len) + keep_order)
        line.append(words)
    return line


def cropped(tiling: Tiling, used: Sequence[int]) -> list[int]:
    """Returns the indexes of the cells to draw. A table that grows is cropped to the used ones."""
    middles = tiling.middles()
    if not tiling.grows:
        return [*range(len(middles))]
    points = [middles[cell] for cell in used or [len(middles) // 2]]
    xs, ys = [at.real for at in points], [at.imag for at in points]
    return [
        cell
        for cell, at in enumerate(middles)
        if min(xs) - 1.01 < at.real < max(xs) + 1.01 and min(ys) - 1.01 < at.imag < max(ys) + 1.01
    ]


def line_between(start: complex, end: complex) -> str:
    """Returns the character that looks most like a line between two points."""
    step = end - start
    if abs(step.real) < 0.01 or abs(step.imag) < 0.01:
        return "|" if abs(step.real) < 0.01 else "-"
    return "/" if step.real * step.imag < 0 else "\\"
