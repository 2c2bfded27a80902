"""Text that remembers where in a file it was written."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

from ruleset.diagnostics import Diagnostic, SpecError

CELL = "csv"  # the style of a quoted cell of a CSV file, whose place leaves out the quotes
# One character of a scalar's value, as each style writes it.
UNITS = {
    CELL: re.compile(r'""|\S'),
    '"': re.compile(r"\\(?:x..|u[dD][89abAB]..\\u....|u....|U........|.)|\S", re.DOTALL),
    "'": re.compile(r"''|\S"),
    "": re.compile(r"\S"),
}
ESCAPED_BLANK = re.compile(r"\\(?:[ \ntnvfrN_LP]|(?:x|u00|U000000)(?:0[9a-dA-D]|20|[aA]0|85))")
PROPERTIES = re.compile(r"(?:&\S+\s+)?")


class Source:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.file = name  # where it is now, if the name has a revision in it
        self.text = text

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line(self, number: int) -> str:
        """Empty if there is no such line."""
        starts = self.line_starts
        if not 1 <= number <= len(starts):
            return ""
        return self.text[starts[number - 1] : starts[number] - 1 if number < len(starts) else None]

    def diagnostic(self, start: int, end: int, code: str, message: str) -> Diagnostic:
        line = bisect_right(self.line_starts, start)
        first, excerpt = self.line_starts[line - 1], self.line(line)
        width = max(1, min(end, first + len(excerpt)) - start)
        return Diagnostic(
            self.name, line, start - first + 1, code, message, "error", excerpt, width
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

    def diagnostic(self, code: str, message: str) -> Diagnostic:
        return self.source.diagnostic(self.start, self.end, code, message)

    def error(self, code: str, message: str) -> SpecError:
        return SpecError([self.diagnostic(code, message)])

    def warning(self, code: str, message: str) -> Diagnostic:
        return self.diagnostic(code, message)._replace(severity="warning")


class Text(str, Placed):
    """A scalar exactly as typed. YAML's guesses at numbers, dates and booleans never apply."""

    style = ""

    @classmethod
    def at(cls, value: str, source: Source, start: int, end: int, style: str = "") -> "Text":
        text = cls(value)
        text.put(source, start, end)
        text.style = style
        return text

    @classmethod
    def alone(cls, value: str, name: str) -> "Text":
        """Text that comes from no file, such as an expression passed to `eval`."""
        return cls.at(value, Source(name, value), 0, len(value))

    def renamed(self, value: str) -> "Text":
        """Other text that is blamed on the same place."""
        return Text.at(value, self.source, self.start, self.end, self.style)

    @cached_property
    def _offsets(self) -> tuple[list[int], list[int]]:
        """Where the non-blank characters are, in the value and in the source.

        Folding and indentation change only blanks, so the two lists pair up.
        """
        text = self.source.text
        properties = PROPERTIES.match(text, self.start)
        start = properties.end() if properties else self.start
        if self.style in ("|", ">"):
            start = text.find("\n", start) + 1 or self.end
        elif self.style and self.style != CELL:
            start += 1
        units = UNITS.get(self.style, UNITS[""]).finditer(text, start, self.end)
        written = [unit.start() for unit in units if not ESCAPED_BLANK.fullmatch(unit[0])]
        return [unit.start() for unit in UNITS[""].finditer(self)], written

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the source that holds `self[start:end]`."""
        inside, written = self._offsets
        count = min(len(inside), len(written))
        if not count:
            return self.start, self.end
        first, last = bisect_left(inside, start), min(bisect_left(inside, end), count)
        if first >= count or (first == last and first and start < inside[first]):
            after = written[min(first, count) - 1] + 1
            return after, after
        return written[first], written[max(first, last - 1)] + 1

    @property
    def span(self) -> "Span":
        return Span(self, 0, len(self))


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
        """What it says, on one line and cut short, for quoting in a message."""
        words = " ".join(self.text[self.start : min(self.end, self.start + 400)].split())
        return words if len(words) <= 100 else words[:99] + "…"

    def diagnostic(self, code: str, message: str) -> Diagnostic:
        return self.text.source.diagnostic(*self.text.locate(self.start, self.end), code, message)

    def error(self, code: str, message: str) -> SpecError:
        return SpecError([self.diagnostic(code, message)])

    def warning(self, code: str, message: str) -> Diagnostic:
        return self.diagnostic(code, message)._replace(severity="warning")
