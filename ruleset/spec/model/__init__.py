"""The shape of a spec: which keys each section has, and what form their values take.

Each section is a pydantic model, so one declaration gives the checks, the hints for misspelt keys
and the JSON Schema for editors (`schema`). Values stay text here, and `ruleset.language` gives them
meaning. `fields` has the forms that a value can take, and words pydantic's errors for a designer.

This module has the sections that play needs. `cases`, `goals`, `words`, `look` and `translations`
have the rest, which are checked only when a command reads them, so that a game starts sooner.
`params` works out the value of each param for one game.

To add a key, declare it here. If its value holds code or names, also read it in
`ruleset.language.resolve`.
"""

from typing import Annotated

from pydantic import Field

from ruleset.spec.model.abilities import Event as Event
from ruleset.spec.model.abilities import Events, LabelledAbilities, Stats
from ruleset.spec.model.abilities import Stat as Stat
from ruleset.spec.model.fields import (
    Codes,
    Conditions,
    Count,
    EnumValue,
    Flag,
    Labelled,
    Name,
    Names,
    OneOf,
    Raw,
    Section,
    Several,
    SourceCode,
    Words,
    key,
    required,
)
from ruleset.spec.model.holders import Board as Board
from ruleset.spec.model.holders import Links as Links
from ruleset.spec.model.holders import Sites as Sites
from ruleset.spec.model.holders import Var as Var
from ruleset.spec.model.holders import Zone as Zone
from ruleset.spec.text.source import Text


class Param(Section):
    shorthand = "default"

    default: Words | None = key("Its value: a whole number, true or false, or one of `options`.")
    by_players: dict[Words, Words] = key("Values by number of players: `{2: 3, 3..4: 5}`.", {})
    range: Words | None = key("The numbers allowed, as in `1..20`.")
    options: list[Words] = key("The names, or the numbers, allowed.", [])
    doc: Words | None = key("What the param is for.")


class Entry(Section):
    """One line of an item list. Its other keys give attrs, and the `name` that people see."""

    shorthand = "id"
    open_keys = "attrs"

    id: Words = required(
        "The item's name in code and moves. `{…}` puts a value from `each` into it."
    )
    each: dict[Name, SourceCode] = key("Makes an item for each combination of these values.", {})
    copies: SourceCode | None = key("How many of this item there are.")
    start: Words | None = key("The zone or cell where this item begins.")
    attrs: dict[Words, Raw] = key("The value of one of the kind's `attrs`.", {})


Entries = list[Entry]


class Items(Section):
    per: Annotated[Text, OneOf("player")] | None = key("Each player gets, and owns, the whole set.")
    copies: SourceCode | None = key("How many there are of each item. The default is 1.")
    start: Words | None = key("The zone or cell where they begin. The first listed is on top.")
    attrs: dict[Name, Words] = key("Fixed values that each item has, as `name: type`.", {})
    vars: dict[Name, Var] = key("Values on each item that change in play.", {})
    stats: Stats = key("Values of each item that abilities can change: `power: it.attack`.", {})
    active: SourceCode | None = key("When the abilities of an item, `it`, count.")
    spares: SourceCode | None = key("How many more of each item `create` can bring into the game.")
    changes: dict[Words, dict[Words, Raw]] = key(
        "New values for single items: `Giant: {cost: 2}`.", {}
    )
    back: Codes = key("The attrs that show on an item's back, which everyone sees.", [])
    flips: Flag = key("With `true`, a shape or a tile may be flipped as well as turned.", False)
    paths: Names = key("The sides of a tile that are narrow, such as roads and rivers.", [])
    ground: Name | None = key("What fills a tile around its paths and its other parts.")
    list: Entries | None = key(
        "The items, or the CSV files and workbooks that have a row for each."
    )
    sheet: Several = key("The tab, or the tabs, to read from each workbook.", [])
    columns: dict[Words, Words] = key(
        "The heading of each column: `{name: Card, cost: Price}`.", {}
    )
    header: Words | None = key("The number of the row that has the headings, or `none`.")
    skip: Several = key("Rows of a sheet that are not items, by name or by first cell.", [])
    skip_columns: Several = key("The headings of a sheet's columns that are not read.", [])
    numbered: Flag = key("With `true`, rows that share a name or lack one get numbered ids.", False)
    ragged: Flag = key("With `true`, a row of a CSV file may leave out its last cells.", False)
    encoding: Words | None = key("The code page of a CSV file that is not UTF-8: `windows-1252`.")


class Components(Section):
    enums: dict[Name, list[EnumValue]] = key("Lists of values: `suit: [clubs, hearts]`.", {})
    items: dict[Name, Items] = key("Each kind of card, piece, die or token.", {})
    zones: dict[Name, Zone] = key("Ordered piles, such as a deck or a hand.", {})
    boards: dict[Name, Board] = key("Sets of cells, each of which is a zone.", {})
    vars: dict[Name, Var] = key("Values that change in play: `coins: 0`.", {})
    stats: Stats = key("Values of each player that abilities can change: `hand_limit: 7`.", {})


class Phase(Section):
    doc: Words | None = key("What happens in it, in words, for the players.")
    enter: SourceCode | None = key("Statements that run as the phase begins.")
    first: SourceCode | None = key("Who takes its first turn. The default is `next_player`.")
    turn: SourceCode | None = key(
        "Statements that run for one player after another: `choose a | b`."
    )
    turns: Annotated[Text, OneOf("once_each")] | None = key("Gives each active player one turn.")
    until: SourceCode | None = key("A condition, tested after each turn, that ends the phase.")
    exit: SourceCode | None = key("Statements that run as the phase ends.")
    next: SourceCode | None = key("The phase that follows, or `end`. The default is the one below.")


