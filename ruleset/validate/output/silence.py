"""`# ruleset: ignore[code]` silences a warning or a note."""

import re
from collections.abc import Iterator

from ruleset.diagnostics import Diagnostic, suggest
from ruleset.diagnostics.codes import CODES, Code
from ruleset.spec.load.document import Document
from ruleset.spec.text.source import Text

IGNORE = re.compile(r"#\s*ruleset:\s*ignore\[([^\]]*)\]")
# Text under `|` or `>` has no room for a comment, so one just above it counts.
ABOVE = re.compile(r"\s*(?:[^#]*: *[|>][-+]? +)?#")


def is_silenced(document: Document, found: Diagnostic) -> bool:
    """Whether a comment on the diagnostic's line, or on the line above, names its code."""
    if found.severity == "error":
        return False
    source = next((source for source in document.sources if source.name == found.file), None)
    above = source.line(found.line - 1) if source else ""
    lines = found.source + "\n" + (above if ABOVE.match(above) else "")
    return any(found.code in re.split(r"[\s,]+", codes) for codes in IGNORE.findall(lines))


def useless_comments(document: Document) -> Iterator[Diagnostic]:
    """Finds the `ignore` comments that name no code, or a code that does not exist."""
    source = document.sources[0]
    for comment in re.finditer(r"#\s*ruleset:\s*ignore(?:\[([^\]\n]*)\])?", source.text):
        place = Text.at(comment[0], source, *comment.span())
        codes = re.findall(r"[^\s,]+", comment[1] or "")
        if not codes:
            yield place.warning(Code.BAD_IGNORE, "name a code, as in `# ruleset: ignore[unused]`")
        for code in (code for code in codes if code not in CODES):
            found = place.warning(Code.BAD_IGNORE, f"`{code}` is not a code")
            yield suggest(found, place.renamed(code), CODES)
