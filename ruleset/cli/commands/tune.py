"""`ruleset tune`"""

import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.cli import lab as shared
from ruleset.cli import options
from ruleset.cli.options import EngineName
from ruleset.diagnostics import printable
from ruleset.output import check_output, free_name, write_atomically

if TYPE_CHECKING:
    from ruleset.spec.load.document import Document

Vary = Annotated[
    list[str],
    typer.Option(
        metavar="NAME=VALUES",
        help="A param or `ID.ATTR`, with the values that it may have, such as `2..6`. Repeatable.",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="The variant. The default is `NAME.tuned-1.yaml`."
    ),
]
Goals = Annotated[
    list[str] | None,
    typer.Option("--goal", metavar="CONDITION", help="A goal, in place of the spec's. Repeatable."),
]
Trials = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        max=1000,
        help="About the most settings to try. The default is 12, and 4 for each `--vary`.",
    ),
]


def tune(
    spec: options.Spec,
    vary: Vary,
    output: Output = None,
    goals: Goals = None,
    trials: Trials = None,
    games: shared.Games = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: shared.Bots = None,
    trainings: shared.Trainings = None,
    html: shared.Html = None,
    as_markdown: shared.Markdown = False,
    as_json: options.Json = False,
    engine: options.Engine = EngineName.auto,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Searches for the smallest change that meets the goals, and writes it as a variant."""
    from ruleset.lab.studies import tune as study
    from ruleset.lab.studies.grid import PLAYERS, read_values
    from ruleset.lab.studies.knobs import variant_text
    from ruleset.lab.studies.sweep import Base
    from ruleset.reports.tuning import lay_out_tuning
    from ruleset.spec.load import files

    document, fixed = files.read(files.locate(spec)), options.read_settings(settings)
    varied = (pair for one in vary for pair in options.read_settings([one], "--vary").items())
    if PLAYERS in (grid := read_values(varied, [*fixed])):
        message = (
            "the number of players is not a rule to tune; give a goal `players`, or use `sweep`"
        )
        raise typer.BadParameter(message, param_hint="--vary")
    base = Base(document, options.read_players(players), fixed, engine.value)
    outputs = shared.Outputs(html, None, as_json, as_markdown).checked([document])
    path = _variant_path(output, document)
    search = study.Search(grid, goals or (), bots, games, trials)
    with shared.open_lab(jobs, scheduler, trainings) as lab:
        outcome, tuned = study.tune(lab, base, search, seed)
    report = outcome.report
    report["output"] = None
    try:
        if tuned and (output or report["best"]["changes"]):
            write_atomically(path, variant_text(tuned, path), or_beside=True)
            report["output"] = str(path)
    finally:
        outputs.show("tune", outcome, lay_out_tuning(report) if report["findings"] else None)


def _variant_path(given: Path | None, document: "Document") -> Path:
    """Returns where the variant is to go. It must not replace anything but an earlier result."""
    from ruleset.lab.studies.knobs import HEADING
    from ruleset.spec.load import files

    spec = Path(document.sources[0].file)
    is_bundled = files.bundled().get(spec.stem) == spec
    usual = free_name(Path(spec.name if is_bundled else spec).with_suffix(".yaml"), "tuned")
    path, cause = check_output(given or usual, "--output") or usual, ""
    if path.suffix.lower() not in files.YAML:
        cause = "must end in `.yaml`"
    elif os.path.realpath(path) in (os.path.realpath(one.file) for one in document.sources):
        cause = "is a part of the spec, which the variant must extend"
    elif path.exists() and (data := path.read_bytes()) and not data.startswith(HEADING.encode()):
        cause = "exists, and is not a variant that `tune` wrote; give another name"
    if cause:
        raise typer.BadParameter(printable(f"{path} {cause}"), param_hint="--output")
    if not (is_bundled or spec.resolve().is_relative_to(files.project_of(path, None))):
        message = f"{path} will load only from a folder that holds both it and {spec}"
        warnings.warn(printable(message), stacklevel=1)
    return path
