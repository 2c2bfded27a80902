"""Declares a kind's attrs and the ids in its list, whether that is in YAML or in a sheet."""

import re
from collections import ChainMap
from functools import partial

from interpreter.ir.topology import DIRECTIONS
from ruleset.language.resolve import patterns, variables
from ruleset.language.resolve.built_ins import SEATS
from ruleset.language.resolve.code import CodeWalker, Scope
from ruleset.language.resolve.namespaces import Found, Namespaces, Table, found_in
from ruleset.language.resolve.resolver import Resolver
from ruleset.language.resolve.sections import Parts, codes, entries, names_in, pairs, section, words
from ruleset.language.resolve.shapes import Shape, collection_of, one
from ruleset.language.resolve.symbols import Kind, Role, Symbol
from ruleset.language.syntax import recovery
from ruleset.language.syntax.parser import BLANKS, Syntax
from ruleset.spec import model
from ruleset.spec.parse.yaml_tree import Mapping, Sheet, SheetRow, Tree
from ruleset.spec.text.attr_types import OUTLINE, OUTLINE_ATTRS, PRINTED_TYPES, SET_TYPE, TABLE_TYPE
from ruleset.spec.text.ids import id_from
from ruleset.spec.text.names import NAME, fold, number
from ruleset.spec.text.source import Span, Text

SCRIPT_TYPE = re.compile(r"(effect|formula) *(\(|$)")
CARD_BLANK = re.compile(rf"(?<!\{{)\{{ *(?:it\.)?({NAME.pattern}) *\}}")
KEYED_ZONE = re.compile(r"([^][]+)\[(.+)\]")


def read(resolver: Resolver, kind: Symbol, parts: Parts) -> None:
    names, listed = resolver.names, parts.get("list")
    for name, type in pairs(parts.get("attrs")):
        declare_attr(resolver, kind, name, type)
    for name, var in pairs(parts.get("vars")):
        variables.read(resolver, kind, name, var)
    for word in kind.members:
        names.related.pop((Shape(kind), word), None)  # The spec's own names hide built-in ones.
    _built_in_members(resolver, kind)
    if "per" in parts:
        names.per_player.add(kind)
    if listed is None:
        names.ids[kind] = kind
    # The kind's own `copies` and `start` are read once for each entry, whose attrs they can use.
    shared: Table = {}
    attr_types = {name.word: type for name, type in pairs(parts.get("attrs"))}
    for entry in entries(listed):
        _entry(resolver, kind, entry, shared, attr_types)
    for item, change in pairs(parts.get("changes")):
        resolver.refer(item, partial(item_named, names, kind.name), Role.MENTION, kind)
        if isinstance(change, Mapping):
            _entry(resolver, kind, change, shared, attr_types)
    resolver.later(partial(_placing, parts, ChainMap(shared)), kind)
    for key in ("paths", "ground"):
        _terrains(names, kind, parts.get(key))
    if isinstance(listed, Sheet):
        resolver.later(partial(headings, kind, listed, ("abilities", "spares")), kind)


def item_named(names: Namespaces, kind: str, name: Span) -> Found:
    """Looks up an item that is written as its id or as its name."""
    return names.item(id_from(name.whole, kind))


def _built_in_members(resolver: Resolver, kind: Symbol) -> None:
    names = resolver.names
    holders = (board for board, held in names.contents.items() if held is kind)
    boards = [board if board in names.sites else board.owner or board for board in holders]
    shapes = {"id": [], "owner": [names.player], **({"cell": boards} if boards else {})}
    names.add_built_in_members(kind, *shapes)
    for word, given in shapes.items():
        if kind.members[word].kind is Kind.BUILT_IN:
            resolver.flow.add(kind.members[word], one(given))


def declare_attr(resolver: Resolver, kind: Symbol, name: Text, type: Tree) -> None:
    names = resolver.names
    script = SCRIPT_TYPE.match(type) if isinstance(type, Text) else None
    if script and (script[2] or names.type(script[1]).symbols[0].kind is not Kind.ENUM):
        assert isinstance(type, Text)
        attr = names.declare_member(kind, name.span, Kind(script[1]))
        resolver.declare_params(attr, names_in(type.span)[1:])
        return
    attr = names.declare_member(kind, name.span, Kind.ATTR)
    for written in words(type):
        resolver.later(partial(_attr_type, attr, written), attr)


