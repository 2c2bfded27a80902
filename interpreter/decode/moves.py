"""Names the legal moves, which the engine lists as numbers.

A move's code is its action's offset plus its picks, which are packed as the digits of a mixed-radix
number. The move's plain name calls each item by its id, as in `play hearts7`.

A plain name is not always enough. An item that the player cannot see is called by its place, as in
`deck#2`, so that its id stays secret. If two legal moves have the same name, their items get a
zone, as in `pawn@a2`, and then if necessary a depth, as in `pawn@a2#1`.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from interpreter.decode.views import pile, spell
from interpreter.ir.program import Pick, Program, Slots, Sort

CACHE_SIZE = 200_000
JOIN, EMPTY = "+", "none"  # how a subset is written


class Move(NamedTuple):
    """An action and its picks. `str(move)` is how it is written."""

    action: str
    picks: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((self.action, *self.picks))


def joined(words: Sequence[str]) -> str:
    return JOIN.join(words) or EMPTY


def parts_of(subset: str) -> list[str]:
    return [] if subset == EMPTY else subset.split(JOIN)


def order_of(program: Program, sort: Sort, value: int) -> int:
    """Returns the key that sorts a value within a subset's text.

    Copies of an item have the same key, so the order never shows which copy is which.
    """
    faces = program.array("face").data
    return faces[value] if faces and sort == "item" else value


class Decoded(NamedTuple):
    move: Move  # with each item called by its id
    action: int
    values: tuple[tuple[int, ...], ...]  # by pick
    items: tuple[int, ...]


class MoveNamer:
    """Names moves from their codes, and caches the plain names."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.plain: list[Move | None] = []  # by code, for the low codes that have been decoded
        self.codes: dict[Move, int] = {}  # the reverse, kept only if `always_plain`
        self._offsets = [action.offset for action in program.actions]
        self._decoded: dict[int, Decoded] = {}
        self._player, self._known = program.base("player"), program.base("known")
        picks = (pick for action in program.actions for pick in action.picks if pick.sort == "item")
        kinds = [program.items[pick.low : pick.low + pick.size] for pick in picks]
        hidden = {program.zones[zone].kind for zone in program.array("hidden").data or ()}
        self._hides = any(item.kind in hidden for items in kinds for item in items[:1])
        self._repeats = any(len(set(items)) < len(items) for items in kinds)
        self.always_plain = not (self._hides or self._repeats)

    def names(self, slots: Slots, codes: list[int], plain: list[Move] | None = None) -> list[Move]:
        """Returns a distinct name for each code, using only what the deciding player can see.

        The caller may pass the `plain` names if it has them already.
        """
        decoded = self._decoded
        moves = plain or [(decoded.get(code) or self.decode(code)).move for code in codes]
        if self._hides and codes:
            seat, known = 1 << slots[self._player], self._known
            for code in codes:
                for item in (decoded.get(code) or self.decode(code)).items:
                    if not slots[known + item] & seat:
                        return self._disambiguate(slots, codes, moves)
        if self._repeats and len(set(moves)) < len(moves):
            return self._disambiguate(slots, codes, moves)
        return moves

    def _disambiguate(self, slots: Slots, codes: list[int], moves: list[Move]) -> list[Move]:
        """Renames unseen items by their places, and adds detail until all names differ."""
        entries = [self.decode(code) for code in codes]
        unseen = self.unseen(slots, {item for entry in entries for item in entry.items})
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

    def unseen(self, slots: Slots, items: set[int]) -> set[int]:
        """Returns those of the items that the deciding player cannot see."""
        seat, known = slots[self._player], self._known
        return {item for item in items if not slots[known + item] >> seat & 1}

    def action_of(self, code: int) -> int:
        return bisect_right(self._offsets, code) - 1

    def decode(self, code: int) -> Decoded:
        if code in self._decoded:
            return self._decoded[code]
        program, index = self.program, self.action_of(code)
        action = program.actions[index]
        rest, words, values, items = code - action.offset, [], [], list[int]()
        for pick in reversed(action.picks):
            rest, chosen = _last_pick(program, pick, rest)
            words.append(joined([spell(program, pick.sort, one) for one in chosen]))
            values.append(chosen)
            if pick.sort == "item":
                items += chosen
        if len(self._decoded) >= CACHE_SIZE:
            self._decoded.clear()
            self.codes.clear()
        move = Move(action.name, tuple(words[::-1]))
        decoded = self._decoded[code] = Decoded(move, index, tuple(values[::-1]), tuple(items))
        if code < CACHE_SIZE:
            self.plain += [None] * (code + 1 - len(self.plain))
            self.plain[code] = move
        if self.always_plain:
            self.codes[move] = code
        return decoded

    def _rename(self, slots: Slots, entry: Decoded, unseen: set[int], detail: int) -> Move:
        picks = list(entry.move.picks)
        for index, pick in enumerate(self.program.actions[entry.action].picks):
            if pick.sort == "item":
                named = (self._item(slots, n, n in unseen, detail) for n in entry.values[index])
                picks[index] = joined([name for *_, name in sorted(named)])
        return Move(entry.move.action, tuple(picks))

    def _item(
        self, slots: Slots, item: int, unseen: bool, detail: int
    ) -> tuple[int, int, int, str]:
        """Returns three numbers to sort an item by, and then its name.

        An unseen item is `zone#2`. A seen one is `id`, `id@zone` or `id@zone#2`, for a `detail` of
        0, 1 or 2. The numbers order it within a subset, and depend only on what the player can see.
        """
        program, zone = self.program, self.program.read(slots, "zone", item)
        name, depth = program.zones[zone].name, pile(program, slots, zone).index(item) + 1
        if unseen:
            return len(program.symbols), zone, depth, f"{name}#{depth}"
        where = ("", f"@{name}", f"@{name}#{depth}")[detail]
        return order_of(program, "item", item), zone, depth, program.items[item].id + where


def _last_pick(program: Program, pick: Pick, code: int) -> tuple[int, tuple[int, ...]]:
    """Takes the last pick off a code. Returns the rest of the code, and the pick's values."""
    if not pick.most:
        return code // pick.size, (pick.low + code % pick.size,)
    values = []
    for _ in range(pick.most):
        code, digit = divmod(code, pick.radix)
        if digit:
            values.append(pick.low + digit - 1)
    return code, tuple(sorted(values, key=partial(order_of, program, pick.sort)))
