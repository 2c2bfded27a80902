"""The typed tree: code with every name resolved, every type known and every check made explicit."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeVar, cast

from ruleset.language.typed.base import Const as Const
from ruleset.language.typed.base import Expr as Expr
from ruleset.language.typed.ops import OPS, Op
from ruleset.language.typed.types import NONE, Type
from ruleset.language.typed.world import Field, Keys, Kind, Pile, World
from ruleset.spec.text.source import Span, Text

# Effects, as bits: what running a piece of code may do besides giving a value.
WRITES, CHANCE, DECIDES, ENDS_TURN = 1, 2, 4, 8
ASKS = 16  # The code uses `can`, and so runs an action's conditions.

T = TypeVar("T")


@dataclass(eq=False, repr=False)
class Variable:
    """A local name: a `let`, a param, a pick, or the variable of a loop."""

    name: str
    type: Type
    assignable: bool = False
    by_position: bool = False  # whether `by_position` is true of its value
    picks: dict[str, Type] = field(default_factory=dict)  # if it holds a decision: each pick's type


@dataclass(eq=False, repr=False)
class Constants(Expr):
    """A collection whose entries are all known before play."""

    values: tuple[int, ...]


@dataclass(eq=False, repr=False)
class Use(Expr):
    """A use of a variable."""

    variable: Variable
    pick: str | None = None  # for `decision.pick`, where the variable holds a decision


@dataclass(eq=False, repr=False)
class Read(Expr):
    """The value of an attr or a var. `holder` is its player, item or cell, if it has one."""

    field: Field
    holder: Expr | None
    place: Expr | None = None  # the index of the key, if the field is a table


@dataclass(eq=False, repr=False)
class Table(Expr):
    """A var, attr or zone that has keys, before a key is given. It never reaches the compiler."""

    of: Field | Pile
    holder: Expr | None
    keys: Keys


@dataclass(eq=False, repr=False)
class Apply(Expr):
    """An operator or a built-in. `ruleset.compiler` has a lowering for each `op`."""

    op: str
    args: tuple[Expr, ...]

    @property
    def record(self) -> Op:
        return OPS[self.op]


@dataclass(eq=False, repr=False)
class Bundles(Apply):
    """`subsets` of a collection whose equal entries lie together. Each different one comes once."""


@dataclass(eq=False, repr=False)
class Can(Expr):
    """`can(action, player)`: whether the player has a legal move of that action."""

    action: "Action"
    player: Expr
    args: tuple[Expr, ...] = ()


class Clause(NamedTuple):
    """One part of a comprehension: `for variable in value`, or `if value` if it has no variable."""

    variable: Variable | None
    value: Expr


@dataclass(eq=False, repr=False)
class Comprehension(Expr):
    element: Expr
    clauses: tuple[Clause, ...]
    key: Expr | None


Bindings = tuple[tuple[Variable, Expr], ...]


@dataclass(eq=False, repr=False)
class Inline(Expr):
    """Binds some variables, then gives a value that uses them.

    A define that gives a value becomes one of these when it is inlined.
    """

    bindings: Bindings
    value: Expr


@dataclass(eq=False, repr=False)
class Call(Expr):
    """A call to a function that gives a value."""

    function: "Function"
    args: tuple[Expr, ...]
    me: Expr | None = None  # who `me` is in the function, if not the same as in the caller


@dataclass(eq=False, repr=False)
class StatValue(Call):
    """The value of a stat. The arguments are its holder and, for a table, the index of the key."""

    stat: int = 0  # its index among the game's stats


@dataclass(eq=False, repr=False)
class Computed(Expr):
    """Runs statements that change only local names, and then gives a value."""

    body: "Body"
    value: Expr


class Search(NamedTuple):
    """Where to look for the items that have a script in one group of abilities."""

    scripts: Field  # by item: the number of its script, or `none`
    zones: tuple[int, ...]
    with_hidden: bool  # whether every item in a hidden zone counts as found


@dataclass(eq=False, repr=False)
class Holders(Expr):
    """The items that a search finds, in the order in which their abilities apply."""

    search: Search


@dataclass(eq=False, repr=False)
class Decide(Expr):
    """A `choose` or a `may`. `offers` has the groups of actions that `else` separates."""

    player: Expr  # the player who decides, or a collection of players who decide together
    offers: tuple[tuple["Action", ...], ...]
    optional: bool
    required: bool  # whether it is a fault to have no legal move
    args: tuple[tuple[Expr, ...], ...]  # the arguments for each of `actions`
    always: bool  # whether the player is asked even if all that they can do is skip
    before: "Body" = ()  # this and the next settle the game, where a phase asks for the decision
    after: "Body" = ()

    @property
    def together(self) -> bool:
        return self.player.type.kind == "list"

    @property
    def actions(self) -> list["Action"]:
        """The action of each offer. One that takes arguments can recur, after an `else`."""
        return [action for group in self.offers for action in group]


@dataclass(eq=False, repr=False)
class Stmt:
    span: Span
    effects: int


Body = tuple[Stmt, ...]


@dataclass(eq=False, repr=False)
class Let(Stmt):
    variable: Variable
    value: Expr


@dataclass(eq=False, repr=False)
class Assign(Stmt):
    """An assignment.

    In `x += 1`, the variable `old` holds the value of `x`, and `value` reads it from there. That
    way the target is evaluated only once.
    """

    target: Expr
    value: Expr
    old: Variable | None


@dataclass(eq=False, repr=False)
class If(Stmt):
    arms: tuple[tuple[Expr, Body], ...]
    otherwise: Body


@dataclass(eq=False, repr=False)
class Cases(If):
    """An `if` whose nth arm tests that `subject` is n, so it can be compiled as a switch."""

    subject: Expr


@dataclass(eq=False, repr=False)
class Modify(If):
    """An assignment in a modifier, which applies if `holder`'s stat is the one being read."""

    holder: Expr


