"""Renders the boards of a view as text."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from interpreter.ir.incidence import Between
from interpreter.ir.topology import Tiling, column_letters
from ruleset.language.typed.world import Board
from ruleset.show.words import Words
from ruleset.terminal import canvas
from ruleset.terminal.contents import (
    LONGEST_LABEL,
    CellFlag,
    View,
    cell_text,
    flags_of,
    stats_on,
    values_of,
    wrapped,
)
from ruleset.terminal.laid import LaidPieces
from ruleset.terminal.screen import text

if TYPE_CHECKING:
    from ruleset.show.faces import Face

Faces = Callable[[Board, range], "list[Face]"]  # gives the faces of some sites of a board

KEEP_ORDER = "\u200e"  # so that a terminal does not mirror a board in a right-to-left text


class _Sites:
    """The words for one copy of a board's cells, or of its corners, edges or links.

    With `faces`, an empty site shows the look's words for it, or else its attrs and vars.
    """

    def __init__(
        self, words: Words, board: Board, copy: int, view: View, faces: Faces | None
    ) -> None:
        program, size = words.program, board.topology.per_copy
        self.words, self.board, self.view = words, board, view
        self.cells = board.cells[copy * size : (copy + 1) * size]
        self.names = [program.zones[cell].name for cell in self.cells]
        self.flags: list[CellFlag] = flags_of(words, program.board_with(self.cells[0]), view)
        self.faces = faces(board, self.cells) if faces and not board.is_layer else []
        kind = program.zones[self.cells[0]].kind
        varied = len({item.id for item in program.items if item.kind == kind}) > 1
        self.texts = [cell_text(words, name, view, self.flags, varied) for name in self.names]
        self.layers = [_Sites(words, layer, copy, view, None) for layer in board.layers.values()]

    def is_filled(self, index: int) -> bool:
        return bool(self.view["zones"][self.names[index]])

    def above(self, index: int) -> list[Text]:
        """The words for the further kinds of item on a site."""
        return [layer.texts[index] for layer in self.layers if layer.is_filled(index)]

    def briefly(self, index: int) -> Text:
        """Returns what fits in a site: its item, or else the look's words, or else its values."""
        own = self.texts[index]
        if self.faces and not self.is_filled(index):
            face = self.faces[index]
            values = (fact.replace(" ", "_") for fact in face.brief_facts)
            if brief := ((face.label or "") + face.note or "/".join(values))[:LONGEST_LABEL]:
                return text(brief + ("" if own.plain == "." else own.plain), str(own.style))
        return own

    def listed(self) -> Iterator[Text]:
        words, flag_names = self.words, {self.words.name(flag.name) for flag in self.flags}
        pairs = []
        for n, name in enumerate(self.names):
            facts = (
                [self.faces[n].title] if self.faces else values_of(words, self.view, "cell", name)
            )
            values = words.listing(fact for fact in facts if fact and fact not in flag_names)
            label = text(f"{words.name(name)} ", "dim")
            held = Text(" ").join([self.texts[n], *self.above(n)])
            pairs.append(Text.assemble(label, held, text(values and f" ({values})")))
        yield from wrapped(pairs)

    def footnotes(self, is_drawn: bool) -> Iterator[Text]:
        """Yields the stats that the sites have no room for, and a legend of their flags."""
        for sites in (self, *self.layers):
            yield from wrapped([*stats_on(self.words, sites.names, self.view, of_cells=is_drawn)])
        names = ((flag, self.words.name(flag.name)) for flag in self.flags)
        yield from wrapped(
            [Text.assemble(text(f.letter, f.style), text(f" {n}")) for f, n in names]
        )


def render_boards(words: Words, view: View, faces: Faces | None = None) -> Iterator[Text]:
    """Yields each board after a blank line. Each player's own board has a heading."""
    for board in words.game.compiled.rules.world.boards.values():
        for copy in range(0 if board.host else board.topology.copies):
            yield Text()
            if board.per_player:
                who, name = words.seat(copy), words.spoken(board.name)
                yield text("  " + words.say("{who}'s {zone}", who=who, zone=name), "bold")
            own = (board, *(part for part in board.parts.values() if not part.is_implied))
            cells, *parts = every = [_Sites(words, one, copy, view, faces) for one in own]
            if isinstance(board.topology, Tiling):
                yield from _tiled(cells, parts, board.topology)
            else:
                yield from (line for sites in every for line in sites.listed())
            yield from (line for sites in every for line in sites.footnotes(board.topology.tiled))


