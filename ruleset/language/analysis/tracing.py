"""Traces an expression back to the hidden zones and vars that it reads.

It is an abstract interpreter: it evaluates each expression to a `Value`, which records whose
secrets the expression refers to and has read. The size of a zone is public, and so is an item's
place. So naming a hidden item is not a read, but using its id, attrs or vars is.
"""

from collections.abc import Hashable, Iterable, Iterator
from typing import Literal, NamedTuple

from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Action, Apply, Expr, Variable
from ruleset.language.typed.world import Field, World, Zone
from ruleset.spec.text.source import Span

MOST_READS = 8  # the most reads that are recorded for one expression
SEEN = {
    "none": "nobody can see",
    "others": "its owner cannot see",
    "owner": "only its owner can see",
    "top": "shows only its top",
}

Whose = Literal["me", "another", "everyone", "someone"]  # `another` is any player but `me`


class Hidden(NamedTuple):
    """A source of secrets: a hidden zone, a hidden var, or a secret action's pick."""

    name: str
    visible: str
    whose: Whose
    kind: Literal["zone", "var", "pick"] = "zone"

    @property
    def mine(self) -> bool:
        """Whether `me` can see it, although some other player cannot."""
        return (self.visible, self.whose) in (("owner", "me"), ("others", "another"))


class Part(NamedTuple):
    """The top, the bottom or all of a hidden zone."""

    zone: str
    whose: Whose
    part: str


# The ways to refer to some items: the part of a zone that they came from, and variables for them.
Names = frozenset[Variable | Part]


class Read(NamedTuple):
    """One place where the code reads a secret."""

    span: Span
    source: Hidden
    names: Names = frozenset()
    attr: Field | None = None  # for a read of an item: the attr or var

    def __str__(self) -> str:
        name, visible, _, kind = self.source
        if kind == "pick":
            return f"`{self.span.words}` comes from a pick of a secret action"
        verb = "looks into" if kind == "zone" else "reads"
        return f"`{self.span.words}` {verb} `{name}`, which {SEEN[visible]}"


class Value(NamedTuple):
    """What is known about an expression's value without running it.

    `who` says which player it is, if it is a player. `place` is the hidden zone that it is, or that
    its items are in. `reads` lists the secrets that the value depends on.
    """

    who: Whose = "someone"
    place: Hidden | None = None
    names: Names = frozenset()
    reads: tuple[Read, ...] = ()


class Tracer:
    def __init__(self, world: World) -> None:
        self._world = world
        self._env: dict[Variable, Value] = {nodes.ME: Value("me")}
        self._conditions: dict[Action, list[Read]] = {}
        self._summaries: dict[Hashable, Value] = {}

    def bind(self, variable: Variable, value: Value) -> None:
        self._env[variable] = value._replace(names=value.names | {variable})

    def give(self, action: Action, args: tuple[Expr, ...]) -> None:
        """Binds an action's params to any hidden zones that one offer of it passes as arguments."""
        for param, arg in zip(action.params, args, strict=True):
            # A zone that some players see is left out, since the player who is asked may be one.
            if (value := self.value(arg)).place and value.place.visible not in ("owner", "others"):
                self.bind(param, value._replace(reads=()))

    def conditions(self, action: Action) -> list[Read]:
        """The secrets that an action's legal moves depend on.

        It also binds the picks, so that the action's other parts can be traced afterwards.
        """
        if action not in self._conditions:
            reads: list[Read] = []
            for pick, source in action.picks:
                value = self.value(source)
                reads += value.reads
                secret = Read(source.span, Hidden(pick.name, "owner", "me", "pick"))
                told = (secret,) if action.secret and not value.place else ()
                who: Whose = "another" if value.who == "another" else "someone"
                self.bind(pick, value._replace(who=who, reads=told))
            for test, _, _ in (*action.when, *action.ensure):
                reads += self.value(test).reads
            self._conditions[action] = reads
        return self._conditions[action]

    def value(self, node: Expr) -> Value:
        match node:
            case nodes.Use():
                return _blamed_on(node, Value() if node.pick else self._env.get(node.variable))
            case nodes.Inline():
                for variable, bound in node.bindings:
                    self.bind(variable, self.value(bound))
                value = self.value(node.value)
                # A comparison is an `Inline` too, but its reads should stay at its operands.
                return value if node.value.span == node.span else _blamed_on(node, value)
            case nodes.Comprehension():
                return self._comprehension(node)
            case nodes.Call() if not isinstance(node, nodes.StatValue):
                return self._call(node)
            case nodes.Can():
                return self._can(node)
            case nodes.Constants() if len(node.values) == self._world.players:
                return Value("everyone", self._place(node, []))
        args = [self.value(part) for part in nodes.children(node) if isinstance(part, Expr)]
        reads = (*(read for arg in args for read in arg.reads), *_own_reads(node, args))
        op, place = node.op if isinstance(node, Apply) else None, self._place(node, args)
        names = next((arg.names for arg in args if arg.place), frozenset())
        if place and isinstance(node, Apply) and node.record.part:
            names = _part(place, node.record.part)
        return Value(_who(op, args), place, names, reads[:MOST_READS])

    def _call(self, node: nodes.Call) -> Value:
        args = [self.value(arg) for arg in node.args]
        me = self.value(node.me) if node.me else self._env[nodes.ME]
        found = self._summary(node.function, me, [Value(arg.who, arg.place) for arg in args])

        def with_aliases(names: Names) -> Names:
            pairs = zip(node.function.params, args, strict=True)
            return names.union(*(arg.names for param, arg in pairs if param in names))

        reads = [read for arg in args for read in arg.reads]
        reads += [read._replace(names=with_aliases(read.names)) for read in found.reads]
        value = found._replace(names=with_aliases(found.names), reads=tuple(reads[:MOST_READS]))
        return _blamed_on(node, value)

    def _summary(self, function: nodes.Function, me: Value, args: list[Value]) -> Value:
        """What a function reads, which is traced once for each combination of arguments."""
        key = function, me.who, *args
        if key not in self._summaries and function.value:
            self._summaries[key] = Value()  # A recursive call adds nothing to what is found here.
            outer, self._env = self._env, {nodes.ME: Value(me.who)}
            for param, arg in zip(function.params, args, strict=True):
                self.bind(param, arg)
            self._summaries[key] = self.value(function.value)
            self._env = outer
        return self._summaries[key]

    def _comprehension(self, node: nodes.Comprehension) -> Value:
        reads: list[Read] = []
        for variable, part in node.clauses:
            value = self.value(part)
            reads += value.reads
            if variable:
                self.bind(variable, value._replace(reads=()))
        element = self.value(node.element)
        reads += element.reads + (self.value(node.key).reads if node.key else ())
        return element._replace(who="someone", reads=tuple(reads[:MOST_READS]))

    def _can(self, node: nodes.Can) -> Value:
        """The secrets that a `can` reads, which are those of the player whom it asks about.

        If the action reads something that its own player cannot see, that is reported at the
        action.
        """
        who = self.value(node.player).who
        own = [read.source for read in self.conditions(node.action) if read.source.mine]
        # What another player sees in the outward hands includes the hand of `me`.
        outward: Whose = "another" if who == "me" else "me"
        reads = [
            Read(node.span, source._replace(whose=outward if source.visible == "others" else who))
            for source in own
            if source.kind != "pick"
        ]
        return Value(reads=tuple(reads[:MOST_READS]))

    def _place(self, node: Expr, args: list[Value]) -> Hidden | None:
        """The hidden zone that an expression is, or that its items are in, if there is one."""
        zones, type = self._world.zones, node.type
        each = type
        while each.kind == "list":
            each = each.each
        inherited = _most_secret(arg.place for arg in args)
        match node:
            case _ if each.kind == "cell":
                first = zones[self._world.board_of(each).cells.start]
                return _hidden(first, _whose_cells(node, args))
            case nodes.Const() if type.kind == "zone" and node.value >= 0:
                return _hidden(zones[node.value], "everyone")
            case nodes.Constants() if each.kind == "zone":
                return _most_secret(_hidden(zones[n], "everyone") for n in node.values if n >= 0)
            case Apply(op="pile_of", args=(_, nodes.Const(value=first), *_)):
                return _hidden(zones[first], args[0].who)
            case Apply(op="top") | Apply(op="top_few", args=(_, nodes.Const(value=1))):
                return None if inherited and inherited.visible == "top" else inherited
        has_items = each.kind in ("item", "zone") or nodes.is_row(node)
        return inherited if isinstance(node, Apply) and has_items else None