@dataclass(eq=False, repr=False)
class For(Stmt):
    variable: Variable
    source: Expr
    body: Body


@dataclass(eq=False, repr=False)
class While(Stmt):
    test: Expr
    body: Body
    breaks: bool = False


@dataclass(eq=False, repr=False)
class Do(Stmt):
    """A built-in statement, such as `move`."""

    op: str
    args: tuple[Expr, ...]

    @property
    def record(self) -> Op:
        return OPS[self.op]


@dataclass(eq=False, repr=False)
class Lay(Do):
    """A `move` of one item to a placement or a feature, which gives the item its `pose` too."""

    pose: Expr


@dataclass(eq=False, repr=False)
class Clue(Do):
    """A `reveal` of one attr, or of a comparison of it.

    Its `args` are the items, the players, and what they are told for each value of the attr.
    """

    attr: Field
    implied: bool = False  # whether it only spells out what follows from another clue

    @property
    def tells_value(self) -> bool:
        return isinstance(self.args[2], Constants)


@dataclass(eq=False, repr=False)
class Say(Stmt):
    """A sentence for the log. A value from `blanks` goes between each two `texts`."""

    texts: tuple[str, ...]
    blanks: tuple[Expr, ...]


@dataclass(eq=False, repr=False)
class Run(Stmt):
    """Binds some variables, then runs statements that use them.

    A define that gives no value becomes one of these when it is inlined.
    """

    bindings: Bindings
    body: Body


@dataclass(eq=False, repr=False)
class Invoke(Stmt):
    """A call to a function that has statements and gives no value."""

    function: "Function"
    args: tuple[Expr, ...]
    me: Expr | None = None  # who `me` is in the function, if not the same as in the caller


@dataclass(eq=False, repr=False)
class Settle(Invoke):
    """Runs the standing checks and the waiting triggers, if `needed` says that there are any."""

    needed: Expr | None = None


@dataclass(eq=False, repr=False)
class TakeEffect(Stmt):
    """Begins an ability. It tells the players, and notes the holder in case a chain never ends."""

    holder: Expr
    label: str  # names the ability if its holder is the game or a player
    in_chain: bool  # whether it counts toward `limits.chain`


@dataclass(eq=False, repr=False)
class Reset(Stmt):
    """Takes away the lasting changes to one stat of a holder, or with no stat resets all its vars.

    `args` are the holder and, for one entry of a table, the index of the key.
    """

    args: tuple[Expr, ...]
    stat: int | None
    timed_sets: bool = False  # whether to take away only the `=` changes that have a duration


@dataclass(eq=False, repr=False)
class Expire(Stmt):
    """Takes away the changes that last until an event. For a turn, `args` has its player."""

    event: Text
    args: tuple[Expr, ...]


@dataclass(eq=False, repr=False)
class Function:
    """Code that is checked once and can be called from many places. It has a `value` or a `body`.

    Its `kind` is "define" for one signature of a define, and "script" for one item's code. It is
    "effect" or "formula" for a dispatcher, which takes an item or a cell and calls its script,
    and "abilities" for the dispatcher of a group of abilities. It is "engine" for any other
    function that no designer wrote.
    """

    name: Text
    kind: str
    params: tuple[Variable, ...]
    has_me: bool  # whether `me` is passed too, ahead of the params
    type: Type = NONE
    value: Inline | None = None
    body: Body = ()
    effects: int = 0
    recursive: bool = False  # whether a call to it counts toward `limits.depth`
    limit: Literal["events", "settling"] | None = None  # another bound on the calls to it
    field: Field | None = None  # for a dispatcher: the attr
    dispatcher: "Function | None" = None  # for a script: the function that calls it
    by_position: bool = False  # whether `by_position` is true of its value
    size: int = 0  # its number of nodes
    depth: int = 0  # how deep its nodes are nested
    inlined: bool = False  # whether a use has taken the original nodes, so that others need copies

    @property
    def code(self) -> tuple[Expr | Stmt, ...]:
        return (self.value,) if self.value else self.body


