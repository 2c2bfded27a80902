"""Turns a file's bytes into text that YAML cannot silently misread."""

import codecs
import re

from ruleset.diagnostics.codes import Code
from ruleset.spec.text.names import describe
from ruleset.spec.text.source import Source

# Control characters, line breaks that only YAML counts, and a BOM that is not at the start.
FORBIDDEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
# Those of them that come with text pasted into a cell, where they do no harm as blanks.
PASTED = re.compile("[\x0b\x0c\x80-\x9f\u2028\u2029\ufeff]")
# YAML takes these for the first letter of a key or a value, which changes the nesting.
INVISIBLE = "[\xa0\u2000-\u200b\u200e\u200f\u202a-\u202f\u2066-\u2069\u3000]"
MISPLACED = re.compile(rf"^(?: *-)* *({INVISIBLE})|^[ \w-]*:({INVISIBLE})", re.MULTILINE)
BLANK_LINE = re.compile(r"^[ \t]+$", re.MULTILINE)
TAB_INDENT = re.compile(r"^ *(\t)", re.MULTILINE)
OFFICE_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
UTF32_BOMS = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)


def decode(name: str, data: bytes) -> Source:
    """Decodes a YAML or JSON file, and refuses the characters that no spec may have."""
    remedy = "the file is not UTF-8 (perhaps Windows-1252 or 1256); save it as UTF-8"
    return _checked(Source(name, _characters(name, data, "utf-8", remedy)))


def decode_sheet(name: str, data: bytes, encoding: str = "utf-8") -> Source:
    """Decodes a CSV file. A BOM wins over `encoding`, since it leaves no doubt."""
    remedy = (
        f"the file is not {encoding.upper()}, and its code page cannot be told from its bytes; "
        'save it again as "CSV UTF-8", or name the code page beside `list`, as in '
        "`encoding: windows-1252`"
    )
    return _checked(Source(name, PASTED.sub(" ", _characters(name, data, encoding, remedy))))


def _checked(source: Source) -> Source:
    if found := FORBIDDEN.search(source.text):
        message = f"{describe(found[0])} is not allowed in a spec; delete it"
        if found[0] == "\0":
            message = "this looks like UTF-16 without a BOM, or UTF-32; save the file as UTF-8"
        raise source.error(found.start(), Code.ENCODING, message)
    return source


def tidy_yaml(source: Source) -> Source:
    """Refuses blanks that upset YAML's layout, and tidies the rest. No line or column moves."""
    source = Source(source.name, BLANK_LINE.sub("", source.text))
    if found := TAB_INDENT.search(source.text):
        raise source.error(found.start(1), Code.YAML, "a tab cannot indent a line; use spaces")
    if found := MISPLACED.search(source.text):
        message = f"{describe(found[0][-1])} upsets the layout here; use an ordinary space"
        raise source.error(found.end() - 1, Code.ENCODING, message)
    return Source(source.name, source.text.replace("\t", " "))


def _characters(name: str, data: bytes, encoding: str, remedy: str) -> str:
    if data.startswith(OFFICE_FILES):
        message = "this is a workbook or a document, not text; save it as CSV or as plain text"
        raise Source(name, "").error(0, Code.ENCODING, message)
    if data.startswith(UTF32_BOMS):
        raise Source(name, "").error(0, Code.ENCODING, "this is UTF-32; save the file as UTF-8")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif data.startswith(codecs.BOM_UTF8):
        data, encoding = data.removeprefix(codecs.BOM_UTF8), "utf-8"
    try:
        return _unix_lines(data.decode(encoding))
    except UnicodeDecodeError as error:
        good = _unix_lines(data[: error.start].decode(encoding, "replace"))
        raise Source(name, good).error(len(good), Code.ENCODING, remedy) from None


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
