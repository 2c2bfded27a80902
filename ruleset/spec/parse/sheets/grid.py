"""Splits CSV text into rows of cells, each of which knows its place in the file and the sheet."""

import csv
import io
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from typing import NamedTuple

from ruleset.diagnostics import Cell, Diagnostic, SpecError
from ruleset.diagnostics.codes import Code
from ruleset.spec.text.source import CELL, LINE_BREAK, Source, Text

MAX_ROWS = 4096  # items in one list
MAX_LINES = 20_000  # filled rows in one sheet, whether or not they are items
MAX_COLUMNS = 256
MAX_CELLS = 500_000  # filled cells in one sheet
MAX_CHARACTERS = 2_000_000
DELIMITERS = ",;\t|"
TAB_MARK = "␞"  # begins the last line of a tab's text, which holds the tab's name


class Row(NamedTuple):
    number: int  # as a spreadsheet counts, from 1
    cells: dict[int, Text]  # the filled ones, by their columns, which count from 0
    width: int  # how many cells it has, filled or not

    @property
    def first(self) -> Text:
        return next(iter(self.cells.values()))


def tab_text(tab: str, rows: Iterable[list[str]]) -> str:
    """Writes a tab as CSV, with one line for each row so that a line's number is its row's."""

    def written(cell: str) -> str:
        cell = cell.replace("\n", LINE_BREAK)
        return '"' + cell.replace('"', '""') + '"' if re.search(f'[,"{LINE_BREAK}]', cell) else cell

    lines = (",".join(map(written, row)) if any(row) else "" for row in rows)
    return "\n".join([*lines, TAB_MARK + tab])


class Grid(Source):
    """A sheet's text. A diagnostic in it says which cell it is about."""

    def __init__(self, source: Source, delimiter: str = ",") -> None:
        body, _, last = source.text.rpartition("\n")
        self.is_tab = last.startswith(TAB_MARK)
        self.tab = last[1:] if self.is_tab else ""
        super().__init__(source.name, body if self.is_tab else source.text)
        self.file, self.delimiter = source.file, delimiter
        self.code_columns: set[int] = set()
        self._starts: list[int] = []
        self._places: list[tuple[int, int]] = []  # the row and the column at each of `_starts`

    @classmethod
    def readings(cls, source: Source) -> list["Grid"]:
        """Returns the sheet as it would be with each delimiter that it may have."""
        first = cls(source)
        others = (one for one in DELIMITERS[1:] if not first.is_tab and one in source.text)
        return [first, *(cls(source, delimiter) for delimiter in others)]

    def cell_at(self, offset: int) -> Cell | None:
        if not (index := bisect_right(self._starts, offset)):
            return None
        row, column = self._places[index - 1]
        return Cell(self.tab, row, column + 1, column in self.code_columns)

    def diagnostic(self, start: int, end: int, code: str, message: str) -> Diagnostic:
        cell = self.cell_at(start)
        # A line and a column are of no use in a workbook, so its messages begin with the cell.
        message = f"{cell}: {message}" if cell and self.is_tab and message else message
        return super().diagnostic(start, end, code, message)._replace(cell=cell)

    def rows(self) -> Iterator[Row]:
        """Yields the filled rows. The `csv` module gives no places, so each cell is found again."""
        self._starts, self._places = [], []
        for record in self._records():
            if (row := self._row(*record)).cells:
                yield row

    def first_rows(self, most: int) -> list[Row]:
        """Returns the first filled rows, as far as they can be read with this delimiter.

        With the wrong delimiter, good quotes look misplaced, so that is no error here.
        """
        rows: list[Row] = []
        with suppress(SpecError):
            rows.extend(islice(self.rows(), most))
        return rows

    def all_rows(self) -> list[Row]:
        """Returns the filled rows, after a quick count that refuses a sheet which is too large."""
        cells = 0
        for rows, (_, values, line, _) in enumerate(self._records(), 1):
            if rows > MAX_LINES or (cells := cells + sum(map(bool, values))) > MAX_CELLS:
                message = f"a list has at most {MAX_ROWS:,} rows and {MAX_CELLS:,} filled cells"
                raise self.error(self.line_starts[line], Code.LIMIT, message)
        return list(self.rows())

    def _records(self) -> Iterator[tuple[int, list[str], int, bool]]:
        """Yields each filled row's number, cells and first line, and whether it may use quotes."""
        lines = io.StringIO(self.text.rstrip("\n"), newline="\n")
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        values: list[str] = []
        for number in count(1):
            line, width = reader.line_num, len(values)
            try:
                values, has_quoting = next(reader), True
            except StopIteration:
                return
            except csv.Error as error:
                # Some programs never quote between tabs, so a cell may begin with a quotation.
                values = [cell.lstrip(" ") for cell in self.line(line + 1).split("\t")]
                has_quoting, is_one_line = False, reader.line_num == line + 1
                if not (self.delimiter == "\t" and is_one_line and len(values) == width):
                    raise self.error(self.line_starts[line], Code.CSV, _cause(error)) from None
            if any(values):
                yield number, values, line, has_quoting

    def _row(self, number: int, values: list[str], line: int, has_quoting: bool) -> Row:
        text, at, cells = self.text, self.line_starts[line], {}
        if any(values[MAX_COLUMNS:]):
            raise self.error(at, Code.LIMIT, f"a list has at most {MAX_COLUMNS} columns")
        for column, value in enumerate(values[:MAX_COLUMNS]):
            while text[at : at + 1] == " ":
                at += 1
            quoted = has_quoting and text[at : at + 1] == '"'
            length = len(value) + (2 + value.count('"')) * quoted
            value = value.replace(LINE_BREAK, "\n") if self.is_tab else value
            if words := value.strip():
                start = at + quoted + len(value) - len(value.lstrip())
                end = start + len(words) + value.count('"') * quoted
                cells[column] = Text.at(words, self, start, end, CELL if quoted else "")
                self._starts.append(at)
                self._places.append((number, column))
            at += length + 1
        return Row(number, cells, min(len(values), MAX_COLUMNS))


def _cause(error: csv.Error) -> str:
    if "field limit" in str(error):
        return "a cell in this row is too long, or a quote is not closed"
    return 'a quote in this row is not closed, or text follows it; write `""` for a quote'


def part(cell: Text, start: int, end: int) -> Text:
    """Returns a stretch of a cell, with its own place."""
    if '"' not in cell and isinstance(cell.source, Grid):
        return Text.at(cell[start:end], cell.source, cell.start + start, cell.start + end)
    return Text.at(cell[start:end], cell.source, *cell.locate(start, end))


def column_number(letters: str) -> int:
    """Turns a column's letters into its number, counting `A` as 0."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1
