"""Code that has a name and has been parsed, but gets its types only where it is used."""

from typing import NamedTuple

from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed.base import Const
from ruleset.language.typed.types import Type
from ruleset.spec.text.source import Span, Text


class Define(NamedTuple):
    name: Text
    params: tuple[Span, ...]
    body: tuple[Syntax, ...]

    @property
    def usage(self) -> str:
        params = ", ".join(param.words for param in self.params)
        return f"{self.name}({params})" if params else str(self.name)

    @property
    def has_value(self) -> bool:
        """Whether it has the shape of a formula: any `let` lines, then an expression."""
        kinds = [statement.kind for statement in self.body]
        return kinds[-1:] == ["bare"] and all(kind == "let" for kind in kinds[:-1])


class Script(NamedTuple):
    """The code of one item's or cell's effect or formula, as a define named after the item."""

    define: Define
    given: dict[str, Const]  # the names from the item's `each`


class Scripts(NamedTuple):
    """All the scripts of one attr."""

    name: Text
    kind: str  # `effect`, `formula` or `abilities`
    params: tuple[Span, ...]
    types: list[Type]  # of the params, once the first use has given them
    codes: list[Script]
    numbers: dict[object, int]  # the index in `codes` of each distinct script

    @property
    def names(self) -> list[str]:
        return [param.words for param in self.params]
