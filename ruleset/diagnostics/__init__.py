"""Errors with a place and a cause."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

EXCERPT_WIDTH = 160
LISTED = 12
SHOWN_MOVES = 300


class Diagnostic(NamedTuple):
    """Lines and columns count from 1. `source` is the line, `width` how much of it is at fault.

    `severity` is `error`, `warning` or `note`. `replay` is a saved game that shows the fault.
    """

    file: str
    line: int
    column: int
    code: str
    message: str
    severity: str = "error"
    source: str = ""
    width: int = 1
    replay: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    @property
    def key(self) -> tuple[str, int, int, str]:
        """Two with the same key report the same mistake."""
        return self.file, self.line, self.column, self.code

    @property
    def culprit(self) -> str:
        """The text that is underlined."""
        return self.source[self.column - 1 :][: self.width]

    def adding(self, words: str) -> "Diagnostic":
        return self._replace(message=self.message + words)

    def __str__(self) -> str:
        head = _literal(f"{self.place}: {self.severity}[{self.code}] {self.message}")
        if not self.source.strip():
            return head
        start = self.column - 1
        before = _literal(self.source[max(0, start - EXCERPT_WIDTH) : start].lstrip())
        rest = self.source[start : start + EXCERPT_WIDTH]
        underline = "^" * max(1, len(_literal(rest[: self.width])))
        return f"{head}\n    {before}{_literal(rest)}\n    {' ' * len(before)}{underline}"


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """By place, keeping the first report of each mistake."""
    unique = {found.key: found for found in reversed(list(diagnostics))}
    return [unique[key] for key in sorted(unique)]


class RulesetError(Exception):
    """The base of every error that Ruleset raises on purpose."""


class SpecError(RulesetError):
    """A spec, or an option given for it, is wrong. `diagnostics` has every fault found."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = in_order(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class PlayError(RulesetError):
    """The rules could not go on. Playing `moves` from `seed` brings it about again."""

    def __init__(self, diagnostic: Diagnostic, seed: int, moves: Sequence[str]) -> None:
        super().__init__(diagnostic, seed, moves)
        self.diagnostic = diagnostic
        self.seed = seed
        self.moves = list(moves)

    def __str__(self) -> str:
        shown = self.moves
        if len(shown) > SHOWN_MOVES:
            shown = [*shown[: SHOWN_MOVES - 20], "…", *shown[-20:]]
        moves = printable(", ".join(shown)) or "none"
        return f"{self.diagnostic}\n  seed: {self.seed}\n  moves ({len(self.moves)}): {moves}"


class IllegalMove(RulesetError, ValueError):
    """The move cannot be played now. The message says why."""


def printable(text: str) -> str:
    """Spells out the characters that would steer a terminal or reorder the line."""
    if text.isprintable():
        return text
    return "".join(f"\\u{ord(char):04x}" if _steers(char) else char for char in text)


def _literal(text: str) -> str:
    """In an error, a direction mark may be the mistake, so it is spelt out too."""
    return printable(text).replace("\u200e", "\\u200e").replace("\u200f", "\\u200f")


def _steers(char: str) -> bool:
    harmless = "\u200c\u200d\u200e\u200f"  # joiners and marks that Persian text needs
    return char not in harmless and unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp")


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that is fewest slips of the hand away, if any is close. The first wins a tie."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA, Indel

    word, names = word.lower()[:100], [str(choice) for choice in choices]
    lowered = [name.lower() for name in names]
    slips = 1 + (len(word) > 5) + (len(word) > 9)
    close = process.extract(word, lowered, scorer=OSA.distance, score_cutoff=slips, limit=50)
    # Of those equally far, prefer the one that has the most of the same letters.
    ranked = [(far, Indel.distance(sorted(word), sorted(name)), n) for name, far, n in close]
    if ranked and min(ranked)[0] < max(len(word), len(lowered[min(ranked)[2]])):
        return names[min(ranked)[2]]
    alike = process.extractOne(word, lowered, scorer=Indel.normalized_similarity, score_cutoff=0.7)
    return names[alike[2]] if alike else None


def suggestion(word: str, choices: Iterable[str], label: str = "") -> str:
    """The end of a message: the nearest choice, or failing that all of them under `label`."""
    choices = list(dict.fromkeys(choices))
    if close := nearest(word, choices):
        return f"; did you mean `{close}`?"
    return f"; {label}: {listing(choices)}" if label and choices else ""


def listing(names: Iterable[object]) -> str:
    words = list(map(str, names))
    return ", ".join(words[:LISTED]) + (", …" if len(words) > LISTED else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}" if number else f"no {noun}s"
