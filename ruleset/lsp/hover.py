"""Says what a name or a key is, in Markdown."""

import re
from collections.abc import Iterator
from pathlib import Path

from ruleset.diagnostics import Region, printable
from ruleset.language.resolve import Kind, Occurrence, Symbol
from ruleset.language.resolve.built_ins import FUNCTIONS
from ruleset.lsp import keys, manual
from ruleset.lsp.analysis import Analysis, pairs_in
from ruleset.lsp.colours import tokens_in
from ruleset.spec.parse.yaml_tree import Mapping, Tree, child
from ruleset.spec.text.source import Text

SEEN_BY = {
    "all": "Everyone can see it.",
    "owner": "Only its owner can see it.",
    "others": "Everyone but its owner can see it.",
    "top": "Everyone can see its top item, and no other.",
    "none": "Nobody can see it.",
}
MOST_LINES = 12


def hover(analysis: Analysis, file: Path, line: int, column: int) -> tuple[Region, str] | None:
    def is_here(region: Region) -> bool:
        return region.file == str(file) and region[1:3] <= (line, column) < region[3:]

    name = analysis.name_at(file, line, column)
    if name and name.symbols:
        entries = ("\n\n".join(_about(analysis, name, symbol)) for symbol in name.symbols[:4])
        return name.region, "\n\n---\n\n".join(dict.fromkeys(entries))
    for path, _, key, _ in pairs_in(analysis.document.tree) if analysis.document else ():
        if is_here(key.region) and (about := keys.keys_at(path).get(key)):
            return key.region, about
    for span, kind in tokens_in(analysis.index, file):
        if kind == "keyword" and is_here(span.region) and (entry := manual.entry_for(span.word)):
            return span.region, entry
    return None


def _about(analysis: Analysis, name: Occurrence, symbol: Symbol) -> Iterator[str]:
    owner, index = symbol.owner, analysis.index
    of = f" of {_code(owner.name)}" if owner and symbol.kind is not Kind.BUILT_IN else ""
    uses = (one.span for one in (name, *index.references(symbol)[:20]))
    types = map(analysis.checker.type_of_name, uses) if analysis.checker else ()
    type = next(filter(None, types), None)
    is_typed = type and symbol.kind not in (Kind.ACTION, Kind.PHASE, Kind.ITEM_KIND)
    yield f"{symbol.kind} {_code(symbol.name)}{of}" + (
        f": {_text(type.describe())}" if type and is_typed else ""
    )
    if symbol.kind is Kind.BUILT_IN:
        is_member = name.span.text[name.span.start - 1 : name.span.start] == "."
        yield manual.entry_for(symbol.name, symbol.name in FUNCTIONS and not is_member, is_member)
    elif definitions := index.definitions(symbol):
        yield from _declaration(analysis, symbol, definitions[-1].span.text)


def _declaration(analysis: Analysis, symbol: Symbol, place: Text) -> Iterator[str]:
    assert analysis.document
    for _, parent, key, value in pairs_in(analysis.document.tree):
        if symbol.kind is Kind.ITEM and value is place:
            yield _block(
                "\n".join(f"{k}: {v}" for k, v in parent.items() if isinstance(v, Text) and v)
            )
        elif key is place and symbol.kind is not Kind.ARGUMENT:
            yield from _parts(symbol, key, value)


def _parts(symbol: Symbol, key: Text, value: Tree) -> Iterator[str]:
    if isinstance(doc := child(value, "doc"), Text):
        yield _text(doc)
    if symbol.kind in (Kind.ZONE, Kind.BOARD, Kind.VAR):
        visible = child(value, "visible")
        of_an_item = symbol.owner and symbol.owner.kind is Kind.ITEM_KIND and visible is None
        seen = SEEN_BY.get(visible if isinstance(visible, Text) else "all", "")
        yield "Whoever can see the item can see it." if of_an_item else seen
    if not isinstance(value, Mapping) or value.flow or symbol.kind is Kind.PARAM:
        yield _block(key.source.text[key.start : value.end] if key.source is value.source else key)


def _text(words: str) -> str:
    return re.sub(
        r"[!-/:-@\[-`{-~]",
        lambda mark: mark[0] if mark[0] in ".,;:'" else f"\\{mark[0]}",
        printable(" ".join(words.split())),
    )


def _code(name: str) -> str:
    return f"`{printable(name).replace('`', '')}`"


def _block(code: str) -> str:
    lines = [printable(line.replace("```", "` ` `")) for line in code.strip().splitlines()]
    return "\n".join(["```yaml", *lines[:MOST_LINES], *["…"] * (len(lines) > MOST_LINES), "```"])
