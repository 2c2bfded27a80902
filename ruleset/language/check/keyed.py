"""Checks the code that is particular to tables: several keys in a row, and the keys in `holds`."""

from ruleset.language.check import members, tables
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import nodes
from ruleset.language.typed.nodes import Expr, Table, Use
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.types import Type
from ruleset.spec.text.source import Span, Text


class KeyChecker(ExpressionChecker):
    def formula(
        self, code: Text | Span, scope: Scope, like: Type | None = None, allow_nested: bool = False
    ) -> Expr:
        """In the `holds` of a table of zones, it also names the keys of the item's zone."""
        for pile in self.world.piles.values() if "it" in scope.locals else ():
            if pile.holds is code and pile.keys:
                scope, axes = scope.inner(), pile.keys.axes or (pile.keys,)
                names = ["key1", "key2", "key3"] if pile.keys.axes else ["key"]
                for name, axis, key in zip(names, axes, nodes.KEYS, strict=False):
                    if name not in self.world.declared:
                        scope.locals[name] = Use(axis.type, pile.holds.span, 0, key)
        return super().formula(code, scope, like, allow_nested)

    def _dispatch(self, syntax: Syntax, scope: Scope, like: Type | None) -> Expr:
        if syntax.kind != "index":
            return super()._dispatch(syntax, scope, like)
        holder = self.expression(syntax.parts[0], scope, allow_nested=True)
        key = self.expression(syntax.parts[1], scope)
        if isinstance(holder, Table) and holder.keys.axes:
            return tables.row(self.world, holder, key, syntax.span)
        return members.index(self.world, holder, key, syntax.span)
