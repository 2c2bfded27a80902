"""Finds a sheet's header, and works out what each of its columns gives."""

import re
from collections import Counter
from itertools import islice, pairwise
from typing import NamedTuple

from ruleset.diagnostics import SpecError, did_you_mean, listing, nearest, suggest
from ruleset.diagnostics.codes import Code
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.sheets.grid import MAX_COLUMNS, Grid, Row, column_number, part
from ruleset.spec.parse.sheets.layout import Column, Layout
from ruleset.spec.parse.yaml_tree import Sheet
from ruleset.spec.text.ids import loose
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Source, Text

TITLE_ROWS = 50
BY_LETTER = re.compile(r"column ([A-Z]{1,2})")
NAMES = ("card_name", "cardname")
COPIES = ("count", "qty", "quantity", "تعداد", "#_in_deck", "#_of_copies", "#_of_cards")
# These may mean something else, so they are not read as `copies` unless the spec says so.
PERHAPS_COPIES = ("num", "amount")
NO_HEADER = Row(0, {}, 0)


def heading(cell: str) -> str:
    """Returns the form in which headings are compared."""
    return fold("_".join(cell.split())).casefold()


class Header(NamedTuple):
    row: Row
    keys: dict[int, str]  # for each column that is read, its key in `Layout.columns`

    @property
    def names_items(self) -> bool:
        return "id" in self.keys.values() or "name" in self.keys.values()


