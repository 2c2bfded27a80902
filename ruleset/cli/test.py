"""`ruleset test`"""

from typing import Annotated

import typer

from ruleset.cli import options, reporting
from ruleset.cli.options import EngineName
from ruleset.cli.reporting import FormatName
from ruleset.diagnostics import SpecError, counted, printable


def test(
    paths: reporting.Paths,
    only: Annotated[
        str,
        typer.Option(metavar="WORDS", help="Run the tests that have these words in their names."),
    ] = "",
    format: reporting.Format = FormatName.text,
    settings: options.Settings = None,
    engine: options.Engine = EngineName.auto,
    watch: reporting.Watch = False,
    as_json: options.Json = False,
) -> None:
    """Run the specs' own tests, and list the rules that none reaches."""
    from ruleset.spec import files
    from ruleset.testing.runner import run_tests
    from ruleset.validate.renames import blame_declarations
    from ruleset.validate.silence import is_silenced

    params = options.read_settings(settings)

    def once() -> int:
        specs = reporting.find_specs(paths)
        found, passed, failed, broken, untested = list(specs.errors), 0, 0, 0, 0
        for spec in specs.paths:
            document = None
            try:
                document = files.read(spec)
                results = run_tests(document, params, engine.value, only)
            except SpecError as error:
                found += (
                    blame_declarations(document, error.diagnostics)
                    if document
                    else error.diagnostics
                )
                broken += 1
                continue
            passed, failed = passed + results.passed, failed + results.failed
            untested += not (results.passed or results.failed or only)
            found += (d for d in results.diagnostics if not is_silenced(document, d))
        if only and not (passed or failed or found):
            raise typer.BadParameter(
                f"no test has `{printable(only)}` in its name", param_hint="--only"
            )
        parts = [f"{counted(passed, 'test')} passed", *[f"{failed:,} failed"] * bool(failed)]
        parts += [f"{counted(broken, 'spec')} with errors"] * bool(broken)
        parts += [f"{counted(untested, 'spec')} with no tests"] * bool(untested)
        notes = sum(diagnostic.severity == "note" for diagnostic in found)
        parts += [f"{counted(notes, 'rule')} not reached"] * bool(notes)
        counts = {"passed": passed, "failed": failed}
        return reporting.report(
            FormatName.json if as_json else format, specs, found, ", ".join(parts), counts
        )

    reporting.run_once_or_watch(paths, watch, once)