class Condition(NamedTuple):
    """One test under an action's `when`, `pay` or `ensure`."""

    test: Expr
    depth: int  # how many picks must be made before it can be tested
    refusal: str = ""  # what to tell a player if it fails; if empty, the test is quoted


class Price(NamedTuple):
    """One amount under an action's `pay`. `test` is the condition that the purse can pay it."""

    purse: Expr
    amount: Expr
    test: Expr


@dataclass(eq=False, repr=False)
class Action:
    name: Text
    index: int
    secret: bool
    params: tuple[Variable, ...] = ()
    picks: Bindings = ()
    when: tuple[Condition, ...] = ()
    say: Say | None = None
    do: Body = ()
    ensure: tuple[Condition, ...] = ()
    prices: tuple[Price, ...] = ()  # to show to players; `when` and `do` carry them out
    depth: int = 0  # how deep the nodes are nested, in the part of it that was checked last


class Phase(NamedTuple):
    name: Text
    enter: Body
    first: Expr | None
    turn: Body | None
    once_each: bool
    until: Expr | None
    exit: Body
    next: Expr | None
    after_turn: Body = ()  # runs as each turn ends, even by `end_turn`


class LastingVar(NamedTuple):
    """A var that keeps a stat's lasting changes of one operator and one duration."""

    var: Field
    operator: str
    until: Text | None  # the name of the event that ends them
    seat: int | None  # whose turn that event must be about


class HiddenAbility(NamedTuple):
    """An ability that counts only in hidden zones. A modifier has no `body`."""

    span: Span
    it: Variable
    body: Body | None


class Upkeep(NamedTuple):
    """What the compiler must add to the state, and keep up to date, for a game's abilities."""

    watchers: dict[Kind, Function]  # each takes an item, the zone it left and the one it entered
    searches: tuple[Search, ...]
    stats: tuple[tuple[LastingVar, ...], ...]
    queued_items: int  # the most items, and other values, in one entry of the queue of triggers
    queued_numbers: int
    runs_abilities: bool  # whether there is any trigger, replacement or standing check
    has_events: bool  # whether any rule raises a declared event
    hidden: tuple[HiddenAbility, ...]  # for `validate`, which checks that they keep their secret
    modifiers: tuple[Stmt, ...]  # likewise, since the stats that they change are shown


class Preference(NamedTuple):
    """One line of a strategy's `prefer`. Its `action` is None for `skip`."""

    span: Span
    action: Action | None
    tests: tuple[Expr, ...]
    order: Expr | None  # among the moves that pass the tests, the highest is wanted


class Strategy(NamedTuple):
    name: Text
    prefer: tuple[Preference, ...]
    heuristic: Expr | None
    fallback: str  # the bot that chooses when no line of `prefer` has a legal move


class Grouping(NamedTuple):
    """An expression that says which deck or faction `me` has, and the name of each value."""

    value: Expr
    names: dict[int, str]


class Rules(NamedTuple):
    """The whole of a checked game, which is what the compiler takes."""

    world: World
    setup: Body
    phases: tuple[Phase, ...]
    actions: tuple[Action, ...]
    holds: dict[str, tuple[Variable, Expr]]  # by pile: `it`, and the condition on it
    endings: dict[Text, Expr]
    ranks: dict[str, Expr]
    wins: Expr | None
    invariants: dict[Text, Expr]
    position: tuple[Expr, ...]  # what `repetitions` compares
    payoff: "Payoff | None"
    heuristic: Expr | None
    metrics: dict[Text, Expr]
    upkeep: Upkeep
    strategies: dict[str, Strategy]  # by folded name
    match_ups: Grouping | None = None


class Payoff(NamedTuple):
    span: Span
    low: int
    high: int
    total: int | None


ME = Variable("me", Type("player"))
MOST_KEYS = 3  # in one `per`
KEYS = tuple(Variable("key", NONE) for _ in range(MOST_KEYS))  # in a `holds`: the keys of the zone
ROW = "row"  # the name of the type that `is_row` tests for


def is_row(node: Expr) -> bool:
    """Whether a table's holder has some of the table's keys applied to it, as in `me.seen[hearts]`.

    Its value is then the holder times the table's width, plus the index at which the row begins.
    """
    return node.type.kind == "int" and node.type.name == ROW


