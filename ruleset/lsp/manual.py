"""Finds a built-in's entry in the manual, so that the editor and the docs cannot disagree."""

import re
from functools import cache

from ruleset.spec.load.files import BUNDLE

PAGES = ("language.md", "boards.md", "abilities.md", "hidden-information.md")
ROW = re.compile(r"(?m)^\| (`.*?) \| (.*) \|$")
LINK = re.compile(r"\[([^][]*(?:`[^`]*`)?[^][]*)\]\([^()]*\)")


@cache
def _rows() -> list[tuple[list[str], str]]:
    """Returns each row of a table whose first cell is code: its forms, and its whole text."""
    pages = ((BUNDLE.parent / "docs" / page).read_text("utf-8") for page in PAGES)
    rows = (row for page in pages for row in ROW.findall(page))
    return [
        (
            re.findall(r"`([^`]+)`", forms),
            LINK.sub(r"\1", f"{forms}\n\n{about}").replace("\\|", "|"),
        )
        for forms, about in rows
    ]


def entry_for(word: str, is_called: bool = False, is_member: bool = False) -> str:
    """Returns Markdown, or "" if the manual has no entry."""
    name = re.escape(word)
    usual = rf"{name}\(" if is_called else rf"{name}$|{name} "
    for pattern in (rf".*\.{name}\b" if is_member else usual, rf"{name}\b", rf".*\b{name}\b"):
        for forms, entry in _rows():
            if any(re.match(pattern, form) for form in forms):
                return entry
    return ""
