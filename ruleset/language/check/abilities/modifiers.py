"""Checks modifiers, which are the lines of an ability that change a stat while it is active.

A modifier is written as if it changed many holders: `for unit in me.field: unit.power += 1`. It is
run the other way round, when the stat of one holder is read. So each assignment becomes a test that
it is about that holder, and a loop over the holders becomes a test that the holder is among them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ruleset.diagnostics import SpecError, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import trees
from ruleset.language.check.abilities import groups, lasting
from ruleset.language.check.abilities.groups import Script
from ruleset.language.check.context import Context, Modifying, refuse_effects
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes
from ruleset.language.typed.abilities import Group, Stat
from ruleset.language.typed.nodes import Body, Expr, Stmt, Variable
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span

Change = tuple[str, str, bool]  # a stat's name, an operator, and whether the holder is `it`
NOT_A_MODIFIER = (
    "this line of `abilities` does not say when it runs; put it under `on …:`, `before …:` or "
    "`whenever …:`, since only a change to a stat can stand alone"
)


def split(checker: Context, line: Syntax, has_it: bool) -> Iterator[tuple[str, str, bool, Syntax]]:
    """Yields each kind of change that a modifier makes, with the line cut down to that kind."""
    if line.kind == "let":
        message = "a `let` cannot stand alone in `abilities`; put it under an `if` or a `for`"
        raise line.span.error(Code.SHAPE, message)
    for change in dict.fromkeys(_changes(checker, line, has_it)):
        yield *change, _only(checker, line, change, has_it)


def _changes(checker: Context, syntax: Syntax, has_it: bool) -> Iterator[Change]:
    if syntax.kind == "assign":
        yield _change(checker, syntax, has_it)
    elif syntax.kind in ("if_chain", "for_loop"):
        lines = (line for part in syntax.parts if part.kind == "block" for line in part.parts)
        for line in lines:
            yield from _changes(checker, line, has_it)
    elif syntax.kind == "bare" and syntax.parts[0].kind == "BROKEN":
        raise SpecError([])  # The line could not be parsed, and that has been reported.
    elif syntax.kind != "let":
        raise syntax.span.error(Code.SHAPE, NOT_A_MODIFIER)


def _change(checker: Context, assignment: Syntax, has_it: bool) -> Change:
    target, operator, _, *until = assignment.parts
    target = target.parts[0] if target.kind == "index" else target
    if until:
        message = "a modifier lasts while it is active; `until` goes in a trigger or an action"
        raise until[0].span.error(Code.SHAPE, message)
    if target.kind != "attribute":
        raise assignment.span.error(Code.SHAPE, NOT_A_MODIFIER)
    holder, name = target.parts
    if name.word not in (stats := [fold(stat.name) for stat in checker.abilities.stats]):
        hint = "put this line under `on …:`, or declare it under `stats`"
        raise unknown_name(name.span, f"`{name.span.words}` is not a stat", stats, otherwise=hint)
    return name.word, lasting.layer_of(operator.word), has_it and holder.word == "it"


def _only(checker: Context, syntax: Syntax, change: Change, has_it: bool) -> Syntax:
    if syntax.kind == "block":
        lines = [
            s for s in syntax.parts if s.kind == "let" or change in _changes(checker, s, has_it)
        ]
        return syntax._replace(parts=tuple(_only(checker, s, change, has_it) for s in lines))
    if syntax.kind in ("if_chain", "for_loop"):
        return syntax._replace(parts=tuple(_only(checker, p, change, has_it) for p in syntax.parts))
    return syntax


def apply_all(
    checker: Context, stat: Stat, operator: str, result: Variable, args: Sequence[Expr]
) -> list[Stmt]:
    """Makes the statements that apply a stat's modifiers of one operator to `result`.

    `args` are the stat's holder and, for a table, the index of the key.
    """
    span = stat.name.span

    def run(group: Group) -> Stmt:
        params = [Variable("", result.type, True), *(Variable("", arg.type) for arg in args)]
        unchanged = trees.use(params[0], span)
        dispatcher = groups.value_dispatcher(
            checker, group, params, unchanged, result.type, lambda script: _script(script, stat)
        )

        def visit(holder: Expr) -> list[Stmt]:
            me = groups.controller(group.source, holder)
            value = trees.call(dispatcher, span, holder, trees.use(result, span), *args, me=me)
            has_one = groups.has_script(checker, group, holder)
            return [trees.when(has_one, [trees.assign(result, value)])]

        return groups.for_each_holder(checker, group, args, span, visit)

    found = checker.abilities.groups("modifier", (fold(stat.name), operator))
    return [run(g) for g in found if g.purpose.own is None or g.source is stat.source]


def _script(script: Script, stat: Stat) -> Expr:
    checker, (result, *target), statements = script.checker, script.params, list[Stmt]()
    checker.modifying = Modifying(stat, result, tuple(target))
    try:
        for ability in script.abilities:
            span, body = ability.syntax.span, checker.block(ability.body, script.scope(ability))
            is_active = trees.every(script.is_active(ability), span)
            parts: list[Expr | Stmt] = [is_active, *body]
            for node in parts:
                refuse_effects(node, nodes.DECIDES | nodes.CHANCE, "a modifier")
                refuse_can(node)
            if script.group.purpose.own is None:
                script.note_if_hidden(ability, span, None)
            statements.append(trees.when(is_active, _inverted(body, target[0])))
    finally:
        checker.modifying = None
    checker.modifiers += statements
    return trees.computed(result, statements, script.abilities[0].syntax.span)


def refuse_can(node: Expr | Stmt) -> None:
    if node.effects & nodes.ASKS:
        message = "a stat cannot depend on `can`, since what a player can do may depend on stats"
        raise node.span.error(Code.EFFECT, message)


def assignment(checker: Context, span: Span, target: nodes.StatValue, op: str, value: Expr) -> Stmt:
    """Checks an assignment in a modifier. It changes the value that is being worked out."""
    assert checker.modifying
    stat, result, wanted = checker.modifying
    value = lasting.operand(checker, target, op, value)
    if target.stat != stat.index:
        return trees.block(span, ())  # It is a stat of the same name that other holders have.
    pairs = zip(target.args, trees.uses(wanted, span), strict=True)
    is_wanted = trees.every((trees.test("==", *pair) for pair in pairs), span)
    changed = lasting.combined(op, trees.use(result, span), value)
    return nodes.Modify(
        span, changed.effects, ((is_wanted, (trees.assign(result, changed),)),), (), target.args[0]
    )


def _inverted(body: Body, target: Variable) -> Body:
    """Turns each loop whose entries are the holders to change into a test of the one holder."""
    return tuple(_invert(statement, target) for statement in body)


def _invert(node: Stmt, target: Variable) -> Stmt:
    if isinstance(node, nodes.If):
        arms = tuple((test, _inverted(body, target)) for test, body in node.arms)
        return replace(node, arms=arms, otherwise=_inverted(node.otherwise, target))
    if not isinstance(node, nodes.For):
        return node
    node = replace(node, body=_inverted(node.body, target))
    changes = [part for part in nodes.walk(node, calls=False) if isinstance(part, nodes.Modify)]
    if not changes or any(
        getattr(c.holder, "variable", None) is not node.variable for c in changes
    ):
        return node
    source, tests, holder = node.source, list[Expr](), trees.use(target, node.span)
    if isinstance(source, nodes.Comprehension) and source.clauses[0].variable is node.variable:
        source, *tests = (clause.value for clause in source.clauses)
    is_among = trees.every([trees.test("in", holder, source), *tests], node.span)
    inner = trees.when(is_among, node.body)
    return nodes.Run(node.span, node.effects, ((node.variable, holder),), (inner,))
