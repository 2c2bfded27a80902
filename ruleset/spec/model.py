"""The shape of a spec. Values stay text here; `ruleset.language` gives them meaning."""

from typing import Annotated

from ruleset.spec.fields import (
    Code,
    Conditions,
    Count,
    Flag,
    Labelled,
    Name,
    Raw,
    Section,
    Words,
    one_of,
)
from ruleset.spec.text import Text

PerPlayer = Annotated[Text, one_of("player")]


class Param(Section):
    shorthand = "default"

    default: Words | None = None
    by_players: dict[Words, Words] = {}
    range: Words | None = None
    options: list[Words] = []
    doc: Words | None = None


class Var(Section):
    shorthand = "start"

    start: Code | None = None
    type: Name | None = None
    range: Code | None = None
    per: PerPlayer | None = None
    visible: Annotated[Text, one_of("all", "owner", "none")] | None = None


class Entry(Section):
    """One line of an item list. Its other keys give attrs."""

    shorthand = "id"
    open_keys = "attrs"

    id: Words
    each: dict[Name, Code] = {}
    copies: Code | None = None
    start: Name | None = None
    attrs: dict[Words, Code] = {}


Entries = list[Entry]


class Items(Section):
    per: PerPlayer | None = None
    copies: Code | None = None
    start: Name | None = None
    attrs: dict[Name, Name] = {}
    vars: dict[Name, Var] = {}
    list: Entries | None = None


class Zone(Section):
    of: Name
    per: PerPlayer | None = None
    visible: Annotated[Text, one_of("all", "owner", "none", "top")] | None = None
    holds: Code | None = None


class Board(Section):
    grid: Words | None = None
    hex: Words | None = None
    track: Code | None = None
    ring: Code | None = None
    graph: dict[Name, list[Name]] | None = None
    of: Name | None = None
    visible: Annotated[Text, one_of("all", "none", "top")] | None = None
    attrs: dict[Name, Raw] = {}
    vars: dict[Name, Var] = {}


class Components(Section):
    enums: dict[Name, list[Name]] = {}
    items: dict[Name, Items] = {}
    zones: dict[Name, Zone] = {}
    boards: dict[Name, Board] = {}
    vars: dict[Name, Var] = {}


class Phase(Section):
    enter: Code | None = None
    first: Code | None = None
    turn: Code | None = None
    turns: Annotated[Text, one_of("once_each")] | None = None
    until: Code | None = None
    exit: Code | None = None
    next: Code | None = None


class Action(Section):
    pick: dict[Name, Code] = {}
    when: Conditions = []
    say: Words | None = None
    do: Code | None = None
    ensure: Conditions = []
    secret: Flag = False


class End(Section):
    when: dict[Name, Code] = {}
    rank: Labelled | None = None
    wins: Code | None = None


class Limits(Section):
    steps: Count = 10_000_000
    idle_turns: Count = 1_000
    decisions: Count = 10_000
    moves: Count = 65_536


class Spec(Section):
    ruleset: Annotated[Text, one_of("1")]
    extends: Words | None = None  # resolved before validation; here so that a typo gets a hint
    name: Words
    doc: Words | None = None
    players: Words
    params: dict[Name, Param] = {}
    require: Conditions = []
    components: Components | None = None
    define: dict[Words, Code] = {}
    setup: Code | None = None
    phases: dict[Name, Phase]
    actions: dict[Name, Action] = {}
    end: End | None = None
    limits: Limits | None = None
