"""Lists what can be written at the cursor, in a line that may be only half written.

The word at the cursor is replaced by a mark, and the spec is read again. Where the mark then turns
up in the tree says whether a key, a move or a name is due.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, cast

from ruleset.diagnostics import RulesetError, SpecError
from ruleset.engine.probe import Probe
from ruleset.language.resolve import CURSOR, Kind, names_at_cursor
from ruleset.language.resolve.built_ins import FUNCTIONS, SEATS, TYPES
from ruleset.language.resolve.code import KEYWORDS
from ruleset.language.resolve.sections import pairs
from ruleset.lsp import keys, manual
from ruleset.lsp.analysis import KeyPath, pairs_in
from ruleset.lsp.project import LINE_BREAK, Project
from ruleset.spec.load import files
from ruleset.spec.load.document import Document
from ruleset.spec.model.cases import read_cases
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.yaml_tree import Mapping, Tree, child, scalars
from ruleset.spec.text.attr_types import PRINTED_TYPES
from ruleset.spec.text.names import MARKS
from ruleset.spec.text.source import Text
from ruleset.testing.runner import opening_of

LETTERS = rf"[\w{MARKS}]*"
# These sections declare no name. Leaving them out makes reading several times quicker.
UNNEEDED = re.compile(rb"(?m)^(?:tests|goals|words|look|text):.*\n(?:(?:[ #].*|\r?)\n)*")
KEY_POSITION = re.compile(r" *(- +)?|.*\{([^][{}()]*,)? *")
CLOSERS = {"(": ")", "[": "]", "{": "}", '"': '"'}
OF_MOVES = ("play", "legal", "illegal")
MOST_MOVES = 500


class Choice(NamedTuple):
    """`kind` is a `Kind`, "key", "keyword" or "move". It replaces the text from `column` on."""

    label: str
    kind: str
    column: int
    about: str = ""  # in Markdown
    suffix: str = ""


class Cursor(NamedTuple):
    """Where the mark is. If it is a key, `siblings` has the keys of its mapping."""

    path: KeyPath
    text: Text
    siblings: Mapping | None = None


def complete(
    project: Project, spec: Path, file: Path, line: int, column: int, game: Probe | None
) -> list[Choice]:
    """`game` is the spec as it last compiled, by whose rules the moves of a test are listed."""
    lines = LINE_BREAK.split(project.texts.get(file, ""))
    whole = "".join(lines[line - 1 : line])
    before = whole[: column - 1]
    before = re.sub(f"^{LETTERS}", "", before[::-1])[::-1]
    after = re.sub(f"^{LETTERS}", "", whole[column - 1 :])
    for ending in _endings(before, after, file):
        lines[line - 1 : line] = [before + CURSOR + ending]
        with suppress(SpecError):
            document = project.edited({file: "\n".join(lines)}).read(spec, _trimmed)
            if choices := list(_choices(document, len(before) + 1, after, game)):
                return list({choice.label: choice for choice in reversed(choices)}.values())[::-1]
    return []


def _endings(before: str, after: str, file: Path) -> Iterator[str]:
    """Yields ways to finish the line: as a key, as it is, and with its brackets closed."""
    opened: list[str] = []
    for char in before + after:
        if opened and char == opened[-1]:
            opened.pop()
        elif char in CLOSERS:
            opened.append(CLOSERS[char])
    endings = dict.fromkeys([after, after + "".join(reversed(opened))])
    may_be_a_key = KEY_POSITION.fullmatch(before) and re.match(r" *([,}]|$)", after)
    if may_be_a_key and file.suffix.lower() in files.YAML:
        yield from (f": x{ending}" for ending in endings)
    yield from endings
    if before.count("{") > before.count("}"):
        yield "}" + after  # This closes a blank in a sentence, whose quote may be closed already.


def _trimmed(path: Path, data: bytes) -> bytes:
    def blank(section: re.Match[bytes]) -> bytes:
        is_needed = CURSOR.encode() in section[0] or b"&" in section[0]
        return section[0] if is_needed else b"\n" * section[0].count(b"\n")

    return UNNEEDED.sub(blank, data) if path.suffix.lower() in files.YAML else data


def _cursor(document: Document) -> Cursor | None:
    for path, parent, key, value in pairs_in(document.tree):
        if CURSOR in key:
            return Cursor(path, key, parent)
        for text in (text for text in scalars(value) if CURSOR in text):
            return Cursor((*path, key), text)
    return None


def _choices(document: Document, column: int, after: str, game: Probe | None) -> Iterator[Choice]:
    cursor = _cursor(document)
    path, text, siblings = cursor or Cursor((), Text(""))
    named = [step for step in path if isinstance(step, str)]
    if named[:1] == ["tests"] and named[-1] in OF_MOVES and len(named) > 2:
        typed = text[: text.index(CURSOR)]
        moves = _moves(document, text, named[-1], game) if game else []
        actions = [key.partition("(")[0] for key, _ in pairs(child(document.tree, "actions"))]
        for move in moves[:MOST_MOVES] or ([] if typed else [*map(str, actions), "skip"]):
            if move.startswith(typed):
                yield Choice(move, "move", column - len(typed))
        if not typed or any(move.startswith(typed) for move in moves):
            return
    if text == CURSOR and (words := _by_place(document, named, siblings is not None)):
        suffix = ": " * (siblings is not None and not after.lstrip().startswith(":"))
        yield from (Choice(word, "keyword", column, "", suffix) for word in words if word != CURSOR)
        return
    if siblings is not None and text == CURSOR:
        suffix = "" if after.lstrip().startswith(":") else ": "
        given = {key for key in siblings if key.source is text.source}
        own = {key: about for key, about in keys.keys_at(path).items() if key not in given}
        yield from (Choice(key, "key", column, about, suffix) for key, about in own.items())
        if keys.keys_at(path):
            return
    elif text == CURSOR and (values := keys.values_at(path)):
        yield from (Choice(value, "keyword", column) for value in values)
        return
    symbols = names_at_cursor(document) or []
    for symbol in (one for one in symbols if CURSOR not in one.name and one.name not in SEATS[4:]):
        is_built_in = symbol.kind is Kind.BUILT_IN
        is_function = is_built_in and not symbol.owner and symbol.name in FUNCTIONS
        about = manual.entry_for(symbol.name, is_function, bool(symbol.owner)) * is_built_in
        yield Choice(symbol.name, "function" if is_function else symbol.kind, column, about)
    if any(symbol.name in FUNCTIONS and symbol.kind is Kind.BUILT_IN for symbol in symbols):
        yield from (Choice(word, "keyword", column) for word in KEYWORDS)


def _by_place(document: Document, path: list[str], is_key: bool) -> list[str]:
    """Returns the words for those places where neither the schema nor the resolver has them."""

    def at(*keys: str) -> Tree | None:
        return reduce(child, keys, cast("Tree | None", document.tree))

    def keys_of(*keys: str) -> list[str]:
        return [str(key) for key, _ in pairs(at(*keys))]

    match path, is_key:
        case (["params"] | ["tests", *_, "params"], True):
            return [key for key in keys_of("params") if key != CURSOR]
        case (["components", "items", kind, "changes", _], True):
            return [*keys_of("components", "items", kind, "attrs"), "copies", "start"]
        case (["components", "items", _, "attrs", _], False):
            own = (key for part in ("enums", "items") for key in keys_of("components", part))
            return [*TYPES, *PRINTED_TYPES, *own]
        case (["components", "items", kind, "list" | "changes", *_, attr], False):
            type = at("components", "items", kind, "attrs", attr)
            enum = type.removeprefix("set of ") if isinstance(type, Text) else ""
            return [*map(str, scalars(at("components", "enums", enum)))]
        case (["phases", _, "next"], False):
            return [*keys_of("phases"), "end"]
    return []


def _moves(document: Document, written: Text, key: str, game: Probe) -> list[str]:
    """Plays the test up to the cursor, and returns the moves that are legal there."""
    with suppress(RulesetError, ValueError):
        for case in read_cases(document.spec, ErrorCollector()):
            texts = [[*step.play, *(step.legal or ()), *step.illegal] for step in case.steps]
            if (last := next((n for n, own in enumerate(texts) if written in own), None)) is None:
                continue
            if case.players or case.params:
                game = Probe(game.document, case.players, case.params, "python")
            steps = case.steps[: last + 1]
            state = opening_of(game, case, steps)
            for move in takewhile(lambda m: m != written, (m for step in steps for m in step.play)):
                state.play(move)
            return [] if key == "illegal" else [*map(str, state.moves())]
    return []
