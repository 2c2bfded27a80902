"""Runs the tests and checks the goals of many specs."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, NamedTuple

from interpreter.execute.runner import Engine
from ruleset.diagnostics import SpecError, counted
from ruleset.spec.load import files
from ruleset.spec.load.document import Document
from ruleset.testing.runner import CaseResults, run_tests
from ruleset.usage import OptionError
from ruleset.validate.output.silence import is_silenced
from ruleset.validate.static.renames import blame_declarations
from ruleset.validate.suite.finding import find_specs
from ruleset.validate.suite.summary import Summary, summarise

if TYPE_CHECKING:
    from ruleset.lab.run.batch import Lab


class GoalOptions(NamedTuple):
    """How goals are played. `open_lab` is called for each spec that has goals, and for no other."""

    open_lab: Callable[[], AbstractContextManager["Lab"]]
    seed: int
    games: int | None


class SuiteOptions(NamedTuple):
    """`only` selects the tests and goals with those words in their names.

    With `goals` as None, the goals are not checked.
    """

    params: Mapping[str, object]
    engine: Engine
    only: str
    goals: GoalOptions | None


def run_all(paths: list[str], options: SuiteOptions) -> Summary:
    """Tests each spec. Raises `OptionError` if `only` selects nothing at all."""
    specs = find_specs(paths)
    found, passed, failed, broken, untested = list(specs.errors), 0, 0, 0, 0
    verdicts: list[dict[str, Any]] = []
    for spec, folder in specs.paths.items():
        document = None
        try:
            document = files.read(spec, folder)
            results, goals = _run_one(document, options)
        except SpecError as error:
            errors = error.diagnostics
            found += blame_declarations(document, errors) if document else errors
            broken += 1
            continue
        passed, failed = passed + results.passed, failed + results.failed
        untested += not (results.passed or results.failed or goals or options.only)
        verdicts += goals
        found += (one for one in results.diagnostics if not is_silenced(document, one))
    if options.only and not (passed or failed or verdicts or found):
        raise OptionError(f"no test or goal has `{options.only}` in its name", "--only")
    unreached = sum(one.severity == "note" for one in found)
    parts = [
        f"{counted(passed, 'test')} passed",
        f"{failed:,} failed" if failed else "",
        *_goal_counts(Counter(goal["verdict"] for goal in verdicts)),
        f"{counted(broken, 'spec')} with errors" if broken else "",
        f"{counted(untested, 'spec')} with no tests" if untested else "",
        f"{counted(unreached, 'rule')} not reached" if unreached else "",
    ]
    counts = {"passed": passed, "failed": failed, "goals": verdicts}
    return summarise(specs, found, ", ".join(filter(None, parts)), counts)


def _run_one(document: Document, options: SuiteOptions) -> tuple[CaseResults, list[dict[str, Any]]]:
    """Returns the tests' results, with the goals' diagnostics added, and each goal's verdict."""
    params, engine, only, goals = options
    results = run_tests(document, params, engine, only)
    if not goals or document.spec.goals is None:
        return results, []
    from ruleset.lab.goals.checks import check_goals  # the lab is slow to import

    with goals.open_lab() as lab:
        verdicts, missed = check_goals(lab, document, params, engine, only, goals.seed, goals.games)
    results.diagnostics.extend(missed)
    return results, verdicts


def _goal_counts(verdicts: Counter[str]) -> list[str]:
    words = {"passed": "met", "failed": "missed", "unclear": "with too few games to tell"}
    return [f"{counted(verdicts[v], 'goal')} {word}" for v, word in words.items() if verdicts[v]]
