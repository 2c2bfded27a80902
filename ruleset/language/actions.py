"""Checks actions. Each is checked when first needed, since one may offer or ask about another."""

from collections.abc import Iterator
from contextlib import contextmanager

from ruleset.diagnostics import suggestion
from ruleset.language import coerce, tree
from ruleset.language.expressions import refuse_effects
from ruleset.language.parser import Syntax
from ruleset.language.scope import Scope
from ruleset.language.statements import StatementChecker
from ruleset.language.tree import Action, Expr, Variable
from ruleset.language.world import World
from ruleset.spec import model
from ruleset.spec.damage import Damage
from ruleset.spec.names import fold
from ruleset.spec.text import Span, Text

MAX_ACTIONS = 1000
MAX_PICKS = 8
MAX_NUMBERS = 1_000_000


class Checker(StatementChecker):
    def __init__(self, world: World, actions: dict[Text, model.Action], damage: Damage) -> None:
        super().__init__(world, damage)
        self.written = {fold(name): action for name, action in actions.items()}
        self.actions: dict[str, Action] = {}
        self._scopes: dict[Action, Scope] = {}
        self._finished: set[Action] = set()
        self._open: list[tuple[Action, str]] = []
        for name, action in actions.items():
            if len(self.actions) == MAX_ACTIONS:
                raise name.error("limit", f"a game has at most {MAX_ACTIONS:,} actions")
            if fold(name) == "skip":
                message = "`skip` is the move that declines a `may`; choose another name"
                damage.add(name.diagnostic("name", message), [name])
                continue
            world.actions[fold(name)] = len(world.actions)
            self.actions[fold(name)] = Action(name, world.actions[fold(name)], action.secret)

    def action(self, name: Syntax, whole: bool) -> Action:
        if name.word not in self.actions:
            hint = suggestion(name.word, self.actions, "the actions are")
            raise name.span.error("unknown-name", f"`{name.span.words}` is not an action{hint}")
        return self.check_action(name.word, name.span, whole)

    def check_action(self, key: str, use: Span, whole: bool) -> Action:
        action, written = self.actions[key], self.written[key]
        if action not in self._scopes:
            with self._checking(action, "when", use):
                self._scopes[action] = self._conditions(action, written)
        if (whole or written.ensure) and action not in self._finished:
            with self._checking(action, "do", use):
                self._effects(action, written, self._scopes[action])
            self._finished.add(action)
        return action

    @contextmanager
    def _checking(self, action: Action, part: str, use: Span) -> Iterator[None]:
        if (action, part) in self._open:
            chain = self._open[self._open.index((action, part)) :]
            route = " → ".join(step.name for step in (*(a for a, _ in chain), action))
            raise use.error("cycle", f"an action cannot lead back to itself: {route}; use `while`")
        self._open.append((action, part))
        # The action is checked once for all its uses, so the defines around this use do not count.
        outer = self.expansions, self.used
        self.expansions = []
        try:
            with self.nested(use):
                yield
        finally:
            self.expansions, self.used = outer
            self._open.pop()

    def _conditions(self, action: Action, written: model.Action) -> Scope:
        scope = Scope.of("`pick`", has_me=True)
        for number, (name, code) in enumerate(written.pick.items()):
            picked = None
            with self.attempt():
                if number >= MAX_PICKS:
                    raise name.error("limit", f"an action has at most {MAX_PICKS} picks")
                source = self._choices(code, scope)
                picked = Variable(str(name), source.type.each.present)
                action.picks += ((picked, source),)
            with self.attempt():
                scope.bind(name.span, picked)
        for code in written.when:
            with self.attempt():
                self.used = set()
                test = coerce.condition(self.formula(code, scope._replace(section="`when`")))
                needs = [n + 1 for n, (pick, _) in enumerate(action.picks) if pick in self.used]
                if test.effects & tree.ASKS:
                    needs.append(len(action.picks))
                action.when += (tree.Condition(test, max(needs, default=0)),)
        return scope

    def _choices(self, code: Text, scope: Scope) -> Expr:
        source = coerce.collection(self.world, self.formula(code, scope))
        each = source.type.each
        if each.kind == "none":
            raise source.span.error("type", "there is never anything to pick here")
        if each.kind == "int" and each.high - each.low >= MAX_NUMBERS:
            message = (
                "a number to pick needs known bounds; use `min(…, 100)`, or give the var a `range`"
            )
            raise source.span.error("limit", message)
        return source

    def _effects(self, action: Action, written: model.Action, scope: Scope) -> None:
        if written.say:
            with self.attempt():
                action.say = self.sentence(written.say.span, scope)
        room = self.room
        action.do = self.program(written.do, scope._replace(section="`do`"))
        if tree.effects_of(action.do) & tree.DECIDES:
            action.size = room - self.room
        for code in written.ensure:
            with self.attempt():
                test = self.formula(code, scope._replace(section="`ensure`"))
                action.ensure += (coerce.condition(test),)
        for statement in action.do if written.ensure else ():
            with self.attempt():
                unsafe = tree.DECIDES | tree.CHANCE | tree.ENDS_TURN
                refuse_effects(statement, unsafe, "`ensure` tries each move out, so its `do`")
