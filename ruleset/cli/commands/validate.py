"""`ruleset validate`"""

import math
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.cli import lab as shared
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
    jobs: shared.Jobs = None,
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
        jobs,
    )

    def once() -> int:
        specs = reporting.find_specs(paths)
        found, games, names = list(specs.errors), 0, Counter[str]()
        shares: list[float | None] = []
        for spec, folder in specs.paths.items():
            result = check.validate(spec, wanted, folder)
            games += result.games
            shares.append(result.rules_out)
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
        share = max(filter(None, shares)) if shares and all(shares) and not specs.errors else None
        if share:
            summary = f"{_what_is_ruled_out(share)}\n{summary}"
        chosen = FormatName.json if as_json else format
        counts = {"games": games, "rules_out": share}
        return reporting.report(chosen, specs, found, summary, counts, strict)

    reporting.run_once_or_watch(paths, watch, once)


def _what_is_ruled_out(share: float) -> str:
    places = max(0, 1 - math.floor(math.log10(100 * share)))
    percent = math.ceil(100 * share * 10**places) / 10**places  # up, so as not to claim too much
    return (
        f"These games find a fault that comes in {percent:.{places}f}% of random games with these "
        "params, 19 times in 20. `--playouts` plays more."
    )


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
