"""Writes a small game around a designer's own sheet, for `ruleset new --cards`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ruleset.diagnostics import Diagnostic, SpecError, counted, listing, printable
from ruleset.diagnostics.codes import Code
from ruleset.language.rules import check
from ruleset.output import check_output, free_name, write_atomically
from ruleset.spec.load import files
from ruleset.spec.load.document import Document
from ruleset.spec.load.lists import Decoder
from ruleset.spec.model import params
from ruleset.spec.text.source import Source, Text
from ruleset.starter.attrs import guess_columns
from ruleset.starter.drafting import Draft
from ruleset.starter.outline import outline_of
from ruleset.starter.plain import place_for
from ruleset.starter.sources import open_sheets, read_file
from ruleset.usage import OptionError


class Written(NamedTuple):
    path: Path
    remarks: list[str]  # what was read, and the guesses that most need a look
    warnings: list[Diagnostic]


def write_from_cards(name: str, cards: Path, tabs: list[str], encoding: str | None) -> Written:
    """Writes the spec, but only if it loads. Raises `OptionError` or `SpecError`."""
    path, title = place_for(name)
    if printable(str(cards)) != str(cards):
        raise OptionError("a file's name cannot hold control characters", "--cards")
    data = read_file(cards)
    opened = open_sheets(cards, data, tabs, encoding)
    outline = outline_of(opened.tables)
    if not outline.cards:
        raise files.file_error(cards, Code.CSV, "there are no cards under the sheet's header")
    home = _home(cards, path, data)

    def is_image(cell: Text) -> bool:
        placed = Text.at(cell, Source(str(home), cell), 0, len(cell))
        return files.find_image(path, placed) is not None

    file = Path(os.path.relpath(home.parent.resolve() / home.name, path.parent.resolve()))
    draft = Draft(title, file.as_posix(), opened, outline, guess_columns(outline, is_image))
    text, warnings, items = _revised_until_it_loads(draft, path, cards, data)
    remarks = list(_remarks(draft, items, guessed_encoding=not encoding))
    if home != cards:
        if not home.exists():
            check_output(home, "--cards")
            write_atomically(home, data)
        remarks.insert(0, f"A spec reads only its own project, so it uses a copy, {home}.")
    write_atomically(path, text)
    return Written(path, remarks, warnings)


def _home(cards: Path, spec: Path, data: bytes) -> Path:
    """Returns the file for the spec to read, which is a copy if the sheet is out of its reach."""
    if cards.resolve().is_relative_to(files.project_of(spec, None)):
        return cards
    copy = spec.with_name(cards.name)
    is_same = copy.is_file() and not copy.is_symlink() and copy.read_bytes() == data
    return free_name(copy, "copy") if os.path.lexists(copy) and not is_same else copy


def _revised_until_it_loads(
    draft: Draft, path: Path, cards: Path, data: bytes
) -> tuple[str, list[Diagnostic], int]:
    """Loads the draft, and replaces each guess that fails with a safer one, until it loads.

    Returns its text, its warnings and the number of cards in the game.
    """

    def fetch(_: Text, __: str, decoder: Decoder) -> Source:
        return decoder(str(cards), data)

    while True:
        text = draft.text()
        try:
            document = Document(Source(str(path), text), fetch)
            spec = document.spec
            values = {str(name): int(str(param.default)) for name, param in spec.params.items()}
            rules, _ = check(spec, params.player_counts(spec)[0], values, document.collector)
        except SpecError as error:
            if not _revise(draft, error.diagnostics):
                raise
        else:
            return text, document.collector.warnings, len(rules.world.items)


def _revise(draft: Draft, errors: list[Diagnostic]) -> bool:
    """Changes the guesses that the errors are about. Returns whether there were any."""
    name, cards = draft.outline.name, draft.outline.cards
    is_nameless = name and any(name not in card.cells for card in cards)
    if not draft.numbered and (is_nameless or any(one.code == Code.DUPLICATE for one in errors)):
        draft.numbered = True
        return True
    places = {(one.file, one.cell.column) for one in errors if one.cell}
    changed = False
    for guess in (guess for guess in draft.columns.attrs if guess.form != "text"):
        firsts = {cell.source: cell for cell in guess.cells}.values()
        found = (cell.diagnostic("", "") for cell in firsts)
        if any(one.cell and (one.file, one.cell.column) in places for one in found):
            guess.make_text("not all of its cells fit one type")
            changed = True
    return changed


def _remarks(draft: Draft, items: int, guessed_encoding: bool) -> Iterator[str]:
    opened, outline, columns = draft.opened, draft.outline, draft.columns
    tabs = f", from {listing(opened.tabs)}" if opened.tabs else ""
    yield f"Read {counted(items, 'card')} in {counted(len(outline.cards), 'row')}{tabs}."
    found = [f"names from `{outline.name.written}`" if outline.name else "no names"]
    found += [f"copies from `{columns.copies.written}`" if columns.copies else "one of each"]
    yield f"Guessed: {', '.join(found)}."
    if columns.attrs:
        yield f"Attrs: {listing(f'{one.attr} ({one.type})' for one in columns.attrs)}."
    yield from (f"`{one.attr}` is text: {one.remark}." for one in columns.attrs if one.remark)
    yield from (one.doubt for one in columns.attrs if one.doubt and not columns.copies)
    titles = (row.first for table in opened.tables for row in table.titles if row.first[0] != "#")
    if passed := [*titles, *outline.skip]:
        yield f"Rows passed over: {listing(f'`{text[:40]}`' for text in passed)}."
    for label in outline.labels:
        if outline.name and label != outline.name and label.title == outline.name.title != "":
            yield (
                f"Each row is one card, but {label.written} is also headed `{label.title}`. If it "
                "begins a second list, move that below the first."
            )
    if opened.other_tabs:
        yield f"Tabs not read: {listing(opened.other_tabs)}. `--sheet` chooses others."
    if draft.numbered:
        yield "Some cards share a name or have none, so their ids are numbered."
    if outline.ragged:
        yield "Some rows are shorter than the header. Check that none has lost a comma."
    if opened.encoding and guessed_encoding:
        yield (
            f"The file is not UTF-8, so `encoding: {opened.encoding}` is a guess. If letters look "
            'wrong, change it, or save the sheet as "CSV UTF-8".'
        )
