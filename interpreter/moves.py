"""Names the legal moves, which the engine lists as numbers."""

from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

from interpreter.program import Action, Program, Slots
from interpreter.views import pile, spell

REMEMBERED = 200_000


class Move(NamedTuple):
    """An action and its picks. `str(move)` is how it is written."""

    action: str
    picks: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((self.action, *self.picks))


class _Decoded(NamedTuple):
    move: Move  # with each item called by its id
    items: tuple[tuple[int, int], ...]  # (which pick, item)


class MoveNamer:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._offsets = [action.offset for action in program.actions]
        self._decoded: dict[int, _Decoded] = {}

    def names(self, slots: Slots, codes: list[int]) -> list[Move]:
        """Distinct names that say nothing which the deciding player cannot see."""
        entries = [self._decoded.get(code) or self._decode(code) for code in codes]
        moves = [entry.move for entry in entries]
        items = {item for entry in entries for _, item in entry.items}
        if not items:
            return moves
        seat, known = self.program.read(slots, "player"), self.program.base("known")
        unseen = {item for item in items if not slots[known + item] >> seat & 1}
        if unseen:
            moves = [self._rename(slots, entry, unseen, 0) for entry in entries]
        for detail in (1, 2):
            if len(set(moves)) == len(moves):
                break
            uses = Counter(moves)
            moves = [
                self._rename(slots, entry, unseen, detail) if uses[move] > 1 else move
                for move, entry in zip(moves, entries, strict=True)
            ]
        return moves

    def action_of(self, code: int) -> int:
        return bisect_right(self._offsets, code) - 1

    def _decode(self, code: int) -> _Decoded:
        action = self.program.actions[self.action_of(code)]
        pairs = list(zip(action.picks, _digits(action, code), strict=True))
        move = Move(action.name, tuple(spell(self.program, p.sort, value) for p, value in pairs))
        items = tuple((n, value) for n, (pick, value) in enumerate(pairs) if pick.sort == "item")
        if len(self._decoded) >= REMEMBERED:
            self._decoded.clear()
        decoded = self._decoded[code] = _Decoded(move, items)
        return decoded

    def _rename(self, slots: Slots, entry: _Decoded, unseen: set[int], detail: int) -> Move:
        """An unseen item is `zone#2`. A seen one is `id`, `id@zone` or `id@zone#2`, by `detail`."""
        picks = list(entry.move.picks)
        for index, item in entry.items:
            zone = self.program.read(slots, "zone", item)
            name = self.program.zones[zone].name
            place = f"{name}#{pile(self.program, slots, zone).index(item) + 1}"
            if item in unseen:
                picks[index] = place
            elif detail:
                picks[index] += f"@{name if detail == 1 else place}"
        return Move(entry.move.action, tuple(picks))


def _digits(action: Action, code: int) -> list[int]:
    values = []
    code -= action.offset
    for pick in reversed(action.picks):
        code, digit = divmod(code, pick.size)
        values.append(pick.low + digit)
    return values[::-1]
