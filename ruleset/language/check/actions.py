"""Checks actions.

An action is checked when some code first offers it or asks about it, because that use gives the
types of its params. It is checked in two parts. The "when" part lists its moves, and is all that a
`can` needs unless there is an `ensure`. The "do" part makes a move.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from interpreter.decode.phrasing import phrase
from ruleset.diagnostics import unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, prices
from ruleset.language.check.context import refuse_effects
from ruleset.language.check.statements import StatementChecker
from ruleset.language.syntax.parser import Syntax, parse_definition
from ruleset.language.typed import nodes
from ruleset.language.typed.definitions import Define
from ruleset.language.typed.nodes import Action, Expr, Variable
from ruleset.language.typed.scope import Scope, read_signature
from ruleset.language.typed.size import Owner
from ruleset.language.typed.world import World
from ruleset.spec import model
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

MAX_ACTIONS = 1000
MAX_PICKS = 8
MAX_NUMBERS = 1_000_000

NESTED_PICK = (
    "a pick can choose several things only from `subsets(…)` itself; pick from that, and put any "
    "condition on the choice under `when`"
)


class Checker(StatementChecker):
    """The whole checker: expressions, statements and actions."""

    def __init__(
        self, world: World, actions: dict[Text, model.Action], collector: ErrorCollector
    ) -> None:
        super().__init__(world, collector)
        self.written: dict[str, model.Action] = {}
        self.actions: dict[str, Action] = {}
        self._params: dict[str, tuple[Span, ...]] = {}
        self._scopes: dict[Action, Scope] = {}
        self._debits: dict[Action, list[nodes.Stmt]] = defaultdict(list)
        self._attempted: set[Action] = set()  # by `check_remaining_actions`
        self._finished: set[Action] = set()
        self._open: list[tuple[Action, str]] = []  # the parts of actions that are half checked
        for signature, action in actions.items():
            if len(self.actions) == MAX_ACTIONS:
                raise signature.error(Code.LIMIT, f"a game has at most {MAX_ACTIONS:,} actions")
            with collector.attempt([signature]):
                self._declare(signature, action)

    def _declare(self, signature: Text, written: model.Action) -> None:
        name, params = read_signature(signature, "an action")
        key, world = fold(name), self.world
        if key == "skip":
            raise name.error(
                Code.NAME, "`skip` is the move that declines a `may`; choose another name"
            )
        if key in self.actions:
            raise name.duplicate(
                self.actions[key].name, f"there is already an action called `{name}`"
            )
        world.actions[key] = len(world.actions)
        self.actions[key] = Action(name, world.actions[key], written.secret)
        self.written[key], self._params[key] = written, params

    def action(self, name: Syntax, args: list[Expr], whole: bool) -> Action:
        if name.word not in self.actions:
            message = f"`{name.span.words}` is not an action"
            raise unknown_name(name.span, message, self.actions, "the actions are")
        action, params = self.actions[name.word], self._params[name.word]
        if len(args) != len(params):
            usage = Define(action.name, params, ()).usage
            raise name.span.error(Code.CALL, f"this action is offered as `{usage}`")
        if not action.params:
            action.params = tuple(map(self._param, params, args))
        return self._check(name.word, name.span, whole)

    def _param(self, name: Span, first: Expr) -> Variable:
        """Makes an action's param, whose type comes from the first argument passed for it."""
        if first.type.kind == "none" or not first.type.is_scalar:
            hint = "; the first use gives an argument its type, so give a var that has a `type`"
            raise coerce.mismatch(
                first, "one value, or a zone,", hint if first.type.is_scalar else ""
            )
        return Variable(name.words, coerce.widened(self.world, first.type))

    def check_remaining_actions(self) -> None:
        # Those with params come last, since checking another may still offer them.
        for key in sorted(self.actions, key=lambda key: bool(self._params[key])):
            action = self.actions[key]
            if (action.params or not self._params[key]) and action not in self._attempted:
                self._attempted.add(action)
                with self.attempt():
                    self._check(key, action.name.span, whole=True)

    def check_untyped_actions(self) -> None:
        """Checks the names in each action that has params, which no offer has given types."""
        for key, action in self.actions.items():
            written = self.written[key]
            parts = (written.pick, written.when, written.ensure)
            codes = (*(code for part in parts for code in part.values()), written.do)
            with self.attempt():
                for code in filter(None, codes) if action not in self._attempted else ():
                    body = parse_definition(code, self.collector)
                    define = Define(action.name, self._params[key], body)
                    self.names.check_unused(define, self.collector, map(fold, written.pick))

    def _check(self, key: str, use: Span, whole: bool) -> Action:
        action, written = self.actions[key], self.written[key]
        if action not in self._scopes:
            with self._checking(action, "when", use):
                self._scopes[action] = self._conditions(action, written)
        if (whole or written.ensure) and action not in self._finished:
            with self._checking(action, "do", use):
                self._body(action, written, self._scopes[action], self._debits[action])
                self._finished.add(action)
        return action

    @contextmanager
    def _checking(self, action: Action, part: str, use: Span) -> Iterator[None]:
        """Surrounds the check of one part of an action, and refuses a cycle of actions."""
        step = action, part
        if step in self._open:
            chain = self._open[self._open.index(step) :]
            route = " → ".join(link[0].name for link in (*chain, step))
            raise use.error(
                Code.CYCLE, f"an action cannot lead back to itself: {route}; use `while`"
            )
        self._open.append(step)
        # The action is checked once for all its uses, so the defines around this use do not count.
        outer = self.instances, self.used
        self.instances = []
        with self.unit(action, Owner("action", action.name)):
            try:
                with self.nested(use):
                    yield
            finally:
                self.instances, self.used = outer
                self._open.pop()

    def _conditions(self, action: Action, written: model.Action) -> Scope:
        """Checks `pick`, `when` and `pay`, and gives a scope with the params and picks."""
        scope = Scope.of("`pick`", has_me=True)
        for span, param in zip(self._params[fold(action.name)], action.params, strict=True):
            with self.attempt():
                scope.bind(span, param)
        for number, (name, code) in enumerate(written.pick.items()):
            picked = None
            with self.attempt([name]):
                if number >= MAX_PICKS:
                    raise name.error(Code.LIMIT, f"an action has at most {MAX_PICKS} picks")
                source = self._choices(code, scope)
                picked = Variable(str(name), source.type.each.present)
                action.picks += ((picked, source),)
            with self.attempt():
                scope.bind(name.span, picked)
        for label, code in written.when.items():
            with self.attempt():
                self.used = set()
                test = coerce.condition(self.formula(code, scope._replace(section="`when`")))
                self._require(action, test, _refusal(label, code))
        for purse, price in written.pay.items():
            with self.attempt():
                self.used = set()
                paying = scope._replace(section="`pay`")
                for due, refusal, debit in prices.payments(self, purse, price, paying):
                    self._require(action, due.test, refusal)
                    action.prices += (due,)
                    self._debits[action].append(debit)
        return scope

    def _require(self, action: Action, test: Expr, refusal: str = "") -> None:
        """Adds a condition to an action, to be tested once the picks that it uses are made."""
        needs = [n + 1 for n, (pick, _) in enumerate(action.picks) if pick in self.used]
        if test.effects & nodes.ASKS:
            needs.append(len(action.picks))
        action.when += (nodes.Condition(test, max(needs, default=0), refusal),)

    def _choices(self, code: Text, scope: Scope) -> Expr:
        """Checks the collection that a pick is chosen from."""
        source = coerce.collection(self.world, self.formula(code, scope, allow_nested=True))
        if nodes.is_nested(source) and not nodes.is_subsets(source):
            raise source.span.error(Code.CALL, NESTED_PICK)
        each = source.type.each.each if nodes.is_subsets(source) else source.type.each
        if each.kind == "none":
            raise source.span.error(Code.TYPE, "there is never anything to pick here")
        if each.kind == "int" and each.high - each.low >= MAX_NUMBERS:
            message = (
                "a number to pick needs known bounds; use `min(…, 100)`, or give the var a `range`"
            )
            raise source.span.error(Code.LIMIT, message)
        return source

    def _body(
        self, action: Action, written: model.Action, scope: Scope, debits: list[nodes.Stmt]
    ) -> None:
        """Checks `say`, `do` and `ensure`. The payments in `debits` run before the `do`."""
        if written.say:
            with self.attempt():
                action.say = self.sentence(written.say.span, scope)
        action.do = (*debits, *self.program(written.do, scope._replace(section="`do`")))
        for label, code in written.ensure.items():
            with self.attempt():
                test = self.formula(code, scope._replace(section="`ensure`"))
                rule = nodes.Condition(
                    coerce.condition(test), len(action.picks), _refusal(label, code)
                )
                action.ensure += (rule,)
        for statement in action.do if written.ensure else ():
            unsafe = nodes.DECIDES | nodes.CHANCE | nodes.ENDS_TURN
            where = "`ensure` tries each move out, so its `do`"
            self.final_check(partial(refuse_effects, statement, unsafe, where))


def _refusal(label: Text, code: Text) -> str:
    """The refusal for a condition that has a label. One without a label has no text here."""
    return "" if label == code else phrase("it breaks the rule `{label}`", label=label.span.words)
