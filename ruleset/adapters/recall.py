"""Builds information states: all that one seat has done and seen in a game."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from interpreter.decode.events import read_events
from interpreter.decode.moves import Move
from interpreter.decode.views import Viewer
from interpreter.ir.program import Position, Program, Slots


def facts(program: Program, slots: Slots, seat: int | None) -> dict[str, str]:
    """Returns a seat's view as flat names and values. Empty zones are left out."""
    view = Viewer(program, slots, seat).view()
    zones, details, values = view.pop("zones"), view.pop("details"), view.pop("vars")
    clues = view.pop("clues", {})
    found = {name: str(value) for name, value in view.items()}
    found |= {f"clues to {zone}": str(each) for zone, each in clues.items()}
    found |= {f"var {name}": str(value) for name, value in values.items()}
    for zone, items in zones.items():
        more = details.get(zone) or [None] * len(items)
        words = [f"{item or '?'}{detail or ''}" for item, detail in zip(items, more, strict=True)]
        found |= {f"in {zone}": " ".join(words)} if words else {}
    return found


def describe(program: Program, slots: Slots, seat: int | None) -> str:
    return "\n".join(f"{name}: {value}" for name, value in facts(program, slots, seat).items())


class History:
    """A position, linked to those before it. It is immutable, so a game tree can share it."""

    def __init__(
        self, before: "History | None", move: Move | None, position: Position, moves: Sequence[Move]
    ) -> None:
        self.before = before
        self.move = move
        self.position = position
        self.moves = moves
        self.observations: dict[int, str] = {}  # a cache of `news`, by seat

    def __deepcopy__(self, memo: dict[int, Any]) -> "History":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle would recurse down the chain, which can be as long as a game.
        return _chain, ([(m.move, m.position, m.moves, m.observations) for m in self.past()],)

    def past(self) -> list["History"]:
        histories = [self]
        while histories[-1].before:
            histories.append(histories[-1].before)
        return histories[::-1]

    def recall(self, program: Program, seat: int) -> str:
        """Returns all that the seat has done and seen."""
        past = self.past()
        for history in past:
            if seat not in history.observations:
                history.observations[seat] = "\n".join(history.news(program, seat))
        return "\n".join(history.observations[seat] for history in past)

    def news(self, program: Program, seat: int) -> Iterator[str]:
        """Yields what the seat learnt between the last position and this one."""
        slots, _, events = self.position
        before = self.before and self.before.position.slots
        if before and program.read(before, "player") == seat:
            yield f"I play {self.move}"
        for event in read_events(program, events, seat):
            omits_move = event.move and event.move not in event.text
            yield f"{event.text} ({event.move})" if omits_move else event.text
        # The log leaves out vars, and the order of a pile that is shuffled in sight.
        old, new = facts(program, before, seat) if before else {}, facts(program, slots, seat)
        changed = (name for name in {**new, **old} if old.get(name) != new.get(name))
        yield "; ".join(f"{name}: {new.get(name, 'nothing')}" for name in changed)
        if program.read(slots, "player") == seat:
            offer = f"{program.read(slots, 'node')} {sorted(self.moves)}".encode()
            digest = hashlib.blake2b(offer, digest_size=6).hexdigest()
            yield f"I have {len(self.moves)} moves ({digest})"


def _chain(links: list[tuple[Move | None, Position, Sequence[Move], dict[int, str]]]) -> History:
    history = None
    for move, position, moves, observations in links:
        history = History(history, move, position, moves)
        history.observations = observations
    assert history
    return history
