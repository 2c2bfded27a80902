"""Checks replacements, which run before an event and may change its arguments or prevent it.

A function gives at most one value. So a script hands back all the arguments, and whether it has
prevented the event, through work space that its caller reads at once.
"""

from collections.abc import Callable, Iterator, Sequence

from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, trees
from ruleset.language.check.abilities import groups
from ruleset.language.check.abilities.groups import Script
from ruleset.language.check.context import Context
from ruleset.language.typed import nodes, types
from ruleset.language.typed.abilities import Event, Group
from ruleset.language.typed.nodes import Expr, Stmt, Variable, apply
from ruleset.language.typed.scope import Scope
from ruleset.spec.text.source import Span


def prevent(span: Span, scope: Scope) -> Stmt:
    if scope.prevented is None:
        raise span.error(Code.EFFECT, "`prevent` goes only in the lines under a `before`")
    return trees.assign(scope.prevented, coerce.truth(True, span))


def run_all(
    checker: Context,
    event: Event,
    args: Sequence[Variable],
    happens: Variable,
    still_holds: Callable[[Sequence[Variable]], Expr],
) -> Iterator[Stmt]:
    """Makes the statements that run an event's replacements, and update `args` and `happens`.

    `still_holds` makes the test of the event's `when`, given the arguments.
    """
    span = event.name.span

    def run(group: Group) -> Stmt:
        params = [Variable(arg.name, arg.type, assignable=True) for arg in args]
        dispatcher = groups.statement_dispatcher(
            checker, group, params, lambda script: _script(script, still_holds)
        )

        def visit(holder: Expr) -> list[Stmt]:
            me = groups.controller(group.source, holder)
            invoke = trees.invoke(dispatcher, span, holder, *trees.uses(args, span), me=me)
            results = [
                trees.assign(one, apply("handed_back", one.type, span, coerce.number(n, span)))
                for n, one in enumerate((happens, *args))
            ]
            tests = trees.use(happens, span), groups.has_script(checker, group, holder)
            return [trees.when(trees.every(tests, span), [invoke, *results])]

        return groups.for_each_holder(checker, group, trees.uses(args, span), span, visit, True)

    return map(run, checker.abilities.groups("replacement", event))


def _script(script: Script, still_holds: Callable[[Sequence[Variable]], Expr]) -> list[Stmt]:
    span, prevented = groups.heading(script.abilities[0]), Variable("", types.BOOL, True)

    def happens() -> Expr:
        return trees.every(
            [trees.test("not", trees.use(prevented, span)), still_holds(script.params)], span
        )

    statements = [trees.let(prevented, coerce.truth(False, span))]
    for ability in script.abilities:
        script.checker.replacement_count += 1
        at = groups.heading(ability)
        key = coerce.number(script.checker.replacement_count, at), trees.use(script.it, at)
        # A replacement does not apply to the events that it raises itself, so it cannot loop.
        is_idle = trees.test("not", trees.test("is_replacing", *key))
        test = trees.every([happens(), script.applies(ability, script.params), is_idle], at)
        scope = script.bind(ability, script.params)[0]._replace(prevented=prevented)
        body = script.body(ability, scope)
        begin, end = nodes.do("begin_replacing", at, *key), nodes.do("end_replacing", at)
        statements.append(trees.when(test, [begin, *body, end]))
    return [*statements, nodes.do("hand_back", span, happens(), *trees.uses(script.params, span))]
