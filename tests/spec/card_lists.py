"""Writes card lists as spreadsheets save them, and a small spec to read them."""

import csv
import io
from pathlib import Path

from helpers import write

SAMPLES = Path(__file__).parent / "sheets"
SPEC = """\
ruleset: 1
name: Cards
players: 2
components:
  enums:
    kind: [spell, trap, ally, war_machine]
    resource: [wood, stone]
  items:
    card: {start: deck, KEYS}
  zones:
    deck: {of: card}
    hand: {of: card, per: player}
phases:
  play: {turn: choose take, until: empty(deck)}
actions:
  take:
    pick: {card: deck}
    do: move card to me.hand
"""


def spec_with(folder, keys):
    return write(folder / "game.yaml", SPEC.replace("KEYS", keys))


def save_csv(path, tabs, delimiter=",", encoding="utf-8"):
    (rows,) = tabs.values()
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))


def save_xlsx(path, tabs, merged=()):
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(path)


def save_ods(path, tabs):
    """A cell that is a dict gives the attributes of its element, and the text that is `shown`."""
    from odf.opendocument import OpenDocumentSpreadsheet
    from odf.table import Table, TableCell, TableRow
    from odf.text import P

    def cell(value):
        match value:
            case None:
                return TableCell()
            case dict():
                made = TableCell(**{key: one for key, one in value.items() if key != "shown"})
                if "shown" in value:
                    made.addElement(P(text=value["shown"]))
                return made
            case bool():
                return TableCell(valuetype="boolean", booleanvalue=str(value).lower())
            case int() | float():
                return TableCell(valuetype="float", value=value)
        made = TableCell(valuetype="string")
        for line in value.split("\n"):
            made.addElement(P(text=line))
        return made

    book = OpenDocumentSpreadsheet()
    for name, rows in tabs.items():
        book.spreadsheet.addElement(tab := Table(name=name))
        for values in rows:
            tab.addElement(row := TableRow())
            for value in values or [None]:
                row.addElement(cell(value))
    book.save(path)


def save(path, rows):
    """Saves rows, or a dict of tabs, in the format that the path's ending names."""
    savers = {".csv": save_csv, ".xlsx": save_xlsx, ".ods": save_ods}
    savers[path.suffix](path, rows if isinstance(rows, dict) else {"Cards": rows})
    return path


def printed(game):
    from ruleset.language.typed.cards import printed_cards

    return printed_cards(game.compiled.rules.world)


def names(game):
    """Returns what people see each card in the game called, with one entry for each copy."""
    cards = printed(game)
    return [str(cards[item.id].name or item.id) for item in game.program.items]
