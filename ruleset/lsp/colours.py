"""Sorts the words of the code in a file into the protocol's standard types of token."""

import re
from collections.abc import Iterator
from pathlib import Path

from ruleset.language.resolve import Index, Kind, Role
from ruleset.language.resolve.built_ins import FUNCTIONS
from ruleset.language.resolve.code import KEYWORDS
from ruleset.spec.text.names import NAME
from ruleset.spec.text.source import Span

OF_KINDS = {
    **dict.fromkeys((Kind.PARAM, Kind.ARGUMENT, Kind.PICK), "parameter"),
    **dict.fromkeys((Kind.VALUE, Kind.ITEM, Kind.CELL), "enumMember"),
    **dict.fromkeys((Kind.ATTR, Kind.STAT, Kind.EFFECT, Kind.FORMULA), "property"),
    **dict.fromkeys((Kind.ZONE, Kind.BOARD, Kind.VAR, Kind.LOCAL, Kind.BUILT_IN), "variable"),
    **dict.fromkeys((Kind.ENUM, Kind.ITEM_KIND), "type"),
    **dict.fromkeys((Kind.DEFINE, Kind.ACTION), "function"),
    **dict.fromkeys((Kind.PHASE, Kind.ENDING, Kind.EVENT), "event"),
}
TOKEN = re.compile(
    rf"""(?P<comment>#.*)|(?P<string>"[^"\n]*"|'[^'\n]*')|(?P<keyword>{NAME.pattern})"""
    r"|(?P<number>\d[\d_]*)|(?P<operator>[-+*/%<>=!|]+|\.\.)"
)
TYPES = [*dict.fromkeys(OF_KINDS.values()), *TOKEN.groupindex]


def tokens_in(index: Index, file: Path) -> Iterator[tuple[Span, str]]:
    """Yields each name, and then the other tokens of the code. A string may have names in it."""
    named = set()
    for name in (one for one in index.occurrences if one.span.text.source.name == str(file)):
        named.add((name.span.text.start, name.span.start))
        symbol = name.symbol
        if symbol and symbol.kind in OF_KINDS and name.role is not Role.EMBEDDED:
            is_function = symbol.kind is Kind.BUILT_IN and symbol.name in FUNCTIONS
            yield name.span, "function" if is_function else OF_KINDS[symbol.kind]
    for code in (code for code in index.code if code.text.source.name == str(file)):
        for token in TOKEN.finditer(*code):
            span, kind = Span(code.text, *token.span()), str(token.lastgroup)
            is_name = (code.text.start, span.start) in named
            if kind == "string":
                pieces = re.compile(r"(?:^|(?<=\}))[^{}]+").finditer(token[0])
                yield from (
                    (Span(code.text, span.start + p.start(), span.start + p.end()), kind)
                    for p in pieces
                )
            elif kind != "keyword" or not is_name and span.word in KEYWORDS:
                yield span, kind
