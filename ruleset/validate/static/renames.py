"""Tells a misspelt declaration from a misspelt use."""

import re
from collections import defaultdict

from ruleset.diagnostics import Diagnostic, in_order, listing
from ruleset.diagnostics.codes import Code
from ruleset.language.syntax.syntax_errors import without_comments
from ruleset.spec.load.document import Document
from ruleset.spec.parse.yaml_tree import Mapping, Tree, texts
from ruleset.spec.text.names import NAME, fold
from ruleset.spec.text.source import Span, Text

MEANT = re.compile(r"did you mean `([^`]+)`\?")


def blame_declarations(document: Document, errors: list[Diagnostic]) -> list[Diagnostic]:
    """If the name that many uses are near to is written only once, that one is the mistake."""
    groups: dict[tuple[str, str], list[Diagnostic]] = defaultdict(list)
    others = []
    for error in in_order(errors):
        of_a_name = error.code == "unknown-name" or "kind's `attrs`" in error.message
        if of_a_name and (hint := MEANT.search(error.message)):
            groups[fold(error.culprit), fold(hint[1])].append(error)
        else:
            others.append(error)
    places = _places(document.tree, {meant for _, meant in groups}) if groups else {}
    for (_, meant), uses in groups.items():
        place = places[meant][0] if len(places[meant]) == 1 else None
        if not (
            place and place.text.source.name == document.name and _declares(document.tree, place)
        ):
            others += uses
        elif len(uses) == 1:
            # Either could be the slip.
            where = _lines([place.diagnostic("", "")], uses[0].file)
            others.append(
                uses[0].adding(f" (`{place.words}` is declared on {where}, and never used)")
            )
        else:
            used = uses[0].culprit
            message = (
                f"`{place.words}` is never used, and `{used}` on {_lines(uses, document.name)}"
            )
            message += f" is not defined; did you mean `{used}`?"
            others.append(place.diagnostic(Code.UNKNOWN_NAME, message))
    return others


def _lines(places: list[Diagnostic], file: str) -> str:
    lines = dict.fromkeys(p.line if p.file == file else f"{p.line} of {p.file}" for p in places)
    return f"line{'s' * (len(lines) > 1)} {listing(lines)}"


def _places(tree: Tree, words: set[str]) -> dict[str, list[Span]]:
    places: dict[str, list[Span]] = {word: [] for word in words}
    for text in texts(tree):
        for found in NAME.finditer(without_comments(text)):
            if fold(found[0]) in places:
                places[fold(found[0])].append(Span(text, *found.span()))
    return places


def _declares(tree: Tree, place: Span) -> bool:
    """A key, an entry of an enum or of a list of items, or a name after `let` or `for`."""
    return place.text[: place.start].rstrip().endswith(("let", "for")) or any(
        text is place.text for text in _declarations(tree)
    )


def _declarations(tree: Tree, listed: bool = False) -> list[Text]:
    if not isinstance(tree, Mapping):
        return list(texts(tree)) if listed else []
    lists = ("enums", "list", "options")
    pairs = [(key, value) for key, value in tree.items() if key != "tests"]
    return [t for k, v in pairs for t in (k, *_declarations(v, listed or k in lists))]
