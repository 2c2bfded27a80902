"""Says why a move is not legal, telling the player nothing that they cannot see."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, combinations, islice, product

from interpreter.ir import NONE
from interpreter.machine import Machine
from interpreter.moves import Move, parts_of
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
        _readings(viewer, p, word, fold) for p, word in zip(action.picks, picks, strict=True)
    ]
    for pick, word, values in zip(action.picks, picks, meanings, strict=True):
        if not values:
            hint = _examples(legal, action.name)
            return f"`{word}` is not among the choices for `{pick.name}`{hint}"
    tries = islice(product(*meanings), MOST_TRIES)
    args = [slots[slot] for slot in node.args.get(index, ())]
    sites = [machine.query(slots, f"why:{index}", seat, *args, *chain(*picks)) for picks in tries]
    if NONE not in sites:
        # Of several copies, speak of the one that passed the most rules.
        site = program.sites[max(sites)]
        return f"{site.message} {_place(site)}"
    if examples := _examples(legal, action.name):
        return f"it does not say which item is meant{examples}"
    first = ", ".join(dict.fromkeys(move.action for move in legal if move.action != "skip"))
    return f"`{action.name}` is a fallback, and {first} can be played {where}"


def _readings(viewer: Viewer, pick: Pick, word: str, fold: Fold) -> list[tuple[int, ...]]:
    """The digits that a pick's text could stand for."""
    parts = parts_of(word) if pick.most else [word]
    if len(parts) > pick.digits:
        return []
    groups = []
    for part, times in Counter(parts).items():
        values = _meanings(viewer, pick, part, fold)
        # A number can be in a subset twice, but two copies are two items.
        alike = combinations(values if pick.sort == "item" else values * times, times)
        groups.append(list(islice(alike, MOST_TRIES)))
    padding = (NONE,) * (pick.digits - len(parts))
    return [(*chain(*values), *padding) for values in islice(product(*groups), MOST_TRIES)]


def _meanings(viewer: Viewer, pick: Pick, word: str, fold: Fold) -> list[int]:
    domain = range(pick.low, pick.low + pick.size)
    if pick.sort == "int":
        readable = word.removeprefix("-").isdecimal() and len(word) < 12
        return [int(word)] if readable and int(word) in domain else []
    if pick.sort == "item":
        domain = domain[: len(viewer.program.items) - pick.low]
    named = (value for value in domain if fold(spell(viewer.program, pick.sort, value)) == word)
    if pick.sort != "item":
        return list(named)
    zones = (viewer.program.read(viewer.slots, "zone", item) for item in range(domain.stop))
    theirs = [viewer.program.zones[zone].owner != viewer.seat for zone in zones]
    return sorted(filter(viewer.knows, named), key=theirs.__getitem__)


def _examples(legal: Sequence[Move], action: str) -> str:
    moves = [f"`{move}`" for move in legal if move.action == action]
    more = ", …" if len(moves) > MOST_EXAMPLES else ""
    return f"; try {', '.join(moves[:MOST_EXAMPLES])}{more}" if moves else ""


def _place(site: Site) -> str:
    return f"({site.file}:{site.line}:{site.column})"
