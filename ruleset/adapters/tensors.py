"""A seat's view as one vector of numbers. docs/adapters.md lists its parts."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interpreter.ir import NONE
from interpreter.program import Program, Slots, Var
from ruleset.diagnostics import RulesetError

MOST_NUMBERS = 10_000_000
ONE_HOT_UP_TO = 32  # values of a number on an item, where a sum over its copies would lose them
ENDS = ("top", "bottom")

Ints = NDArray[np.int64]
Tensor = NDArray[np.float32]


class Part(NamedTuple):
    start: int
    shape: tuple[int, ...]

    def of(self, tensor: Tensor) -> Tensor:
        return tensor[self.start : self.start + math.prod(self.shape)].reshape(self.shape)


class _Group(NamedTuple):
    """A board, or all the other zones for one kind of item."""

    name: str
    kind: str
    zones: list[int]
    shape: tuple[int, ...]


class Encoder:
    """`steps` are the action ids that make only part of a move."""

    def __init__(self, program: Program, steps: range) -> None:
        self.program, self.steps = program, steps
        self.parts: dict[str, Part] = {}
        self.size = 0
        self._decisions = [n for n, node in enumerate(program.graph) if node.kind == "decision"]
        self._flow = {
            name: self._add(name, size)
            for name, size in {
                **dict.fromkeys(("seat", "player", "score", "active"), program.players),
                "phase": len(program.phases),
                "turn": 1,
                "round": 1,
                "decision": len(self._decisions),
                "picked": len(steps),
            }.items()
        }
        self._faces: dict[str, dict[str, int]] = {}
        for item in program.items:
            faces = self._faces.setdefault(item.kind, {})
            faces.setdefault(item.id, len(faces))
        self._face = _ints([self._faces[item.kind][item.id] for item in program.items])
        self._owned = _ints([item.kind in program.owned for item in program.items])
        self._look = self._face * (1 + program.players * self._owned)
        self._groups = [group for group in _groups(program) if group.kind in self._faces]
        self._zones = _ints([zone for group in self._groups for zone in group.zones])
        self._rows = {what: self._by_zone(what) for what in ("size", "items", *ENDS)}
        self._vars = [(var, self._place(var)) for var in program.vars]

    def _add(self, name: str, *shape: int) -> int:
        start, self.size = self.size, self.size + math.prod(shape)
        if self.size > MOST_NUMBERS:
            message = (
                f"an observation of {self.program.name} would have over {MOST_NUMBERS:,} numbers"
            )
            raise RulesetError(f"{message}, the largest part being `{name}`")
        if self.size > start:
            self.parts[name] = Part(start, shape)
        return start

    def _by_zone(self, what: str, kind: str = "", *shape: int) -> Ints:
        """Adds a part for each group, and gives where each zone's row of it starts."""
        starts = np.zeros(len(self.program.zones), np.int64)
        for group in (group for group in self._groups if kind in ("", group.kind)):
            owners = (self.program.players + 1,) * (group.kind in self.program.owned)
            row = shape or (() if what == "size" else (len(self._faces[group.kind]), *owners))
            start = self._add(f"{group.name}.{what}", *group.shape, *row)
            starts[group.zones] = start + np.arange(len(group.zones)) * math.prod(row)
        return starts

    def _width(self, var: Var) -> int:
        """0 for a var that is given as its own number; otherwise it is one-hot."""
        if var.sort == "item":
            return len(self._faces[self.program.items[var.domain.start].kind]) if var.domain else 0
        few = var.scope == "item" and len(var.domain) <= ONE_HOT_UP_TO
        return 0 if var.sort == "bool" or var.sort == "int" and not few else len(var.domain)

    def _place(self, var: Var) -> Ints:
        """Where its values start: by zone for a var of items, and otherwise in one place."""
        row = (*(len(var.keys),) * bool(var.keys), *filter(None, [self._width(var)]))
        if var.scope == "item":
            kind = self.program.items[var.first].kind if var.holders else "?"
            return self._by_zone(f"vars.{var.name}", kind, len(self._faces.get(kind, ())), *row)
        holders = () if var.scope == "game" else (len(var.holders),)
        where = self.program.zones[var.first].board if var.scope == "cell" else var.scope
        return _ints([self._add(f"{where}.vars.{var.name}", *((*holders, *row) or (1,)))])

    def encode(self, slots: Slots, seat: int, taken: Sequence[int] = ()) -> Tensor:
        """`taken` is the ids of the move that is being made, which only its player sees."""
        program, state = self.program, np.frombuffer(slots, np.int32).astype(np.int64)

        def read(name: str) -> Ints:
            start = program.base(name)
            return state[start : start + program.array(name).size]

        known, zone = (read("known") >> seat & 1).astype(bool), read("zone")
        look = self._look + self._owned * np.maximum(read("owner") + 1, 0)
        counted = [self._rows["items"][zone[known]] + look[known]]
        for end, link in zip(ENDS, ("above", "below"), strict=True):
            there = known & (read(link) == NONE)
            counted.append(self._rows[end][zone[there]] + look[there])
        tensor = np.bincount(np.concatenate(counted), minlength=self.size).astype(np.float32)
        tensor[self._rows["size"][self._zones]] = read("count")[self._zones]
        self._encode_flow(tensor, slots, seat, taken)
        for var, starts in self._vars:
            values = state[var.values.base or 0 :][: var.values.size]
            self._encode_var(tensor, var, starts, values, seat, known, zone)
        return tensor

    def _encode_flow(self, tensor: Tensor, slots: Slots, seat: int, taken: Sequence[int]) -> None:
        program, at = self.program, self._flow
        tensor[at["seat"] + seat] = 1
        for name in ("player", "phase"):
            if (value := program.read(slots, name)) != NONE:
                tensor[at[name] + value] = 1
        for name in ("score", "active", "turn", "round"):
            start, size = program.base(name), program.array(name).size
            tensor[at[name] : at[name] + size] = slots[start : start + size]
        if program.read(slots, "player") == seat:
            tensor[at["decision"] + self._decisions.index(program.read(slots, "node"))] = 1
            for step in taken:
                tensor[at["picked"] + step - self.steps.start] += 1

    def _encode_var(
        self,
        tensor: Tensor,
        var: Var,
        starts: Ints,
        values: Ints,
        seat: int,
        known: NDArray[np.bool_],
        zone: Ints,
    ) -> None:
        keys, width = len(var.keys) or 1, self._width(var)
        index = np.arange(len(values))
        holder, seen = var.first + index // keys, values != NONE
        if var.visible != "all":
            seen &= (holder == seat) & (var.visible == "owner")
        if var.scope == "item":
            seen &= known[holder]
            places = starts[zone[holder]] + (self._face[holder] * keys + index % keys) * (
                width or 1
            )
        else:
            places = starts[0] + index * (width or 1)
        places, values = places[seen], values[seen]
        if var.sort == "item":
            np.add.at(tensor, (places + self._face[values])[known[values]], 1)
        elif width:
            np.add.at(tensor, places + values - var.domain.start, 1)
        else:
            np.add.at(tensor, places, values)


def _ints(values: Sequence[int]) -> Ints:
    return np.array(values, np.int64)


def _groups(program: Program) -> Iterator[_Group]:
    for board in program.boards:
        cells, flat = list(board.cells), board.shape not in ("grid", "hex")
        shape = (len(cells),) if flat else (len(cells) // board.columns, board.columns)
        yield _Group(board.name, program.zones[cells[0]].kind or "", cells, shape)
    piles: dict[str, list[int]] = {}
    for index, zone in enumerate(program.zones):
        if zone.kind and not zone.board:
            piles.setdefault(zone.kind, []).append(index)
    for kind, zones in piles.items():
        yield _Group(f"{kind}.zones", kind, zones, (len(zones),))
