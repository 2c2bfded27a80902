"""What a spec declares about abilities: its events, its stats, and who has which abilities.

`declare/abilities.py` fills these in, and `check/abilities/` turns them into functions.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed.base import Const
from ruleset.language.typed.nodes import Function
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Field, Fields, FieldScope, Keys
from ruleset.spec.model import abilities as model
from ruleset.spec.text.source import Span, Text

OPERATORS = ("=", "+=", "*=")  # the order in which changes apply; `-=` counts as `+=`


@dataclass(eq=False, repr=False)
class Event:
    """Something that abilities can wait for. Only one that the spec declares has `written`."""

    name: Text
    params: tuple[str, ...]
    written: model.Event | None = None
    types: list[Type] | None = None  # of the params; the first `raise` gives a declared event's
    zones: range = range(0)  # for entering or leaving: the zones that it is about
    function: Function | None = None  # makes it happen; None until something does

    @property
    def usage(self) -> str:
        return f"{self.name}({', '.join(self.params)})" if self.params else str(self.name)


class Duration(NamedTuple):
    """When a lasting change ends. With a `seat`, the event must be that player's turn's."""

    event: Event
    seat: int | None = None


@dataclass(eq=False, repr=False)
class Source:
    """Holders of one type that can have abilities and stats.

    They are the items of a kind, the cells of a board, the players, or the game itself, which is
    one holder with the number 0.
    """

    name: Text
    scope: FieldScope
    type: Type
    holders: range
    fields: Fields
    scripts: list[int] = field(default_factory=list)  # by holder: its number in each group
    # An item's `active` is cut at each `and`, into the parts that say where it is and the rest.
    placed: tuple[Syntax, ...] = ()
    conditions: tuple[Syntax, ...] = ()
    zones: frozenset[int] = frozenset()  # the zones that `placed` allows
    stats: dict[str, "Stat"] = field(default_factory=dict)
    groups: dict["Purpose", "Group"] = field(default_factory=dict)


@dataclass(eq=False, repr=False)
class Stat:
    """A value that abilities can change. `index` is its place in the order of working out."""

    name: Text
    source: Source
    written: model.Stat
    index: int
    keys: Keys | None = None  # from its `per`
    shape: Field | None = None  # has its type and keys, once its `base` has been checked
    # The vars that keep its lasting changes, by operator and by duration.
    lasting: dict[tuple[str, Duration | None], Field] = field(default_factory=dict)


class Ability(NamedTuple):
    """One trigger, replacement, standing check or modifier, as it was parsed."""

    syntax: Syntax
    label: Text  # the id of its item or cell, or its key under the game's `abilities`
    given: dict[str, Const]  # the names from the item's `each`
    place: Syntax | None  # the zone of the `in …:` that it stands under
    zones: frozenset[int]  # where its item must be for it to count
    names: tuple[Span, ...] = ()  # what it calls the params of its event
    condition: Syntax | None = None
    body: tuple[Syntax, ...] = ()


class Purpose(NamedTuple):
    """When the abilities of a group are looked at.

    `subject` is an event, or the name of a stat with an operator. `own` is set for abilities that
    are about their holder itself: it is the number of the param that the holder must be.
    """

    kind: Literal["trigger", "replacement", "standing", "modifier"]
    subject: Event | tuple[str, str] | None = None
    own: int | None = None


@dataclass(eq=False, repr=False)
class Group:
    """All of a source's abilities that have one purpose, by the number of their script."""

    source: Source
    purpose: Purpose
    scripts: dict[int, list[Ability]] = field(default_factory=dict)

    @property
    def abilities(self) -> list[Ability]:
        return [ability for script in self.scripts.values() for ability in script]


class Abilities:
    """Everything about abilities in one game. In a game with none, all of it is empty."""

    def __init__(self) -> None:
        self.events: dict[tuple[str, str], Event] = {}  # by name, and by a verb such as "ends"
        self.sources: list[Source] = []  # in the order in which their abilities apply
        self.stats: list[Stat] = []
        self.closed = False  # whether the rules are finished, so that the state cannot grow

    def groups(self, kind: str, subject: object = None) -> list[Group]:
        """The groups that have a purpose, in order. Those about the holder itself come first."""
        found = [
            group
            for source in self.sources
            for purpose, group in source.groups.items()
            if purpose[:2] == (kind, subject)
        ]
        return sorted(found, key=lambda g: (g.purpose.own is None, g.purpose.own or 0))

    def source_of(self, type: Type) -> Source | None:
        alike = (s for s in self.sources if (s.type.kind, s.type.name) == (type.kind, type.name))
        return next((source for source in alike if source.scope != "game"), None)

    @property
    def must_settle(self) -> bool:
        """Whether the game has any trigger or standing check."""
        kinds = {purpose.kind for source in self.sources for purpose in source.groups}
        return not kinds.isdisjoint(("trigger", "standing"))
