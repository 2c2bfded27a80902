"""Reads the tabs of an .xlsx or .ods workbook as CSV text.

The reader is given a new archive that has only the parts with cells in them, and only after their
survey. So it never sees a macro, a link or a part whose size the archive misstates.
"""

import datetime
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.spec.parse.sheets.grid import MAX_CHARACTERS, tab_text
from ruleset.spec.parse.sheets.workbook_survey import Attributes, Survey, Tab, TooLarge
from ruleset.spec.text.decode import FORBIDDEN
from ruleset.spec.text.ids import loose
from ruleset.spec.text.source import Source

MAX_UNPACKED = 30_000_000
MAX_PARTS = 20_000
MAX_TABS = 256
BOOK, LINKS, STRINGS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/sharedStrings.xml"
XLSX_PARTS = ("_rels/.rels", BOOK, LINKS, STRINGS, "xl/styles.xml")
CONTENT = "content.xml"
ODS_PARTS = ("mimetype", "META-INF/manifest.xml", CONTENT)
OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
FILLED = re.compile(rb"<(?:\w+:)?(?:v|is|f)[ >]")


class Workbook:
    """`tabs` has every tab's name. `filled` has those that are not empty or hidden."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self._room = MAX_UNPACKED
        self._survey = Survey()
        self._paths: dict[str, str] = {}  # the part that holds each tab of an .xlsx file
        self._surveyed: dict[str, Tab] = {}
        self._hidden: set[str] = set()
        self._parts: dict[str, bytes] = {}
        with self._reading():
            self._open(data)

    @property
    def tabs(self) -> list[str]:
        return list(self._paths or self._surveyed)

    @property
    def filled(self) -> list[str]:
        with self._reading():
            return [tab for tab in self.tabs if tab not in self._hidden and self._is_filled(tab)]

    def tab_named(self, name: str) -> str | None:
        """Finds a tab by its exact name or, failing that, without letter case and punctuation."""
        alike = (tab for tab in self.tabs if loose(tab) == loose(name))
        return str(name) if name in self.tabs else next(alike, None)

    def source(self, tab: str) -> Source:
        """Returns a tab as CSV. If there are other tabs, the source's name includes this one's."""
        with self._reading():
            title = " ".join(FORBIDDEN.sub(" ", tab).split())
            text = tab_text(title, self._rows(tab))
            if len(text) > MAX_CHARACTERS:
                raise TooLarge(f"its cells hold more than {MAX_CHARACTERS:,} characters")
        suffix = "[" + re.sub(r"[/\\]", "-", title) + "]" if len(self.tabs) > 1 else ""
        source = Source(self.name + suffix, text)
        source.file = self.name
        return source

    def _error(self, code: str, message: str) -> SpecError:
        return Source(self.name, "").error(0, code, message)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (SpecError, KeyboardInterrupt, SystemExit, ImportError):
            raise
        except TooLarge as error:
            raise self._error(Code.LIMIT, f"the workbook is too large: {error}") from None
        # A damaged file raises many kinds of error, and a panic in the reader is no `Exception`.
        except BaseException:
            message = "the workbook is damaged, or is not one; save it again as .xlsx, .ods or CSV"
            raise self._error(Code.CSV, message) from None

    def _open(self, data: bytes) -> None:
        if data.startswith(OLD_OR_LOCKED):
            message = (
                "the workbook has a password, or is an old .xls file; save it as a plain .xlsx"
            )
            raise self._error(Code.CSV, message)
        if data.count(b"PK\x01\x02") > MAX_PARTS:
            raise TooLarge(f"it has more than {MAX_PARTS:,} parts")
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._members = {m.filename.replace("\\", "/").lower(): m for m in self._archive.infolist()}
        if CONTENT in self._members:
            self._open_ods()
        else:
            self._open_xlsx()
        if not self.tabs:
            raise ValueError("there are no tabs")
        if len(self.tabs) > MAX_TABS:
            raise TooLarge(f"it has more than {MAX_TABS} tabs")

    def _part(self, path: str) -> bytes:
        """Unpacks a part, which is empty if the workbook lacks it."""
        if path not in self._parts and (member := self._members.get(path.lower())):
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("no spreadsheet packs a part in this way")
            with self._archive.open(member) as file:
                self._parts[path] = file.read(self._room + 1)
            self._room -= len(self._parts[path])
            if self._room < 0:
                raise TooLarge(f"it unpacks to more than {MAX_UNPACKED:,} bytes")
        return self._parts.get(path, b"")

    def _open_ods(self) -> None:
        from python_calamine import SheetVisibleEnum, load_workbook

        if b"encryption-data" in self._part(ODS_PARTS[1]):
            raise self._error(Code.CSV, "the workbook has a password; save it without one")
        self._surveyed = self._survey.ods_tabs(self._part(CONTENT))
        self._ods = load_workbook(self._repacked(*ODS_PARTS))
        shown = SheetVisibleEnum.Visible
        self._hidden = {tab.name for tab in self._ods.sheets_metadata if tab.visible != shown}

    def _open_xlsx(self) -> None:
        targets: dict[str, str] = {}

        def link(name: str, attributes: Attributes) -> None:
            if name == "Relationship":
                path = posixpath.join("/xl", attributes["Target"])
                targets[attributes["Id"]] = posixpath.normpath(path).lstrip("/")

        def tab(name: str, attributes: Attributes) -> None:
            if name == "sheet":
                id = next(value for key, value in attributes.items() if key.endswith(":id"))
                if attributes["name"] in self._paths or targets[id] in XLSX_PARTS:
                    raise ValueError("the reader might open a part that has had no survey")
                self._paths[attributes["name"]] = targets[id]
                if attributes.get("state", "visible") != "visible":
                    self._hidden.add(attributes["name"])

        self._survey.walk(self._part(LINKS), link)
        self._survey.walk(self._part(BOOK), tab)
        self._survey.walk(self._part("xl/styles.xml") or b"<none/>", lambda *_: None)
        self._strings = self._survey.shared_strings(self._part(STRINGS) or b"<none/>")

    def _is_filled(self, tab: str) -> bool:
        if tab in self._paths:
            return bool(FILLED.search(self._part(self._paths[tab])))
        return bool(self._surveyed[tab].rows)

    def _repacked(self, *paths: str) -> io.BytesIO:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path in filter(self._part, paths):
                archive.writestr(path, self._part(path))
        packed.seek(0)
        return packed

    def _rows(self, tab: str) -> list[list[str]]:
        from python_calamine import load_workbook

        if path := self._paths.get(tab):
            if tab not in self._surveyed:
                self._surveyed[tab] = self._survey.xlsx_tab(self._part(path), self._strings)
            book = load_workbook(self._repacked(*XLSX_PARTS, path))
        else:
            book = self._ods
        found = self._surveyed[tab]
        rows = [[""] * found.columns for _ in range(found.rows)]
        values = book.get_sheet_by_name(tab).to_python(skip_empty_area=False) if rows else []
        for row, filled in zip(rows, values, strict=False):
            row[: len(filled)] = ["" if value == "" else _as_text(value) for value in filled]
        for (number, column), fault in found.faults.items():
            rows[number][column] = _as_text(fault)
        _fill_merged(rows, found)
        return rows


def _fill_merged(rows: list[list[str]], tab: Tab) -> None:
    """Gives the value of a cell that is merged downwards to each filled row that it covers."""
    filled, room = list(map(any, rows)), MAX_CHARACTERS
    for (top, column), height in tab.merged:
        if 0 <= top < tab.rows and column < tab.columns:
            covered = range(top + 1, min(top + height, tab.rows))
            if (room := room - len(covered) * (len(rows[top][column]) + 1)) < 0:
                raise TooLarge(f"its merged cells hold more than {MAX_CHARACTERS:,} characters")
            for number in (number for number in covered if filled[number]):
                rows[number][column] = rows[top][column]


def _as_text(value: object) -> str:
    """Writes a value as a spreadsheet does in a CSV file, when the cell has no special format."""
    match value:
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"  # Spreadsheets show 15 digits, which hides errors of rounding.
        case datetime.datetime():
            return value.isoformat(" ")
    return FORBIDDEN.sub(" ", re.sub("\r\n?", "\n", str(value)))
