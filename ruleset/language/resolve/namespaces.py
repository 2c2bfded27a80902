"""The tables in which names are declared, and the order in which they are searched."""

from collections import defaultdict
from typing import NamedTuple

from ruleset.language.resolve import built_ins
from ruleset.language.resolve.patterns import Embedded, Pattern
from ruleset.language.resolve.shapes import Shape
from ruleset.language.resolve.symbols import Kind, Occurrence, Role, Symbol
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span

Table = dict[str, Symbol]  # by the folded name


class Found(NamedTuple):
    """What a name refers to."""

    symbols: tuple[Symbol, ...] = ()
    embedded: Embedded = []
    guessed: bool = False


class Relation(NamedTuple):
    """A member that leads across a board. Its symbol is built in, or is a kind of item."""

    symbol: Symbol
    gives: Shape


def found_in(word: str, *tables: Table) -> Found:
    """Looks a name up in the first table that has it."""
    return next((Found((table[word],)) for table in tables if word in table), Found())


def built_in(*names: str, owner: Symbol | None = None) -> Table:
    return {name: Symbol(name, Kind.BUILT_IN, owner) for name in names}


class Namespaces:
    def __init__(self) -> None:
        self.definitions: list[Occurrence] = []
        # Params, enums, values, ids, shared zones and vars, boards and defines.
        self.globals: Table = {}
        self.kinds: Table = {}
        self.boards: Table = {}
        self.zones: Table = {}  # both the shared ones and the players' own
        self.actions: Table = {}
        self.events: Table = {}
        self.phases: Table = {}
        self.endings: Table = {}
        self.metrics: Table = {}
        # The values of each enum and the options of each param. A numeral has no symbol.
        self.choices: dict[Symbol, dict[str, tuple[Symbol, ...]]] = defaultdict(dict)
        self.cells: dict[Symbol, Table] = defaultdict(dict)  # the named places of each graph
        self.cell_patterns: dict[Symbol, list[Pattern]] = {}  # for all other sites
        self.sites: list[Symbol] = []  # the boards, each followed by its corners, edges and links
        self.own_sites: list[Symbol] = []  # those of them that each player has
        self.related: dict[tuple[Shape, str], Relation] = {}  # by holder and word
        self.placements: dict[Symbol, Symbol] = {}  # by board: the holder of a placement's members
        self.id_patterns: list[Pattern] = []
        self.contents: dict[Symbol, Symbol] = {}  # the kind of item that each board holds
        self.ids: dict[Symbol, Symbol] = {}  # the kind of item that each id belongs to
        self.per_player: set[Symbol] = set()  # the kinds of which each player has a set
        self.members: dict[str, list[Symbol]] = defaultdict(list)  # of every holder, by name
        self.declared: dict[str, list[Symbol]] = defaultdict(list)  # all but what code binds

        self.player = Symbol("player", Kind.BUILT_IN)
        self.player.members = built_in(*built_ins.PLAYER_MEMBERS, owner=self.player)
        self.any_phase = Symbol("phase", Kind.PHASE)
        self.names = built_in(*built_ins.NAMES)
        self.functions = built_in(*built_ins.FUNCTIONS)
        self.types = built_in(*built_ins.TYPES) | {"player": self.player}
        self.words = built_in(
            "end", "skip", "last_phase", "pass", "prevent", "settle", "turn", "round", "phase"
        )
        self._locals: dict[tuple[str, int, int], Symbol] = {}
        self._generated: dict[tuple[Symbol, str], Symbol] = {}
        self._values: dict[str, Found] = {}
        self._items: dict[str, Found] = {}
        for word, symbol in self.player.members.items():
            self.members[word].append(symbol)

    def declare(self, table: Table, name: Span, kind: Kind, owner: Symbol | None = None) -> Symbol:
        """A name that is already in the table gets a second definition, and stays one symbol."""
        if name.word not in table:
            table[name.word] = Symbol(name.whole, kind, owner)
            self.declared[name.word].append(table[name.word])
        self.definitions.append(Occurrence(name, Role.DEFINITION, (table[name.word],), owner))
        return table[name.word]

    def declare_member(self, holder: Symbol, name: Span, kind: Kind) -> Symbol:
        is_new = name.word not in holder.members
        symbol = self.declare(holder.members, name, kind, holder)
        if is_new:
            self.members[name.word].append(symbol)
        return symbol

    def add_built_in_members(self, holder: Symbol, *names: str) -> None:
        """Gives a holder those of these members whose names the spec has left free."""
        for word, symbol in built_in(*names, owner=holder).items():
            if holder.members.setdefault(word, symbol) is symbol:
                self.members[word].append(symbol)

    def local(self, name: Span, kind: Kind, owner: Symbol | None) -> Symbol:
        """Returns the same symbol each time that the code at this place is walked."""
        place = name.text.source.name, name.text.start, name.start
        if place not in self._locals:
            self._locals[place] = symbol = Symbol(name.whole, kind, owner)
            self.definitions.append(Occurrence(name, Role.DEFINITION, (symbol,), owner))
        return self._locals[place]

    def value(self, name: str) -> Found:
        """Looks up a bare name that is not local. Call it only once all names are declared."""
        if name not in self._values:
            self._values[name] = self._value(name)
        return self._values[name]

    def _value(self, name: str) -> Found:
        if fold(name) in self.globals:
            return found_in(fold(name), self.globals)
        item = self.item(name)
        if item.symbols and not item.guessed:
            return item
        others = self.any_cell(name), found_in(fold(name), self.names)
        return next((found for found in others if found.symbols), item)

    def item(self, name: str) -> Found:
        """Looks up an id. A kind with no list is its own id."""
        for table in (self.globals, self.kinds):
            if table.get(fold(name)) in self.ids:
                return found_in(fold(name), table)
        return self.generated_item(name)

    def generated_item(self, name: str) -> Found:
        if name not in self._items:
            self._items[name] = Found()
            for pattern in sorted(self.id_patterns, key=lambda pattern: not pattern.is_exact):
                if (embedded := pattern.match(name)) is not None:
                    item = self._generate(pattern, name, Kind.ITEM, pattern.origin.owner)
                    assert item.owner
                    self.ids[item] = item.owner
                    self._items[name] = Found((item,), embedded, not pattern.is_exact)
                    break
        return self._items[name]

    def cell(self, board: Symbol, name: str) -> Found:
        for pattern in self.cell_patterns.get(board, ()):
            if (embedded := pattern.match(name)) is not None:
                return Found((self._generate(pattern, name, Kind.CELL, board),), embedded)
        return found_in(fold(name), self.cells[board])

    def any_cell(self, name: str) -> Found:
        """A bare name is a cell of the first board that has it, which can depend on the params."""
        symbols: tuple[Symbol, ...] = ()
        embedded: Embedded = []
        for board in self.sites:
            found = self.cell(board, name)
            symbols, embedded = symbols + found.symbols, embedded + found.embedded
            if found.symbols and all(one.is_exact for one in self.cell_patterns.get(board, ())):
                break
        return Found(symbols, embedded)

    def relate(self, holder: Shape, word: str, gives: Shape, symbol: Symbol | None = None) -> None:
        """Adds a member that leads across a board, unless the spec has taken its name."""
        if holder.depth or word not in holder.of.members:
            own = symbol or Symbol(word, Kind.BUILT_IN, holder.of)
            self.related[holder, word] = Relation(own, gives)

    def member_of(self, holder: Shape, name: str) -> Found:
        if relation := self.related.get((holder, fold(name))):
            return Found((relation.symbol,))
        return self.cell(holder.of, name) if holder.depth else self.member(holder.of, name)

    def member(self, holder: Symbol, name: str) -> Found:
        """A player's members include their own ids and cells, as in `me.king` and `me.a1`."""
        if holder is self.player and fold(name) not in holder.members:
            item = self.item(name)
            if any(self.ids[symbol] in self.per_player for symbol in item.symbols):
                return item
            for cell in (self.cell(board, name) for board in self.own_sites):
                if cell.symbols:
                    return cell
        return found_in(fold(name), holder.members)

    def any_member(self, name: str) -> Found:
        """Guesses at a name after a dot, when the holder is unknown or has no such member."""
        if members := self.members.get(fold(name)):
            return Found(tuple(members), guessed=True)
        own = self.member(self.player, name)
        return (own if own.symbols else self.any_cell(name))._replace(guessed=True)

    def type(self, word: str) -> Found:
        enum = self.globals.get(word)
        if enum and enum.kind is Kind.ENUM:
            return Found((enum,))
        return found_in(word, self.kinds, self.boards, self.types)

    def _generate(self, pattern: Pattern, name: str, kind: Kind, owner: Symbol | None) -> Symbol:
        origin = pattern.origin
        return self._generated.setdefault((origin, fold(name)), Symbol(name, kind, owner, origin))
