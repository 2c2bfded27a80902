"""`ruleset replay`"""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.cli import options
from ruleset.cli.commands.run import result
from ruleset.cli.options import EngineName
from ruleset.diagnostics import PlayError, SpecError, counted, printable

if TYPE_CHECKING:
    from ruleset.saves.format import SavedGame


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
    from ruleset.saves import format
    from ruleset.saves.replay import replay as play_again
    from ruleset.spec.load import files
    from ruleset.terminal.story import Story

    saved, source = format.read(file)
    edited = None if spec is None else files.read(files.locate(spec))
    params = options.read_settings(settings)
    state, problem, differs_at = play_again(saved, source, edited, params, engine.value)
    if state and as_json:
        print(json.dumps({**result(state), "differs_at": differs_at}))
    elif state:
        story = Story(state, options.load_words(state.game, lang))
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
    if spec is None and (name := _edited_since(saved)):
        note = f"note: {name} has changed since; add `--spec {name}` to play by it"
        print(printable(note), file=sys.stderr)
    if problem:
        raise problem
    # These moves cannot show that a leak is gone, or that a game now ends.
    promise = saved.finding is not None and saved.finding.code in ("holds", "invariant")
    had_fault = promise or len(saved.hashes) == len(saved.moves)
    told = f"{counted(len(saved.moves), 'move')} replayed, to the same positions"
    print(told + ", and the fault is gone" * had_fault, file=sys.stderr)


def _edited_since(saved: "SavedGame") -> str | None:
    """The spec's file, if it is still there and is no longer what was saved."""
    from ruleset.spec.load import files

    name = saved.spec[0].name
    with suppress(SpecError):
        if name.lower().endswith(files.YAML) and os.path.isfile(name):
            now = [source.text for source in files.read(Path(name)).sources]
            return name if now != [file.text for file in saved.spec] else None
    return None
