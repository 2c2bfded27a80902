"""Finds code that reads what its audience cannot see.

Each expression is traced back to the zones and vars that it reads. The size of a zone is public,
and so is an item's place, so only a look at an item's face counts. Where some rule shows the item,
the read is only a suspect, which a playout may prove guilty.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ruleset.diagnostics import Diagnostic
from ruleset.language import tree
from ruleset.language.tree import Action, Apply, Expr, Variable
from ruleset.language.world import Field, Zone
from ruleset.spec.text import Span

MOST_READS = 8  # from one expression
TAKES_ITEMS = ("items", "top", "bottom", "top_few", "bottom_few")


class Hidden(NamedTuple):
    """A zone, var or pick that is not public. `mine` if it is in plain sight of `me`."""

    name: str
    visible: str
    mine: bool
    is_zone: bool = True


class Read(NamedTuple):
    span: Span
    source: Hidden
    names: frozenset[Variable] = frozenset()  # what the item has been called


class Value(NamedTuple):
    """`place` is the hidden zone that it is, or that its items are in."""

    is_me: bool = False
    place: Hidden | None = None
    names: frozenset[Variable] = frozenset()
    reads: tuple[Read, ...] = ()


class Secrecy:
    """`warnings` are sure. `suspects` has every place where an action or a var might leak."""

    def __init__(self, rules: tree.Rules) -> None:
        self.rules = rules
        self.suspects: dict[Action | Field, Diagnostic] = {}
        self.warnings: list[Diagnostic] = []
        self._env: dict[Variable, Value] = {tree.ME: Value(is_me=True)}
        self._conditions: dict[Action, list[Read]] = {}
        self._peeked: set[str] = set()  # zones from which some rule shows an item to someone
        self._open: set[object] = set()  # zones and names whose items this part shows to all
        self._told: list[tuple[Read, str, Field | None]] = []
        self._action: Action | None = None
        from_setup = self._part(rules.setup, set())
        for phase in rules.phases:
            self._part(tree.statements_in(phase), from_setup)
        for self._action in rules.actions:
            self._reads_of(self._action)
            self._part(self._action.do, from_setup)
        for action in rules.actions:
            self._report_conditions(action)

    def _part(self, body: Iterable[tree.Stmt], from_setup: set[object]) -> set[object]:
        """Telling of an item just before showing it is fine, so the order does not count."""
        self._open, self._told = set(), []
        if self._action and self._action.say:
            self._sentence(self._action.say, self._action.secret)
        self._run(body)
        for read, message, var in self._told:
            warning = read.span.warning("leak", message)
            if var:
                self.suspects.setdefault(var, warning)
            shown = {read.source.name, *read.names} & (self._open | from_setup)
            if not (shown and read.source.is_zone):
                self.warnings.append(warning)
        return self._open & self._peeked

    def _report_conditions(self, action: Action) -> None:
        for read in (read for read in self._reads_of(action) if not read.source.mine):
            remedy = (
                "`reveal` it first, or test it in `do`"
                if read.source.is_zone
                else "test it in `do`"
            )
            message = f"{_describe(read)}, so the legal moves give it away; {remedy}"
            warning = read.span.warning("leak", message)
            self.suspects.setdefault(action, warning)
            if not (read.source.is_zone and read.source.name in self._peeked):
                self.warnings.append(warning)

    def _reads_of(self, action: Action) -> list[Read]:
        if action not in self._conditions:
            reads: list[Read] = []
            for pick, source in action.picks:
                value = self._value(source)
                reads += value.reads
                secret = Read(source.span, Hidden(pick.name, "secret", True, False))
                self._bind(
                    pick, value._replace(reads=(secret,) * (action.secret and not value.place))
                )
            for test in (*(condition.test for condition in action.when), *action.ensure):
                reads += self._value(test).reads
            self._conditions[action] = reads
        return self._conditions[action]

    def _bind(self, variable: Variable, value: Value) -> None:
        self._env[variable] = value._replace(names=value.names | {variable})

    def _run(self, body: Iterable[tree.Stmt]) -> None:
        for node in body:
            match node:
                case tree.Let():
                    value = self._value(node.value)
                    # Who won a hidden contest is a result, not a secret.
                    kept = () if node.value.type.kind == "player" else value.reads
                    self._bind(node.variable, value._replace(reads=kept))
                case tree.For():
                    self._bind(node.variable, self._value(node.source)._replace(reads=()))
                case tree.Run():
                    for variable, bound in node.bindings:
                        self._bind(variable, self._value(bound))
                case tree.Say():
                    self._sentence(node, False)
                case tree.Assign():
                    self._assign(node)
                case tree.Do(op="reveal" | "move_one" | "move_many"):
                    self._show(node)
            self._run(part for part in tree.children(node) if isinstance(part, tree.Stmt))

    def _show(self, node: tree.Do) -> None:
        items, target = self._value(node.args[0]), node.args[1]
        if items.place is None:
            return
        if node.op == "reveal":
            self._peeked.add(items.place.name)
            if not isinstance(target, tree.Constants) and not any(
                isinstance(part, Apply) and part.op == "others" for part in tree.walk(target)
            ):
                return
        elif (place := self._value(target).place) and place.visible != "top":
            return
        self._open |= items.names
        if node.op == "reveal" or not items.names:
            self._open.add(items.place.name)

    def _sentence(self, node: tree.Say, private: bool) -> None:
        for blank in node.blanks:
            value = self._value(blank)
            for read in value.reads:
                if not (private and read.source.mine):
                    remedy = (
                        "`reveal` it first, or leave it out"
                        if read.source.is_zone
                        else "leave it out, or copy it to a public var first"
                    )
                    self._told.append(
                        (read, f"{_describe(read)}, and this tells it; {remedy}", None)
                    )
            each = blank.type.each if blank.type.kind == "list" else blank.type
            if each.kind == "item" and value.place and not (private and value.place.mine):
                read = Read(blank.span, value.place, value.names)
                told = f'those who cannot see it are told "a hidden {each.name}"'
                self._told.append(
                    (
                        read,
                        f"{_describe(read)}, so {told}; `reveal` it first, or leave it out",
                        None,
                    )
                )

    def _assign(self, node: tree.Assign) -> None:
        target, action = node.target, self._action
        if not isinstance(target, tree.Read) or target.field not in self.rules.world.vars:
            return
        var, holder = target.field, self._value(target.holder) if target.holder else Value()
        if var.visible == "all" and not (var.scope == "item" and holder.place):
            # Copying a hidden var to a public one is how it is made known, so only items count.
            for read in (read for read in self._value(node.value).reads if read.source.is_zone):
                message = f"{_describe(read)}, and every view shows `{var.name}`"
                self._told.append((read, f"{message}; `reveal` it first, or hide the var", var))
        elif var.visible != "all" and action and not action.secret:
            used = (part for part in tree.walk(node.value) if isinstance(part, tree.Use))
            picks = [pick for pick, _ in action.picks if pick.type.kind != "item"]
            if pick := next((use for use in used if use.variable in picks), None):
                message = (
                    f"`{var.name}` is hidden, but everyone is told the pick `{pick.span.words}`"
                )
                remedy = f"add `secret: true` to `{action.name}`"
                self.warnings.append(pick.span.warning("leak", f"{message}; {remedy}"))

    def _value(self, node: Expr) -> Value:
        match node:
            case tree.Use():
                value = self._env.get(node.variable, Value()) if node.pick is None else Value()
                return _blamed_on(node, value)
            case tree.Inline():
                for variable, bound in node.bindings:
                    self._bind(variable, self._value(bound))
                return _blamed_on(node, self._value(node.value))
            case tree.Comprehension():
                return self._comprehension(node)
            case tree.Can():
                mine = self._value(node.player).is_me
                own = (
                    read
                    for read in self._reads_of(node.action)
                    if read.source.mine and read.source.visible != "secret"
                )
                asked = (Read(node.span, read.source._replace(mine=mine)) for read in own)
                return Value(reads=tuple(asked)[:MOST_READS])
        args = [self._value(part) for part in tree.children(node) if isinstance(part, Expr)]
        reads = (*(read for arg in args for read in arg.reads), *self._looks(node, args))
        found = next((arg for arg in args if arg.place), Value())
        return Value(
            isinstance(node, Apply) and node.op == "need" and args[0].is_me,
            self._place(node, args, found.place),
            found.names
            if not isinstance(node, Apply) or node.op not in TAKES_ITEMS
            else frozenset(),
            reads[:MOST_READS],
        )

    def _comprehension(self, node: tree.Comprehension) -> Value:
        reads: list[Read] = []
        for variable, part in node.clauses:
            value = self._value(part)
            reads += value.reads
            if variable:
                self._bind(variable, value._replace(reads=()))
        element = self._value(node.element)
        reads += element.reads + (self._value(node.key).reads if node.key else ())
        return element._replace(is_me=False, reads=tuple(reads[:MOST_READS]))

    def _looks(self, node: Expr, args: list[Value]) -> Iterator[Read]:
        """The look at a secret that this node itself takes."""
        holder = args[0] if args else Value()
        if isinstance(node, tree.Read) and node.field.visible != "all":
            mine = node.field.visible == "owner" and holder.is_me
            yield Read(node.span, Hidden(node.field.name, node.field.visible, mine, False))
        elif holder.place:
            op = node.op if isinstance(node, Apply) else None
            at_item = op == "id" or isinstance(node, tree.Read) and node.field.scope == "item"
            if at_item or op == "owner" and holder.place.visible != "top":
                yield Read(node.span, holder.place, holder.names)

    def _place(self, node: Expr, args: list[Value], inherited: Hidden | None) -> Hidden | None:
        world, type = self.rules.world, node.type
        each = type.each if type.kind == "list" else type
        match node:
            case _ if each.kind == "cell":
                return _hidden(world.zones[world.board_of(each).cells.start], False)
            case tree.Const() if type.kind == "zone" and node.value >= 0:
                return _hidden(world.zones[node.value], False)
            case Apply(op="pile_of", args=(_, tree.Const(value=first))):
                return _hidden(world.zones[first], args[0].is_me)
            case Apply(op="top") | Apply(op="top_few", args=(_, tree.Const(value=1))):
                return None if inherited and inherited.visible == "top" else inherited
        return inherited if isinstance(node, Apply) and each.kind in ("item", "zone") else None


def _hidden(zone: Zone, is_mine: bool) -> Hidden | None:
    name = zone.board or zone.name.rpartition(".")[2]
    mine = is_mine and zone.visible == "owner"
    return None if zone.visible == "all" else Hidden(name, zone.visible, mine)


def _blamed_on(node: Expr, value: Value) -> Value:
    """A define or a `let` may be harmless where it stands, so the blame goes to its use."""
    return value._replace(reads=tuple(read._replace(span=node.span) for read in value.reads))


def _describe(read: Read) -> str:
    name, visible, _, is_zone = read.source
    if visible == "secret":
        return f"`{read.span.words}` comes from a pick of a secret action"
    seen = {
        "none": "nobody can see",
        "owner": "only its owner can see",
        "top": "shows only its top",
    }
    verb = "looks into" if is_zone else "reads"
    return f"`{read.span.words}` {verb} `{name}`, which {seen[visible]}"
