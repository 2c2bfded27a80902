"""Parses code for the resolver, which needs a tree even when the code has mistakes.

Nothing here raises or reports. Code that does not parse whole is split into lines, which are
parsed one by one and nested by their indentation. A line that still does not parse becomes a
`BROKEN` node, whose one part is the block under it. The lines of an `if` chain then stay separate
statements, so the tree has the right scopes but could not be run.
"""

import re
from itertools import accumulate
from typing import NamedTuple

from ruleset.language.syntax.parser import MAX_DEPTH, MAX_LENGTH, Syntax, try_parse
from ruleset.language.syntax.syntax_errors import COMMENT_OR_STRING, without_comments
from ruleset.spec.text.names import NAME
from ruleset.spec.text.source import Span, Text

LONGEST_STATEMENT = 40  # lines that a bracket can hold together before it counts as never closed
# Each replacement is as long as what it replaces, so that no position changes.
CONTINUATIONS = {re.compile(r"elif\b"): "if  ", re.compile(r"else(?= *:)"): "if 0"}
OPENER = re.compile(r"(?:if|else|for|while|repeat|on|before|whenever)\b")


class Line(NamedTuple):
    """One statement, or the head of a block. It runs on while a bracket is open."""

    indent: int
    span: Span
    code: str  # without comments


def expression(span: Span) -> Syntax:
    code = span.whole
    if code.isdecimal():
        return Syntax("NUMBER", span)
    if NAME.fullmatch(code):
        return Syntax("NAME", span)
    formula = try_parse(span, without_comments(code).replace("\n", " "), "formula")
    return formula.parts[0] if formula else Syntax("BROKEN", span)


def statements(text: Text) -> tuple[Syntax, ...]:
    program = try_parse(text.span, text + "\n", "program")
    return program.parts if program else _line_by_line(text)


def abilities(text: Text) -> tuple[Syntax, ...]:
    whole = try_parse(text.span, text + "\n", "abilities")
    return whole.parts if whole else _line_by_line(text)


def definition(text: Text) -> tuple[Syntax, ...]:
    """A define is statements, or one expression that may run over several lines."""
    if program := try_parse(text.span, text + "\n", "program"):
        return program.parts
    value = expression(text.span)
    return _line_by_line(text) if value.kind == "BROKEN" else (Syntax("bare", text.span, (value,)),)


def _line_by_line(text: Text) -> tuple[Syntax, ...]:
    return _block(_lines(text)[::-1], -1, 0)


def _lines(text: Text) -> list[Line]:
    code = without_comments(text[:MAX_LENGTH])
    bare = COMMENT_OR_STRING.sub(lambda found: "_" * len(found[0]), code)
    rows = list(re.finditer(r"^( *)(\S(?:.*\S)?)", bare, re.MULTILINE))
    opened = [sum((char in "([") - (char in ")]") for char in row[2]) for row in rows]
    lines, first = [], 0
    while first < len(rows):
        depths = accumulate(opened[first : first + LONGEST_STATEMENT])
        last = first + next((more for more, depth in enumerate(depths) if depth <= 0), 0)
        start, end = rows[first].start(2), rows[last].end(2)
        lines.append(Line(len(rows[first][1]), Span(text, start, end), code[start:end]))
        first = last + 1
    return lines


def _block(lines: list[Line], outer: int, depth: int) -> tuple[Syntax, ...]:
    """Takes from the end of `lines` all those that are indented further than `outer`."""
    parts: list[Syntax] = []
    while lines and lines[-1].indent > outer:
        line = lines.pop()
        code = line.code
        for keyword, replacement in CONTINUATIONS.items():
            code = replacement + code[len(replacement) :] if keyword.match(code) else code
        is_head = code.endswith(":")
        parsed = try_parse(line.span, code + (" 0\n" if is_head else "\n"), "abilities")
        if parsed and not is_head:
            parts += parsed.parts
            continue
        # Only a line that opens a block, or seems to, takes the lines under it.
        opens = (is_head or OPENER.match(code)) and depth < MAX_DEPTH
        block = Syntax("block", line.span, _block(lines, line.indent, depth + 1) if opens else ())
        head = parsed.parts[-1] if parsed else None
        parts.append(
            head._replace(parts=(*head.parts[:-1], block))
            if head
            else Syntax("BROKEN", line.span, (block,))
        )
    return tuple(parts)