def _attr_type(attr: Symbol, written: Text, walker: CodeWalker) -> None:
    if table := TABLE_TYPE.fullmatch(written):
        shapes = variables.named_type(walker, Span(written, *table.span(1)))
        walker.flow.add(attr, collection_of(shapes))
        variables.table_keys(walker, Span(written, *table.span(2)))
    elif members := SET_TYPE.fullmatch(written):
        variables.table_keys(walker, Span(written, *members.span(1)))
    elif _is_printed(walker.names, written):
        return
    elif ".." in written:
        walker.expression(written.span, ChainMap())
    else:
        walker.flow.add(attr, variables.named_type(walker, written.span))


def _is_printed(names: Namespaces, type: Tree | None) -> bool:
    """Whether the type is `text`, `image` or `outline`, and the spec has none by that name."""
    if not isinstance(type, Text) or type not in (*PRINTED_TYPES, OUTLINE):
        return False
    found = names.type(type.word)
    return found.guessed or not found.symbols


def headings(kind: Symbol, sheet: Sheet, built_in: tuple[str, ...], walker: CodeWalker) -> None:
    for heading, attr in sheet.attr_headings:
        if attr not in built_in or attr in kind.members:
            walker.note(heading.span, found_in(fold(attr), kind.members), Role.MENTION)
    for heading, key in sheet.key_headings:
        if NAME.fullmatch(key):
            walker.note(heading.span, found_in(fold(key), walker.names.globals), Role.MENTION)


def _entry(
    resolver: Resolver, kind: Symbol, entry: Tree, shared: Table, attr_types: dict[str, Tree]
) -> None:
    """Reads one entry of a list, and adds to `shared` the names that its `copies` can use.

    The keys of a row are the headings of its sheet, which are read once for all the rows.
    """
    names, parts = resolver.names, section(entry, model.Entry)
    is_row, own_keys = isinstance(entry, SheetRow), {*parts, *({"name"} - attr_types.keys())}
    attrs = [(key, value) for key, value in pairs(entry) if key not in own_keys]
    each: Scope = ChainMap()
    for key, source in pairs(parts.get("each")):
        if key.word in kind.members:
            each[key.word] = kind.members[key.word]
            resolver.refer(key, kind.members, Role.MENTION, kind)
        else:
            each[key.word] = names.declare(shared, key.span, Kind.LOCAL, kind)
        resolver.later(partial(_each, each[key.word], codes(source)), kind)
    scope = each.new_child()
    for key, value in attrs:
        attr = kind.members.get(key.word)
        if key.word == "abilities" and attr_types.get(key.word, "abilities") == "abilities":
            with_it = each.new_child(dict(resolver.scope_with_it(kind)))
            resolver.abilities(codes(value), kind, with_it)
            continue
        if key.word in OUTLINE_ATTRS and attr_types.get(key.word, OUTLINE) == OUTLINE:
            _terrains(names, kind, value if key.word in ("sides", "middle") else None)
            if attr and not is_row:
                resolver.refer(key, kind.members, Role.MENTION, kind)
            continue
        if key.word == "spares" and not attr:
            resolver.expressions(codes(value), kind, scope)
            continue
        if not is_row:
            resolver.refer(key, kind.members, Role.MENTION, kind)
        if attr and attr.kind in (Kind.EFFECT, Kind.FORMULA):
            resolver.body(value, attr, each.new_child(dict(resolver.scope_with_it(kind))))
        elif attr or not is_row:
            resolver.later(
                partial(_attr_value, value, attr_types.get(key.word), each, is_row), kind
            )
        if attr and attr.kind is Kind.ATTR:
            scope[key.word] = attr
    if "copies" in parts or "start" in parts:
        resolver.later(partial(_placing, parts, scope), kind)
    for id in words(parts.get("id")):
        if "{" in id:
            _template(resolver, kind, id, parts.get("each"), attrs)
            resolver.sentences(id, kind, scope)
        elif id.word == fold(kind.name):
            names.ids[kind] = kind
            resolver.refer(id, names.kinds, within=kind)
        else:
            names.ids[names.declare(names.globals, id.span, Kind.ITEM, kind)] = kind
    shared.update(scope)


def _terrains(names: Namespaces, kind: Symbol, written: Tree | None) -> None:
    """Declares the terrains in a value. Each place that writes one is a definition of it."""
    for name in (name for text in words(written) for name in names_in(text.span)):
        names.declare(names.globals, name, Kind.VALUE, kind)


def _each(variable: Symbol, sources: list[Text], walker: CodeWalker) -> None:
    for source in sources:
        walker.flow.add(variable, walker.entries(walker.expression(source.span, ChainMap())))


