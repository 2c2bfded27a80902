"""Declares the params, enums and zones. `boards`, `items` and `variables` declare the rest."""

from functools import partial

from ruleset.language.resolve import boards, items, variables
from ruleset.language.resolve.code import CodeWalker
from ruleset.language.resolve.namespaces import Found, built_in
from ruleset.language.resolve.resolver import Resolver
from ruleset.language.resolve.sections import (
    Parts,
    codes,
    listed_codes,
    pairs,
    section,
    words,
)
from ruleset.language.resolve.shapes import collection_of, one
from ruleset.language.resolve.symbols import Kind, Role, Symbol
from ruleset.spec import model
from ruleset.spec.text.names import NAME
from ruleset.spec.text.source import Span, Text


def read(resolver: Resolver, spec: Parts) -> None:
    names, parts = resolver.names, section(spec.get("components"), model.Components)
    for name, param in pairs(spec.get("params")):
        _param(resolver, name, section(param, model.Param))
    for name, values in pairs(parts.get("enums")):
        _values(resolver, names.declare(names.globals, name.span, Kind.ENUM), words(values))
    for name, _ in pairs(parts.get("items")):
        names.declare(names.kinds, name.span, Kind.ITEM_KIND)
    for name, zone in pairs(parts.get("zones")):
        _zone(resolver, name, section(zone, model.Zone))
    for name, board in pairs(parts.get("boards")):
        boards.read(resolver, name, section(board, model.Board))
    for name, kind in pairs(parts.get("items")):
        symbol, written = names.kinds[name.word], section(kind, model.Items)
        items.read(resolver, symbol, written)
        resolver.refer(written.get("back"), symbol.members, within=symbol)
    for name, var in pairs(parts.get("vars")):
        variables.read(resolver, None, name, var)


def _param(resolver: Resolver, name: Text, parts: Parts) -> None:
    names, options = resolver.names, words(parts.get("options"))
    param = names.declare(names.globals, name.span, Kind.PARAM)
    _values(resolver, param, options)
    for value in (parts.get("default"), *(value for _, value in pairs(parts.get("by_players")))):
        if options and isinstance(value, Text) and NAME.fullmatch(value):
            resolver.refer(value, partial(option_of, resolver, param), Role.MENTION, param)


def option_of(resolver: Resolver, param: Symbol, name: Span) -> Found:
    return Found(resolver.names.choices[param].get(name.word, ()))


def _values(resolver: Resolver, owner: Symbol, values: list[Text]) -> None:
    """Declares the values of an enum, or the options of a param."""
    names = resolver.names
    for value in values:
        is_name = NAME.fullmatch(value)
        named = (names.declare(names.globals, value.span, Kind.VALUE, owner),) if is_name else ()
        names.choices[owner][value.word] = named


def _zone(resolver: Resolver, name: Text, parts: Parts) -> None:
    names = resolver.names
    zone, keys = variables.declare_shared_or_own(resolver, name, Kind.ZONE, parts.get("per"))
    names.zones.setdefault(name.word, zone)
    kind = next(iter(boards.kinds_held(resolver, zone, parts)), None)
    resolver.flow.add(zone, collection_of(one([kind] if kind else []), 1 + keys))
    key_names = ["key"] if keys == 1 else [f"key{n}" for n in range(1, keys + 1)]
    scope, built_in_keys = resolver.scope_with_it(kind), built_in(*key_names, owner=zone)

    def walk(walker: CodeWalker, code: Text) -> None:
        # The spec's own names hide the keys, and some are declared after the zones.
        free = {word: key for word, key in built_in_keys.items() if word not in names.globals}
        per = listed_codes(parts.get("per"))[-keys:]
        for key, axis in zip(built_in_keys.values(), per, strict=False):
            holder = names.player if axis.word == "player" else names.boards.get(axis.word)
            walker.flow.add(key, one([holder] if holder else []))
        walker.expression(code.span, scope.new_child(free))

    resolver.for_each(codes(parts.get("holds")), walk, zone)
