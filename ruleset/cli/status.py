"""Chooses a command's exit status."""

from ruleset.diagnostics import RulesetError
from ruleset.usage import blames_command_line


def exit_status(error: RulesetError) -> int:
    """Returns 2 if the command line is at fault, and 1 for any other error."""
    return 2 if blames_command_line(error) else 1
