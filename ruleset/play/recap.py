"""Sums up each move for one seat: which items it moved, and which scores and vars it changed."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from interpreter.decode.events import Mention, read_events
from interpreter.decode.views import Plain
from ruleset.api import State
from ruleset.play.match import Match, MatchStep
from ruleset.play.seat_view import SeatView
from ruleset.show.narration import Line
from ruleset.show.templates import with_full_stop
from ruleset.show.words import Words
from ruleset.spec.text.names import fold

MOST_NAMED = 8


class Movement(NamedTuple):
    """An item that has gone from one zone to another. `id` is empty if the seat did not see it."""

    id: str
    source: int
    target: int


class Recap(NamedTuple):
    """`lines` add to the log's own, and `values` are the scores and vars after the move."""

    movements: list[Movement]
    lines: list[Line]
    values: dict[int | None, dict[str, Plain]]  # by owner, and then by name
    badges: list[list[str]]  # by seat


class Trick(NamedTuple):
    """The ids that a zone holds and last held, in the order of play, each with who played it."""

    now: list[tuple[str, int | None]]
    last: list[tuple[str, int | None]]


_recaps: WeakKeyDictionary[MatchStep, dict[int | None, Recap]] = WeakKeyDictionary()


def recaps(match: Match, seat: int | None, stop: int) -> list[Recap]:
    """Returns a recap of the setup and of each move before `stop`, as the seat saw them."""
    found: list[Recap] = []
    for earlier, step in zip((None, *match.steps), match.steps[:stop], strict=False):
        known = _recaps.setdefault(step, {})
        if seat not in known:
            seat_view = SeatView(match.loaded, step.state.slots, seat)
            known[seat] = _recap(seat_view, step, found[-1] if found else None)
            if earlier and step.move == "skip":
                known[seat].lines[:0] = _declined(seat_view.words, earlier.state)
        found.append(known[seat])
    return found


def _recap(seat_view: SeatView, step: MatchStep, before: Recap | None) -> Recap:
    words, seat = seat_view.words, seat_view.viewer.seat
    events = read_events(words.program, step.state.last_events, seat)
    texts = (event.text for event in events)
    movements = [Movement(t.subject, *t.route) for t in texts if isinstance(t, Mention) and t.route]
    owners = [*range(words.program.players), None]
    values = {owner: dict(_values(seat_view, owner)) for owner in owners}
    badges = [seat_view.badges(player) for player in range(words.program.players)]
    if before is None:
        return Recap(movements, [], values, badges)
    lines = list(_received(words, movements, seat))
    if not any(event.kind == "say" for event in events):
        lines += _taken_off(words, movements)
    for owner in owners:
        old = before.values[owner]
        changed = [_change(words, k, old[k], v) for k, v in values[owner].items() if old[k] != v]
        if owner is not None:
            changed += (badge for badge in badges[owner] if badge not in before.badges[owner])
        if changed:
            who = "" if owner is None else f"{words.seat(owner)}: "
            lines.append(Line("change", who + words.listing(changed), owner))
    return Recap(movements, lines, values, badges)


def _values(seat_view: SeatView, owner: int | None) -> Iterator[tuple[str, Plain]]:
    words, viewer, look = seat_view.words, seat_view.viewer, seat_view.look
    if owner is not None and look.shows_scores:
        yield words.name("score"), words.program.read(viewer.slots, "score", owner)
    shown = [var for var in seat_view.shown_vars(owner) if fold(var.name) not in look.dice]
    uses = Counter(key for var in shown for key in (var.name, *var.keys))
    for var in shown:
        for key, (_, value) in zip(var.keys or [""], viewer.values(var, owner or 0), strict=True):
            if value is not None and var.sort == "player":
                value = words.seat(int(value))
            elif isinstance(value, str):
                value = words.card_name(var.sort, value) or words.spoken(value)
            # A key such as `wood` says enough, unless another var has it too.
            names = [key] if uses[key] == 1 and key[:1].isalpha() else [var.name, key]
            yield " ".join(map(words.spoken, names)).strip(), value


def _change(words: Words, name: str, *values: Plain) -> str:
    def told(value: Plain) -> str:
        if isinstance(value, bool):
            return words.say("yes") if value else words.say("no")
        return "–" if value is None else words.number(value) if isinstance(value, int) else value

    old, new = map(told, values)
    return words.say("{name} {old} → {new}", name=name, old=old, new=new)


def _declined(words: Words, state: State) -> Iterator[Line]:
    """Tells that the state's decision was declined, if the spec has words for that."""
    program, player = words.program, state.player or 0
    decision = program.graph[program.read(state.slots, "node")].label
    # A choice that the players make together is a secret until all have made it.
    is_sealed = "together" in decision.split()
    if (line := words.glossary.decision(decision).tell) and not is_sealed:
        yield Line("move", with_full_stop(words.prose(line, {"me": words.seat(player)})), player)


def _taken_off(words: Words, movements: list[Movement]) -> Iterator[Line]:
    """Tells of the items that have left a board, for a move whose rules say nothing more."""
    zones = words.program.zones
    gone = [
        f"{words.spoken_item(id)} ({words.place(source)})"
        for id, source, target in movements
        if id and zones[source].board and not zones[target].board
    ]
    if gone:
        yield Line(
            "aside", words.say("Off the board: {what}.", what=words.listing(gone, MOST_NAMED))
        )


def _received(words: Words, movements: list[Movement], seat: int | None) -> Iterator[Line]:
    """Tells the seat of the items that have come to it from another player's hidden zones."""
    zones, by_giver = words.program.zones, dict[int, list[str]]()
    for id, source, target in movements if seat is not None else ():
        giver = zones[source].owner
        is_gift = zones[target].owner == seat != giver and zones[source].visible != "all"
        if id and is_gift and giver is not None:
            by_giver.setdefault(giver, []).append(words.spoken_item(id))
    for giver, names in by_giver.items():
        told = {"what": words.listing(sorted(names)), "who": words.seat(giver)}
        yield Line("aside", words.say("You get {what} from {who}.", **told))


def trick_in(match: Match, zone: int, moves: list[Recap]) -> Trick:
    """Follows a zone that everyone sees, through the recaps of a game's steps."""
    zones, trick = match.loaded.game.program.zones, Trick([], [])
    movers = [None, *(step.state.player for step in match.steps)]
    for mover, recap in zip(movers, moves, strict=False):
        is_taken = False
        for id, source, target in (one for one in recap.movements if one.source != one.target):
            if target == zone:
                trick.now.append(
                    (id, mover if zones[source].owner is None else zones[source].owner)
                )
            elif source == zone:
                trick, is_taken = trick if is_taken else Trick(trick.now, [*trick.now]), True
                if played := next((one for one in trick.now if one[0] == id), None):
                    trick.now.remove(played)
    return trick
