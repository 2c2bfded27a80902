"""Makes the function that settles a game, and the calls to it in the phases.

To settle is to run the first standing check that holds, or else the first trigger in the queue, and
to go on until there is neither.
"""

from ruleset.language.check import coerce, trees
from ruleset.language.check.abilities import triggers
from ruleset.language.check.abilities.standing import Checks
from ruleset.language.check.context import Context
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Body, Function, Stmt, Variable, apply
from ruleset.language.typed.scope import Scope, Settles
from ruleset.language.typed.size import Owner
from ruleset.spec.text.source import Span, Text

# The abilities are checked after the code that settles, so that code must allow for any of these.
ANY_EFFECT = nodes.WRITES | nodes.CHANCE | nodes.DECIDES


def declare(checker: Context, title: Text) -> None:
    """Makes the two functions, with no code yet, if the game has anything to settle."""
    if checker.abilities.must_settle:
        name = title.renamed("settle")
        needed = Function(name, "engine", (), False, types.BOOL)
        checker.settlers = Function(name, "engine", (), False, limit="settling"), needed


def settle(checker: Context, span: Span) -> Body:
    if checker.settlers is None:
        return ()
    function, needed = checker.settlers
    return (nodes.Settle(span, ANY_EFFECT, function, (), None, trees.call(needed, span)),)


def after(checker: Context, statement: Stmt, scope: Scope) -> Body:
    """Settles after a line of a phase, unless it changes nothing or settles inside itself."""
    is_local = isinstance(statement, nodes.Assign) and isinstance(statement.target, nodes.Use)
    if is_local or isinstance(statement, nodes.If | nodes.While | nodes.Let | nodes.Settle):
        return ()
    is_due = scope.settles is Settles.EACH_LINE and statement.effects & nodes.WRITES
    return settle(checker, statement.span) if is_due else ()


def around(checker: Context, decision: nodes.Decide, scope: Scope) -> nodes.Decide:
    """Settles after a decision of a phase, and before it if the lines so far have not."""
    if scope.settles is not Settles.NEVER:
        decision.after = settle(checker, decision.span)
    if scope.settles is Settles.AT_DECISIONS:
        decision.before = settle(checker, decision.span)
    return decision


def finish(checker: Context) -> None:
    """Checks the standing checks and the triggers' statements, and fills in both functions."""
    if checker.settlers is None:
        return
    function, needed = checker.settlers
    span = function.name.span
    with checker.unit(function, Owner("", None)):
        checker.has_forward_calls = True
        checks = [Checks(checker, group, span) for group in checker.abilities.groups("standing")]
        checker.enqueue(lambda: _add_routes(checker, function, checks, []))
    is_waiting = apply("is_waiting", types.BOOL, span)
    is_due = [trees.test("there", check.first_holder()) for check in checks]
    trees.give(needed, apply("or", types.BOOL, span, is_waiting, *is_due))


def _add_routes(
    checker: Context, function: Function, checks: list[Checks], arms: list[list[Stmt]]
) -> None:
    """Checks the triggers that can be queued. They can raise new events, and so add to those."""
    span = function.name.span
    if fresh := triggers.routes(checker)[len(arms) :]:
        arms += (triggers.run_first(checker, route, span) for route in fresh)
    checker.check_remaining_actions()
    if fresh or checker.has_queued_checks:
        checker.enqueue(lambda: _add_routes(checker, function, checks, arms))
        return
    route = triggers.waiting([types.COUNTER], 0, span)
    cases = tuple(
        (trees.test("==", route, coerce.number(n, span)), tuple(arm)) for n, arm in enumerate(arms)
    )
    run_first = [nodes.If(span, nodes.effects_of(*arms), cases, ())] if cases else []
    done = (nodes.Do(span, 0, "break", ()),)
    step: Body = (trees.when(apply("is_waiting", types.BOOL, span), run_first, done),)
    for check in reversed(checks):
        first = check.first_holder()
        holder = Variable("", first.type)
        found = trees.use(holder, span)
        run = trees.when(trees.test("there", found), [check.run(found)], step)
        step = trees.let(holder, first), run
    loop = nodes.While(span, nodes.effects_of(step), coerce.truth(True, span), step, True)
    trees.fill(function, [nodes.do("begin_chain", span), loop])
