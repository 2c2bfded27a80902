"""Reads an item list from a CSV file, as spreadsheets save them, into entries like YAML's."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ruleset.diagnostics import SpecError, did_you_mean, listing, nearest
from ruleset.diagnostics.codes import Code
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.yaml_tree import Mapping, Sequence, Sheet, Tree, placed
from ruleset.spec.text.names import NAME, fold, quote
from ruleset.spec.text.source import CELL, Source, Text

MAX_ROWS = 4096
MAX_COLUMNS = 256
TITLE_ROWS = 50
DELIMITERS = ",;\t"
OWN_COLUMNS = ("id", "copies", "start")
COUNTS = ("count", "qty", "quantity", "amount", "تعداد")
TOTALS = ("total", "totals", "sum", "grand_total", "جمع", "مجموع")
# How a spreadsheet writes a whole number: `+3`, `3.00`, `3,0`, `'3` as text, or `(3)` for -3.
DRESSED_NUMBER = re.compile(r"'?\+?(-?\d+)(?:[.,]00?)?|\((\d+)(?:[.,]00?)?\)")

TICKS = {
    **dict.fromkeys(("y", "x", "1", "بله"), "true"),
    **dict.fromkeys(("n", "0", "خیر"), "false"),
}

Row = list[Text]


class Column(NamedTuple):
    """What the cells under one heading give."""

    attr: str
    spellings: dict[str, str] = {}  # how a cell may write a value, and that value
    key: str = ""  # for one entry of an attr with `per`
    is_code: bool = False


def attr_columns(attrs: Tree | None, enums: Tree | None) -> dict[str, Column]:
    """Returns the columns by heading. An attr with `per` has one for each key: `cost_wood`."""
    columns: dict[str, Column] = {}
    for attr, written in attrs.items() if isinstance(attrs, Mapping) else ():
        words = written.split() if isinstance(written, Text) else ()
        type, _, per = " ".join(words).partition(" per ")
        # Spreadsheets capitalise words unasked, and people tick a box in many ways.
        spellings = {_heading(value): value for value in _values_of(type, enums)}
        is_code = type.partition("(")[0].strip() in ("effect", "formula") and not spellings
        column = Column(attr, TICKS if type == "bool" else spellings, "", is_code)
        keyed = {f"{attr}_{key}": column._replace(key=key) for key in _values_of(per, enums)}
        columns |= keyed or {str(attr): column}
    return columns


def _values_of(enum: str, enums: Tree | None) -> list[str]:
    values = enums.get(Text(enum)) if isinstance(enums, Mapping) else None
    return [str(v) for v in values if isinstance(v, Text)] if isinstance(values, Sequence) else []


def read_sheet(source: Source, attrs: dict[str, Column], collector: ErrorCollector) -> Sheet:
    keys = {_heading(key): key for key in (*attrs, *OWN_COLUMNS)}
    names = ("id",) if "name" in keys else ("id", "name")
    delimiter, header = _find_header(source, names)
    if not any(_heading(cell) == "id" for cell in header):
        keys["name"] = "id"
    for heading, column in attrs.items():
        # `wood` alone will do for `cost_wood`, if nothing else has that name.
        short = _heading(column.key)
        alone = sum(other.key == column.key for other in attrs.values()) == 1
        if alone and short and short not in keys and short in map(_heading, header):
            keys[short] = keys.pop(_heading(heading))
    columns = _columns(header, keys, list(attrs), collector)
    entries = Sheet()
    for cell, key in zip(header, columns, strict=True):
        if key and key in attrs:
            _note_heading(entries, cell, attrs[key])
    entries.put(source, header[0].start, header[-1].end)
    for row in _rows(source, delimiter):
        if row[0].start > header[-1].start and _has_item(row, header):
            if len(entries) == MAX_ROWS:
                raise row[0].error(Code.LIMIT, f"a list has at most {MAX_ROWS:,} rows")
            with collector.attempt(map(_as_name, row)):
                entries.append(_entry(row, columns, delimiter, attrs))
    if not entries and not collector.errors:
        raise header[0].error(Code.CSV, "there are no items under this header")
    return entries


def _note_heading(sheet: Sheet, cell: Text, column: Column) -> None:
    """Finds the parts of a heading that spell its attr and its key."""

    def part(start: int, end: int) -> Text:
        return Text.at(cell[start:end], cell.source, *cell.locate(start, end))

    attr, key = _heading(column.attr), _heading(column.key)
    if key and _heading(cell) == key:
        sheet.key_headings.append((cell, column.key))
        return
    for gap in re.finditer(r"[\s_]+", cell) if key else ():
        if (_heading(cell[: gap.start()]), _heading(cell[gap.end() :])) == (attr, key):
            sheet.attr_headings.append((part(0, gap.start()), column.attr))
            sheet.key_headings.append((part(gap.end(), len(cell)), column.key))
            return
    # A misspelt heading is read as the attr that was meant, but it does not name that attr.
    sheet.attr_headings.append((cell, column.attr if _heading(cell) == attr else cell))


def _as_name(cell: str) -> str:
    return "_".join(cell.split())


def _heading(cell: str) -> str:
    return fold(_as_name(cell)).casefold()


def _rows(source: Source, delimiter: str) -> Iterator[Row]:
    """Reads the rows. The `csv` module gives no positions, so each cell is found again here."""
    text = source.text
    reader = csv.reader(
        re.findall(r".*\n|.+", text), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    at = 0
    try:
        for values in reader:
            if len(values) > MAX_COLUMNS and any(values[MAX_COLUMNS:]):
                raise source.error(at, Code.LIMIT, f"a list has at most {MAX_COLUMNS} columns")
            row = []
            for value in values[:MAX_COLUMNS] if any(values) else ():
                while text[at : at + 1] == " ":
                    at += 1
                quoted = text[at : at + 1] == '"'
                start = at + quoted + len(value) - len(value.lstrip())
                end = start + len(value.strip()) + value.count('"') * quoted
                row.append(Text.at(value.strip(), source, start, end, CELL if quoted else ""))
                at += len(value) + (2 + value.count('"')) * quoted + 1
            if row:
                yield row
            at = source.line_starts[min(reader.line_num, len(source.line_starts) - 1)]
    except csv.Error:
        message = 'a quote in this row is not closed, or text follows it; write `""` for a quote'
        raise source.error(at, Code.CSV, message) from None


def _find_header(source: Source, names: tuple[str, ...]) -> tuple[str, Row]:
    """Returns the delimiter and the header, which is the widest early row with a column of ids.

    The rows above the header are a title, and are passed over.
    """
    found: list[tuple[str, Row]] = []
    for delimiter in DELIMITERS:
        # With the wrong delimiter, good quotes look misplaced.
        with suppress(SpecError):
            for row in islice(_rows(source, delimiter), TITLE_ROWS):
                if any(_heading(cell) in names for cell in row):
                    found.append((delimiter, row))
    if found:
        return max(found, key=lambda pair: sum(map(bool, pair[1])))
    message = "no row heads the columns; add one with `id`, and `,` `;` or tabs between the names"
    for word in islice(re.finditer(r"\w+", source.text), MAX_COLUMNS):
        if nearest(word[0], names[:1]) and word.start() < len(source.line(1)):
            cell = Text.at(word[0], source, *word.span())
            error = cell.diagnostic(Code.CSV, message)
            raise SpecError([error if cell.lower() == "id" else did_you_mean(error, cell, "id")])
    raise source.error(0, Code.CSV, message)


def _columns(
    header: Row, keys: dict[str, str], attrs: list[str], collector: ErrorCollector
) -> list[Text | None]:
    """Returns the key that each column gives, or None for a column that is passed over."""
    columns: list[Text | None] = []
    missing = [key for heading, key in keys.items() if heading not in map(_heading, header)]
    for cell in header:
        key = keys.get(_heading(cell))
        if key is None and cell and not cell.startswith("#"):
            if key := _meant(_heading(cell), missing):
                missing.remove(key)
                error = cell.diagnostic(Code.CSV, f"`{cell}` is not one of this kind's `attrs`")
                collector.add(did_you_mean(error, cell, key))
            else:
                message = (
                    f"`{cell}` is not one of this kind's `attrs`, `copies` or `start`, so its "
                    f"column is passed over; declare it, or head it `# {cell}`"
                )
                collector.warnings.append(cell.warning(Code.UNUSED_COLUMN, message))
        if key is not None and key in columns:
            first = header[columns.index(Text(key))]
            collector.add(cell.duplicate(first, f"two columns are headed `{cell}`").diagnostics[0])
            key = None
        columns.append(None if key is None else cell.renamed(key))
    if absent := [attr for attr in attrs if attr in missing]:
        message = f"the kind's `attrs` have {listing(absent)}, but no column here is headed so"
        collector.add(header[0].diagnostic(Code.CSV, message))
    return columns


def _meant(heading: str, missing: list[str]) -> str | None:
    """Finds what a heading was meant to be, since passing it over would change the game."""
    if heading in COUNTS and "copies" in missing:
        return "copies"
    # `art` is near to `start`, which a list can well do without.
    likely = (key for key in missing if key not in OWN_COLUMNS or key[0] == heading[0] != "i")
    return nearest(heading, likely)


def _has_item(row: Row, header: Row) -> bool:
    repeats_header = list(map(_heading, row)) == list(map(_heading, header))
    return any(row) and not row[0].startswith("#") and not repeats_header


def _entry(
    row: Row, columns: list[Text | None], delimiter: str, attrs: dict[str, Column]
) -> Mapping:
    if extra := next(filter(None, row[len(columns) :]), None):
        message = f"this cell has no heading; if a `{delimiter}` is part of a cell, quote that cell"
        raise extra.error(Code.CSV, message)
    if len(row) < len(columns) and any(columns[len(row) :]):
        message = f"this row has {len(row)} of the header's {len(columns)} cells; "
        raise row[-1].error(Code.CSV, message + f"write a `{delimiter}` before each empty one")
    cells = {key: cell for key, cell in zip(columns, row, strict=False) if key and cell}
    id = cells.get(Text("id"))
    if id is None:
        if not cells:
            raise next(filter(None, row)).error(
                Code.CSV, "this row has no `id`; start a remark with `#`"
            )
        raise next(iter(cells.values())).error(Code.CSV, "this row has no `id`")
    if _heading(id) in TOTALS:
        raise id.error(Code.CSV, "this looks like a row of totals; delete it, or start it with `#`")
    entry = placed([], id)
    for heading, cell in cells.items():
        column = attrs.get(heading, Column(heading))
        name, value = heading.renamed(column.attr), _value(column, cell)
        if column.key:
            table = entry.setdefault(name, placed([], cell))
            assert isinstance(table, Mapping)
            table[heading.renamed(column.key)] = value
        else:
            entry[name] = value
    return entry


def _value(column: Column, cell: Text) -> Text:
    key, ways = column.attr, column.spellings
    if key == "id":
        return cell.renamed(_as_name(cell))
    if cell not in ways.values() and _heading(cell) in ways:
        return cell.renamed(ways[_heading(cell)])
    if number := DRESSED_NUMBER.fullmatch(cell.replace("−", "-")):
        return cell.renamed(number[1] or f"-{number[2]}")
    if (column.is_code or key == "start") and not cell.startswith(("=", "#")):
        return cell
    if cell.startswith(("=", "#")):
        raise cell.error(Code.CSV, f"`{cell}` is a spreadsheet's formula or error; save its value")
    # As code, a date would be a sum. So only `copies` may be code, and it must use a name.
    if not (NAME.fullmatch(cell) or key == "copies" and NAME.match(cell.lstrip("0123456789 (*+-"))):
        message = f"{quote(cell)} is neither a whole number in plain digits nor a name"
        raise cell.error(Code.CSV, f"{message}; check the column's format, or leave the cell empty")
    return cell
