"""Chooses which events the log tells."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from interpreter.decode.events import Event, Mention, read_events
from interpreter.decode.moves import JOIN
from ruleset.show.templates import capital, with_full_stop
from ruleset.show.words import Words

ASIDES = ("say", "reveal", "eliminated")
TOLD_OF_ITEMS = ("created", "destroyed")


class Line(NamedTuple):
    """One line of the log.

    An `aside` follows from the move above it, and a `remark` stands alone. Only the browser's log
    has a `change`, which tells new scores and vars, and a player's `note`.
    """

    kind: Literal["phase", "move", "aside", "remark", "change", "note"]
    text: str
    player: int | None = None


def events_of(words: Words, step: Sequence[int], seat: int | None) -> list[Event]:
    """Returns a move's events as a seat saw them.

    A run of equal reveals, creations or destructions is joined into one. An ability that begins by
    showing its own item is left out, since that line already names the item.
    """
    events: list[Event] = []
    for event, group in groupby(read_events(words.program, step, seat, words)):
        alike = list(group)
        verb, subject = _mentioned(event)
        if verb == "shown" and events and _mentioned(events[-1]) == ("acted", subject):
            events.pop()
        if (event.kind == "reveal" or verb in TOLD_OF_ITEMS) and alike[1:]:
            text = words.say("{line} ({count} of them).", line=event.text, count=len(alike))
            alike = [Event("reveal" if event.kind == "reveal" else "say", text)]
        events += alike
    return events


def _mentioned(event: Event) -> tuple[str, str]:
    """Returns what happened and to what, if the event is about one item or cell."""
    text = event.text
    return (text.verb, text.subject) if isinstance(text, Mention) else ("", "")


class Narrator:
    """Turns events into lines. With `sealed`, it also says when a player has chosen in secret."""

    def __init__(self, words: Words, sealed: bool = False) -> None:
        self.words, self.sealed = words, sealed
        self._after_move = False
        # A match copies its narrator at each move, so these are never changed in place.
        self._picked: frozenset[str] = frozenset()  # the words of the last move
        self._played = ""  # the last item that a move picked and then moved
        self._acted: frozenset[str] = frozenset()  # whose abilities have run since the last move

    def _is_news(self, event: Event) -> bool:
        """Follows the items, and says whether this event about one is worth a line.

        An ability gets one line for each move, and none if its card has just been played, since
        players expect that card to act.
        """
        verb, subject = _mentioned(event)
        if event.kind in ("phase", "turn"):
            self._played, self._picked, self._acted = "", frozenset(), frozenset()
        elif event.kind == "move":
            picks = (event.move or "").replace(JOIN, " ").split()[1:]
            self._picked = frozenset(pick.partition("@")[0] for pick in picks)
            if self._played in self._picked | self._acted:
                self._played = ""
            self._acted = frozenset()
        elif verb == "moved" and subject in self._picked and not self._acted:
            self._played, self._picked = subject, frozenset()
        elif verb == "acted":
            is_new = subject != self._played and subject not in self._acted
            self._acted |= {subject}
            return is_new
        return verb in TOLD_OF_ITEMS

    def line(self, event: Event) -> Line | None:
        is_news = self._is_news(event)
        if event.kind in ("phase", "turn"):
            self._after_move = False
        if event.kind == "phase":
            return Line("phase", capital(self.words.spoken(event.text)))
        if event.kind == "move" and event.move != "skip" or event.kind == "sealed" and self.sealed:
            self._after_move = True
            return Line("move", with_full_stop(event.text), event.player)
        if event.kind in ASIDES or is_news:
            return Line("aside" if self._after_move else "remark", with_full_stop(str(event.text)))
        return None
