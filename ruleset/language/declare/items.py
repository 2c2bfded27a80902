"""Makes the items of a kind from its list.

One entry of the list can stand for many items. Its `each` gives a face for every combination of
values, where a face is an id with its attrs. Each face then has a number of `copies`, and with
`per: player` every player gets that many.
"""

import itertools
import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from interpreter.ir import NONE
from ruleset.diagnostics import Diagnostic, SpecError, listing, suggest, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce, scripts
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.declare.attrs import Attr, link
from ruleset.language.declare.changes import Change, Changes, changed
from ruleset.language.declare.outlines import Written, add_outlines
from ruleset.language.declare.variables import add_field, refuse_too_many
from ruleset.language.syntax.parser import split_blanks
from ruleset.language.typed import types
from ruleset.language.typed.cards import IdField, Printed, ReferenceField
from ruleset.language.typed.nodes import Const, Constants
from ruleset.language.typed.scope import Scope
from ruleset.language.typed.world import MAX_ITEMS, Board, Field, Item, Kind, Pile, World
from ruleset.spec import model
from ruleset.spec.model.fields import read_code, read_words
from ruleset.spec.text import names
from ruleset.spec.text.attr_types import OUTLINE, OUTLINE_ATTRS
from ruleset.spec.text.ids import BLANK
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

# These attrs need no declaration.
BUILT_IN = {"abilities": "abilities", "spares": "int"} | dict.fromkeys(OUTLINE_ATTRS, OUTLINE)
TOO_MANY = f"the game would have more than {MAX_ITEMS:,} items"
KEYED = re.compile(r"(\w+)\[(.+)\]")
Values = dict[str, tuple[int, ...]]  # The values of an item's attrs, by name.


class Face(NamedTuple):
    """An id, and all that the copies with that id share."""

    id: Text
    values: Values
    printed: Printed


def add_items(checker: ExpressionChecker, kind: Kind, spec: model.Items, changes: Changes) -> None:
    world, spec = checker.world, _with_built_in_attrs(spec, changes.attrs(kind.name))
    attrs: dict[str, Attr] = {}
    for name, written in spec.attrs.items():
        with checker.attempt([name]):
            attrs[fold(name)] = Attr.declared(checker, name, written)
    first = len(world.items)
    faces: dict[int, Face] = {}
    outlines: dict[int, tuple[Text, Written]] = {}
    drawn = {name for name, attr in attrs.items() if attr.printed == OUTLINE}
    only = model.Entry.model_construct(id=kind.name, at=kind.name)
    owners = range(world.players) if spec.per else [NONE]
    changes_of = partial(changes.of, kind.name)
    for listed in [only] if spec.list is None else spec.list:
        with checker.attempt([listed.id]):
            for entry, face, scope in _faces(checker, listed, spec, attrs, changes_of):
                copies = _copies(checker, entry, spec, scope, len(owners))
                symbol = _identify(world, kind, faces, face)
                own_keys = (key for key in entry.attrs if fold(key) in drawn)
                outlines[symbol] = face.id, {fold(key): entry.attrs[key] for key in own_keys}
                enum_values = [v[0] for k, v in face.values.items() if attrs[k].is_single_enum]
                spares = _spares(checker, entry, spec, scope)
                for owner in owners:
                    # An item with a wrong `start` is still made, so that code can refer to it.
                    zone = 0
                    with checker.attempt():
                        start = entry.start or spec.start
                        if copies or not spares:
                            keys = [*enum_values, symbol]
                            zone = _start(checker, start, kind, owner, keys, scope)
                    _add_copies(world, Item(symbol, kind, zone), copies, owner)
                if spares:
                    _add_copies(world, Item(symbol, kind, world.spares_of(kind)), spares, NONE)
    kind.items = range(first, len(world.items))
    ids = [item.id for item in world.items[first:]]
    world.enums[f"ids of {kind.name}"] = list(faces)
    printed = {symbol: face.printed for symbol, face in faces.items()}
    for_people = tuple(name for name, attr in attrs.items() if attr.printed)
    kind.fields["id"] = IdField(
        "id", "item", types.enum_of(faces), first, ids, printed=printed, printed_attrs=for_people
    )
    kind.fields["owner"] = world.owner
    if spec.per:
        world.owned.add(str(kind.name))
    for name in (name for name in spec.attrs if fold(name) in attrs):
        if fold(name) in for_people:
            continue
        attr = attrs[fold(name)]
        with checker.attempt([name]):
            refuse_too_many(name, len(ids), attr.keys)
            given = [faces[id].values.get(fold(name)) for id in ids]
            add_field(kind.fields, name, attr.field(name, "item", first, given))
    with checker.attempt():
        add_outlines(checker, kind, spec, outlines)
    for symbol in faces if spec.per else ():
        word = world.symbols[symbol]
        own = [item for item in world.copies[symbol] if world.items[item].zone != kind.spares]
        if len(own) == world.players:
            world.own_items[fold(word)] = Field(word, "player", kind.type, 0, own)
    if all("id" in other.fields for other in world.kinds.values()):
        _link_references(checker)


