"""`ruleset test`"""

from collections import Counter
from typing import Annotated, Any

import typer

from ruleset.cli import lab as shared
from ruleset.cli import options, reporting
from ruleset.cli.options import EngineName
from ruleset.cli.reporting import FormatName
from ruleset.diagnostics import SpecError, counted, printable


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
    from ruleset.spec.load import files
    from ruleset.testing.runner import run_tests
    from ruleset.validate.output.silence import is_silenced
    from ruleset.validate.static.renames import blame_declarations

    params = options.read_settings(settings)

    def once() -> int:
        specs = reporting.find_specs(paths)
        found, passed, failed, broken, untested = list(specs.errors), 0, 0, 0, 0
        judged: list[dict[str, Any]] = []
        for spec, folder in specs.paths.items():
            document = None
            try:
                document = files.read(spec, folder)
                results = run_tests(document, params, engine.value, only)
                own: list[dict[str, Any]] = []
                if goals and document.spec.goals is not None:
                    from ruleset.lab.goals.checks import check_goals

                    with shared.open_lab(jobs, scheduler) as lab:
                        own, missed = check_goals(
                            lab, document, params, engine.value, only, seed, games
                        )
                    results.diagnostics.extend(missed)
            except SpecError as error:
                found += (
                    blame_declarations(document, error.diagnostics)
                    if document
                    else error.diagnostics
                )
                broken += 1
                continue
            passed, failed = passed + results.passed, failed + results.failed
            untested += not (results.passed or results.failed or own or only)
            judged += own
            found += (d for d in results.diagnostics if not is_silenced(document, d))
        if only and not (passed or failed or judged or found):
            raise typer.BadParameter(
                f"no test or goal has `{printable(only)}` in its name", param_hint="--only"
            )
        parts = [f"{counted(passed, 'test')} passed", *[f"{failed:,} failed"] * bool(failed)]
        parts += _goal_counts(Counter(goal["verdict"] for goal in judged))
        parts += [f"{counted(broken, 'spec')} with errors"] * bool(broken)
        parts += [f"{counted(untested, 'spec')} with no tests"] * bool(untested)
        notes = sum(diagnostic.severity == "note" for diagnostic in found)
        parts += [f"{counted(notes, 'rule')} not reached"] * bool(notes)
        counts = {"passed": passed, "failed": failed, "goals": judged}
        return reporting.report(
            FormatName.json if as_json else format, specs, found, ", ".join(parts), counts, strict
        )

    reporting.run_once_or_watch(paths, watch, once)


def _goal_counts(verdicts: Counter[str]) -> list[str]:
    words = {"passed": "met", "failed": "missed", "unclear": "with too few games to tell"}
    return [f"{counted(verdicts[v], 'goal')} {word}" for v, word in words.items() if verdicts[v]]
