"""Says why a move is not legal, without telling the player anything that they cannot see.

The checks run from the outside in: whether the action is on offer, whether it has the right number
of picks, and whether each word names a value. Then the compiled game's `why` query is asked which
rule refuses those values.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from interpreter.decode.moves import Move, parts_of
from interpreter.decode.phrasing import Wording
from interpreter.decode.views import Viewer, pile, spell
from interpreter.execute.machine import Machine
from interpreter.ir import NONE
from interpreter.ir.program import SKIP, Pick, Site, Slots

Fold = Callable[[str], str]  # brings names into the form in which they are compared

MOST_TRIES = 256
MOST_EXAMPLES = 5


class Refusal(NamedTuple):
    """Why a move is refused. `rule` is the condition, pick or decision to blame, if one is."""

    text: str
    rule: Site | None = None


def why_illegal(
    machine: Machine,
    slots: Slots,
    words: Sequence[str],
    legal: Sequence[Move],
    fold: Fold,
    wording: Wording,
) -> Refusal:
    """Explains why the move that is written as `words` is not among the `legal` ones."""
    program, say = machine.program, wording.say
    seat = program.read(slots, "player")
    if seat == NONE:
        return Refusal(say("the game is over"))
    node = program.graph[program.read(slots, "node")]
    where = _place(program.sites[node.site])
    offered = {fold(program.actions[n].name): n for group in node.offers for n in group}
    if not words or words[0] not in offered:
        who, actions = wording.seat(seat), _actions(wording, legal)
        cause = say("{who} can now play only {actions}", who=who, actions=actions)
        return Refusal(f"{cause} {where}", program.sites[node.site])
    index, picks = offered[words[0]], words[1:]
    action = program.actions[index]
    name = wording.move(action.name)
    if len(picks) != len(action.picks):
        usage = " ".join([name, *(wording.name(pick.name).upper() for pick in action.picks)])
        return Refusal(say("write it as `{usage}`", usage=usage))
    assert index != SKIP
    viewer, examples = Viewer(program, slots, seat), _examples(wording, legal, action.name)
    meanings = [
        _possible_digits(viewer, p, word, fold) for p, word in zip(action.picks, picks, strict=True)
    ]
    for pick, word, values in zip(action.picks, picks, meanings, strict=True):
        if not values:
            given = {"word": wording.pick(word), "pick": wording.name(pick.name)}
            cause = say("`{word}` is not among the choices for `{pick}`", **given)
            return Refusal(cause + examples)
    tries = islice(product(*meanings), MOST_TRIES)
    args = offered_args(machine, slots, index)
    sites = [machine.query(slots, f"why:{index}", seat, *args, *chain(*picks)) for picks in tries]
    if NONE not in sites:
        # If the name fits several copies, explain the one that passed the most rules.
        site = program.sites[max(sites)]
        return Refusal(f"{wording.message(site.message)} {_place(site)}", site)
    if examples:
        return Refusal(say("it does not say which item is meant") + examples)
    first = _actions(wording, [move for move in legal if move.action != "skip"])
    cause = say("`{action}` is a fallback, and {first} can be played", action=name, first=first)
    return Refusal(f"{cause} {where}")


def offered_args(machine: Machine, slots: Slots, action: int) -> list[int]:
    """Returns the arguments with which the present decision offers an action."""
    program = machine.program
    node, seat = program.graph[program.read(slots, "node")], program.read(slots, "player")
    row = sum(slots[counter] for counter in node.counters)
    *earlier, last = ([slots[slot + row] for slot in offer] for offer in node.args[action])
    # An action can be offered again after `else`. Judge it by the first offer with a legal move.
    return next((a for a in earlier if machine.query(slots, f"can:{action}", seat, *a)), last)


def _actions(wording: Wording, legal: Sequence[Move]) -> str:
    return wording.listing(map(wording.move, dict.fromkeys(move.action for move in legal)))


def _possible_digits(viewer: Viewer, pick: Pick, word: str, fold: Fold) -> list[tuple[int, ...]]:
    """Returns each tuple of digits that a pick's text could stand for."""
    parts = parts_of(word) if pick.most else [word]
    if len(parts) > pick.digits:
        return []
    groups = []
    for part, times in Counter(parts).items():
        values = _possible_values(viewer, pick, part, fold)
        # A subset can hold the same number twice, but a repeated id means two different items.
        alike = combinations(values if pick.sort == "item" else values * times, times)
        groups.append(list(islice(alike, MOST_TRIES)))
    padding = (NONE,) * (pick.digits - len(parts))
    return [(*chain(*values), *padding) for values in islice(product(*groups), MOST_TRIES)]


def _possible_values(viewer: Viewer, pick: Pick, word: str, fold: Fold) -> list[int]:
    """Returns the values that a word could name.

    An id names only the items that the seat knows, with those in its own zones first. Any other
    item is named by its place.
    """
    domain = range(pick.low, pick.low + pick.size)
    if pick.sort == "int":
        readable = word.removeprefix("-").isdecimal() and len(word) < 12
        return [int(word)] if readable and int(word) in domain else []
    if pick.sort == "item":
        domain = domain[: len(viewer.program.items) - pick.low]
        if unseen := [item for item in _at_place(viewer, word, fold) if item in domain]:
            return unseen
    named = (value for value in domain if fold(spell(viewer.program, pick.sort, value)) == word)
    if pick.sort != "item":
        return list(named)
    zones = (viewer.program.read(viewer.slots, "zone", item) for item in range(domain.stop))
    theirs = [viewer.program.zones[zone].owner != viewer.seat for zone in zones]
    return sorted(filter(viewer.knows, named), key=theirs.__getitem__)


def _at_place(viewer: Viewer, word: str, fold: Fold) -> list[int]:
    """Returns the unseen item that a word such as `deck#2` names, if there is one."""
    program, name = viewer.program, word.rpartition("#")[0]
    return [
        item
        for number, zone in enumerate(program.zones)
        if name and fold(zone.name) == name
        for depth, item in enumerate(pile(program, viewer.slots, number), 1)
        if word == f"{name}#{depth}" and not viewer.knows(item)
    ]


def _examples(wording: Wording, legal: Sequence[Move], action: str) -> str:
    moves = (f"`{wording.move(move)}`" for move in legal if move.action == action)
    shown = wording.listing(moves, MOST_EXAMPLES)
    return wording.say("; try {moves}", moves=shown) if shown else ""


def _place(site: Site) -> str:
    return f"({site.file}:{site.line}:{site.column})"
