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
    html: shared.Html = None,
    csv: shared.Csv = None,
    as_markdown: shared.Markdown = False,
    as_json: options.Json = False,
    engine: options.Engine = EngineName.auto,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
) -> None:
    """Bots play two versions of a game on the same seeds, and the report says what differs."""
    from ruleset.engine.seeds import fresh_seed
    from ruleset.lab.measure import titles
    from ruleset.lab.run.batch import USUAL_BOTS
    from ruleset.lab.run.sides import Side
    from ruleset.lab.studies.compare import comparison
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
    count, sides = options.read_players(players) or _fewest(documents), []
    for letter, document, values in zip("AB", documents, given, strict=True):
        game = options.compile_game(document, count, values, engine)
        sides.append(
            Side(options.load_bots(game, USUAL_BOTS if bots is None else bots), {"side": letter})
        )
    outputs = shared.Outputs(html, csv, as_json, as_markdown).checked(documents)
    seed, sheet = fresh_seed() if seed is None else seed, outputs.sheet()
    with shared.open_lab(jobs, scheduler) as lab:
        batch = lab.play(sides, seed, games, sheet=sheet)
    report = {"seed": seed, **comparison(batch), "partial": bool(lab.stop), "timing": batch.timing}
    for letter, name in zip("ab", names, strict=True):
        changed = titles.settings(report[letter]["set"])
        report[letter]["source"] = f"{name} with {changed}" if changed else name
    outputs.show(
        "compare", report, lay_out_comparison(report) if report["differences"] else None, sheet
    )
    (a, b), tallies = (side.game for side in sides), batch.results.tallies
    shared.finish(lab, [(lambda: a, " of A", tallies[0]), (lambda: b, " of B", tallies[1])])


def _read(name: str, revision: str | None) -> "Document":
    from ruleset.spec.load import files
    from ruleset.spec.load.revisions import read_at

    return options.read_spec(name) if revision is None else read_at(files.locate(name), revision)


def _fewest(documents: tuple["Document", "Document"]) -> int | None:
    """That both allow. With None, loading them says what is wrong."""
    from ruleset.diagnostics import SpecError
    from ruleset.spec.model.params import player_counts

    try:
        a, b = (player_counts(document.spec) for document in documents)
    except SpecError:
        return None
    if (fewest := max(a.start, b.start)) not in a or fewest not in b:
        raise typer.BadParameter(
            "the two specs allow no number of players in common", param_hint="B"
        )
    return fewest
