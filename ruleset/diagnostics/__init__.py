"""Reports what is wrong with a spec, where it is, and what to do about it.

Every stage reports a mistake as a `Diagnostic`, and raises a `SpecError` that holds one or more
of them. A diagnostic has a message for people. For programs it has a `Code`, a region of a file,
perhaps an edit that would correct it, and perhaps related places. Code that acts on a diagnostic
reads those fields and never the message, so a message can be reworded freely.

- `diagnostic` has the record itself, and its form as text.
- `codes` lists every code, with a sentence on each.
- `errors` has the exceptions.
- `suggestions` makes the "did you mean" hints and their edits.
- `text` makes users' text safe to print, and words lists and counts.

This package imports no other part of Ruleset, so every part can use it.
"""

from ruleset.diagnostics.diagnostic import (
    EXCERPT_WIDTH,
    Cell,
    Diagnostic,
    Edit,
    Region,
    Related,
    in_order,
)
from ruleset.diagnostics.errors import SHOWN_MOVES, IllegalMove, PlayError, RulesetError, SpecError
from ruleset.diagnostics.suggestions import (
    did_you_mean,
    nearest,
    suggest,
    suggestion,
    unknown_name,
)
from ruleset.diagnostics.text import LISTED, counted, listing, printable

__all__ = [
    "EXCERPT_WIDTH",
    "LISTED",
    "SHOWN_MOVES",
    "Cell",
    "Diagnostic",
    "Edit",
    "IllegalMove",
    "PlayError",
    "Region",
    "Related",
    "RulesetError",
    "SpecError",
    "counted",
    "did_you_mean",
    "in_order",
    "listing",
    "nearest",
    "printable",
    "suggest",
    "suggestion",
    "unknown_name",
]
