"""Merges a spec with the files that it includes and extends, and reads in its sheets."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cached_property
from typing import Any, Literal

from ruleset.diagnostics import SpecError, suggest
from ruleset.diagnostics.codes import Code
from ruleset.spec import model
from ruleset.spec.load import includes, lists
from ruleset.spec.model import fields
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.recovery import parse_leniently
from ruleset.spec.parse.yaml_tree import Mapping, Sequence, Tree, child, parse, placed, scalars
from ruleset.spec.text.decode import decode, tidy_yaml
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Source, Text

MAX_EXTENDS = 8
MAX_INCLUDES = 100
MAX_CHARACTERS = 4_000_000

# Gives the file that a spec names, and decodes any bytes that it reads with the decoder. Files are
# always asked for in the same order, and a workbook once for each tab.
Link = Literal["extends", "include", "csv"]  # the way in which one file names another
Fetch = Callable[[Text, Link, lists.Decoder], Source]


class Document:
    """The merged tree of a spec, and the files that it came from.

    A mistake that leaves the tree in doubt raises `SpecError`, and the rest go to `collector`. With
    `recover`, bad YAML and a missing base go there too, and `tree` has whatever could be read.
    """

    def __init__(self, first: Source, fetch: Fetch, recover: bool = False) -> None:
        self.sources = [first]
        self.own_files = {first.name}  # the spec, its parts and their lists, but not its bases
        self.parts: set[str] = set()  # the files that are included, by the spec or by a base
        self.collector = ErrorCollector()
        # The merged tree has no trace of these, but they are names all the same.
        self.links: list[tuple[Text, Source]] = []  # each file's name as written, and the file
        self.repeated_keys: list[tuple[Text, Text]] = []  # the key in `tree`, and another file's
        # The path to the mapping, the key in the base, and the key with the `null`.
        self.removed_keys: list[tuple[tuple[str, ...], Text, Text]] = []
        self._recover = recover
        try:
            self.tree = self._merge(fetch)
            self._read_lists(fetch)
        except SpecError as error:
            raise SpecError([*self.collector.errors, *error.diagnostics]) from None

    @classmethod
    def from_sources(cls, sources: list[Source]) -> "Document":
        """Rebuilds a document from another's `sources`, without reading any file."""
        rest = iter(sources[1:])

        def fetch(name: Text, code: str, decoder: lists.Decoder) -> Source:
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
        """The tree as a model. Parts that are misshapen are left out, and noted in `collector`."""
        return fields.validate(model.Spec, self.tree, self.collector)

    def images(self) -> Iterator[Text]:
        """Yields the path that each item gives for an attr of the type `image`, and the look's."""
        yield from _images_in(child(self.tree, "look"))
        components = child(self.tree, "components")
        kinds = child(components, "items")
        own_types = (child(components, section) for section in ("enums", "boards", "items"))
        if not isinstance(kinds, Mapping) or any(child(one, "image") for one in own_types):
            return
        for kind in kinds.values():
            attrs, listed = child(kind, "attrs"), child(kind, "list")
            if isinstance(attrs, Mapping) and isinstance(listed, Sequence):
                for attr in (attr for attr, type in attrs.items() if type == "image"):
                    yield from (path for entry in listed for path in scalars(child(entry, attr)))

    def _fetch(self, fetch: Fetch, name: Text, code: Link, decoder: lists.Decoder) -> Source:
        self.sources.append(fetch(name, code, decoder))
        if sum(len(source.text) for source in self.sources) > MAX_CHARACTERS:
            self.sources.pop()
            message = f"with this file, the spec has more than {MAX_CHARACTERS:,} characters"
            raise name.error(Code.LIMIT, message)
        self.links.append((name, self.sources[-1]))
        return self.sources[-1]

    def _merge(self, fetch: Fetch) -> Mapping:
        layers: list[Mapping] = []
        with self.collector.attempt() if self._recover else nullcontext():
            layers.append(self._whole(fetch, self.sources[0]))
            while (base := self._base(layers[-1])) is not None:
                if len(layers) > MAX_EXTENDS:
                    message = f"`extends` goes more than {MAX_EXTENDS} files deep"
                    raise base.error(Code.LIMIT, message)
                layers.append(self._whole(fetch, self._fetch(fetch, base, "extends", decode)))
                # A base's tests describe the rules that the variant is there to change.
                layers[-1][base.renamed("tests")] = placed([], base)
        merged = layers.pop() if layers else placed([], Text.at("", self.sources[0], 0, 0))
        while layers:
            merged = self._overlay(merged, layers.pop())
        return merged

    def _whole(self, fetch: Fetch, source: Source) -> Mapping:
        """Reads a file together with those that it includes."""
        layer = self._layer(source)
        for name in includes.names_in(layer):
            with self.collector.attempt() if self._recover else nullcontext():
                if len(self.parts) == MAX_INCLUDES:
                    raise name.error(Code.LIMIT, f"a spec includes {MAX_INCLUDES} files at most")
                file = self._fetch(fetch, name, "include", decode)
                self.parts.add(file.name)
                if source.name in self.own_files:
                    self.own_files.add(file.name)
                part = self._whole(fetch, file)
                if base := self._base(part):
                    message = "an included file cannot have `extends`; put that in the main file"
                    raise base.error(Code.INCLUDE, message)
                layer = includes.joined(layer, part, self.collector)
        return layer

    def _layer(self, source: Source) -> Mapping:
        if self._recover:
            tree = parse_leniently(source, self.collector)
        else:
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
        """Lays a variant over its base: mappings merge, `null` removes, and the rest replaces."""

        def name(key: Text) -> str:
            called = path in (("define",), ("actions",), ("events",))
            called = called or path[1::2] == ("boards", "effects")
            return fold(key.partition("(")[0].strip() if called else key)

        pairs = {name(key): (key, value) for key, value in base.items()}
        for key, value in over.items():
            old_key, old = pairs.get(name(key), (None, None))
            if _is_null(value) or old is None and _removes(value):
                if old_key is not None:
                    del pairs[name(key)]
                    self.removed_keys.append((path, old_key, key))
                else:
                    what = "remove" if _is_null(value) else "change"
                    found = key.diagnostic(Code.EXTENDS, f"there is no `{key}` to {what}")
                    self.collector.add(suggest(found, key, base))
                continue
            if path == ("params",) and isinstance(old, Mapping):
                old, value = _new_default(old, key, value)
            if isinstance(value, Mapping) and isinstance(old, Mapping):
                value = self._overlay(old, value, (*path, key))
                if old_key and "(" in old_key and "(" not in key:
                    key, old_key = old_key, key  # a variant need not repeat an action's params
            if old_key is not None:
                self.repeated_keys.append((key, old_key))
            pairs[name(key)] = key, value
        return placed(pairs.values(), over)

    def _read_lists(self, fetch: Fetch) -> None:
        def fetch_sheet(name: Text, decoder: lists.Decoder) -> Source:
            source = self._fetch(fetch, name, "csv", decoder)
            if name.source.name in self.own_files:
                self.own_files.add(source.name)
            return source

        components = child(self.tree, "components")
        kinds, boards = child(components, "items"), child(components, "boards")
        for key, board in boards.items() if isinstance(boards, Mapping) else ():
            assert isinstance(boards, Mapping)
            boards[key] = lists.with_links(board, components, fetch_sheet, self.collector)
        if not isinstance(kinds, Mapping):
            return
        for key, kind in kinds.items():
            if isinstance(kind, Mapping) and "list" in kind:
                listed = lists.completed(key, kind, components, fetch_sheet, self.collector)
                # An alias may share the mapping, so it is replaced, not changed.
                kinds[key] = kind = placed(kind.items(), kind)
                if listed is None:
                    del kind[Text("list")]
                else:
                    kind[Text("list")] = listed


def _images_in(look: Tree | None) -> Iterator[Text]:
    for key, value in look.items() if isinstance(look, Mapping) else ():
        if key in ("image", "back_image") and isinstance(value, Text):
            yield value
        elif key != "badges":
            yield from _images_in(value)


def _is_null(tree: Tree) -> bool:
    return isinstance(tree, Text) and not tree.style and tree in ("null", "~")


def _removes(tree: Tree) -> bool:
    return isinstance(tree, Mapping) and any(_is_null(v) or _removes(v) for v in tree.values())


def _new_default(param: Mapping, key: Text, value: Tree) -> tuple[Mapping, Tree]:
    """Lets a variant give a param a new value, which keeps its range but drops `by_players`."""
    if isinstance(value, Text):
        value = placed([(key.renamed("default"), value)], value)
    if isinstance(value, Mapping) and "default" in value and "by_players" not in value:
        param = placed((pair for pair in param.items() if pair[0] != "by_players"), param)
    return param, value
