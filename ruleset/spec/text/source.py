"""Text that remembers where in a file it was written."""

import re
from array import array
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ruleset.diagnostics import Diagnostic, Region, SpecError
from ruleset.diagnostics.codes import Code
from ruleset.spec.text.names import fold

CELL = "csv"  # the style of a quoted cell of a CSV file, whose place leaves out the quotes
LINE_BREAK = "␤"  # stands for a line break in a cell, in the text of a workbook's tab
# One character of a scalar's value, as each style writes it.
UNITS = {
    CELL: re.compile(rf'""|[^\s{LINE_BREAK}]'),
    '"': re.compile(r"\\(?:x..|u[dD][89abAB]..\\u....|u....|U........|.)|\S", re.DOTALL),
    "'": re.compile(r"''|\S"),
    "": re.compile(r"\S"),
}
ESCAPED_BLANK = re.compile(r"\\(?:[ \ntnvfrN_LP]|(?:x|u00|U000000)(?:0[9a-dA-D]|20|[aA]0|85))")
ANCHOR = re.compile(r"(?:&\S+\s+)?")


class Source:
    """The text of one file."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.file = name  # its path on disk, which differs if the name has a git revision in it
        self.text = text

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line(self, number: int) -> str:
        """Returns the text of a line, which is empty if there is no such line."""
        starts = self.line_starts
        if not 1 <= number <= len(starts):
            return ""
        return self.text[starts[number - 1] : starts[number] - 1 if number < len(starts) else None]

    def position(self, offset: int) -> tuple[int, int]:
        """Returns the line and the column of an offset in the text."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def region(self, start: int, end: int) -> Region:
        """The region leaves out any blanks at its end, such as the last line break of a block."""
        while end > start + 1 and self.text[end - 1 : end].isspace():
            end -= 1
        return Region(self.name, *self.position(start), *self.position(max(start, end)))

    def diagnostic(self, start: int, end: int, code: str, message: str) -> Diagnostic:
        _, line, column, end_line, end_column = self.region(start, end)
        excerpt = self.line(line)
        width = max(1, min(end - start, len(excerpt) - column + 1))
        goes_on = (end_line, end_column) if end_line > line else None
        return Diagnostic(
            self.name, line, column, code, message, "error", excerpt, width, end=goes_on
        )

    def error(self, start: int, code: str, message: str) -> SpecError:
        return SpecError([self.diagnostic(start, start, code, message)])


class Placed:
    """A part of a YAML file, from `start` to `end` of its source."""

    source: Source
    start: int
    end: int

    def put(self, source: Source, start: int, end: int) -> None:
        self.source, self.start, self.end = source, start, end

    @property
    def region(self) -> Region:
        return self.source.region(self.start, self.end)

    def duplicate(self, first: "Placed | Span", message: str) -> SpecError:
        """Makes the error for a name that is given here for the second time."""
        return _duplicate(self, first, message)

    def diagnostic(self, code: str, message: str) -> Diagnostic:
        return self.source.diagnostic(self.start, self.end, code, message)

    def error(self, code: str, message: str) -> SpecError:
        return SpecError([self.diagnostic(code, message)])

    def warning(self, code: str, message: str) -> Diagnostic:
        return self.diagnostic(code, message)._replace(severity="warning")


class Text(str, Placed):
    """A scalar exactly as typed. YAML's guesses at numbers, dates and booleans never apply."""

    style = ""  # how it is written: plain, a quote, `|`, `>` or `CELL`

    @classmethod
    def at(cls, value: str, source: Source, start: int, end: int, style: str = "") -> "Text":
        text = cls(value)
        text.put(source, start, end)
        text.style = style
        return text

    @classmethod
    def alone(cls, value: str, name: str) -> "Text":
        """Makes text that comes from no file, such as an expression passed to `eval`."""
        return cls.at(value, Source(name, value), 0, len(value))

    def renamed(self, value: str) -> "Text":
        """Returns another value with the same place, so that its mistakes are reported here."""
        return Text.at(value, self.source, self.start, self.end, self.style)

    @cached_property
    def _offsets(self) -> "tuple[array[int], array[int]]":
        """Where each non-blank character is in the value, and its start and end in the source.

        Folding and indentation change only blanks, so the two arrays pair up. The second has two
        numbers for each character. Lists would take too much memory for a very long value.
        """
        text = self.source.text
        anchor = ANCHOR.match(text, self.start)
        start = anchor.end() if anchor else self.start
        if self.style in ("|", ">"):
            start = text.find("\n", start) + 1 or self.end
        elif self.style and self.style != CELL:
            start += 1
        units = UNITS.get(self.style, UNITS[""]).finditer(text, start, self.end)
        spans = (unit.span() for unit in units if not ESCAPED_BLANK.fullmatch(unit[0]))
        inside = array("i", (unit.start() for unit in UNITS[""].finditer(self)))
        return inside, array("i", chain.from_iterable(spans))

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Returns the start and end of the stretch of the source that holds `self[start:end]`."""
        inside, written = self._offsets
        count = min(len(inside), len(written) // 2)
        if not count:
            return self.start, self.end
        first, last = bisect_left(inside, start), min(bisect_left(inside, end), count)
        if first >= count or (first == last and first and start < inside[first]):
            after = written[2 * min(first, count) - 1]
            return after, after
        return written[2 * first], written[2 * max(first, last - 1) + 1]

    @property
    def span(self) -> "Span":
        return Span(self, 0, len(self))

    @property
    def words(self) -> str:
        return self.span.words

    @property
    def word(self) -> str:
        return self.span.word


class Span(NamedTuple):
    """A stretch of a scalar's value."""

    text: Text
    start: int
    end: int

    @property
    def whole(self) -> str:
        return self.text[self.start : self.end]

    @property
    def words(self) -> str:
        """The text on one line and cut short, for quoting in a message."""
        words = " ".join(self.text[self.start : min(self.end, self.start + 400)].split())
        return words if len(words) <= 100 else words[:99] + "…"

    @property
    def word(self) -> str:
        """A name or an operator, in the form in which it is compared."""
        return fold(" ".join(self.whole.split()))

    @property
    def region(self) -> Region:
        return self.text.source.region(*self.text.locate(self.start, self.end))

    def duplicate(self, first: "Placed | Span", message: str) -> SpecError:
        """Makes the error for a name that is given here for the second time."""
        return _duplicate(self, first, message)

    def diagnostic(self, code: str, message: str) -> Diagnostic:
        return self.text.source.diagnostic(*self.text.locate(self.start, self.end), code, message)

    def error(self, code: str, message: str) -> SpecError:
        return SpecError([self.diagnostic(code, message)])

    def warning(self, code: str, message: str) -> Diagnostic:
        return self.diagnostic(code, message)._replace(severity="warning")


def _duplicate(second: Placed | Span, first: Placed | Span, message: str) -> SpecError:
    found = second.diagnostic(Code.DUPLICATE, message)
    return SpecError([found.relating(first.region, "it is first given here")])
