"""The sections that hold a game's state, and say who can see it: vars, zones and boards."""

from typing import Annotated

from ruleset.spec.model.abilities import Stats
from ruleset.spec.model.fields import (
    Codes,
    Flag,
    Name,
    Names,
    Neighbours,
    OneOf,
    Raw,
    Section,
    Several,
    SourceCode,
    Words,
    key,
    required,
)
from ruleset.spec.text.source import Text

PER = "`player`, an enum or a range, or up to three as in `[player, suit]`: there is one for each."


class Var(Section):
    shorthand = "start"

    start: SourceCode | None = key(
        "The first value, which also gives the type. The default is `none`."
    )
    type: Words | None = key("`int`, `bool`, `player`, an enum, a kind of item or a board.")
    range: SourceCode | None = key("The numbers allowed, as in `0..10`. Going outside is a fault.")
    per: Codes = key(f"{PER} They are written `me.coins` or `me.stock[wood]`.", [])
    visible: Annotated[Text, OneOf("all", "owner", "others", "none")] | None = key(
        "Who can see its value. On an item's var, `all` shows it even while the item is hidden."
    )


class Zone(Section):
    of: Name = required("The kind of item that it holds.")
    per: Codes = key(f"{PER} They are written `me.hand` or `me.row[hearts]`.", [])
    visible: Annotated[Text, OneOf("all", "owner", "others", "none", "top")] | None = key(
        "Who can see its items. With `others`, all but its owner do. With `top`, everyone sees "
        "the top one."
    )
    holds: SourceCode | None = key(
        "A condition that is always true of each item in it, called `it`. In a table of zones, "
        "`key` is the zone's key."
    )


class Sites(Section):
    """What a board's cells, corners or edges hold."""

    of: Names = key("The kind of item that they hold, or a list of kinds.", [])
    attrs: dict[Name, Raw] = key("Fixed values: a list of cells, values by cell, or a drawing.", {})
    effects: dict[Words, dict[Name, SourceCode]] = key(
        "Statements by cell, for `run cell.name`.", {}
    )
    vars: dict[Name, Var] = key("Values on each of them that change in play.", {})


class Links(Section):
    list: Raw | None = key("The links, each with `from` and `to`, or a sheet with a row for each.")
    of: Names = key("The kind of item that they hold, or a list of kinds.", [])
    attrs: dict[Name, Words] = key("Fixed values that each link has, as `name: type`.", {})
    vars: dict[Name, Var] = key("Values on each link that change in play.", {})
    sheet: Several = key("The tab, or the tabs, to read from a workbook.", [])
    columns: dict[Words, Words] = key("The heading of each column: `{from: City A}`.", {})
    header: Words | None = key("The number of the row that has the headings, or `none`.")
    skip: Several = key("Rows of a sheet that are not links, by their first cell.", [])
    skip_columns: Several = key("The headings of a sheet's columns that are not read.", [])
    ragged: Flag = key("With `true`, a row of a CSV file may leave out its last cells.", False)
    encoding: Words | None = key("The code page of a CSV file that is not UTF-8: `windows-1252`.")


class Board(Sites):
    grid: Words | None = key("Square cells: columns by rows as in `9x7`, a drawing, or `open`.")
    hex: Words | None = key("Hexagonal cells: columns by rows as in `11x11`, a drawing, or `open`.")
    hexagon: SourceCode | None = key("A hexagon of hexagonal cells, with this many on each side.")
    triangle: SourceCode | None = key("A triangle of hexagonal cells, with this many on each side.")
    track: SourceCode | None = key("A line of this many cells.")
    ring: SourceCode | None = key("A loop of this many cells.")
    graph: Neighbours | None = key(
        "Named places, each with those that it links to; a list of places; or a sheet of links."
    )
    limit: SourceCode | None = key("How many cells an `open` board can grow from its middle.")
    per: Annotated[Text, OneOf("player")] | None = key("Each player has one, written `me.wall`.")
    visible: Annotated[Text, OneOf("all", "owner", "none", "top")] | None = key(
        "Who can see its items."
    )
    corners: Sites | None = key("What the points hold where its cells meet.")
    edges: Sites | None = key("What the sides of its cells hold.")
    links: Links | None = key("The links of a graph, a track or a ring, and what they hold.")
    stats: Stats = key("Values of each cell that abilities can change.", {})
    abilities: dict[Name, SourceCode] = key("Triggers, checks and modifiers, by cell.", {})

    @property
    def parts(self) -> dict[str, Sites | Links]:
        """The corners, edges and links that are declared, by their keys."""
        parts = {"corners": self.corners, "edges": self.edges, "links": self.links}
        return {key: part for key, part in parts.items() if part is not None}