def _tiled(cells: _Sites, parts: Sequence[_Sites], tiling: Tiling) -> Iterator[Text]:
    words, board, every = cells.words, cells.board, range(len(cells.cells))
    keep = KEEP_ORDER if words.right_to_left else ""
    laid = LaidPieces(words, board, cells.cells, cells.view) if board.pieces else None
    lines = [[laid and laid.letter(n) or cells.briefly(n), *cells.above(n)] for n in every]
    if not parts:
        lines = [[Text(" ").join(own[own[0].plain == "." and len(own) > 1 :])] for own in lines]
    if tiling.is_regular and not (parts or tiling.grows or laid and laid.are_tiles):
        yield from _rows(tiling, [line for (line,) in lines], keep)
    else:
        used = [n for n in every if cells.is_filled(n) or cells.above(n) or laid and laid.letter(n)]
        shown = canvas.cropped(tiling, used)
        sheet = _canvas_for(tiling, [lines[n] for n in shown], parts, bool(laid and laid.are_tiles))
        for n in shown:
            if not (laid and laid.draw_tile(sheet, n)):
                sheet.put_lines(sheet.middles[n], lines[n])
        for sites in parts:
            _put_sites(sheet, sites, {cells.cells[n] for n in shown})
        yield from sheet.render(shown, keep)
    yield from wrapped([*laid.legend()]) if laid else ()


def _canvas_for(
    tiling: Tiling, lines: list[list[Text]], parts: Sequence[_Sites], has_tiles: bool
) -> canvas.Canvas:
    """Makes the cells just large enough for all that is on them and between them."""
    widest = max(3, *(line.cell_len for own in lines for line in own))
    if not parts:
        across, down = (8, 3) if has_tiles else ((widest | 1) + 1, 1)
        return canvas.Canvas(tiling, across, down + (has_tiles and bool(tiling.row_shift)))
    between = max(_held(one, n).cell_len for one in parts for n in range(len(one.cells)))
    across = max(widest, between, 5 * has_tiles) + between + 3
    tallest = max(3 * has_tiles, *map(len, lines))
    return canvas.Canvas(
        tiling, across + -across % 4, 6 if tiling.row_shift else tallest // 2 * 2 + 2
    )


def _held(sites: _Sites, index: int) -> Text:
    own, above = sites.briefly(index), sites.above(index)
    return Text(" ").join([own, *above]) if above else own


def _put_sites(sheet: canvas.Canvas, sites: _Sites, shown: set[int]) -> None:
    """Draws the corners or the edges that touch the cells that are shown."""
    between = sites.board.topology
    assert isinstance(between, Between)
    for n, site in enumerate(sites.cells):
        points, held = between.points[site - between.sites.start], _held(sites, n)
        if held.plain == "." and points[1:] and sheet.tiling.row_shift:
            held = text(canvas.line_between(*points), "dim")
        elif held.plain == "." and not points[1:]:
            held = text("+", "dim")
        elif held.plain == ".":
            held = Text()
        elif points[1:] and sites.is_filled(n):
            line = canvas.line_between(*points)
            held = text(line + held.plain + line * (line == "-"), str(held.style))
        if shown.intersection(between.cells[site - between.sites.start]):
            sheet.put(sum(points) / len(points), held)


def _rows(tiling: Tiling, cells: list[Text], keep: str) -> Iterator[Text]:
    width = max(3, *(cell.cell_len for cell in cells)) | 1  # odd, so that a cell has a middle
    letters = [text(column_letters(column), "dim") for column in range(tiling.columns)]
    for cell in (*cells, *letters):
        cell.align("center", width)
    for row in reversed(range(tiling.rows)):
        shift = " " * int(row * (width + 1) * tiling.row_shift)
        line = Text(f"{keep} ").join(cells[row * tiling.columns : (row + 1) * tiling.columns])
        yield Text.assemble(keep, shift, text(f"{row + 1:>4} ", "dim"), line)
    yield Text.assemble(keep, " " * 5, Text(" ").join(letters))
