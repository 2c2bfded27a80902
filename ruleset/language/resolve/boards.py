"""Declares a board, with its corners, edges and links, and the members that lead across it."""

import re
from collections import ChainMap
from functools import partial

from interpreter.ir.topology import DIRECTIONS, SHAPES, Hex, Lattice, Tiling
from ruleset.language.resolve import items, patterns, variables
from ruleset.language.resolve.code import CodeWalker
from ruleset.language.resolve.namespaces import Found, Namespaces
from ruleset.language.resolve.resolver import Resolver
from ruleset.language.resolve.sections import (
    Parts,
    codes,
    entries,
    fields,
    names_in,
    pairs,
    section,
    words,
)
from ruleset.language.resolve.shapes import Shape, one
from ruleset.language.resolve.symbols import Kind, Role, Symbol
from ruleset.spec import model
from ruleset.spec.parse.yaml_tree import Mapping, Sheet, SheetRow, Tree
from ruleset.spec.text.ids import id_from, loose
from ruleset.spec.text.names import fold, number
from ruleset.spec.text.source import Span, Text

SIZE = re.compile(r"(.+?)(?: +x +| *× *|(?<=\d)x(?=\d))(.+)")
UNSIZED = re.compile(r"open|[xX.\s]+")
ENDS = ("from", "to")
JOINT = patterns.literal("_")


def read(resolver: Resolver, name: Text, parts: Parts) -> None:
    names, first = resolver.names, len(resolver.names.sites)
    if "per" in parts:
        board = names.declare_member(names.player, name.span, Kind.BOARD)
    else:
        board = names.declare(names.globals, name.span, Kind.BOARD)
    names.boards[name.word] = board
    _sites(resolver, board, parts)
    for key in (key for key in (*SHAPES, "hexagon", "triangle") if key in parts):
        shape = SHAPES.get(key, Hex)
        if not issubclass(shape, Lattice):
            _graph(resolver, board, parts[key])
            continue
        _lattice(resolver, board, shape, parts[key], key in SHAPES)
        if issubclass(shape, Tiling):
            _pieces(names, board)
            if "corners" in parts or "edges" in parts:
                _corners_and_edges(resolver, board, shape, parts)
    if "links" in parts:
        _links(resolver, board, section(parts["links"], model.Links))
    resolver.expressions(codes(parts.get("limit")), board)
    for sites in names.sites[first:] if "per" in parts else ():
        names.own_sites.append(sites)
        names.relate(Shape(sites), "player", Shape(names.player))


def kinds_held(resolver: Resolver, holder: Symbol, parts: Parts) -> list[Symbol]:
    """Reads the `of` of a zone or of some sites."""
    kinds, written = resolver.names.kinds, parts.get("of")
    resolver.refer(written, kinds, within=holder)
    return [kinds[name.word] for name in words(written) if name.word in kinds]


def _sites(resolver: Resolver, sites: Symbol, parts: Parts) -> None:
    """Declares what cells, corners, edges and links all can have."""
    names = resolver.names
    names.sites.append(sites)
    for key, written in pairs(parts.get("attrs")):
        attr = names.declare_member(sites, key.span, Kind.ATTR)
        resolver.later(partial(_cell_values, sites, attr, written), attr)
    for key, scripts in pairs(parts.get("effects")):
        if signature := names_in(key.span):
            effect = names.declare_member(sites, signature[0], Kind.EFFECT)
            resolver.declare_params(effect, signature[1:])
            scope = resolver.scope_with_it(sites)
            for cell, code in pairs(scripts):
                resolver.refer(cell, partial(cell_of, resolver, sites), Role.MENTION, effect)
                resolver.body(code, effect, scope)
    for key, var in pairs(parts.get("vars")):
        variables.read(resolver, sites, key, var)
    kinds = kinds_held(resolver, sites, parts)
    for kind in kinds:
        layer = sites if kind is kinds[0] else Symbol(kind.name, Kind.BUILT_IN, sites)
        names.contents[layer] = kind
        names.add_built_in_members(layer, "owner")
        if layer.members["owner"].kind is Kind.BUILT_IN:
            resolver.flow.add(layer.members["owner"], one([names.player]))
        for depth in (0, 1) if kinds[1:] else ():
            names.relate(Shape(sites, depth), fold(kind.name), Shape(layer, depth), kind)


def cell_of(resolver: Resolver, board: Symbol, name: Span) -> Found:
    return resolver.names.cell(board, name.whole)


