"""Finds the names that may stand at one place in a spec, for completion.

The editor writes the word `CURSOR` there. The spec is then resolved as usual, and whichever look-up
meets that word notes all that it could have found.
"""

from collections.abc import Callable, Iterable

from ruleset.language.resolve.code import BEFORE_AN_ACTION, CodeWalker, Scope
from ruleset.language.resolve.namespaces import Found, Table
from ruleset.language.resolve.shapes import Shapes
from ruleset.language.resolve.symbols import Kind, Role, Symbol
from ruleset.language.syntax.parser import Syntax
from ruleset.spec.text.source import Span, Text

CURSOR = "zzcursorzz"


class CursorWalker(CodeWalker):
    has_cursor = False
    offered: Iterable[Symbol] = ()

    def _offer_at(self, name: Span, symbols: Callable[[], Iterable[Symbol]]) -> None:
        """The first look-up to meet the cursor knows its context best."""
        if name.word == CURSOR and not self.has_cursor:
            if name.text[: name.start].split()[-1:] in (["raise"], ["on"], ["before"]):
                symbols = self.names.events.values
            self.has_cursor, self.offered = True, list(symbols())

    def note(self, name: Span, found: Found, role: Role = Role.USE) -> Shapes:
        self._offer_at(name, self._declared)
        return super().note(name, found, role)

    def refer(self, name: Span, look_up: Callable[[Span], Found] | Table, role: Role) -> None:
        def fitting() -> Iterable[Symbol]:
            if not callable(look_up):
                return look_up.values()
            words = {symbol.name for symbol in (*self._declared(), *self.names.types.values())}
            found = (look_up(Text.alone(word, "").span) for word in sorted(words))
            return (symbol for one in found if not one.guessed for symbol in one.symbols[:1])

        self._offer_at(name, fitting)
        super().refer(name, look_up, role)

    def abilities(self, code: Text, scope: Scope) -> None:
        """Other cards' abilities are most of a large spec, and they declare nothing."""
        if CURSOR in code:
            super().abilities(code, scope)

    def _declared(self) -> Iterable[Symbol]:
        every = (symbol for symbols in self.names.declared.values() for symbol in symbols)
        return (symbol for symbol in every if symbol.kind is not Kind.TEMPLATE)

    def _lookup(self, name: Span, scope: Scope, due: Shapes) -> Found:
        names, kinds = self.names, {shape.of.kind for shape in due}
        tables = [names.phases] if Kind.PHASE in kinds else [names.actions] * (Kind.ACTION in kinds)
        usual = scope, names.globals, names.names, names.functions
        self._offer_at(name, lambda: (one for table in tables or usual for one in table.values()))
        return super()._lookup(name, scope, due)

    def _member(self, holders: Shapes, name: Span) -> Found:
        def members() -> Iterable[Symbol]:
            names = self.names
            if not holders:
                yield from (symbols[0] for symbols in names.members.values() if symbols)
            for holder in holders:
                own = names.cells[holder.of] if holder.depth else holder.of.members
                yield from own.values()
            yield from (one.symbol for (of, _), one in names.related.items() if of in holders)

        self._offer_at(name, members)
        return super()._member(holders, name)

    def _offer(self, syntax: Syntax, scope: Scope) -> Shapes:
        self._offer_at((syntax.parts or (syntax,))[0].span, self.names.actions.values)
        return super()._offer(syntax, scope)

    def _loose_name(self, name: Span, before: Span, scope: Scope) -> Found:
        if before.word in BEFORE_AN_ACTION or name.text[: name.start].rstrip().endswith("|"):
            self._offer_at(name, self.names.actions.values)
        return super()._loose_name(name, before, scope)