def _who(op: str | None, args: list[Value]) -> Whose:
    """Which player an op gives, or which players."""
    if op in ("need", "row"):
        return args[0].who
    is_another = op in ("others", "after") and [arg.who for arg in args] == ["me"]
    return "another" if is_another else "someone"


def _whose_cells(node: Expr, args: list[Value]) -> Whose:
    """Whose board some cells are on. Those that are found from another cell are on its board."""
    if isinstance(node, Apply) and node.op in ("own_cells", "own_cell"):
        return args[0].who
    owners = {arg.place.whose for arg in args if arg.place} if isinstance(node, Apply) else set()
    return owners.pop() if len(owners) == 1 else "someone"


def _part(zone: Hidden, part: str) -> Names:
    return frozenset([Part(zone.name, "someone" if zone.whose == "another" else zone.whose, part)])


def _own_reads(node: Expr, args: list[Value]) -> Iterator[Read]:
    """The secrets that this node reads itself, apart from those that its children read."""
    holder = args[0] if args else Value()
    if isinstance(node, nodes.Read) and node.field.visible != "all":
        yield Read(node.span, Hidden(node.field.name, node.field.visible, holder.who, "var"))
    elif place := holder.place:
        op = node.op if isinstance(node, Apply) else None
        if op == "id" or isinstance(node, nodes.StatValue):
            yield Read(node.span, place, holder.names)
        elif isinstance(node, nodes.Read) and node.field.scope == "item":
            if not node.field.on_back:
                yield Read(node.span, place, holder.names, node.field)
        elif op == "owner" and place.visible != "top":
            yield Read(node.span, place, _part(place, "top"))


def _hidden(zone: Zone, whose: Whose) -> Hidden | None:
    return None if zone.visible == "all" else Hidden(zone.declared_name, zone.visible, whose)


def _most_secret(places: Iterable[Hidden | None]) -> Hidden | None:
    """The most hidden of some places, which stands for a value that may come from any of them."""
    found = [place for place in places if place]
    worst = max(found, key=lambda p: (-[*SEEN].index(p.visible), not p.mine), default=None)
    if worst and worst.mine and not all(place.mine for place in found):
        # The value may also lie under another zone's top, where `me` cannot see it.
        return worst._replace(whose="someone")
    return worst


def _blamed_on(node: Expr, value: Value | None) -> Value:
    """Moves a value's reads to `node`, so that a warning points there.

    A define or a `let` that reads a secret does no harm by itself. Its use is what may leak it.
    """
    value = value or Value()
    return value._replace(reads=tuple(read._replace(span=node.span) for read in value.reads))
