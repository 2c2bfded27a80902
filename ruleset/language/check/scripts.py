"""Code beside an item or a cell: an effect, for `run`, or a formula, which reads as an attr.

Each use writes out the code of every item that has some, and chooses among them in play.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, members, operators
from ruleset.language.syntax.parser import Syntax, parse_definition
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Const, Expr, Read, Stmt, Use, Variable, apply, effects_of
from ruleset.language.typed.scope import Define, Scope, Script
from ruleset.language.typed.world import Scripts
from ruleset.spec.text.names import NAME, fold
from ruleset.spec.text.source import Text

if TYPE_CHECKING:
    from ruleset.language.check.expressions import ExpressionChecker
    from ruleset.language.check.statements import StatementChecker


def add(
    checker: ExpressionChecker, scripts: Scripts, name: Text, code: Text, each: dict[str, Const]
) -> int:
    """Gives the code's number. Items whose code is alike share it."""
    words = {fold(word) for word in NAME.findall(code)}
    given = {key: value for key, value in each.items() if key in words}
    alike = str(code), tuple((key, value.value) for key, value in given.items())
    if alike not in scripts.numbers:
        define = Define(name, (), parse_definition(code, checker.collector))
        if scripts.kind == "formula" and not define.has_value:
            raise code.error(Code.TYPE, "a formula gives a value; declare this attr as an `effect`")
        scripts.numbers[alike] = len(scripts.codes)
        scripts.codes.append(Script(define, given))
    return scripts.numbers[alike]


def value(checker: ExpressionChecker, node: Expr, scope: Scope) -> Expr:
    """What an attr gives. For an effect, that is whether there is one."""
    if not (isinstance(node, Read) and (scripts := node.field.scripts)):
        return node
    if scripts.kind == "effect":
        return apply("there", types.BOOL, node.span, node)
    bindings, number = _pinned(node)
    checker.scripted.add(node.field)
    values = []
    for script in scripts.codes:
        with checker.inside(script.define, node.span):
            lets, last = checker.value_of(script.define, _scope(script, bindings[0][0], scope))
        values.append(nodes.with_bindings(lets, coerce.plain(checker.world, last), last.span))
    if any(value.type.kind == "list" for value in values):
        values = [coerce.collection(checker.world, value) for value in values]
    type = operators.common_type(values) if values else types.NONE
    if type.kind == "map":
        raise coerce.mismatch(values[0], "a value or a collection")
    absent: Expr = coerce.nothing(node.span)
    if type.kind == "list":
        absent = coerce.constants(type.each, (), node.span)
    elif type.kind == "bool":
        absent = coerce.truth(False, node.span)
    elif number.type.optional:
        type = type.or_none
    chosen = apply("cases", type, node.span, number, absent, *values)
    return nodes.with_bindings(bindings, chosen, node.span)


def run(checker: StatementChecker, syntax: Syntax, scope: Scope) -> Stmt:
    span, (written,) = syntax.span, syntax.parts
    node = None
    if written.kind == "attribute":
        holder = checker.expression_without_decision(written.parts[0], scope)
        node = members.attribute(checker.world, holder, written.parts[1], written.span)
    if not (isinstance(node, Read) and node.field.scripts and node.field.scripts.kind == "effect"):
        message = "`run` takes an effect of an item or a cell, as in `run card.effect`"
        raise written.span.error(Code.TYPE, message)
    checker.runs += 1
    checker.scripted.add(node.field)
    if checker.nesting == checker.most_nesting:
        return nodes.do("too_deep", span, node)
    bindings, number = _pinned(node)
    arms = []
    # The nesting limit ends any recursion, so an effect may use the defines that lead to it.
    outer, checker.expansions = checker.expansions, []
    checker.nesting += 1
    try:
        for index, script in enumerate(node.field.scripts.codes):
            name = script.define.name.span
            test = apply("==", types.BOOL, name, number, coerce.number(index, name))
            body = checker.block(script.define.body, _scope(script, bindings[0][0], scope))
            arms.append((test, body))
    finally:
        checker.expansions = outer
        checker.nesting -= 1
    effects = effects_of([node], *(body for _, body in arms))
    return nodes.Run(
        span, effects, bindings, (nodes.Cases(span, effects, tuple(arms), (), number),)
    )


def _pinned(node: Read) -> tuple[nodes.Bindings, Read]:
    """Binds `it`, and reads the number of its code."""
    assert node.holder
    it = Variable("it", node.holder.type)
    use = Use(it.type, node.holder.span, 0, it)
    return ((it, node.holder),), Read(node.type, node.span, 0, node.field, use)


def _scope(script: Script, it: Variable, use: Scope) -> Scope:
    scope = Scope.of(use.section, use.has_me)
    scope.locals.update(script.given, it=it)
    return scope