class Action(Section):
    doc: Words | None = key("What the move does, in words, for the players.")
    pick: dict[Name, SourceCode] = key(
        "The choices that make up a move, as `name: collection`.", {}
    )
    when: Labelled = key("What makes the move legal: one condition, a list, or `label: …`.", {})
    pay: dict[Words, Raw] = key("What the move costs, as `var: amount`. It must be affordable.", {})
    say: Words | None = key("How to tell the move, with `{…}` around expressions.")
    do: SourceCode | None = key("The statements that the move runs.")
    ensure: Labelled = key("Conditions on the position after `do`, for the move to be legal.", {})
    secret: Flag = key("With `true`, only its player is told the picks and the `say`.", False)


class Payoff(Section):
    shorthand = "range"

    range: SourceCode = required("The lowest and the highest final score, as in `-2..2`.")
    total: SourceCode | None = key("What the final scores always add up to.")


class End(Section):
    doc: Words | None = key("How the game ends and who wins, in words, for the players.")
    when: dict[Name, SourceCode] = key("Named conditions. The first that holds ends the game.", {})
    rank: Labelled | None = key("What orders the players, highest first. Later entries break ties.")
    wins: SourceCode | None = key("In place of `rank`, a condition that each winner meets.")
    payoff: Payoff | None = key("For a game that is played for its score, not only to win.")


class Limits(Section):
    steps: Count = key("How much work there may be between two decisions.", 10_000_000)
    idle_turns: Count = key("How many turns in a row may pass with no decision.", 1_000)
    decisions: Count = key("How many decisions a game may have.", 10_000)
    moves: Count = key("How many legal moves one decision may have.", 65_536)
    nesting: Count = key("How many effects may be running, one inside another.", 2)
    depth: Count = key("How many recursive uses of defines may be running at once.", 100)
    events: Count = key("How many events may be happening, one inside another.", 10)
    waiting: Count = key("How many triggers may be waiting in the queue.", 200)
    chain: Count = key("How many abilities may run in a row with no decision.", 1_000)
    remembered: Count = key("How many turns back `repetitions` looks.", 200)


class Strategy(Section):
    shorthand = "prefer"

    prefer: Several = key("Moves, best first, each perhaps with `if` and `by`.", [])
    heuristic: SourceCode | None = key("How good a position is for `me`, for `greedy` in `else`.")
    otherwise: Words | None = Field(
        None, alias="else", description="The bot that chooses when no preferred move is legal."
    )


class Spec(Section):
    nested_keys = {
        **dict.fromkeys(("enums", "items", "zones", "boards", "vars"), "components"),
        **dict.fromkeys(("when", "rank", "wins", "payoff"), "end"),
    }

    ruleset: Annotated[Text, OneOf("1")] = required("The version of the format.")
    # These two are resolved before validation. They are here so that a typo gets a hint.
    extends: Words | None = key("A file or a bundled game that this spec changes.")
    include: Several = key("Other files that are parts of this spec.", [])
    name: Words = required("The game's title.")
    doc: Words | None = key("A line about the game.")
    players: Words = required("How many play: a number, or a range such as `2..4`.")
    params: dict[Name, Param] = key("Numbers and options that `--set` or a variant can change.", {})
    require: Conditions = key("Conditions that the params and the number of players must meet.", [])
    components: Components | None = key("What is in the box.")
    define: dict[Words, SourceCode] = key(
        "Named expressions and procedures: `name(a, b): code`.", {}
    )
    events: Events = key("What abilities can wait for: `name(a, b)`, and what it does.", {})
    abilities: LabelledAbilities = key("The game's own triggers, checks and modifiers.", {})
    setup: SourceCode | None = key("Statements that run once, before the first phase.")
    phases: dict[Name, Phase] = required("The flow of the game, in order.")
    actions: dict[Words, Action] = key("The moves that `choose` and `may` can offer.", {})
    position: Codes = key("What must be the same for `repetitions` to count a position.", [])
    end: End | None = key("When the game ends, and who wins.")
    heuristic: SourceCode | None = key(
        "How good a position is for `me`, as a number, for the greedy bot."
    )
    strategies: dict[Name, Strategy] = key("Plans that bots can follow, for `--bots`.", {})
    invariants: Labelled = key("Conditions that hold at every decision and at the end.", {})
    metrics: dict[Name, SourceCode] = key("Numbers or conditions to measure as each game ends.", {})
    match_ups: SourceCode | None = key(
        "Which deck or faction `me` has, for the table of match-ups."
    )
    limits: Limits | None = key("Larger budgets, for a long game.")
    # These are read when they are needed, so that play does not wait for them.
    tests: Raw | None = key("Positions and moves, with what must follow, for `ruleset test`.")
    goals: Raw | None = key("Conditions on the balance, for `ruleset test` and `ruleset sweep`.")
    words: Raw | None = key("What the rules mean, for the table, the rulebook and the cards.")
    look: Raw | None = key("Colours, symbols and labels, for `ruleset play` and `ruleset serve`.")
    text: Raw | None = key("The game's names and lines in other languages, for `--lang`.")
