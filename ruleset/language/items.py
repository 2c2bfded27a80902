"""Makes the items of a kind from its list."""

import itertools
import math
from collections.abc import Iterator

from interpreter.ir import NONE
from ruleset.diagnostics import SpecError, suggestion
from ruleset.language import coerce, types
from ruleset.language.expressions import ExpressionChecker
from ruleset.language.parser import split_blanks
from ruleset.language.scope import Scope
from ruleset.language.tree import Const, Constants
from ruleset.language.types import Type
from ruleset.language.variables import add_field, named_type
from ruleset.language.world import MAX_ITEMS, Field, Item, Kind, World
from ruleset.spec import model, names
from ruleset.spec.names import fold
from ruleset.spec.text import Text

Face = dict[str, int]  # an item's attrs


def add_items(checker: ExpressionChecker, kind: Kind, spec: model.Items) -> None:
    world = checker.world
    attrs: dict[str, Type] = {}
    for name, written in spec.attrs.items():
        with checker.attempt([name]):
            if (type := named_type(world, written)).kind == "item":
                raise written.error("type", "an attr cannot be an item; use a var")
            attrs[fold(name)] = type
    first = len(world.items)
    faces: dict[int, Face] = {}
    only = model.Entry.model_construct(id=kind.name, at=kind.name)
    owners = range(world.players) if spec.per else [NONE]
    for entry in [only] if spec.list is None else spec.list:
        with checker.attempt([entry.id]):
            for id, face, copies in _faces(checker, entry, spec, attrs, len(owners)):
                symbol = _identify(world, entry.id.renamed(id), kind, faces, face)
                for owner in owners:
                    zone = 0  # if it has no place, the item must still exist for the code's sake
                    with checker.attempt():
                        zone = _start(world, entry.start or spec.start, kind, owner)
                    for _ in range(copies):
                        world.copies[symbol].append(len(world.items))
                        world.items.append(Item(symbol, kind, zone))
                        world.owner.values.append(owner)
    kind.items = range(first, len(world.items))
    ids = [item.id for item in world.items[first:]]
    world.enums[f"ids of {kind.name}"] = list(faces)
    kind.fields["id"] = Field("id", "item", types.enum_of(faces), first, ids)
    kind.fields["owner"] = world.owner
    for name in (name for name in spec.attrs if fold(name) in attrs):
        type = attrs[fold(name)]
        values = [faces[id].get(fold(name), 0 if type.kind == "bool" else NONE) for id in ids]
        if type.kind == "int":
            numbers = [value for value in values if value != NONE] or [0]
            type = types.between(min(numbers), max(numbers))
        type = type.or_none if NONE in values else type
        with checker.attempt():
            add_field(kind.fields, name, Field(str(name), "item", type, first, values))


def _faces(
    checker: ExpressionChecker,
    entry: model.Entry,
    spec: model.Items,
    attrs: dict[str, Type],
    owners: int,
) -> Iterator[tuple[str, Face, int]]:
    """The id, attrs and number of copies of each item that one entry stands for."""
    world = checker.world
    texts, blanks = split_blanks(entry.id.span)
    in_id = [fold(blank.words) for blank in blanks]
    for key in (*entry.attrs, *(key for key in entry.each if fold(key) not in in_id)):
        if fold(key) not in attrs:
            hint = suggestion(key, [*attrs, "id", "each", "copies", "start"])
            message = f"`{key}` is not one of this kind's `attrs`{hint or '; declare it there'}"
            checker.damage.add(key.diagnostic("unknown-key", message), [] if hint else [key])
            raise SpecError([])
    choices = [_each(checker, code) for code in entry.each.values()]
    too_many = f"the game would have more than {MAX_ITEMS:,} items"
    if len(world.copies) + math.prod(map(len, choices)) > MAX_ITEMS:
        raise entry.id.error("limit", too_many)
    for combination in itertools.product(*choices):
        scope = Scope.of("an item list")
        given = dict(zip(entry.each, combination, strict=True))
        for key, value in given.items():
            scope.bind(key.span, value)
        for key, written in entry.attrs.items():
            with checker.attempt([key]):
                _refuse_unknown_word(checker, written, attrs[fold(key)], scope)
                given[key] = checker.constant(written, scope)
        face = {}
        for key, value in given.items():
            if fold(key) in attrs:
                type = attrs[fold(key)]
                with checker.attempt():
                    coerce.stored(world, value, type if type.kind == "bool" else type.or_none, key)
                    face[fold(key)] = value.value
            scope.bind(key.span, value)
        words = [_spell(world, checker.constant(blank, scope)) for blank in blanks]
        id = "".join(itertools.chain(*zip(texts, [*words, ""], strict=True)))
        code = entry.copies or spec.copies
        copies = checker.count(code, "`copies`", 0, scope) if code else 1
        if len(world.items) + copies * owners > MAX_ITEMS:
            raise (code or entry.id).error("limit", too_many)
        yield id, face, copies


