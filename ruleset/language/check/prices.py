"""Checks an action's `pay`: each entry is a condition, and a statement that takes the price."""

from collections.abc import Iterator

from interpreter.decode.phrasing import phrase
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, operators, tables
from ruleset.language.check.statements import StatementChecker
from ruleset.language.typed import nodes, types
from ruleset.language.typed.nodes import Expr, Price, Stmt, Table
from ruleset.language.typed.scope import Scope
from ruleset.spec.model.fields import read_code
from ruleset.spec.parse.yaml_tree import Mapping, Tree
from ruleset.spec.text.source import Text


def payments(
    checker: StatementChecker, written: Text, price: Tree, scope: Scope
) -> Iterator[tuple[Price, str, Stmt]]:
    """Checks one entry of `pay`, where `written` is the var that pays.

    For each amount, it yields the price, the refusal to show if the player cannot afford it,
    and the statement that subtracts it.
    """
    world, purse = checker.world, checker.formula(written, scope)
    checker.require_assignable(purse)
    if not isinstance(price, Mapping):
        yield _payment(checker, purse, checker.formula(read_code(price), scope))
        return
    if not isinstance(purse, Table):
        raise price.error(Code.TYPE, f"`{written}` has no keys, so one amount is due here")
    for key, amount in price.items():
        if purse.keys.axes:
            message = f"`{written}` takes several keys; give all but the last of them here"
            raise written.error(Code.TYPE, message)
        place = tables.place_of(world, purse, checker.formula(key, scope))
        entry = coerce.entry(purse, purse.holder, place, purse.span)
        yield _payment(checker, entry, checker.formula(read_code(amount), scope), f" {key}")


def _payment(
    checker: StatementChecker, purse: Expr, price: Expr, unit: str = ""
) -> tuple[Price, str, Stmt]:
    world, span = checker.world, price.span
    if isinstance(purse, Table):
        if not (isinstance(price, Table) or tables.is_bundle(price, purse)):
            hint = f"; write `{{{purse.keys.names[0]}: …}}`, or give an attr that has `per`"
            raise coerce.mismatch(price, "an amount for each key", hint)
        bindings, keys, have, due = tables.pairs(world, purse, price)
        enough = operators.comparison(world, ">=", have, due, span)
        type = types.list_of(types.BOOL, keys.value.type.high)
        each = nodes.Comprehension(type, span, 0, enough, (keys,), None)
        test = nodes.with_bindings(bindings, nodes.apply("all", types.BOOL, span, each), span)
    else:
        test = operators.comparison(world, ">=", coerce.expect(purse, "int"), price, span)
    words = {"rule": purse.span.words, "price": span.words, "unit": unit}
    refusal = phrase("`{rule}` cannot pay `{price}`{unit}", **words)
    return Price(purse, price, test), refusal, checker.assignment(span, purse, "-=", price)
