"""Settles the number of players and the value of each param."""

import re
from collections.abc import Iterable, Mapping
from numbers import Integral

from interpreter.ir import LARGEST
from ruleset.diagnostics import SpecError, listing, suggest, suggestion, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.spec import model
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text import names
from ruleset.spec.text.source import Text

MAX_PLAYERS = 16

# A setting of one item, such as `Giant.cost` or `Hut.cost[wood]`, where a param's name could be.
ITEM_SETTING = re.compile(r"(?P<item>.+)\.(?P<attr>\w+)(?:\[(?P<key>\w+)\])?")

Value = int | bool | str


def player_counts(spec: model.Spec) -> range:
    counts = _range(spec.players)
    if counts.start < 1 or counts[-1] > MAX_PLAYERS:
        raise spec.players.error(Code.LIMIT, f"a game has from 1 to {MAX_PLAYERS} players")
    return counts


def settle_players(spec: model.Spec, players: int | Text | None) -> int:
    """Returns the number of players. If a `Text` gives a wrong one, the error points at it."""
    counts = player_counts(spec)
    if players is None:
        return counts.start
    count: object = names.number(players) if isinstance(players, Text) else players
    if not isinstance(count, Integral) or isinstance(count, bool) or count not in counts:
        raise _refusal(
            players, spec.players, f"{spec.name} is for {spec.players} players, not {players}"
        )
    return int(count)


def counts_within(spec: model.Spec, written: Text) -> range:
    """Reads a number of players or a range of them, which the spec must allow."""
    counts = _range(written)
    for end in (counts.start, counts[-1]):
        settle_players(spec, written.renamed(str(end)))
    return counts


def settle(
    spec: model.Spec, players: int, given: Mapping[str, object], collector: ErrorCollector
) -> dict[str, Value]:
    """Returns the value of each param. One that has a mistake is left out.

    `given` overrides the defaults. It holds Python values, or `Text` from `--set` or a test.
    Its settings of items are passed on too, for the checker to apply.
    """
    declared = {names.fold(name): name for name in spec.params}
    values: dict[str, Value] = {}
    for name, param in spec.params.items():
        with collector.attempt([name, *param.options]):
            values[str(name)] = _default(spec, name, param, players)
    for key, value in given.items():
        if ITEM_SETTING.fullmatch(str(key)):
            values[key] = _plain(value)
            continue
        with collector.attempt():
            found = declared.get(names.fold(str(key)))
            if found is None and not collector.hides(key):
                place = next(iter(spec.params), spec.name)
                message = f"{spec.name} has no param `{key}` to set"
                raise _refusal(key, place, message, spec.params, "its params are")
            if found is not None and found in values:
                values[found] = _given(found, spec.params[found], value)
    return values


def extremes(param: model.Param, value: Value) -> list[Value]:
    """Returns the values worth trying: the ends of a range, the options, or true and false."""
    if param.range is not None:
        numbers = _range(param.range)
        # A default of 0 often turns a rule off, and then 1 is the real end.
        return [numbers.start, numbers[-1], *([1] if value == 0 and 1 in numbers else [])]
    options = (_convert(param, option)[0] for option in param.options)
    return [False, True] if isinstance(value, bool) else [o for o in options if o is not None]


def _plain(value: object) -> Value:
    """Returns the value of an item's setting as JSON can hold it. A list is a set's members."""
    if isinstance(value, list | tuple | set | frozenset):
        value = ", ".join(sorted(map(str, value))) or None
    if isinstance(value, Mapping):
        value = " + ".join(f"{amount} {key}" for key, amount in value.items()) or None
    text = "none" if value is None else str(value).strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return text if (number := names.number(text)) is None else number


def _given(name: Text, param: model.Param, value: object) -> Value:
    converted, allowed = _convert(param, str(value).strip())
    if converted is None:
        message = f"`{name}` cannot be set to {names.quote(str(value))}: it must be {allowed}"
        raise _refusal(value, name, message, param.options)
    return converted


def _refusal(
    given: object, rule: Text, message: str, choices: Iterable[str] = (), label: str = ""
) -> SpecError:
    """Blames the given value if it has a place, and otherwise the rule that refuses it."""
    if not isinstance(given, Text):
        return rule.error(Code.BAD_OPTION, message + suggestion(str(given), choices, label))
    if not given.source.name.startswith("--"):
        return unknown_name(given, message, choices, label, code=Code.BAD_PARAM)
    found = suggest(given.diagnostic(Code.BAD_OPTION, message), given, choices, label)
    found = found.adding(f" (see {rule.diagnostic('', '').place})")
    return SpecError([found.relating(rule.region, "this says what the spec allows")])


def _range(text: Text) -> range:
    first, dots, last = text.partition("..")
    low, high = names.number(first.strip()), names.number((last if dots else first).strip())
    if low is None or high is None or not -LARGEST <= low <= high <= LARGEST:
        message = f"a number, or a range from low to high such as `2..4`, is due here, not `{text}`"
        raise text.error(Code.SHAPE, message)
    return range(low, high + 1)


def _default(spec: model.Spec, name: Text, param: model.Param, players: int) -> Value:
    if param.range is not None and param.options:
        raise param.range.error(Code.BAD_PARAM, "a param has a `range` or `options`, not both")
    for option in param.options:
        if names.number(param.options[0]) is None:
            if fault := names.name_fault(option):
                raise option.error(Code.BAD_PARAM, fault)
        elif names.number(option) is None:
            raise option.error(Code.BAD_PARAM, "options are all numbers or all names")
    counts = player_counts(spec)
    texts = dict.fromkeys(counts, param.default)
    for key, value in param.by_players.items():
        covered = _range(key)
        texts.update({count: value for count in counts if count in covered})
    values = {}
    for count, text in texts.items():
        if text is None:
            message = f"`{name}` needs a `default`, or a value in `by_players` for {count} players"
            raise name.error(Code.BAD_PARAM, message)
        converted, allowed = _convert(param, text)
        if converted is None:
            message = f"`{name}` must be {allowed}, not {names.quote(text)}"
            raise unknown_name(text, message, param.options, code=Code.BAD_PARAM)
        values[count] = converted
    return values[players]


def _convert(param: model.Param, text: str) -> tuple[Value | None, str]:
    """Returns the value, or None if it is not allowed, and words for what the param allows."""
    number = names.number(text)
    if param.options:
        allowed = f"one of {listing(param.options)}"
        for option in param.options:
            if number is not None and number == names.number(option) and abs(number) <= LARGEST:
                return number, allowed
            if number is None and names.fold(option) == names.fold(text):
                return str(option), allowed
        return None, allowed
    if param.range is not None:
        limits = _range(param.range)
        allowed = f"a whole number from {limits.start} to {limits[-1]}"
        return (number if number is not None and number in limits else None), allowed
    sample = param.default or next(iter(param.by_players.values()), "")
    if sample.lower() in names.BOOLEANS:
        return names.BOOLEANS.get(text.lower()), "true or false"
    allowed = "a whole number in digits"
    if re.fullmatch(r"-?\d*\.\d+", text):
        allowed += " (for halves, count every score double)"
    elif names.number(sample) is None:
        allowed += ", true or false, or one of its `options`"
    return (number if number is not None and abs(number) <= LARGEST else None), allowed
