"""Puts users' text, lists and counts into a message."""

import unicodedata
from collections.abc import Iterable

LISTED = 12  # the most names that a message lists


def printable(text: str) -> str:
    """Spells out the characters that would steer a terminal or reorder the line."""
    if text.isprintable():
        return text
    return "".join(f"\\u{ord(char):04x}" if _steers(char) else char for char in text)


def literal(text: str) -> str:
    """Like `printable`, but also spells out direction marks, since one may be the mistake."""
    return printable(text).replace("\u200e", "\\u200e").replace("\u200f", "\\u200f")


def _steers(char: str) -> bool:
    harmless = "\u200c\u200d\u200e\u200f"  # joiners and marks that Persian text needs
    return char not in harmless and unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp")


def listing(names: Iterable[object]) -> str:
    """Joins the names with commas, and cuts a long list short."""
    words = list(map(str, names))
    return ", ".join(words[:LISTED]) + (", …" if len(words) > LISTED else "")


def counted(number: int, noun: str) -> str:
    """Gives `no moves`, `1 move` or `2,000 moves`."""
    if not number:
        return f"no {noun}s"
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
