"""Applies the changes to single items that a kind's `changes` or `--set ID.ATTR=VALUE` asks for."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ruleset.diagnostics import SpecError, suggest
from ruleset.diagnostics.codes import Code
from ruleset.language.declare.attrs import Attr
from ruleset.language.typed.world import World
from ruleset.spec import model
from ruleset.spec.model.fields import read_code
from ruleset.spec.model.params import ITEM_SETTING, Value
from ruleset.spec.parse import yaml_tree
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.ids import id_from
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text


class Change(NamedTuple):
    item: Text  # an id or a name
    attr: Text
    value: yaml_tree.Tree
    key: Text | None = None  # for one entry of a table
    kind: str | None = None  # None for a setting, which may be about an item of any kind


class Changes:
    """All of a game's changes. A setting comes after the spec's own, and so wins."""

    def __init__(self, components: model.Components, values: Mapping[str, Value]) -> None:
        written = (
            Change(item, attr, value, kind=fold(name))
            for name, kind in components.items.items()
            for item, attrs in kind.changes.items()
            for attr, value in attrs.items()
        )
        self.all = [*written, *_settings(values)]
        self._used: set[int] = set()  # by index in `all`

    def attrs(self, kind: Text) -> list[Text]:
        return [change.attr for change in self.all if change.kind in (None, fold(kind))]

    def of(self, kind: Text, id: str) -> list[Change]:
        """Gives the changes to one item, and records that they have found it."""
        found = [
            index
            for index, change in enumerate(self.all)
            if change.kind in (None, fold(kind)) and fold(id_from(change.item, kind)) == fold(id)
        ]
        self._used.update(found)
        return [self.all[index] for index in found]

    def report_unknown_items(self, world: World, collector: ErrorCollector) -> None:
        for change in (change for n, change in enumerate(self.all) if n not in self._used):
            kinds = [kind for key, kind in world.kinds.items() if change.kind in (None, key)]
            ids = sorted(world.symbols[id] for k in kinds for id in k.fields["id"].type.values)
            what = kinds[0].name if change.kind else "item"
            found = change.item.diagnostic(Code.UNKNOWN_NAME, f"there is no {what} `{change.item}`")
            item, dot, attr = change.item.rpartition(".")
            if dot and change.kind is None and fold(id_from(item, "")) in map(fold, ids):
                found = found.adding(
                    f"; for a key of a table, write `{item}.{attr}[{change.attr}]`"
                )
            else:
                found = suggest(found, change.item.renamed(id_from(change.item, what)), ids)
            collector.add(found)


def _settings(values: Mapping[str, Value]) -> Iterator[Change]:
    for name, value in values.items():
        if found := ITEM_SETTING.fullmatch(name):
            whole = name if isinstance(name, Text) else Text.alone(name, "<params>")
            item, attr, key = (
                whole.renamed(found[n]) if found[n] else None for n in ("item", "attr", "key")
            )
            assert item and attr
            words = str(value).lower() if isinstance(value, bool) else str(value)
            yield Change(item, attr, whole.renamed(words), key)


def changed(entry: model.Entry, changes: list[Change], attrs: Mapping[str, Attr]) -> model.Entry:
    """Gives a copy of an entry with the changes made."""
    given = {fold(key): (key, value) for key, value in entry.attrs.items()}
    update: dict[str, object] = {}
    for change in changes:
        word = fold(change.attr)
        if word in ("copies", "start"):
            update[word] = read_code(change.value)
            continue
        if word not in (*attrs, "name"):
            message = f"`{change.item}` has no attr `{change.attr}`"
            found = change.attr.diagnostic(Code.UNKNOWN_KEY, message)
            raise SpecError([suggest(found, change.attr, [*attrs, "copies", "start"], "it has")])
        old = given.get(word, (None, None))[1]
        given[word] = change.attr, _value(change, attrs.get(word), old)
    return entry.model_copy(update=update | {"attrs": dict(given.values())})


def _value(change: Change, attr: Attr | None, old: yaml_tree.Tree | None) -> yaml_tree.Tree:
    """A set or a cost that is given as one text is read as a spreadsheet's cell would be."""
    value, keys = change.value, attr and attr.keys
    if change.key and not (keys and attr and not attr.is_set):
        raise change.key.error(Code.TYPE, f"`{change.attr}` is not a table, so it takes no key")
    if change.key:
        kept = old.items() if isinstance(old, yaml_tree.Mapping) else ()
        others = ((key, one) for key, one in kept if fold(key) != fold(change.key))
        return yaml_tree.placed([*others, (change.key, value)], value)
    if not (attr and keys and isinstance(value, Text) and attr.type.kind in ("int", "bool")):
        return value

    from ruleset.spec.parse.sheets.cells import value_of
    from ruleset.spec.parse.sheets.layout import Column, Values

    column = Column(change.attr, "set" if attr.is_set else "cost", Values([*keys.names]))
    cell = None if value == "none" else value_of(column, value)
    nothing = yaml_tree.Sequence() if attr.is_set else yaml_tree.placed([], value)
    return nothing if cell is None else cell
