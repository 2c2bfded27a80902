"""Gathers which rules fired, over many games and settings, and reports the rest."""

from collections.abc import Container, Iterator

from ruleset.compiler.core.probes import Mark, RuleKey
from ruleset.diagnostics import Diagnostic, counted
from ruleset.diagnostics.codes import Code
from ruleset.engine.probe import Probe

NEVER = {
    "statement": "this never ran",
    "action": "`{}` was never played",
    "phase": "`{}` never began",
    "until": "this never ended its phase",
    "ending": "`{}` never ended the game",
}


class Coverage:
    def __init__(self) -> None:
        self._marks: dict[RuleKey, Mark] = {}
        self.fired: set[RuleKey] = set()

    def add(self, game: Probe, fired: set[RuleKey]) -> None:
        self._marks = game.marks | self._marks
        self.fired |= fired

    def never_fired(self, games: int) -> list[Diagnostic]:
        return [
            self._note(key, Code.NEVER_FIRED, f"in {counted(games, 'random game')}")
            for key in self._missed()
        ]

    def untested(self, files: Container[str]) -> list[Diagnostic]:
        """Reports the unfired rules in `files`. A spec that is extended has tests of its own."""
        notes = (self._note(key, Code.UNTESTED, "in any test") for key in self._missed())
        return [note for note in notes if note.file in files]

    def _missed(self) -> Iterator[RuleKey]:
        """Yields the rules that play reached but never fired.

        It leaves out a rule that can only be reached through another unfired rule.
        """
        for key, mark in self._marks.items():
            if key not in self.fired and (None in mark.after or mark.after & self.fired):
                yield key

    def _note(self, key: RuleKey, code: str, when: str) -> Diagnostic:
        span, kind = self._marks[key][:2]
        message = f"{NEVER[kind].format(span.words)} {when}"
        return span.diagnostic(code, message)._replace(severity="note")
