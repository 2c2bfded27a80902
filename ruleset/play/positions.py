"""Reads a whole position, and writes the statements that arrange it."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from interpreter.decode.views import by_seat, pile, spell
from interpreter.ir import NONE
from interpreter.ir.program import Program, Slots, Sort

OF_EVERY_PLAYER: dict[str, Sort] = {"score": "int", "active": "bool"}
HOLDERS: dict[str, Sort] = {"player": "player", "item": "item", "cell": "zone"}


class Value(NamedTuple):
    """A var and its value, as a spec would write both."""

    name: str
    text: str


def zones_in(program: Program, slots: Slots) -> dict[str, list[int]]:
    """Returns each zone's items, top first."""
    return {zone.name: pile(program, slots, n) for n, zone in enumerate(program.zones)}


def values_in(program: Program, slots: Slots, by_place: bool = False) -> dict[int, Value]:
    """Returns the scores and the vars, each by its index in the state.

    An item is named by its id, or with `by_place` by where it lies, which tells copies apart.
    """
    zones = zones_in(program, slots) if by_place else {}
    places = {item: f"{z}[{n}]" for z, items in zones.items() for n, item in enumerate(items)}

    def spelt(sort: Sort, value: int) -> str:
        return places[value] if sort == "item" and value in places else spell(program, sort, value)

    values = {}
    for name, sort in OF_EVERY_PLAYER.items():
        for seat, value in enumerate(by_seat(program, slots, name)):
            values[program.base(name) + seat] = Value(f"P{seat + 1}.{name}", spelt(sort, value))
    for var in program.vars:
        for holder in var.holders:
            whose = f"{spelt(HOLDERS[var.scope], holder)}." if var.scope in HOLDERS else ""
            first = (var.values.base or 0) + (holder - var.first) * len(var.names)
            for index, name in enumerate(var.names, first):
                values[index] = Value(whose + name, spelt(var.sort, slots[index]))
    return values


def faces_in(program: Program, slots: Slots) -> dict[str, list[tuple[str, int]]]:
    """Returns the id and the owner of each item of each zone, top first."""
    return {
        zone: [(program.items[item].id, program.read(slots, "owner", item)) for item in items]
        for zone, items in zones_in(program, slots).items()
    }


def look_of(program: Program, slots: Slots) -> tuple[object, ...]:
    """Returns a value that is equal for two positions that differ only by swapped copies."""
    flow = (program.read(slots, name) for name in ("player", "phase"))
    return faces_in(program, slots), dict(values_in(program, slots, True).values()), *flow


def moving_lines(program: Program, start: Slots, wanted: Slots) -> Iterator[str]:
    """Yields statements that move each item from where it is at the start to where it is wanted.

    For each kind, they gather the zones that differ into the largest, and deal from there.
    """
    was, now = faces_in(program, start), faces_in(program, wanted)
    differing = [zone for zone in program.zones if was[zone.name] != now[zone.name]]
    for kind in dict.fromkeys(zone.kind for zone in differing):
        own = [zone for zone in differing if zone.kind == kind and not zone.is_outside]
        if not own:
            continue
        pool = max(own, key=lambda zone: (not zone.board, len(now[zone.name]))).name
        for spares in (zone.name for zone in differing if zone.kind == kind and zone.is_outside):
            ids = (Counter(id for id, _ in faces[spares]) for faces in (was, now))
            made = next(ids) - next(ids)
            yield from (f"repeat {count}: create {id} in {pool}" for id, count in made.items())
        others = [zone.name for zone in own if zone.name != pool]
        yield from (f"move all {zone} to {pool}" for zone in others if was[zone])
        is_mixed = len({face[0] for zone in own for face in now[zone.name]}) > 1
        for zone in (*others, *[pool] * (len({*now[pool]}) > 1)):
            for owner, faces in groupby(now[zone], lambda face: face[1]):
                yield _dealing([id for id, _ in faces], is_mixed, owner, pool, zone)


def _dealing(ids: list[str], is_mixed: bool, owner: int, pool: str, zone: str) -> str:
    """Each item goes underneath, so those that the pool still has to give are above the rest."""
    id = ids[0] if len({*ids}) == 1 else "wanted"
    tests = [f"one == {id}"] * is_mixed + [f"one.owner == P{owner + 1}"] * (owner != NONE)
    item = f"first(one for one in {pool} if {' and '.join(tests)})" if tests else f"top({pool})"
    line = f"move {item} to bottom of {zone}"
    if id == "wanted":
        return f"for wanted in [{', '.join(ids)}]: {line}"
    return f"repeat {len(ids)}: {line}" if ids[1:] else line


def assigning_lines(program: Program, start: Slots, wanted: Slots) -> Iterator[str]:
    """Yields statements that give the vars their wanted values, once the items are in place."""
    was, now = (dict(values_in(program, slots, True).values()) for slots in (start, wanted))
    yield from (f"{name} = {text}" for name, text in now.items() if was.get(name) != text)
