"""Renames a symbol in every file that has it, without changing any game."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ruleset.diagnostics import Edit, Region, RulesetError
from ruleset.language.resolve import Index, Kind, Occurrence, Role, Symbol
from ruleset.language.typed.world import RESERVED
from ruleset.lsp.analysis import Analysis, pairs_in
from ruleset.lsp.project import LINE_BREAK, Project
from ruleset.lsp.references import Found, in_every_spec
from ruleset.spec.load.lists import SHEETS, WORKBOOKS
from ruleset.spec.parse.yaml_tree import Mapping
from ruleset.spec.text.ids import id_from, loose
from ruleset.spec.text.names import fold, name_fault
from ruleset.spec.text.source import CELL, Source, Text

FIXED = (Kind.BUILT_IN, Kind.FILE, Kind.TEMPLATE)
LOCAL = (Kind.LOCAL, Kind.ARGUMENT, Kind.PICK)
# Under `text` and `words`, each entry of these can serve several things that have one name.
GLOSSARIES = ("names", "lines", "about", "rules")

Entry = tuple[str, Mapping, Text, Text]  # the glossary's name, the glossary, a key and its value


class Refused(RulesetError):
    """The name cannot be changed, or not to that. The message says why."""


def check_renamable(name: Occurrence | None) -> Symbol:
    if name is None or name.symbol is None:
        raise Refused("There is no declared name here.")
    if name.symbol.origin:
        raise Refused(f"`{name.symbol.name}` is made by `{name.symbol.origin.name}`; edit that.")
    if name.symbol.kind in FIXED:
        raise Refused(f"A {name.symbol.kind} cannot be renamed here.")
    return name.symbol


def rename(project: Project, home: Analysis, name: Occurrence | None, new: str) -> list[Edit]:
    """Returns the edits. A card's new name may have spaces. Raises `Refused`."""
    symbol, new = check_renamable(name), new.strip()
    is_card_name = symbol.kind is Kind.ITEM and re.fullmatch(r"[\w ]+", new)
    word = id_from(new, "item") if is_card_name else new
    if fault := name_fault(word):
        raise Refused(f"{fault}.")
    if fold(word) in RESERVED:
        raise Refused(f"`{word}` is a word of the language.")
    assert name
    specs = _bound_together(project, home, set(name.symbols))
    edits: dict[Region, Edit] = {}
    for spec in specs:
        _refuse_clash(spec, word)
        _refuse_second_heading(project, spec, word)
        for edit in _edits(spec, word, new):
            edits.setdefault(edit.region, edit)
    root = project.root_of(home.path)
    for file in {Path(region.file) for region in edits}:
        if not file.resolve().is_relative_to(root):
            raise Refused(f"`{symbol.name}` is in {file}, which is outside this project.")
    _refuse_new_errors(project, specs, edits.values())
    return list(edits.values())


def _bound_together(project: Project, home: Analysis, symbols: set[Symbol]) -> list[Found]:
    """Symbols must keep one name if a word stands for them all, as in a define that takes both."""
    specs = in_every_spec(project, home, symbols)
    for spec in specs:
        shared = {id(text) for entry in _entries(spec.analysis) for text in entry[2:]}
        size = 0
        while size < len(spec.symbols):
            size = len(spec.symbols)
            tying = (o for o in spec.occurrences if not o.guessed and id(o.span.text) not in shared)
            tied = {symbol for one in tying for symbol in one.symbols}
            spec.symbols.update(s for s in tied if s.kind not in FIXED and not s.origin)
    return in_every_spec(project, home, symbols)


def _entries(analysis: Analysis) -> Iterator[Entry]:
    for path, parent, key, value in pairs_in(analysis.document.tree) if analysis.document else ():
        is_line = isinstance(value, Text) and value.style not in ("|", ">")
        if path[:1] in (("text",), ("words",)) and path[-1] in GLOSSARIES and is_line:
            assert isinstance(value, Text)
            yield str(path[-1]), parent, key, value


def _edits(spec: Found, word: str, written: str) -> Iterator[Edit]:
    by_text: dict[int, list[Occurrence]] = defaultdict(list)
    for one in spec.occurrences:
        if not one.guessed or spec.symbols.issuperset(one.symbols):
            by_text[id(one.span.text)].append(one)
    for glossary, parent, key, value in _entries(spec.analysis):
        others = {symbol for one in by_text[id(key)] for symbol in one.symbols} - spec.symbols
        if glossary == "about" and all(symbol.kind in LOCAL for symbol in spec.symbols):
            by_text.pop(id(key))  # `about` explains no pick, although it may have a pick's name.
        elif any(glossary != "about" or other.kind not in LOCAL for other in others):
            own = [*by_text.pop(id(key)), *by_text.pop(id(value), ())]
            yield _copy_of_entry(parent, key, value, [_edit(one, word, written) for one in own])
    yield from (_edit(one, word, written) for own in by_text.values() for one in own)


