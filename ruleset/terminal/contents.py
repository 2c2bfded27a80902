"""Words what a view has in each cell and pile."""

from collections.abc import Container, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from rich.text import Text

from interpreter.decode.views import Viewer, pile, spell
from interpreter.ir.program import Board, Var, Zone
from ruleset.show.words import Words
from ruleset.spec.text.names import fold
from ruleset.terminal.screen import seat_style, text

if TYPE_CHECKING:
    from ruleset.show.stats import StatReader, Stats

View = dict[str, Any]

VAR_STYLES = ("white on red", "white on blue", "white on magenta")
ATTR_STYLES = ("black on green", "black on yellow", "black on cyan")
LONGEST_LABEL = 12
LONGEST_PILE = 48
MOST_NAMED = 8  # items in a pile, if they have names or stats
LINE_WIDTH = 96
SIGNS = "*+#%@&=~"


class CellFlag(NamedTuple):
    """A true-or-false var or attr of the cells. Its letter tells it apart without colour."""

    name: str
    letter: str
    style: str
    cells: set[str]


def with_stats(
    view: View,
    stats: "Stats",
    viewer: Viewer,
    hidden: Container[str] = (),
    boards_only: bool = False,
) -> View:
    """Returns the view with the present stats in words.

    `stats` has those of each player and cell by its name, and `item_stats` those of each zone's
    items, top first.
    """
    program, own, of_items = viewer.program, dict[str, list[str]](), {}

    def worded(reader: "StatReader", holders: Sequence[int]) -> list[list[str]]:
        found = reader.read(viewer, holders)
        return [[str(stat) for stat in each if stat.key not in hidden] for each in found]

    for reader in stats.readers:
        scope, holders = reader.source.scope, reader.source.holders
        if scope != "item":
            names = (spell(program, "player" if scope == "player" else "zone", n) for n in holders)
            own |= dict(zip(names, worded(reader, holders), strict=True))
            continue
        for number, zone in enumerate(program.zones):
            is_drawn = zone.board or not (boards_only or zone.is_outside)
            if is_drawn and fold(zone.kind or "") == fold(reader.source.name):
                of_items[zone.name] = worded(reader, pile(program, viewer.slots, number))
    return {**view, "stats": own, "item_stats": of_items}


def engine_vars(words: Words) -> set[str]:
    """Returns the names of the vars that say how shapes and tiles lie, which are drawn instead."""
    return {var.name for var in words.game.compiled.rules.world.vars if var.read_only}


def flags_of(words: Words, board: Board, view: View) -> list[CellFlag]:
    program = words.program
    names = [program.zones[cell].name for cell in board.cells]
    bool_vars = (
        v
        for v in program.vars
        if (v.scope, v.sort, v.holders, v.keys) == ("cell", "bool", board.cells, ())
        and not (v.lasting or v.name in engine_vars(words))
    )
    groups = [
        (
            VAR_STYLES,
            {v.name: {n for n in names if view["vars"][f"{n}.{v.name}"]} for v in bool_vars},
        ),
        (
            ATTR_STYLES,
            {a: {program.zones[c].name for c in cells} for a, cells in board.marks.items()},
        ),
    ]
    flags: list[CellFlag] = []
    for styles, found in groups:
        for index, (name, cells) in enumerate(found.items()):
            taken = [flag.letter for flag in flags]
            letters = SIGNS if words.right_to_left else words.name(name).upper() + SIGNS
            letter = next((char for char in letters if char not in taken), "?")
            flags.append(CellFlag(name, letter, styles[index % len(styles)], cells))
    return [flag for flag in flags if flag.cells]


def cell_text(words: Words, name: str, view: View, flags: list[CellFlag], varied: bool) -> Text:
    """Renders one cell by its top item, or by its flag if it is empty.

    An owned item is shown as just its owner, unless the board's items are `varied`, with several
    ids.
    """
    items, details = view["zones"][name], view["details"].get(name)
    flag = next((flag for flag in flags if name in flag.cells), None)
    if not items:
        return text(flag.letter, flag.style) if flag else text(".", "dim")
    owner = (details[0] or {}).get("owner") if details else None
    face = words.card(items[0] or "?")[:LONGEST_LABEL]
    label = face
    if owner is not None:
        label = f"{_owner(words, owner)} {face}" if varied else _owner(words, owner)
    if len(items) > 1:
        label += f" x{len(items)}" if label[-1].isalpha() else f"x{len(items)}"
    if name not in view["item_stats"]:  # Otherwise the vars are listed below, with the stats.
        label += _item_vars(words, details[0] if details else None)
    for attr, values in ({} if items[0] else view.get("clues", {}).get(name, [{}])[0]).items():
        label += _item_vars(words, {attr: values[0]}) if len(values) == 1 else ""
    style = "bold" if owner is None else seat_style(owner)
    return text(label + flag.letter.lower(), f"bold {flag.style}") if flag else text(label, style)