def effects_of(*parts: Iterable[Expr | Stmt | None]) -> int:
    """All the effects of some nodes together."""
    effects = 0
    for part in parts:
        for node in part:
            effects |= node.effects if node else 0
    return effects


def apply(op: str, type: Type, span: Span, *args: Expr, effects: int = 0) -> Apply:
    assert op in OPS, op
    return Apply(type, span, effects | effects_of(args), op, args)


def do(op: str, span: Span, *args: Expr, effects: int = 0) -> Do:
    assert op in OPS, op
    return Do(span, WRITES | effects | effects_of(args), op, args)


def with_bindings(bindings: Bindings, value: Expr, span: Span) -> Expr:
    """An expression that binds the variables and then gives `value`.

    A table is not wrapped in an `Inline`, nor is a constant or a `Read` that needs no bindings,
    because the checker must still be able to recognise them.
    """
    effects = effects_of([value], (bound for _, bound in bindings))
    if isinstance(value, Table):
        holder = value.holder and with_bindings(bindings, value.holder, span)
        return replace(value, span=span, effects=effects, holder=holder)
    if not bindings and isinstance(value, Const | Constants | Read):
        return replace(value, span=span)
    return Inline(value.type, span, effects, bindings, value)


def is_subsets(node: Expr) -> bool:
    return isinstance(node, Apply) and node.op == "subsets"


def is_nested(node: Expr | Variable) -> bool:
    """Whether it is a collection of collections."""
    return node.type.kind == "list" and node.type.each.kind == "list"


def children(node: Expr | Stmt) -> list[Expr | Stmt]:
    """The nodes directly inside a node, in the order written, but not the code that it calls."""
    return _code_in(vars(node).values(), [])


def _code_in(parts: Iterable[Any], found: list[Expr | Stmt]) -> list[Expr | Stmt]:
    for part in parts:
        if isinstance(part, (Expr, Stmt)):
            found.append(part)
        elif type(part) in (tuple, Clause):
            _code_in(part, found)
    return found


def walk(*roots: Expr | Stmt | None, calls: bool = True) -> Iterator[Expr | Stmt]:
    """Yields every node under the roots, in the order written. It does not enter actions.

    With `calls`, it also goes through each function that is called, once, at the first call.
    """
    pending = [root for root in reversed(roots) if root]
    entered: set[Function] = set()
    while pending:
        yield (node := pending.pop())
        if calls and isinstance(node, (Call, Invoke)) and node.function not in entered:
            entered.add(node.function)
            pending += reversed(node.function.code)
        pending += reversed(children(node))


def rewritten(part: T, change: Callable[[Expr], Expr]) -> T:
    """Gives a copy in which `change` has been applied to each expression, the innermost first."""
    copy: Any = part
    if isinstance(part, Expr):
        inner = {name: rewritten(value, change) for name, value in vars(part).items()}
        copy = change(replace(part, **inner))
    elif isinstance(part, Clause):
        copy = part._replace(value=rewritten(part.value, change))
    elif isinstance(part, tuple) and not isinstance(part, Type | Span | Keys):
        copy = tuple(rewritten(value, change) for value in part)
    return cast(T, copy)


def statements_in(phase: Phase) -> Body:
    return (*phase.enter, *(phase.turn or ()), *phase.after_turn, *phase.exit)


def statements_of(rules: Rules) -> Body:
    bodies = (rules.setup, *map(statements_in, rules.phases), *(a.do for a in rules.actions))
    return tuple(statement for body in bodies for statement in body)


def conditions_of(action: Action) -> tuple[Expr, ...]:
    """The expressions that decide which of an action's moves are legal."""
    picks = (source for _, source in action.picks)
    return (*picks, *(condition.test for condition in (*action.when, *action.ensure)))


def may_hold(test: Expr, phase: int) -> bool:
    """Whether a condition could be true in a phase, going by constants and tests of `phase`."""
    match test:
        case Const():
            return bool(test.value)
        case Inline():
            return may_hold(test.value, phase)
        case Apply(op="and" | "or"):
            return (all if test.op == "and" else any)(may_hold(arg, phase) for arg in test.args)
        case Apply(op="==" | "!=", args=(Apply(op="phase"), Const(value=named))):
            return (named == phase) == (test.op == "==")
    return True


def by_position(node: Expr) -> bool:
    """Whether an expression names items by where they lie, as `top(deck)` does.

    The other players can then tell which items are meant, even without seeing their faces.
    """
    match node:
        case Apply(op="need" | "first", args=(inner, *_)) if not is_nested(inner):
            return by_position(inner)
        case Apply() if node.record.part:
            return True
        case Call():
            return node.function.by_position
        case Apply(op="if", args=(_, then, otherwise)):
            return by_position(then) and by_position(otherwise)
        case Use():
            return node.variable.by_position
        case Inline():
            return by_position(node.value)
    return False
