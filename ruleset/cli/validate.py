"""`ruleset validate`"""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.cli import options, reporting
from ruleset.cli.options import EngineName
from ruleset.cli.reporting import FormatName
from ruleset.diagnostics import RulesetError, counted, printable
from ruleset.output import WORK, work_folder

if TYPE_CHECKING:
    from ruleset.saves.format import SavedGame


def validate(
    paths: reporting.Paths,
    strict: Annotated[bool, typer.Option("--strict", help="Warnings fail too.")] = False,
    format: reporting.Format = FormatName.text,
    playouts: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Random games for each spec. 0 plays none."),
    ] = None,
    players: Annotated[
        int | None, typer.Option(metavar="N", help="Check one number of players, not all.")
    ] = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    save: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help=f"For the games that show faults. The default is {WORK}."
        ),
    ] = None,
    engine: options.Engine = EngineName.auto,
    watch: reporting.Watch = False,
    as_json: options.Json = False,
) -> None:
    """Find the mistakes in specs, by reading them and by playing them."""
    from ruleset.validate import check

    wanted = check.Options(
        options.read_players(players),
        options.read_settings(settings),
        playouts,
        seed or 0,
        engine.value,
    )

    def once() -> int:
        specs = reporting.find_specs(paths)
        found, games, names = list(specs.errors), 0, Counter[str]()
        for spec in specs.paths:
            result = check.validate(spec, wanted)
            games += result.games
            for diagnostic in result.diagnostics:
                if saved := result.saved.get(diagnostic.key):
                    # The names are the same on each run, so that the folder does not fill up.
                    name = f"{spec.stem[:50]}-{diagnostic.code}-{diagnostic.line}"
                    names[name] += 1
                    name += f"-{names[name]}" * (names[name] > 1)
                    diagnostic = diagnostic._replace(replay=_keep(saved, f"{name}.json", save))
                found.append(diagnostic)
        played = f", {counted(games, 'game')} played" * bool(games)
        summary = f"{counted(len(specs.paths), 'spec')} checked{played}: {reporting.totals(found)}"
        chosen = FormatName.json if as_json else format
        return reporting.report(chosen, specs, found, summary, {"games": games}, strict)

    reporting.run_once_or_watch(paths, watch, once)


def _keep(saved: "SavedGame", name: str, folder: Path | None) -> str:
    """Gives the file's path. A finding still stands if its game cannot be saved."""
    from ruleset.saves.format import write

    path = (folder or WORK) / name
    try:
        (folder or work_folder()).mkdir(parents=True, exist_ok=True)
        write(saved, path)
    except (OSError, RulesetError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error).rpartition(": ")[2]
        print(
            printable(f"note: no game was saved in {path.parent} ({cause}); try `--save`"),
            file=sys.stderr,
        )
        return ""
    return str(path)
