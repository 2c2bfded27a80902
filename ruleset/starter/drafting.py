"""Writes the text of a spec around a sheet, with each guess where a designer can correct it."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ruleset.diagnostics import listing, printable
from ruleset.spec.parse.sheets.cells import whole_number
from ruleset.spec.parse.sheets.headers import heading
from ruleset.starter import vocabulary
from ruleset.starter.attrs import KIND, LANGUAGE, Columns, Guess, free_name, name_enums
from ruleset.starter.outline import Outline
from ruleset.starter.sources import Opened

WIDTH = 100
OWN_NAMES = ("deck", "hand", "played", "hand_size", "rounds")
MOST_POINTS = 10_000

GAME = """\
# A small game around the cards in {file}. The way to read the sheet is a guess: correct it
# under `components`, and then change the rules to your own.
ruleset: 1
name: {title}
doc: {doc}
players: 2..4

params:
  {hand_size}: {{default: 3, range: 1..9, doc: Cards in each hand}}
  {rounds}: {{default: 5, range: 1..20, doc: Turns that each player takes}}

components:
{components}
  zones:
    {deck}: {{of: card, visible: none}}
    {hand}: {{of: card, per: player, visible: owner}}
    {played}: {{of: card, per: player}}

setup: |
  shuffle {deck}
  for n in 1..{hand_size}:
    for p in players: move top({deck}, 1) to p.{hand}

phases:
  playing:
    doc: Take turns to play one card, until each player has played {{{rounds}}}.
    turn: |
      if not empty(me.{hand}): choose play
    until: all(count(p.{played}) == {rounds} or empty(p.{hand}) for p in players)

actions:
  play:
    doc: Lay a card from your hand face up, and draw another.
    pick: {{card: me.{hand}}}
    say: "{{me}} plays {{card}}"
    do: |
      move card to me.{played}
      {scoring}
      move top({deck}, 1) to me.{hand}

end:
  doc: The highest score wins.
  rank: me.score

words:
  setup: Shuffle the deck, and deal {{{hand_size}}} cards to each player.
"""
TEST = """
tests:
  a card is played from the hand:
    given: move {id} to P1.{hand}
    play: [play {id}]
    expect: [{id} in P1.{played}]
