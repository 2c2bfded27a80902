"""One report about a spec: its place, its cause, and perhaps a remedy."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ruleset.diagnostics.text import literal

EXCERPT_WIDTH = 160  # characters shown on each side of the start of the underline


class Region(NamedTuple):
    """A stretch of a file. Lines and columns count from 1, and a column is one code point.

    The end is just after the last character, so an empty region ends where it starts.
    """

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


class Edit(NamedTuple):
    """A suggested change: write `replacement` in place of the text in `region`."""

    region: Region
    replacement: str


class Related(NamedTuple):
    """Another place that explains a diagnostic, such as the first definition of a name."""

    region: Region
    message: str


class Cell(NamedTuple):
    """A cell of a spreadsheet. Rows and columns count from 1, and a CSV file's `tab` is empty."""

    tab: str
    row: int
    column: int
    holds_code: bool = False

    @property
    def letters(self) -> str:
        high, low = divmod(self.column - 1, 26)
        return (chr(ord("A") + high - 1) if high else "") + chr(ord("A") + low)

    @property
    def address(self) -> str:
        return f"{self.letters}{self.row}"

    def __str__(self) -> str:
        return f"{self.tab}!{self.address}" if self.tab else self.address


class Diagnostic(NamedTuple):
    """An error, a warning or a note. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    code: str  # a `Code`
    message: str
    severity: str = "error"  # or "warning" or "note"
    source: str = ""  # the text of the line
    width: int = 1  # how many characters of that line are underlined
    replay: str = ""  # the path of a saved game that shows the fault
    end: tuple[int, int] | None = None  # line and column, if the fault goes on past this line
    edit: Edit | None = None
    related: tuple[Related, ...] = ()
    cell: Cell | None = None  # if the file is a spreadsheet

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    @property
    def region(self) -> Region:
        """All the text that is at fault, which may run over several lines."""
        end = self.end or (self.line, self.column + self.width)
        return Region(self.file, self.line, self.column, *end)

    @property
    def key(self) -> tuple[str, int, int, str]:
        """Two diagnostics with the same key report the same mistake."""
        return self.file, self.line, self.column, self.code

    @property
    def culprit(self) -> str:
        """The text that is underlined."""
        return self.source[self.column - 1 :][: self.width]

    def adding(self, words: str) -> "Diagnostic":
        """Returns a copy whose message ends with these words."""
        return self._replace(message=self.message + words)

    def relating(self, region: Region, message: str) -> "Diagnostic":
        """Returns a copy that also points at another place."""
        return self._replace(related=(*self.related, Related(region, message)))

    def replacing(self, old: str, new: str) -> "Diagnostic":
        """Returns a copy that suggests writing `new` in place of `old` in the underlined text.

        The underline may take in more than the word, such as its quotes. If the word is not
        there at all, as when it was put together from a template, no edit is suggested.
        """
        found = re.search(rf"(?<!\w){re.escape(old)}(?!\w)", self.culprit) if old else None
        if not found or self.cell and self.cell.tab:  # A workbook is not edited as text.
            return self
        start, end = self.column + found.start(), self.column + found.end()
        return self._replace(edit=Edit(Region(self.file, self.line, start, self.line, end), new))

    def __str__(self) -> str:
        head = literal(f"{self.place}: {self.severity}[{self.code}] {self.message}")
        if not self.source.strip():
            return head
        start = self.column - 1
        before = literal(self.source[max(0, start - EXCERPT_WIDTH) : start].lstrip())
        rest = self.source[start : start + EXCERPT_WIDTH]
        underline = "^" * max(1, len(literal(rest[: self.width])))
        return f"{head}\n    {before}{literal(rest)}\n    {' ' * len(before)}{underline}"


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Sorts diagnostics by place, and keeps only the first report of each mistake."""
    unique = {found.key: found for found in reversed(list(diagnostics))}
    return [unique[key] for key in sorted(unique)]
