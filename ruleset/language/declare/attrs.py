"""The types that an attr can have, and how its values are read."""

import re
from typing import NamedTuple

from interpreter.ir import NONE
from ruleset.diagnostics import unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check import coerce
from ruleset.language.check.expressions import ExpressionChecker
from ruleset.language.declare.variables import named_type, number_range, read_keys
from ruleset.language.typed import types
from ruleset.language.typed.definitions import Scripts
from ruleset.language.typed.nodes import Const
from ruleset.language.typed.scope import Scope, read_signature
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import Field, FieldScope, Keys, World
from ruleset.spec.model.fields import read_code
from ruleset.spec.parse.yaml_tree import Mapping, Tree
from ruleset.spec.text import names
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

CODE = ("effect", "formula")
WITH_PARAMS = re.compile(r"(effect|formula) *\(")
KEYED = re.compile(r"(\S+) +per +(.+)")


class Attr(NamedTuple):
    """An attr as it is declared. `field` turns it into a `Field`, once its values are known."""

    type: Type
    keys: Keys | None = None
    scripts: Scripts | None = None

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
        found = KEYED.fullmatch(written)
        if not found and ".." in written:
            return cls(number_range(checker, written))
        type = named_type(world, Span(written, *found.span(1)) if found else written.span, CODE)
        if type.kind == "item":
            raise written.error(Code.TYPE, "an attr cannot be an item; use a var")
        return cls(type, read_keys(checker, Span(written, *found.span(2))) if found else None)

    @property
    def is_single_enum(self) -> bool:
        """Whether the attr holds a single value of an enum."""
        return self.type.kind == "enum" and not self.keys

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
        if self.keys or self.scripts:
            raise name.error(
                Code.TYPE, f"`{name}` is not one plain value, so `each` cannot give it"
            )
        fit = coerce.stored(world, value, self.type.or_none if self.absent else self.type, name)
        return fit.value if isinstance(fit, Const) else value.value

    def read(
        self, checker: ExpressionChecker, name: Text, written: Tree, scope: Scope
    ) -> tuple[int, ...]:
        """Reads a mapping such as `{wood: 2}`, and gives a value for each of the attr's keys."""
        assert self.keys
        if not isinstance(written, Mapping):
            example = f"{{{self.keys.names[0]}: …}}"
            raise written.error(Code.SHAPE, f"`{name}` has a value for each key; write `{example}`")
        one, values = Attr(self.type), dict.fromkeys(map(fold, self.keys.names), self.absent)
        for key, code in written.items():
            if fold(key) not in values:
                message = f"`{key}` is not a key of `{name}`"
                raise unknown_name(key, message, self.keys.names, "write one of")
            value = one.constant(checker, read_code(code), scope)
            values[fold(key)] = one.fitted(checker.world, name, value)
        return tuple(values.values())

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
        return Field(str(name), scope, type, first, values, keys=self.keys, scripts=self.scripts)
