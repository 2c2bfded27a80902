"""Renders what one seat sees, and what it can choose, as text."""

import re
from collections.abc import Container, Iterator

from rich.text import Text

from ruleset.play.match import Match
from ruleset.play.picking import Option
from ruleset.play.rulebook import rulebook
from ruleset.play.seat_view import ItemGroup, SeatView
from ruleset.show.words import Words
from ruleset.terminal.boards import render_board, wrapped
from ruleset.terminal.screen import seat_style, text

MOST_LISTED = 24  # different items; of a larger pile, the top few are named
TOP_FEW = 3


def render_position(
    match: Match, seat_view: SeatView, picked: Container[str] = ()
) -> Iterator[Text]:
    """Yields the boards, the shared zones and each player's part.

    The zones in `picked` are shown even if the look hides them.
    """
    words, look, view = seat_view.words, seat_view.look, seat_view.viewer.view()
    for board in words.program.boards:
        yield Text()
        yield from render_board(
            words, board, view, look.boards[board.name].faces(seat_view.viewer, board.cells)
        )
    yield Text()
    yield from _holdings(seat_view, None, picked)
    for seat, score in enumerate(view["scores"]):
        facts = [f"{words.name('score')} {words.number(score)}"]
        if seat not in match.people:
            facts.append(words.say("bot"))
        if not view["active"][seat]:
            facts.append(words.say("out"))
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
        if set(seen) <= {zone.kind} and not any(group.clues for group in groups):
            short.append(text(head))
            continue
        few = len(groups) > MOST_LISTED or seat_view.look.stacks(zone.declared_name)
        numbered = seat_view.is_outward(number) or any(group.clues for group in groups)
        items = [_item(seat_view, g, owner, numbered) for g in groups[: TOP_FEW if few else None]]
        if len(items) < len(groups):
            items.append(text("…"))
        long += wrapped([text(f"{head}:"), *items], "  ", " " * 6)
    short += (text(f"{name} {value}".strip()) for name, value in seat_view.facts(owner))
    yield from wrapped(short)
    yield from long


def _item(seat_view: SeatView, group: ItemGroup, owner: int | None, numbered: bool) -> Text:
    """Renders a group as its name and count, with the facts that the name does not give.

    If it is `numbered`, its place comes first, as moves and clues write it.
    """
    words, face = seat_view.words, group.face
    name = "?" if group.item is None else words.name(seat_view.program.items[group.item].id)
    note_repeats_name = {*face.note.split()} <= {*re.split("[ _]", name)}
    facts = [*face.facts] if note_repeats_name else [*face.facts, face.note]
    facts += [] if group.owner in (None, owner) else [words.seat(group.owner or 0)]
    facts += group.clues if group.item is None else ()
    if group.clues and group.item is not None:
        facts.append(words.say("shown: {clues}", clues=words.listing(group.clues)))
    place = f"#{words.number(group.depth)} " if numbered else ""
    times = f" x{words.number(group.size)}" if group.size > 1 else ""
    about = f" ({words.listing(facts)})" if facts else ""
    parts = text("_".join(name.split()), "bold"), text(times), text(about, "dim")
    return Text.assemble(text(place, "dim"), *parts)


def menu_keys(words: Words, options: tuple[Option, ...]) -> list[str]:
    """Returns what to type for each option.

    That is its number in the menu. If some options are themselves numbers, it is each option's own
    word.
    """
    if any(option.word.lstrip("-").isdecimal() for option in options):
        return [option.word for option in options]
    return [words.number(n) for n in range(1, len(options) + 1)]


def render_menu(words: Words, options: tuple[Option, ...]) -> Iterator[Text]:
    entries = (
        text(key, "bold")
        if key == option.word
        else Text.assemble(text(f"{key})", "bold"), text(f" {option.word}"))
        for key, option in zip(menu_keys(words, options), options, strict=True)
    )
    return wrapped(list(entries))


def render_rules(words: Words) -> Iterator[Text]:
    spec = words.game.compiled.document.spec
    yield text(words.line(spec.name), "bold")
    yield from [text(words.line(spec.doc))] if spec.doc else []
    for heading, entries in rulebook(words):
        yield from (Text(), text(heading, "bold underline"))
        for entry in entries:
            yield from [text(f"  {entry.title}", "bold")] if entry.title else []
            lines = [entry.prose, *(f"- {point}" for point in entry.points), entry.code]
            yield from (text(f"    {line}") for part in lines for line in part.splitlines())
