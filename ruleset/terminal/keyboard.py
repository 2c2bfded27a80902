"""Reads lines from a person, with completion, or from a pipe."""

import io
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from rich.console import Console

from ruleset.diagnostics import printable
from ruleset.spec.text.names import fold
from ruleset.terminal.screen import text

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

LONGEST_LINE = 4096
CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it


def completions(typed: str, lines: Iterable[str]) -> list[str]:
    """Returns the words that can complete the last word typed, on the way to one of `lines`."""
    *done, last = fold(typed).lstrip().split(" ")
    done = list(filter(None, done))
    found = (
        words[len(done)]
        for words in map(str.split, lines)
        if len(words) > len(done) and list(map(fold, words[: len(done)])) == done
    )
    return [word for word in dict.fromkeys(found) if fold(word).startswith(last)]


class Keyboard:
    def __init__(self, screen: Console) -> None:
        self.screen = screen
        self.is_person = sys.stdin is not None and sys.stdin.isatty()
        self._sessions: dict[int, PromptSession[str]] = {}
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding=None if self.is_person else "utf-8", errors="replace")

    def read(self, prompt: str, seat: int, lines: Mapping[str, str]) -> str | None:
        """Reads one line, or returns None at the end of the input.

        `lines` has what can be completed, each with a remark to show beside it.
        """
        if self.is_person and self.screen.file.isatty() and not self.screen.is_dumb_terminal:
            try:
                return self._with_completion(printable(prompt), seat, lines)
            except EOFError:
                return None
        self.screen.print(text(prompt), end="")
        line = rest = sys.stdin.readline(LONGEST_LINE) if sys.stdin else ""
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(LONGEST_LINE)
        typed = line.strip().removeprefix("\ufeff")
        if not (self.is_person and line):
            self.screen.print(text(typed), soft_wrap=True)
        return typed if line else None

    def _with_completion(self, prompt: str, seat: int, lines: Mapping[str, str]) -> str:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import Completer, Completion
        from prompt_toolkit.document import Document
        from prompt_toolkit.output import create_output

        class LineCompleter(Completer):
            def get_completions(self, document: Document, _: object) -> Iterable[Completion]:
                typed = document.text_before_cursor
                for word in completions(typed, lines):
                    remark = printable(lines.get(word, "")) if " " not in typed.lstrip() else ""
                    back = -len(typed.rpartition(" ")[2])
                    yield Completion(printable(word), back, display_meta=remark)

        # Each seat has its own history, or the up arrow would show another's secret move.
        if seat not in self._sessions:
            self._sessions[seat] = PromptSession(output=create_output(self.screen.file))  # type: ignore[arg-type]
        session = self._sessions[seat]
        return session.prompt(prompt, completer=LineCompleter(), handle_sigint=False).strip()

    def hand_over(self, words: str) -> str | None:
        """Clears the screen for the next person, and returns what they type.

        It returns None at the end of the input, and "" at once if the input is a pipe.
        """
        if not self.is_person:
            return ""
        self.screen.file.write(CLEAR if self.screen.file.isatty() else "\n")
        self.screen.print(text(words, "bold"))
        line = sys.stdin.readline(LONGEST_LINE)
        return line.strip() if line else None
