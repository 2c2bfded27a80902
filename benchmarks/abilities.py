"""What abilities cost in random playouts: a whole game of them, and cards that are out of play."""

import csv
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Result, race
from benchmarks.playouts import Ours

IDLE_CARDS = 1000

# Each move raises events and reads a stat, while a few cards are in play and the rest are in a box.
BUSY = """
ruleset: 1
name: Busy
players: 2
events:
  ring(amount): me.score += amount
components:
  items:
    card: {list: cards.csv, stats: {power: 1}, active: it in field}
  zones:
    field: {of: card}
    box: {of: card}
phases:
  play: {turn: choose ring, until: turn == 5000}
actions:
  ring:
    pick: {amount: 1..3}
    do: raise ring(amount + top(field).power)
"""
ABILITIES = (
    "on ring(amount) if amount > 2: me.score += 1",
    "before ring(amount): amount -= 1",
    "for card in field: card.power += 1",
    "whenever me.score < 0: me.score = 0",
)


def _busy_game(folder: Path, idle: int) -> Ours:
    folder.mkdir()
    with (folder / "cards.csv").open("w", newline="", encoding="utf-8") as sheet:
        rows = csv.writer(sheet)
        rows.writerow(["id", "start", "abilities"])
        for number in range(len(ABILITIES) + idle):
            zone = "field" if number < len(ABILITIES) else "box"
            rows.writerow([f"card{number}", zone, ABILITIES[number % len(ABILITIES)]])
    (folder / "game.yaml").write_text(BUSY, "utf-8")
    return Ours(str(folder / "game.yaml"), trial=20)


def results() -> Iterator[Result]:
    ratio, measured = race(Ours("duel").decisions, Ours("deck-builder").decisions)
    yield Result("decisions, duel / deck-builder", measured, "at least 0.5x", ratio >= 0.5)
    with TemporaryDirectory() as name:
        many, few = (_busy_game(Path(name, str(idle)), idle) for idle in (IDLE_CARDS, 0))
        ratio, measured = race(many.decisions, few.decisions)
    what = f"events, {IDLE_CARDS:,} cards out of play / none"
    yield Result(what, measured, "at least 0.9x", ratio >= 0.9)
