"""`# ruleset: ignore[code]` silences a warning or a note."""

import re

from ruleset.diagnostics import Diagnostic
from ruleset.spec.document import Document

IGNORE = re.compile(r"#\s*ruleset:\s*ignore\[([^\]]*)\]")
# Text under `|` or `>` has no room for a comment, so one just above it counts.
ABOVE = re.compile(r"\s*(?:[^#]*: *[|>][-+]? +)?#")


def is_silenced(document: Document, found: Diagnostic) -> bool:
    if found.severity == "error":
        return False
    source = next((source for source in document.sources if source.name == found.file), None)
    above = source.line(found.line - 1) if source else ""
    lines = found.source + "\n" + above * bool(ABOVE.match(above))
    return any(found.code in re.split(r"[\s,]+", codes) for codes in IGNORE.findall(lines))
