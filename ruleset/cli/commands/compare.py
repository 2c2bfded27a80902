"""`ruleset compare`"""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.cli import lab as shared
from ruleset.cli import options
from ruleset.cli.options import EngineName

if TYPE_CHECKING:
    from ruleset.spec.load.document import Document

SIDE = "A YAML file, a bundled game's name, or a file at a git revision: `HEAD~2:game.yaml`."


def compare(
    first: Annotated[str, typer.Argument(metavar="A", help=SIDE)],
    second: Annotated[str | None, typer.Argument(metavar="B", help="The changed one.")] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="REVISION", help="Compare the one spec with itself at a git revision."
        ),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="With one spec, the tweak that makes B. With two, or `--against`, it is for both.",
        ),
    ] = None,
    only_a: Annotated[
        list[str] | None, typer.Option("--set-a", metavar="NAME=VALUE", help="For A alone.")
    ] = None,
    only_b: Annotated[
        list[str] | None, typer.Option("--set-b", metavar="NAME=VALUE", help="For B alone.")
    ] = None,
    games: shared.Games = None,
    players: options.Players = None,
    seed: options.Seed = None,
    bots: shared.Bots = None,
    trainings: shared.Trainings = None,
    no_check: shared.NoCheck = False,
    html: shared.Html = None,
    csv: shared.Csv = None,
    as_markdown: shared.Markdown = False,
    as_json: options.Json = False,
    engine: options.Engine = EngineName.auto,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Bots play two versions of a game on the same seeds, and the report says what differs."""
    from ruleset.lab.studies import compare as study
    from ruleset.reports.comparisons import lay_out_comparison

    if second is not None and against is not None:
        raise typer.BadParameter("it takes the place of a second spec", param_hint="--against")
    if second is None and against is None and not (settings or only_a or only_b):
        message = (
            "there is nothing to compare it with; add a second spec, `--set` or `--against HEAD`"
        )
        raise typer.BadParameter(message, param_hint="A")
    documents = _read(first, against), _read(first if second is None else second, None)
    names = [f"{first} at {against}" if against is not None else first, second or first]
    one_spec = len({os.path.realpath(document.name) for document in documents}) == 1
    common = options.read_settings(settings)
    given = (
        ({} if one_spec else common) | options.read_settings(only_a, "--set-a"),
        common | options.read_settings(only_b, "--set-b"),
    )
    count = options.read_players(players) or study.fewest_players(*documents)
    versions = []
    for name, document, params in zip(names, documents, given, strict=True):
        game = options.compile_game(document, count, params, engine.value)
        versions.append(study.Version(name, shared.load_bots(game, bots)))
    outputs = shared.Outputs(html, csv, as_json, as_markdown).checked(documents)
    sheet = outputs.sheet()
    tweaks = {"set": settings, "set_a": only_a, "set_b": only_b}
    again = shared.command("compare", first, second, against=against, players=players, **tweaks)
    with shared.open_lab(jobs, scheduler, trainings) as lab:
        outcome = study.compare(lab, versions, seed, games, sheet, () if no_check else again)
    layout = lay_out_comparison(outcome.report) if outcome.report["differences"] else None
    outputs.show("compare", outcome, layout, sheet)


def _read(name: str, revision: str | None) -> "Document":
    from ruleset.spec.load import files
    from ruleset.spec.load.revisions import read_at

    return options.read_spec(name) if revision is None else read_at(files.locate(name), revision)
