"""Fills the `{blanks}` of translated lines. A translation is only ever filled in, and never run."""

from collections.abc import Mapping

from ruleset.diagnostics import listing
from ruleset.diagnostics.codes import Code
from ruleset.language.syntax.parser import BLANKS, split_blanks
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text


def plainly(line: str) -> str:
    """Returns the form in which lines and blanks are compared: folded, with single spaces."""
    return fold(" ".join(line.split()))


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def with_full_stop(words: str) -> str:
    return f"{words}." if words[-1:].isalnum() or words.endswith(("]", ")", "°")) else words


def blanks_of(line: str) -> list[str]:
    return [plainly(found[1]) for found in BLANKS.finditer(line) if found[1] is not None]


def fill(line: str, values: Mapping[str, object]) -> str:
    """Puts values in a line's blanks. A blank that has no value stays as it is."""
    return BLANKS.sub(
        lambda m: m[0][0] if m[1] is None else str(values.get(plainly(m[1]), m[0])), line
    )


def check_blanks(original: Text, translated: Text) -> None:
    """Refuses a translation with a blank that the original lacks, as it could reveal a secret.

    A translation may leave blanks out, or reorder them.
    """
    if allowed := blanks_of(original):
        for blank in split_blanks(translated.span)[1]:
            if plainly(blank.whole) not in allowed:
                known = listing(f"`{{{name}}}`" for name in dict.fromkeys(allowed))
                message = f"`{{{blank.words}}}` is not a blank of the original, which has {known}"
                raise blank.error(Code.TRANSLATION, message)
    elif blanks_of(translated):
        raise translated.error(Code.TRANSLATION, "the original has no `{…}`, so this can have none")
