"""Writes the advice for a value that YAML misreads, with its line shown again in quotes."""

import re

from ruleset.spec.text.source import Source

QUOTE_IT = "put the whole value in quotes, or on its own lines under `|`"
LONGEST = 120  # characters in a line that the advice repeats
VALUE = re.compile(r" *(?:- +|[\w(), ]+: +)(\S.*?)(?: +#.*)? *$")
# A whole list or mapping must not be quoted, since the mistake is in only one of its values.
COLLECTION = re.compile(r"\[.*\]|\{.*: .*")


def quote_it(source: Source, at: int, stretch: tuple[int, int] | None = None) -> str:
    """Returns the advice for a mistake at the offset `at`.

    `stretch` is the start and end of the value. By default, it is all that follows the line's key
    or dash.
    """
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
    """Returns the offset at which a value inside `{…}` or `[…]` was meant to end."""
    depth = 0
    for index, char in enumerate(text[start : start + LONGEST], start):
        depth += (char in "([{") - (char in ")]}")
        if depth < 0 or char == "\n" or (char == "," and not depth):
            return index
    return start + LONGEST