def _link_references(checker: ExpressionChecker) -> None:
    """Completes the attrs that name other items, once the last kind has been declared."""
    for kind in checker.world.kinds.values():
        for field in kind.fields.values():
            if isinstance(field, ReferenceField):
                link(checker, field)


def _with_built_in_attrs(spec: model.Items, changed: list[Text]) -> model.Items:
    """Declares the built-in attrs, such as `abilities`, that an entry gives undeclared."""
    declared = {fold(name) for name in spec.attrs}
    given = itertools.chain(*(entry.attrs for entry in spec.list or ()), changed)
    keys = (key for key in given if fold(key) not in declared)
    added = {key: key.renamed(BUILT_IN[fold(key)]) for key in keys if fold(key) in BUILT_IN}
    if "spares" in map(fold, added) and spec.spares is None:
        spec = spec.model_copy(update={"spares": next(iter(added)).renamed("0")})
    once = {fold(key): (key, type) for key, type in reversed(added.items())}
    return spec.model_copy(update={"attrs": spec.attrs | dict(once.values())})


def _add_copies(world: World, item: Item, count: int, owner: int) -> None:
    for _ in range(count):
        world.copies[item.id].append(len(world.items))
        world.items.append(item)
        world.owner.values.append(owner)


def _spares(checker: ExpressionChecker, entry: model.Entry, spec: model.Items, scope: Scope) -> int:
    """How many of an entry's items wait outside the game, for `create`."""
    if spec.spares is None:
        return 0
    code = next((read_code(v) for k, v in entry.attrs.items() if fold(k) == "spares"), spec.spares)
    count = checker.count(code, "`spares`", 0, scope)
    if len(checker.world.items) + count > MAX_ITEMS:
        raise code.error(Code.LIMIT, TOO_MANY)
    return count


def _copies(
    checker: ExpressionChecker, entry: model.Entry, spec: model.Items, scope: Scope, owners: int
) -> int:
    number = entry.copies or spec.copies
    copies = checker.count(number, "`copies`", 0, scope) if number else 1
    if len(checker.world.items) + copies * owners > MAX_ITEMS:
        raise (number or entry.id).error(Code.LIMIT, TOO_MANY)
    return copies


def _faces(
    checker: ExpressionChecker,
    entry: model.Entry,
    spec: model.Items,
    attrs: dict[str, Attr],
    changes_of: Callable[[str], list[Change]],
) -> Iterator[tuple[model.Entry, Face, Scope]]:
    """Yields each face of an entry, with the entry as changed for it, and the scope of its code."""
    # `name` is what people see, unless the kind has an attr of that name which rules can read.
    has_name = "name" not in spec.attrs or "name" in attrs and attrs["name"].printed == "text"
    in_id = [fold(blank.words) for blank in split_blanks(entry.id.span)[1]]
    given = (key for key in entry.attrs if not (has_name and fold(key) == "name"))
    for key in (*given, *(key for key in entry.each if fold(key) not in in_id)):
        if fold(key) not in attrs:
            if fold(key) in map(fold, spec.attrs):
                raise SpecError([])  # The attr's type is wrong, and that has been reported.
            found = key.diagnostic(Code.UNKNOWN_KEY, f"`{key}` is not one of this kind's `attrs`")
            keys = [*attrs, "id", "name", "each", "copies", "start"]
            found = suggest(found, key, keys, otherwise="declare it there")
            checker.collector.add(found, [] if found.edit else [key])
            raise SpecError([])
    choices = [_each(checker, code) for code in entry.each.values()]
    if len(checker.world.copies) + math.prod(map(len, choices)) > MAX_ITEMS:
        raise entry.id.error(Code.LIMIT, TOO_MANY)
    for combination in itertools.product(*choices):
        each, own = dict(zip(entry.each, combination, strict=True)), entry
        id, values, scope = _values(checker, entry, attrs, each, has_name)
        if changes := changes_of(id):
            # The item keeps its id, even if that was made from an attr which has now changed.
            with checker.attempt():
                own = changed(entry, changes, attrs)
            _, values, scope = _values(checker, own, attrs, each, has_name)
        named = {fold(key): value for key, value in each.items()}
        for key, written in own.attrs.items():
            if (attr := attrs.get(fold(key))) and attr.scripts:
                with checker.attempt([key]):
                    name, code = entry.id.renamed(id), read_code(written)
                    values[fold(key)] = (scripts.add(checker, attr.scripts, name, code, named),)
        printed = _printed(checker, own, attrs, has_name, scope)
        yield own, Face(entry.id.renamed(id), values, printed), scope


