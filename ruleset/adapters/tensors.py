"""Encodes a seat's view as one vector of numbers. docs/adapters.md lists its parts.

On arrays this small, the overhead of a numpy call is more than its work. So all that does not
depend on the position is worked out beforehand, and encoding takes a few calls. In this module, a
slot is an index into the state, and a place is an index into the vector.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from interpreter.decode.views import Viewer, pile
from interpreter.ir import LARGEST, NONE
from interpreter.ir.program import Program, Slots, Var, is_seen
from ruleset.diagnostics import RulesetError

MOST_NUMBERS = 10_000_000
ONE_HOT_UP_TO = 32  # an item's number is one-hot up to this many values, as copies are summed
DEEPEST = 32  # how many places from the top of a hidden zone can show a clue or a back
ENDS = ("top", "bottom")
INT32, INT64, FLOAT32 = np.dtype(np.int32), np.dtype(np.int64), np.dtype(np.float32)

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Tensor = NDArray[np.float32]


class TensorPart(NamedTuple):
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


class _Numbers(NamedTuple):
    """Values that go from fixed slots to fixed places."""

    slots: Ints
    places: Ints

    @staticmethod
    def joined(runs: Sequence["_Numbers | _Values"]) -> "_Numbers":
        slots = [slot for run in runs for slot in run.slots.tolist()]
        places = [place for run in runs for place in run.places.tolist()]
        return _Numbers(_ints(slots), _ints(places))


class _Values(NamedTuple):
    """The values of one var that one seat may see."""

    var: Var
    one_hot: bool
    slots: Ints
    places: Ints  # for a var of items, these count from the start of the holder's zone
    holders: Ints
    starts: Ints

    @property
    def plain(self) -> bool:
        return not self.one_hot and self.var.scope != "item" and self.var.sort != "item"


class Encoder:
    """Lays out the vector, and fills it. `steps` are the action ids that are part of a move."""

    def __init__(self, program: Program, steps: range) -> None:
        self.program, self.steps = program, steps
        self.parts: dict[str, TensorPart] = {}
        self.size = 0
        decisions = [n for n, node in enumerate(program.graph) if node.kind == "decision"]
        self._flow = {
            name: self.add(name, size)
            for name, size in {
                **dict.fromkeys(("seat", "player", "score", "active"), program.players),
                "phase": len(program.phases),
                "turn": 1,
                "round": 1,
                "decision": len(decisions),
                "picked": len(steps),
            }.items()
        }
        self._faces: dict[str, dict[str, int]] = {}
        for item in program.items:
            faces = self._faces.setdefault(item.kind, {})
            faces.setdefault(item.id, len(faces))
        self.faces = _ints([self._faces[item.kind][item.id] for item in program.items])
        self._groups = [group for group in _groups(program) if group.kind in self._faces]
        self._decisions = {node: self._flow["decision"] + n for n, node in enumerate(decisions)}
        self._flow_slots = [program.base(name) for name in ("player", "phase", "node")]
        self._prepare_counters()
        self._prepare_items()
        self._prepare_vars()
        self._by_place = _ByPlace(self) if program.memory["has_clues"] else None

    def _prepare_counters(self) -> None:
        program, runs = self.program, []
        for name in ("score", "active", "turn", "round"):
            index = np.arange(program.array(name).size)
            runs.append(_Numbers(program.base(name) + index, self._flow[name] + index))
        zones = _ints([zone for group in self._groups for zone in group.zones])
        runs.append(_Numbers(program.base("count") + zones, self._by_zone("size")[zones]))
        self._counters = _Numbers.joined(runs)

    def _prepare_items(self) -> None:
        """Prepares the arrays that count items.

        Each has three rows, for the parts `items`, `top` and `bottom`. They are stored in full,
        because broadcasting is slow.
        """
        program, items = self.program, np.arange(len(self.program.items))

        def slots_of(*names: str) -> Ints:
            return np.array([program.base(name) + items for name in names])

        self._rows = np.array([self._by_zone(what) for what in ("items", *ENDS)])
        self._zone = slice(program.base("zone"), program.base("zone") + len(items))
        self._known, self._owner = slots_of(*["known"] * 3), slots_of(*["owner"] * 3)
        # An item counts if its link is within the limit: always in `items`, and at an end if it
        # has no neighbour that way.
        self._links = slots_of("above", "above", "below")
        self._limits = np.array([np.full(len(items), limit) for limit in (LARGEST, NONE, NONE)])
        # Within its zone, an item's place is `look + max(owner, floor) - floor`, which is `look`
        # if nobody owns it or nobody can.
        owned = _ints([[item.kind in program.owned for item in program.items]] * 3)
        self._floor = np.where(owned, -1, LARGEST)
        self._look = self.faces * (1 + program.players * owned)
        self._look_less_floor = self._look - self._floor

    def _prepare_vars(self) -> None:
        """For each seat, joins the vars that are plain numbers into one run, and lists the rest."""
        placed = [(var, self._place(var)) for var in self.program.vars]
        self._vars: list[tuple[_Numbers, list[_Values]]] = []
        for seat in range(self.program.players):
            seen = [self._values(var, starts, seat) for var, starts in placed]
            numbers = _Numbers.joined([one for one in seen if one.plain])
            self._vars.append((numbers, [one for one in seen if len(one.slots) and not one.plain]))

    def add(self, name: str, *shape: int) -> int:
        start, self.size = self.size, self.size + math.prod(shape)
        if self.size > MOST_NUMBERS:
            message = (
                f"an observation of {self.program.name} would have over {MOST_NUMBERS:,} numbers"
            )
            raise RulesetError(f"{message}, the largest part being `{name}`")
        if self.size > start:
            self.parts[name] = TensorPart(start, shape)
        return start

    def _by_zone(self, what: str, kind: str = "", *shape: int) -> Ints:
        """Adds a part for each group of zones, and returns where each zone's row of it starts."""
        starts = np.zeros(len(self.program.zones), np.int64)
        for group in (group for group in self._groups if kind in ("", group.kind)):
            owners = (self.program.players + 1,) if group.kind in self.program.owned else ()
            row = shape or (() if what == "size" else (len(self._faces[group.kind]), *owners))
            start = self.add(f"{group.name}.{what}", *group.shape, *row)
            starts[group.zones] = start + np.arange(len(group.zones)) * math.prod(row)
        return starts

    def width(self, var: Var) -> int:
        """Returns the length of a var's one-hot encoding, or 0 if it is given as a plain number."""
        if var.sort == "item":
            return len(self._faces[self.program.items[var.domain.start].kind]) if var.domain else 0
        few = var.scope == "item" and len(var.domain) <= ONE_HOT_UP_TO
        return 0 if var.sort == "bool" or var.sort == "int" and not few else len(var.domain)

    def _place(self, var: Var) -> Ints:
        """Adds a var's part, and returns where it starts. For a var of items, that is by zone."""
        row = tuple(size for size in (len(var.keys), self.width(var)) if size)
        if var.scope == "item":
            kind = self.program.items[var.first].kind if var.holders else "?"
            return self._by_zone(f"vars.{var.name}", kind, len(self._faces.get(kind, ())), *row)
        holders = () if var.scope == "game" else (len(var.holders),)
        where = self.program.zones[var.first].board if var.scope == "cell" else var.scope
        return _ints([self.add(f"{where}.vars.{var.name}", *((*holders, *row) or (1,)))])

    def _values(self, var: Var, starts: Ints, seat: int) -> _Values:
        keys, width = len(var.keys) or 1, self.width(var)
        index = np.arange(var.values.size)
        if var.visible != "all":
            seen = [holder for holder in var.holders if is_seen(var.visible, holder, seat)]
            index = index[np.isin(var.first + index // keys, seen)]
        holders = var.first + index // keys
        if var.scope == "item":
            places = (self.faces[holders] * keys + index % keys) * (width or 1)
        else:
            places = starts[0] + index * (width or 1)
        return _Values(var, width > 0, (var.values.base or 0) + index, places, holders, starts)

    def encode(self, slots: Slots, seat: int, taken: Sequence[int] = ()) -> Tensor:
        """Returns the seat's vector. `taken` is the move so far, which only its player sees."""
        state = np.frombuffer(slots, INT32).astype(INT64)
        zone = state[self._zone]
        places, counted = self._rows.take(zone, 1), state[self._links] <= self._limits
        if self.program.owned:
            places += np.maximum(state[self._owner], self._floor)
            places += self._look_less_floor
        else:
            places += self._look
        known = None  # which stands for every item
        if self.program.has_secrets:
            flags = (state[self._known] & 1 << seat).astype(bool)
            counted &= flags
            known = flags[0]
        counts = np.bincount(places[counted], None, self.size)
        counts[self._counters.places] = state[self._counters.slots]
        tensor = counts.astype(FLOAT32)
        self._encode_flow(tensor, slots, seat, taken)
        numbers, others = self._vars[seat]
        if len(numbers.slots):
            values = state[numbers.slots]
            values[values == NONE] = 0
            tensor[numbers.places] = values
        for one in others:
            self._encode_var(tensor, one, state[one.slots], known, zone)
        if self._by_place:
            self._by_place.encode(tensor, slots, seat)
        return tensor

    def _encode_flow(self, tensor: Tensor, slots: Slots, seat: int, taken: Sequence[int]) -> None:
        at, (player, phase, node) = self._flow, self._flow_slots
        tensor[at["seat"] + seat] = 1
        if slots[player] != NONE:
            tensor[at["player"] + slots[player]] = 1
        if slots[phase] != NONE:
            tensor[at["phase"] + slots[phase]] = 1
        if slots[player] == seat:
            tensor[self._decisions[slots[node]]] = 1
            for step in taken:
                tensor[at["picked"] + step - self.steps.start] += 1

    def _encode_var(
        self, tensor: Tensor, one: _Values, values: Ints, known: Flags | None, zone: Ints
    ) -> None:
        var, places, seen = one.var, one.places, values != NONE
        if var.scope == "item":
            places = places + one.starts[zone[one.holders]]
            if known is not None:
                seen &= known[one.holders]
        places, values = places[seen], values[seen]
        if var.sort == "item":
            places += self.faces[values]
            np.add.at(tensor, places if known is None else places[known[values]], 1)
        elif one.one_hot:
            np.add.at(tensor, places + values - var.domain.start, 1)
        else:
            np.add.at(tensor, places, values)


class _ByPlace:
    """Encodes the items that can be seen in part. They are told apart by place, not by face."""

    def __init__(self, encoder: Encoder) -> None:
        program = self.program = encoder.program
        hidden = program.array("hidden").data or ()
        self._kinds: list[tuple[list[int], int, dict[str, TensorPart]]] = []
        for kind in dict.fromkeys(item.kind for item in program.items):
            items = [n for n, item in enumerate(program.items) if item.kind == kind]
            zones = [zone for zone in hidden if program.zones[zone].kind == kind]
            rows: dict[str, tuple[int, ...]] = {}
            for attr in (attr for attr in program.shown_attrs if items[0] in attr.items):
                rows[f"places.{attr.name}"] = (len(attr.values),)
                rows |= {f"clues.{attr.name}": (len(attr.values),)} if attr.slots else {}
            for var in (var for var in program.vars if var.on_back and items[0] in var.holders):
                rows[f"places.{var.name}"] = len(var.names), encoder.width(var) or 1
            depth = min(len(items), DEEPEST)
            parts = {}
            for name, row in rows.items() if zones else ():
                shape = len(zones), depth, *row
                parts[name] = TensorPart(encoder.add(f"{kind}.{name}", *shape), shape)
            if parts:
                self._kinds.append((zones, depth, parts))
        self._public = [(var, encoder.width(var)) for var in program.vars if var.on_back]
        self._faces = encoder.faces

    def encode(self, tensor: Tensor, slots: Slots, seat: int) -> None:
        viewer = Viewer(self.program, slots, seat)
        for zones, depth, parts in self._kinds:
            arrays = {name: part.of(tensor) for name, part in parts.items()}
            for row, zone in enumerate(zones):
                for place, item in enumerate(pile(self.program, slots, zone)[:depth]):
                    for name, index, value in self._entries(viewer, item, seat):
                        arrays[name][row, place, *index] = value

    def _entries(
        self, viewer: Viewer, item: int, seat: int
    ) -> Iterator[tuple[str, tuple[int, ...], int]]:
        """Yields the part, the index in the place's row and the value of each number to set."""
        slots = viewer.slots
        for attr in (attr for attr in self.program.shown_attrs if item in attr.items):
            if attr.on_back or viewer.knows(item):
                yield f"places.{attr.name}", (attr.values.index(attr.value_of(item)),), 1
            for column in range(len(attr.values)) if attr.slots else ():
                if slots[attr.slots[item - attr.items.start] + column] >> seat & 1:
                    yield f"clues.{attr.name}", (column,), 1
        for var, width in (pair for pair in self._public if item in pair[0].holders):
            keys = len(var.keys) or 1
            start = (var.values.base or 0) + (item - var.first) * keys
            for key, value in enumerate(slots[start : start + keys]):
                if value == NONE or var.sort == "item" and not viewer.knows(value):
                    continue
                column = int(self._faces[value]) if var.sort == "item" else value - var.domain.start
                yield f"places.{var.name}", (key, column if width else 0), 1 if width else value


def _ints(values: Sequence[int] | Sequence[Sequence[int]]) -> Ints:
    return np.array(values, np.int64)


def _groups(program: Program) -> Iterator[_Group]:
    for board in program.boards:
        cells, shape = list(board.cells), board.topology.dimensions
        yield _Group(board.name, program.zones[cells[0]].kind or "", cells, shape)
    piles: dict[str, list[int]] = {}
    for index, zone in enumerate(program.zones):
        if zone.kind and not zone.board:
            piles.setdefault(zone.kind, []).append(index)
    for kind, zones in piles.items():
        yield _Group(f"{kind}.zones", kind, zones, (len(zones),))
