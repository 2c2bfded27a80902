"""Renders what one seat sees, and what it can choose, as text."""

import re
from collections.abc import Container, Iterable, Iterator
from textwrap import wrap

from rich.text import Text

from interpreter.ir.spots import POSES
from ruleset.play.picking import Option, Question
from ruleset.play.rulebook import rulebook, without_code
from ruleset.play.seat_view import ItemGroup, SeatView
from ruleset.show.card_names import loosely
from ruleset.show.faces import Face
from ruleset.show.look import Look
from ruleset.show.words import Words
from ruleset.spec.text.names import fold
from ruleset.terminal.boards import render_boards
from ruleset.terminal.contents import LINE_WIDTH, with_stats, wrapped
from ruleset.terminal.laid import render_pose
from ruleset.terminal.screen import seat_style, text

MOST_LISTED = 24  # different items; of a larger pile, the top few are named
TOP_FEW = 3


def render_position(
    people: Container[int], seat_view: SeatView, picked: Container[str] = ()
) -> Iterator[Text]:
    """Yields the boards, the shared zones and each player's part.

    The seats that are not among `people` are marked as bots. The zones in `picked`
    are shown even if the look hides them.
    """
    words, look, view = seat_view.words, seat_view.look, seat_view.viewer.view()
    view = with_stats(view, look.stats, seat_view.viewer, look.hidden, boards_only=True)
    yield from render_boards(
        words, view, lambda board, cells: look.boards[board.name].faces(seat_view.viewer, cells)
    )
    yield Text()
    yield from [text(seat_view.round())] if seat_view.round() else []
    yield from _holdings(seat_view, None, picked)
    for seat, score in enumerate(view["scores"]):
        facts = [f"{words.name('score')} {words.number(score)}"]
        if seat not in people:
            facts.append(words.say("bot"))
        if not view["active"][seat]:
            facts.append(words.say("out"))
        facts += seat_view.badges(seat)
        name = text(words.seat(seat), seat_style(seat))
        yield Text.assemble(name, text(f": {words.listing(facts)}"))
        yield from _holdings(seat_view, seat, picked)


def _holdings(seat_view: SeatView, owner: int | None, picked: Container[str]) -> Iterator[Text]:
    """Yields an owner's zones and vars. Zones that show only a size share one line."""
    words, short, long = seat_view.words, [], list[Text]()
    for number in seat_view.zones(owner, picked):
        groups, zone = seat_view.groups(number), seat_view.program.zones[number]
        head = f"{words.name(zone.short_name)} {words.number(sum(g.size for g in groups))}"
        seen = [seat_view.program.items[g.item].id for g in groups if g.item is not None]
        is_full = bool(seen) and seat_view.look.items[zone.kind or ""].is_full
        if set(seen) <= {zone.kind} and not (is_full or any(group.clues for group in groups)):
            short.append(text(head))
            continue
        few = len(groups) > MOST_LISTED or seat_view.look.stacks(zone.declared_name)
        numbered = seat_view.is_outward(number) or any(group.clues for group in groups)
        items = [_item(seat_view, g, owner, numbered) for g in groups[: TOP_FEW if few else None]]
        if len(items) < len(groups):
            items.append(text("…"))
        if (pieces := seat_view.look.pieces.get(zone.kind or "")) and not few:
            long.append(text(f"  {head}:"))
            for item, group in zip(items, groups, strict=True):
                long.append(Text.assemble(" " * 4, item))
                if group.item is not None:
                    id = seat_view.look.world.items[group.item].id
                    long += render_pose(words, pieces, id, 0)
        elif seat_view.is_hand(number) and not few and any(group.face.text for group in groups):
            long.append(text(f"  {head}:"))
            for item, group in zip(items, groups, strict=True):
                long += [Text.assemble(" " * 4, item), *_prose([group.face.text], 8)]
        else:
            long += wrapped([text(f"{head}:"), *items], "  ", " " * 6)
    short += (text(f"{name} {value}".strip()) for name, value in seat_view.facts(owner))
    short += map(text, () if owner is None else seat_view.stats(owner))
    yield from wrapped(short)
    yield from long


