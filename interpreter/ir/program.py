"""A compiled game, as plain data: code, the phase graph, the layout and the names."""

from array import array
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from interpreter.ir import Array, Function
from interpreter.ir.incidence import Between
from interpreter.ir.topology import Topology

# A whole position: the flow, the pieces, what each seat knows and the generator.
Slots: TypeAlias = "array[int]"

# What an integer stands for, which says how to turn it into a name.
Sort = Literal[
    "int", "bool", "enum", "player", "item", "zone", "phase", "action", "placement", "feature"
]

SKIP = 0  # the action that declines a `may`, and the code of its only move
CAN_MOVE = "the player can move"  # the guard on a decision that may be passed over
CHOSEN = "the move is "  # begins the guard on what follows from one action of several
ABILITY_IS_DUE = "an ability is due"  # the guard on each call that settles the game


def is_seen(visible: str, owner: int | None, seat: int | None) -> bool:
    """Whether a seat sees all of a zone or a var that has this `visible` and this owner."""
    return visible == "all" or visible == ("owner" if owner == seat else "others")


class Position(NamedTuple):
    """A game at a decision or at its end. It never changes, so copies of a game share it."""

    slots: Slots
    codes: list[int]  # the legal moves
    events: Sequence[int]  # what happened on the way here from the last decision


class Site(NamedTuple):
    """A place in the spec, and what is wrong if play stops there."""

    file: str
    line: int
    column: int
    code: str
    message: str
    source: str  # the line
    width: int


class Edge(NamedTuple):
    target: int
    guard: str


class Node(NamedTuple):
    """A node of the phase graph. The function `node:<n>` runs it and returns the next node.

    Play waits on reaching a decision; its function then carries out the chosen move. A decision's
    label is its words. A step's is `setup`, `enter`, `turn`, `after` (a turn), `exit`, `scoring`,
    `loop`, `call`, `return`, or nothing where branches join.

    A function that can decide is a routine. Its nodes are in the graph once, however many places
    call it. Its `call` step has an edge from each of those places. Its `return` step has an edge to
    where each of them resumes, and a frame in the state says which of those edges to take.
    """

    kind: Literal["step", "decision", "end"]
    phase: str | None
    label: str
    edges: tuple[Edge, ...]
    offers: tuple[tuple[int, ...], ...]  # groups of actions; the first with a move is offered
    site: int
    # The slots that hold each action's arguments, with a tuple for each time that it is offered.
    args: Mapping[int, tuple[tuple[int, ...], ...]] = {}
    # In a recursive routine, the sum of these slots' values is added to each slot number in `args`.
    counters: tuple[int, ...] = ()
    routine: str = ""  # the name of the routine that it is in, if any
    resumes: tuple[int, ...] = ()  # where play comes back to, from the routines that it calls
    phases: tuple[str | None, ...] = ()  # all that it can run in; if several, `phase` is None


class Pick(NamedTuple):
    """One of the `size` values from `low` on or, if `most` is set, a subset of up to that many.

    In a move's code a subset has `most` digits, and those that it does not need are 0.
    """

    name: str
    sort: Sort
    low: int
    size: int
    most: int = 0

    @property
    def digits(self) -> int:
        return self.most or 1

    @property
    def radix(self) -> int:
        return self.size + bool(self.most)


class Action(NamedTuple):
    """An action. A move's code is `offset` plus its picks, as digits with the first highest."""

    name: str
    picks: tuple[Pick, ...]
    offset: int
    secret: bool


class Item(NamedTuple):
    id: str
    kind: str


class Zone(NamedTuple):
    name: str  # in full, as in `P1.row[2]`
    owner: int | None
    board: str | None
    kind: str | None  # of the items that it holds
    visible: str
    declared_name: str  # `row` for `P1.row[2]`, and the board's name for a cell
    short_name: str  # without its owner or board: `row[2]` for `P1.row[2]`
    is_outside: bool = False  # whether it holds spare items, which are not in the game


