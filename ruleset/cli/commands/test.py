"""`ruleset test`"""

from typing import Annotated

import typer

from ruleset.cli import lab as shared
from ruleset.cli import options, reporting
from ruleset.cli.options import EngineName
from ruleset.cli.reporting import FormatName


def test(
    paths: reporting.Paths,
    only: Annotated[
        str,
        typer.Option(
            metavar="WORDS", help="Run the tests and goals with these words in their names."
        ),
    ] = "",
    format: reporting.Format = FormatName.text,
    settings: options.Settings = None,
    goals: Annotated[bool, typer.Option(help="Whether to play games to check the goals.")] = True,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail too if the games are too few to tell.")
    ] = False,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=10**12, help="For every goal, in place of its own."),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="S", min=0, max=2**64 - 1, help="For the goals' games.")
    ] = 1,
    engine: options.Engine = EngineName.auto,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    watch: reporting.Watch = False,
    as_json: options.Json = False,
) -> None:
    """Run the specs' own tests and goals, and list the rules that none reaches."""
    from ruleset.validate.suite import testing

    for_goals = testing.GoalOptions(lambda: shared.open_lab(jobs, scheduler), seed, games)
    params = options.read_settings(settings)
    wanted = testing.SuiteOptions(params, engine.value, only, for_goals if goals else None)
    chosen = FormatName.json if as_json else format
    reporting.report(paths, lambda: testing.run_all(paths, wanted), chosen, strict, watch)
