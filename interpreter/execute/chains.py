"""Names the abilities of a chain that was stopped because it would not end."""

from interpreter.ir import NONE
from interpreter.ir.program import Program, Slots


def culprits(program: Program, slots: Slots) -> str:
    """Lists the holders of the last abilities to run. It is empty unless a chain was stopped."""
    array = program.array("culprits")
    if array.base is None:
        return ""
    names = [
        *(f"`{item.id}`" for item in program.items),
        *(f"`{zone.name}`" for zone in program.zones),
        *program.ability_names,
    ]
    holders = slots[array.base : array.base + array.size]
    return ", ".join(sorted({names[holder] for holder in holders if holder != NONE}))
