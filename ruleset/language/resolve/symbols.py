"""The records that the resolver gives: symbols, and the places where their names are written."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ruleset.diagnostics import Region
from ruleset.spec.text.source import Span


class Kind(StrEnum):
    """What a symbol names. The values are the words that messages use."""

    PARAM = "param"
    ENUM = "enum"
    VALUE = "value"  # of an enum, or an option of a param; several of them can share one
    ITEM_KIND = "kind of item"
    ITEM = "item"
    TEMPLATE = "template"  # an id with blanks, such as `city{number}`
    ZONE = "zone"
    BOARD = "board"
    CELL = "cell"
    VAR = "var"
    ATTR = "attr"
    STAT = "stat"
    EVENT = "event"
    EFFECT = "effect"
    FORMULA = "formula"
    DEFINE = "define"
    PHASE = "phase"
    ACTION = "action"
    PICK = "pick"
    ARGUMENT = "argument"  # a param of a define, an action, an event, an effect or a formula
    LOCAL = "local"  # made by `let`, `for` or `each`
    ENDING = "ending"
    METRIC = "metric"
    CASE = "case"  # of a look, if it has a `when`
    FILE = "file"  # a base or a CSV list
    REMOVED = "removed"  # something of a base that a variant removes with `null`
    BUILT_IN = "built-in"


class Role(StrEnum):
    """Why a name is written at a place."""

    DEFINITION = "definition"
    USE = "use"  # code or a declaration depends on it
    MENTION = "mention"  # it is only set, styled, translated, or named in a test's move
    EMBEDDED = "embedded"  # it is a part of a generated name, as `road` is of `road3`


@dataclass(eq=False, repr=False)
class Symbol:
    """One named thing. Symbols are compared by identity, since many can have the same name."""

    name: str
    kind: Kind
    owner: "Symbol | None" = None  # what it is a member of, or whose code it is local to
    origin: "Symbol | None" = None  # the board or template that generates its name
    members: "dict[str, Symbol]" = field(default_factory=dict)  # what may follow a dot
    params: "list[Symbol]" = field(default_factory=list)

    def __repr__(self) -> str:
        owner = f"{self.owner.name}." if self.owner else ""
        return f"<{self.kind} {owner}{self.name}>"


class Occurrence(NamedTuple):
    """One place where a name is written."""

    span: Span
    role: Role
    symbols: tuple[Symbol, ...]  # empty for an unknown name; several if it stands for each of them
    within: Symbol | None = None  # the define, action or other declaration that it is a part of
    guessed: bool = False  # the symbols were found by name alone, with no help from the context

    @property
    def symbol(self) -> Symbol | None:
        return self.symbols[0] if self.symbols else None

    @property
    def region(self) -> Region:
        """Where it is. The text there can differ from the name, as `Dark Red` can in a CSV cell."""
        return self.span.region
