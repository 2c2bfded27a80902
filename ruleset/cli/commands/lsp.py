"""`ruleset lsp`"""

from typing import Annotated

import typer


def lsp(
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,  # Some editors add this.
) -> None:
    """Run the language server for an editor, on standard input and output."""
    from ruleset.lsp.server import server

    server.start_io()
