"""`ruleset lsp`"""

import logging
import os
from typing import Annotated

import typer


def lsp(
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,  # Some editors add this.
) -> None:
    """Run the language server for an editor, on standard input and output."""
    from ruleset.lsp.server import server

    # pygls would print a traceback for each rename that is refused. The editor is told the cause.
    if not os.environ.get("RULESET_DEBUG"):
        logging.getLogger("pygls").setLevel(logging.CRITICAL)
    server.start_io()
