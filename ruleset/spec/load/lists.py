"""Completes a kind's `list`: reads in the sheets that it names, and makes ids from names.

A map's `links` are read from sheets in the same way.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from functools import partial

from ruleset.diagnostics import SpecError, listing, suggest
from ruleset.diagnostics.codes import Code
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.yaml_tree import Mapping, Sequence, Tree, child, placed, scalars
from ruleset.spec.text.decode import decode_sheet
from ruleset.spec.text.ids import id_from, template_from
from ruleset.spec.text.source import Source, Text

WORKBOOKS = (".xlsx", ".xlsm", ".ods")
SHEETS = (".csv", ".tsv", *WORKBOOKS)
FILE_NAME = re.compile(r"[^{}]*\.\w{3,7}")  # No id has a dot, except in a blank.
# Python has other codecs too, such as `unicode_escape`, in which no spreadsheet saves.
ENCODINGS = re.compile(r"cp\d+|(?:iso8859|mac|utf|koi8|shift_jis|euc|gb|big5|tis|ascii).*")

# Turns a file's name and bytes into its text.
Decoder = Callable[[str, bytes], Source]


def completed(
    kind: Text,
    parts: Mapping,
    components: Tree | None,
    fetch: Callable[[Text, Decoder], Source],
    collector: ErrorCollector,
) -> Tree | None:
    """Returns the list with an entry in place of each row, or None if none of it can be read."""
    listed = parts[Text("list")]
    if isinstance(listed, Mapping):
        return listed
    entries = list(listed) if isinstance(listed, Sequence) else [listed]
    if not isinstance(listed, Text) and not any(map(_is_file, entries)):
        whole = Sequence(_with_id(entry, kind, parts) for entry in entries)
        whole.put(listed.source, listed.start, listed.end)
        whole.flow = listed.flow
        return whole

    from ruleset.spec.parse.sheets.entries import ListReader
    from ruleset.spec.parse.sheets.layout import Layout

    layout = Layout(kind, parts, components)
    if layout.header and layout.header_row is None:
        message = "`header` is the number of a row, or `none`"
        collector.add(layout.header.diagnostic(Code.SHAPE, message), ["csv"])
        return None
    reader, unread, seen = ListReader(layout, listed, collector), 0, set()
    for entry in entries:
        if not (isinstance(entry, Text) and (entry is listed or _is_file(entry))):
            reader.sheet.append(_with_id(entry, kind, parts))
            continue
        for decoder in _decoders(entry, parts):
            unread += 1
            with collector.attempt([entry, "csv"]):
                source = fetch(entry, decoder)
                if source.name in seen:
                    raise entry.error(Code.DUPLICATE, f"this list already has {source.name}")
                seen.add(source.name)
                reader.read(source)
                unread -= 1
    return reader.finish(not unread) or None


def with_links(
    board: Tree,
    components: Tree | None,
    fetch: Callable[[Text, Decoder], Source],
    collector: ErrorCollector,
) -> Tree:
    """Returns a board with an entry under `links.list` for each row of the sheets that it names.

    `graph: routes.csv` is short for such a list, on a graph whose places are those in the list.
    """
    graph, links = child(board, "graph"), child(board, "links")
    if not isinstance(board, Mapping) or not isinstance(links, Mapping | None):
        return board
    board, links = placed(board.items(), board), placed((links or {}).items(), links or board)
    if isinstance(graph, Text) and _is_file(graph):
        if "list" in links:
            raise graph.error(Code.SHAPE, "`links` has a `list` too; give the sheet only there")
        board[Text("graph")], links[graph.renamed("list")] = placed([], graph), graph
    if not any(map(_is_file, files := scalars(child(links, "list")))):
        return board
    name, attrs = files[0].renamed, child(links, "attrs")
    columns: list[tuple[Text, Tree]] = [(name(end), name("text")) for end in ("from", "to")]
    columns += attrs.items() if isinstance(attrs, Mapping) else ()
    as_kind = placed([*links.items(), (name("attrs"), placed(columns, links))], links)
    listed = completed(name("link"), as_kind, components, fetch, collector)
    links[Text("list")] = listed or placed([], links)
    board[name("links")] = links
    return board


def _is_file(entry: Tree) -> bool:
    return isinstance(entry, Text) and bool(FILE_NAME.fullmatch(entry))


def _with_id(entry: Tree, kind: Text, parts: Mapping) -> Tree:
    """Makes an id for an entry that has only a `name`, unless that is an attr which rules read."""
    name = child(entry, "name")
    if not isinstance(entry, Mapping) or "id" in entry or not isinstance(name, Text):
        return entry
    if child(child(parts, "attrs"), "name") not in (None, "text"):
        return entry
    id = template_from(name, kind) if "each" in entry else id_from(name, kind)
    return placed([(name.renamed("id"), name.renamed(id)), *entry.items()], entry)


def _decoders(file: Text, parts: Mapping) -> Iterator[Decoder]:
    """Yields a decoder for each sheet that is wanted from the file."""
    if file.lower().endswith(WORKBOOKS):
        tabs: list[Text | None] = [*scalars(child(parts, "sheet"))]
        for tab in tabs or [None]:
            yield partial(_decode_tab, file, tab)
    else:
        yield partial(_decode_text, child(parts, "encoding"))


def codec_of(encoding: str) -> str | None:
    """Returns Python's name for an encoding, if it is one that a spreadsheet can save in."""
    try:
        codec = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        return None
    return codec if ENCODINGS.fullmatch(codec) and codec != "utf-7" else None


def _decode_text(encoding: Tree | None, name: str, data: bytes) -> Source:
    if not isinstance(encoding, Text):
        return decode_sheet(name, data)
    if codec := codec_of(encoding):
        return decode_sheet(name, data, codec)
    message = f"`{encoding}` is not an encoding; write one such as `windows-1252` or `shift_jis`"
    raise encoding.error(Code.ENCODING, message)


def _decode_tab(file: Text, tab: Text | None, name: str, data: bytes) -> Source:
    from ruleset.spec.parse.sheets.workbooks import Workbook

    book = Workbook(name, data)
    if tab is None:
        filled = book.filled
        if len(filled) > 1:
            message = f"`{file}` has the tabs {listing(filled)}; say which to read, "
            raise file.error(Code.CSV, f"{message}as in `sheet: {filled[0]}`, or give a list")
        return book.source((filled or book.tabs)[0])
    if (named := book.tab_named(tab)) is not None:
        return book.source(named)
    found = tab.diagnostic(Code.CSV, f"`{file}` has no tab `{tab}`")
    raise SpecError([suggest(found, tab, book.tabs, "its tabs are")])
