"""Turns the rows of a kind's sheets into entries, and gives each item its id."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from ruleset.diagnostics import counted, listing
from ruleset.diagnostics.codes import Code
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.sheets import cells
from ruleset.spec.parse.sheets.grid import MAX_ROWS, Grid, Row
from ruleset.spec.parse.sheets.headers import Header, Headers
from ruleset.spec.parse.sheets.layout import Column, Layout
from ruleset.spec.parse.yaml_tree import Mapping, Sheet, SheetRow, Tree, placed, texts
from ruleset.spec.text.ids import BLANK, id_from, loose
from ruleset.spec.text.names import NAME, fold
from ruleset.spec.text.source import Source, Text

TOTALS = {"total", "totals", "subtotal", "subtotals", "sum", "جمع", "مجموع"}
TOTALS |= {"gesamt", "summe", "totale", "totaal", "итого", "всего", "合計", "合计", "总计"}
BESIDE_TOTALS = {"grand", "sub", "all", "of", "in", "the", "card", "cards", "deck", "count", "کل"}
MOST_ADDED = 300  # rows that are added up to test a total, which keeps a long list quick
TITLE, SECTION, REMARK = "above the header", "the title of a section", "marked with `#`"


def is_totals(label: str, row: Row, above: Iterable[Row]) -> bool:
    """Whether a row adds up those above it. A card may well be called `Total Eclipse`."""
    words = set(loose(label).split("_"))
    others = {column: cell for column, cell in row.cells.items() if cell is not label}
    if not words & TOTALS or any(re.match(r"[^\W\d_]", cell) for cell in others.values()):
        return False
    if words <= TOTALS | BESIDE_TOTALS:
        return True
    recent = list(above)[-MOST_ADDED:]
    for column, cell in others.items():
        numbers = [_number(one.cells.get(column, "")) for one in recent]
        if sum(number > 0 for number in numbers) > 2 and sum(numbers) == _number(cell):
            return True
    return False


def _number(cell: str) -> int:
    return int(cells.whole_number(cell) or 0) if len(cell) < 20 else 0


def is_blank(row: Row) -> bool:
    """Whether a row has only dashes and unticked boxes, which fill a column to its end."""
    return all(
        cells.is_empty(cell) or len(cell) > 2 and cells.tick(cell) == "false"
        for cell in row.cells.values()
    )


def is_remark(cell: str) -> bool:
    """Whether a cell begins with a `#` that is not part of a number, a colour or an error."""
    return cell.startswith("#") and not (re.match(r"#\d", cell) or cells.fault_in(cell))


class ListReader:
    """Reads the sheets of one kind, in order. `finish` then returns the whole list."""

    def __init__(self, layout: Layout, place: Tree, collector: ErrorCollector) -> None:
        self.layout, self.collector = layout, collector
        self.sheet = Sheet()
        self.sheet.put(place.source, place.start, place.end)
        self._headers = Headers(layout, self.sheet, collector)
        self._rows: list[SheetRow] = []
        self._lone: set[Text] = set()  # the cells of this sheet that are alone in their rows
        self._references: list[tuple[Mapping, Text, Column]] = []

    def read(self, source: Source) -> None:
        grid, header = self._headers.find(source)
        rows = grid.all_rows()
        self._lone = {row.first for row in rows if len(row.cells) == 1}
        passed: dict[str, list[Row]] = defaultdict(list)
        if not self.layout.header:
            passed[TITLE] = [row for row in rows if row.number < header.row.number]
        sections: list[tuple[Header, list[Row]]] = [(header, [])]
        for row in (row for row in rows if row.number > header.row.number):
            current, body = sections[-1]
            if again := self._headers.again(row, current):
                if _ends_in_title(body):
                    passed[SECTION].append(body.pop())
                sections.append((again, []))
            else:
                body.append(row)
        count, errors = len(self._rows), len(self.collector.errors)
        for header, body in sections:
            passed[REMARK] += self._section(grid, self._headers.accept(header, body), body)
        for reason, some in passed.items():
            self._note(some, reason)
        if len(self._rows) == count and len(self.collector.errors) == errors:
            start = rows[0].first.start if rows else 0
            raise grid.error(start, Code.CSV, "there are no items under this header")

    def _note(self, rows: list[Row], reason: str) -> None:
        """Says which rows were passed over, but for those that the author has plainly set aside."""
        rows = [
            row
            for row in rows
            if not (len(row.cells) == 1 and row.first.startswith(("#", "sep=")))
            and not self._is_listed(row.first)
        ]
        if rows:
            numbers = listing(row.number for row in rows)
            which = f"row {numbers} is" if len(rows) == 1 else f"rows {numbers} are"
            message = f"{which} {reason}, and so passed over; `skip` can list such rows"
            note = rows[0].first.diagnostic(Code.SKIPPED_ROW, message)
            self.collector.warnings.append(note._replace(severity="note"))

    def _is_listed(self, cell: Text) -> bool:
        return " ".join(cell.split()) in self.layout.skip

    def _section(self, grid: Grid, header: Header, body: list[Row]) -> list[Row]:
        """Reads the rows under one header. Returns those that are remarks."""
        columns = {number: self.layout.columns[key] for number, key in header.keys.items()}
        grid.code_columns.update(n for n, column in columns.items() if column.form == "code")
        naming = [n for form in ("id", "name") for n in columns if columns[n].form == form]
        remarks = []
        for index, row in enumerate(body):
            labels = [row.cells[n] for n in naming if not cells.is_empty(row.cells.get(n, "-"))]
            if not labels and is_blank(row):
                continue
            listed = [cell for cell in labels or [row.first] if self._is_listed(cell)]
            # A card may have the same name as a section, whose title is alone in its row.
            if listed and not (labels and len(row.cells) > 1 and listed[0] in self._lone):
                continue
            if self._is_remark(row, header, columns, labels):
                remarks.append(row)
                continue
            if len(self._rows) == MAX_ROWS:
                raise row.first.error(Code.LIMIT, f"a list has at most {MAX_ROWS:,} rows")
            label = labels[0] if labels else row.first
            if is_totals(label, row, islice(body, index)):
                remedy = f"delete it, or pass over it with `skip: [{label.words}]`"
                error = label.diagnostic(Code.CSV, f"this looks like a row of totals; {remedy}")
                self.collector.add(error._replace(cell=None))  # Each such row gets its own error.
                continue
            with self.collector.attempt(id_from(label, self.layout.kind) for label in labels):
                self._check_width(row, header, grid)
                if naming and not labels and not self.layout.numbered:
                    remedy = f"start a remark with `#`, or write `skip: [{row.first.words}]`"
                    raise row.first.error(Code.CSV, f"this row has no `id` or `name`; {remedy}")
                self._add(row, columns)
        return remarks

    def _is_remark(
        self, row: Row, header: Header, columns: dict[int, Column], labels: list[Text]
    ) -> bool:
        """A `#` at the start of a row sets it aside, unless it begins a note beside an item."""
        if not is_remark(row.cells.get(0, "")):
            return False
        has_notes_first = 0 not in columns or columns[0].form == "text"
        is_whole = self.layout.ragged or row.width > max(columns)
        is_item = any(column and column in row.cells for column in columns) and is_whole
        return not (has_notes_first and is_item and (labels or not header.names_items))

    def _check_width(self, row: Row, header: Header, grid: Grid) -> None:
        if grid.is_tab or not header.row.width:
            return
        width, gap = header.row.width, grid.delimiter
        for column, cell in row.cells.items():
            if column >= width and column not in header.keys:
                message = (
                    f"this cell has no heading; if a `{gap}` is part of a cell, quote that cell"
                )
                raise cell.error(Code.CSV, message)
        if not self.layout.ragged and any(row.width <= column < width for column in header.keys):
            message = f"this row has {row.width} of the header's {counted(width, 'cell')}; write a "
            remedy = f"`{gap}` before each empty one, or if they are the last, set `ragged: true`"
            raise row.cells[max(row.cells)].error(Code.CSV, message + remedy)

    def _add(self, row: Row, columns: dict[int, Column]) -> None:
        entry = SheetRow()
        entry.put(row.first.source, row.first.start, row.first.end)
        for number, column in columns.items():
            if (cell := row.cells.get(number)) is None:
                continue
            if column.form in ("text", "image") and (fault := cells.fault_in(cell)):
                self.collector.warn(cell.warning(Code.CSV, fault))
                continue
            with self.collector.attempt():
                if (value := cells.value_of(column, cell)) is not None:
                    self._store(entry, column, cell, value)
        self._identify(entry, row)
        self._rows.append(entry)
        self.sheet.append(entry)

    def _store(self, entry: Mapping, column: Column, cell: Text, value: Tree) -> None:
        holder, key = entry, cell.renamed(column.attr)
        if column.key:
            table = entry.setdefault(key, placed([], cell))
            if not isinstance(table, Mapping):
                raise cell.error(Code.CSV, f"another column gives the whole of `{column.attr}`")
            holder, key = table, cell.renamed(column.key)
        if isinstance(known := holder.get(key), Mapping) and isinstance(value, Mapping):
            value = placed([*known.items(), *value.items()], value)
        holder[key] = value
        if column.form == "item":
            self._references.append((holder, key, column))

    def _identify(self, entry: SheetRow, row: Row) -> None:
        """Gives an entry its id, which is its `id` cell if that will do, or else from its name."""
        kind, has_names = self.layout.kind, self.layout.columns["name"].form == "name"
        id, name = entry.get(Text("id")), entry.get(Text("name")) if has_names else None
        given = [cell for cell in (id, name) if isinstance(cell, Text)]
        if not given:
            entry[row.first.renamed("id")] = row.first.renamed(f"{kind}_{len(self._rows) + 1}")
            return
        usable = (c for c in given if NAME.fullmatch("_".join(c.split())) or self._has_blanks(c))
        headings = self.layout.headings
        cell = given[0] if "id" in headings else next(usable, given[-1])
        # A column that `columns` gives as the names holds only text, whatever its braces.
        is_template = self._has_blanks(cell) and not (cell is name and "name" in headings)
        made = "_".join(cell.split()) if is_template else id_from(cell, kind)
        entry[cell.renamed("id")] = cell.renamed(made)
        if is_template and cell is name:
            del entry[Text("name")]
        elif has_names and name is None and made != cell and not is_template:
            entry[cell.renamed("name")] = cell

    def _has_blanks(self, cell: str) -> bool:
        """Whether an id is written as in YAML, with attrs in blanks: `{suit}{rank}`."""
        words = (word for blank in BLANK.findall(cell) for word in NAME.findall(blank))
        return any(word in self.layout.attrs for word in words)

    def finish(self, is_whole: bool) -> Sheet:
        """Returns the list. `is_whole` says whether all of its sheets could be read."""
        if is_whole:
            self._headers.finish()
        if self.layout.numbered:
            self._number_clashes()
        ids = {str(row[Text("name")]): _id(row) for row in self._rows[::-1] if "name" in row}
        by_case = {loose(_id(row)): _id(row) for row in self._rows[::-1] if self._references}
        known = set(map(_id, self._rows))
        for holder, key, column in self._references:
            cell = holder[key]
            assert isinstance(cell, Text)
            id = id_from(cell, column.kind)
            if column.kind == self.layout.kind and cell not in known and cell != "none":
                id = ids.get(cell) or (id if id in known else by_case.get(loose(id), id))
            holder[key] = cell if cell == "none" else cell.renamed(id)
        return self.sheet

    def _number_clashes(self) -> None:
        """Gives `Strike_2` to the second different item that would be `Strike`."""
        taken = {fold(_id(row)) for row in self._rows}
        faces: dict[str, dict[tuple[object, ...], str]] = defaultdict(dict)
        for row in self._rows:
            id = _id(row)
            printed = (pair for pair in row.items() if pair[0] not in ("id", "copies", "start"))
            face, others = tuple((key, *texts(value)) for key, value in printed), faces[fold(id)]
            if face not in others:
                number, made = len(others) + 1, str(id)
                while others and fold(made) in taken:
                    made, number = f"{id}_{number}", number + 1
                others[face] = made
                taken.add(fold(made))
            row[Text("id")] = id.renamed(others[face])


def _id(row: SheetRow) -> Text:
    id = row[Text("id")]
    assert isinstance(id, Text)
    return id


def _ends_in_title(body: list[Row]) -> bool:
    """Whether the last row before a header is a lone cell that is set apart from the items."""
    if not body or len(body[-1].cells) > 1:
        return False
    is_apart = len(body) == 1 or body[-2].number < body[-1].number - 1
    return is_apart or all(len(row.cells) > 1 for row in body[:-1])
