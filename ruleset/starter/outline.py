"""Guesses at a sheet's outline: its header, its column of names, and the rows that are no cards."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from statistics import median_high
from typing import NamedTuple

from ruleset.diagnostics import Cell
from ruleset.diagnostics.codes import Code
from ruleset.spec.parse.sheets import cells
from ruleset.spec.parse.sheets.entries import is_blank, is_remark, is_totals
from ruleset.spec.parse.sheets.grid import Grid, Row
from ruleset.spec.parse.sheets.headers import BY_LETTER, NO_HEADER, TITLE_ROWS, heading
from ruleset.spec.parse.sheets.workbook_survey import UNSAVED
from ruleset.spec.text.ids import loose
from ruleset.spec.text.source import Source, Text
from ruleset.starter import vocabulary

NUMERIC = re.compile(r"[-+$€£(]?\d[\d.,/:%+) -]*")
DECORATED = re.compile(r"[-=*_~`\[]{2}.*|.*:")
SUMMARIES = ("average", "averages", "avg", "mean", "median")


class Label(NamedTuple):
    """Identifies a column across sections and tabs."""

    written: str  # as `columns` gives it: the heading, or `column D`
    title: str  # the heading, which is empty if there is none

    @property
    def key(self) -> str:
        """The heading as a name, in which `Mana Cost` and `manaCost` are both `mana_cost`."""
        return loose(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", self.title))

    @property
    def words(self) -> set[str]:
        return set(self.key.split("_"))


class Line(NamedTuple):
    """A row under a header."""

    row: Row
    cells: dict[Label, Text]  # without those that are only a dash


@dataclass
class Table:
    """One CSV file or tab."""

    header: Row
    titles: list[Row]
    rows: list[Row]
    subheadings: Row = NO_HEADER
    is_tab: bool = False

    @property
    def headings(self) -> set[str]:
        return set(map(heading, self.header.cells.values()))

    @property
    def has_name_heading(self) -> bool:
        return any(loose(cell) in vocabulary.NAMES for cell in self.header.cells.values())

    def is_like(self, other: "Table") -> bool:
        """Whether two tabs are parts of one list, since they have much the same headings."""
        if self.subheadings.cells or other.subheadings.cells or not self.rows:
            return False
        shared = self.headings & other.headings
        named = any(loose(one) in vocabulary.NAMES for one in shared)
        most = len(shared) > 1 and len(shared) >= 0.6 * len(self.headings)
        return bool(shared) and self.headings == other.headings or named and most


@dataclass
class Outline:
    """All the tables of a file, as one list of cards."""

    labels: list[Label] = field(default_factory=list)
    name: Label | None = None
    cards: list[Line] = field(default_factory=list)
    skip: list[str] = field(default_factory=list)
    ragged: bool = False


def table_of(source: Source) -> Table:
    grid = max(Grid.readings(source), key=_regularity)
    rows = grid.all_rows()
    if not rows:
        raise grid.error(0, Code.CSV, "the sheet is empty")
    at = _header_index(rows)
    if _is_data(rows[at], rows[at + 1 :]):
        return Table(NO_HEADER, [], rows, is_tab=grid.is_tab)
    table = Table(rows[at], rows[:at], rows[at + 1 :], is_tab=grid.is_tab)
    if table.rows and _are_subheadings(table.rows[0], table.header):
        table.subheadings = table.rows.pop(0)
    return table


def _regularity(grid: Grid) -> tuple[bool, int, int]:
    """The right delimiter gives headings that are known, and many rows of one width."""
    rows = grid.first_rows(TITLE_ROWS)
    widths = Counter(row.width for row in rows if row.width > 1)
    count, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
    return any(map(_known, rows[:10])), count, width


def _known(row: Row) -> int:
    """Counts the cells that are usual headings."""
    return sum(len(cell) < 30 and loose(cell) in vocabulary.KNOWN for cell in row.cells.values())


def _heads_names(cell: str) -> bool:
    """Whether a cell is a usual heading for the cards' names or ids."""
    return loose(cell) in (*vocabulary.NAMES, "id")


def _usual_fill(rows: list[Row]) -> int:
    return median_high([len(row.cells) for row in rows if not is_blank(row)] or [1])


