"""The two kinds of node that the `World` holds. The rest of the typed tree is in `nodes`."""

from dataclasses import dataclass

from ruleset.language.typed.types import Type
from ruleset.spec.text.source import Span


@dataclass(eq=False, repr=False)
class Expr:
    type: Type
    span: Span
    effects: int  # a set of the bits that are listed at the top of `nodes`


@dataclass(eq=False, repr=False)
class Const(Expr):
    value: int
