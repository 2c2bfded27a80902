"""Makes the items of a kind from its list.

One entry of the list can stand for many items. Its `each` gives a face for every combination of
values, where a face is an id with its attrs. Each face then has a number of `copies`, and with
`per: player` every player gets that many.
"""

import itertools
import math
import re
from collections.abc import Iterator

from interpreter.ir import NONE
from ruleset.diagnostics import SpecError, listing, suggest, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, scripts
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.declare.attrs import Attr
from ruleset.language.declare.variables import add_field, refuse_too_many
from ruleset.language.syntax.parser import split_blanks
from ruleset.language.typed import types
from ruleset.language.typed.nodes import Const, Constants
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.world import MAX_ITEMS, Field, Item, Kind, Pile, World
from ruleset.spec import model
from ruleset.spec.model.fields import read_code
from ruleset.spec.text import names
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

KEYED = re.compile(r"(\w+)\[(.+)\]")
Face = dict[str, tuple[int, ...]]  # The values of an item's attrs, by name.


def add_items(checker: ExpressionChecker, kind: Kind, spec: model.Items) -> None:
    world = checker.world
    attrs: dict[str, Attr] = {}
    for name, written in spec.attrs.items():
        with checker.attempt([name]):
            attrs[fold(name)] = Attr.declared(checker, name, written)
    first = len(world.items)
    faces: dict[int, Face] = {}
    only = model.Entry.model_construct(id=kind.name, at=kind.name)
    owners = range(world.players) if spec.per else [NONE]
    for entry in [only] if spec.list is None else spec.list:
        with checker.attempt([entry.id]):
            for id, face, copies, scope in _faces(checker, entry, spec, attrs, len(owners)):
                symbol = _identify(world, entry.id.renamed(id), kind, faces, face)
                for owner in owners:
                    # An item with a wrong `start` is still made, so that code can refer to it.
                    zone = 0
                    with checker.attempt():
                        enum_values = [v[0] for k, v in face.items() if attrs[k].is_single_enum]
                        start = entry.start or spec.start
                        zone = _start(checker, start, kind, owner, [*enum_values, symbol], scope)
                    for _ in range(copies):
                        world.copies[symbol].append(len(world.items))
                        world.items.append(Item(symbol, kind, zone))
                        world.owner.values.append(owner)
    kind.items = range(first, len(world.items))
    ids = [item.id for item in world.items[first:]]
    world.enums[f"ids of {kind.name}"] = list(faces)
    kind.fields["id"] = Field("id", "item", types.enum_of(faces), first, ids)
    kind.fields["owner"] = world.owner
    if spec.per:
        world.owned.add(str(kind.name))
    for name in (name for name in spec.attrs if fold(name) in attrs):
        attr = attrs[fold(name)]
        with checker.attempt([name]):
            refuse_too_many(name, len(ids), attr.keys)
            given = [faces[id].get(fold(name)) for id in ids]
            add_field(kind.fields, name, attr.field(name, "item", first, given))
    for symbol in faces if spec.per else ():
        word, own = world.symbols[symbol], world.copies[symbol]
        if len(own) == world.players:
            world.own_items[fold(word)] = Field(word, "player", kind.type, 0, own)


def _faces(
    checker: ExpressionChecker,
    entry: model.Entry,
    spec: model.Items,
    attrs: dict[str, Attr],
    owners: int,
) -> Iterator[tuple[str, Face, int, Scope]]:
    """Yields each face of an entry: its id, attrs, number of copies, and the scope of its code."""
    world = checker.world
    texts, blanks = split_blanks(entry.id.span)
    in_id = [fold(blank.words) for blank in blanks]
    for key in (*entry.attrs, *(key for key in entry.each if fold(key) not in in_id)):
        if fold(key) not in attrs:
            if fold(key) in map(fold, spec.attrs):
                raise SpecError([])  # The attr's type is wrong, and that has been reported.
            found = key.diagnostic(Code.UNKNOWN_KEY, f"`{key}` is not one of this kind's `attrs`")
            keys = [*attrs, "id", "each", "copies", "start"]
            found = suggest(found, key, keys, otherwise="declare it there")
            checker.collector.add(found, [] if found.edit else [key])
            raise SpecError([])
    choices = [_each(checker, code) for code in entry.each.values()]
    too_many = f"the game would have more than {MAX_ITEMS:,} items"
    if len(world.copies) + math.prod(map(len, choices)) > MAX_ITEMS:
        raise entry.id.error(Code.LIMIT, too_many)
    for combination in itertools.product(*choices):
        scope = Scope.of("an item list")
        given, face = dict(zip(entry.each, combination, strict=True)), {}
        for key, value in given.items():
            scope.bind(key.span, value)
        each, code = {fold(key): value for key, value in given.items()}, []
        for key, written in entry.attrs.items():
            attr = attrs[fold(key)]
            with checker.attempt([key]):
                if attr.scripts:
                    code.append((key, attr.scripts, read_code(written)))
                elif attr.keys:
                    face[fold(key)] = attr.read(checker, key, written, scope)
                else:
                    given[key] = attr.constant(checker, read_code(written), scope)
        for key, value in given.items():
            if fold(key) in attrs:
                with checker.attempt():
                    face[fold(key)] = (attrs[fold(key)].fitted(world, key, value),)
            scope.bind(key.span, value)
        words = [_spell(world, checker.constant(blank, scope)) for blank in blanks]
        id = "".join(itertools.chain(*zip(texts, [*words, ""], strict=True)))
        for key, stored, text in code:
            with checker.attempt():
                face[fold(key)] = (scripts.add(checker, stored, entry.id.renamed(id), text, each),)
        number = entry.copies or spec.copies
        copies = checker.count(number, "`copies`", 0, scope) if number else 1
        if len(world.items) + copies * owners > MAX_ITEMS:
            raise (number or entry.id).error(Code.LIMIT, too_many)
        yield id, face, copies, scope


