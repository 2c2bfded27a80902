"""Finds the fonts for a document, and the characters that none of them has.

DejaVu Sans comes with Matplotlib, so every machine has it. It covers Latin, Greek, Cyrillic,
Persian and the symbols of most games. The machine's own fonts are read only for what it lacks.
"""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from fontTools.ttLib import TTFont, TTLibError

from ruleset.diagnostics import Diagnostic
from ruleset.diagnostics.codes import Code
from ruleset.spec.load.document import Document
from ruleset.spec.parse.yaml_tree import texts

STYLES = ("", "-Bold", "-Oblique")


def own_fonts() -> list[Path]:
    package = find_spec("matplotlib")
    assert package and package.origin
    folder = Path(package.origin).parent / "mpl-data/fonts/ttf"
    return [folder / f"DejaVuSans{style}.ttf" for style in STYLES]


def lacking(characters: Iterable[str], fonts: Iterable[tuple[str, int]]) -> set[str]:
    """Returns the visible characters that no font has. Each font is a path and an index in it."""
    invisible = ("Cc", "Cf", "Zl", "Zp")
    left = {
        c
        for c in characters
        if unicodedata.category(c) not in invisible and not "\ufe00" <= c <= "\ufe0f"
    }
    for path, index in fonts:
        if not left:
            break
        with suppress(OSError, TTLibError), TTFont(path, fontNumber=index, lazy=True) as font:
            known = font.getBestCmap() or {}
            left = {character for character in left if ord(character) not in known}
    return left


def missing_characters(document: Document, characters: set[str]) -> list[Diagnostic]:
    """Returns a warning at each text of the spec that has one of the characters."""
    found = []
    for text in texts(document.tree) if characters else ():
        if own := sorted(characters.intersection(text)):
            named = ", ".join(f"{c} (U+{ord(c):04X})" for c in own)
            message = f"no font has {named}, so it prints as a box; install a font that has it"
            found.append(text.warning(Code.PRINT, message))
    return found
