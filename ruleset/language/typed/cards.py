"""The fields that only items have: sets, references to other items, and what is printed on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ruleset.language.typed.world import Field, Kind, World
from ruleset.spec.text.source import Text


class Printed(NamedTuple):
    """What people see on an item, and no rule can read. Copies share it.

    Each value is as it was typed, and knows its place. `texts` and `images` have only the attrs
    that the item gives, by name and in the order declared. An image is a path from the folder of
    the file that gives it; `ruleset.spec.load.files.find_image` turns it into a file.
    """

    name: Text | None = None  # None for an item that has only an id
    texts: Mapping[str, Text] = {}
    images: Mapping[str, Text] = {}


@dataclass(eq=False, repr=False)
class IdField(Field):
    """The field `id` of a kind, which also holds what is printed on the item with each id."""

    printed: dict[int, Printed] = field(default_factory=dict)  # by the id's symbol
    printed_attrs: tuple[str, ...] = ()


@dataclass(eq=False, repr=False)
class SetField(Field):
    """An attr that is a `set of` an enum. It is stored as a table of true and false."""


@dataclass(eq=False, repr=False)
class ReferenceField(Field):
    """An attr that names another item. Its values are ids, since the other may have copies."""

    target: Kind | None = None
    written: list[Text] = field(default_factory=list)  # each id, where it was given
    as_items: Field | None = None  # the same values as items, if none of them has copies


def id_field(kind: Kind) -> IdField:
    ids = kind.fields["id"]
    assert isinstance(ids, IdField)
    return ids


def printed_cards(world: World) -> dict[str, Printed]:
    """Returns what is printed on the items, for every id in the game."""
    return {
        world.symbols[symbol]: printed
        for kind in world.kinds.values()
        for symbol, printed in id_field(kind).printed.items()
    }
