"""Makes an id, which code and moves can use, from a name that people read."""

import re
import unicodedata

from ruleset.spec.text.names import MARKS, NAME, fold

LONGEST = 60  # characters in an id that is made from a sentence
APOSTROPHES = re.compile("['’‘ʼ`´]")
WORD = re.compile(rf"\w[\w{MARKS}]*")
BLANK = re.compile(r"\{([^{}]*)\}")
# An id that was one of these words would be refused, or would hide a name that every game needs.
KEYWORDS = frozenset(
    ("me", "none", "true", "false", "not", "and", "or", "in", "if", "else", "for", "choose", "may")
    + ("players",)
)


def joined(text: str) -> str:
    """Joins the words of a text with `_`, and drops its punctuation. The result may be empty."""
    return "_".join(WORD.findall(APOSTROPHES.sub("", unicodedata.normalize("NFC", text))))


def loose(text: str) -> str:
    """Returns a form in which letter case and width, blanks and punctuation do not count."""
    return fold(joined(unicodedata.normalize("NFKC", text))).casefold().strip("_")


def id_from(name: str, kind: str) -> str:
    """Turns `Tinker's Cart` into `Tinkers_Cart`.

    A name with no letter near its start gets the kind's name before it, so `7` gives `card_7`.
    """
    id = "_".join(name.split())
    if not NAME.fullmatch(id):
        id = joined(name)[:LONGEST].rstrip("_")
        id = id or "_".join([kind, *(f"{ord(char):x}" for char in "".join(name.split())[:8])])
        id = id if NAME.fullmatch(id) else f"{kind}_{id}"
    return f"{id}_" if id in KEYWORDS else id


def template_from(name: str, kind: str) -> str:
    """Like `id_from`, but keeps the blanks of a name such as `{rank} of {suit}`."""
    blanks = (found[0] for found in BLANK.finditer(name))
    stand_in = "\u01c2"  # a letter, so that `id_from` keeps it
    id = id_from(BLANK.sub(stand_in, name), kind)
    return re.sub(stand_in, lambda _: next(blanks, stand_in), id)
