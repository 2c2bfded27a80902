"""Declares the params, enums, zones and boards. `items` and `variables` declare the rest."""

import re
from collections import ChainMap
from functools import partial

from interpreter.ir.topology import SHAPES, Lattice
from ruleset.language.resolve import items, patterns, variables
from ruleset.language.resolve.code import CodeWalker
from ruleset.language.resolve.namespaces import Found, built_in
from ruleset.language.resolve.resolver import Resolver
from ruleset.language.resolve.sections import (
    Parts,
    codes,
    entries,
    fields,
    listed_codes,
    names_in,
    pairs,
    section,
    words,
)
from ruleset.language.resolve.shapes import collection_of, one
from ruleset.language.resolve.symbols import Kind, Role, Symbol
from ruleset.spec import model
from ruleset.spec.parse.yaml_tree import Mapping, Tree
from ruleset.spec.text.names import NAME, number
from ruleset.spec.text.source import Span, Text

SIZE = re.compile(r"(.+?)(?: +x +| *× *|(?<=\d)x(?=\d))(.+)")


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
        _board(resolver, name, section(board, model.Board))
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
    kind = _contents(resolver, zone, parts)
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


def _contents(resolver: Resolver, holder: Symbol, parts: Parts) -> Symbol | None:
    """Reads the `of` of a zone or a board."""
    kinds, written = resolver.names.kinds, parts.get("of")
    resolver.refer(written, kinds, within=holder)
    return kinds.get(written.word) if isinstance(written, Text) else None


def _board(resolver: Resolver, name: Text, parts: Parts) -> None:
    names = resolver.names
    board = names.boards[name.word] = names.declare(names.globals, name.span, Kind.BOARD)
    if kind := _contents(resolver, board, parts):
        names.contents[board] = kind
    for key, written in pairs(parts.get("attrs")):
        attr = names.declare_member(board, key.span, Kind.ATTR)
        resolver.later(partial(_cell_values, board, attr, written), attr)
    for key, scripts in pairs(parts.get("effects")):
        if signature := names_in(key.span):
            effect = names.declare_member(board, signature[0], Kind.EFFECT)
            resolver.declare_params(effect, signature[1:])
            scope = resolver.scope_with_it(board)
            for cell, code in pairs(scripts):
                resolver.refer(cell, partial(cell_of, resolver, board), Role.MENTION, effect)
                resolver.body(code, effect, scope)
    for key, var in pairs(parts.get("vars")):
        variables.read(resolver, board, key, var)
    for shape in (shape for shape in SHAPES.values() if shape.shape in parts):
        if issubclass(shape, Lattice):
            _lattice(resolver, board, shape, parts[shape.shape])
        else:
            _graph(resolver, board, parts[shape.shape])
    if kind:
        names.add_built_in_members(board, "owner")
        if board.members["owner"].kind is Kind.BUILT_IN:
            resolver.flow.add(board.members["owner"], one([names.player]))


def cell_of(resolver: Resolver, board: Symbol, name: Span) -> Found:
    return resolver.names.cell(board, name.whole)


def _lattice(resolver: Resolver, board: Symbol, shape: type[Lattice], size: Tree) -> None:
    sides = [code.span for code in codes(size)][:1]
    if shape.tiled and sides and (found := SIZE.fullmatch(sides[0].text[: patterns.LONGEST_SIZE])):
        sides = [Span(sides[0].text, *found.span(side)) for side in (1, 2)]
    for side in sides:
        resolver.later(partial(CodeWalker.constant, code=side, scope=ChainMap()), board)
    lengths = [number(side.word) for side in sides]
    columns, rows, *_ = *lengths, None, None
    parts = (
        (patterns.literal(board.name, board), patterns.number(1, columns))
        if shape.numbered
        else (patterns.grid_cell(columns, rows),)
    )
    resolver.names.cell_patterns[board] = patterns.Pattern(board, parts, "", None not in lengths)
    resolver.names.add_built_in_members(board, *shape(board.name, 0, 1).coordinates())


def _graph(resolver: Resolver, board: Symbol, links: Tree) -> None:
    names = resolver.names
    for place in links if isinstance(links, Mapping) else words(links):
        names.declare(names.cells[board], place.span, Kind.CELL, board)
    for _, others in pairs(links):
        resolver.refer(others, partial(cell_of, resolver, board), within=board)


def _cell_values(board: Symbol, attr: Symbol, written: Tree, walker: CodeWalker) -> None:
    """Walks a board's attr, which is a drawing, a list of cells, or values by cell."""
    if isinstance(written, Text):
        for word in (word for word in fields(written) if word.whole != "."):
            walker.flow.add(attr, walker.constant(word, ChainMap()))
        return
    for cell in written if isinstance(written, Mapping) else entries(written):
        if isinstance(cell, Text):
            walker.note(cell.span, walker.names.cell(board, cell), Role.MENTION)
    for _, value in pairs(written):
        walker.flow.add(attr, variables.attr_value(walker, value, ChainMap()))
