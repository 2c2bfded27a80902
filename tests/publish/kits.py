"""A small card game to print, and a reader that finds the cards on a PDF's pages."""

import csv
from typing import NamedTuple

import pdfplumber
from helpers import write
from printed_games import ODD_NAMES

MM = 25.4 / 72
NAMES = [name for name in ODD_NAMES if name.isprintable() and "{" not in name]

FAIR = """
ruleset: 1
name: Fair
players: 2..3
params:
  prize: {default: 7, doc: Points for a win}
  dealt: {by_players: {2: 3, 3: 2}, doc: Cards in a hand}
components:
  enums:
    era: [dawn, dusk]
  items:
    card:
      attrs: {cost: int, era: era, text: text, art: image}
      back: [era]
      start: deck
      list: fair.csv
  zones:
    deck: {of: card, visible: none}
    hand: {of: card, per: player, visible: owner}
    stall: {of: card}
setup: |
  shuffle deck
  for p in players: move top(deck, dealt) to p.hand
phases:
  main: {turn: choose show, until: empty(me.hand)}
actions:
  show:
    doc: Show a card, for {prize} points.
    pick: {card: me.hand}
    do: move card to stall; me.score += prize
"""
ROWS = [
    ["Juggler", 4, 1, "dawn", "Gain {prize} points.", ""],
    ["Fire Eater", 7, 2, "dusk", "Burn a rival's card.", ""],
    ["Acrobat", 1, 3, "dawn", "Leap over the stall.", ""],
]


def fair(folder, rows=ROWS, more=""):
    with (folder / "fair.csv").open("w", newline="", encoding="utf-8") as sheet:
        csv.writer(sheet).writerows([["name", "copies", "cost", "era", "text", "art"], *rows])
    return write(folder / "fair.yaml", FAIR + more)


class Card(NamedTuple):
    """A card's place and size in millimetres, and the characters that lie on it."""

    x: float
    y: float
    width: float
    height: float
    text: str
    smallest: float


class Page(NamedTuple):
    width: float
    height: float
    cards: list[Card]
    text: str
    marks: list[tuple[float, float, float, float]]


def read_pdf(path):
    with pdfplumber.open(path) as pdf:
        return [*map(_page, pdf.pages)]


def _page(page):
    cards = []
    for box in (b for b in page.rects if b["fill"] and min(b["width"], b["height"]) * MM > 35):
        own = [
            c
            for c in page.chars
            if box["x0"] <= c["x0"] < box["x1"] and box["top"] <= c["top"] < box["bottom"]
        ]
        place = (box[key] * MM for key in ("x0", "top", "width", "height"))
        sizes = [c["size"] for c in own]
        cards.append(Card(*place, "".join(c["text"] for c in own), min(sizes, default=0)))
    marks = [tuple(line[key] * MM for key in ("x0", "top", "x1", "bottom")) for line in page.lines]
    text = "".join(c["text"] for c in page.chars)
    return Page(page.width * MM, page.height * MM, cards, text, marks)


def squeezed(text):
    """Leaves out the spaces, since a line that is wrapped has none at its end."""
    return "".join(text.split())