def _header_index(rows: list[Row]) -> int:
    """The header is the first row that is about as full as a card's, or a better one soon after."""
    usual, early = _usual_fill(rows), rows[:TITLE_ROWS]
    least = min(usual, max(2, 0.6 * usual))
    # A row such as `Designer:,…` is part of the title, if any other row will do.
    full = [n for n, row in enumerate(early) if len(row.cells) >= least or _known(row) > 1]
    full = [n for n in full if not _is_caption(early[n])] or full
    first = full[0] if full else 0

    def merit(index: int) -> tuple[bool, int]:
        row = early[index]
        words = all(not NUMERIC.fullmatch(cell) for cell in row.cells.values())
        named = any(map(_heads_names, row.cells.values()))
        is_header = named and words and (_known(row) > 1 or len(row.cells) >= usual)
        return is_header, len(row.cells) if is_header else 0

    # A later header may only begin another section, so it wins only over a row that is no header.
    if merit(first)[0]:
        following = first + 1 < len(early) and merit(first + 1) > merit(first)
        return first + following
    if _known(early[first]) > 1 and len(early[first].cells) >= usual:
        return first
    return next((index for index in full if merit(index)[0]), first)


def _is_caption(row: Row) -> bool:
    first, *others = row.cells.values()
    return first.endswith(":") and not any(cell.endswith(":") for cell in others)


def _is_data(row: Row, below: list[Row]) -> bool:
    """Whether the likeliest header is really a card, since it is like the rows below it."""
    if any(map(_heads_names, row.cells.values())):
        return False
    alike, unlike = 0, 0
    for column, cell in row.cells.items():
        others = [one.cells[column] for one in below[:200] if column in one.cells]
        if others and sum(bool(NUMERIC.fullmatch(one)) for one in others) > 0.8 * len(others):
            alike, unlike = (alike + 1, unlike) if NUMERIC.fullmatch(cell) else (alike, unlike + 1)
        elif others.count(cell) and not any(one.cells == row.cells for one in below):
            alike += 1
    return not unlike and (alike > _known(row) or len(row.cells) == 1 and not _known(row))


def _are_subheadings(row: Row, header: Row) -> bool:
    """Whether a row heads the parts of a wider heading, as `Wood` and `Stone` do under `Cost`."""
    words = all(len(cell) < 30 and not NUMERIC.fullmatch(cell) for cell in row.cells.values())
    under_blanks = any(column not in header.cells for column in row.cells)
    return words and under_blanks and len(row.cells) > 1 and min(row.cells) > min(header.cells)


def outline_of(tables: list[Table]) -> Outline:
    outline, sections = Outline(), []
    known: dict[str, Label] = {}
    for table in tables:
        if table.subheadings.cells:
            outline.skip.append(table.subheadings.first)
        for header, body in _sections(table):
            labels = {
                column: known.setdefault(heading(label.written), label)
                for column, label in _labels(header, table.subheadings, body).items()
            }
            sections.append([_line(row, labels) for row in body if not is_blank(row)])
            is_short = (row.width < header.width and len(row.cells) > 1 for row in body)
            outline.ragged |= not table.is_tab and any(is_short)
    outline.labels = list(known.values())
    outline.name = _name_column(outline.labels, [line for lines in sections for line in lines])
    for lines in sections:
        _sort_rows(outline, lines)
    outline.skip = list(dict.fromkeys(" ".join(text.split()) for text in outline.skip))
    if not all(table.is_tab for table in tables):
        outline.ragged |= any(line.row.width < tables[0].header.width for line in outline.cards)
    return outline


def _line(row: Row, labels: dict[int, Label]) -> Line:
    filled = ((column, cell) for column, cell in row.cells.items() if not cells.is_empty(cell))
    return Line(row, {labels[column]: cell for column, cell in filled if column in labels})


def _sections(table: Table) -> list[tuple[Row, list[Row]]]:
    """Splits the rows wherever the header comes again, perhaps with other columns."""
    sections: list[tuple[Row, list[Row]]] = [(table.header, [])]
    names = set(filter(_heads_names, table.headings))
    for row in table.rows:
        written = {heading(cell) for cell in row.cells.values() if len(cell) < 100}
        is_same = written == table.headings and len(written) == len(row.cells)
        is_alike = written & names and (len(written & table.headings) > 1 or _known(row) > 1)
        if is_same or is_alike and not any(map(str.isdecimal, written - table.headings)):
            sections.append((row, []))
        elif row.cells != table.header.cells:
            sections[-1][1].append(row)
    return sections


def _labels(header: Row, subheadings: Row, body: list[Row]) -> dict[int, Label]:
    """A column goes by its heading, or by its letter if that is missing or is not its alone."""
    labels, seen = {}, set()
    filled = {
        column for row in body if len(row.cells) > 1 or not header.cells for column in row.cells
    }
    filled |= {column for row in body for column in row.cells if column >= header.width}
    for column in sorted({*header.cells, *filled}):
        title = " ".join(header.cells.get(column, "").split())
        is_usable = title and heading(title) not in seen and not BY_LETTER.fullmatch(title)
        seen.add(heading(title))
        written = title if is_usable and len(title) < 100 else f"column {_letters(column)}"
        labels[column] = Label(written, " ".join(subheadings.cells.get(column, title).split()))
    return labels


