"""Opens a designer's file as text, guessing at its encoding or at the tabs that hold cards."""

from pathlib import Path
from typing import NamedTuple

from ruleset.diagnostics import SpecError, listing, suggestion
from ruleset.spec.load import files
from ruleset.spec.load.lists import WORKBOOKS, codec_of
from ruleset.spec.parse.sheets.workbooks import Workbook
from ruleset.spec.text.decode import OFFICE_FILES, decode_sheet
from ruleset.spec.text.ids import loose
from ruleset.starter.outline import Table, table_of
from ruleset.usage import OptionError

WESTERN = "windows-1252"
# The other code pages in which spreadsheets save CSV, by the one that is tried for each. The
# older Chinese and Korean sets are tried, since the newer ones can decode almost any bytes.
CODE_PAGES = {
    **{f"cp{number}": f"windows-{number}" for number in (1251, 1253, 1255, 1256)},
    "cp932": "cp932",
    "gb2312": "gb18030",
    "euc_kr": "cp949",
    "big5": "big5",
}


class Opened(NamedTuple):
    tables: list[Table]
    encoding: str = ""  # empty for Unicode
    tabs: tuple[str, ...] = ()  # those that are read, if the spec must name them
    other_tabs: tuple[str, ...] = ()


def open_sheets(path: Path, data: bytes, tabs: list[str], encoding: str | None) -> Opened:
    """Raises `OptionError` or `SpecError`."""
    if path.suffix.lower() in WORKBOOKS:
        return _open_workbook(Workbook(str(path), data), tabs)
    if tabs:
        raise OptionError(f"{path} is not a workbook, so it has no tabs", "--sheet")
    if encoding and not codec_of(encoding):
        raise OptionError("give an encoding such as `windows-1252` or `shift_jis`", "--encoding")
    encoding = encoding or _code_page(data)
    source = decode_sheet(str(path), data, codec_of(encoding) or "utf-8")
    return Opened([table_of(source)], encoding)


def _code_page(data: bytes) -> str:
    """Guesses at the code page of a file that is not Unicode. Otherwise the result is empty."""
    if data.startswith(OFFICE_FILES) or b"\0" in data or _is_utf8(data):
        return ""
    from charset_normalizer import from_bytes

    # Only the cells that are not ASCII tell the code pages apart.
    cells = data.translate(bytes.maketrans(b",;\t\r", b"\n\n\n\n")).split(b"\n")
    sample = b" ".join(cell for cell in cells if not cell.isascii())
    if sum(byte > 127 for byte in sample) < 0.45 * len(sample):
        return WESTERN  # These are accents among Latin letters.
    best = from_bytes(sample, cp_isolation=list(CODE_PAGES), threshold=0.5).best()
    return CODE_PAGES.get(best.encoding, WESTERN) if best else WESTERN


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"))
    return True


def _open_workbook(book: Workbook, wanted: list[str]) -> Opened:
    if wanted:
        tabs = tuple(dict.fromkeys(_tab_named(book, name) for name in wanted))
        return Opened([table_of(book.source(tab)) for tab in tabs], tabs=tabs)
    filled, tables, errors = book.filled or book.tabs[:1], {}, []
    for tab in filled:
        try:
            tables[tab] = table_of(book.source(tab))
        except SpecError as error:
            errors.append(error)
    if not tables:
        raise errors[0]

    def merit(tab: str) -> tuple[bool, bool, int]:
        table = tables[tab]
        return table.has_name_heading, "card" in loose(tab), sum(len(r.cells) for r in table.rows)

    best = tables[max(tables, key=merit)]
    tabs = tuple(tab for tab, table in tables.items() if table is best or table.is_like(best))
    others = tuple(tab for tab in filled if tab not in tabs)
    return Opened([tables[tab] for tab in tabs], "", tabs if len(book.tabs) > 1 else (), others)


def _tab_named(book: Workbook, name: str) -> str:
    if (tab := book.tab_named(name)) is None:
        hint = suggestion(name, book.tabs) or f"; its tabs are {listing(book.tabs)}"
        raise OptionError(f"{book.name} has no tab `{name}`{hint}", "--sheet")
    return tab


def read_file(path: Path) -> bytes:
    """Raises `OptionError` or `SpecError`."""
    if not path.is_file():
        raise OptionError(f"there is no file {path}", "--cards")
    if path.suffix.lower() not in files.SUFFIXES["csv"]:
        endings = ", ".join(files.SUFFIXES["csv"])
        raise OptionError(f"save {path.name} again as one of {endings}", "--cards")
    return files.read_bytes(path, files.most_bytes(path))
