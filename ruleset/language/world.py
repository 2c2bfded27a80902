"""The things in a game, numbered: what a spec's `components` come to for some players and params."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from ruleset.language import types
from ruleset.language.types import Type
from ruleset.spec.names import fold
from ruleset.spec.text import Text

if TYPE_CHECKING:
    from ruleset.language.tree import Expr

MAX_ITEMS = 4096
MAX_CELLS = 4096

COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
DIRECTIONS = (*COMPASS, "forward", "backward")


@dataclass(eq=False, repr=False)
class Field:
    """An attr or a var: a value for the game, or for each of a run of players, items or cells."""

    name: str
    scope: Literal["game", "player", "item", "cell"]
    type: Type
    first: int
    values: list[int]  # fixed, or at the start
    changes: bool = False
    visible: str = "all"


Fields = dict[str, Field]


@dataclass(eq=False, repr=False)
class Kind:
    name: Text
    items: range = range(0)
    fields: Fields = field(default_factory=dict)

    @property
    def type(self) -> Type:
        return Type("item", str(self.name))


class Item(NamedTuple):
    id: int  # a symbol
    kind: Kind
    zone: int


class Zone(NamedTuple):
    name: str
    kind: Kind | None
    visible: str
    owner: int | None = None
    board: str | None = None


class Pile(NamedTuple):
    """A zone as the spec declares it: one, or one for each player."""

    zones: range
    type: Type
    per_player: bool
    holds: Text | None


@dataclass(eq=False, repr=False)
class Board:
    name: Text
    shape: str
    type: Type
    cells: range
    names: dict[str, int]
    columns: int
    steps: dict[int, list[int]]  # by direction and cell: the next cell, or NONE
    adjacent: list[list[int]]
    fields: Fields = field(default_factory=dict)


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
        self.owner = Field("owner", "item", types.PLAYER.or_none, 0, [], changes=True)
        self.vars: list[Field] = []  # those that the spec declares
        self.values: dict[str, Expr] = {}  # what each top-level name stands for
        self.declared: dict[str, tuple[Text, str]] = {}
        self.phases: dict[str, int] = {}
        self.actions: dict[str, int] = {"skip": 0}

    def symbol(self, name: str) -> int:
        """Enum values and item ids share one numbering, so a value may belong to several enums."""
        if fold(name) not in self.symbol_ids:
            self.symbol_ids[fold(name)] = len(self.symbols)
            self.symbols.append(str(name))
        return self.symbol_ids[fold(name)]

    def kind_of(self, item: Type) -> Kind:
        return self.kinds[fold(item.name)]

    def board_of(self, cell: Type) -> Board:
        return self.boards[fold(cell.name)]

    def enum_with(self, values: frozenset[int]) -> list[list[int]]:
        """The enums, item ids included, that hold all of these values."""
        ids = (list(dict.fromkeys(k.fields["id"].values)) for k in self.kinds.values() if k.fields)
        return [order for order in (*self.enums.values(), *ids) if values.issubset(order)]
