"""`ruleset replay`"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from ruleset.cli import options
from ruleset.cli.game_result import result
from ruleset.cli.options import EngineName
from ruleset.diagnostics import counted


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
    lang: options.Lang = "en",
    as_json: options.Json = False,
) -> None:
    """Play a saved game again, and check that each move gives the same position."""
    from ruleset.output import note
    from ruleset.saves import format
    from ruleset.saves.replay import edited_since, shows_fault
    from ruleset.saves.replay import replay as play_again
    from ruleset.show.words import words_from_option
    from ruleset.spec.load import files
    from ruleset.terminal.story import Story

    saved, source = format.read(file)
    edited = None if spec is None else files.read(files.locate(spec))
    params = options.read_settings(settings)
    state, problem, differs_at = play_again(saved, source, edited, params, engine.value)
    if state and as_json:
        print(json.dumps({**result(state), "differs_at": differs_at}))
    elif state:
        story = Story(state, words_from_option(state.game, lang))
        story.tell_replay([*saved.set, *params], problem)
    if spec is None and (name := edited_since(saved)):
        note(f"{name} has changed since; add `--spec {name}` to play by it")
    if problem:
        raise problem
    summary = f"{counted(len(saved.moves), 'move')} replayed, to the same positions"
    print(f"{summary}, and the fault is gone" if shows_fault(saved) else summary, file=sys.stderr)
