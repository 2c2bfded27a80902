"""Tells a game in sentences, and gives its result."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from rich.text import Text

from ruleset.api import Event, State
from ruleset.cli.drawing import draw_board, draw_piles
from ruleset.cli.screen import console, print_table, seat_style, text
from ruleset.diagnostics import counted, listing

SEAT = re.compile(r"\bP(1[0-6]|[1-9])\b")


def sentence(words: str, style: str = "") -> Text:
    line = text(words, style)
    if words[-1:].isalnum() or words.endswith("]"):
        line.append(".")
    for found in SEAT.finditer(line.plain):
        line.stylize(seat_style(int(found[1]) - 1), *found.span())
    return line


def spoken(name: str) -> str:
    return name.replace("_", " ")


def seats(numbers: list[int]) -> str:
    *others, last = (f"P{seat + 1}" for seat in numbers)
    return f"{', '.join(others)} and {last}" if others else last


class Story:
    def __init__(self, state: State) -> None:
        self.state = state
        self.screen = console()
        self.after_move = False
        self.lines: list[Text] = []
        self.drawn: list[Text] = []  # the boards, as they were last shown

    def flush(self) -> None:
        # On a terminal, the spaces that end a board's row may be coloured.
        for line in () if self.screen.is_terminal else self.lines:
            line.rstrip()
        # One call for many lines, since Rich spends more on a call than on a line.
        self.screen.print(Text("\n").join(self.lines), soft_wrap=True)
        self.lines = []

    def tell(self, changed: Mapping[str, object]) -> None:
        """Tells all that has happened. `changed` is the params that were set."""
        game = self.state.game
        facts = [counted(game.players, "player"), f"seed {self.state.seed}"]
        facts += (f"{name}={value}" for name, value in changed.items())
        self.lines += [text(game.name, "bold"), text(", ".join(facts))]
        for event, alike in groupby(self.state.log()):
            events = list(alike)
            if event.kind == "reveal" and events[1:]:
                events = [event._replace(text=f"{event.text} ({len(events)} of them).")]
            for one in events:
                self.event(one)
        self.flush()

    def event(self, event: Event) -> None:
        if event.kind in ("phase", "turn"):
            self.after_move = False
        if event.kind == "phase":
            self.lines += [Text(), text(f"== {spoken(event.text).capitalize()} ==", "bold")]
        elif event.kind == "move" and event.move != "skip":
            self.lines.append(sentence(event.text))
            self.after_move = True
        elif event.kind in ("say", "reveal", "eliminated"):
            self.lines.append(Text.assemble("  " * self.after_move, sentence(event.text, "italic")))
        elif event.view:
            self.draw(event.view)

    def draw(self, view: dict[str, Any]) -> None:
        program = self.state.game.program
        boards = [line for b in program.boards for line in (Text(), *draw_board(program, b, view))]
        self.lines += boards if boards != self.drawn else []
        self.drawn = [line.copy() for line in boards]
        if piles := list(draw_piles(program, view)):
            self.lines += [Text(), *piles]

    def position(self, move: str | None) -> None:
        """Where a game that is not over stands, and the move that led to a fault."""
        self.lines += [Text(), text("== Position ==", "bold")]
        view = self.state.snapshot()
        self.drawn = []
        self.draw(view)
        for zone in self.state.game.program.zones:
            if (items := view["zones"][zone.name]) and not zone.board:
                counts = (f"{name} x{n}" if n > 1 else name for name, n in Counter(items).items())
                self.lines.append(text(f"  {zone.name}: {listing(counts)}"))
        next_up = "is to move" if move is None else f"is to play `{move}`, which fails"
        self.lines += [Text(), sentence(f"{seats([self.state.player or 0])} {next_up}"), Text()]
        self.flush()

    def result(self) -> None:
        state = self.state
        winners, ranks = state.winners, state.ranks
        tied, deciding = tie_break(state)
        shown = [key for key in list(ranks)[: deciding + 1] if ranks[key] != state.scores]
        # A key such as `-me.seat` orders the players well, but means nothing in a table.
        shown = [key for key in shown if min(ranks[key]) >= 0]
        rows = [
            [
                text(f"P{seat + 1}", seat_style(seat)),
                text(score),
                *(text(ranks[key][seat]) for key in shown),
                text("winner" * (seat in winners), "bold"),
            ]
            for seat, score in enumerate(state.scores)
        ]
        self.lines += [Text(), text("== Result ==", "bold")]
        self.flush()
        heads = [
            "Player",
            "Score",
            *(key if "(" in key else spoken(key).capitalize() for key in shown),
            "",
        ]
        print_table(self.screen, heads, rows, range(1, len(heads) - 1))
        self.lines += [
            Text(),
            sentence(f"Ended by {state.ended_by}, after {len(state.history)} moves"),
        ]
        if deciding:
            first, last = list(ranks)[0], list(ranks)[deciding]
            self.lines.append(sentence(f"{seats(tied)} tied on {first}; {last} broke the tie"))
        verdict = "wins" if len(winners) == 1 else "share the win"
        self.lines.append(
            sentence(f"{seats(winners)} {verdict}" if winners else "Nobody wins", "bold")
        )
        self.flush()


def tie_break(state: State) -> tuple[list[int], int]:
    """The seats that were level on the first key, and the index of the last key that parted any."""
    tied: list[int] = []
    level, deciding = list(range(state.game.players)), 0
    for index, values in enumerate(state.ranks.values()):
        best = max(values[seat] for seat in level)
        still = [seat for seat in level if values[seat] == best]
        deciding = index if still != level else deciding
        level, tied = still, tied or still
    return tied, deciding
