"""The state of a check, and the operations through which its parts call one another.

Expressions hold decisions, decisions offer actions, and actions hold statements and expressions. So
the parts of the checker need each other. To avoid a cycle of imports, each part takes a `Context`,
which declares the shared operations. `actions.Checker` is the subclass that has them all.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from interpreter.ir import LARGEST
from ruleset.diagnostics.codes import Code
from ruleset.language.analysis.effects import propagate_effects
from ruleset.language.check.lookup import Names
from ruleset.language.syntax.parser import Syntax, parse_expression
from ruleset.language.typed import nodes
from ruleset.language.typed.abilities import Abilities, Group, Stat
from ruleset.language.typed.definitions import Define
from ruleset.language.typed.nodes import Action, Body, Expr, Function
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.size import Owner, too_large
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Field, World
from ruleset.spec.parse.error_collector import ErrorCollector, Halt
from ruleset.spec.text.source import Span, Text

MAX_NESTING = 120
MAX_NODES = 50_000
NODES_PER_SCRIPT = 100  # Each effect or formula adds this to the limit, so that cards can be many.

STRAY_DECISION = "a decision cannot stand here; keep it first under a new name: `let x = choose …`"
EFFECTS = {
    nodes.DECIDES: "ask for a decision",
    nodes.CHANCE: "use chance",
    nodes.ENDS_TURN: "end the turn",
}


def refuse_effects(node: Expr | nodes.Stmt, effects: int, where: str) -> None:
    """Raises an error if the node has any of these effects. `where` is the message's subject."""
    for effect, doing in EFFECTS.items():
        if node.effects & effects & effect:
            raise node.span.error(Code.EFFECT, f"{where} cannot {doing}, and this does")


class Instance(NamedTuple):
    """A define whose body is being checked. `arguments` has the signature of each argument."""

    define: Define
    arguments: tuple[Hashable, ...]


class Stage(NamedTuple):
    """How far the stats have been worked out, for the code that is being checked."""

    modified: int = LARGEST  # the stats before this index are read with their modifiers
    declared: int = LARGEST  # the stats from this index on cannot be read at all


class Getter(NamedTuple):
    """The function that works out a stat, and the expression that it starts from."""

    function: Function
    base: Expr


class Modifying(NamedTuple):
    """The stat whose modifier is being checked, its value so far, and whose stat is being read."""

    stat: Stat
    result: nodes.Variable
    target: tuple[nodes.Variable, ...]


