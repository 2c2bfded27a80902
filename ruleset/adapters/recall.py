"""A game's past as each seat lived it, which is what an information state is."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

from interpreter.decode.events import read_events
from interpreter.decode.moves import Move
from interpreter.decode.views import Viewer
from interpreter.ir.program import Position, Program, Slots


def facts(program: Program, slots: Slots, seat: int | None) -> dict[str, str]:
    """A view, flattened. Empty zones are left out."""
    view = Viewer(program, slots, seat).view()
    zones, details, values = view.pop("zones"), view.pop("details"), view.pop("vars")
    found = {name: str(value) for name, value in view.items()}
    found |= {f"var {name}": str(value) for name, value in values.items()}
    for zone, items in zones.items():
        more = details.get(zone) or [None] * len(items)
        words = [f"{item or '?'}{detail or ''}" for item, detail in zip(items, more, strict=True)]
        found |= {f"in {zone}": " ".join(words)} if words else {}
    return found


def describe(program: Program, slots: Slots, seat: int | None) -> str:
    return "\n".join(f"{name}: {value}" for name, value in facts(program, slots, seat).items())


class Moment:
    """A position, and the way to it. Those of a game tree share their past, so none is changed."""

    def __init__(
        self, before: "Moment | None", move: Move | None, position: Position, moves: Sequence[Move]
    ) -> None:
        self.before = before
        self.move = move
        self.position = position
        self.moves = moves
        self.told: dict[int, str] = {}  # what each seat learnt on arriving, once it is asked for

    def __deepcopy__(self, memo: dict[int, Any]) -> "Moment":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle would recurse down the chain, which can be as long as a game.
        return _chain, ([(m.move, m.position, m.moves, m.told) for m in self.past()],)

    def past(self) -> list["Moment"]:
        moments = [self]
        while moments[-1].before:
            moments.append(moments[-1].before)
        return moments[::-1]

    def recall(self, program: Program, seat: int) -> str:
        """All that the seat has done and seen."""
        past = self.past()
        for moment in past:
            if seat not in moment.told:
                moment.told[seat] = "\n".join(moment.news(program, seat))
        return "\n".join(moment.told[seat] for moment in past)

    def news(self, program: Program, seat: int) -> Iterator[str]:
        slots, _, events = self.position
        before = self.before and self.before.position.slots
        if before and program.read(before, "player") == seat:
            yield f"I play {self.move}"
        for event in read_events(program, events, seat):
            yield event.text + f" ({event.move})" * bool(
                event.move and event.move not in event.text
            )
        # The log leaves out vars, and the order of a pile that is shuffled in sight.
        old, new = facts(program, before, seat) if before else {}, facts(program, slots, seat)
        changed = (name for name in {**new, **old} if old.get(name) != new.get(name))
        yield "; ".join(f"{name}: {new.get(name, 'nothing')}" for name in changed)
        if program.read(slots, "player") == seat:
            offer = f"{program.read(slots, 'node')} {sorted(self.moves)}".encode()
            digest = hashlib.blake2b(offer, digest_size=6).hexdigest()
            yield f"I have {len(self.moves)} moves ({digest})"


def _chain(links: list[tuple[Move | None, Position, Sequence[Move], dict[int, str]]]) -> Moment:
    moment = None
    for move, position, moves, told in links:
        moment = Moment(moment, move, position, moves)
        moment.told = told
    assert moment
    return moment
