"""Reads what follows `on`, `before` and `until`, and finds the event that it names.

A built-in event is declared when it is first named, so a game pays only for those that it uses.
"""

from ruleset.diagnostics import unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.language.check.context import Context
from ruleset.language.syntax.parser import Syntax
from ruleset.language.typed import types
from ruleset.language.typed.abilities import Event, Source
from ruleset.language.typed.types import Type
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Span

TIMES = ("turn", "round", "phase")  # These begin and end, as does each phase by its own name.


def read(
    checker: Context, syntax: Syntax, source: Source | None = None
) -> tuple[Event, tuple[Span, ...]]:
    """Gives the event, and the names that are given to its params. `my` is given as `me`."""
    if syntax.kind == "moving":
        return _moving(checker, syntax, source)
    name, *rest = (part for part in syntax.parts if part.kind == "NAME")
    names = tuple(part.span for part in rest)
    event = declared(checker, name) if syntax.kind == "named" else _timing(checker, syntax, name)
    if syntax.parts[0].kind == "MY":
        if names or not event.params:
            raise syntax.span.error(Code.CALL, "write `my turn begins` or `my turn ends`")
        names = (syntax.span.text.renamed("me").span,)
    if names and len(names) != len(event.params):
        raise syntax.span.error(Code.CALL, f"this event is written `{event.usage}`")
    return event, names


def declared(checker: Context, name: Syntax) -> Event:
    events = checker.abilities.events
    if (name.word, "") not in events:
        known = [word for word, verb in events if not verb]
        message, hint = f"`{name.span.words}` is not an event", "declare it under `events`"
        if name.word in (*TIMES, *checker.world.phases):
            known, hint = [], f"write `{name.word} begins` or `{name.word} ends`"
        raise unknown_name(name.span, message, known, otherwise=hint)
    return events[name.word, ""]


def _timing(checker: Context, syntax: Syntax, name: Syntax) -> Event:
    verb, times = syntax.parts[-1].word, (*TIMES, *checker.world.phases)
    if name.word == "game" and name.word not in times:
        remedy = "use `setup`, or a last phase that scores"
        raise name.span.error(
            Code.UNKNOWN_NAME, f"the game's beginning and end are no events; {remedy}"
        )
    if name.word not in times:
        raise unknown_name(name.span, f"`{name.span.words}` is not a phase", times, "write one of")
    title = name.span.text.renamed(f"{name.span.words} {verb}")
    params = {"player": types.PLAYER} if name.word == "turn" else {}
    event = Event(title, tuple(params), types=[*params.values()])
    return checker.abilities.events.setdefault((name.word, verb), event)


def _moving(
    checker: Context, syntax: Syntax, source: Source | None
) -> tuple[Event, tuple[Span, ...]]:
    """Reads `card enters me.field`. There is one such event for each pile or board."""
    world, (item, verb, place) = checker.world, syntax.parts
    is_own_cell = source and source.scope == "cell" and place.word == "it"
    word = fold(source.name) if source and is_own_cell else _pile_in(checker, place)
    if word is None:
        message = f"`{place.span.words}` is not a zone or a board"
        raise unknown_name(place.span, message, [*world.piles, *world.boards], "write one of")
    pile = world.piles.get(word)
    type: Type = pile.type if pile else world.boards[word].type
    if type.element is None:
        raise place.span.error(Code.TYPE, f"`{word}` holds no items; say what it holds, with `of`")
    event = Event(
        syntax.span.text.renamed(f"an item {verb.word} {word}"),
        ("item", "zone"),
        types=[type.each, type],
        zones=pile.zones if pile else world.boards[word].cells,
    )
    return checker.abilities.events.setdefault((word, verb.word), event), (item.span, place.span)


def is_whole_pile(checker: Context, place: Syntax) -> bool:
    """Whether a place is the bare name of a pile or a board, which stands for all its zones."""
    world = checker.world
    return place.kind == "NAME" and place.word in world.piles or _dotted(place) in world.boards


def _dotted(place: Syntax) -> str:
    """The words of a name such as `island.corners`, or nothing for any other code."""
    if place.kind == "attribute":
        return f"{_dotted(place.parts[0])}.{place.parts[1].word}"
    return place.word if place.kind == "NAME" else ""


def _pile_in(checker: Context, place: Syntax) -> str | None:
    """The pile or board that a place such as `me.row[2]` or `board.a1` is a part of."""
    if is_whole_pile(checker, place):
        return _dotted(place)
    if place.kind == "NAME":
        boards = checker.world.boards.items()
        return next((word for word, board in boards if place.word in board.names), None)
    own = (*checker.world.piles, *(w for w, one in checker.world.boards.items() if one.per_player))
    if place.kind == "attribute" and place.parts[1].word in own:
        return place.parts[1].word
    is_part = place.kind in ("index", "group", "attribute")
    return _pile_in(checker, place.parts[0]) if is_part else None


def zones_in(checker: Context, place: Syntax, depth: int = 0) -> set[int] | None:
    """All the zones that a place may stand for, going by its names. None if that is not plain."""
    world = checker.world
    if word := _pile_in(checker, place):
        return set(world.piles[word].zones if word in world.piles else world.boards[word].cells)
    if place.kind == "arithmetic" and place.parts[1].word == "+":
        left, right = (zones_in(checker, side, depth) for side in place.parts[::2])
        return left | right if left and right else None
    define = checker.defines.get(place.word) if place.kind == "NAME" else None
    if define and define.has_value and len(define.body) == 1 and depth < len(checker.defines):
        return zones_in(checker, define.body[0].parts[0], depth + 1)
    return None