"""


def scalar(text: str) -> str:
    """Writes any text as one YAML value, which is safe inside `[…]` too."""
    if re.fullmatch(r"\w[\w./-]*(?: [\w./-]+)*", text) and text != "null":
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in quoted)


def _plain(text: str) -> str:
    """Makes text safe for a comment."""
    return printable(" ".join(text.split())).replace("ruleset:", "ruleset")


def _line(depth: int, text: str, comment: str = "") -> str:
    return "  " * depth + text + (f"  # {_plain(comment)}" if comment else "")


def _list(depth: int, key: str, values: Iterable[str], comment: str = "") -> str:
    """Writes a list, over several lines if it is long."""
    lines = [f"{key}: ["]
    for value in values:
        if len(lines[-1]) + len(value) + 2 * depth + 2 > WIDTH and not lines[-1].endswith("["):
            lines[-1:] = [lines[-1].rstrip(), "  "]
        lines[-1] += f"{value}, "
    lines[-1] = lines[-1].removesuffix(", ") + "]"
    text = textwrap.indent("\n".join(lines), "  " * depth)
    return f"{_line(depth, '# ' + _plain(comment))}\n{text}" if comment else text


@dataclass
class Draft:
    """All that has been guessed. `text` can be asked for again after a guess is changed."""

    title: str
    file: str  # as the spec names it
    opened: Opened
    outline: Outline
    columns: Columns
    numbered: bool = False

    def text(self) -> str:
        ids = self.columns.ids
        own = {name: free_name(name, ids, "_") for name in OWN_NAMES}
        name_enums(self.columns.attrs, ids, own.values())
        points = self._points()
        scoring, doc = "me.score += 1", "Play a card each turn, and score 1 for it."
        if points:
            scoring = f"me.score += card.{points.attr}"
            doc = f"Play a card each turn, and score its {points.attr.replace('_', ' ')}."
            if len(points.cells) < len(ids):
                scoring = f"if card.{points.attr} != none: {scoring}"
        text = GAME.format(
            file=_plain(self.file),
            title=scalar(self.title),
            doc=doc,
            components="\n".join(self._components(own["deck"])),
            scoring=scoring,
            **own,
        )
        pairs = zip(ids, self.columns.counts, strict=True)
        usable = (id for id, count in pairs if count and id not in (*LANGUAGE, KIND, "skip", "top"))
        example = None if "P1" in ids else next(usable, None)
        return text + (TEST.format(id=example, **own) if example else "")

    def _points(self) -> Guess | None:
        """Chooses the number that a card scores."""
        numbers = [
            guess
            for guess in self.columns.attrs
            if guess.form == "int"
            and all(abs(int(whole_number(cell) or 0)) <= MOST_POINTS for cell in guess.cells)
        ]
        named = (one for word in vocabulary.POINTS for one in numbers if word in one.label.words)
        return next(named, numbers[-1] if numbers else None)

    def _components(self, deck: str) -> Iterator[str]:
        attrs = self.columns.attrs
        if enums := [guess for guess in attrs if guess.values]:
            yield _line(1, "enums:")
            yield from (_list(2, guess.enum, guess.values) for guess in enums)
        yield _line(1, "items:")
        yield _line(2, f"{KIND}:")
        yield _line(3, f"start: {deck}")
        yield _line(3, f"list: {scalar(self.file)}")
        yield from self._reading()
        yield from self._columns()
        if attrs:
            has_text = any(guess.form == "text" for guess in attrs)
            yield _line(3, "attrs:", "Rules can read all of these except `text`." * has_text)
            yield from (_line(4, f"{one.attr}: {one.type}", one.remark) for one in attrs)

    def _reading(self) -> Iterator[str]:
        opened, outline = self.opened, self.outline
        if opened.tabs:
            others = f"These tabs are not read: {listing(opened.other_tabs)}."
            yield _list(3, "sheet", map(scalar, opened.tabs), others * bool(opened.other_tabs))
        if opened.encoding:
            remark = 'If letters look wrong, change this, or save as "CSV UTF-8" and remove it.'
            yield _line(3, f"encoding: {opened.encoding}", remark)
        rows = {table.header.number for table in opened.tables}
        if rows == {0}:
            yield _line(3, "header: none", "No row seems to hold headings.")
        elif len(rows) == 1:
            yield _line(3, f"header: {rows.pop()}", "the row that holds the headings")
        if outline.skip:
            yield _list(3, "skip", map(scalar, outline.skip), "These rows seem not to be cards.")
        if self.numbered:
            yield _line(3, "numbered: true", "Cards that share a name, or lack one, get numbers.")
        if outline.ragged:
            yield _line(3, "ragged: true", "Some rows are short. Check that none has lost a comma.")

    def _columns(self) -> Iterator[str]:
        name, columns, lines = self.outline.name, self.columns, []
        if name:
            lines.append(_line(4, f"name: {scalar(name.written)}"))
        if columns.id:
            lines.append(_line(4, f"id: {scalar(columns.id.written)}"))
        if columns.copies:
            lines.append(_line(4, f"copies: {scalar(columns.copies.written)}"))
        for guess in columns.attrs:
            if (
                heading(guess.label.written) != guess.attr
                or guess.label.written != guess.label.title
            ):
                lines.append(_line(4, f"{guess.attr}: {scalar(guess.label.written)}"))
        yield from [_line(3, "columns:"), *lines] if lines else ()
        if not name:
            yield _line(3, f"# No column seems to hold names, so the ids are {KIND}_1 and so on.")
        if not columns.copies:
            yield _line(
                3, "# There is one of each card. `copies`, under `columns`, can name a column."
            )
