"""Reads a look's `layout`, which says where the zones and the players lie on the table."""

import re
from typing import NamedTuple

from ruleset.diagnostics import unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.typed.world import World
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

SEATS = ("me", "others", "left", "across", "right")


class Spot(NamedTuple):
    """One entry of a layout: a shared zone, the panels of some seats, or one zone of theirs."""

    seats: str = ""
    zone: str = ""


def read_layout(world: World, layout: Text) -> list[list[Spot]]:
    """Returns the rows from top to bottom. Raises `SpecError`."""
    spots = {name: Spot(zone=name) for name, pile in world.piles.items() if not pile.per_player}
    for seats in SEATS:
        spots.setdefault(seats, Spot(seats))
        own = (name for name, pile in world.piles.items() if pile.per_player)
        spots |= {f"{seats}.{name}": Spot(seats, name) for name in own}
    rows, placed = [], set()
    for line in re.finditer(r".*\S", layout):
        row = []
        for found in re.compile(r"\S+").finditer(layout, *line.span()):
            word = Span(layout, *found.span())
            if fold(word.whole) not in spots:
                message = f"`{word.words}` is not a shared zone, a seat or a seat's zone"
                advice = f"a seat is one of {', '.join(SEATS)}, and its zone is written `me.hand`"
                raise unknown_name(word, message, spots, otherwise=advice)
            if fold(word.whole) in placed:
                raise word.error(Code.LOOK, f"`{word.words}` is in this layout twice")
            placed.add(fold(word.whole))
            row.append(spots[fold(word.whole)])
        rows.append(row)
    return rows
