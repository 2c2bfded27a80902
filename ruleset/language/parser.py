"""Parses the code in a spec's strings into a tree of `Syntax` nodes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import NamedTuple

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken
from lark.indenter import DedentError, Indenter

from ruleset.diagnostics import SpecError, nearest
from ruleset.spec import names
from ruleset.spec.text import Span, Text

MAX_DEPTH = 50
STATEMENT_WORDS = "if elif else for while repeat let move shuffle reveal eliminate say choose may"
KEYWORDS = ("and", "or", "not", "in", "if", "else", "for", "to", "by")
# What people write by habit. The group is the part at fault.
HABITS = {
    r"\d(\.\d+)": "there are no fractions; multiply everything by 10",
    r"\b(is)\b": "write `==` or `!=`",
    r"\b(?:choose|may) [\w |]*\b(or|and)\b": "write `|` between actions",
    r"\b(else +if)\b": "write `elif`",
}
BLANKS = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
HINTS = {
    "/": "write `//` to divide",
    "!": "write `not`",
    "&": "write `and`",
    "|": "write `or`; `|` goes between actions",
    "?": "write `a if condition else b`",
    "=": "write `==` to compare",
    '"': "quotes go only after `say`, or around a whole YAML value",
    "'": "quotes go only after `say`, or around a whole YAML value",
}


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
    one_line = re.sub(r"#[^\n]*|\n", lambda found: " " * len(found[0]), code)
    return _parse(span, one_line, "formula").parts[0]


def parse_statements(text: Text) -> tuple[Syntax, ...]:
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


def _parse(span: Span, code: str, start: str) -> Syntax:
    # A spec is checked once for each number of players and choice of params, but parsed once.
    parsed, key = span.text.parsed, (span.start, span.end, start)
    try:
        if key not in parsed:
            parsed[key] = _convert(_parser().parse(code, start=start), span, 0)
        syntax: Syntax = parsed[key]
        return syntax
    except UnexpectedInput as error:
        raise _syntax_error(error, span, code, start) from None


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


def _syntax_error(error: UnexpectedInput, whole: Span, code: str, rule: str) -> SpecError:
    if habit := _habit(code, error.pos_in_stream or 0):
        start, end, message = habit
    elif isinstance(error, UnexpectedCharacters):
        start, end = error.pos_in_stream or 0, (error.pos_in_stream or 0) + 1
        message = f"{names.describe(error.char)} has no meaning here"
        message += f"; {HINTS[error.char]}" if error.char in HINTS else ""
    else:
        assert isinstance(error, UnexpectedToken)
        start, end, message = _unexpected(error, code)
        if error.token.type in ("$END", "_NL"):
            message += _cut_short(whole.text)
        elif rule == "program":
            start, end, message = _mistyped_statement(whole.text, start) or (start, end, message)
    return Span(whole.text, whole.start + start, whole.start + end).error("syntax", message)


def _habit(code: str, at: int) -> tuple[int, int, str] | None:
    for pattern, message in HABITS.items():
        for found in re.compile(pattern).finditer(code, max(0, at - 200), at + 20):
            if found.start(1) <= at < found.end(1):
                return *found.span(1), f"`{found[1]}` has no meaning here; {message}"
    return None


def _unexpected(error: UnexpectedToken, code: str) -> tuple[int, int, str]:
    token = error.token
    start, end = token.start_pos or 0, token.end_pos or 0
    if error.expected == {"_INDENT"}:
        return start, end, "the lines under a `:` must be indented"
    if token.type in ("_INDENT", "_DEDENT", "_MISALIGNED") and token.value:
        return end, end + 1, "this line's indentation matches no line above it"
    if token.type in ("$END", "_NL", "_DEDENT"):
        if (opener := _unclosed(code)) is not None:
            return opener, opener + 1, "this bracket is never closed"
        at = start if token.type == "_NL" else len(code.rstrip())
        line = code[:at].rpartition("\n")[2].split()
        missing = "more"
        if line and line[0] in ("if", "elif", "else", "for", "while", "repeat"):
            missing = "`:`" if "COLON" in error.expected and ":" not in "".join(line) else missing
        if "move" in line and "to" not in line and "TO" in error.expected:
            missing = "`to` and a zone"
        return at, at, f"the line ends too soon: {missing} should follow"
    message = f"`{token}` is not expected here"
    if (opener := _unclosed(code[:start])) is not None and _unclosed(code) is not None:
        return opener, opener + 1, "this bracket is never closed"
    if token.type == "NAME":
        words = [name.lower() for name in error.expected if name.lower() in KEYWORDS]
        hint = f"did you mean `{close}`?" if (close := nearest(token, words)) else None
    else:
        hint = HINTS.get(token[0]) if len(token) == 1 or token.type == "STRING" else None
    return start, end, f"{message}; {hint}" if hint else message


def _unclosed(code: str) -> int | None:
    opened = []
    for found in re.finditer(r"""#[^\n]*|"[^"\n]*"|'[^'\n]*'|[][()]""", code):
        if found[0] in "([":
            opened.append(found.start())
        elif found[0] in ")]" and opened:
            opened.pop()
    return opened[-1] if opened else None


def _cut_short(text: Text) -> str:
    if text.style in ("|", ">") and not text.strip():
        return f" (YAML takes `{text.style}` for the start of a block, on the lines below)"
    commented = not text.style and re.match(r" +#", text.source.text[text.end : text.end + 200])
    return " (YAML takes the ` #` here for the start of a comment)" if commented else ""


def _mistyped_statement(text: Text, at: int) -> tuple[int, int, str] | None:
    """A misspelt first word reads as a name, so the parser only stumbles after it."""
    line_start = text.rfind("\n", 0, at) + 1
    before = re.search(r"(?:^|: |= ) *(\w+) *$", text[line_start:at])
    close = before and nearest(before[1], STATEMENT_WORDS.split())
    if before and close and close != before[1]:
        message = f"`{before[1]}` is not a statement; did you mean `{close}`?"
        return line_start + before.start(1), line_start + before.end(1), message
    if text.style != "|" and "\n" in text.source.text[text.start : text.end].strip():
        return at, at + 1, "YAML has joined these lines into one; start the value with `|`"
    return None
