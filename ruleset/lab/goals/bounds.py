"""Evaluates a goal's condition by interval arithmetic, as true, false or not yet known."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from ruleset.diagnostics import Diagnostic, SpecError, did_you_mean, suggest, unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.lab.measure.tally import Key
from ruleset.language.syntax.parser import Syntax
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span


class Bounds(NamedTuple):
    """A number and its interval. `value` is as measured, and is NaN if no game had the figure."""

    low: float
    value: float
    high: float
    share: bool = False

    def __neg__(self) -> "Bounds":
        return Bounds(-self.high, -self.value, -self.low, self.share)


class Truth(NamedTuple):
    """A condition's result. `holds` is None if the intervals allow both answers.

    `room` is the margin by which the measured values meet the condition, and is negative if they do
    not. A sweep ranks its cells by it. `slack` is the same for the worst ends of the intervals, so
    it is above 0 only if the condition is shown to hold. `best_case` is that for their best ends.
    """

    holds: bool | None
    room: float  # from -1 to 1, as are the next two
    slack: float = 0
    best_case: float = 0

    def __invert__(self) -> "Truth":
        holds = None if self.holds is None else not self.holds
        return Truth(holds, -self.room, -self.best_case, -self.slack)


def exactly(value: float, share: bool = False) -> Bounds:
    return Bounds(value, value, value, share)


def combined(a: Bounds, sign: str, b: Bounds) -> Bounds:
    """Applies `+`, `-`, `*` or `/` to two intervals."""
    if sign in "+-":
        b = b if sign == "+" else -b
        return Bounds(a.low + b.low, a.value + b.value, a.high + b.high, a.share or b.share)
    if sign == "/":
        value = 1 / b.value if b.value else math.nan
        ends = (-math.inf, math.inf) if b.low <= 0 <= b.high else (1 / b.high, 1 / b.low)
        b = Bounds(ends[0], value, ends[1], b.share)
    corners = [x * y if x and y else 0 for x in (a.low, a.high) for y in (b.low, b.high)]
    return Bounds(min(corners), a.value * b.value, max(corners), a.share != b.share)


def _monotonic(function: Callable[[list[float]], float]) -> Callable[[list[Bounds]], Bounds]:
    """Extends a function to intervals. It must never fall when an argument rises."""

    def apply(args: list[Bounds]) -> Bounds:
        measured = [arg.value for arg in args if not math.isnan(arg.value)]
        low, high = function([arg.low for arg in args]), function([arg.high for arg in args])
        return Bounds(low, function(measured) if measured else math.nan, high, args[0].share)

    return apply


def _absolute(args: list[Bounds]) -> Bounds:
    ((low, value, high, share),) = args
    return Bounds(max(low, -high, 0), abs(value), max(-low, high), share)


FUNCTIONS: dict[str, Callable[[list[Bounds]], Bounds]] = {
    "max": _monotonic(max),
    "min": _monotonic(min),
    "sum": _monotonic(sum),
    "mean": _monotonic(lambda numbers: sum(numbers) / len(numbers)),
    "abs": _absolute,
    "count": lambda args: exactly(len(args)),
}


class Evaluator:
    """Evaluates a goal's syntax. Raises `SpecError` for a mistake.

    `names` is a tree of dicts and lists, whose leaves are figures' keys or plain numbers. `figure`
    gives the bounds for a key.

    It also takes notes for the report. `used` has the keys that were read. `measured` has each side
    of a comparison that read a figure, by its text, and `limits` has the plain numbers that the
    side was compared with.
    """

    def __init__(self, names: Mapping[str, Any], figure: Callable[[Key], Bounds]) -> None:
        self.names, self.figure = names, figure
        self.used: dict[Key, None] = {}
        self.measured: dict[str, Bounds] = {}
        self.limits: dict[str, list[float]] = {}
        self.warnings: list[Diagnostic] = []
        self._reads = 0

    def truth(self, syntax: Syntax) -> Truth:
        parts = syntax.parts
        match syntax.kind:
            case "group":
                return self.truth(parts[0])
            case "negated":
                return ~self.truth(parts[0])
            case "both":
                return _all([self.truth(part) for part in parts])
            case "either":
                return ~_all([~self.truth(part) for part in parts])
            case "comparison":
                sides = [self._side(part) for part in parts[::2]]
                for one, other in pairwise(zip(parts[::2], sides, strict=True)):
                    self._note_limit(*one, *other)
                    self._note_limit(*other, *one)
                return _all(list(map(_compared, sides, parts[1::2], sides[1:])))
        self.number(syntax)
        raise syntax.span.error(Code.TYPE, f"compare this, as in `{syntax.span.words} < 0.1`")

    def number(self, syntax: Syntax) -> Bounds:
        parts = syntax.parts
        match syntax.kind:
            case "NUMBER":
                percent = syntax.word.endswith("%")
                value = float(syntax.word.removesuffix("%")) / (100 if percent else 1)
                if not math.isfinite(value):
                    raise syntax.span.error(Code.OVERFLOW, "this number is too large")
                return exactly(value, percent)
            case "group":
                return self.number(parts[0])
            case "minus":
                return -self.number(parts[0])
            case "arithmetic":
                result = combined(self.number(parts[0]), parts[1].word, self.number(parts[2]))
                return result._replace(low=max(0, result.low)) if _is_spread(syntax) else result
            case "call":
                return self._call(syntax)
            case "NAME" | "part":
                if isinstance(found := self._find(syntax), dict | list):
                    words = syntax.span.words
                    one = "[0]" if isinstance(found, list) else f".{next(iter(found))}"
                    message = f"this is several figures; write `max({words})` or `{words}{one}`"
                    raise syntax.span.error(Code.TYPE, message)
                return next(self._leaves(found))
        raise syntax.span.error(Code.TYPE, "a number is due here, not a condition")

    def _side(self, syntax: Syntax) -> Bounds:
        reads, bounds = self._reads, self.number(syntax)
        if self._reads > reads:
            self.measured[syntax.span.words] = bounds
        return bounds

    def _note_limit(self, figure: Syntax, bounds: Bounds, number: Syntax, limit: Bounds) -> None:
        if figure.span.words in self.measured and number.span.words not in self.measured:
            self.limits.setdefault(figure.span.words, []).append(limit.value)
            if number.kind == "NUMBER" and bounds.share and limit.value >= max(2, 2 * bounds.high):
                found = number.span.warning(Code.GOAL, "a share is 1 at most")
                if not limit.share:
                    self.warnings.append(did_you_mean(found, number.span.words, f"{number.word}%"))

    def _call(self, syntax: Syntax) -> Bounds:
        name, *given = syntax.parts
        if name.word not in FUNCTIONS:
            message = f"there is no function `{name.word}`"
            raise unknown_name(name.span, message, FUNCTIONS, "a goal has")
        args = [bounds for one in given for bounds in self._several(one)]
        if name.word == "abs" and len(args) > 1:
            raise syntax.span.error(Code.CALL, "`abs` takes one number")
        return FUNCTIONS[name.word](args)

    def _several(self, syntax: Syntax) -> list[Bounds]:
        """Returns the figures of a group, for a function such as `max`.

        It leaves out a figure that no game had, such as that of a card that is never dealt. No
        number of games could bound it, so the goal would always be unclear.
        """
        if syntax.kind not in ("NAME", "part"):
            return [self.number(syntax)]
        group = list(self._leaves(self._find(syntax)))
        return [one for one in group if not math.isnan(one.value)] or group

    def _find(self, syntax: Syntax) -> Any:
        if syntax.kind not in ("NAME", "part"):
            raise syntax.span.error(Code.TYPE, "this has no parts")
        holder: Any = self.names
        name, where = syntax, "a figure, a metric or a param of this game"
        if syntax.kind == "part":
            whole, name = syntax.parts
            holder, where = self._find(whole), f"in `{whole.span.words}`"
        if isinstance(holder, list):
            choices = {key: one for n, one in enumerate(holder) for key in (str(n), f"P{n + 1}")}
        elif isinstance(holder, dict):
            choices = {fold(key): one for key, one in holder.items()}
        else:
            raise syntax.parts[0].span.error(Code.TYPE, "this is one number, and has no parts")
        word = name.word[1:-1] if name.kind == "STRING" else name.word
        if word not in choices:
            message, span = f"`{word}` is not {where}", name.span
            if isinstance(holder, list):
                hint = f", which has P1 to P{len(holder)}; for more, give the goal `players`"
                raise span.error(Code.UNKNOWN_NAME, message + hint)
            inner = Span(span.text, span.start + 1, span.end - 1) if name.kind == "STRING" else span
            found = span.diagnostic(Code.UNKNOWN_NAME, message)
            raise SpecError([suggest(found, inner, choices, "write one of")])
        return choices[word]

    def _leaves(self, found: Any) -> Iterator[Bounds]:
        if isinstance(found, dict | list):
            for part in found.values() if isinstance(found, dict) else found:
                yield from self._leaves(part)
        elif isinstance(found, tuple):
            self.used[found], self._reads = None, self._reads + 1
            yield self.figure(found)
        else:
            yield exactly(found)


def _is_spread(syntax: Syntax) -> bool:
    """Whether this is `max(x) - min(x)`, which cannot be below 0 whatever the intervals."""
    most, sign, least = ("".join(part.word.split()) for part in syntax.parts)
    return (
        sign == "-"
        and syntax.parts[0].kind == "call"
        and most.startswith("max(")
        and least == "min" + most.removeprefix("max")
    )


def _all(truths: list[Truth]) -> Truth:
    verdicts = {truth.holds for truth in truths}
    holds = False if False in verdicts else None if None in verdicts else True
    return Truth(holds, *map(min, zip(*(truth[1:] for truth in truths), strict=True)))


def _compared(a: Bounds, sign: Syntax, b: Bounds) -> Truth:
    if sign.word in ("==", "!="):
        message = "games can only show that a figure is near a value; use `<` or `>`"
        raise sign.span.error(Code.TYPE, message)
    less, more = (a, b) if "<" in sign.word else (b, a)
    test = operator.le if "=" in sign.word else operator.lt
    holds = True if test(less.high, more.low) else None if test(less.low, more.high) else False
    ends = (less.value, more.value), (less.high, more.low), (less.low, more.high)
    return Truth(holds, *(_room(*pair) for pair in ends))


def _room(less: float, more: float) -> float:
    room = (more - less) / (abs(more) + abs(less) or 1)
    return (more > less) - (more < less) if math.isnan(room) else room
