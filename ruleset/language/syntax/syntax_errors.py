"""Explains a syntax error: works out from where the parser stopped which mistake was made.

The parser often stops a little after the mistake. So this module looks around that place for a
habit from another language, a misspelt keyword, or a bracket that was never closed.
"""

import re
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from lark import UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from ruleset.diagnostics import Diagnostic, SpecError, did_you_mean, nearest
from ruleset.diagnostics.codes import Code
from ruleset.spec.text import names
from ruleset.spec.text.source import CELL, Span, Text

LONGEST_RETRIED = 5000  # longer code is not parsed again to try out a corrected keyword
KEYWORDS = ("and", "or", "not", "in", "if", "else", "for", "to", "by")
STATEMENTS = ("elif", "while", "repeat", "let", "say", "run", "eliminate")
MOVES = ("move", "swap", "rotate", "shuffle", "deal", "reveal", "all", "bottom", "of", "at")
DECISIONS = ("choose", "may", "able", "always", "together")
ABILITIES = ("raise", "create", "destroy", "reset", "on", "before", "whenever", "until")
HAPPENINGS = ("enters", "leaves", "begins", "ends")
WORDS = (*KEYWORDS, *STATEMENTS, *MOVES, *DECISIONS, *ABILITIES, *HAPPENINGS)
COMMENT_OR_STRING = re.compile(r"""#[^\n]*|"[^"\n]*"|'[^'\n]*'""")
# What people write out of habit from other languages. Each pattern's group is the part at fault.
HABITS = {
    r"\d(\.\d+)": "there are no fractions; multiply everything by 10",
    r"\w\[[^][\n]*(:)": "there are no slices; write `top(zone, n)`, or a comprehension with `if`",
    r"\b(is)\b": "write `==` or `!=`",
    r"\b(?:choose|may) [\w |]*\b(or|and)\b": "write `|` between actions",
    r"\b(return +[\w.]+)": "a define's value is its last line, as in `a if test else b`",
    r"\b(end +turn)\b": "write `end_turn`",
    r"\b(else +if)\b": "write `elif`",
    r"\b(together *:)": "write it after the actions, as in `choose bid together`",
    r"\b(until +(?:the )?end +of)\b": "write `until turn ends`, or `until phase ends`",
    r"(?m)^ *((?:when|after) +\w+)": "a trigger begins with `on`, and a check with `whenever`",
    r"\b(?:turn|round|phase) +(starts?|begin|end|finishes)\b": "write `begins` or `ends`",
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


class Mistake(NamedTuple):
    """A syntax error, with its offsets in the code."""

    start: int
    end: int
    message: str
    meant: str | None = None  # the word that should take the place of this stretch
    # A wrong indentation or an open bracket makes the parser misread the lines after it too.
    spoils_later_lines: bool = False


class Unparsed(SpecError):
    """The error for code that cannot be parsed."""

    def __init__(self, found: Diagnostic, mistake: Mistake) -> None:
        super().__init__([found])
        self.mistake = mistake


def explain(
    error: UnexpectedInput, whole: Span, code: str, reach: Callable[[str], int]
) -> Unparsed:
    """`code` is the text of `whole` as the parser got it. `reach` tells how far a text parses."""
    at = error.pos_in_stream or 0
    mistake = _habit(code, at) or _mistyped_word(code, at, reach)
    if mistake is None and isinstance(error, UnexpectedCharacters):
        message = f"{names.describe(error.char)} has no meaning here"
        message += f"; {HINTS[error.char]}" if error.char in HINTS else ""
        if error.char in "\"'" and code[:at].rstrip().endswith("say"):
            message = f"this quote is never closed{_cut_short(whole.text)}"
        mistake = Mistake(at, at + 1, message)
    elif mistake is None:
        assert isinstance(error, UnexpectedToken)
        mistake = _unexpected(error, code)
        if error.token.type in ("$END", "_NL"):
            mistake = mistake._replace(message=mistake.message + _cut_short(whole.text))
        elif code.endswith("\n"):
            mistake = _joined_lines(whole.text, mistake.start) or mistake
    place = Span(whole.text, whole.start + mistake.start, whole.start + mistake.end)
    found = place.diagnostic(Code.SYNTAX, mistake.message)
    if mistake.meant:
        found = did_you_mean(found, place.words, mistake.meant)
    return Unparsed(found, mistake)


def without_comments(code: str) -> str:
    """Puts spaces in place of comments, so that no position changes."""
    return COMMENT_OR_STRING.sub(lambda m: " " * len(m[0]) if m[0][0] == "#" else m[0], code)


def _habit(code: str, at: int) -> Mistake | None:
    for pattern, message in HABITS.items():
        for found in re.compile(pattern).finditer(code, max(0, at - 200), at + 20):
            if found.start(1) <= at < found.end(1):
                return Mistake(*found.span(1), f"`{found[1]}` has no meaning here; {message}")
    return None


def _mistyped_word(code: str, at: int, reach: Callable[[str], int]) -> Mistake | None:
    """A misspelt keyword reads as a name, so the parser may stop only a few words after it."""
    if len(code) > LONGEST_RETRIED:
        return None
    line = re.compile(r"\w+").finditer(code, code.rfind("\n", 0, at) + 1)
    for word in reversed(list(takewhile(lambda word: word.start() <= at + 3, line))[-4:]):
        words = [] if word[0] in WORDS else list(WORDS)
        while close := nearest(word[0], words):
            mended = code[: word.start()] + close + code[word.end() :]
            if reach(mended) > (mended + "\n").index("\n", word.start()):
                return Mistake(*word.span(), f"`{word[0]}` has no meaning here", close)
            words.remove(close)
    return None


def _unexpected(error: UnexpectedToken, code: str) -> Mistake:
    token = error.token
    start, end = token.start_pos or 0, token.end_pos or 0
    if error.expected == {"_INDENT"}:
        return _layout_mistake(start, end, "the lines under a `:` must be indented")
    if token.type in ("_INDENT", "_DEDENT", "_MISALIGNED") and token.value:
        return _layout_mistake(end, end + 1, "this line's indentation matches no line above it")
    if token.type in ("$END", "_NL", "_DEDENT"):
        if (opener := _unclosed(code)) is not None:
            return _layout_mistake(opener, opener + 1, "this bracket is never closed")
        at = len(without_comments(code[:start] if token.type == "_NL" else code).rstrip())
        line = code[:at].rpartition("\n")[2].split()
        missing = "more"
        if line and line[0] in ("if", "elif", "else", "for", "while", "repeat"):
            missing = "`:`" if "COLON" in error.expected and ":" not in "".join(line) else missing
        if "move" in line and "to" not in line and "TO" in error.expected:
            missing = "`to` and a zone"
        if "create" in line and "in" not in line[line.index("create") :]:
            missing = "`in` and a zone"
        return Mistake(at, at, f"the line ends too soon: {missing} should follow")
    message = f"`{token}` is not expected here"
    if (opener := _unclosed(code[:start])) is not None and _unclosed(code) is not None:
        return _layout_mistake(opener, opener + 1, "this bracket is never closed")
    if token.type == "NAME":
        words = [name.lower() for name in error.expected if name.lower() in KEYWORDS]
        moving = "to" in words and re.search(r"\bmove\b.*$", code[:start])
        return Mistake(start, end, message, "to" if moving else nearest(token, words))
    hint = HINTS.get(token[0]) if len(token) == 1 or token.type == "STRING" else None
    return Mistake(start, end, f"{message}; {hint}" if hint else message)


def _layout_mistake(start: int, end: int, message: str) -> Mistake:
    return Mistake(start, end, message, spoils_later_lines=True)


def _unclosed(code: str) -> int | None:
    """Returns the offset of the last bracket that is left open."""
    opened = []
    for found in re.finditer(rf"{COMMENT_OR_STRING.pattern}|[][()]", code):
        if found[0] in "([":
            opened.append(found.start())
        elif found[0] in ")]" and opened:
            opened.pop()
    return opened[-1] if opened else None


def _cut_short(text: Text) -> str:
    """Returns a remark for the message if YAML dropped the end of the code."""
    if text.style in ("|", ">") and not text.strip():
        return f" (YAML takes `{text.style}` for the start of a block, on the lines below)"
    commented = not text.style and re.match(r" +#", text.source.text[text.end : text.end + 200])
    return " (YAML takes the ` #` here for the start of a comment)" if commented else ""


def _joined_lines(text: Text, at: int) -> Mistake | None:
    if text.style not in ("|", CELL) and "\n" in text.source.text[text.start : text.end].strip():
        return Mistake(at, at + 1, "YAML has joined these lines into one; start the value with `|`")
    return None
