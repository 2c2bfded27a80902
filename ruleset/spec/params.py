"""Settles the number of players and the value of each param."""

from collections.abc import Mapping

from interpreter.ir import LARGEST
from ruleset.diagnostics import listing, suggestion
from ruleset.spec import model, names
from ruleset.spec.text import Text

MAX_PLAYERS = 16

Value = int | bool | str


def player_counts(spec: model.Spec) -> range:
    counts = _range(spec.players)
    if counts.start < 1 or counts[-1] > MAX_PLAYERS:
        raise spec.players.error("limit", f"a game has from 1 to {MAX_PLAYERS} players")
    return counts


def settle_players(spec: model.Spec, players: int | None) -> int:
    counts = player_counts(spec)
    if players is None:
        return counts.start
    if type(players) is not int or players not in counts:
        message = f"{spec.name} is for {spec.players} players, not {players!r}"
        raise spec.players.error("bad-option", message)
    return players


def settle(spec: model.Spec, players: int, given: Mapping[str, object]) -> dict[str, Value]:
    """`given` holds Python values, or the text of `--set`."""
    declared = {names.fold(name): name for name in spec.params}
    values = {str(n): _default(spec, n, param, players) for n, param in spec.params.items()}
    for key, value in given.items():
        name = declared.get(names.fold(str(key)))
        if name is None:
            hint = suggestion(str(key), spec.params, "its params are")
            place = next(iter(spec.params), spec.name)
            raise place.error("bad-option", f"{spec.name} has no param `{key}` to set{hint}")
        converted, allowed = _convert(spec.params[name], str(value).strip())
        if converted is None:
            message = f"`{name}` cannot be set to {names.quote(str(value))}: it must be {allowed}"
            raise name.error("bad-option", message)
        values[name] = converted
    return values


def _range(text: Text) -> range:
    first, dots, last = text.partition("..")
    low, high = names.number(first.strip()), names.number((last if dots else first).strip())
    if low is None or high is None or not -LARGEST <= low <= high <= LARGEST:
        message = f"a number, or a range from low to high such as `2..4`, is due here, not `{text}`"
        raise text.error("shape", message)
    return range(low, high + 1)


def _default(spec: model.Spec, name: Text, param: model.Param, players: int) -> Value:
    if param.range is not None and param.options:
        raise param.range.error("bad-param", "a param has a `range` or `options`, not both")
    for option in param.options:
        if names.number(param.options[0]) is None:
            if fault := names.name_fault(option):
                raise option.error("bad-param", fault)
        elif names.number(option) is None:
            raise option.error("bad-param", "options are all numbers or all names")
    counts = player_counts(spec)
    texts = dict.fromkeys(counts, param.default)
    for key, value in param.by_players.items():
        covered = _range(key)
        texts.update({count: value for count in counts if count in covered})
    values = {}
    for count, text in texts.items():
        if text is None:
            message = f"`{name}` needs a `default`, or a value in `by_players` for {count} players"
            raise name.error("bad-param", message)
        converted, allowed = _convert(param, text)
        if converted is None:
            raise text.error("bad-param", f"`{name}` must be {allowed}, not {names.quote(text)}")
        values[count] = converted
    return values[players]


def _convert(param: model.Param, text: str) -> tuple[Value | None, str]:
    """The value, or None, and what the param allows."""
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
    if names.number(sample) is None:
        allowed += ", true or false, or one of its `options`"
    return (number if number is not None and abs(number) <= LARGEST else None), allowed