def _each(checker: ExpressionChecker, code: Text) -> list[Const]:
    """Evaluates the values that one name under `each` takes."""
    node = checker.formula(code, Scope.of("`each`"))
    if not isinstance(node, Constants):
        message = f"`each` takes an enum, a list or a range, of at most {MAX_ITEMS:,} fixed values"
        raise node.span.error(Code.CONSTANT, message)
    make = {"int": coerce.number, "enum": coerce.symbol}.get(node.type.each.kind)
    return [
        make(value, node.span)
        if make and value != NONE
        else Const(node.type.each, node.span, 0, value)
        for value in node.values
    ]


def _spell(world: World, node: Const) -> str:
    if node.type.kind not in ("enum", "int", "cell", "player") or node.value == NONE:
        raise coerce.mismatch(node, "a number, a named value, a cell or a player")
    return world.spell(node.type, node.value)


def _identify(world: World, id: Text, kind: Kind, faces: dict[int, Face], face: Face) -> int:
    """Declares an id, and gives its symbol. Items that share an id must have the same attrs."""
    if fault := names.name_fault(id):
        raise id.error(Code.NAME, fault)
    # A kind with no list has one id, its own name. If a zone has that name too, the zone keeps it.
    shared = id == kind.name and fold(id) in world.declared
    symbol = world.symbol(id) if shared else coerce.name_symbol(world, id, "an item")
    if symbol in world.copies and faces.get(symbol) != face:
        message = f"two different items are called `{id}`; copies must have the same attrs"
        raise id.error(Code.DUPLICATE, message)
    faces[symbol] = face
    world.copies.setdefault(symbol, [])
    return symbol


def _start(
    checker: ExpressionChecker,
    written: Text | None,
    kind: Kind,
    owner: int,
    enum_values: list[int],
    scope: Scope,
) -> int:
    """Gives the number of the zone that an item starts in.

    `start` may name a table of zones and give no key. The key is then the first of `enum_values`
    that the table has. Those are the values of the item's enum attrs, followed by its id.
    """
    if written is None:
        raise kind.name.error(
            Code.SHAPE, f"say which zone each {kind.name} begins in, with `start`"
        )
    world, keyed = checker.world, KEYED.fullmatch(written)
    name = written.renamed(keyed[1]) if keyed else written
    if keyed and not (fold(name) in world.piles and world.piles[fold(name)].keys):
        tables = (key for key, pile in world.piles.items() if pile.keys)
        raise unknown_name(name, f"`{name}` is not a table of zones", tables)
    boards = [board for board in world.boards.values() if fold(name) in board.names]
    if pile := world.piles.get(fold(name)):
        if pile.per_player and owner == NONE:
            message = (
                f"each player has a `{name}`, so these items need `per: player` to start there"
            )
            raise name.error(Code.TYPE, message)
        keys = pile.keys.values if pile.keys and pile.keys.type.kind == "enum" else ()
        place = next((keys.index(value) for value in enum_values if value in keys), None)
        if keyed:
            place = _place(checker, pile, Span(written, *keyed.span(2)), scope)
        if pile.keys and place is None:
            message = f"`{name}` is several zones; say which, as in `{name}[{pile.keys.names[0]}]`"
            raise name.error(Code.TYPE, f"{message}, or with an attr's name in the brackets")
        first = owner * pile.width if pile.per_player else 0
        zone = pile.zones[first + (place or 0)]
    elif boards:
        zone = boards[0].names[fold(name)]
    else:
        raise unknown_name(name, f"`{name}` is not a zone or a cell", world.piles, "the zones are")
    if world.zones[zone].kind is not kind:
        raise name.error(Code.TYPE, f"`{name}` does not hold {kind.name} items; see its `of`")
    return zone


def _place(checker: ExpressionChecker, pile: Pile, code: Span, scope: Scope) -> int:
    """Gives the index of the key in a `start` such as `stacks[suit]`."""
    assert pile.keys
    key = coerce.as_numerals(checker.world, checker.constant(code, scope), pile.keys.type)
    assert isinstance(key, Const)
    if key.type.kind != pile.keys.type.kind or key.value not in pile.keys.values:
        given = checker.world.spell(key.type, key.value) if key.value != NONE else "none"
        raise code.error(
            Code.TYPE, f"there is no zone for {given}, only {listing(pile.keys.names)}"
        )
    return pile.keys.values.index(key.value)
