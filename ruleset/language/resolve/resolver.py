"""Holds the work in progress while a spec is resolved, and puts the index together."""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import partial

from ruleset.language.resolve.code import CodeWalker, Scope
from ruleset.language.resolve.flow import DataFlow
from ruleset.language.resolve.index import Index
from ruleset.language.resolve.namespaces import Found, Namespaces, Table
from ruleset.language.resolve.quotations import Quotations
from ruleset.language.resolve.sections import codes, names_in, words
from ruleset.language.resolve.shapes import UNKNOWN, Shapes, one
from ruleset.language.resolve.symbols import Kind, Occurrence, Role, Symbol
from ruleset.spec.load.document import Document
from ruleset.spec.parse.yaml_tree import Tree
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span, Text

# The mappings whose keys declare names. A `*` stands for one key.
DECLARING = (
    *("params", "define", "phases", "actions", "metrics", "end/when", "actions/*/pick"),
    *("components/*", "components/*/*/attrs", "components/*/*/vars", "components/*/*/effects"),
    *("components/boards/*/graph", "components/*/*/stats", "events"),
    *(f"components/boards/*/*/{key}" for key in ("attrs", "vars", "effects")),
)

# Given the sentences and the quotable code by their words, gives pairs of original and quotation.
Quoter = Callable[[dict[str, list[Span]]], Iterator[tuple[Span, Span]]]


class Resolver:
    """The readers of a spec's sections declare names in `names`, and queue the uses here."""

    def __init__(self, document: Document, walker: type[CodeWalker] = CodeWalker) -> None:
        self.document, self._walker = document, walker
        self.names = Namespaces()
        self.flow = DataFlow()
        # The code of each action that a refusal can show, and so a translation or a test can quote.
        self.quotable: dict[Symbol, list[Span]] = defaultdict(list)
        self.quoters: list[Quoter] = []
        self._its: dict[Symbol | None, Symbol] = {}
        self._walkers: dict[object, CodeWalker] = {}  # the latest of each job

    def later(self, walk: Callable[[CodeWalker], object], within: Symbol | None = None) -> None:
        """Queues a job. It runs once all names are declared, and perhaps several times."""

        def job() -> None:
            self._walkers[job] = walker = self._walker(self.names, self.flow, within)
            walk(walker)

        self.flow.enqueue(job)

    def for_each(
        self,
        texts: list[Text],
        walk: Callable[[CodeWalker, Text], object],
        within: Symbol | None = None,
    ) -> None:
        for text in texts:
            self.later(partial(_walk_text, walk, text), within)

    def refer(
        self,
        tree: Tree | None,
        look_up: Callable[[Span], Found] | Table,
        role: Role = Role.USE,
        within: Symbol | None = None,
    ) -> None:
        """Queues a name, or a list of names, that is not code."""
        self.for_each(
            words(tree), lambda walker, name: walker.refer(name.span, look_up, role), within
        )

    def expressions(
        self,
        texts: list[Text],
        within: Symbol | None = None,
        scope: Scope | None = None,
        due: Shapes = UNKNOWN,
    ) -> None:
        own = scope or ChainMap()
        self.for_each(texts, lambda walker, code: walker.expression(code.span, own, due), within)

    def sentences(self, tree: Tree | None, within: Symbol | None, scope: Scope) -> None:
        self.for_each(words(tree), lambda walker, line: walker.sentence(line.span, scope), within)

    def statements(
        self, tree: Tree | None, within: Symbol | None = None, scope: Scope | None = None
    ) -> None:
        own = scope or ChainMap()
        self.for_each(codes(tree), lambda walker, code: walker.program(code, own), within)

    def body(self, tree: Tree | None, owner: Symbol, scope: Scope) -> None:
        """Queues the code of a define, an effect or a formula, with its params in scope."""
        own = scope.new_child(params_of(owner))
        self.for_each(codes(tree), lambda walker, code: walker.body(code, own, owner), owner)

    def abilities(self, texts: list[Text], within: Symbol | None, scope: Scope) -> None:
        self.for_each(texts, lambda walker, code: walker.abilities(code, scope), within)

    def scope_with_it(self, holder: Symbol | None) -> Scope:
        """Returns a scope in which `it` is an item of a kind, or a cell of a board."""
        if holder not in self._its:
            self._its[holder] = Symbol("it", Kind.BUILT_IN, holder)
            self.flow.add(self._its[holder], one([holder] if holder else []))
        return ChainMap({"it": self._its[holder]})

    def declare_params(self, owner: Symbol, params: list[Span]) -> None:
        table: dict[str, Symbol] = {}
        for name in params:
            if name.word in table:
                self.names.declare(table, name, Kind.ARGUMENT, owner)
            else:
                table[name.word] = self.names.local(name, Kind.ARGUMENT, owner)
        owner.params = [table[name.word] for name in params]

    @property
    def walkers(self) -> Iterable[CodeWalker]:
        return self._walkers.values()

    def finish(self) -> Index:
        self.flow.run()
        found = list(self.names.definitions)
        for walker in self._walkers.values():
            found += walker.occurrences
        quotations, lines = Quotations(found), self._lines()
        for quoter in self.quoters:
            for original, quotation in quoter(lines):
                found += quotations.copy(original, quotation, Role.MENTION)
        # The last variant's key is the one that was read, so copying goes from there to the bases.
        for kept, dropped in reversed(self.document.repeated_keys):
            found += quotations.copy(*_shared_part(kept, dropped), role=None)
        found += [*self._removals(), *self._links()]
        files = [source.name for source in reversed(self.document.sources)]
        return Index(found, files, [code for walker in self.walkers for code in walker.code])

    def _lines(self) -> dict[str, list[Span]]:
        lines = defaultdict(list)
        sentences = (walker.sentences for walker in self._walkers.values())
        for spans in (*sentences, *self.quotable.values()):
            for span in spans:
                lines[span.word].append(span)
        return lines

    def _removals(self) -> Iterator[Occurrence]:
        for path, declared, removal in self.document.removed_keys:
            spans = [names_in(key.span)[:1] for key in (declared, removal)]
            if all(spans) and _declares(path):
                (definition,), (mention,) = spans
                symbols = (Symbol(definition.whole, Kind.REMOVED),)
                yield Occurrence(definition, Role.DEFINITION, symbols)
                yield Occurrence(mention, Role.MENTION, symbols)

    def _links(self) -> Iterator[Occurrence]:
        """A file is defined at its start."""
        for name, source in self.document.links:
            symbols = (Symbol(source.name, Kind.FILE),)
            yield Occurrence(Text.at("", source, 0, 0).span, Role.DEFINITION, symbols)
            yield Occurrence(name.span, Role.USE, symbols)


def _walk_text(walk: Callable[[CodeWalker, Text], object], text: Text, walker: CodeWalker) -> None:
    walk(walker, text)


def params_of(owner: Symbol) -> dict[str, Symbol]:
    return {fold(param.name): param for param in owner.params}


def _shared_part(kept: Text, dropped: Text) -> tuple[Span, Span]:
    """Two keys such as `move(a)` and `move(b)` are the same key, but share only the name."""
    if kept.word == dropped.word:
        return kept.span, dropped.span
    return kept.span, Span(dropped, 0, len(dropped.partition("(")[0]))


def _declares(path: tuple[str, ...]) -> bool:
    patterns = (pattern.split("/") for pattern in DECLARING)
    return any(
        len(pattern) == len(path) and all(map(fnmatchcase, path, pattern)) for pattern in patterns
    )
