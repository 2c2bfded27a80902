"""The shape of a spec's `tests`, and how their groups are flattened into a list of cases."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleset.diagnostics.codes import Code
from ruleset.spec.model import Spec, fields
from ruleset.spec.model.fields import (
    Conditions,
    Flag,
    Labelled,
    Name,
    Section,
    Several,
    SourceCode,
    Words,
    key,
)
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.parse.yaml_tree import Mapping
from ruleset.spec.text.source import Text

CHECKS = ("expect", "legal", "illegal", "winners", "ended_by")


class Step(Section):
    dice: Conditions = key("What the next uses of `roll` and `random` give, in order.", [])
    play: Several = key("Moves to play, in order.", [])
    expect: Conditions = key("Conditions that hold after `play`. `me` is whoever decides.", [])
    legal: Several | None = key("Every move that is legal after `play`, in any order.")
    illegal: Labelled = key(
        "Moves that are refused after `play`, or `move: the rule that does`.", {}
    )
    winners: Several | None = key("The game is over, and these players have won: `[P1]`.")
    ended_by: Name | None = key("The name of the game's ending, or `none` if it goes on.")

    @property
    def checks(self) -> bool:
        lists = self.legal, self.winners
        return bool(self.expect or self.illegal or self.ended_by) or lists != (None, None)

    def place_of(self, name: str) -> Text:
        assert isinstance(self.at, Mapping)
        return next(written for written in self.at if written == name)


class Test(Step):
    players: Words | None = key("How many play. The default is the fewest allowed.")
    params: dict[Words, Words] = key("Values for params, as with `--set`.", {})
    seed: Words | None = key("Fixes the shuffles, and any dice not given. The default is 1.")
    given: SourceCode | None = key("Statements that arrange the position, after the setup.")
    phase: Name | None = key("The phase to begin with. The default is the first.")
    example: Flag = key(
        "With `true`, the rulebook shows it, as a picture of before and after.", False
    )
    then: list[Step] = key("Further steps, each with its own moves and checks.", [])
    tests: "dict[Words, Test] | None" = key("Makes this a group, whose tests share its position.")


class Tests(Section):
    tests: dict[Words, Test] = key(str(Spec.model_fields["tests"].description), {})


class Case(NamedTuple):
    """A test, with what it inherits from its groups."""

    name: Text
    title: str = ""
    players: Text | None = None
    params: dict[str, object] = {}
    seed: Text | None = None
    given: tuple[Text, ...] = ()
    phase: Text | None = None
    steps: tuple[Step, ...] = ()
    shown_from: int | None = None  # for an example, the first step that is the test's own


def read_cases(spec: Spec, collector: ErrorCollector) -> list[Case]:
    if spec.tests is None:
        return []
    errors = len(collector.errors)
    tests = fields.validate_late(Tests, spec.name.renamed("tests"), spec.tests, collector).tests
    cases = list(_flatten(tests, Case(spec.name)))
    for case in cases if len(collector.errors) == errors else ():
        if not any(step.checks for step in case.steps):
            message = f"this test checks nothing; add one of {', '.join(CHECKS)}"
            collector.add(case.name.diagnostic(Code.SHAPE, message))
    return cases


def examples_in(spec: Spec) -> list[Case]:
    """Returns the tests that the rulebook shows. `ruleset test` reports any that are malformed."""
    return [case for case in read_cases(spec, ErrorCollector()) if case.shown_from is not None]


def _flatten(tests: dict[Text, Test], group: Case) -> Iterator[Case]:
    for name, test in tests.items():
        case = Case(
            name,
            f"{group.title}: {name}" if group.title else str(name),
            test.players or group.players,
            dict([*group.params.items(), *test.params.items()]),
            test.seed or group.seed,
            (*group.given, test.given) if test.given else group.given,
            test.phase or group.phase,
            (*group.steps, test, *test.then),
            len(group.steps) if test.example or group.shown_from is not None else None,
        )
        yield from [case] if test.tests is None else _flatten(test.tests, case)
