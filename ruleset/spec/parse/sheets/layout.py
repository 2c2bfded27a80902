"""Gathers what a spec says about how to read a kind's sheets.

It works on the tree, before the model is checked. A key with the wrong shape is left out here, and
the model reports it.
"""

import re
from typing import Literal, NamedTuple

from ruleset.spec.parse.yaml_tree import Mapping, Sequence, Tree, child, scalars
from ruleset.spec.text.attr_types import CODE_TYPES, OUTLINE, SET_TYPE, TABLE_TYPE
from ruleset.spec.text.ids import loose
from ruleset.spec.text.names import BOOLEANS, fold, number
from ruleset.spec.text.source import Text

Form = Literal[
    "id", "name", "copies", "start", "value", "bool", "code", "text", "image", "set", "cost", "item"
]


class Values:
    """The values of an enum, and the ways in which a cell may write them."""

    def __init__(self, values: list[str]) -> None:
        self.all = values
        self._exact = {fold(value): value for value in values}
        self._loose = {loose(value): value for value in values}
        self._found: dict[str, str | None] = {}  # since a column has the same few words many times

    def find(self, written: str) -> str | None:
        """Spreadsheets capitalise words unasked, so letter case counts only if it must."""
        if not self.all:
            return None
        if written not in self._found:
            found = self._exact.get(fold(written)) or self._loose.get(loose(written))
            self._found[str(written)] = found
        return self._found[written]


NO_VALUES = Values([])


class Column(NamedTuple):
    """What the cells under one heading give."""

    attr: str
    form: Form = "value"
    values: Values = NO_VALUES  # those of its enum; for a cost, its keys
    key: str = ""  # for one entry of an attr with `per`
    kind: str = ""  # for an attr that is another item


class Layout:
    """`columns` has every column that a sheet may have, by the heading that the spec expects.

    An attr with `per` has one for each key, such as `cost_wood`, and one for the whole.
    """

    def __init__(self, kind: Text, parts: Mapping, components: Tree | None) -> None:
        self.kind = kind
        self._components = components
        self.attrs: dict[str, Column] = {}
        attrs = child(parts, "attrs")
        for attr, type in attrs.items() if isinstance(attrs, Mapping) else ():
            self.attrs |= self._columns(
                attr, " ".join(type.split()) if isinstance(type, Text) else ""
            )
        own: tuple[Form, ...] = ("id", "name", "copies", "start")
        self.columns: dict[str, Column] = {key: Column(key, key) for key in own}
        # In any other kind, a column with one of these headings is more likely to be prose.
        asked = [*parts, *(child(parts, "columns") or ())]
        if not {"active", "stats", "spares", "abilities"}.isdisjoint(map(str, asked)):
            self.columns["abilities"] = Column("abilities", "code")
            self.columns["spares"] = Column("spares")
        self.columns |= {key: one for key, one in self.attrs.items() if key not in ("id", *own[2:])}
        if self.columns["name"].form == "text":
            self.columns["name"] = Column("name", "name")
        headings = child(parts, "columns")
        pairs = headings.items() if isinstance(headings, Mapping) else ()
        self.headings = {key: value for key, value in pairs if isinstance(value, Text)}
        header = child(parts, "header")
        self.header = header if isinstance(header, Text) else None
        self.skip = {" ".join(text.split()) for text in scalars(child(parts, "skip"))}
        self.skip_columns = set(map(loose, scalars(child(parts, "skip_columns"))))
        self.numbered, self.ragged = (_flag(child(parts, key)) for key in ("numbered", "ragged"))
        zones = child(components, "zones")
        self.zones = set(zones) if isinstance(zones, Mapping) else set()

    @property
    def header_row(self) -> int | None:
        """The row that `header` gives. It is 0 for a sheet that has no header."""
        return 0 if self.header == "none" else number(self.header or "")

    def _columns(self, attr: str, type: str) -> dict[str, Column]:
        if found := SET_TYPE.fullmatch(type):
            return {str(attr): Column(attr, "set", self._enum(found[1]))}
        if table := TABLE_TYPE.fullmatch(type):
            keys, entry = self._enum(table[2]), self._single(attr, table[1])
            if span := re.fullmatch(r"(\d{1,3})\.\.(\d{1,3})", table[2]):
                keys = Values([*map(str, range(int(span[1]), int(span[2]) + 1))])
            whole = Column(attr, "cost", keys) if table[1] == "int" and keys.all else Column(attr)
            return {str(attr): whole} | {f"{attr}_{k}": entry._replace(key=k) for k in keys.all}
        return {str(attr): self._single(attr, type)}

    def _single(self, attr: str, type: str) -> Column:
        """A spec's own enums, boards and kinds hide the built-in types."""
        if (values := self._enum(type)).all or child(child(self._components, "boards"), type):
            return Column(attr, "value", values)
        if child(child(self._components, "items"), type) is not None:
            return Column(attr, "item", kind=type)
        if type.partition("(")[0].strip() in CODE_TYPES:
            return Column(attr, "code")
        forms: dict[str, Form] = {"bool": "bool", "text": "text", "image": "image", OUTLINE: "text"}
        return Column(attr, forms.get(type, "value"))

    def _enum(self, name: str) -> Values:
        values = child(child(self._components, "enums"), name)
        return (
            Values(list(map(str, scalars(values)))) if isinstance(values, Sequence) else NO_VALUES
        )


def _flag(tree: Tree | None) -> bool:
    return isinstance(tree, Text) and BOOLEANS.get(tree.lower(), False)
