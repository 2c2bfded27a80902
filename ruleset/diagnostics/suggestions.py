"""Finds the name that a misspelt word was meant to be, and suggests it."""

from collections.abc import Iterable
from typing import Protocol

from ruleset.diagnostics.codes import Code
from ruleset.diagnostics.diagnostic import Diagnostic
from ruleset.diagnostics.errors import SpecError
from ruleset.diagnostics.text import listing


class Written(Protocol):
    """A name at its place in a file: a `Text` or a `Span`."""

    @property
    def words(self) -> str:
        """The name as it is written."""

    @property
    def word(self) -> str:
        """The name in the form in which names are compared."""

    def diagnostic(self, code: str, message: str) -> Diagnostic: ...


def unknown_name(
    name: Written,
    message: str,
    choices: Iterable[str],
    label: str = "",
    otherwise: str = "",
    code: Code = Code.UNKNOWN_NAME,
) -> SpecError:
    """Makes the error for a name that is none of the choices. `suggest` ends its message."""
    return SpecError([suggest(name.diagnostic(code, message), name, choices, label, otherwise)])


def suggest(
    found: Diagnostic, name: Written, choices: Iterable[str], label: str = "", otherwise: str = ""
) -> Diagnostic:
    """Ends a diagnostic with "did you mean", and gives it the edit that corrects the name.

    If no choice is close, the message lists the choices after `label`. With no label, or no
    choices, it ends with the advice in `otherwise`.
    """
    choices = list(dict.fromkeys(choices))
    if close := nearest(name.word, choices):
        return did_you_mean(found, name.words, close)
    advice = f"{label}: {listing(choices)}" if label and choices else otherwise
    return found.adding(f"; {advice}") if advice else found


def did_you_mean(found: Diagnostic, written: str, meant: str) -> Diagnostic:
    """Like `suggest`, for a caller that already knows what was meant."""
    return found.adding(f"; did you mean `{meant}`?").replacing(written, meant)


def suggestion(word: str, choices: Iterable[str], label: str = "") -> str:
    """Returns only the words that `suggest` adds, for a name that is in no file."""
    choices = list(dict.fromkeys(choices))
    if close := nearest(word, choices):
        return f"; did you mean `{close}`?"
    return f"; {label}: {listing(choices)}" if label and choices else ""


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """Returns the choice at the least edit distance, if any is close. The first wins a tie."""
    word, names = word.lower()[:100], [str(choice) for choice in choices]
    if not names:
        return None

    from rapidfuzz import process
    from rapidfuzz.distance import OSA, Indel

    lowered = [name.lower() for name in names]
    typos = 1 + (len(word) > 5) + (len(word) > 9)
    close = process.extract(word, lowered, scorer=OSA.distance, score_cutoff=typos, limit=50)
    # Of those equally far, prefer the one that has the most of the same letters.
    ranked = [(far, Indel.distance(sorted(word), sorted(name)), n) for name, far, n in close]
    if ranked and min(ranked)[0] < max(len(word), len(lowered[min(ranked)[2]])):
        return names[min(ranked)[2]]
    alike = process.extractOne(word, lowered, scorer=Indel.normalized_similarity, score_cutoff=0.7)
    return names[alike[2]] if alike else None
