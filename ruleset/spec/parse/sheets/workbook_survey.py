"""Looks through a workbook's XML before the reader is given it.

The reader, python-calamine, makes room for every cell up to the furthest one, and copies a shared
string for each cell that uses it. So a file of a few kilobytes could take all the memory. The
survey measures those things first, as it streams through the XML. It also finds what the reader
reports as empty cells: errors such as `#REF!`, and formulas that were saved with no value.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat

from ruleset.spec.parse.sheets.grid import (
    MAX_CHARACTERS,
    MAX_COLUMNS,
    MAX_LINES,
    MAX_ROWS,
    column_number,
)

MAX_ELEMENTS = 500_000  # in all the parts that are read
MAX_AREA = MAX_ROWS * MAX_COLUMNS  # cells up to the furthest filled one
MAX_DEPTH = 100
UNSAVED = "#UNSAVED!"  # stands for a formula that was saved with no value
ADDRESS = re.compile(r"\$?([A-Za-z]{1,7})\$?([0-9]{1,10})")

Attributes = dict[str, str]
Place = tuple[int, int]  # a row and a column, which count from 0


class TooLarge(Exception):
    """Says which limit the workbook passes."""


@dataclass
class Tab:
    """What the survey found in one tab."""

    rows: int = 0  # up to the furthest filled cell
    columns: int = 0
    faults: dict[Place, str] = field(default_factory=dict)  # each error's text, or `UNSAVED`
    merged: list[tuple[Place, int]] = field(default_factory=list)  # each top cell, and the height


class Survey:
    """The survey of one workbook. Its counts run on from one part to the next."""

    def __init__(self) -> None:
        self.elements = 0
        self.characters = 0
        self.area = 0

    def walk(
        self,
        xml: bytes,
        start: Callable[[str, Attributes], object],
        end: Callable[[str], object] = len,
        text: Callable[[str], object] = len,
    ) -> None:
        """Streams through a part. The handlers get the names of elements without any prefix."""
        depth = 0

        def opened(name: str, attributes: Attributes) -> None:
            nonlocal depth
            depth += 1
            if depth > MAX_DEPTH:
                raise TooLarge(f"its XML is nested more than {MAX_DEPTH} levels deep")
            start(name.rpartition(":")[2], attributes)

        def closed(name: str) -> None:
            nonlocal depth
            depth -= 1
            end(name.rpartition(":")[2])

        def doctype(*_: object) -> None:
            raise ValueError("a workbook has no DOCTYPE")

        # Each element has one start tag, and at most one end tag.
        ends = xml.count(b"</")
        self.elements += max(xml.count(b"<") - ends, ends)
        if self.elements > MAX_ELEMENTS:
            raise TooLarge(f"it has more than {MAX_ELEMENTS:,} XML elements")
        if xml.count(b"=") > 4 * MAX_ELEMENTS or re.search(rb"<[^<>]{100000}", xml):
            raise TooLarge("its XML has too many attributes")
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = opened, closed
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, doctype
        parser.Parse(xml, True)

    def fill(self, tab: Tab, rows: int, columns: int, characters: int) -> None:
        """Counts a filled cell, which is `rows` down and `columns` across."""
        self.characters += characters
        if self.characters > 2 * MAX_CHARACTERS:
            raise TooLarge(f"its cells hold more than {MAX_CHARACTERS:,} characters")
        if rows > tab.rows or columns > tab.columns:
            self.area -= tab.rows * tab.columns
            tab.rows, tab.columns = max(rows, tab.rows), max(columns, tab.columns)
            self.area += tab.rows * tab.columns
            if tab.rows > MAX_LINES or tab.columns > MAX_COLUMNS or self.area > MAX_AREA:
                most = f"a list has at most {MAX_ROWS:,} rows and {MAX_COLUMNS} columns"
                raise TooLarge(f"row {rows:,} has a filled cell in column {columns:,}, and {most}")

    def shared_strings(self, xml: bytes) -> list[int]:
        """Returns the length of each of an .xlsx file's shared strings."""
        lengths: list[int] = []

        def start(name: str, attributes: Attributes) -> None:
            if name == "si":
                lengths.append(0)
            elif name == "sst" and int(attributes.get("uniqueCount", 0)) > MAX_ELEMENTS:
                raise TooLarge(f"it has more than {MAX_ELEMENTS:,} different texts")

        def text(words: str) -> None:
            if lengths:
                lengths[-1] += len(words)

        self.walk(xml, start, text=text)
        return lengths

    def xlsx_tab(self, xml: bytes, strings: list[int]) -> Tab:
        walker = _XlsxWalker(self, strings)
        self.walk(xml, walker.start, walker.end, walker.text)
        return walker.tab

    def ods_tabs(self, xml: bytes) -> dict[str, Tab]:
        """Surveys every tab, since the reader loads them all at once."""
        walker = _OdsWalker(self)
        self.walk(xml, walker.start, walker.end, walker.text)
        return walker.tabs


