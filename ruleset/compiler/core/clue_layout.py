"""Lays out what a seat can tell of an item that it cannot see: clues, backs and public vars.

It binds the names that `interpreter.runtime.rules.clues` reads. A game that has none of the three
gets no slots for them.
"""

from itertools import accumulate

from interpreter.ir import Array, table
from interpreter.ir.program import ShownAttr
from ruleset.compiler.core.layout import MAX_SLOTS, Layout
from ruleset.compiler.core.lowering import sort_of
from ruleset.diagnostics.codes import Code
from ruleset.language.typed.world import Field, Kind, World


def revealed_attrs(world: World) -> list[tuple[Kind, Field]]:
    """The attrs that the rules can reveal, grouped by kind. The runtime numbers them so."""
    kinds = world.kinds.values()
    return [
        (kind, attr) for kind in kinds for attr in kind.fields.values() if attr in world.revealed
    ]


def lay_out_clues(layout: Layout) -> tuple[ShownAttr, ...]:
    """Binds the runtime's names, and describes each attr that can show without its item."""
    world, memory = layout.world, layout.memory
    kinds = list(world.kinds.values())
    layout.revealed = revealed_attrs(world)
    values = {attr: world.values_of(attr) for _, attr in layout.revealed}
    widths, firsts = dict.fromkeys(kinds, 0), {}
    for kind, attr in layout.revealed:
        firsts[attr] = widths[kind]
        widths[kind] += len(values[attr])
    rows = list(accumulate((widths[item.kind] for item in world.items), initial=0))
    if rows[-1] > MAX_SLOTS:
        kind, attr = max(
            layout.revealed, key=lambda pair: len(pair[0].items) * len(values[pair[1]])
        )
        message = (
            f"clues to `{attr.name}` would need a number for each of {len(values[attr]):,} values "
            f"on each of {len(kind.items):,} items; reveal an attr that has fewer values"
        )
        raise kind.name.error(Code.LIMIT, message)
    ruled_out = memory["ruled_out"] = Array(rows[-1])
    layout.adopt(ruled_out, fill=0)
    columns = [0] * (len(layout.revealed) * len(world.items))
    for number, (kind, attr) in enumerate(layout.revealed):
        column_of = {value: column for column, value in enumerate(values[attr], firsts[attr])}
        for item, value in zip(kind.items, attr.values, strict=True):
            columns[number * len(world.items) + item] = column_of[value]
    counts = (sum(other is kind for other, _ in layout.revealed) for kind in kinds)
    memory["first_attr"] = table(accumulate(counts, initial=0))
    memory["first_column"] = table(firsts.values())
    memory["value_count"] = table(map(len, values.values()))
    memory["column"], memory["clue_row"] = table(columns), table(rows)
    _lay_out_backs(layout)
    differ = [int(world.shows_in_part(kind)) for kind in kinds]
    memory["dealt_by_place"], memory["has_clues"] = table(differ), int(any(differ))
    memory["places"] = Array(len(world.items))

    def describe(kind: Kind, attr: Field) -> ShownAttr:
        starts = ((ruled_out.base or 0) + rows[n] + firsts[attr] for n in kind.items)
        return ShownAttr(
            attr.name,
            kind.items,
            sort_of(attr.type),
            world.values_of(attr),
            tuple(attr.values),
            attr.on_back,
            tuple(starts) if attr in firsts else (),
        )

    on_backs = [
        (kind, attr)
        for kind in kinds
        for attr in kind.fields.values()
        if attr.on_back and not attr.changes and attr not in firsts
    ]
    return tuple(describe(*pair) for pair in (*layout.revealed, *on_backs))


def _lay_out_backs(layout: Layout) -> None:
    """Numbers the different backs, and lists the slots of each item's public vars."""
    backs: dict[tuple[int, ...], int] = {}
    numbers, public = [], []
    for kind in layout.world.kinds.values():
        fields = [field for field in kind.fields.values() if field.on_back]
        for index in range(len(kind.items)):
            back = tuple(attr.values[index] for attr in fields if not attr.changes)
            numbers.append(backs.setdefault(back, len(backs)))
            public.append(
                [
                    (layout.field(var).base or 0) + index * var.width + key
                    for var in fields
                    if var.changes
                    for key in range(var.width)
                ]
            )
    layout.memory["back"] = table(numbers)
    layout.memory["public_slots"] = table(slot for slots in public for slot in slots)
    layout.memory["first_public"] = table(accumulate(map(len, public), initial=0))