def _item(seat_view: SeatView, group: ItemGroup, owner: int | None, numbered: bool) -> Text:
    """Renders a group as its name and count, with the facts that the name does not give.

    If it is `numbered`, its place comes first, as moves and clues write it.
    """
    words, face = seat_view.words, group.face
    id = "?" if group.item is None else seat_view.program.items[group.item].id
    name = words.card_names.get(id) or "_".join(words.name(id).split())
    note_repeats_name = {*face.note.split()} <= {*re.split("[ _]", name)}
    facts = face.values if note_repeats_name else [*face.values, face.note]
    facts += [] if group.owner in (None, owner) else [words.seat(group.owner or 0)]
    facts += group.clues if group.item is None else ()
    if group.clues and group.item is not None:
        facts.append(words.say("shown: {clues}", clues=words.listing(group.clues)))
    place = f"#{words.number(group.depth)} " if numbered else ""
    times = f" x{words.number(group.size)}" if group.size > 1 else ""
    about = f" ({words.listing(facts)})" if facts else ""
    parts = text(name, "bold"), text(times), text(about, "dim")
    return Text.assemble(text(place, "dim"), *parts)


def _prose(paragraphs: Iterable[str], indent: int) -> Iterator[Text]:
    for line in (line for paragraph in paragraphs for line in paragraph.splitlines()):
        yield from (text(" " * indent + part) for part in wrap(line, LINE_WIDTH - indent))


def render_card(seat_view: SeatView, typed: str) -> Iterator[Text]:
    """Yields in full each item that has this name or id, wherever the seat can see one.

    If it sees none, the item is shown as the rules list it. With no name, this yields every item
    that the seat can see in its own hidden zones.
    """
    words, program, wanted = seat_view.words, seat_view.program, loosely(typed.replace("_", " "))
    items = {
        item.id: number
        for number, item in enumerate(program.items)
        if wanted in (loosely(name.replace("_", " ")) for name in (item.id, words.card(item.id)))
    }
    unseen = dict(items)
    for number, zone in enumerate(program.zones):
        is_hand = seat_view.is_hand(number)
        is_drawn = not (zone.is_outside or seat_view.look.hides(zone.declared_name))
        for group in seat_view.groups(number) if is_drawn and (typed or is_hand) else ():
            if group.item is not None and (program.items[group.item].id in items or not typed):
                unseen.pop(program.items[group.item].id, None)
                yield from _in_full(words, group.item, group.face, words.place(number))
    for item in unseen.values():
        stylist = seat_view.look.items[fold(program.items[item].kind)]
        yield from _in_full(words, item, stylist.as_printed(item), "")


def _in_full(words: Words, item: int, face: Face, place: str) -> Iterator[Text]:
    name = text(words.spoken_value("item", item), "bold")
    yield Text.assemble(name, text(place and f" ({place})", "dim"))
    yield from _prose([words.listing(face.values), face.note, face.text, *face.remarks], 4)


def menu_keys(words: Words, options: tuple[Option, ...]) -> list[str]:
    """Returns what to type for each option.

    That is its number in the menu. If some options are themselves numbers, it is each option's own
    word.
    """
    if any(option.word.lstrip("-").isdecimal() for option in options):
        return [option.word for option in options]
    return [words.number(n) for n in range(1, len(options) + 1)]


def render_menu(words: Words, question: Question) -> Iterator[Text]:
    """Yields the options side by side, or one under another if they come with cards' texts.

    Placements are grouped under a picture of the item in each of its poses.
    """
    options, laying = question.options, question.laying
    entries = [
        text(key, "bold")
        if key == option.word and not option.named
        else Text.assemble(text(f"{key})", "bold"), text(f" {option.named or option.word}"))
        for key, option in zip(menu_keys(words, options), options, strict=True)
    ]
    if laying and laying.item is not None and (pieces := laying.board.pieces):
        poses = [None if option.spot is None else option.spot % POSES for option in options]
        id = words.game.compiled.rules.world.items[laying.item].id
        for pose in (*pieces.poses, None):
            own = [entry for entry, other in zip(entries, poses, strict=True) if other == pose]
            yield from render_pose(words, pieces, id, pose) if own and pose is not None else ()
            yield from wrapped(own)
        return
    if len(options) > MOST_LISTED or not any(option.card_text for option in options):
        yield from wrapped(entries)
        return
    for entry, option in zip(entries, options, strict=True):
        yield from (Text.assemble("  ", entry), *_prose([option.card_text], 8))


def render_rules(look: Look) -> Iterator[Text]:
    words = look.words
    spec = words.game.compiled.document.spec
    yield text(words.line(spec.name), "bold")
    yield from [text(words.prose(spec.doc))] if spec.doc else []
    for _, heading, entries in without_code(rulebook(look)):
        yield from (Text(), text(heading, "bold underline"))
        for entry in entries:
            yield from [text(f"  {entry.title}", "bold")] if entry.title else []
            lines = [entry.prose, *(f"- {point}" for point in entry.points)]
            yield from (text(f"    {line}") for part in lines for line in part.splitlines())