class Context(ABC):
    def __init__(self, world: World, collector: ErrorCollector) -> None:
        self.world = world
        self.collector = collector
        self.names = Names(world)
        self.defines = self.names.defines
        self.used_defines: set[str] = set()  # the defines that are used
        self.used_scripts: set[Field] = set()  # the effects and formulas that are used
        self.used: set[nodes.Variable] = set()  # the variables that the current condition uses
        self._types: dict[tuple[str, int, int, int], Type] = {}  # by place; see `type_at`
        self.functions: dict[Hashable, Function] = {}  # by signature
        self.first_uses: dict[Field, Span] = {}  # where each effect or formula got its param types
        self.recursed: set[Function] = set()  # the recursive functions that have been called again
        self.instances: list[Instance] = []  # the defines being checked, the innermost last
        self.inlined: Counter[Text] = Counter()  # by define: the nodes in all its inlined copies
        self.room = MAX_NODES  # how many more nodes may be made
        self.spent: Counter[Owner] = Counter()  # how many nodes each owner has made
        self.owner = Owner("", None)  # the define, action or card that is being checked
        self.size = 0  # how many nodes the current function has so far
        self.depth = 0  # how many nodes enclose the one that is being checked
        self.deepest = 0  # the greatest depth in the current function or action
        # These are the state of the package `abilities`.
        self.abilities = Abilities()
        self.stage = Stage()
        self.modifying: Modifying | None = None
        self.getters: dict[tuple[Stat, int], Getter] = {}  # by stat and by `Stage.modified`
        self.script_numbers: dict[Group, Field] = {}
        self.searches: dict[Field, nodes.Search] = {}
        self.trigger_tests: dict[Group, Function] = {}  # in the order of their numbers in the queue
        self.hidden_abilities: list[nodes.HiddenAbility] = []
        self.modifiers: list[nodes.Stmt] = []
        self.replacement_count = 0
        self.settlers: tuple[Function, Function] | None = None  # to settle, and to test if need be
        # The rest is the state of `unit`, which explains it.
        self.has_forward_calls = False
        self._open_units = 0
        self._units: list[Function | Action] = []
        self._queue: list[Callable[[], None]] = []
        self._final_checks: list[Callable[[], None]] = []

    @abstractmethod
    def expression(
        self, syntax: Syntax, scope: Scope, like: Type | None = None, allow_nested: bool = False
    ) -> Expr:
        """Checks an expression.

        `like` is the type of the value that it is compared with or assigned to. That decides
        whether a name means an action or a phase, or something else with the same name.
        `allow_nested` lets the expression be a collection of collections.
        """

    @abstractmethod
    def block(self, statements: tuple[Syntax, ...], scope: Scope) -> Body:
        """Checks statements. One that has an error is reported and left out."""

    @abstractmethod
    def program(self, code: Text | None, scope: Scope) -> Body:
        """Parses and checks a section's statements. There are none if `code` is None."""

    @abstractmethod
    def sentence(self, span: Span, scope: Scope) -> nodes.Say:
        """Checks the text of a `say`, with the expressions in its braces."""

    @abstractmethod
    def let(self, syntax: Syntax, scope: Scope, assignable: bool = False) -> nodes.Let:
        """Checks a `let`, and binds its name in `scope`."""

    @abstractmethod
    def action(self, name: Syntax, args: list[Expr], whole: bool) -> Action:
        """Checks the named action, if that has not been done, and returns it.

        Without `whole`, it checks only the parts that are needed to list the action's moves.
        """

    @abstractmethod
    def check_remaining_actions(self) -> None:
        """Checks the actions that no code has offered, except those whose params have no types."""

    def expression_without_decision(
        self, syntax: Syntax, scope: Scope, like: Type | None = None, allow_nested: bool = False
    ) -> Expr:
        node = self.expression(syntax, scope, like, allow_nested)
        if node.effects & nodes.DECIDES:
            raise syntax.span.error(Code.EFFECT, STRAY_DECISION)
        return node

    def formula(
        self, code: Text | Span, scope: Scope, like: Type | None = None, allow_nested: bool = False
    ) -> Expr:
        """Checks an expression that may change nothing, not even the random generator."""
        span = code.span if isinstance(code, Text) else code
        node = self.expression(parse_expression(span), scope, like, allow_nested)
        refuse_effects(node, nodes.DECIDES | nodes.CHANCE, scope.section)
        return node

    def record_type(self, span: Span, type: Type) -> None:
        self._types[span.text.source.name, span.text.start, span.start, span.end] = type

    def type_at(self, span: Span) -> Type | None:
        """The type of the expression at exactly this span. In a define, it is the latest use's."""
        return self._types.get((span.text.source.name, span.text.start, span.start, span.end))

    def type_of_name(self, name: Span) -> Type | None:
        """The type of the shortest expression that ends with this name, or that calls it."""
        text, is_called = name.text, name.text[name.end : name.end + 1] == "("
        found = [
            (end - start, type)
            for (file, place, start, end), type in self._types.items()
            if (file, place) == (text.source.name, text.start)
            and (start == name.start if is_called else start <= name.start and end == name.end)
        ]
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def attempt(self, lost: Iterable[str] = ()) -> AbstractContextManager[None]:
        """Records an error in its block and goes on. `lost` has the names that it declares."""
        return self.collector.attempt(lost)

    def restart(self, collector: ErrorCollector) -> None:
        """Begins another stage of the check, with a fresh allowance of nodes."""
        if self.collector.errors:
            # A function with an error has lost a statement, so its next use must check it again.
            self.functions.clear()
        self.collector, self.spent = collector, Counter()
        self.room = MAX_NODES + NODES_PER_SCRIPT * self.world.script_count

    def spend(self, count: int, span: Span) -> None:
        """Counts nodes toward the limit on the size of the rules."""
        self.room -= count
        self.size += count
        self.spent[self.owner] += count
        if self.room < 0:
            raise Halt([too_large(self.spent, span)])

    @contextmanager
    def nested(self, span: Span) -> Iterator[None]:
        """Surrounds the check of one node, and counts it toward the limits on size and depth."""
        self.spend(1, span)
        self.reach(1, span)
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    def reach(self, levels: int, span: Span) -> None:
        """Records that the code goes `levels` deeper than here, and refuses it if too deep."""
        if self.depth + levels > MAX_NESTING:
            message = f"with the defines and actions that lead here, this is over {MAX_NESTING}"
            raise span.error(Code.LIMIT, f"{message} levels deep")
        self.deepest = max(self.deepest, self.depth + levels)

    @contextmanager
    def unit(self, unit: Function | Action, owner: Owner) -> Iterator[None]:
        """Surrounds the check of a function's or an action's code.

        The code may call a function that has not been checked yet, because the function is
        recursive or is waiting in the queue. Such a call's effects are unknown. So when the
        outermost unit ends, the queue is emptied, the effects are passed on to every caller, and
        only then are the `final_check`s made.
        """
        outer = self.owner, self.size, self.deepest
        self.owner, self.size, self.deepest = owner, 0, self.depth
        self._open_units += 1
        try:
            yield
            unit.depth = self.deepest - self.depth
            if isinstance(unit, Function):
                unit.size = self.size
            self._units.append(unit)
            if self._open_units == 1:
                self._finish_units()
        finally:
            self._open_units -= 1
            self.owner, self.size, self.deepest = outer

    def enqueue(self, check: Callable[[], None]) -> None:
        """Puts off a check until no define or action is half checked. Call it inside a unit."""
        self.has_forward_calls = True
        self._queue.append(check)

    @property
    def has_queued_checks(self) -> bool:
        return bool(self._queue)

    def final_check(self, check: Callable[[], None]) -> None:
        """Runs a check as soon as the effects of all the code so far are known."""
        if self._open_units:
            self._final_checks.append(check)
        else:
            check()

    def _finish_units(self) -> None:
        instances, self.instances = self.instances, []
        try:
            while self._queue:
                with self.attempt():
                    self._queue.pop(0)()
        finally:
            self.instances = instances
        if self.has_forward_calls:
            propagate_effects(self._units)
        checks = self._final_checks
        self.has_forward_calls, self._units, self._final_checks = False, [], []
        for check in checks:
            with self.attempt():
                check()