def _place(address: str) -> Place:
    if not (found := ADDRESS.fullmatch(address)):
        raise ValueError(f"{address} is not a cell")
    return int(found[2]) - 1, column_number(found[1])


class _XlsxWalker:
    def __init__(self, survey: Survey, strings: list[int]) -> None:
        self.survey, self.strings, self.tab = survey, strings, Tab()
        self.longest = max(strings, default=0)
        self.row = self.column = -1
        self.at: Place = (0, 0)
        self.type = self.value = ""
        self.is_formula = self.has_value = self.in_value = False

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "c":
            address = attributes.get("r")
            self.at = _place(address) if address else (self.row, self.column + 1)
            self.column, self.type, self.value = self.at[1], attributes.get("t", "n"), ""
            self.is_formula = self.has_value = False
        elif name in ("v", "is"):
            self.has_value = self.in_value = True
        elif name == "f":
            self.is_formula = True
        elif name == "row":
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
        elif name == "mergeCell":
            first, _, last = attributes.get("ref", "").partition(":")
            top = _place(first)
            self.tab.merged.append((top, _place(last or first)[0] - top[0] + 1))

    def text(self, words: str) -> None:
        if self.in_value:
            self.value += words

    def end(self, name: str) -> None:
        if name in ("v", "is"):
            self.in_value = False
        elif name == "c" and (self.has_value or self.is_formula):
            length = len(self.value)
            if self.type == "s":
                index = int(self.value) if self.value.isdecimal() else -1
                length = self.strings[index] if 0 <= index < len(self.strings) else self.longest
            elif self.type == "e":
                self.tab.faults[self.at] = self.value
            # A formula that gives an empty text has the type `str`.
            elif self.is_formula and not (self.value or self.has_value and self.type == "str"):
                self.tab.faults[self.at] = UNSAVED
            self.survey.fill(self.tab, self.at[0] + 1, self.at[1] + 1, length + 1)


class _OdsWalker:
    CELLS = ("table-cell", "covered-table-cell")

    def __init__(self, survey: Survey) -> None:
        self.survey, self.tab = survey, Tab()
        self.tabs: dict[str, Tab] = {}
        self.row = self.column = self.length = 0
        self.down = 1  # how many rows the current row stands for
        self.cell: Attributes = {}
        self.words = ""
        self.has_text = False

    def start(self, name: str, attributes: Attributes) -> None:
        if name in self.CELLS:
            self.cell, self.length, self.words = attributes, 0, ""
            self.has_text = False
        elif name == "p":
            self.has_text = True
        elif name == "s":
            self.length += _count(attributes, "text:c")
        elif name == "table-row":
            self.column, self.down = 0, _count(attributes, "table:number-rows-repeated")
        elif name == "table":
            self.row, self.tab = 0, Tab()
            self.tabs[attributes.get("table:name", "")] = self.tab

    def text(self, words: str) -> None:
        self.length += len(words)
        self.words = self.words or words.strip()[:20]

    def end(self, name: str) -> None:
        if name == "table-row":
            self.row += self.down
        elif name in self.CELLS:
            cell, across = self.cell, _count(self.cell, "table:number-columns-repeated")
            self.column += across
            if any(key.startswith("office:") or key == "table:formula" for key in cell):
                size = (self.length + sum(map(len, cell.values())) // 8 + 1) * across * self.down
                self.survey.fill(self.tab, self.row + self.down, self.column, size)
                self._note(cell, range(self.column - across, self.column))

    def _note(self, cell: Attributes, columns: range) -> None:
        fault = ""
        if cell.get("calcext:value-type") == "error":
            fault = self.words if self.words.startswith("#") else "#ERROR!"
        elif "table:formula" in cell and not any(key.startswith("office:") for key in cell):
            # A formula that gives an empty text has no value either, but it has a paragraph.
            fault = "" if self.has_text else UNSAVED
        for row in range(self.row, self.row + self.down) if fault else ():
            self.tab.faults.update({(row, column): fault for column in columns})
        if (height := _count(cell, "table:number-rows-spanned")) > 1:
            self.tab.merged.append(((self.row, columns[0]), height))


def _count(attributes: Attributes, key: str) -> int:
    return max(1, int(attributes.get(key, 1)))
