"""Looks up what a spec's `words` say about its names and its code."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar

from interpreter.ir.program import Sort
from ruleset.api import Game
from ruleset.compiler.core.lowering import sort_of
from ruleset.diagnostics import SpecError
from ruleset.language.syntax.parser import BLANKS
from ruleset.language.typed.scope import Scope
from ruleset.show.templates import plainly
from ruleset.spec.model.words import DecisionWords, MoveWords, written_words
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.source import Span, Text

T = TypeVar("T")


class Glossary:
    """A spec's `words`, as they were written. A misshapen part is left out, and is in `errors`."""

    def __init__(self, game: Game) -> None:
        self._compiled, collector = game.compiled, ErrorCollector()
        self.written = written = written_words(game.compiled.document.spec, collector)
        self.errors = collector.errors
        self.about, self.rules = _by_key(written.about), _by_key(written.rules)
        self.endings, self._moves = _by_key(written.endings), _by_key(written.moves)
        self._constants: dict[str, tuple[Sort, int] | None] = {}

    def move(self, action: str) -> MoveWords:
        return self._moves.get(plainly(action)) or MoveWords.model_construct()

    def decision_key(self, code: str) -> Text | None:
        """Returns the longest key of `decisions` that the decision's code begins with."""
        whole = plainly(code)
        keys = (
            k for k in self.written.decisions if re.match(rf"{re.escape(plainly(k))}(?!\w)", whole)
        )
        return max(keys, key=len, default=None)

    def decision(self, code: str) -> DecisionWords:
        key = self.decision_key(code)
        return self.written.decisions[key] if key else DecisionWords.model_construct()

    def constants(self, line: Text) -> dict[str, tuple[Sort, int]]:
        """Returns the value of each of a line's blanks that is known before play."""
        found = {}
        for blank in (blank for blank in BLANKS.finditer(line) if blank[1]):
            if (key := plainly(blank[1])) not in self._constants:
                self._constants[key] = self._constant(Span(line, *blank.span(1)))
            if value := self._constants[key]:
                found[key] = value
        return found

    def _constant(self, code: Span) -> tuple[Sort, int] | None:
        with suppress(SpecError), self._compiled.compiler.checking() as checker:
            node = checker.constant(code, Scope.of("a `doc`"))
            if node.type.kind in ("int", "bool", "enum", "player"):
                return sort_of(node.type), node.value
        return None


def _by_key(written: Mapping[Text, T]) -> dict[str, T]:
    return {plainly(key): value for key, value in written.items()}
