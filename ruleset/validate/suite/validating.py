"""Validates many specs, and saves the games that show their faults."""

import math
from collections import Counter
from pathlib import Path

from ruleset.diagnostics import Diagnostic, counted, in_order
from ruleset.output import WORK, WriteError, note, work_folder
from ruleset.saves import format
from ruleset.validate import check
from ruleset.validate.suite.finding import find_specs
from ruleset.validate.suite.summary import Summary, summarise


def validate_all(paths: list[str], options: check.Options, save: Path | None) -> Summary:
    """Validates each spec. Games are saved in the folder `save`, or else in the work folder."""
    specs = find_specs(paths)
    found, games, names = list(specs.errors), 0, Counter[str]()
    shares: list[float | None] = []
    for spec, folder in specs.paths.items():
        result = check.validate(spec, options, folder)
        games += result.games
        shares.append(result.rules_out)
        for diagnostic in result.diagnostics:
            if saved := result.saved.get(diagnostic.key):
                # The names are the same on each run, so that the folder does not fill up.
                name = f"{spec.stem[:50]}-{diagnostic.code}-{diagnostic.line}"
                names[name] += 1
                name += f"-{names[name]}" if names[name] > 1 else ""
                diagnostic = diagnostic._replace(replay=_save(saved, f"{name}.json", save))
            found.append(diagnostic)
    played = f", {counted(games, 'game')} played" if games else ""
    text = f"{counted(len(specs.paths), 'spec')} checked{played}: {_totals(found)}"
    share = max(filter(None, shares)) if shares and all(shares) and not specs.errors else None
    if share:
        text = f"{_what_is_ruled_out(share)}\n{text}"
    return summarise(specs, found, text, {"games": games, "rules_out": share})


def _totals(found: list[Diagnostic]) -> str:
    numbers = Counter(diagnostic.severity for diagnostic in in_order(found))
    shown = (name for name in ("error", "warning", "note") if numbers[name] or name == "error")
    return ", ".join(counted(numbers[name], name) for name in shown)


def _what_is_ruled_out(share: float) -> str:
    places = max(0, 1 - math.floor(math.log10(100 * share)))
    percent = math.ceil(100 * share * 10**places) / 10**places  # up, so as not to claim too much
    return (
        f"These games would find a fault that comes in {percent:.{places}f}% of random games with "
        "these params, 19 times in 20. `--playouts` plays more."
    )


def _save(saved: format.SavedGame, name: str, folder: Path | None) -> str:
    """Returns the file's path, or "" if it cannot be written. The finding stands either way."""
    path = (folder or WORK) / name
    try:
        (folder or work_folder()).mkdir(parents=True, exist_ok=True)
        format.write(saved, path)
    except (OSError, WriteError) as error:
        cause = error.strerror if isinstance(error, OSError) else error.cause
        note(f"no game was saved in {path.parent} ({cause}); try `--save`")
        return ""
    return str(path)