def _lattice(
    resolver: Resolver, board: Symbol, shape: type[Lattice], size: Tree, has_rows: bool
) -> None:
    """Unless the board `has_rows`, its size is the length of one side."""
    names = resolver.names
    sides = [code.span for code in codes(size) if not (shape.tiled and UNSIZED.fullmatch(code))][:1]
    if shape.tiled and sides and (found := SIZE.fullmatch(sides[0].text[: patterns.LONGEST_SIZE])):
        sides = [Span(sides[0].text, *found.span(side)) for side in (1, 2)]
    for side in sides:
        resolver.later(partial(CodeWalker.constant, code=side, scope=ChainMap()), board)
    lengths = [number(side.word) for side in sides if has_rows] or [None]
    columns, rows, *_ = *lengths, None
    parts = (
        (patterns.literal(board.name, board), patterns.number(1, columns))
        if shape.numbered
        else (patterns.grid_cell(columns, rows),)
    )
    names.cell_patterns[board] = [patterns.Pattern(board, parts, "", None not in lengths)]
    names.add_built_in_members(board, *shape(board.name, 0, 1).coordinates())
    names.relate(Shape(board, 1), "rim", Shape(board, 1))
    names.relate(Shape(board, 1), "middle", Shape(board))


def _pieces(names: Namespaces, board: Symbol) -> None:
    """Adds the members of the placements and the features on a board that could have them."""
    placement, feature = (Symbol(word, Kind.BUILT_IN, board) for word in ("placement", "feature"))
    names.placements[board] = placement
    names.add_built_in_members(board, "covered")
    names.add_built_in_members(placement, "angle", "flipped")
    names.add_built_in_members(feature, "terrain", "complete")
    for spot in (placement, feature):
        names.relate(Shape(spot), "cell", Shape(board))
    names.relate(Shape(feature), "cells", Shape(board, 1))
    names.relate(Shape(feature), "borders", Shape(feature, 1))
    for depth in (0, 1):
        for word in ("parts", "features"):
            names.relate(Shape(board, depth), word, Shape(feature, 1))
    for layer, kind in names.contents.items():
        if layer is board:
            names.relate(Shape(kind), "cells", Shape(board, 1))
        elif layer.owner is board:
            names.relate(Shape(feature), fold(kind.name), Shape(kind, 1), kind)
            names.relate(Shape(kind), "feature", Shape(feature))


def _part(resolver: Resolver, board: Symbol, word: str, parts: Parts) -> Symbol:
    part = Symbol(f"{board.name}.{word}", Kind.BUILT_IN, board)
    _sites(resolver, part, parts)
    _touch(resolver.names, board, word, part)
    return part


def _touch(names: Namespaces, sites: Symbol, word: str, others: Symbol) -> None:
    for depth in (0, 1):
        names.relate(Shape(sites, depth), word, Shape(others, 1))


def _corners_and_edges(
    resolver: Resolver, board: Symbol, shape: type[Tiling], parts: Parts
) -> None:
    names = resolver.names
    corners, edges = (
        _part(resolver, board, word, section(parts.get(word), model.Sites))
        for word in ("corners", "edges")
    )
    (cell,) = names.cell_patterns[board]
    for part, suffixes in ((corners, tuple(shape.corners)), (edges, DIRECTIONS)):
        suffix: patterns.Part = dict.fromkeys(suffixes, ()).get
        names.cell_patterns[part] = [cell._replace(parts=(*cell.parts, JOINT, suffix))]
        _touch(names, part, "cells", board)
    _touch(names, corners, "edges", edges)
    _touch(names, edges, "ends", corners)


def _graph(resolver: Resolver, board: Symbol, links: Tree) -> None:
    names = resolver.names
    for place in links if isinstance(links, Mapping) else words(links):
        names.declare(names.cells[board], place.span, Kind.CELL, board)
    for _, others in pairs(links):
        resolver.refer(others, partial(cell_of, resolver, board), within=board)


def _links(resolver: Resolver, board: Symbol, parts: Parts) -> None:
    names, listed = resolver.names, parts.get("list")
    links = _part(resolver, board, "links", {k: v for k, v in parts.items() if k != "attrs"})
    for name, type in pairs(parts.get("attrs")):
        items.declare_attr(resolver, links, name, type)
    _touch(names, links, "ends", board)
    both = (end := partial(items.cell_named, names, board)), JOINT, end
    names.cell_patterns[links] = [
        patterns.Pattern(board, pieces)
        for pieces in (both, (*both, JOINT, patterns.number(2, None)))
    ]
    # A graph that lists no places has those that its links name.
    places = {loose(word): place for word, place in names.cells[board].items()}
    is_open = not places
    for entry in entries(listed):
        for key, value in pairs(entry):
            if key in ENDS and isinstance(value, Text):
                name = value.renamed(id_from(value, "place"))
                if is_open and loose(name) not in places:
                    places[loose(name)] = names.declare(
                        names.cells[board], name.span, Kind.CELL, board
                    )
                else:
                    found = places.get(loose(name))
                    resolver.refer(name, {name.word: found} if found else {}, within=board)
            elif key not in ENDS and (key in links.members or not isinstance(entry, SheetRow)):
                if not isinstance(entry, SheetRow):
                    resolver.refer(key, links.members, Role.MENTION, board)
                resolver.later(partial(_link_value, value), board)
    if isinstance(listed, Sheet):
        resolver.later(partial(items.headings, links, listed, ENDS), board)


def _link_value(value: Tree, walker: CodeWalker) -> None:
    for written in entries(value):
        variables.attr_value(walker, written, ChainMap())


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