def _values(
    checker: ExpressionChecker,
    entry: model.Entry,
    attrs: dict[str, Attr],
    each: dict[Text, Const],
    has_name: bool,
) -> tuple[str, Values, Scope]:
    """Works out one item's id and its attrs, apart from those that are code or only for people."""
    world, scope, given = checker.world, Scope.of("an item list"), dict(each)
    values: Values = {}
    for key, value in given.items():
        scope.bind(key.span, value)
    for key, written in entry.attrs.items():
        attr = attrs.get(fold(key))
        if not attr or attr.printed or attr.scripts or has_name and fold(key) == "name":
            continue
        with checker.attempt([key]):
            if attr.target:
                named = _filled(checker, entry, read_code(written), scope)
                values[fold(key)] = (attr.refer(world, named),)
            elif attr.keys:
                values[fold(key)] = attr.read(checker, key, written, scope)
            else:
                given[key] = attr.constant(checker, read_code(written), scope)
    for key, value in given.items():
        if fold(key) in attrs:
            with checker.attempt():
                values[fold(key)] = (attrs[fold(key)].fitted(world, key, value),)
        scope.bind(key.span, value)
    texts, blanks = split_blanks(entry.id.span)
    words = [_spell(world, checker.constant(blank, scope)) for blank in blanks]
    return "".join(itertools.chain(*zip(texts, [*words, ""], strict=True))), values, scope


def _printed(
    checker: ExpressionChecker,
    entry: model.Entry,
    attrs: dict[str, Attr],
    has_name: bool,
    scope: Scope,
) -> Printed:
    given = {fold(key): written for key, written in entry.attrs.items()}

    def read(key: str) -> Text:
        return _filled(checker, entry, read_words(given[key]), scope)

    def of_type(type: str) -> dict[str, Text]:
        keys = (key for key, attr in attrs.items() if attr.printed == type and key in given)
        return {key: read(key) for key in keys if not (has_name and key == "name")}

    name = read("name") if has_name and "name" in given else None
    return Printed(name, of_type("text"), of_type("image"))


def _filled(checker: ExpressionChecker, entry: model.Entry, text: Text, scope: Scope) -> Text:
    """Fills in each blank that is a name from the entry's `each`. Other braces are only text."""
    each = set(map(fold, entry.each))

    def fill(blank: re.Match[str]) -> str:
        value = scope.locals[fold(blank[1])] if fold(blank[1]) in each else None
        return _spell(checker.world, value) if isinstance(value, Const) else blank[0]

    return text.renamed(BLANK.sub(fill, text)) if each else text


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


def _identify(world: World, kind: Kind, faces: dict[int, Face], face: Face) -> int:
    """Declares an id, and gives its symbol. Items that share an id must have the same attrs."""
    id = face.id
    if fault := names.name_fault(id):
        raise id.error(Code.NAME, fault)
    # A kind with no list has one id, its own name. If a zone has that name too, the zone keeps it.
    shared = id == kind.name and fold(id) in world.declared
    symbol = world.symbol(id) if shared else coerce.name_symbol(world, id, "an item")
    if symbol in world.copies and not (symbol in faces and _are_alike(faces[symbol], face)):
        first = faces[symbol].id if symbol in faces else world.declared.get(fold(id), (id,))[0]
        raise _clash(first, id, symbol in faces)
    faces.setdefault(symbol, face)
    world.copies.setdefault(symbol, [])
    return symbol


def _are_alike(first: Face, second: Face) -> bool:
    def name(face: Face) -> str:
        """Names count only if the id was made from them, since it may then be shared by chance."""
        written = face.printed.name
        is_made = written is not None and written.start == face.id.start
        return fold("_".join((written if written and is_made else face.id).split()))

    same_print = first.printed[1:] == second.printed[1:] and name(first) == name(second)
    return first.values == second.values and same_print


def _clash(first: Text, second: Text, in_one_list: bool) -> SpecError:
    """Makes the error for two items with one id, which says where both of them are."""
    one, other = (id.diagnostic(Code.DUPLICATE, "") for id in (first, second))

    def place(found: Diagnostic) -> str:
        where = f"row {found.cell.row}" if found.cell else f"line {found.line}"
        return where + (f" of {found.file}" if one.file != other.file else "")

    where = f", on {place(one)} and {place(other)}" if one.place != other.place else ""
    message = f"two different items are called `{second}`{where}; copies must have the same attrs"
    if other.cell and in_one_list:
        message += " and name, so rename one, or set `numbered: true` to number their ids"
    return second.duplicate(first, message) if where else second.error(Code.DUPLICATE, message)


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
        zone = _cell_for(boards[0], name, kind, owner)
    else:
        raise unknown_name(name, f"`{name}` is not a zone or a cell", world.piles, "the zones are")
    if world.zones[zone].kind is not kind:
        raise name.error(Code.TYPE, f"`{name}` does not hold {kind.name} items; see its `of`")
    return zone


def _cell_for(board: Board, name: Text, kind: Kind, owner: int) -> int:
    """Gives the zone for a kind at a named cell, on the owner's board if each player has one."""
    if board.per_player and owner == NONE:
        message = f"each player has a `{name}`, so these items need `per: player` to start there"
        raise name.error(Code.TYPE, message)
    index = board.names[fold(name)] - board.cells.start
    index += owner * board.topology.per_copy if board.per_player else 0
    return board.layers.get(fold(kind.name), board).cells[index]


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
