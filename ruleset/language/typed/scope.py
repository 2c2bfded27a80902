"""What names mean at one point in a spec's code."""

import re
from collections import ChainMap
from enum import Enum
from typing import NamedTuple

from ruleset.diagnostics.codes import Code
from ruleset.language.syntax.parser import parse_definition
from ruleset.language.typed.definitions import Define
from ruleset.language.typed.nodes import Expr, Variable
from ruleset.language.typed.world import RESERVED, World
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text import names
from ruleset.spec.text.source import Span, Text

SIGNATURE = re.compile(r"([^()]*?) *(?:\(([^()]*)\))?")


class Settles(Enum):
    """Where some code lets the standing checks and the waiting triggers run."""

    NEVER = 0  # as in an action, an effect or an ability
    AT_DECISIONS = 1  # as in a `for` or a define of a phase
    EACH_LINE = 2  # as in a phase's own lines


class Scope(NamedTuple):
    """The local names at one point in the code, and what else that point allows.

    A local stands for a variable, or directly for a constant or a table. It maps to None if its
    definition had a mistake, so that its uses are not reported as further mistakes.
    """

    locals: ChainMap[str, Variable | Expr | None]
    section: str  # the part of the spec that the code is in, as messages call it
    has_me: bool
    breaks: list[Span] | None = None  # the innermost loop's `break`s; None outside a loop
    via: Span | None = None  # inside a define: the use in `section` that led here
    settles: Settles = Settles.NEVER
    prevented: Variable | None = None  # inside a replacement: the variable that `prevent` sets

    @classmethod
    def of(cls, section: str, has_me: bool = False) -> "Scope":
        return cls(ChainMap(), section, has_me)

    def inner(self) -> "Scope":
        return self._replace(locals=self.locals.new_child())

    def as_one_line(self) -> "Scope":
        """The scope for a block that settles as a whole, and inside only around its decisions."""
        is_in_phase = self.settles is not Settles.NEVER
        return self._replace(settles=Settles.AT_DECISIONS) if is_in_phase else self

    def bind(self, name: Span, meaning: Variable | Expr | None) -> None:
        word = names.fold(name.words)
        if word in RESERVED:
            raise name.error(Code.NAME, f"`{word}` is a word of the language; choose another name")
        self.locals[word] = meaning


def read_define(
    world: World, key: Text, code: Text, collector: ErrorCollector
) -> tuple[str, Define]:
    """Parses a define and declares its name. Gives the name as it is looked up, and the define."""
    name, params = read_signature(key, "a define")
    return world.declare(name, "a define"), Define(name, params, parse_definition(code, collector))


def read_signature(key: Text, what: str) -> tuple[Text, tuple[Span, ...]]:
    """Splits `name(first, second)` into the name and its params."""
    found = SIGNATURE.fullmatch(key)
    if not found:
        raise key.error(Code.SHAPE, f"{what} is called `name` or `name(first, second)`")
    name = key if found[1] == key else key.renamed(found[1])
    params = []
    if found[2] and found[2].strip():
        for part in re.finditer(r"(?:^|,) *([^,]*?) *(?=,|$)", found[2]):
            params.append(Span(key, found.start(2) + part.start(1), found.start(2) + part.end(1)))
    seen = set()
    for span in (Span(key, *found.span(1)), *params):
        word = key[span.start : span.end]
        if fault := names.name_fault(word):
            raise span.error(Code.SHAPE, fault)
    for span in params:
        if names.fold(span.words) in seen:
            raise span.error(Code.DUPLICATE, f"`{span.words}` is given twice")
        seen.add(names.fold(span.words))
    return name, tuple(params)
