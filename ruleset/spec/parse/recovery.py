"""Reads as much as it can of a YAML file that has mistakes, such as one that is being typed."""

import re

from ruleset.diagnostics import SpecError
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.yaml_tree import Mapping, Tree, parse
from ruleset.spec.text.decode import tidy_yaml
from ruleset.spec.text.source import Source

MOST_REPAIRS = 30  # each one costs a parse of the file
KEY = re.compile(r" *(?:- +)?\w[\w(), ]*:(?= |$)")


def parse_leniently(source: Source, collector: ErrorCollector) -> Tree:
    """Empties each line that YAML stops at, and tries again. No other text changes its position.

    Only the first mistake is reported, since the later ones may come from the repairs.
    """
    lines = source.text.split("\n")
    for repairs in range(MOST_REPAIRS):
        repaired, attempt = Source(source.name, "\n".join(lines)), ErrorCollector()
        try:
            tree = parse(tidy_yaml(repaired), attempt)
        except SpecError as error:
            fault = error.diagnostics[-1]
            if not repairs:
                collector.add(fault)
            if not _repair(lines, fault.line - 1):
                break
        else:
            collector.warnings += attempt.warnings
            for found in attempt.errors:
                collector.add(found)
            return tree
    empty = Mapping()
    empty.put(source, 0, 0)
    return empty


def _repair(lines: list[str], number: int) -> bool:
    """Removes a line's value, or failing that its key too. Returns whether there was a line."""
    above = range(min(number, len(lines) - 1), -1, -1)
    for index in (index for index in above if lines[index].strip()):
        key = KEY.match(lines[index])
        emptied = key[0] + " {}" if key else ""
        lines[index] = "" if lines[index] == emptied else emptied
        return True
    return False
