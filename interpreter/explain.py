"""Says why a move is not legal, telling the player nothing that they cannot see."""

from collections.abc import Callable, Sequence
from itertools import islice, product

from interpreter.ir import NONE
from interpreter.machine import Machine
from interpreter.moves import Move
from interpreter.program import SKIP, Pick, Site, Slots
from interpreter.views import Viewer, spell

Fold = Callable[[str], str]  # brings names into the form in which they are compared

MOST_TRIES = 256
MOST_EXAMPLES = 5


def why_illegal(
    machine: Machine, slots: Slots, words: Sequence[str], legal: Sequence[Move], fold: Fold
) -> str:
    program = machine.program
    seat = program.read(slots, "player")
    if seat == NONE:
        return "the game is over"
    node = program.graph[program.read(slots, "node")]
    where = _place(program.sites[node.site])
    offered = {fold(program.actions[n].name): n for group in node.offers for n in group}
    if not words or words[0] not in offered:
        choices = ", ".join(dict.fromkeys(move.action for move in legal))
        return f"P{seat + 1} can now play only {choices} {where}"
    index, picks = offered[words[0]], words[1:]
    action = program.actions[index]
    if len(picks) != len(action.picks):
        usage = " ".join([action.name, *(pick.name.upper() for pick in action.picks)])
        return f"write it as `{usage}`"
    assert index != SKIP
    viewer = Viewer(program, slots, seat)
    meanings = [
        _meanings(viewer, p, word, fold) for p, word in zip(action.picks, picks, strict=True)
    ]
    for pick, word, values in zip(action.picks, picks, meanings, strict=True):
        if not values:
            hint = _examples(legal, action.name)
            return f"`{word}` is not among the choices for `{pick.name}`{hint}"
    tries = islice(product(*meanings), MOST_TRIES)
    sites = [machine.query(slots, f"why:{index}", seat, *values) for values in tries]
    if NONE not in sites:
        # Of several copies, speak of the one that passed the most rules.
        site = program.sites[max(sites)]
        return f"{site.message} {_place(site)}"
    if examples := _examples(legal, action.name):
        return f"it does not say which item is meant{examples}"
    first = ", ".join(dict.fromkeys(move.action for move in legal if move.action != "skip"))
    return f"`{action.name}` is a fallback, and {first} can be played {where}"


def _meanings(viewer: Viewer, pick: Pick, word: str, fold: Fold) -> list[int]:
    domain = range(pick.low, pick.low + pick.size)
    if pick.sort == "int":
        readable = word.removeprefix("-").isdecimal() and len(word) < 12
        return [int(word)] if readable and int(word) in domain else []
    if pick.sort == "item":
        domain = domain[: len(viewer.program.items) - pick.low]
    named = (value for value in domain if fold(spell(viewer.program, pick.sort, value)) == word)
    return [value for value in named if pick.sort != "item" or viewer.knows(value)]


def _examples(legal: Sequence[Move], action: str) -> str:
    moves = [f"`{move}`" for move in legal if move.action == action]
    more = ", …" if len(moves) > MOST_EXAMPLES else ""
    return f"; try {', '.join(moves[:MOST_EXAMPLES])}{more}" if moves else ""


def _place(site: Site) -> str:
    return f"({site.file}:{site.line}:{site.column})"
