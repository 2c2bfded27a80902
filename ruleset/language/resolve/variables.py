"""Declares vars, and reads what they share with attrs and zones: types, `per` and values."""

from collections import ChainMap

from ruleset.language.resolve.code import CodeWalker, Scope
from ruleset.language.resolve.namespaces import Found
from ruleset.language.resolve.resolver import Resolver
from ruleset.language.resolve.sections import codes, listed_codes, pairs, section, words
from ruleset.language.resolve.shapes import UNKNOWN, Shapes, collection_of, one
from ruleset.language.resolve.symbols import Kind, Symbol
from ruleset.spec import model
from ruleset.spec.parse.yaml_tree import Mapping, Tree
from ruleset.spec.text.source import Span, Text


def read(resolver: Resolver, holder: Symbol | None, name: Text, written: Tree) -> None:
    """`holder` is a kind of item or a board, or None for a var of the game or of each player."""
    parts = section(written, model.Var)
    if holder:
        var = resolver.names.declare_member(holder, name.span, Kind.VAR)
        keys = _per(resolver, var, listed_codes(parts.get("per")))
    else:
        var, keys = declare_shared_or_own(resolver, name, Kind.VAR, parts.get("per"))
    starts = codes(parts.get("start"))

    def walk(walker: CodeWalker) -> None:
        shapes = [walker.constant(code.span, ChainMap()) for code in starts]
        shapes += (named_type(walker, type.span) for type in words(parts.get("type")))
        walker.flow.add(var, collection_of(UNKNOWN.union(*shapes), keys))

    resolver.later(walk, var)
    resolver.expressions(codes(parts.get("range")), var)


def declare_shared_or_own(
    resolver: Resolver, name: Text, kind: Kind, written: Tree | None
) -> tuple[Symbol, int]:
    """Declares a zone or a var, as a member of each player if its `per` begins with `player`.

    Returns its symbol, and how many other keys it has.
    """
    names, per = resolver.names, listed_codes(written)
    if per and per[0].word == "player":
        symbol = names.declare_member(names.player, name.span, kind)
        return symbol, _per(resolver, symbol, per) - 1
    symbol = names.declare(names.globals, name.span, kind)
    return symbol, _per(resolver, symbol, per)


def _per(resolver: Resolver, owner: Symbol, per: list[Text]) -> int:
    resolver.for_each(per, lambda walker, code: table_keys(walker, code.span), owner)
    return len(per)


def table_keys(walker: CodeWalker, code: Span) -> None:
    if code.word == "player":
        walker.note(code, Found((walker.names.player,)))
    else:
        walker.expression(code, ChainMap())


def named_type(walker: CodeWalker, name: Span) -> Shapes:
    """Returns the shapes of a value of this type."""
    if "." in name.whole:
        return walker.entries(walker.expression(name, ChainMap(dict(walker.names.boards))))
    found = walker.names.type(name.word)
    walker.note(name, found)
    return one(symbol for symbol in found.symbols if symbol.members)


def attr_value(walker: CodeWalker, written: Tree, scope: Scope) -> Shapes:
    """Walks the value that one item or cell has for an attr. It may be a table."""
    for key, _ in pairs(written):
        walker.expression(key.span, ChainMap())
    is_table = isinstance(written, Mapping)
    values = listed_codes(written) if is_table else codes(written)
    shapes = UNKNOWN.union(*(walker.constant(value.span, scope) for value in values))
    return collection_of(shapes) if is_table else shapes