def _attr_value(
    value: Tree, type: Tree | None, scope: Scope, is_row: bool, walker: CodeWalker
) -> None:
    if _is_printed(walker.names, type):
        if type == "text" and isinstance(value, Text) and "{" in value:
            _card_text(walker, value)
        return
    if isinstance(type, Text) and type.word in walker.names.kinds and isinstance(value, Text):
        if "{" not in value and value != "none":
            id = fold(id_from(value, type))
            walker.note(value.span, walker.names.item(id))
        return
    if is_row:
        cells = [cell for _, cell in pairs(value)] if isinstance(value, Mapping) else entries(value)
    else:
        cells = entries(value) if isinstance(type, Text) and SET_TYPE.fullmatch(type) else [value]
    for written in cells:
        variables.attr_value(walker, written, scope)


def _card_text(walker: CodeWalker, text: Text) -> None:
    """A blank can have an attr, a stat or a param. Any other, such as `{W}`, is only text."""
    own = walker.within.members if walker.within else {}
    walker.sentences.append(text.span)
    for blank in CARD_BLANK.finditer(text):
        name = Span(text, *blank.span(1))
        symbol = own.get(name.word) or walker.names.globals.get(name.word)
        if symbol and symbol.kind in (Kind.ATTR, Kind.STAT, Kind.PARAM):
            walker.note(name, Found((symbol,)), Role.MENTION)


def _placing(parts: Parts, scope: Scope, walker: CodeWalker) -> None:
    """Walks `copies`, `spares` and `start`."""
    names = walker.names
    for code in (*codes(parts.get("copies")), *codes(parts.get("spares"))):
        walker.constant(code.span, scope)
    for start in words(parts.get("start")):
        keyed = KEYED_ZONE.fullmatch(start)
        name = Span(start, *keyed.span(1)) if keyed else start.span
        zone = found_in(name.word, names.zones)
        walker.note(name, zone if zone.symbols else names.any_cell(name.whole))
        if keyed:
            walker.constant(Span(start, *keyed.span(2)), scope)


def _template(
    resolver: Resolver, kind: Symbol, id: Text, each: Tree | None, attrs: list[tuple[Text, Tree]]
) -> None:
    """Declares an id with blanks, and works out what each blank can be filled with."""
    names = resolver.names
    sources = {key.word: source for key, source in pairs(each)}
    values = {key.word: value for key, value in attrs}
    # The pieces alternate: text, then a blank's code, then text again.
    pieces = [piece or "" for piece in BLANKS.split(id)]
    parts = []
    for index, piece in enumerate(pieces):
        word = fold(piece.strip())
        if index % 2 == 0:
            parts += [patterns.literal(piece)] if piece else []
        elif word in sources:
            parts.append(
                _any_entry(names, [recovery.expression(c.span) for c in codes(sources[word])])
            )
        elif word in values:
            parts.append(_any_of(names, [recovery.expression(c.span) for c in codes(values[word])]))
        else:
            parts.append(patterns.anything)
    template = names.declare({}, id.span, Kind.TEMPLATE, kind)
    is_exact = patterns.anything not in parts
    names.id_patterns.append(patterns.Pattern(template, tuple(parts), fold(pieces[0]), is_exact))


def _any_entry(names: Namespaces, sources: list[Syntax]) -> patterns.Part:
    """Returns a pattern for the entries of a collection, as an id spells them."""
    match sources:
        case [Syntax("range", _, (low, high))]:
            return patterns.number(number(low.word), number(high.word))
        case [Syntax("listing", _, parts)]:
            return _any_of(names, list(parts))
        case [Syntax("NAME") as name] if name.word in names.boards:
            return partial(cell_named, names, names.boards[name.word])
        case [Syntax("NAME") as name] if names.globals.get(name.word) in names.choices:
            return names.choices[names.globals[name.word]].get
        case [Syntax("NAME") as name] if name.word == "players":
            return dict.fromkeys(SEATS, ()).get
    return patterns.anything


def _any_of(names: Namespaces, values: list[Syntax]) -> patterns.Part:
    """Returns a pattern for these values, if each is written as an id would spell it."""
    choices: dict[str, tuple[Symbol, ...]] = {}
    for value in values:
        word, own = value.word, names.globals.get(value.word)
        if own and own.kind in (Kind.VALUE, Kind.ITEM):
            choices[word] = (own,)
        elif not own and (cell := names.any_cell(word)).symbols:
            choices[word] = cell.symbols
        elif value.kind == "NUMBER" or not own and word in (*DIRECTIONS, *SEATS):
            choices[word] = ()
        else:
            return patterns.anything
    return choices.get


def cell_named(names: Namespaces, board: Symbol, piece: str) -> tuple[Symbol, ...] | None:
    return names.cell(board, piece).symbols or None
