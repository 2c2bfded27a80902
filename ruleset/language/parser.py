"""Parses the code in a spec's strings into a tree of `Syntax` nodes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial
from importlib.util import cache_from_source
from pathlib import Path
from typing import NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput
from lark.indenter import DedentError, Indenter

from ruleset.diagnostics import SpecError
from ruleset.language.slips import explain
from ruleset.spec import names
from ruleset.spec.text import Span, Text

MAX_DEPTH = 50
REMEMBERED = 4096
COMMENT_OR_STRING = re.compile(r"""#[^\n]*|"[^"\n]*"|'[^'\n]*'""")
BLANKS = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")


class Syntax(NamedTuple):
    """`kind` is a rule or terminal of the grammar."""

    kind: str
    span: Span
    parts: tuple["Syntax", ...] = ()

    @property
    def word(self) -> str:
        """A name or operator, in the form used to compare it."""
        return names.fold(" ".join(self.span.text[self.span.start : self.span.end].split()))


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


@cache
def _parser() -> Lark:
    # Building the tables is a fifth of a short run. Lark's default cache would unpickle a file from
    # the shared temporary folder, so they go beside our bytecode, which is trusted just as much.
    tables = Path(cache_from_source(__file__)).with_suffix(".lark")
    with suppress(OSError):
        tables.parent.mkdir(exist_ok=True)
    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    return Lark(
        f"{grammar}\nNAME: /{names.NAME.pattern}/\n",
        parser="lalr",
        start=["program", "formula"],
        postlex=_Indenter(),
        propagate_positions=True,
        cache=str(tables),
    )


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


def parse_statements(text: Text) -> tuple[Syntax, ...]:
    _refuse_swallowed_lines(text.span)
    return _parse(text.span, text + "\n", "program").parts


def parse_definition(text: Text) -> tuple[Syntax, ...]:
    """A define is statements, or one expression that may run over several lines."""
    try:
        return parse_statements(text)
    except SpecError as error:
        try:
            return (Syntax("bare", text.span, (parse_expression(text.span),)),)
        except SpecError:
            raise error from None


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
            raise Span(span.text, *found.span()).error("syntax", message)
    texts[-1] += span.text[position : span.end]
    return texts, blanks


def _refuse_swallowed_lines(span: Span) -> None:
    """Unless a value starts with `|`, YAML joins its lines, and a comment takes in the next."""
    text = span.text
    if text.style in ("", "|") or "#" not in text:
        return
    for found in COMMENT_OR_STRING.finditer(text, span.start, span.end):
        start, end = text.locate(*found.span())
        if found[0][0] == "#" and "\n" in text.source.text[start:end]:
            message = "YAML joins the next line onto this comment; start the value with `|`"
            raise Span(text, *found.span()).error("yaml", message)


def _parse(span: Span, code: str, start: str) -> Syntax:
    try:
        return _convert(_tree(code, start), span, 0)
    except UnexpectedInput as error:
        raise explain(error, span, code, partial(_parses, start=start)) from None


# A spec is checked for each number of players and choice of params, and again on each save.
@lru_cache(REMEMBERED)
def _tree(code: str, start: str) -> Tree[Token]:
    return _parser().parse(code, start=start)


def _parses(code: str, start: str) -> bool:
    with suppress(UnexpectedInput):
        return bool(_parser().parse(code, start=start))
    return False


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
        raise span.error("limit", message)
    return Syntax(str(node.data), span, tuple(_convert(c, whole, depth + 1) for c in node.children))
