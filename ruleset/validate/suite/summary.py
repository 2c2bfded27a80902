"""What `validate` or `test` found in all the specs."""

from collections.abc import Mapping
from typing import NamedTuple

from ruleset.diagnostics import Diagnostic, counted, in_order
from ruleset.validate.suite.finding import Specs


class Summary(NamedTuple):
    """`text` is the closing words for people, and `counts` has the same facts for JSON."""

    diagnostics: list[Diagnostic]
    text: str
    counts: Mapping[str, object]

    def failing(self, strict: bool) -> list[Diagnostic]:
        """Returns the diagnostics that make the command fail. With `strict`, warnings do too."""
        severities = ("error", "warning") if strict else ("error",)
        return [found for found in self.diagnostics if found.severity in severities]


def summarise(
    specs: Specs, found: list[Diagnostic], text: str, counts: Mapping[str, object]
) -> Summary:
    """Sorts the diagnostics, and adds how many files were checked and passed over."""
    if specs.passed_over:
        text += f"; {counted(specs.passed_over, 'other YAML file')} passed over"
    counts = {"specs": len(specs.paths), "passed_over": specs.passed_over, **counts}
    return Summary(in_order(found), text, counts)
