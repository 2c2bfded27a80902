"""Turns the interpreter's faults into the errors that users see."""

from collections.abc import Sequence

from interpreter.errors import Fault
from interpreter.ir.program import Site
from ruleset.diagnostics import Diagnostic, PlayError


def diagnostic_of(site: Site) -> Diagnostic:
    file, line, column, code, message, source, width = site
    return Diagnostic(file, line, column, code, message, "error", source, width)


def play_error(fault: Fault, seed: int, moves: Sequence[str]) -> PlayError:
    return PlayError(diagnostic_of(fault.site), seed, moves)


def fault_in(error: PlayError) -> Fault | None:
    """Returns the fault behind the error. It holds the state as the failed step left it."""
    return error.__context__ if isinstance(error.__context__, Fault) else None
