"""Reads a state in the game's words, as one seat sees it or with nothing hidden."""

from collections.abc import Iterator
from typing import Any

from interpreter.decode.clues import clues_to
from interpreter.ir import NONE
from interpreter.ir.program import Program, ShownAttr, Slots, Sort, Var, is_seen
from interpreter.ir.spots import PER_CELL, spell_spot
from interpreter.ir.topology import Tiling

Plain = int | bool | str | None


def plain(program: Program, sort: Sort, value: int) -> Plain:
    """Converts a value for Python and JSON. A player becomes a seat number, counted from 0."""
    if value == NONE:
        return None
    match sort:
        case "int" | "player":
            return value
        case "bool":
            return bool(value)
        case "enum":
            return program.symbols[value]
        case "item":
            return program.items[value].id
        case "zone":
            return program.zones[value].name
        case "phase":
            return [*program.phases, "end"][value]
        case "action":
            return program.actions[value].name
        case "placement" | "feature":
            cell, spot = divmod(value, PER_CELL[sort])
            tiling = program.board_with(cell).topology
            assert isinstance(tiling, Tiling)
            return spell_spot(tiling, sort, program.zones[cell].name, spot)


def spell(program: Program, sort: Sort, value: int) -> str:
    """Returns a value as it is written in a spec or a move, such as `P1` or `none`."""
    if value == NONE:
        return "none"
    if sort == "player":
        return f"P{value + 1}"
    if sort == "bool":
        return "true" if value else "false"
    return str(plain(program, sort, value))


def pile(program: Program, slots: Slots, zone: int) -> list[int]:
    """Returns a zone's items, top first."""
    items: list[int] = []
    item = program.read(slots, "top", zone)
    below = 0 if item == NONE else program.base("below")
    while item != NONE:
        items.append(item)
        item = slots[below + item]
    return items


def by_seat(program: Program, slots: Slots, name: str) -> list[int]:
    base = program.base(name)
    return slots[base : base + program.players].tolist()


def winners(program: Program, slots: Slots) -> list[int]:
    mask = program.read(slots, "winners")
    return [seat for seat in range(program.players) if mask >> seat & 1]


def ending(program: Program, slots: Slots) -> str | None:
    index = program.read(slots, "ending")
    return None if index == NONE else program.endings[index]


def ranks(program: Program, slots: Slots) -> dict[str, list[int]]:
    """Returns each key of the final ranking, with its value for each seat."""
    base, keys = program.base("ranks"), len(program.ranks)
    stop = base + keys * program.players
    return {name: slots[base + n : stop : keys].tolist() for n, name in enumerate(program.ranks)}


