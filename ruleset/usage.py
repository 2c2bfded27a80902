"""Tells a mistake on the command line from a mistake in a spec.

Whether an option is right often shows only deep in the work, as when `--seed` disagrees with a
saved game. The package that finds out raises `OptionError`, and needs to know nothing of Typer.
"""

from ruleset.diagnostics import RulesetError, SpecError, printable
from ruleset.diagnostics.codes import Code


class OptionError(Exception):
    """A command's option is wrong. The command prints its usage, and then this message.

    It is not a `RulesetError`, so code that carries on after a bad spec or save does not catch it.
    """

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(printable(message))
        self.option = option


def blames_command_line(error: RulesetError) -> bool:
    """Whether the error is about an option or a missing file, and not about a spec's text."""
    found = error.diagnostics if isinstance(error, SpecError) else []
    return any(one.code in (Code.BAD_OPTION, Code.NO_SPEC) for one in found)
