"""The `World`: everything in one setting of a game, such as its items and zones, numbered.

`declare` fills it in from the spec. Its dicts are keyed by names in the form that `fold` gives.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from interpreter.ir.incidence import Between
from interpreter.ir.spots import PER_CELL
from interpreter.ir.topology import DIRECTIONS, Topology
from ruleset.diagnostics.codes import Code
from ruleset.language.typed import types
from ruleset.language.typed.base import Expr
from ruleset.language.typed.definitions import Scripts
from ruleset.language.typed.pieces import Outlines, Pieces
from ruleset.language.typed.types import Type
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

MAX_ITEMS = 8192
MAX_CELLS = 4096

RESERVED = (
    "me",
    "none",
    "true",
    "false",
    "not",
    "and",
    "or",
    "in",
    "if",
    "else",
    "for",
    "choose",
    "may",
)

FieldScope = Literal["game", "player", "item", "cell"]


class Keys(NamedTuple):
    """What a table has an entry for: the values of an enum, some numbers, players or cells.

    A table that takes several keys has the `Keys` of each in `axes`. Its own keys then number all
    their combinations, and each name is what goes between the outer brackets of `[hearts][2]`.
    """

    type: Type
    values: tuple[int, ...]
    names: tuple[str, ...]
    axes: tuple["Keys", ...] = ()


@dataclass(eq=False, repr=False)
class Field:
    """An attr or a var. An attr's values are fixed, and a var's can change.

    A field has one value for the whole game, or one for each of its holders. The holders are
    players, items or cells with consecutive numbers, of which `first` is the lowest.
    """

    name: str
    scope: FieldScope
    type: Type
    first: int
    values: list[int]  # for a var, the values that it starts with
    changes: bool = False
    visible: str = "all"
    read_only: bool = False  # whether only the engine may change it
    keys: Keys | None = None  # for a table, in which each holder has a value for each key
    scripts: Scripts | None = None  # for an effect or a formula; `values` are indexes into it
    on_back: bool = False  # for an item's attr or var: whether it shows while the item is hidden
    lasting: bool = False  # whether it is a var in which the engine keeps a change to a stat
    # A stat has no values. This makes the node that reads it, from a holder and a key's index.
    getter: Callable[[Expr, Expr | None, Span], Expr] | None = None

    @property
    def width(self) -> int:
        """How many values each holder has."""
        return len(self.keys.values) if self.keys else 1


Fields = dict[str, Field]


@dataclass(eq=False, repr=False)
class Kind:
    """A kind of item, such as `card`. Its items have consecutive numbers."""

    name: Text
    items: range = range(0)
    fields: Fields = field(default_factory=dict)
    spares: int | None = None  # the zone for its items that are not in the game, if it needs one
    outlines: Outlines | None = None  # if its items are shapes or tiles
    # The var that says how a shape or a tile lies, or on which port of a tile another item stands.
    pose: Field | None = None

    @property
    def type(self) -> Type:
        return Type("item", str(self.name))


class Item(NamedTuple):
    id: int  # the number of a symbol
    kind: Kind
    zone: int  # the zone that it starts in


class Zone(NamedTuple):
    name: str
    declared_name: str  # `row` for `P1.row[2]`, and the board's name for a cell
    short_name: str  # without its owner or board: `row[2]` for `P1.row[2]`
    kind: Kind | None
    visible: str
    owner: int | None = None
    board: str | None = None


class Pile(NamedTuple):
    """One declaration under `zones`.

    It stands for a single zone, or for a zone for each player, each key, or both.
    """

    zones: range
    type: Type
    per_player: bool
    holds: Text | None
    keys: Keys | None = None

    @property
    def width(self) -> int:
        """How many zones there are for each player, or in all if they belong to no player."""
        return len(self.keys.values) if self.keys else 1


@dataclass(eq=False, repr=False)
class Board:
    """Some sites that hold one kind of item.

    A board of the spec may be several of these. Its corners, its edges and its links are each one.
    So is each layer, which has the same sites as its `host` and holds a further kind of item.
    """

    name: Text
    topology: Topology
    type: Type
    names: dict[str, int]  # if each player has the board, these are the first player's cells
    fields: Fields = field(default_factory=dict)
    host: "Board | None" = None
    parts: dict[str, "Board"] = field(default_factory=dict)  # corners, edges and links, by word
    layers: dict[str, "Board"] = field(default_factory=dict)  # by the name of the kind
    per_player: bool = False
    is_implied: bool = False  # for corners or edges that exist only because the others do
    pieces: Pieces | None = None  # if it holds shapes or tiles
    covered: Field | None = None  # if it holds shapes: the var that says whether one covers a cell

    @property
    def cells(self) -> range:
        return self.topology.sites

    @property
    def is_layer(self) -> bool:
        return self.host is not None and self in self.host.layers.values()

    def related(self, other: "Board") -> list[list[int]] | None:
        """For each site, the sites of another part of the same board that it touches.

        It is None if the two are not parts of one board. An edge touches its ends and its cells.
        """
        own = self.topology
        if other is self or self.is_layer or other.is_layer:
            return None
        if isinstance(own, Between) and other is self.host:
            return own.cells
        if (self.host or self) is not (other.host or other):
            return None
        if isinstance(own, Between) and own.ends:
            return own.ends
        found: list[list[int]] = [[] for _ in self.cells]
        for site, touched in zip(other.cells, other.related(self) or (), strict=True):
            for one in touched:
                found[one - self.cells.start].append(site)
        return found

    def crossings(self, edges: "Board") -> list[list[tuple[int, int]]]:
        """For each site, each neighbour together with the edge or the link that leads to it."""
        found: list[list[tuple[int, int]]] = [[] for _ in self.cells]
        for edge, pair in zip(edges.cells, edges.related(self) or (), strict=True):
            for one, other in (pair, pair[::-1]) if len(pair) == 2 else ():
                found[one - self.cells.start].append((other, edge))
        return [sorted(own) for own in found]


class World:
    def __init__(self, players: int, most_players: int) -> None:
        self.players = players
        self.most_players = most_players
        self.symbols: list[str] = []
        self.symbol_ids: dict[str, int] = {}
        self.enums: dict[str, list[int]] = {"direction": [self.symbol(d) for d in DIRECTIONS]}
        self.kinds: dict[str, Kind] = {}
        self.items: list[Item] = []
        self.copies: dict[int, list[int]] = {}  # the items that have each id
        self.zones: list[Zone] = []
        self.piles: dict[str, Pile] = {}
        self.boards: dict[str, Board] = {}
        self.player_fields: Fields = {
            "score": Field("score", "player", types.INT, 0, [0] * players, changes=True),
            "active": Field("active", "player", types.BOOL, 0, [1] * players, changes=True),
            "seat": Field("seat", "player", types.between(0, players - 1), 0, [*range(players)]),
        }
        # If each player starts with one item of an id, this says whose is which, for `me.king`.
        self.own_items: Fields = {}
        self.owner = Field("owner", "item", types.PLAYER.or_none, 0, [], changes=True)
        self.flow: Fields = {
            "next_player": Field("next_player", "game", types.PLAYER, 0, [0], changes=True),
            "turn": Field("turn", "game", types.COUNTER, 0, [0], changes=True, read_only=True),
            "round": Field("round", "game", types.COUNTER, 0, [0], changes=True, read_only=True),
        }
        self.vars: list[Field] = []  # the vars that the spec declares
        self.values: dict[str, Expr] = {}  # what each top-level name stands for
        self.declared: dict[str, tuple[Text, str]] = {}  # each name as declared, and what it names
        self.eliminates = False  # whether any rule can put a player out
        self.owned: set[str] = set()  # the kinds whose items start with an owner, or are given one
        self.revealed: set[Field] = set()  # the attrs that `reveal` shows without their items
        self.has_position = False  # whether the spec says what `repetitions` compares
        self.script_count = 0  # how many different effects and formulas there are
        self.phases: dict[str, int] = {}
        self.actions: dict[str, int] = {"skip": 0}

    @property
    def hides(self) -> bool:
        """Whether any zone or var is hidden from any player."""
        return bool({*(z.visible for z in self.zones), *(v.visible for v in self.vars)} - {"all"})

    def shows_in_part(self, kind: Kind) -> bool:
        """Whether a player can know something about an item of this kind without seeing it."""
        return any(field.on_back or field in self.revealed for field in kind.fields.values())

    def values_of(self, attr: Field) -> tuple[int, ...]:
        """Each value that an attr has on some holder, in order."""
        orders = self.enum_with(attr.type.values) if attr.type.kind == "enum" else []
        ranks = {value: rank for rank, value in enumerate(orders[0] if orders else ())}
        return tuple(sorted(set(attr.values), key=lambda value: ranks.get(value, value)))

    def symbol(self, name: str) -> int:
        """Gives the number of an enum's value or an item's id, adding it if it is new.

        They all share one numbering, so that a value can belong to several enums.
        """
        if fold(name) not in self.symbol_ids:
            self.symbol_ids[fold(name)] = len(self.symbols)
            self.symbols.append(str(name))
        return self.symbol_ids[fold(name)]

    def declare(self, name: Text, what: str) -> str:
        """Claims a top-level name, and returns the form in which it is looked up."""
        key = fold(name)
        if key in RESERVED:
            raise name.error(
                Code.NAME, f"`{name}` is a word of the language, so it cannot name {what}"
            )
        if key in self.declared:
            first, other = self.declared[key]
            place = first.diagnostic("", "")
            where = f"line {place.line}" + (
                "" if first.source is name.source else f" of {place.file}"
            )
            raise name.duplicate(first, f"`{name}` already names {other}, on {where}")
        self.declared[key] = name, what
        return key

    def spell(self, type: Type, value: int) -> str:
        """Writes a number, an enum's value, a player or a cell as it is written in a spec."""
        if type.kind == "enum":
            return self.symbols[value]
        if type.is_place:
            return self.zones[value].name
        return f"P{value + 1}" if type.kind == "player" else str(value)

    def spares_of(self, kind: Kind) -> int:
        """Gives the zone for a kind's spare items, adding it if it is new.

        It is hidden if any of the kind's zones is, so that an item can be created in secret.
        """
        if kind.spares is None:
            kind.spares, name = len(self.zones), f"spare {kind.name}"
            hidden = any(zone.kind is kind and zone.visible != "all" for zone in self.zones)
            self.zones.append(Zone(name, name, name, kind, "none" if hidden else "all"))
        return kind.spares

    def kind_of(self, item: Type) -> Kind:
        return self.kinds[fold(item.name)]

    def board_of(self, cell: Type) -> Board:
        return self.boards[fold(cell.name)]

    def domain(self, type: Type) -> range:
        """A range of numbers that includes every value of the type except `none`."""
        match type.kind:
            case "item":
                return self.kind_of(type).items
            case "cell":
                return self.board_of(type).cells
            case "placement" | "feature":
                cells, each = self.board_of(type).cells, PER_CELL[type.kind]
                return range(cells.start * each, cells.stop * each)
            case "zone":
                return range(len(self.zones))
            case "player":
                return range(self.players)
            case "enum":
                return range(min(type.values, default=0), max(type.values, default=0) + 1)
            case "phase" | "action":
                return range(len(self.phases) + len(self.actions))
        return range(type.low, type.high + 1)

    def enum_with(self, values: frozenset[int]) -> list[list[int]]:
        """The enums that hold all of these values, each as its values in order.

        The ids of a kind of item count as an enum, and so do the options of a param.
        """
        return [order for order in self.enums.values() if values.issubset(order)]
