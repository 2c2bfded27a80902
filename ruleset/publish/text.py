"""Prepares a spec's text for a page."""

from typing import Any

from ruleset.diagnostics import printable


def cleaned(value: Any) -> Any:
    """Spells out the control characters in a string, or in those of some lists and dicts.

    Line breaks stay. The selector of a symbol's text form goes, since a font may lack it.
    """
    if isinstance(value, dict):
        return {key: cleaned(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [*map(cleaned, value)]
    if isinstance(value, str):
        return "\n".join(printable(line.replace("\ufe0e", "")) for line in value.splitlines())
    return value
