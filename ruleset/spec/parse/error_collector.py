"""Collects the mistakes found so far, and the names that went missing with them.

A check leaves out the part that is wrong and goes on, so that one run finds every independent
mistake. The names which that part would have declared are then unknown. Errors about those are
dropped, since they only follow from the first.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import NamedTuple

from ruleset.diagnostics import Diagnostic, SpecError
from ruleset.diagnostics.codes import Code
from ruleset.spec.text.names import NAME, fold

MAX_ERRORS = 200
MAX_PATTERNS = 50
MAX_CELLS_LISTED = 5
BLANK = re.compile(r"\{[^{}]*\}")
# If a lost text has one of these words, the names that match its pattern may be lost with it:
# the cells of a board, or the ids in a sheet.
IMPLIED = {
    **dict.fromkeys(("grid", "hex", "track", "ring"), "*[0-9]"),
    **dict.fromkeys(("csv", "tsv", "xlsx", "xlsm", "ods"), "*"),
}


class Halt(SpecError):
    """An error that ends the whole check. `attempt` does not catch it."""


class _Column(NamedTuple):
    """The reports of one kind of mistake in one column of a sheet."""

    first: Diagnostic
    report: Diagnostic  # the first, with the others added to its message
    place: int  # where the report is in its list
    listed: tuple[str, ...] = ()
    repeats: int = 0
    last: object = None  # the cell that joined last

    def joined_by(self, found: Diagnostic) -> "_Column":
        assert found.cell
        if found.cell == self.last:
            return self
        listed, repeats, report = self.listed, self.repeats + 1, self.report
        if len(listed) < MAX_CELLS_LISTED:
            differs = found.culprit != self.first.culprit and len(found.culprit) < 30
            listed += (found.cell.address + (f" (`{found.culprit}`)" if differs else ""),)
            report = report.relating(found.region, "this cell is wrong too")
        more = f" and {repeats - len(listed):,} more" if repeats > len(listed) else ""
        message = f"{self.first.message} [also in this column: {', '.join(listed)}{more}]"
        report = report._replace(message=message)
        return _Column(self.first, report, self.place, listed, repeats, found.cell)


class ErrorCollector:
    def __init__(self) -> None:
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self._seen: set[tuple[str, int, int, str]] = set()
        self._lost: set[str] = set()
        self._patterns: set[str] = set()
        self._columns: dict[Hashable, _Column] = {}

    def copy(self) -> "ErrorCollector":
        other = ErrorCollector()
        vars(other).update({name: value.copy() for name, value in vars(self).items()})
        return other

    def add(self, error: Diagnostic, lost: Iterable[str] = ()) -> None:
        """Notes an error, unless it follows from another. `lost` is the text that it leaves out."""
        follows = error.code in (Code.UNKNOWN_NAME, Code.UNKNOWN_KEY) and self.hides(error.culprit)
        if not follows and error.key not in self._seen:
            self._seen.add(error.key)
            self._append(self.errors, error)
        self.lose(lost)
        if len(self.errors) >= MAX_ERRORS:
            message = f"there are {MAX_ERRORS} errors by here, so the check stops"
            raise Halt(
                [
                    *self.errors,
                    error._replace(code=Code.LIMIT, message=message, edit=None, related=()),
                ]
            )

    def warn(self, warning: Diagnostic) -> None:
        self._append(self.warnings, warning)

    def _append(self, reports: list[Diagnostic], found: Diagnostic) -> None:
        """Adds a report. One that repeats down a column of a sheet joins the first of its kind."""
        cell = found.cell
        if cell is None:
            reports.append(found)
            return
        # Each cell of code is a different program, so only the very same mistake is a repeat.
        mistake = found.message.removeprefix(f"{cell}: ") if cell.holds_code else ""
        key = found.file, cell.column, found.code, found.severity, mistake
        known = self._columns.get(key)
        if known and known.first.cell == cell:  # This is a second mistake in the same cell.
            reports.append(found)
        elif known is None or known.report not in reports[known.place : known.place + 1]:
            self._columns[key] = _Column(found, found, len(reports))
            reports.append(found)
        else:
            self._columns[key] = known = known.joined_by(found)
            reports[known.place] = known.report

    def lose(self, texts: Iterable[str]) -> None:
        """Notes that these texts were left out, so any name in them may be undeclared."""
        for text in map(fold, texts):
            words = NAME.findall(text)
            self._lost.update(words)
            self._patterns.update(IMPLIED[word] for word in words if word in IMPLIED)
            template = BLANK.sub("*", text)
            if template != text and NAME.fullmatch(template.replace("*", "x")):
                self._patterns.add(template if len(self._patterns) < MAX_PATTERNS else "*")

    def hides(self, name: str) -> bool:
        """Whether a part that was left out may have declared the name."""
        name = fold(name)
        return name in self._lost or any(fnmatchcase(name, p) for p in self._patterns)

    @contextmanager
    def attempt(self, lost: Iterable[str] = ()) -> Iterator[None]:
        """Notes any error in the block and goes on. `lost` is the text that is then left out."""
        try:
            yield
        except Halt:
            raise
        except SpecError as error:
            for found in error.diagnostics:
                self.add(found)
            self.lose(lost)

    def stop_on_errors(self) -> None:
        if self.errors:
            raise SpecError(self.errors)


Damage = ErrorCollector  # Programs written against the first release use this name.
