"""The types that an attr can have, and how its values are read."""

import re
from typing import NamedTuple

from interpreter.ir import NONE
from ruleset.diagnostics import listing, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.declare.variables import named_type, number_range, read_keys
from ruleset.language.typed import types
from ruleset.language.typed.cards import ReferenceField, SetField
from ruleset.language.typed.definitions import Scripts
from ruleset.language.typed.nodes import Const
from ruleset.language.typed.scope import Scope, read_signature
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Field, FieldScope, Keys, Kind, World
from ruleset.spec.model.fields import read_code
from ruleset.spec.parse.yaml_tree import Mapping, Sequence, Tree
from ruleset.spec.text import names
from ruleset.spec.text.attr_types import OUTLINE, OUTLINE_ATTRS, PRINTED_TYPES, SET_TYPE, TABLE_TYPE
from ruleset.spec.text.ids import id_from
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

CODE = ("effect", "formula", "abilities")
WITH_PARAMS = re.compile(r"(effect|formula) *\(")


class Attr(NamedTuple):
    """An attr as it is declared. `field` turns it into a `Field`, once its values are known."""

    type: Type
    keys: Keys | None = None
    scripts: Scripts | None = None
    is_set: bool = False
    printed: str = ""  # `text`, `image` or `outline`, for an attr that no rule can read
    target: Kind | None = None  # for an attr that names another item
    references: list[Text] = []  # the ids that such an attr has been given so far

    @classmethod
    def of_code(cls, name: Text, kind: str, params: tuple[Span, ...] = ()) -> "Attr":
        """Makes an effect or a formula. The attr's value is the number of an item's script."""
        for param in (param for param in params if fold(param.words) == "it"):
            raise param.error(Code.NAME, "`it` is the item or cell itself; choose another name")
        return cls(types.INT, scripts=Scripts(name, kind, params, [], [], {}))

    @classmethod
    def declared(cls, checker: ExpressionChecker, name: Text, written: Text) -> "Attr":
        """Reads an attr's type, such as `int`, `1..6`, `int per resource` or `effect(target)`."""
        world = checker.world
        if written in CODE and written not in world.enums:
            return cls.of_code(name, str(written))
        if found := WITH_PARAMS.match(written):
            params = read_signature(written, f"the type of this {found[1]}")[1]
            return cls.of_code(name, found[1], params)
        is_own_type = any(written in some for some in (world.enums, world.boards, world.kinds))
        if written == OUTLINE and not is_own_type and fold(name) not in OUTLINE_ATTRS:
            message = f"only {listing(OUTLINE_ATTRS)} can be an `{OUTLINE}`"
            raise written.error(Code.TYPE, message)
        if written in (*PRINTED_TYPES, OUTLINE) and not is_own_type:
            return cls(types.NONE, printed=str(written))
        if found := SET_TYPE.fullmatch(written):
            members = read_keys(checker, Span(written, *found.span(1)))
            if members.type.kind != "enum":
                raise written.error(Code.TYPE, "a set holds the values of an enum")
            return cls(types.BOOL, members, is_set=True)
        found = TABLE_TYPE.fullmatch(written)
        if not found and ".." in written:
            return cls(number_range(checker, written))
        others = (*CODE, *PRINTED_TYPES)
        type = named_type(world, Span(written, *found.span(1)) if found else written.span, others)
        keys = read_keys(checker, Span(written, *found.span(2))) if found else None
        if type.kind == "item":
            if keys:
                raise written.error(Code.TYPE, "an attr with `per` cannot hold items; use a var")
            return cls(types.enum_of([]), target=world.kind_of(type), references=[])
        return cls(type, keys)

    @property
    def is_single_enum(self) -> bool:
        """Whether the attr holds a single value of an enum."""
        return self.type.kind == "enum" and not (self.keys or self.target)

    @property
    def absent(self) -> int:
        """The value for an item that does not give one.

        It is false for a `bool`, and 0 in a table of numbers, so that a cost that names no wood
        needs 0 wood. Otherwise it is `none`.
        """
        zero = self.type.kind == "bool" or self.keys and self.type.kind == "int"
        return 0 if zero else NONE

    def constant(self, checker: ExpressionChecker, word: Text, scope: Scope) -> Const:
        """Evaluates a value that is written for this attr.

        An unknown name is reported here and not by the checker, so that the hint can list the
        values that this attr takes.
        """
        world, type = checker.world, self.type
        known = (scope.locals, checker.defines, world.values, world.symbol_ids, ("none",))
        is_name = not names.name_fault(word) and word.lower() not in names.BOOLEANS
        is_new = is_name and not any(fold(word) in some for some in known)
        if is_new and type.kind in ("enum", "bool", "int"):
            values = [world.symbols[value] for value in sorted(type.values)] or ["true", "false"]
            message = f"`{word}` is not a value of this attr"
            if type.kind == "int":
                numbers = [*scope.locals, *world.values]
                raise unknown_name(word, message, numbers, otherwise="write a whole number")
            raise unknown_name(word, message, values, "write one of")
        return checker.constant(word, scope)

    def fitted(self, world: World, name: Text, value: Const) -> int:
        """Checks that a constant fits the attr's type, and gives the number to store."""
        if self.keys or self.scripts or self.printed or self.target:
            raise name.error(
                Code.TYPE, f"`{name}` is not one plain value, so `each` cannot give it"
            )
        fit = coerce.stored(world, value, self.type.or_none if self.absent else self.type, name)
        return fit.value if isinstance(fit, Const) else value.value

    def read(
        self, checker: ExpressionChecker, name: Text, written: Tree, scope: Scope
    ) -> tuple[int, ...]:
        """Reads a list, or a mapping such as `{wood: 2}`. Gives a value for each key."""
        assert self.keys
        if self.is_set:
            return self._members(checker, name, written, scope)
        one, values = Attr(self.type), dict.fromkeys(map(fold, self.keys.names), self.absent)
        if isinstance(written, Sequence) and len(written) == len(values):
            listed = (one.constant(checker, read_code(code), scope) for code in written)
            return tuple(one.fitted(checker.world, name, value) for value in listed)
        if not isinstance(written, Mapping):
            forms = f"`{{{self.keys.names[0]}: …}}`, or a list of all {len(values)} in order"
            raise written.error(Code.SHAPE, f"`{name}` has a value for each key; write {forms}")
        for key, code in written.items():
            if fold(key) not in values:
                message = f"`{key}` is not a key of `{name}`"
                raise unknown_name(key, message, self.keys.names, "write one of")
            value = one.constant(checker, read_code(code), scope)
            values[fold(key)] = one.fitted(checker.world, name, value)
        return tuple(values.values())

    def _members(
        self, checker: ExpressionChecker, name: Text, written: Tree, scope: Scope
    ) -> tuple[int, ...]:
        """Reads a set such as `[spell, trap]`, and gives true or false for each of its keys."""
        assert self.keys
        if isinstance(written, Mapping):
            raise written.error(Code.SHAPE, f"`{name}` is a set; write `[{self.keys.names[0]}, …]`")
        one, members = Attr(self.keys.type), set()
        for code in written if isinstance(written, Sequence) else [written]:
            value = one.constant(checker, read_code(code), scope)
            members.add(one.fitted(checker.world, name, value))
        return tuple(int(key in members) for key in self.keys.values)

    def refer(self, world: World, written: Text) -> int:
        """Gives the symbol of the item that is named, which may be declared only later."""
        assert self.target
        if written == "none":
            return NONE
        is_id = not names.name_fault(written)
        id = written if is_id else written.renamed(id_from(written, self.target.name))
        self.references.append(id)
        return world.symbol(id)

    def field(
        self, name: Text, scope: FieldScope, first: int, given: list[tuple[int, ...] | None]
    ) -> Field:
        """Makes the field from each holder's values, narrowing a number's bounds to those given."""
        type, blank = self.type, (self.absent,) * (len(self.keys.values) if self.keys else 1)
        values = [value for row in given for value in row or blank]
        if type.kind == "int":
            numbers = [value for value in values if value != NONE] or [0]
            type = types.between(min(numbers), max(numbers))
        type = type.or_none if NONE in values else type
        if self.is_set:
            return SetField(str(name), scope, type, first, values, keys=self.keys)
        if self.target:
            return ReferenceField(
                str(name), scope, type, first, values, target=self.target, written=self.references
            )
        return Field(str(name), scope, type, first, values, keys=self.keys, scripts=self.scripts)


def link(checker: ExpressionChecker, field: ReferenceField) -> None:
    """Checks the ids that an attr was given, and gives it its type. Every item must be declared."""
    assert field.target
    world, ids = checker.world, field.target.fields["id"].type
    known = {fold(world.symbols[id]): world.symbols[id] for id in sorted(ids.values)}
    for id in (id for id in field.written if fold(id) not in known):
        with checker.attempt():
            message = f"`{id}` is not {types.article(field.target.name)}"
            raise unknown_name(id, message, known.values())
    # An item with no copies is not in the game, so nothing can refer to it.
    field.values = [id if world.copies.get(id) else NONE for id in field.values]
    field.type = types.enum_of(filter(world.copies.get, ids.values))
    field.type = field.type.or_none if NONE in field.values else field.type
    copies = [[NONE] if id == NONE else world.copies[id] for id in field.values]
    if all(len(some) == 1 for some in copies):
        type = field.target.type._replace(optional=field.type.optional)
        field.as_items = Field(field.name, "item", type, field.first, [some[0] for some in copies])
