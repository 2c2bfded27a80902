"""The `ruleset` command.

A command only parses its options, calls one function of a lower package, and prints the result. The
work itself is elsewhere, so that it can be called and tested without Typer. A lower package that
finds an option to be wrong raises `ruleset.usage.OptionError`, which is printed with the command's
usage. `main` turns every other error into a message and an exit status.

Start-up time matters, so `app` loads only the command that was asked for, and a command imports
what is heavy inside its function.

To add a command, write the function `NAME` in `commands/NAME.py`, add `NAME` to `app.COMMANDS`, and
describe it in docs/commands.md. The function's docstring is its help. The options that commands
share are in `options`, `match_options`, `lab` and `reporting`.
"""

import gc
import io
import os
import sys
import warnings

from ruleset.cli.status import exit_status
from ruleset.diagnostics import RulesetError, printable


def main() -> None:
    # Loading makes many objects and frees few, so the default threshold wastes a tenth of a run.
    gc.set_threshold(200_000)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # finding them scans every package
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write to a file or a pipe in a code page, which lacks most scripts.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"note: {message}\n"
    from ruleset.cli.app import app_for
    from ruleset.cli.interrupts import prompt_interrupts

    try:
        with prompt_interrupts():
            app_for(sys.argv[1:])(prog_name="ruleset")
    except RulesetError as error:
        print(error, file=sys.stderr)
        sys.exit(exit_status(error))
    except OSError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
    except Exception as error:
        if os.environ.get("RULESET_DEBUG"):
            raise
        message = f"error: a fault in Ruleset itself ({printable(repr(error))})"
        print(f"{message}; set RULESET_DEBUG=1 to see where", file=sys.stderr)
        sys.exit(1)
    finally:
        # The process is about to end, so a last collection would only delay that.
        gc.freeze()
