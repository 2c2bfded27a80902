"""Cuts one line of a strategy's `prefer` into its parts, such as `buy if card.cost > 2 by card.vp`.

The line begins as a move does, so its first words are not code and the grammar does not parse it.
"""

import re
from typing import NamedTuple

from ruleset.spec.text.source import Span, Text

ANY = "_"  # in a pick's place, it matches any value


class Preference(NamedTuple):
    words: list[Span]  # the action, and then a value for each of its first picks
    test: Span | None
    order: Span | None


def split_preference(line: Text) -> Preference:
    words: list[Span] = []
    keywords: dict[str, re.Match[str]] = {}
    depth = 0
    for word in re.finditer(r"\S+", line):
        if not depth and words and word[0] in ("if", "by") and "by" not in keywords:
            keywords.setdefault(word[0], word)
        elif not keywords:
            start = words.pop().start if depth else word.start()
            words.append(Span(line, start, word.end()))
        depth += sum(map(word[0].count, "([")) - sum(map(word[0].count, ")]"))
    test, order = keywords.get("if"), keywords.get("by")
    return Preference(
        words,
        Span(line, test.end(), order.start() if order else len(line)) if test else None,
        Span(line, order.end(), len(line)) if order else None,
    )