class Viewer:
    """Reads a state as one seat sees it, or with nothing hidden if `seat` is None.

    A view is built up from what the seat may know. It is never cut down from the whole state, so a
    new field cannot leak by being forgotten.
    """

    def __init__(self, program: Program, slots: Slots, seat: int | None) -> None:
        self.program = program
        self.slots = slots
        self.seat = seat
        self._known = program.base("known")
        self._public = [var for var in program.vars if var.on_back]

    def knows(self, item: int) -> bool:
        return self.seat is None or bool(self.slots[self._known + item] >> self.seat & 1)

    def sees(self, var: Var, holder: int) -> bool:
        return self.seat is None or is_seen(var.visible, holder, self.seat)

    def view(self, sparse: bool = False) -> dict[str, Any]:
        """Returns the view as data that is ready for JSON.

        A `sparse` view leaves out empty zones, and may leave out vars that are 0. Never show one to
        a player, because a missing var would give away that its hidden value is 0.
        """
        program, slots, top = self.program, self.slots, self.program.base("top")
        piles = {
            zone.name: pile(program, slots, index)
            for index, zone in enumerate(program.zones)
            if not (sparse and slots[top + index] == NONE)
        }
        return {
            "player": plain(program, "player", program.read(slots, "player")),
            "phase": plain(program, "phase", program.read(slots, "phase")),
            "turn": program.read(slots, "turn"),
            "round": program.read(slots, "round"),
            "scores": by_seat(program, slots, "score"),
            "active": [bool(flag) for flag in by_seat(program, slots, "active")],
            "zones": {
                name: [program.items[item].id if self.knows(item) else None for item in items]
                for name, items in piles.items()
            },
            "details": self._details(piles),
            **({"clues": self._clues(piles)} if program.shown_attrs else {}),
            "vars": self._vars(sparse),
            "winners": winners(program, slots),
            "ended_by": ending(program, slots),
        }

    def _clues(self, piles: dict[str, list[int]]) -> dict[str, Any]:
        """Returns, for each item of the zones that have any clue, the values that it could have."""
        program, clues = self.program, {}
        for name, items in piles.items():
            found = [
                {
                    attr.name: [plain(program, attr.sort, value) for value in values]
                    for attr, values in self.clues(item)
                }
                for item in items
            ]
            if any(found):
                clues[name] = found
        return clues

    def clues(self, item: int) -> Iterator[tuple[ShownAttr, list[int]]]:
        """Yields each attr that the seat has a clue to, with the values that are left."""
        if self.seat is not None:
            yield from clues_to(self.program, self.slots, item, self.seat)

    def public_vars(self, item: int) -> dict[str, Plain]:
        """Returns the item's vars that show even while it is hidden."""
        public = (var for var in self._public if item in var.holders)
        return {name: value for var in public for name, value in self.values(var, item)}

    def _details(self, piles: dict[str, list[int]]) -> dict[str, Any]:
        item_vars = [var for var in self.program.vars if var.scope == "item"]
        item_vars = [var for var in item_vars if not (var.lasting and self._is_unset(var))]
        details = {}
        for name, items in piles.items():
            found = [self._item(item, item_vars) for item in items]
            if any(found):
                details[name] = found
        return details

    def _is_unset(self, var: Var) -> bool:
        start, size = var.values.base or 0, var.values.size
        return self.slots[start : start + size].count(NONE) == size

    def _item(self, item: int, item_vars: list[Var]) -> dict[str, Plain] | None:
        if not self.knows(item):
            return (self.public_vars(item) or None) if self._public else None
        owner = self.program.read(self.slots, "owner", item)
        detail: dict[str, Plain] = {} if owner == NONE else {"owner": owner}
        for var in item_vars:
            if item in var.holders:
                detail.update(self.values(var, item))
        return detail

    def _vars(self, sparse: bool) -> dict[str, Plain]:
        values: dict[str, Plain] = {}
        for var in self.program.vars:
            if var.scope == "game":
                values.update(self.values(var, 0))
            elif var.scope != "item":
                sort: Sort = "player" if var.scope == "player" else "zone"
                names, start = var.names, var.values.base or 0
                every = not (sparse and var.sort in ("int", "bool"))
                for place, value in enumerate(self.slots[start : start + var.values.size]):
                    is_listed = (value != NONE) if var.lasting else (value != 0 or every)
                    if is_listed:
                        holder, name = var.first + place // len(names), names[place % len(names)]
                        whose = spell(self.program, sort, holder)
                        values[f"{whose}.{name}"] = self._value(var, holder, value)
        return values

    def values(self, var: Var, holder: int) -> Iterator[tuple[str, Plain]]:
        """Yields the name and value of each entry that one holder has in a var."""
        assert var.values.base is not None
        names = var.names
        for slot, name in enumerate(names, var.values.base + (holder - var.first) * len(names)):
            if not (var.lasting and self.slots[slot] == NONE):
                yield name, self._value(var, holder, self.slots[slot])

    def _value(self, var: Var, holder: int, value: int) -> Plain:
        if not self.sees(var, holder):
            return None
        if var.sort == "item" and value != NONE and not self.knows(value):
            return None
        return plain(self.program, var.sort, value)
