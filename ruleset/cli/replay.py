"""`ruleset replay`"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from ruleset.cli import options
from ruleset.cli.options import EngineName
from ruleset.cli.run import result
from ruleset.diagnostics import PlayError, counted


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved game.")],
    spec: Annotated[
        str | None,
        typer.Option(
            "--spec", metavar="SPEC", help="Play the moves by these rules, not the saved ones."
        ),
    ] = None,
    settings: options.Settings = None,
    engine: options.Engine = EngineName.auto,
    as_json: options.Json = False,
) -> None:
    """Play a saved game again, and check that each move gives the same position."""
    from ruleset.cli.story import Story
    from ruleset.saves import format
    from ruleset.saves.replay import replay as play_again
    from ruleset.spec import files

    saved, source = format.read(file)
    edited = None if spec is None else files.read(files.locate(spec))
    params = options.read_settings(settings)
    state, problem, differs_at = play_again(saved, source, edited, params, engine.value)
    if state and as_json:
        print(json.dumps({**result(state), "differs_at": differs_at}))
    elif state:
        story = Story(state)
        story.tell(
            {
                name: state.game.params[name]
                for name in state.game.params
                if name in (*saved.set, *params)
            }
        )
        if state.player is None:
            story.result()
        else:
            unplayed = problem.moves[len(state.history) :] if isinstance(problem, PlayError) else []
            story.position(unplayed[0] if unplayed else None)
    if problem:
        raise problem
    # Only `validate` can tell whether a leak is gone.
    had_fault = len(saved.hashes) == len(saved.moves) or bool(
        saved.finding and saved.finding.code != "leak"
    )
    told = f"{counted(len(saved.moves), 'move')} replayed, to the same positions"
    print(told + ", and the fault is gone" * had_fault, file=sys.stderr)
