"""Static types, and how two of them combine."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from interpreter.ir import LARGEST

MAX_KEPT = 65_536  # the most entries in a collection that is stored, as by a `let`

Kind = Literal[
    "int",
    "bool",
    "enum",
    "player",
    "item",
    "zone",
    "cell",
    "phase",
    "action",
    "placement",
    "feature",
    "none",
    "list",
    "map",
    "table",
]


class Type(NamedTuple):
    kind: Kind
    name: str = ""  # an item's kind, or the board of a cell, a map, a placement or a feature
    element: "Type | None" = None  # what a list, zone or cell holds
    optional: bool = False  # whether it may be `none`
    low: int = -LARGEST  # bounds on an int, or on a list's length
    high: int = LARGEST
    values: frozenset[int] = frozenset()  # the possible enum values, phases or actions

    @property
    def present(self) -> "Type":
        """The same type without `none`."""
        return self._replace(optional=False) if self.optional else self

    @property
    def or_none(self) -> "Type":
        return self._replace(optional=True)

    @property
    def is_place(self) -> bool:
        return self.kind in ("zone", "cell")

    @property
    def is_scalar(self) -> bool:
        return self.kind not in ("list", "map", "table")

    @property
    def each(self) -> "Type":
        """The type of what a collection, a zone or a cell holds."""
        assert self.element
        return self.element

    @property
    def entry(self) -> "Type":
        """The type of an entry that may be missing. A missing collection is an empty one."""
        return self.each.or_none if self.each.is_scalar else self.each

    @property
    def single(self) -> "Type":
        """The type of a collection's entries. For any other type, it is the type itself."""
        return self.each if self.kind == "list" else self

    def describe(self) -> str:
        match self.kind:
            case "item":
                return article(self.name)
            case "cell":
                board, _, part = self.name.partition(".")
                site = article(part[:-1]) if part in ("corners", "edges", "links") else "a cell"
                return f"{site} of {self.name if site == 'a cell' else board}"
            case "zone" if self.element:
                return f"a zone of {self.element.name} items"
            case "list" if self.element and self.element.kind != "none":
                return f"a collection (each {self.element.describe()})"
        return WORDS[self.kind]


WORDS = {
    "int": "a number",
    "bool": "true or false",
    "enum": "a named value",
    "player": "a player",
    "item": "an item",
    "cell": "a cell",
    "zone": "a zone",
    "phase": "a phase",
    "action": "an action",
    "placement": "a placement",
    "feature": "a feature",
    "none": "none",
    "list": "an empty collection",
    "map": "a table of distances",
    "table": "a table, with an entry for each of its keys",
}

INT = Type("int")
COUNTER = Type("int", low=0)
BOOL = Type("bool", low=0, high=1)
PLAYER = Type("player")
NONE = Type("none", optional=True)


def article(noun: str) -> str:
    return f"an {noun}" if noun[:1] in "aeiou" else f"a {noun}"


def between(low: int, high: int) -> Type:
    low, high = (max(-LARGEST, min(LARGEST, bound)) for bound in (low, high))
    return Type("int", low=low, high=high)


def enum_of(values: Iterable[int]) -> Type:
    return Type("enum", values=frozenset(values))


def list_of(element: Type, most: int) -> Type:
    """The type of a collection that has at most `most` entries."""
    return Type("list", element=element, low=0, high=min(most, LARGEST))


def unify(a: Type, b: Type) -> Type | None:
    """The type that holds the values of both, if there is one."""
    if a == b:
        return a
    if "none" in (a.kind, b.kind):
        other = b if a.kind == "none" else a
        return other.or_none if other.is_scalar else None
    optional = a.optional or b.optional
    if a.is_place and b.is_place and a.element == b.element:
        same = (a.kind, a.name) == (b.kind, b.name)
        return (a if same else Type("zone", element=a.element))._replace(optional=optional)
    if (a.kind, a.name) != (b.kind, b.name) or a.is_place:
        return None
    if a.kind in ("map", "table"):
        return None
    if a.element and b.element:
        if not (a.high and b.high):
            return a if a.high else b
        element = unify(a.element, b.element)
        return list_of(element, max(a.high, b.high)) if element else None
    low, high = min(a.low, b.low), max(a.high, b.high)
    return a._replace(optional=optional, low=low, high=high, values=a.values | b.values)


def arithmetic_bounds(op: str, a: Type, b: Type) -> tuple[int, int]:
    """Bounds on the exact result of `a op b`. If they fit in 32 bits, it cannot overflow."""
    if op == "+":
        return a.low + b.low, a.high + b.high
    if op == "-":
        return a.low - b.high, a.high - b.low
    if op == "*":
        corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
        return min(corners), max(corners)
    if op == "%":
        return min(0, b.low + 1), max(0, b.high - 1)
    if b.low > 0:
        corners = [x // y for x in (a.low, a.high) for y in (b.low, b.high)]
        return min(corners), max(corners)
    size = max(-a.low, a.high)
    return -size, size