def _letters(column: int) -> str:
    return Cell("", 1, column + 1).letters


def _name_column(labels: list[Label], lines: list[Line]) -> Label | None:
    def values(label: Label) -> list[Text]:
        return [line.cells[label] for line in lines if label in line.cells]

    def variety(label: Label) -> float:
        """The share of the rows that have a different short text here."""
        texts = {cell for cell in values(label) if len(cell) < 60 and not NUMERIC.fullmatch(cell)}
        return len(texts) / max(1, len(lines))

    filled = [label for label in labels if len(values(label)) >= 0.3 * len(lines) and values(label)]
    by_title = {label.key: label for label in reversed(filled)}
    for word in vocabulary.NAMES:
        # `Card` may head the cards' numbers or types, with their names in another column.
        if word in by_title and (word == "name" or variety(by_title[word]) >= 0.3):
            return by_title[word]
    for label in filled:
        if label.words & {"name", "title"} and label.words.isdisjoint(vocabulary.NOT_NAMES):
            return label
    others = (*vocabulary.CATEGORIES, *vocabulary.PROSE, *vocabulary.COSTS)
    likely = [one for one in filled if variety(one) >= 0.6 and one.words.isdisjoint(others)]
    # Codes such as `A-01` are names only if nothing else is.
    wordy = (one for one in likely if sum(c[-1].isdigit() for c in values(one)) < len(lines) / 2)
    return next(wordy, likely[0] if likely else None)


def _sort_rows(outline: Outline, lines: list[Line]) -> None:
    """Adds each row of a section to the cards, or to those that the spec will skip."""
    rows = [line.row for line in lines]
    usual, titles = _usual_fill(rows), _titles(lines)
    for index, line in enumerate(lines):
        row, name = line.row, line.cells.get(outline.name) if outline.name else None
        label = name or row.first
        if is_remark(row.cells.get(0, "")) and (len(row.cells) == 1 or label is row.first):
            continue
        is_summary = loose(label) in SUMMARIES and all(
            cell is label or NUMERIC.fullmatch(cell) for cell in line.cells.values()
        )
        is_broken = name and name != UNSAVED and cells.fault_in(name)
        has_little = len(line.cells) <= usual / 2 or not any(map(_says_much, line.cells.values()))
        is_stray = outline.name and not name and (has_little or _is_after_gap(rows, index))
        is_other = is_stray or is_summary or is_broken or index in titles
        if is_other or is_totals(label, row, islice(rows, index)):
            outline.skip.append(label)
        else:
            outline.cards.append(line)


def _says_much(cell: str) -> bool:
    return cell != "0" and cells.tick(cell) != "false" and not cells.fault_in(cell)


def _is_after_gap(rows: list[Row], index: int) -> bool:
    return index > 0 and rows[index].number > rows[index - 1].number + 1


def _titles(lines: list[Line]) -> set[int]:
    """Finds the rows of one cell that are titles or footnotes, and not cards with only a name."""
    rows = [line.row for line in lines]
    fuller = [row for row in rows if len(row.cells) > 1]
    if not fuller:
        return set()
    named = {str(cell) for row in fuller for cell in list(row.cells.values())[1:]}
    lone = [n for n, row in enumerate(rows) if len(row.cells) == 1]
    is_wide = _usual_fill(fuller) > 2
    has_capitals = sum(row.first.isupper() for row in fuller) > len(fuller) / 2
    opening = [n for n in lone if n + 1 < len(rows) and len(rows[n + 1].cells) > 1]
    apart = {n for n in opening if n == 0 or _is_after_gap(rows, n)}
    titles = {
        n
        for n in lone
        if DECORATED.fullmatch(rows[n].first)
        or len(rows[n].first) > 60
        or n in opening
        and rows[n].first.isupper()
        and not has_capitals
    }
    if is_wide or len(apart) > 1:
        titles |= {n for n in apart if is_wide or rows[n].first not in named}
    if is_wide and 0 in apart:
        titles.update(opening)
    last = max(n for n, row in enumerate(rows) if len(row.cells) > 1)
    gaps = [n for n in range(last + 1, len(rows)) if _is_after_gap(rows, n)]
    return titles | set(range(gaps[0], len(rows)) if gaps else ())
