"""The sections that abilities build on: the events that a game declares, and stats."""

from typing import Annotated

from pydantic import BeforeValidator, WithJsonSchema

from ruleset.spec.model.fields import Name, Section, SourceCode, Words, key, required
from ruleset.spec.parse.yaml_tree import Mapping, Sequence, Tree, placed
from ruleset.spec.text.source import Text


class Event(Section):
    shorthand = "do"

    doc: Words | None = key("What the event is, in words, for the players.")
    when: SourceCode | None = key("A condition without which the event does not happen.")
    say: Words | None = key("How to tell the event, with `{…}` around expressions.")
    do: SourceCode | None = key("The statements that make it happen, after any replacements.")


class Stat(Section):
    shorthand = "base"

    base: SourceCode = required("Its value before any change. `it` is the item or the cell.")
    range: SourceCode | None = key("The least and the most that it can be, as in `0..99`.")
    per: SourceCode | None = key("An enum or a range: there is one for each, all with this base.")


def by_signature(tree: Tree) -> Tree | dict[Text, Tree]:
    """Turns a list of events into a mapping.

    Inside `[…]`, YAML cuts `damage(target, amount)` at its comma, so the pieces are joined again.
    """
    if not isinstance(tree, Sequence):
        return tree
    events: dict[Text, Tree] = {}
    opened: Text | None = None
    for entry in tree:
        if isinstance(entry, Mapping):
            events.update(entry)
        elif not isinstance(entry, Text):
            return tree
        elif (opened or "(" in entry) and ")" not in entry:
            opened = opened or entry
        else:
            source, start = entry.source, (opened or entry).start
            whole = Text.at(source.text[start : entry.end], source, start, entry.end)
            events[whole if opened else entry], opened = placed([], entry), None
    return events if opened is None else {**events, opened: placed([], opened)}


def _labelled_code(tree: Tree) -> Tree | dict[Text, Tree]:
    return {tree.renamed(""): tree} if isinstance(tree, Text) else tree


Events = Annotated[
    dict[Words, Event], BeforeValidator(by_signature), WithJsonSchema({"type": ["array", "object"]})
]
Stats = dict[Name, Stat]
LabelledAbilities = Annotated[
    dict[Words, SourceCode],
    BeforeValidator(_labelled_code),
    WithJsonSchema({"type": ["string", "object"]}),
]
