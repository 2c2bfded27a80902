"""Reads parts of the YAML tree, and makes the most of a part that has the wrong shape."""

import re
from collections.abc import Iterable

from ruleset.diagnostics import nearest
from ruleset.spec.model.fields import Section, as_code
from ruleset.spec.parse.yaml_tree import Mapping, Sequence, Tree, texts
from ruleset.spec.text.names import NAME
from ruleset.spec.text.source import Span, Text

Parts = dict[str, Tree]


def section(tree: Tree | None, model: type[Section]) -> Parts:
    """Returns a section's values by key. A misspelt key counts as the one that was meant."""
    if not isinstance(tree, Mapping):
        return {model.shorthand: tree} if model.shorthand and tree is not None else {}
    keys = model.written_keys()
    parts: Parts = {str(key): value for key, value in tree.items() if key in keys}
    for key, value in tree.items():
        is_stray = key not in keys and not model.open_keys
        if is_stray and (meant := nearest(key, (other for other in keys if other not in parts))):
            parts[meant] = value
    return parts


def pairs(tree: Tree | None) -> Iterable[tuple[Text, Tree]]:
    return tree.items() if isinstance(tree, Mapping) else ()


def entries(tree: Tree | None) -> list[Tree]:
    """Returns the entries of a list. A lone value is a list of one."""
    if tree is None:
        return []
    return list(tree) if isinstance(tree, Sequence) else [tree]


def words(tree: Tree | None) -> list[Text]:
    """Returns one scalar, or those in a list."""
    return [entry for entry in entries(tree) if isinstance(entry, Text)]


def codes(tree: Tree | None) -> list[Text]:
    """Returns the code in a value: one text, unless the value is misshapen."""
    if isinstance(tree, Sequence) and tree.flow:
        return [as_code(tree)]
    return [] if tree is None else list(texts(tree))


def listed_codes(tree: Tree | None) -> list[Text]:
    """Returns the code in one value, in a list of them, or in `label: value` pairs."""
    values = tree.values() if isinstance(tree, Mapping) else entries(tree)
    return [code for value in values for code in codes(value)]


def names_in(span: Span) -> list[Span]:
    """Returns each word that looks like a name. In `f(a, b)`, they are `f`, `a` and `b`."""
    return [Span(span.text, *found.span()) for found in NAME.finditer(*span)]


def fields(text: Text) -> list[Span]:
    """Splits a text at its blanks."""
    return [Span(text, *found.span()) for found in re.finditer(r"\S+", text)]
