"""What a built-in function is given, and how it is declared."""

from collections.abc import Callable
from typing import NamedTuple

from ruleset.language.check import coerce
from ruleset.language.typed.nodes import Expr, apply
from ruleset.language.typed.types import Type
from ruleset.language.typed.world import World
from ruleset.spec.text.source import Span

ONE, TWO = range(1, 2), range(2, 3)


class Call(NamedTuple):
    """One use of a built-in, whose arguments have been checked but not yet fitted to it."""

    world: World
    name: str
    span: Span
    args: list[Expr]

    def make(self, type: Type, *args: Expr, effects: int = 0) -> Expr:
        """Makes the node for this use. Its op has the built-in's name."""
        return apply(self.name, type, self.span, *args, effects=effects)

    def members(self) -> Expr:
        """The first argument, as a collection."""
        return coerce.collection(self.world, self.args[0])


class Builtin(NamedTuple):
    usage: str  # its arguments, as an error message shows them
    arity: range
    check: Callable[[Call], Expr]
    keyed: bool = False  # whether its comprehension may end in `by`
    nested: bool = False  # whether it takes a collection of collections
