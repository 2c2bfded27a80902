"""Parses the code in a spec's strings into a tree of `Syntax` nodes."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput
from lark.indenter import DedentError, Indenter

from ruleset.diagnostics import SpecError
from ruleset.diagnostics.codes import Code
from ruleset.language.syntax.syntax_errors import (
    COMMENT_OR_STRING,
    Unparsed,
    explain,
    without_comments,
)
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text import names
from ruleset.spec.text.source import CELL, Span, Text

MAX_DEPTH = 50
MAX_LENGTH = 30_000
MOST_BROKEN_LINES = 10  # in one value
BROKEN = "\x01"  # the token that stands in for a line with a syntax error
CACHED_TREES = 4096
BLANKS = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")

_parsing = threading.Lock()  # a parser keeps its indentation as state, so threads take turns


class Syntax(NamedTuple):
    """A node of a syntax tree. `kind` is the name of a rule or a terminal of the grammar."""

    kind: str
    span: Span
    parts: tuple["Syntax", ...] = ()

    @property
    def word(self) -> str:
        """A name or operator, in the form used to compare it."""
        return self.span.word


class _Indenter(Indenter):
    NL_type = "_NL"
    OPEN_PAREN_types = ["LPAR", "LSQB"]
    CLOSE_PAREN_types = ["RPAR", "RSQB"]
    INDENT_type = "_INDENT"
    DEDENT_type = "_DEDENT"
    tab_len = 1
    # With NAME always in play, `total` is never read as `to` and `tal`.
    always_accept = ("_NL", "NAME")

    def handle_NL(self, token: Token) -> Iterator[Token]:
        try:
            yield from super().handle_NL(token)
        except DedentError:
            # No rule expects this token, so the parser reports it with its position.
            yield Token.new_borrow_pos("_MISALIGNED", token, token)


def _lark(name: str, **options: Any) -> Lark:
    # Building the tables is a fifth of a short run. Lark's default cache would unpickle a file from
    # the shared temporary folder, so they go beside our bytecode, which is trusted just as much.
    tables = Path(cache_from_source(__file__)).with_suffix(f".{name}")
    with suppress(OSError):
        tables.parent.mkdir(exist_ok=True)
    grammar = Path(__file__).with_name(name).read_text("utf-8")
    grammar += f"\nNAME: /{names.NAME.pattern}/\n"
    return Lark(grammar, parser="lalr", propagate_positions=True, cache=str(tables), **options)


@cache
def _parser() -> Lark:
    return _lark("grammar.lark", start=["program", "formula", "abilities"], postlex=_Indenter())


@cache
def _goal_parser() -> Lark:
    return _lark("goal.lark", start="goal")


def parse_goal(span: Span) -> Syntax:
    code = span.text[span.start : span.end]
    _refuse_too_long(span, code)
    try:
        with _parsing:
            return _convert(_goal_parser().parse(code), span, 0).parts[0]
    except UnexpectedInput as error:
        token = getattr(error, "token", None)
        ended = token is not None and token.type == "$END"
        at = len(code.rstrip()) if ended else error.pos_in_stream or 0
        cause = "this stops too soon" if ended else f"`{token or code[at]}` cannot come here"
        message = f"{cause}; a goal compares figures, as in `max(win_share) < 55%`"
        place = Span(span.text, span.start + at, span.start + at + len(token or " "))
        raise place.error(Code.SYNTAX, message) from None


def parse_expression(span: Span) -> Syntax:
    code = span.text[span.start : span.end]
    # Most values in a list of cards are one word.
    if code.isdecimal():
        return Syntax("NUMBER", span)
    if names.NAME.fullmatch(code) and code not in ("not", "choose", "may"):
        return Syntax("NAME", span)
    _refuse_swallowed_lines(span)
    one_line = re.sub(r"#[^\n]*|\n", lambda found: " " * len(found[0]), code)
    return _parse(span, one_line, "formula").parts[0]


def parse_statements(text: Text, collector: ErrorCollector) -> tuple[Syntax, ...]:
    return _parse_lines(text, collector, "program")


def parse_abilities(text: Text, collector: ErrorCollector) -> tuple[Syntax, ...]:
    return _parse_lines(text, collector, "abilities")


def _parse_lines(text: Text, collector: ErrorCollector, rule: str) -> tuple[Syntax, ...]:
    """A line that cannot be parsed goes to `collector`, and the other lines are still read."""
    _refuse_swallowed_lines(text.span)
    code = text + "\n"
    for _ in range(MOST_BROKEN_LINES):
        try:
            return _parse(text.span, code, rule).parts
        except Unparsed as error:
            at = error.mistake.start
            start, end = code.rfind("\n", 0, at) + 1, code.find("\n", at)
            mended = _placeholder(code[start:end])
            if end < 0 or not mended or error.mistake.spoils_later_lines:
                raise
            collector.add(
                error.diagnostics[0], re.findall(r"\b(?:let|for) +(\w+)", code[start:end])
            )
            code = code[:start] + mended + code[end:]
    return _parse(text.span, code, rule).parts


def _placeholder(line: str) -> str | None:
    """Returns a placeholder for a bad line. It is just as long, so that no position changes."""
    words = line.lstrip()
    code = without_comments(words).rstrip()
    opener = re.match(r"(if|elif|else|for|while|repeat)\b", code)
    opens_block = code.endswith(":") or opener and ":" not in code
    head = {"elif": f"elif {BROKEN}:", "else": "else:"}.get(
        opener[1] if opener else "", f"if {BROKEN}:"
    )
    mended = head if opens_block else head + BROKEN if opener else BROKEN
    fits = BROKEN not in line and len(mended) <= len(words)
    return line[: -len(words)] + mended.ljust(len(words)) if fits else None


def parse_definition(text: Text, collector: ErrorCollector) -> tuple[Syntax, ...]:
    """A define is statements, or one expression that may run over several lines."""
    if len(text) < MAX_LENGTH and _reach(text + "\n", "program") <= len(text) + 1:
        with suppress(SpecError):
            return (Syntax("bare", text.span, (parse_expression(text.span),)),)
    return parse_statements(text, collector)


def try_parse(span: Span, code: str, start: str) -> Syntax | None:
    """Parses `code`, which stands for the text of `span`, from a rule of the grammar.

    Returns None if it has a mistake, and spends no time on explaining that.
    """
    with suppress(UnexpectedInput, SpecError):
        _refuse_too_long(span, code)
        return _convert(_tree(code, start), span, 0)
    return None


def split_blanks(span: Span) -> tuple[list[str], list[Span]]:
    """Cuts `a {x} b` into the texts around its blanks, and the code inside them."""
    texts, blanks, position = [""], [], span.start
    for found in BLANKS.finditer(span.text, span.start, span.end):
        texts[-1] += span.text[position : found.start()]
        position = found.end()
        if found[1] is not None:
            blanks.append(Span(span.text, *found.span(1)))
            texts.append("")
        elif len(found[0]) == 2:
            texts[-1] += found[0][0]
        else:
            message = f"this brace has no partner; for the character itself write `{found[0] * 2}`"
            raise Span(span.text, *found.span()).error(Code.SYNTAX, message)
    texts[-1] += span.text[position : span.end]
    return texts, blanks


def _refuse_swallowed_lines(span: Span) -> None:
    """Unless a value starts with `|`, YAML joins its lines, and a comment takes in the next."""
    text = span.text
    if text.style in ("", "|", CELL) or "#" not in text:
        return
    for found in COMMENT_OR_STRING.finditer(text, span.start, span.end):
        start, end = text.locate(*found.span())
        if found[0][0] == "#" and "\n" in text.source.text[start:end]:
            message = "YAML joins the next line onto this comment; start the value with `|`"
            raise Span(text, *found.span()).error(Code.YAML, message)


def _refuse_too_long(span: Span, code: str) -> None:
    if len(code) > MAX_LENGTH:
        message = f"this has more than {MAX_LENGTH:,} characters of code; move parts to `define`"
        raise span._replace(end=span.start + 1).error(Code.LIMIT, message)


def _parse(span: Span, code: str, start: str) -> Syntax:
    _refuse_too_long(span, code)
    if BROKEN in span.text:
        raise span.error(Code.SYNTAX, f"{names.describe(BROKEN)} has no meaning here")
    try:
        return _convert(_tree(code, start), span, 0)
    except UnexpectedInput as error:
        raise explain(error, span, code, partial(_reach, start=start)) from None


# A spec is checked for each number of players and choice of params, and again on each save.
@lru_cache(CACHED_TREES)
def _tree(code: str, start: str) -> Tree[Token]:
    with _parsing:
        return _parser().parse(code, start=start)


def _reach(code: str, start: str) -> int:
    """Returns the offset at which parsing fails, or the length plus one if it does not."""
    try:
        _tree(code, start)
    except UnexpectedInput as error:
        return error.pos_in_stream or 0
    return len(code) + 1


def _convert(node: Tree[Token] | Token, whole: Span, depth: int) -> Syntax:
    start, end = (0, 0)
    if isinstance(node, Token):
        start, end = node.start_pos or 0, node.end_pos or 0
    elif not node.meta.empty:
        start, end = node.meta.start_pos, node.meta.end_pos
    span = Span(whole.text, whole.start + start, whole.start + end)
    if isinstance(node, Token):
        return Syntax(node.type, span)
    if depth > MAX_DEPTH:
        message = f"nested more than {MAX_DEPTH} levels deep; give a part of it a name with `let`"
        raise span.error(Code.LIMIT, message)
    return Syntax(str(node.data), span, tuple(_convert(c, whole, depth + 1) for c in node.children))
