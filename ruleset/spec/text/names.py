"""What names and numbers look like, in any script."""

import re
import unicodedata

# Python's `\w` leaves out joiners and the vowel marks of Arabic, Hebrew and Indic scripts.
MARKS = "\u200c\u200d\u0300-\u036f\u05b0-\u05c7\u064b-\u065f\u0670\u0900-\u0963\u0966-\u0e4e"
# Digits may come first, as in `2_of_clubs`, if a letter follows.
NAME = re.compile(rf"(?:\d[\d_]{{0,8}}[^\W\d_]|[^\W\d])[\w{MARKS}]*")
NUMERAL = re.compile(r"0|[1-9][0-9]{0,8}")  # a value of an enum may be one
NUMBER = re.compile(r"-?\d[\d_]{0,20}")
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

_FOLDS = str.maketrans(
    "يكى۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩",
    "یکی01234567890123456789",
    "\u200c\u200d",
)
_LOOKALIKES = {"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "—": "-", "−": "-", "،": ","}


def fold(name: str) -> str:
    """Returns the form in which names are compared. Spellings that look alike are one name."""
    return str(name) if name.isascii() else unicodedata.normalize("NFC", name).translate(_FOLDS)


def number(text: str) -> int | None:
    return int(text.replace("_", "")) if NUMBER.fullmatch(text) else None


def describe(char: str) -> str:
    """Names a character for a message, since it may be invisible."""
    if char.isascii() and char.isprintable():
        return {" ": "a space", "`": "a backtick"}.get(char, f"`{char}`")
    name = f"U+{ord(char):04X} {unicodedata.name(char, 'control character').lower()}"
    return f"{name} (write `{_LOOKALIKES[char]}`)" if char in _LOOKALIKES else name


def quote(text: str) -> str:
    """Quotes text for a message, and points out any character that is only a lookalike."""
    odd = next((char for char in text if char in _LOOKALIKES), None)
    return f"`{text}`, with {describe(odd)}" if odd else f"`{text}`"


def name_fault(text: str) -> str | None:
    """Returns why the text cannot be a name, or None if it can."""
    if NAME.fullmatch(text):
        return None
    rule = "a name is letters, digits and `_`, with at least one letter"
    odd = re.search(rf"[^\w{MARKS}]", text)
    cause = f", because of {describe(odd[0])}" if odd else ""
    return f"`{text}` cannot be a name{cause}: {rule}" if text else rule
