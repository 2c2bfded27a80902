"""The places and conditions at which `continue` stops."""

import re
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from interpreter.ir.program import Slots
from ruleset.debug.explaining import short_name
from ruleset.debug.recording import Line, line_of
from ruleset.debug.timeline import Place, Timeline
from ruleset.diagnostics import RulesetError, listing

AT_LINE = re.compile(r"(?:(.+):)?(\d{1,9})")


class CommandError(RulesetError):
    """A command cannot be carried out as it was typed."""


class Breakpoint(NamedTuple):
    """A breakpoint has either a `line` or a `condition`."""

    words: str
    line: Line | None = None
    condition: Callable[[Slots], bool] | None = None


class Breakpoints:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.traced = timeline, timeline.traced
        self.by_number: dict[int, Breakpoint] = {}
        self._numbers = count(1)

    def add(self, target: str) -> None:
        word, _, code = target.partition(" ")
        if word in ("if", "when"):
            made = Breakpoint(f"if {code}", condition=self.traced.condition(code))
        elif found := AT_LINE.fullmatch(target):
            line = self._line(found[1], int(found[2]))
            made = Breakpoint(f"{short_name(line[0])}:{line[1]}", line)
        else:
            raise CommandError("write `break LINE`, `break FILE:LINE` or `break if CONDITION`")
        self.by_number[next(self._numbers)] = made
        self._update()

    def delete(self, number: int | None) -> None:
        if number is None:
            self.by_number.clear()
        elif not self.by_number.pop(number, None):
            raise CommandError(f"there is no breakpoint {number}")
        self._update()

    def _update(self) -> None:
        self.timeline.also_record(frozenset(b.line for b in self.by_number.values() if b.line))

    def _line(self, file: str | None, number: int) -> Line:
        names = [source.name for source in self.traced.document.sources]
        wanted = [name for name in names if file is None or short_name(file) == short_name(name)]
        if not wanted:
            raise CommandError(f"the spec's files are {listing(map(short_name, names))}")
        name = file if file in wanted else wanted[0]
        places = {line_of(point.span) for point in self.traced.points if point.begins_a_line}
        lines = sorted(line for own, line in places if own == name)
        if number not in lines:
            near = sorted(sorted(lines, key=lambda line: abs(line - number))[:3])
            advice = f"the nearest that have one are {listing(near)}" if near else "no line has one"
            raise CommandError(
                f"no statement begins on line {number} of {short_name(name)}; {advice}"
            )
        return name, number

    def run(self, backwards: bool) -> int | None:
        """Goes to the next breakpoint and returns its number, or else goes to the end.

        A condition stops where it has just become true, in either direction.
        """
        timeline, last = self.timeline, self.timeline.place
        start, were_true = last, self._true_at(last)
        for place in timeline.earlier() if backwards else timeline.later():
            are_true, step = self._true_at(place), timeline.step_at(place)
            if backwards and last != start and were_true - are_true:
                timeline.place = last
                return min(were_true - are_true)
            hits = set() if backwards else are_true - were_true
            if step and step.point.begins_a_line:
                hits |= {number for number, one in self.by_number.items() if one.line == step.line}
            last, were_true = place, are_true
            if hits:
                timeline.place = place
                return min(hits)
        timeline.place = timeline.end_of(0) if backwards else last
        return None

    def _true_at(self, place: Place) -> set[int]:
        slots = self.timeline.slots_at(place)
        return {n for n, one in self.by_number.items() if one.condition and one.condition(slots)}
