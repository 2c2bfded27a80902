"""`ruleset sweep`"""

import math
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.cli import lab as shared
from ruleset.cli import options
from ruleset.cli.options import EngineName
from ruleset.diagnostics import printable

if TYPE_CHECKING:
    from ruleset.api import Game
    from ruleset.spec.text.source import Text


def sweep(
    spec: options.Spec,
    vary: Annotated[
        list[str],
        typer.Option(
            metavar="NAME=VALUES",
            help="A param or `players`, with values such as `1,2,5..8`. Repeatable.",
        ),
    ],
    games: shared.Games = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: shared.Bots = None,
    html: shared.Html = None,
    csv: shared.Csv = None,
    as_markdown: shared.Markdown = False,
    as_json: options.Json = False,
    engine: options.Engine = EngineName.auto,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Bots play each combination of some params, and the spec's goals rank them."""
    from ruleset.api import Game
    from ruleset.engine.seeds import fresh_seed
    from ruleset.lab.goals.judging import read_goals
    from ruleset.lab.measure import titles
    from ruleset.lab.studies.sweep import PLAYERS, Sweep
    from ruleset.reports.comparisons import lay_out_sweep
    from ruleset.spec.load import files
    from ruleset.spec.parse.error_collector import ErrorCollector
    from ruleset.spec.text.source import Text

    document, fixed = files.read(files.locate(spec)), options.read_settings(settings)
    grid = _read_grid(vary, [*fixed, *[PLAYERS] * (players is not None)])

    def load(given: Mapping[str, object]) -> "Game":
        values = dict(given)
        count = values.pop(PLAYERS, options.read_players(players))
        assert count is None or isinstance(count, Text)
        return Game(document, count, fixed | values, engine.value)

    goals = read_goals(document, collector := ErrorCollector())
    collector.stop_on_errors()
    outputs = shared.Outputs(html, csv, as_json, as_markdown).checked([document])
    seed, sheet = fresh_seed() if seed is None else seed, outputs.sheet()
    seat = None if bots is None else partial(options.load_bots, bots=bots)
    with shared.open_lab(jobs, scheduler) as lab:
        work = Sweep(lab, load, grid, goals, seat, games, sheet)
        report = {"seed": seed, "set": fixed, **work.play(seed), "partial": bool(lab.stop)}
    outputs.show("sweep", report, lay_out_sweep(report) if report["cells"] else None, sheet)
    cells = (cell for cell in work.cells for _ in cell.batches)
    batches = [
        (partial(load, cell.given), f" with {titles.settings(cell.values)}", tally)
        for cell, tally in zip(cells, work.tallies, strict=True)
    ]
    shared.finish(lab, batches)


def _refusal(message: str) -> typer.BadParameter:
    return typer.BadParameter(printable(message), param_hint="--vary")


def _read_grid(written: list[str], fixed: list[str]) -> dict[str, list["Text"]]:
    from ruleset.lab.studies.sweep import MOST_CELLS
    from ruleset.spec.text.names import fold

    grid: dict[str, list[Text]] = {}
    for one in written:
        ((name, values),) = options.read_settings([one], "--vary").items()
        if fold(name) in map(fold, [*grid, *fixed]):
            raise _refusal(f"`{name}` is given twice")
        grid[name] = list(dict.fromkeys(_values(values)))
    if (cells := math.prod(map(len, grid.values()))) > MOST_CELLS:
        raise _refusal(f"that is {cells:,} cells, and a sweep has {MOST_CELLS:,} at most")
    return grid


def _values(written: "Text") -> Iterator["Text"]:
    """Each knows its place in the option, so that an error can point there."""
    from ruleset.lab.studies.sweep import MOST_CELLS
    from ruleset.spec.text.names import number
    from ruleset.spec.text.source import Text

    for part in re.finditer(r"(?:^|(?<=,))[^,]*", written):
        start = written.start + part.start()
        value = Text.at(part[0].strip(), written.source, start, start + len(part[0]))
        first, dots, last = value.partition("..")
        low, high = number(first.strip()), number((last if dots else first).strip())
        if low is not None and high is not None and 0 <= high - low < MOST_CELLS:
            yield from (value.renamed(str(n)) for n in range(low, high + 1))
        elif dots:
            raise _refusal(f"`{value}` must be a range from low to high, of {MOST_CELLS:,} at most")
        else:
            yield value