def _refuse_unknown_word(checker: ExpressionChecker, word: Text, type: Type, scope: Scope) -> None:
    """The attr's own values are a better hint than every name in the game."""
    world = checker.world
    known = (scope.locals, checker.defines, world.values, world.symbol_ids, ("none",))
    if names.name_fault(word) or word.lower() in names.BOOLEANS:
        return
    if type.kind in ("enum", "bool", "int") and not any(fold(word) in some for some in known):
        values = [world.symbols[value] for value in sorted(type.values)] or ["true", "false"]
        hint = suggestion(word, values, "write one of")
        if type.kind == "int":
            hint = suggestion(word, [*scope.locals, *world.values]) or "; write a whole number"
        raise word.error("unknown-name", f"`{word}` is not a value of this attr{hint}")


def _each(checker: ExpressionChecker, code: Text) -> list[Const]:
    node = checker.formula(code, Scope.of("`each`"))
    if not isinstance(node, Constants):
        message = f"`each` takes an enum, a list or a range, of at most {MAX_ITEMS:,} fixed values"
        raise node.span.error("constant", message)
    make = {"int": coerce.number, "enum": coerce.symbol}.get(node.type.each.kind)
    return [
        make(value, node.span)
        if make and value != NONE
        else Const(node.type.each, node.span, 0, value)
        for value in node.values
    ]


def _spell(world: World, node: Const) -> str:
    if node.type.kind not in ("enum", "int") or node.value == NONE:
        raise coerce.mismatch(node, "a number or a named value")
    return world.symbols[node.value] if node.type.kind == "enum" else str(node.value)


def _identify(world: World, id: Text, kind: Kind, faces: dict[int, Face], face: Face) -> int:
    if fault := names.name_fault(id):
        raise id.error("name", fault)
    # The one id of a kind with no list gives way to a zone of the same name.
    shared = id == kind.name and fold(id) in world.declared
    symbol = world.symbol(id) if shared else coerce.name_symbol(world, id, "an item")
    if symbol in world.copies and faces.get(symbol) != face:
        message = f"two different items are called `{id}`; copies must have the same attrs"
        raise id.error("duplicate", message)
    faces[symbol] = face
    world.copies.setdefault(symbol, [])
    return symbol


def _start(world: World, name: Text | None, kind: Kind, owner: int) -> int:
    if name is None:
        raise kind.name.error("shape", f"say which zone each {kind.name} begins in, with `start`")
    boards = [board for board in world.boards.values() if fold(name) in board.names]
    if pile := world.piles.get(fold(name)):
        if pile.per_player and owner == NONE:
            message = (
                f"each player has a `{name}`, so these items need `per: player` to start there"
            )
            raise name.error("type", message)
        (world.members if pile.per_player else world.mentioned).add(fold(name))
        zone = pile.zones[owner if pile.per_player else 0]
    elif boards:
        zone = boards[0].names[fold(name)]
    else:
        hint = suggestion(name, world.piles, "the zones are")
        raise name.error("unknown-name", f"`{name}` is not a zone or a cell{hint}")
    if world.zones[zone].kind is not kind:
        raise name.error("type", f"`{name}` does not hold {kind.name} items; see its `of`")
    return zone
