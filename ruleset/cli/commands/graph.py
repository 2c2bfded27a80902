"""`ruleset graph`"""

from pathlib import Path
from typing import Annotated

import typer

from ruleset.cli import options
from ruleset.cli.options import EngineName


def graph(
    spec: options.Spec,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A `.svg`, `.dot` or `.mmd` file."),
    ] = None,
    players: options.Players = None,
    settings: options.Settings = None,
) -> None:
    """Draw the phases and decisions. With no file, it prints Mermaid."""
    from ruleset.diagram.formats import FORMATS, mermaid
    from ruleset.diagram.outline import outline
    from ruleset.engine import policy
    from ruleset.output import check_output, write_atomically

    if output and output.suffix.lower() not in FORMATS:
        message = f"the file's name must end in one of {', '.join(FORMATS)}"
        raise typer.BadParameter(message, param_hint="--output")
    output = check_output(output, "--output")
    game = options.load_game(spec, players, settings, EngineName(policy.BRIEF_USE))
    drawn = outline(game.program, game.compiled.rules)
    if output:
        write_atomically(output, FORMATS.get(output.suffix.lower(), mermaid)(drawn))
    else:
        print(mermaid(drawn), end="")
