"""Prints a game's log as sentences, and its result as a table."""

import re
from array import array
from collections import Counter
from collections.abc import Container, Mapping
from functools import cached_property
from typing import Any

from rich.console import Console
from rich.text import Text

from interpreter.decode.events import records
from interpreter.decode.views import Viewer
from interpreter.ir.program import Slots
from interpreter.runtime.memory import Signal
from ruleset.api import State
from ruleset.diagnostics import LISTED, PlayError
from ruleset.show.narration import Line, Narrator, events_of
from ruleset.show.result import standings, verdict
from ruleset.show.stats import Stats
from ruleset.show.words import Words
from ruleset.terminal.boards import render_boards
from ruleset.terminal.contents import render_piles, with_stats
from ruleset.terminal.screen import console, print_table, seat_style, text


def sentence(words: Words, content: str, style: str = "") -> Text:
    """Returns the text with each seat's name in that seat's colour."""
    line = text(content, style)
    for seat in range(words.program.players):
        for found in re.finditer(rf"\b{re.escape(words.seat(seat))}\b", line.plain):
            line.stylize(seat_style(seat), *found.span())
    return line


def heading(title: str) -> list[Text]:
    return [Text(), text(f"== {title} ==", "bold")]


def render_line(words: Words, line: Line) -> list[Text]:
    if line.kind == "phase":
        return heading(line.text)
    said = sentence(words, line.text, "" if line.kind == "move" else "italic")
    return [Text.assemble("  " if line.kind == "aside" else "", said)]


def print_lines(screen: Console, lines: list[Text]) -> None:
    # On a terminal, the spaces that end a board's row may be coloured.
    for line in () if screen.is_terminal else lines:
        line.rstrip()
    # One call for many lines, since Rich spends more on a call than on a line.
    screen.print(Text("\n").join(lines), soft_wrap=True)


def head_count(words: Words) -> str:
    players = words.program.players
    return words.say("1 player") if players == 1 else words.say("{count} players", count=players)


class Story:
    """Prints a game that has been played, with nothing hidden."""

    def __init__(self, state: State, words: Words, screen: Console | None = None) -> None:
        self.state, self.words = state, words
        self.screen = screen or console()
        self.lines: list[Text] = []
        self.last_boards: list[Text] = []  # the boards, as they were last shown

    @cached_property
    def stats(self) -> Stats:
        return Stats(self.words)

    def flush(self) -> None:
        print_lines(self.screen, self.lines)
        self.lines = []

    def tell(self, changed: Mapping[str, object]) -> None:
        """Prints all that has happened. `changed` has the params that were set."""
        state, words, narrator = self.state, self.words, Narrator(self.words)
        facts = [head_count(words), words.say("seed {seed}", seed=str(state.seed))]
        facts += (f"{words.name(name)}={words.name(str(value))}" for name, value in changed.items())
        self.lines += [text(words.line(state.game.name), "bold"), text(words.listing(facts))]
        for step in state.events_by_move():
            # Stats are worked out from the state, which each view's record has.
            all_records = records(words.program, iter(step))
            states = (r.words for r in all_records if r.signal == Signal.PHASE_END and r.words)
            for event in events_of(words, step, None):
                if line := narrator.line(event):
                    self.lines += render_line(words, line)
                elif event.view:
                    self.add_view(event.view, array("i", next(states)))
        self.flush()

    def tell_replay(self, set_params: Container[str], problem: Exception | None) -> None:
        """Tells a replayed game, and then its result or the position at which it stopped."""
        state = self.state
        self.tell({name: value for name, value in state.game.params.items() if name in set_params})
        if state.player is None:
            self.result()
        else:
            unplayed = problem.moves[len(state.history) :] if isinstance(problem, PlayError) else []
            self.position(unplayed[0] if unplayed else None)

    def add_view(self, view: dict[str, Any], slots: Slots) -> None:
        """Adds a view's piles, and its boards if they have changed since they were last shown."""
        words = self.words
        view = with_stats(view, self.stats, Viewer(words.program, slots, None))
        boards = [*render_boards(words, view)]
        self.lines += boards if boards != self.last_boards else []
        self.last_boards = [line.copy() for line in boards]
        if piles := list(render_piles(words, view)):
            self.lines += [Text(), *piles]

    def position(self, move: str | None) -> None:
        """Prints where an unfinished game stands, and the move that fails there, if one does."""
        words, view = self.words, self.state.snapshot()
        self.lines += heading(words.say("Position"))
        self.last_boards = []
        self.add_view(view, self.state.slots)
        for zone in words.program.zones:
            if (items := view["zones"][zone.name]) and not (zone.board or zone.is_outside):
                counts = [
                    words.card(id) + (f" x{n}" if n > 1 else "") for id, n in Counter(items).items()
                ]
                shown = words.listing(counts, LISTED)
                self.lines.append(text(f"  {words.name(zone.name)}: {shown}"))
        who = words.seat(self.state.player or 0)
        next_up = words.say("{who} is to move.", who=who)
        if move is not None:
            named = words.move(move) if words.card_names and move.strip() else move
            next_up = words.say("{who} is to play `{move}`, which fails.", who=who, move=named)
        self.lines += [Text(), sentence(words, next_up), Text()]
        self.flush()

    def result(self) -> None:
        state, words = self.state, self.words
        columns = standings(words, state)
        rows = [
            [
                text(words.seat(seat), seat_style(seat)),
                *(text(column.values[seat]) for column in columns),
                text(words.say("winner") if seat in state.winners else "", "bold"),
            ]
            for seat in range(state.game.players)
        ]
        self.lines += heading(words.say("Result"))
        self.flush()
        heads = [words.say("Player"), *(column.heading for column in columns), ""]
        print_table(self.screen, heads, rows, range(1, len(heads) - 1))
        *how, who = verdict(words, state)
        self.lines += [Text(), *(sentence(words, one) for one in how), sentence(words, who, "bold")]
        self.flush()