def _edit(name: Occurrence, word: str, written: str) -> Edit:
    text, start, end = name.span
    if any(suffix in text.source.name.lower() for suffix in WORKBOOKS):
        raise Refused(f"`{name.span.words}` is in a workbook, which only a spreadsheet can edit.")
    quote = text.style not in ("", CELL)
    is_whole = (start, end) == (0, len(text)) and text.style not in ("|", ">")
    as_typed = text.source.text[text.start + quote : text.end - quote]
    item = name.symbol if name.symbol and name.symbol.kind is Kind.ITEM else None
    if not (is_whole and item and id_from(as_typed, "") == id_from(text, "")):
        return Edit(name.region, word)
    # The item may be written here by its name, such as `Old Mill`, from which its id is made.
    is_own_row = name.role is Role.DEFINITION and text.source.name.lower().endswith(SHEETS)
    has_spaces = (is_own_row or as_typed != item.name) and " " in as_typed + written
    region = text.source.region(text.start + quote, text.end - quote)
    return Edit(region, written.replace("_", " ") if has_spaces else word)


def _copy_of_entry(parent: Mapping, key: Text, value: Text, edits: list[Edit]) -> Edit:
    """The other things with the old name still need their entry, so the new name gets a copy."""
    source = key.source
    tail = len(source.text) - value.end
    edited = applied(source.text, edits)
    gap = ", " if parent.flow else "\n" + " " * (key.region.column - 1)
    return Edit(source.region(key.start, key.start), edited[key.start : len(edited) - tail] + gap)


def applied(text: str, edits: Iterable[Edit]) -> str:
    source = Source("", "\n".join(LINE_BREAK.split(text)))
    text, starts = source.text, source.line_starts
    for (_, line, column, end_line, end_column), new in sorted(set(edits), reverse=True):
        start, end = starts[line - 1] + column - 1, starts[end_line - 1] + end_column - 1
        text = text[:start] + new + text[end:]
    return text


def _refuse_clash(spec: Found, word: str) -> None:
    """A local that hid another name would change the game, and the checker would not object."""
    index = spec.analysis.index
    for other in (other for other in index.named(word) if other not in spec.symbols):
        for symbol in spec.symbols:
            is_sibling = symbol.kind is other.kind and symbol.owner is other.owner
            if is_sibling or _hides(index, symbol, other) or _hides(index, other, symbol):
                raise Refused(f"`{word}` is already the name of a {other.kind}.")


def _refuse_second_heading(project: Project, spec: Found, word: str) -> None:
    """Headings are compared loosely, and a column that is not an attr may have the name already."""
    is_attr = any(symbol.kind is Kind.ATTR for symbol in spec.symbols)
    if not is_attr or any(loose(symbol.name) == loose(word) for symbol in spec.symbols):
        return
    headings = (one.region for one in spec.occurrences if one.role is Role.MENTION)
    for file, line, *_ in (region for region in headings if region.file.lower().endswith(SHEETS)):
        if loose(word) in map(loose, re.split(r"[,;\t]", project.line(file, line))):
            raise Refused(f"`{word}` is already in line {line} of {Path(file).name}.")


def _hides(index: Index, local: Symbol, other: Symbol) -> bool:
    uses = (one for one in index.references(other) if one.within is local.owner)
    is_bare = (one.span.text[one.span.start - 1 : one.span.start] != "." for one in uses)
    return local.kind in LOCAL and any(is_bare)


def _refuse_new_errors(project: Project, specs: list[Found], edits: Iterable[Edit]) -> None:
    by_file: dict[str, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_file[edit.region.file].append(edit)
    documents = filter(None, (spec.analysis.document for spec in specs))
    texts = {source.name: source.text for document in documents for source in document.sources}
    after = project.edited({Path(file): applied(texts[file], own) for file, own in by_file.items()})
    for spec in specs:
        old, new = (_errors(one) for one in (spec.analysis, after.analysis(spec.analysis.path)))
        if len(new) > len(old):
            raise Refused(f"That name would make an error: {new[0].partition('; ')[0]}")


def _errors(analysis: Analysis) -> list[str]:
    return [found.message for found in analysis.diagnostics if found.severity == "error"]
