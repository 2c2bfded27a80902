"""What is known of one spec at one moment. Each part is worked out when it is first needed."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ruleset.diagnostics import Diagnostic, SpecError, in_order
from ruleset.diagnostics.codes import Code
from ruleset.engine.probe import Probe
from ruleset.language import rules
from ruleset.language.check.actions import Checker
from ruleset.language.resolve import Index, Occurrence, resolve
from ruleset.spec.load.document import Document
from ruleset.spec.model import params
from ruleset.spec.parse.yaml_tree import Mapping, Sequence, Tree
from ruleset.spec.text.source import Text
from ruleset.validate.check import check_reading
from ruleset.validate.static.renames import blame_declarations

# After one of these, a part of the spec is missing, and the other errors would only follow from it.
UNREADABLE = (Code.YAML, Code.ENCODING, Code.EXTENDS, Code.INCLUDE)

KeyPath = tuple[str | int, ...]


class Analysis:
    """`document` is None if not even the first file can be read, and `errors` then says why."""

    def __init__(self, path: Path, document: Document | None, errors: list[Diagnostic]) -> None:
        self.path, self.document = path, document
        self._errors = [*errors, *(document.collector.errors if document else ())]
        self.game: Probe | None = None  # once `diagnostics` has compiled it

    @property
    def files(self) -> list[Path]:
        sources = self.document.sources if self.document else []
        return [Path(source.file) for source in sources] or [self.path]

    @cached_property
    def index(self) -> Index:
        return resolve(self.document) if self.document else Index([], [])

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        if not self.document or any(error.code in UNREADABLE for error in self._errors):
            return in_order(self._errors)
        try:
            found, self.game = check_reading(self.document)
        except SpecError as error:
            return error.diagnostics
        return found

    @cached_property
    def checker(self) -> Checker | None:
        """The checker, with the types of whatever code has no mistake."""
        with suppress(SpecError):
            if document := self.document:
                spec, collector = document.spec, document.collector.copy()
                players = params.player_counts(spec).start
                values = params.settle(spec, players, {}, collector)
                return rules.survey(spec, players, values, collector)[1]
        return None

    @property
    def errors_in_rules(self) -> list[Diagnostic]:
        """The part of `diagnostics` that matters most, and that takes a third of the time."""
        if self.document and self.checker and not self._errors:
            return blame_declarations(self.document, self.checker.collector.errors)
        return [one for one in self.diagnostics if one.severity == "error"]

    def name_at(self, file: Path, line: int, column: int) -> Occurrence | None:
        return self.index.at(str(file), line, column)


def pairs_in(tree: Tree, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Mapping, Text, Tree]]:
    """Yields each key at any depth, after the path to its mapping and that mapping."""
    if isinstance(tree, Mapping):
        for key, value in tree.items():
            yield path, tree, key, value
            yield from pairs_in(value, (*path, key))
    elif isinstance(tree, Sequence):
        for number, entry in enumerate(tree):
            yield from pairs_in(entry, (*path, number))
