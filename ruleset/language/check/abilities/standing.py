"""Checks standing checks, which are written `whenever …:` and run while their condition holds."""

from ruleset.language.check import coerce, trees
from ruleset.language.check.abilities import groups
from ruleset.language.check.abilities.groups import Script
from ruleset.language.check.context import Context, refuse_effects
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes, types
from ruleset.language.typed.abilities import Ability, Group
from ruleset.language.typed.nodes import Expr, Stmt, Variable, apply
from ruleset.spec.text.source import Span


class Checks:
    """The standing checks of one source."""

    def __init__(self, checker: Context, group: Group, span: Span) -> None:
        self._checker, self._group, self._span = checker, group, span
        none = coerce.number(0, span)
        self._test = groups.value_dispatcher(checker, group, [], none, types.COUNTER, _first)
        self._body = groups.statement_dispatcher(
            checker, group, [Variable("", types.COUNTER)], _body
        )

    def first_holder(self) -> Expr:
        """The first holder that has a check whose condition holds, or `none`."""
        span, holder = self._span, Variable("", self._group.source.type)
        holders = groups.holders(self._checker, self._group, span)
        fires = trees.test("!=", self._which(trees.use(holder, span)), coerce.number(0, span))
        clauses = nodes.Clause(holder, holders), nodes.Clause(None, fires)
        found = nodes.Comprehension(holders.type, span, 0, trees.use(holder, span), clauses, None)
        return apply("first", holder.type.or_none, span, found)

    def run(self, holder: Expr) -> Stmt:
        me = groups.controller(self._group.source, holder)
        return trees.invoke(self._body, self._span, holder, self._which(holder), me=me)

    def _which(self, holder: Expr) -> Expr:
        me = groups.controller(self._group.source, holder)
        return trees.call(self._test, self._span, holder, me=me)


def _matches(script: Script, ability: Ability) -> Expr | None:
    """For a check with a `for`, the collection of the entries of which its condition is true."""
    condition, *clauses, _ = ability.syntax.parts
    if not clauses:
        return None
    span = groups.heading(ability)
    parts = clauses[0].parts[0], *clauses, Syntax("filter", condition.span, (condition,))
    found = script.checker.expression(Syntax("comprehension", span, parts), script.scope(ability))
    refuse_effects(found, nodes.DECIDES | nodes.CHANCE, "an ability's condition")
    return found


def _first(script: Script) -> Expr:
    """The number of the holder's first check that holds, counting from 1, or else 0."""
    result: Expr = coerce.number(0, groups.heading(script.abilities[0]))
    for number, ability in reversed(list(enumerate(script.abilities, 1))):
        span = groups.heading(ability)
        if matches := _matches(script, ability):
            holds = trees.test("not", trees.test("empty", matches))
        else:
            holds = script.condition(ability.syntax.parts[0], script.scope(ability))
        test = trees.every([*script.is_active(ability), holds], span)
        result = trees.either(test, coerce.number(number, span), result, types.COUNTER)
    return result


def _body(script: Script) -> list[Stmt]:
    statements = []
    body: nodes.Body
    for number, ability in enumerate(script.abilities, 1):
        span, scope = groups.heading(ability), script.scope(ability)
        if matches := _matches(script, ability):
            name = ability.syntax.parts[1].parts[0]
            scope.bind(name.span, entry := Variable(name.word, matches.type.each))
            note, *lines = script.body(ability, scope)
            # The loop counts as a write, so its entries are all found before the first is run.
            effects = nodes.WRITES | nodes.effects_of(lines)
            body = note, nodes.For(span, effects, entry, matches, tuple(lines))
        else:
            body = script.body(ability, scope)
        is_this = trees.test("==", trees.use(script.params[0], span), coerce.number(number, span))
        statements.append(trees.when(is_this, body))
    return statements