def _owner(words: Words, seat: int) -> str:
    return f"({words.number(seat + 1)})" if words.right_to_left else f"P{seat + 1}"


def _item_vars(words: Words, detail: dict[str, Any] | None) -> str:
    """Words an item's vars that are not 0, false or `none`, as in `(king)`."""
    untold = {"owner", *engine_vars(words)}
    shown = {name: value for name, value in (detail or {}).items() if value and name not in untold}
    names = [words.card(name if value is True else str(value)) for name, value in shown.items()]
    return f"({' '.join(names)[:LONGEST_LABEL]})" if names else ""


def _item(words: Words, view: View, zone: str, depth: int) -> str:
    """Words an item with its vars. If its kind has stats, each stat and var is given by name."""
    id, details = view["zones"][zone][depth], view["details"].get(zone)
    name, detail = words.card(id or "?"), details and details[depth]
    if zone not in view["item_stats"]:
        return name + _item_vars(words, detail)
    item_vars = (var for var in words.program.vars if var.scope == "item")
    facts = [*view["item_stats"][zone][depth], *_set_vars(words, item_vars, detail or {}, "")]
    return f"{name} ({words.listing(facts)})" if facts else name


def stats_on(words: Words, names: list[str], view: View, of_cells: bool) -> Iterator[Text]:
    """Yields the stats that a board's cells have no room for: their items', and their own."""
    for name in names:
        depths = range(len(view["item_stats"].get(name, ())))
        parts = [_item(words, view, name, n) for n in depths if view["zones"][name][n]]
        if parts := [*(view["stats"].get(name, ()) if of_cells else ()), *parts]:
            yield Text.assemble(text(f"{words.name(name)}: ", "dim"), text(words.listing(parts)))


def wrapped(entries: list[Text], gap: str = "   ", indent: str = "  ") -> Iterator[Text]:
    """Joins entries into lines of at most `LINE_WIDTH`, without breaking an entry."""
    line = Text()
    for entry in entries:
        if line and line.cell_len + entry.cell_len > LINE_WIDTH:
            yield line
            line = Text.assemble(indent, entry)
        else:
            line = Text.assemble(line, gap if line else "  ", entry)
    if line:
        yield line


def values_of(words: Words, view: View, scope: str, holder: str = "") -> Iterator[str]:
    """Words the vars and the stats of the game, a player or a cell."""
    own = (var for var in words.program.vars if var.scope == scope)
    yield from _set_vars(words, own, view["vars"], holder and f"{holder}.")
    yield from view["stats"].get(holder, ())


def _set_vars(words: Words, own: Iterator[Var], values: View, prefix: str) -> Iterator[str]:
    """Words the vars that are not 0, false or `none`. Their keys in `values` have the prefix."""
    for var in (var for var in own if not (var.lasting or var.name in engine_vars(words))):
        for name in var.names:
            value = values.get(prefix + name)
            if var.sort == "player" and value is not None:
                value = f"P{value + 1}"
            if value is True:
                yield words.name(name)
            elif value:
                word = words.card_name(var.sort, str(value)) or words.name(str(value))
                yield f"{words.name(name)} {word}"


def _pile(words: Words, zone: Zone, view: View) -> str:
    """Words a zone's size. It lists the items too, if they are few and have ids of their own."""
    items = view["zones"][zone.name]
    faces = [_item(words, view, zone.name, depth) for depth in range(len(items))]
    listed = words.listing(faces) if any(" " in face for face in faces) else " ".join(faces)
    is_wordy = zone.name in view["item_stats"] or any(id in words.card_names for id in items)
    fits = len(listed) <= LONGEST_PILE or is_wordy and len(items) <= MOST_NAMED
    named = fits and set(faces) - {words.name(zone.kind or ""), "?"}
    name = words.name(zone.short_name)
    return f"{name} {words.number(len(items))}" + (f" [{listed}]" if named else "")


def render_piles(words: Words, view: View) -> Iterator[Text]:
    """Yields the shared zones and vars, and then those of each player."""
    program = words.program
    for owner in (None, *range(program.players)):
        zones = [
            zone
            for zone in program.zones
            if zone.owner == owner and not (zone.board or zone.is_outside)
        ]
        whose = ("game", "") if owner is None else ("player", f"P{owner + 1}")
        parts = [*(_pile(words, zone, view) for zone in zones), *values_of(words, view, *whose)]
        entries = [text(part) for part in parts]
        if owner is not None and (entries or any(view["scores"])):
            score = f": {words.name('score')} {words.number(view['scores'][owner])}"
            entries.insert(
                0, Text.assemble(text(words.seat(owner), seat_style(owner)), text(score))
            )
        for entry in entries[:-1]:
            entry.append(text(words.say(", ").strip()))
        yield from wrapped(entries, " ", " " * 6)