class Var(NamedTuple):
    """A var, with a value for the game or for each of a run of players, items or cells."""

    name: str
    scope: Literal["game", "player", "item", "cell"]
    first: int
    sort: Sort
    values: Array
    visible: str
    domain: range
    keys: tuple[str, ...]  # if there are any, each holder has a value for each key
    on_back: bool = False  # for a var of items: whether everyone sees it, even on a hidden item
    lasting: bool = False  # whether it keeps a change to a stat, and so is not a var of the spec

    @property
    def names(self) -> list[str]:
        """The names of the values that one holder has."""
        return [f"{self.name}[{key}]" for key in self.keys] or [self.name]

    @property
    def holders(self) -> range:
        return range(self.first, self.first + self.values.size // (len(self.keys) or 1))


class ShownAttr(NamedTuple):
    """An attr that a seat can learn without seeing the item, from its back or from a clue."""

    name: str
    items: range
    sort: Sort
    values: tuple[int, ...]  # each value that some item has
    by_item: tuple[int, ...]
    on_back: bool
    # If the rules can reveal the attr, each item has a slot for each of `values`, which holds the
    # seats that have ruled that value out. This has the first such slot of each item.
    slots: tuple[int, ...]

    def value_of(self, item: int) -> int:
        return self.by_item[item - self.items.start]


class Board(NamedTuple):
    name: str
    topology: Topology
    marks: dict[str, tuple[int, ...]]  # the cells that have each true-or-false attr
    # For the corners, edges or links of another board, or for a further kind of item on its
    # cells, this is the name of that board.
    host: str | None = None
    is_implied: bool = False  # whether the spec did not declare it, and so nothing is shown there
    covered: int | None = None  # if it holds shapes: the slot that says its first cell is covered

    @property
    def shape(self) -> str:
        return self.topology.shape

    @property
    def cells(self) -> range:
        return self.topology.sites

    @property
    def columns(self) -> int:
        return self.topology.columns


class Sentence(NamedTuple):
    """A `say` line: `texts` has one more entry than `sorts`, whose values go between them."""

    texts: tuple[str, ...]
    sorts: tuple[Sort, ...]
    written: str


class Payoff(NamedTuple):
    """Bounds on the final scores, in a game that is played for them."""

    low: int
    high: int
    total: int | None


class Metric(NamedTuple):
    """A number, or a condition, that is worked out as each game ends."""

    name: str
    is_share: bool
    each_player: bool


class Program(NamedTuple):
    name: str
    players: int
    functions: dict[str, Function]
    memory: dict[str, Array | int]  # what `interpreter.runtime.memory` declares
    initial: Slots
    graph: tuple[Node, ...]
    phases: dict[str, int]  # the node at which each begins
    actions: tuple[Action, ...]
    items: tuple[Item, ...]
    zones: tuple[Zone, ...]
    vars: tuple[Var, ...]
    boards: tuple[Board, ...]
    symbols: tuple[str, ...]
    endings: tuple[str, ...]
    ranks: tuple[str, ...]
    merit: str  # the name of the number that players try to lead in, such as `score`
    tiers: int  # how many conditions the rank begins with, which count before the merit
    metrics: tuple[Metric, ...]
    sentences: Sequence[Sentence]
    sites: Sequence[Site]
    payoff: Payoff | None
    owned: frozenset[str]  # the kinds of item that can have an owner
    has_secrets: bool
    most_decisions: int
    most_outcomes: int  # the most that one random draw can have; 0 in a game with no chance
    shown_attrs: tuple[ShownAttr, ...] = ()  # those that can be revealed come first
    # The names of the abilities that belong to no item or cell. An endless chain lists its holders
    # by number: first the items, then the zones, and then these.
    ability_names: Sequence[str] = ()
    # The slots that say which pass each `repeat` is on, while a decision inside it waits.
    pass_counters: tuple[int, ...] = ()
    pass_limits: tuple[int, ...] = ()  # how many passes each of those makes, or 0 if that varies
    # The deck or faction that each value of the spec's `match_ups` stands for. The function
    # `metric` gives a seat's value, as if that were one more metric.
    groups: Mapping[int, str] = {}

    @property
    def is_uncertain(self) -> bool:
        """Whether the game has chance or secrets, so that a move's result cannot be foreseen."""
        return self.has_secrets or bool(self.most_outcomes)

    def aliases(self) -> dict[str, str]:
        """Returns the name of each corner, edge and link, by each name that it can be given."""
        found = {}
        for sites in (board.topology for board in self.boards):
            for alias, site in sites.aliases.items() if isinstance(sites, Between) else ():
                for copy in range(site, sites.sites.stop, sites.per_copy):
                    name, own = self.zones[copy].name, self.zones[copy].short_name
                    found[name.removesuffix(own) + alias] = name
        return found

    def board_with(self, cell: int) -> Board:
        return next(board for board in self.boards if cell in board.cells)

    def filled_slot(self, cell: int) -> int:
        """Returns the slot that is not 0 while an item lies on a cell, or a shape covers it."""
        board = self.board_with(cell)
        if board.covered is None:
            return self.base("count") + cell
        return board.covered + cell - board.cells.start

    def array(self, name: str) -> Array:
        found = self.memory[name]
        assert isinstance(found, Array)
        return found

    def base(self, name: str) -> int:
        """Returns the index of the first slot of a named part of the state."""
        base = self.array(name).base
        assert base is not None
        return base

    def read(self, slots: Slots, name: str, index: int = 0) -> int:
        return slots[self.base(name) + index]
