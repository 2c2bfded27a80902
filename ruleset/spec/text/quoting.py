"""The remedy for a value that YAML misreads: its line, written again with quotes."""

import re

from ruleset.spec.text.source import Source

QUOTE_IT = "put the whole value in quotes, or on its own lines under `|`"
LONGEST = 120
VALUE = re.compile(r" *(?:- +|[\w(), ]+: +)(\S.*?)(?: +#.*)? *$")
# What is wrong inside one of these is only a part of it.
COLLECTION = re.compile(r"\[.*\]|\{.*: .*")


def quote_it(source: Source, at: int, stretch: tuple[int, int] | None = None) -> str:
    """`stretch` is the value, if that is not all that follows the line's key or dash."""
    first = source.text.rfind("\n", 0, at) + 1
    line = source.text[first : first + LONGEST + 1].partition("\n")[0]
    if stretch is None and (found := VALUE.match(line)) and not COLLECTION.fullmatch(found[1]):
        stretch = first + found.start(1), first + found.end(1)
    if stretch is None or len(line) > LONGEST:
        return QUOTE_IT
    if not first <= stretch[0] <= at <= stretch[1] <= first + len(line):
        return QUOTE_IT
    start, end = stretch[0] - first, stretch[1] - first
    value = line[start:end]
    plain = '"' not in value and "\\" not in value
    quoted = f'"{value}"' if plain else "'" + value.replace("'", "''") + "'"
    rest = line[end:].partition(" #")[0].rstrip()
    return f"{QUOTE_IT}, as in: {line[:start].lstrip()}{quoted}{rest}"


def until_balanced(text: str, start: int) -> int:
    """Where a value inside `{…}` or `[…]` was meant to end."""
    depth = 0
    for index, char in enumerate(text[start : start + LONGEST], start):
        depth += (char in "([{") - (char in ")]}")
        if depth < 0 or char == "\n" or (char == "," and not depth):
            return index
    return start + LONGEST