class Headers:
    """Matches the headers of one kind's sheets to its layout, and remembers what they lack."""

    def __init__(self, layout: Layout, sheet: Sheet, collector: ErrorCollector) -> None:
        self.layout, self.sheet, self.collector = layout, sheet, collector
        self._first: Text | None = None  # where to report a column that no sheet has
        self._found: set[str] = set()
        self._seen: list[str] = []  # every heading, for suggestions
        self._mapped = self._read_columns_key()
        self._lettered = {
            column_number(found[1]): key
            for key, written in self._mapped.items()
            if (found := BY_LETTER.fullmatch(written)) and column_number(found[1]) < MAX_COLUMNS
        }
        self._passes = self._ways_to_match()

    def _read_columns_key(self) -> dict[str, Text]:
        keys = {heading(key): key for key in self.layout.columns}
        mapped = {}
        for written, value in self.layout.headings.items():
            if (
                key := str(written)
                if written in self.layout.columns
                else keys.get(heading(written))
            ):
                mapped[key] = value
                self._note_heading(written, key)
            else:
                message = f"`{written}` is not one of this kind's `attrs`, `name`, `id` or `copies`"
                found = written.diagnostic(Code.UNKNOWN_KEY, message)
                found = suggest(found, written, self.layout.columns, otherwise="declare it there")
                self.collector.add(found, [written])
        return mapped

    def _ways_to_match(self) -> list[list[tuple[str, str]]]:
        """Returns pairs of a heading and its key. Each list is tried on what those before left."""
        columns, kind = self.layout.columns, heading(self.layout.kind)
        free = [key for key in columns if key not in self._mapped]
        shared = Counter(column.key for column in columns.values())
        others = [(name, "copies") for name in COPIES]
        if columns["name"].form == "name":
            others += [(name, "name") for name in (*NAMES, f"{kind}_name", kind)]
        # `wood` alone will do for `cost_wood`, if no other attr has that key.
        short = [
            (columns[k].key, k) for k in free if columns[k].key and shared[columns[k].key] == 1
        ]
        return [
            [(heading(h), k) for k, h in self._mapped.items() if k not in self._lettered.values()],
            [(heading(key), key) for key in free],
            [(heading(name), key) for name, key in (*short, *others) if key in free],
        ]

    def match(self, row: Row) -> Header:
        """Returns what each column would give if this row were the header."""
        keys = dict(self._lettered)
        left: dict[str, list[int]] = {}
        for column, cell in row.cells.items():
            if column not in keys and len(cell) <= 1000 and not self._is_skipped(cell):
                left.setdefault(heading(cell), []).append(column)
        for pairs in self._passes:
            for written, key in pairs:
                if left.get(written) and key not in keys.values():
                    keys[left[written].pop(0)] = key
        # Last, punctuation is left out, so that `Cost ($)` and `Face-up?` match.
        plain = {written: key for written, key in self._passes[1] if key not in keys.values()}
        for written, columns in left.items():
            if columns and written[0] != "#" and (meant := plain.pop(loose(written), None)):
                keys[columns[0]] = meant
        return Header(row, dict(sorted(keys.items())))

    def _is_skipped(self, cell: Text) -> bool:
        return bool(self.layout.skip_columns) and loose(cell) in self.layout.skip_columns

    def _score(self, header: Header) -> int:
        return len(header.keys) - len(self._lettered)

    def find(self, source: Source) -> tuple[Grid, Header]:
        """Returns the sheet with its delimiter, and its first header."""
        readings, wanted = [], self.layout.header_row
        for grid in Grid.readings(source):
            rows = grid.first_rows(max(TITLE_ROWS, min(wanted or 0, 1000)))
            given = (row for row in rows if wanted in (None, row.number))
            header = self._first_header(list(map(self.match, given)))
            widths = Counter(row.width for row in rows if row.width > 1)
            readings.append((self._score(header), max(widths.values(), default=0), grid, header))
        score, _, grid, header = max(readings, key=lambda reading: reading[:2])
        if score or self._lettered and (wanted == 0 or wanted == header.row.number):
            return grid, header
        raise self._no_header(max(readings, key=lambda reading: reading[1])[2])

    def _first_header(self, rows: list[Header]) -> Header:
        """A title may have a word such as `Name` in it, so a header needs more, if any row has."""
        best = max(map(self._score, rows), default=0)
        named = any(row.names_items and self._score(row) == best for row in rows)
        likely = [
            row
            for row in rows
            if self._score(row) >= min(best, max(2, best / 2)) and (row.names_items or not named)
        ]
        for first, second in pairwise(likely):
            is_next = best and second.row.number == first.row.number + 1
            if not is_next or len(second.row.cells) <= len(first.row.cells):
                return first
        return likely[-1] if likely else self.match(NO_HEADER)

    def again(self, row: Row, current: Header) -> Header | None:
        """Returns the row as a header, if it begins another section of the sheet."""
        known = {heading(current.row.cells.get(column, "")) for column in current.keys}
        if not any(heading(cell) in known for cell in row.cells.values() if len(cell) < 100):
            return None
        old = {column: heading(cell) for column, cell in current.row.cells.items()}
        if {column: heading(cell) for column, cell in row.cells.items()} == old:
            return current._replace(row=row)
        header = self.match(row)
        if any(
            row.cells.get(column, "").isdecimal() for column in {*current.keys} - {*header.keys}
        ):
            return None  # This is an item whose cells happen to read like headings.
        naming = (c for c, key in header.keys.items() if key in ("id", "name") and c in row.cells)
        is_named = any(heading(row.cells[column]) in known for column in naming)
        return header if is_named and self._score(header) >= 2 else None

    def _no_header(self, grid: Grid) -> SpecError:
        rows = list(islice(grid.rows(), TITLE_ROWS))
        if not rows:
            return grid.error(0, Code.CSV, "the sheet is empty")
        if self.layout.header:
            message = f"this row of {grid.name} has none of the headings that the spec expects"
            if not self.layout.header_row:
                message = "with no header, give each column's letter: `columns: {name: column A}`"
            return self.layout.header.error(Code.CSV, message)
        cells = [cell for row in rows[:3] for cell in row.cells.values()]
        for written in self._mapped.values():
            return self._no_such_heading(written, list(map(str, cells)))
        message = "no row heads the columns; add one with `name`, or say which column has the "
        message += "names, as in `columns: {name: Title}`"
        for cell in cells:
            if meant := nearest(cell, ("id", "name")):
                return SpecError([did_you_mean(cell.diagnostic(Code.CSV, message), cell, meant)])
        return rows[0].first.error(Code.CSV, message)

    def _no_such_heading(self, written: Text, headings: list[str]) -> SpecError:
        found = written.diagnostic(Code.CSV, f"no column is headed `{written}`")
        return SpecError([suggest(found, written, headings, "the headings are")])

    def accept(self, header: Header, below: list[Row]) -> Header:
        """Reports the columns that the header leaves unread, and reads those that are misspelt."""
        row, keys = header.row, dict(header.keys)
        self._first = self._first or (row.first if row.cells else None)
        self._seen += map(str, row.cells.values())
        for column, cell in row.cells.items():
            if column not in keys and not (cell.startswith("#") or self._is_skipped(cell)):
                cells = [one.cells[column] for one in below if column in one.cells]
                if key := self._unread(cell, cells, Header(row, keys)):
                    keys[column] = key
        for column, key in keys.items():
            if key not in self._mapped:
                self._note_heading(row.cells[column], key)
        self._found.update(keys.values())
        return Header(row, dict(sorted(keys.items())))

    def _unread(self, cell: Text, cells: list[Text], header: Header) -> str | None:
        """Reports a column that no key matches. Returns the key that it was meant to have."""
        written = heading(cell)
        for column, key in header.keys.items():
            first = header.row.cells.get(column)
            if first and heading(first) == written and key not in self._mapped:
                self.collector.add(
                    cell.duplicate(first, f"two columns are headed `{cell}`").diagnostics[0]
                )
                return None
        missing = [key for key in self._missing(header) if key not in self._mapped]
        error = cell.diagnostic(Code.CSV, f"`{cell}` is not one of this kind's `attrs`")
        if written in PERHAPS_COPIES and "copies" in missing and are_counts(cells):
            remedy = f"; if it is the number of copies, write `columns: {{copies: {cell}}}`"
            self.collector.add(error.adding(f"{remedy}, and otherwise declare it"))
            return "copies"
        # Passing over a misspelt heading would change the game. But `Stars` is not `start`.
        possible = {
            "id": False,
            "name": not header.names_items,
            "copies": written[0] == "c",
            "start": any(one.partition("[")[0] in self.layout.zones for one in cells),
            "abilities": "abilities" in self.layout.attrs,
            "spares": "spares" in self.layout.attrs,
        }
        if meant := nearest(written, (key for key in missing if possible.get(key, True))):
            self.collector.add(did_you_mean(error, cell, meant))
            return meant
        remedy = f"declare it, or write `skip_columns: [{cell.words}]`"
        if written in ("abilities", "spares"):
            remedy += "; for it to be read as the items' own, give the kind an `active`"
        elif not header.names_items:
            remedy += f"; if it has the names, write `columns: {{name: {cell.words}}}`"
        message = f"`{cell.words}` is not one of this kind's `attrs`, `copies` or `start`, so its "
        self.collector.warnings.append(
            cell.warning(Code.UNUSED_COLUMN, f"{message}column is passed over; {remedy}")
        )
        return None

    def _missing(self, header: Header | None = None) -> list[str]:
        """Returns the keys that this header lacks, or that all of them do.

        An attr with `per` needs either one column for the whole, or one for each key.
        """
        columns, found = self.layout.columns, set(header.keys.values()) if header else self._found
        started = {columns[key].attr for key in found}
        return [
            key
            for key, column in columns.items()
            if key not in found
            and (column.attr not in found if column.key else column.attr not in started)
        ]

    def finish(self) -> None:
        """Reports the columns that the spec expects and no sheet has."""
        for key, written in self._mapped.items():
            if key not in self._found:
                self.collector.add(self._no_such_heading(written, self._seen).diagnostics[0])
        columns, missing = self.layout.columns, self._missing()
        absent = [
            key
            for key in missing
            if key in self.layout.attrs and key not in self._mapped
            if not (columns[key].key and columns[key].attr in missing)
        ]
        if absent and self._first:
            message = f"the kind's `attrs` have {listing(absent)}, but no column here is headed so"
            remedy = f"; for another heading, write `columns: {{{absent[0]}: …}}`"
            self.collector.add(self._first.diagnostic(Code.CSV, message + remedy))

    def _note_heading(self, cell: Text, name: str) -> None:
        """Finds the parts of a heading that spell its attr and its key, for the resolver."""
        if name not in self.layout.attrs:
            return
        column: Column = self.layout.attrs[name]
        sheet, attr, key = self.sheet, heading(column.attr), heading(column.key)
        if key and heading(cell) == key:
            sheet.key_headings.append((cell, column.key))
            return
        for gap in re.finditer(r"[\s_]+", cell) if key else ():
            if (heading(cell[: gap.start()]), heading(cell[gap.end() :])) == (attr, key):
                sheet.attr_headings.append((part(cell, 0, gap.start()), column.attr))
                sheet.key_headings.append((part(cell, gap.end(), len(cell)), column.key))
                return
        # A misspelt heading is read as the attr that was meant, but it does not name that attr.
        sheet.attr_headings.append((cell, column.attr if loose(cell) == loose(attr) else cell))


def are_counts(cells: list[Text]) -> bool:
    """Whether the cells are whole numbers, and not serial numbers that rise from row to row."""
    if not cells or not all(cell.isdecimal() and len(cell) < 4 for cell in cells):
        return False
    return len(cells) < 3 or any(int(a) >= int(b) for a, b in pairwise(cells))
