"""A whole spec: its file, laid over those that it extends, with its CSV lists read in."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal

from ruleset.diagnostics import SpecError, suggest
from ruleset.diagnostics.codes import Code
from ruleset.spec import model
from ruleset.spec.model import fields
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.yaml_tree import Mapping, Tree, parse, placed
from ruleset.spec.text.decode import tidy_yaml
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Source, Text

MAX_EXTENDS = 8
MAX_CHARACTERS = 4_000_000

# Gives the file that a spec names. Files are always asked for in the same order.
Fetch = Callable[[Text, Literal["extends", "csv"]], Source]


class Document:
    """A mistake that ends all checking raises `SpecError`. The rest go to `collector`."""

    def __init__(self, first: Source, fetch: Fetch) -> None:
        self.sources = [first]
        self.own_files = {first.name}  # the spec and the lists that it names, but not its bases
        self.collector = ErrorCollector()
        try:
            self.tree = self._merge(fetch)
            self._read_lists(fetch)
        except SpecError as error:
            raise SpecError([*self.collector.errors, *error.diagnostics]) from None

    @classmethod
    def from_sources(cls, sources: list[Source]) -> "Document":
        """Puts together again the `sources` of another, and reads no file."""
        rest = iter(sources[1:])

        def fetch(name: Text, code: str) -> Source:
            if (source := next(rest, None)) is None:
                raise name.error(code, f"`{name}` was not saved with the game")
            return source

        return cls(sources[0], fetch)

    def __reduce__(self) -> tuple[Any, ...]:
        return Document.from_sources, (self.sources,)

    @property
    def name(self) -> str:
        return self.sources[0].name

    @cached_property
    def spec(self) -> model.Spec:
        """It lacks the parts that are misshapen."""
        return fields.validate(model.Spec, self.tree, self.collector)

    def _fetch(self, fetch: Fetch, name: Text, code: Literal["extends", "csv"]) -> Source:
        self.sources.append(fetch(name, code))
        if sum(len(source.text) for source in self.sources) > MAX_CHARACTERS:
            self.sources.pop()
            message = f"with this file, the spec has more than {MAX_CHARACTERS:,} characters"
            raise name.error(Code.LIMIT, message)
        return self.sources[-1]

    def _merge(self, fetch: Fetch) -> Mapping:
        layers = [self._layer(self.sources[0])]
        while (base := self._base(layers[-1])) is not None:
            if len(layers) > MAX_EXTENDS:
                raise base.error(Code.LIMIT, f"`extends` goes more than {MAX_EXTENDS} files deep")
            layers.append(self._layer(self._fetch(fetch, base, "extends")))
            # Its tests describe rules that the variant is there to change.
            layers[-1][base.renamed("tests")] = placed([], base)
        merged = layers.pop()
        while layers:
            merged = self._overlay(merged, layers.pop())
        return merged

    def _layer(self, source: Source) -> Mapping:
        tree = parse(tidy_yaml(source), self.collector)
        if not isinstance(tree, Mapping):
            message = "a spec is a list of `key: value` lines, from `ruleset: 1` on"
            raise tree.error(Code.SHAPE, message)
        return tree

    def _base(self, layer: Mapping) -> Text | None:
        value = layer.pop(Text("extends"), None)
        if value is None or isinstance(value, Text):
            return value
        raise value.error(Code.SHAPE, "`extends` takes one file name")

    def _overlay(self, base: Mapping, over: Mapping, path: tuple[str, ...] = ()) -> Mapping:
        """Mappings merge, `null` removes, and anything else replaces."""

        def name(key: Text) -> str:
            called = path in (("define",), ("actions",))
            return fold(key.partition("(")[0].strip() if called else key)

        pairs = {name(key): (key, value) for key, value in base.items()}
        for key, value in over.items():
            old = pairs[name(key)][1] if name(key) in pairs else None
            if _is_null(value) or old is None and _removes(value):
                if pairs.pop(name(key), None) is None:
                    what = "remove" if _is_null(value) else "change"
                    found = key.diagnostic(Code.EXTENDS, f"there is no `{key}` to {what}")
                    self.collector.add(suggest(found, key, base))
                continue
            if path == ("params",) and isinstance(old, Mapping):
                old, value = _new_default(old, key, value)
            if isinstance(value, Mapping) and isinstance(old, Mapping):
                value = self._overlay(old, value, (*path, key))
                # A variant need not repeat an action's params.
                key = pairs[name(key)][0] if "(" in pairs[name(key)][0] and "(" not in key else key
            pairs[name(key)] = key, value
        return placed(pairs.values(), over)

    def _read_lists(self, fetch: Fetch) -> None:
        kinds = _part(_part(self.tree, "components"), "items")
        if not isinstance(kinds, Mapping):
            return
        for key, kind in kinds.items():
            name, attrs = _part(kind, "list"), _part(kind, "attrs")
            if isinstance(kind, Mapping) and isinstance(name, Text):
                from ruleset.spec.parse.sheets import attr_columns, read_sheet

                # An alias may share the mapping, so it is replaced, not changed.
                kinds[key] = kind = placed(kind.items(), kind)
                del kind[Text("list")]
                with self.collector.attempt([name, "csv"]):
                    source = self._fetch(fetch, name, "csv")
                    if name.source.name == self.name:
                        self.own_files.add(source.name)
                    enums = _part(_part(self.tree, "components"), "enums")
                    declared = attr_columns(attrs, enums)
                    kind[name.renamed("list")] = read_sheet(source, declared, self.collector)


def _is_null(tree: Tree) -> bool:
    return isinstance(tree, Text) and not tree.style and tree in ("null", "~")


def _removes(tree: Tree) -> bool:
    return isinstance(tree, Mapping) and any(_is_null(v) or _removes(v) for v in tree.values())


def _part(tree: Tree | None, key: str) -> Tree | None:
    return tree.get(Text(key)) if isinstance(tree, Mapping) else None


def _new_default(param: Mapping, key: Text, value: Tree) -> tuple[Mapping, Tree]:
    """A new value keeps the param's range, and takes the place of its values by players."""
    if isinstance(value, Text):
        value = placed([(key.renamed("default"), value)], value)
    if isinstance(value, Mapping) and "default" in value and "by_players" not in value:
        param = placed((pair for pair in param.items() if pair[0] != "by_players"), param)
    return param, value
