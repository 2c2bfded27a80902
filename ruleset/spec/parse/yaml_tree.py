"""YAML as a tree of text that keeps its positions.

The tree is built from the parser's events, because PyYAML's own constructor turns `no` into False,
keeps the last of two equal keys, and drops positions. The pure-Python parser builds it everywhere,
since the C one accepts different files.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, TypeAlias

import yaml

from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import describe, fold
from ruleset.spec.text.quoting import QUOTE_IT, quote_it, until_balanced
from ruleset.spec.text.source import Placed, Source, Text

MAX_DEPTH = 64
MAX_NODES = 100_000
TOO_MANY = f"the file has more than {MAX_NODES:,} values, counting what aliases repeat"
# A comma may cut an entry of this one list, since the model joins the pieces again.
IN_LIST_OF_EVENTS = re.compile(r"^events: *\[[^][{}]*\Z", re.MULTILINE)


class Mapping(dict[Text, "Tree"], Placed):
    flow = False


class Sequence(list["Tree"], Placed):
    flow = False


class SheetRow(Mapping):
    """An entry that was read from a row. Its keys come from the header."""


class Sheet(Sequence):
    """A list that has rows from sheets, and the names in their headers.

    Each name comes with the part of a heading that spells it: `Cost Wood` has the attr `cost` and
    the key `wood`.
    """

    def __init__(self) -> None:
        self.attr_headings: list[tuple[Text, str]] = []
        self.key_headings: list[tuple[Text, str]] = []


Tree: TypeAlias = Text | Mapping | Sequence

# How each of PyYAML's messages starts, and what to say in its place. PyYAML has no error codes.
PROBLEMS = {
    "mapping values are not allowed": "YAML takes `: ` for the end of a key. If this is a key, "
    f"check its indentation and the line above; if it is part of a value, {QUOTE_IT}",
    "could not find expected ':'": "this is not `key: value`; check its colon and indentation",
    "found character": f"a value cannot start with CHARACTER; {QUOTE_IT}",
    "mapping keys are not allowed": f"YAML takes `? ` for the start of a key; {QUOTE_IT}",
    "expected the node content": f"a value cannot start with CHARACTER; {QUOTE_IT}",
    "expected alphabetic": f"YAML takes `&` and `*` for the start of an anchor's name; {QUOTE_IT}",
    "expected '<document start>'": "this line is indented less than the first line of the file",
    "sequence entries are not allowed": f"YAML takes `- ` for the start of a list; {QUOTE_IT}",
    "found unknown escape": "a backslash has a special meaning between double quotes",
    "found unexpected end of stream": "this quote is never closed",
    "expected <block end>, but found '<block": "this line's indentation matches no line above it",
    "expected <block end>": "YAML did not expect this. Check the indentation; and if a value "
    f"starts with a quote, `[` or `{{` and goes on after its partner, {QUOTE_IT}",
    "expected ',' or": "this bracket is not closed, or a value inside it needs quotes or a comma",
    "expected chomping": "nothing may follow `|` or `>` on its line",
    "expected a comment or a line break": "nothing may follow `|` or `>` on its line",
}
KEYED_KEY = re.compile(r"([\w.]+\[[^\]\n]*\]) *:")
HEX_COLOUR = re.compile(r": *(#(?:[0-9a-fA-F]{3}){1,2})\b")
SENTENCES = ("say", "name", "doc")
CUT_SHORT = re.compile(r" (#)(?=\d|\S.*\{)\S+(?: [^ #\n]+)*")
AT_THE_OPENER = ("could not find", "found unexpected end", "expected ',' or")


def placed(pairs: Iterable[tuple[Text, Tree]], like: Placed) -> Mapping:
    """Makes a mapping that has the same place as `like`."""
    mapping = Mapping(pairs)
    mapping.put(like.source, like.start, like.end)
    return mapping


def child(tree: Tree | None, key: str) -> Tree | None:
    """Returns the value of a key, if the tree is a mapping that has it."""
    return tree.get(Text(key)) if isinstance(tree, Mapping) else None


def scalars(tree: Tree | None) -> list[Text]:
    """Returns one scalar, or those in a list."""
    entries = tree if isinstance(tree, Sequence) else [tree]
    return [entry for entry in entries if isinstance(entry, Text)]


def texts(tree: Tree) -> Iterator[Text]:
    """Gives every scalar in a tree, both keys and values."""
    if isinstance(tree, Text):
        yield tree
    for part in chain(*tree.items()) if isinstance(tree, Mapping) else ():
        yield from texts(part)
    for part in tree if isinstance(tree, Sequence) else ():
        yield from texts(part)


def parse(source: Source, collector: ErrorCollector) -> Tree:
    """Parses a file. A mistake that leaves its layout in doubt is raised; others are collected."""
    if len(source.text) > MAX_NODES:
        _count_quickly(source)
    try:
        return _Composer(source, collector).document()
    except yaml.MarkedYAMLError as error:
        problem = error.problem or ""
        mark = error.context_mark if problem.startswith(AT_THE_OPENER) else error.problem_mark
        at = mark.index if mark else 0
        message = next((ours for key, ours in PROBLEMS.items() if problem.startswith(key)), "")
        message = message or f"YAML cannot read CHARACTER here; check the line, or {QUOTE_IT}"
        character = describe(source.text[at]) if source.text[at:].strip() else "the end of the file"
        message = message.replace("CHARACTER", character).replace(QUOTE_IT, quote_it(source, at))
        raise source.error(at, Code.YAML, message) from None
    except (ValueError, OverflowError):
        found = re.search(r"\\U|%YAML", source.text)
        raise source.error(
            found.start() if found else 0, Code.YAML, "this number is too large"
        ) from None


def _count_quickly(source: Source) -> None:
    """Refuses a file with too many values, which the Python parser would take seconds to do.

    This uses the C parser, and ignores its other errors, since it accepts different files.
    """
    loader, nodes, depth = getattr(yaml, "CSafeLoader", None), 0, 0
    with suppress(yaml.YAMLError, ValueError):
        for event in yaml.parse(source.text, Loader=loader) if loader else ():
            nodes += isinstance(event, yaml.NodeEvent)
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                return
            if nodes > MAX_NODES and event.start_mark:
                raise source.error(event.start_mark.index, Code.LIMIT, TOO_MANY)


class _Composer:
    def __init__(self, source: Source, collector: ErrorCollector) -> None:
        self.source = source
        self.collector = collector
        self.unused: dict[str, int] = {}  # where each anchor is, until an alias uses it
        self.events: Iterator[Any] = yaml.parse(source.text, Loader=yaml.SafeLoader)
        self.anchors: dict[str, tuple[Tree, int, int]] = {}  # with its nodes and its height
        self.nodes = 0
        self.deepest = 0

    def error(self, event: Any, message: str, code: str = "yaml") -> SpecError:
        at = event.start_mark.index
        return self.source.error(at, code, message.replace(QUOTE_IT, quote_it(self.source, at)))

    def document(self) -> Tree:
        root = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent) and not _is_empty(event):
                if root is not None:
                    raise self.error(event, "a second YAML document starts here: one game a file")
                root = self.node(event, 1)
        if root is None:
            raise self.source.error(0, Code.YAML, "the file is empty")
        for anchor, start in self.unused.items():
            message = f"YAML takes `&{anchor}` for an anchor, and no `*{anchor}` uses it; "
            message += "remove it, or write `and` if that was meant"
            name = Text.at(anchor, self.source, start, start + 1 + len(anchor))
            self.collector.warnings.append(name.warning(Code.UNUSED_ANCHOR, message))
        return root

    def charge(self, event: Any, nodes: int, depth: int) -> None:
        """Counts nodes against the limits. An alias counts for all that it repeats."""
        self.nodes += nodes
        self.deepest = max(self.deepest, depth)
        if self.nodes > MAX_NODES:
            raise self.error(event, TOO_MANY, Code.LIMIT)
        if depth > MAX_DEPTH:
            raise self.error(event, f"nested more than {MAX_DEPTH} levels deep", Code.LIMIT)

    def node(self, event: Any, depth: int, in_flow: bool = False) -> Tree:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                message = (
                    f"`*{event.anchor}` is an alias, but no finished value above has that anchor"
                )
                raise self.error(event, f"{message}; for a plain `*`, {QUOTE_IT}")
            self.unused.pop(event.anchor, None)
            tree, nodes, height = self.anchors[event.anchor]
            self.charge(event, nodes, depth + height)
            return tree
        if event.tag is not None:
            raise self.error(event, "YAML takes `!` for a tag; for negation, write `not`")
        nodes_before, deepest_before, self.deepest = self.nodes, self.deepest, 0
        self.charge(event, 1, depth)
        if isinstance(event, yaml.ScalarEvent):
            tree = self.scalar(event, in_flow)
        else:
            tree = self.collection(event, depth)
        if event.anchor:
            self.unused[event.anchor] = event.start_mark.index
            self.anchors[event.anchor] = tree, self.nodes - nodes_before, self.deepest - depth
        self.deepest = max(self.deepest, deepest_before)
        return tree

    def scalar(self, event: Any, in_flow: bool) -> Text:
        if _is_empty(event):
            raise self.error(event, "no value is given here; check the indentation below")
        start, end = event.start_mark.index, event.end_mark.index
        value = self.join_surrogates(event) if event.style == '"' else event.value
        text = Text.at(value, self.source, start, end, event.style or "")
        if not text.style:
            if found := re.search(r"\n *- ", self.source.text[start:end]):
                message = "this entry is indented too far, so it joins the line above"
                raise self.source.error(start + found.end() - 2, Code.YAML, message)
            is_cut = in_flow and text.count("(") > text.count(")")
            is_cut = is_cut and self.source.text[end : end + 1] == ","
            if is_cut and not IN_LIST_OF_EVENTS.search(self.source.text, 0, start):
                remedy = quote_it(
                    self.source, end, (start, until_balanced(self.source.text, start))
                )
                message = f"inside `{{…}}` or `[…]` this comma ends the value; {remedy}"
                raise self.source.error(end, Code.YAML, message)
        return text

    def join_surrogates(self, event: Any) -> str:
        """Joins surrogate pairs. JSON writes an emoji as two escapes, which PyYAML leaves apart."""
        try:
            return str(event.value).encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeDecodeError:
            message = "a `\\u` escape here is only half of a character; type the character itself"
            raise self.error(event, message, Code.ENCODING) from None

    def no_value(self, key: Tree, flow: bool) -> SpecError:
        hint = "check the indentation of the next line, or write `{}`"
        if isinstance(key, Text) and ":" in key:
            hint = add_space(key)
        elif flow and (entry := KEYED_KEY.match(self.source.text, key.start)):
            hint = f'inside `{{…}}`, a key with a `[` needs quotes: `"{entry[1]}":`'
        elif colour := HEX_COLOUR.match(self.source.text, key.end):
            hint = f'YAML takes the `#` for the start of a comment; write `"{colour[1]}"`'
        elif flow:
            remedy = quote_it(self.source, key.start)
            hint = f"write `key: value`; or if the `{{` begins a sentence, {remedy}"
        elif re.match(r": *#\S", self.source.text[key.end : key.end + 20]):
            hint = "YAML takes the `#` for the start of a comment; to count, write `count(…)`"
        return key.error(Code.YAML, f"no value is given for this key; {hint}")

    def collection(self, opening: Any, depth: int) -> Mapping | Sequence:
        flow = bool(opening.flow_style)
        keyed = isinstance(opening, yaml.MappingStartEvent)
        children: list[Tree] = []
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                break
            if keyed and len(children) % 2 and _is_empty(event):
                raise self.no_value(children[-1], flow)
            children.append(self.node(event, depth + 1, flow))
        tree = _mapping(children, self.collector) if keyed else Sequence(children)
        tree.put(self.source, opening.start_mark.index, event.end_mark.index)
        tree.flow = flow
        return tree


def add_space(text: Text) -> str:
    if ": " in text:
        return "these are inside quotes or under `|`, so YAML takes them for one value"
    return f"put a space after the colon: `{text.span.words.replace(':', ': ', 1)}`"


def _is_empty(event: Any) -> bool:
    return isinstance(event, yaml.ScalarEvent) and not (event.value or event.style or event.tag)


def _warn_if_cut_short(text: Text, collector: ErrorCollector) -> None:
    if rest := CUT_SHORT.match(text.source.text, text.end):
        remedy = quote_it(text.source, text.start, (text.start, rest.end()))
        message = f"YAML takes this `#` for the start of a comment; if it is text, {remedy}"
        collector.warnings.append(
            Text.at("#", text.source, *rest.span(1)).warning(Code.YAML, message)
        )


def _mapping(children: list[Tree], collector: ErrorCollector) -> Mapping:
    pairs: dict[str, tuple[Text, Tree]] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Text):
            raise key.error(Code.YAML, f"a key must be plain text; if this is a value, {QUOTE_IT}")
        if key in SENTENCES and isinstance(value, Text) and not value.style:
            _warn_if_cut_short(value, collector)
        if fold(key) in pairs:
            first = pairs[fold(key)][0]
            message = f"`{key}` is already given, on line {first.region.line}"
            error = key.duplicate(first, f"{message}; remove or rename one of the two")
            collector.add(error.diagnostics[0], texts(value))
        else:
            pairs[fold(key)] = key, value
    merged = pairs.pop("<<", (None, Sequence()))[1]
    for other in merged if isinstance(merged, Sequence) else [merged]:
        if not isinstance(other, Mapping):
            raise other.error(Code.YAML, "`<<` merges mappings, and this is not one")
        for key, value in other.items():
            pairs.setdefault(fold(key), (key, value))
    return Mapping(pairs.values())
