"""Turns the place where the parser stumbled into the slip that was made, and its remedy."""

import re
from collections.abc import Callable
from itertools import takewhile

from lark import UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from ruleset.diagnostics import SpecError, nearest
from ruleset.diagnostics.codes import Code
from ruleset.spec.text import names
from ruleset.spec.text.source import CELL, Span, Text

LONGEST_RETRIED = 5000  # characters
KEYWORDS = ("and", "or", "not", "in", "if", "else", "for", "to", "by")
STATEMENTS = ("elif", "while", "repeat", "let", "say", "run", "eliminate")
MOVES = ("move", "swap", "rotate", "shuffle", "reveal", "all", "bottom", "of")
DECISIONS = ("choose", "may", "able", "always", "together")
WORDS = (*KEYWORDS, *STATEMENTS, *MOVES, *DECISIONS)
COMMENT_OR_STRING = re.compile(r"""#[^\n]*|"[^"\n]*"|'[^'\n]*'""")
# What people write by habit. The group is the part at fault.
HABITS = {
    r"\d(\.\d+)": "there are no fractions; multiply everything by 10",
    r"\w\[[^][\n]*(:)": "there are no slices; write `top(zone, n)`, or a comprehension with `if`",
    r"\b(is)\b": "write `==` or `!=`",
    r"\b(?:choose|may) [\w |]*\b(or|and)\b": "write `|` between actions",
    r"\b(else +if)\b": "write `elif`",
    r"\b(together *:)": "write it after the actions, as in `choose bid together`",
    r"\bswap .*\b(with|and)\b": "write `swap first, second`",
}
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


class Unparsed(SpecError):
    at = 0  # where in the code


def explain(
    error: UnexpectedInput, whole: Span, code: str, reach: Callable[[str], int]
) -> Unparsed:
    at = error.pos_in_stream or 0
    if habit := _habit(code, at) or _mistyped_word(code, at, reach):
        start, end, message = habit
    elif isinstance(error, UnexpectedCharacters):
        start, end = at, at + 1
        message = f"{names.describe(error.char)} has no meaning here"
        message += f"; {HINTS[error.char]}" if error.char in HINTS else ""
        if error.char in "\"'" and code[:start].rstrip().endswith("say"):
            message = f"this quote is never closed{_cut_short(whole.text)}"
    else:
        assert isinstance(error, UnexpectedToken)
        start, end, message = _unexpected(error, code)
        if error.token.type in ("$END", "_NL"):
            message += _cut_short(whole.text)
        elif code.endswith("\n"):
            start, end, message = _joined_lines(whole.text, start) or (start, end, message)
    place = Span(whole.text, whole.start + start, whole.start + end)
    unparsed = Unparsed([place.diagnostic(Code.SYNTAX, message)])
    unparsed.at = start
    return unparsed


def without_comments(code: str) -> str:
    """Blanks take their place, so that no position changes."""
    return COMMENT_OR_STRING.sub(lambda m: " " * len(m[0]) if m[0][0] == "#" else m[0], code)


def _habit(code: str, at: int) -> tuple[int, int, str] | None:
    for pattern, message in HABITS.items():
        for found in re.compile(pattern).finditer(code, max(0, at - 200), at + 20):
            if found.start(1) <= at < found.end(1):
                return *found.span(1), f"`{found[1]}` has no meaning here; {message}"
    return None


def _mistyped_word(code: str, at: int, reach: Callable[[str], int]) -> tuple[int, int, str] | None:
    """A misspelt word of the language reads as a name, so the parser may stumble only after it."""
    if len(code) > LONGEST_RETRIED:
        return None
    line = re.compile(r"\w+").finditer(code, code.rfind("\n", 0, at) + 1)
    for word in reversed(list(takewhile(lambda word: word.start() <= at + 3, line))[-4:]):
        words = [] if word[0] in WORDS else list(WORDS)
        while close := nearest(word[0], words):
            mended = code[: word.start()] + close + code[word.end() :]
            if reach(mended) > (mended + "\n").index("\n", word.start()):
                return *word.span(), f"`{word[0]}` has no meaning here; did you mean `{close}`?"
            words.remove(close)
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
        at = len(without_comments(code[:start] if token.type == "_NL" else code).rstrip())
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
        moving = "to" in words and re.search(r"\bmove\b.*$", code[:start])
        close = "to" if moving else nearest(token, words)
        hint = f"did you mean `{close}`?" if close else None
    else:
        hint = HINTS.get(token[0]) if len(token) == 1 or token.type == "STRING" else None
    return start, end, f"{message}; {hint}" if hint else message


def _unclosed(code: str) -> int | None:
    opened = []
    for found in re.finditer(rf"{COMMENT_OR_STRING.pattern}|[][()]", code):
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


def _joined_lines(text: Text, at: int) -> tuple[int, int, str] | None:
    if text.style not in ("|", CELL) and "\n" in text.source.text[text.start : text.end].strip():
        return at, at + 1, "YAML has joined these lines into one; start the value with `|`"
    return None
