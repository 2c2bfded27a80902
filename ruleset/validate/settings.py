"""Chooses the numbers of players and the values of params at which a spec is checked."""

from collections.abc import Mapping
from typing import NamedTuple

from ruleset.diagnostics import Diagnostic, SpecError, counted
from ruleset.diagnostics.codes import Code
from ruleset.engine import policy
from ruleset.engine.compiled import CompiledGame
from ruleset.language.rules import allows
from ruleset.spec import model
from ruleset.spec.load.document import Document
from ruleset.spec.model import params
from ruleset.spec.model.params import Value
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Text

# Each setting costs a compile. If the params have more extreme values than this, one setting
# takes several params to an extreme at once.
MOST_EXTREMES = 10


class Setting(NamedTuple):
    players: int
    extreme: dict[str, Value]  # the params that are at an extreme value, besides any the user set

    def __str__(self) -> str:
        values = (
            f"{name}={str(value).lower() if isinstance(value, bool) else value}"
            for name, value in self.extreme.items()
        )
        return ", ".join([counted(self.players, "player"), *values])


def blame_options(
    document: Document,
    players: int | Text | None,
    given: Mapping[str, object],
    errors: list[Diagnostic],
) -> list[Diagnostic]:
    """Adds the `--set` options to the message of each error that goes away without them."""
    if not given:
        return errors
    try:
        CompiledGame(document, players, {}, policy.BRIEF_USE)
        anyway = set()
    except SpecError as error:
        anyway = {found.key for found in error.diagnostics}
    options = " ".join(f"--set {name}={value}" for name, value in given.items())
    return [
        found
        if found.key in anyway or found.code == Code.BAD_OPTION
        else found.adding(f" (with {options})")
        for found in errors
    ]


def extremes(
    spec: model.Spec, counts: list[int], given: Mapping[str, object], thorough: bool
) -> list[Setting]:
    """Returns the settings that take params to the ends of their ranges.

    They use the most players, because supplies run out first there. They use every other number too
    if that is cheap, or if `thorough` is set.
    """
    found = _extremes_for(spec, counts[-1], given)
    if thorough or len(found) * len(counts) <= MOST_EXTREMES:
        found += (setting for count in counts[:-1] for setting in _extremes_for(spec, count, given))
    return found


def _extremes_for(spec: model.Spec, players: int, given: Mapping[str, object]) -> list[Setting]:
    usual = params.settle(spec, players, given, ErrorCollector())
    pinned = set(map(fold, given))
    groups: list[dict[str, Value]] = [{} for _ in range(MOST_EXTREMES)]
    tried = 0
    for name, param in spec.params.items():
        ends = [] if fold(name) in pinned else params.extremes(param, usual[name])
        ends = [end for end in dict.fromkeys(ends) if end != usual[name]]
        for end in ends[: MOST_EXTREMES - 1] + ends[MOST_EXTREMES - 1 :][-1:]:
            group = groups[tried % MOST_EXTREMES]
            value = _allowed(spec, players, usual | group, name, end)
            if value != usual[name]:
                group[str(name)] = value
                tried += 1
    return [Setting(players, group) for group in groups if group]


def _allowed(
    spec: model.Spec, players: int, values: dict[str, Value], name: Text, end: Value
) -> Value:
    """Returns `end`, or the number nearest to it that the spec's `require` allows."""
    good = values[name]
    if allows(spec, players, values | {name: end}):
        return end
    if spec.params[name].range is not None and isinstance(good, int) and isinstance(end, int):
        while abs(end - good) > 1:
            middle = (good + end) // 2
            fits = allows(spec, players, values | {name: middle})
            good, end = (middle, end) if fits else (good, middle)
    return good
