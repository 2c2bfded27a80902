"""The sections that hold a game's state, and say who can see it: vars, zones and boards."""

from typing import Annotated

from ruleset.spec.model.abilities import Stats
from ruleset.spec.model.fields import (
    Codes,
    Links,
    Name,
    OneOf,
    Raw,
    Section,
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
    type: Name | None = key("`int`, `bool`, `player`, an enum, a kind of item or a board.")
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


class Board(Section):
    grid: Words | None = key("Square cells: columns by rows, as in `9x7`. `a1` is bottom left.")
    hex: Words | None = key("Hexagonal cells: columns by rows, as in `11x11`.")
    track: SourceCode | None = key("A line of this many cells.")
    ring: SourceCode | None = key("A loop of this many cells.")
    graph: Links | None = key("Named places, each with those that it links to; or a list of them.")
    of: Name | None = key("The kind of item that its cells hold.")
    visible: Annotated[Text, OneOf("all", "none", "top")] | None = key("Who can see its items.")
    attrs: dict[Name, Raw] = key("Fixed values: a list of cells, values by cell, or a drawing.", {})
    effects: dict[Words, dict[Name, SourceCode]] = key(
        "Statements by cell, for `run cell.name`.", {}
    )
    vars: dict[Name, Var] = key("Values on each cell that change in play.", {})
    stats: Stats = key("Values of each cell that abilities can change.", {})
    abilities: dict[Name, SourceCode] = key("Triggers, checks and modifiers, by cell.", {})
