"""Draws shapes and tiles in characters: on a board, and in a menu of placements."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from string import ascii_letters

from rich.text import Text

from interpreter.ir import NONE
from interpreter.ir.spots import MIDDLE, PORTS_PER_SIDE, spell_spot
from ruleset.language.typed.pieces import Pieces
from ruleset.language.typed.world import Board
from ruleset.show.outlines import offset_of
from ruleset.show.words import Words
from ruleset.terminal.canvas import Canvas
from ruleset.terminal.contents import View
from ruleset.terminal.screen import seat_style, text

STYLES = ("yellow", "cyan", "magenta", "blue", "red", "green")
TO_A_SIDE = 0.62  # how far from the middle of a tile toward each side its letter stands


def terrain_letters(words: Words, pieces: Pieces) -> dict[int, Text]:
    """Gives each terrain the first letter of its name that is free. The ground is a comma."""
    found = {pieces.outlines.ground: text(",", "green")}
    for terrain, style in zip(pieces.outlines.terrains, cycle(STYLES)):
        taken = [letter.plain for letter in found.values()]
        letters = filter(str.isascii, words.program.symbols[terrain].upper() + ascii_letters)
        found.setdefault(terrain, text(next(one for one in letters if one not in taken), style))
    return {terrain: found[terrain] for terrain in pieces.outlines.terrains}


def put_tile(
    sheet: Canvas, at: complex, terrain: Sequence[int], letters: dict[int, Text], middle: Text
) -> None:
    """Draws a letter at each side of a tile, given the terrain at each of its ports."""
    corners = [*sheet.tiling.corners.values()]
    for side, corner in enumerate(corners):
        toward = (corner + corners[(side + 1) % len(corners)]) / 2
        sheet.put(at + toward * TO_A_SIDE, letters[terrain[side * PORTS_PER_SIDE + 1]])
    sheet.put(at, middle or letters.get(terrain[MIDDLE], text("+", "dim")))


class LaidPieces:
    """The shapes or the tiles on one copy of a board. A cell is given by its index in `cells`."""

    def __init__(self, words: Words, board: Board, cells: range, view: View) -> None:
        assert board.pieces
        self.words, self.board, self.cells, self.view = words, board, cells, view
        self.pieces, self.are_tiles = board.pieces, board.pieces.are_tiles
        self._letters = terrain_letters(words, self.pieces)
        symbols = {words.program.symbols[id]: id for id in self.pieces.outlines.by_id}
        self._looks: dict[int, tuple[int, int]] = {}  # the id and the pose of the item at an index
        self._covered: dict[int, Text] = {}
        for index, cell in enumerate(cells):
            if items := view["zones"][name := words.program.zones[cell].name]:
                self._looks[index] = symbols[items[0]], view["details"][name][0]["pose"]
        marks = zip(self._looks.items(), cycle(ascii_letters), cycle(STYLES))
        for (index, look), letter, style in () if self.are_tiles else marks:
            for cell in self.pieces.covered(*look, cells[index]):
                self._covered[cell - cells.start] = text(letter.swapcase(), style)

    def letter(self, index: int) -> Text | None:
        """Returns the letter of the shape that covers a cell, if one does."""
        return self._covered[index].copy() if index in self._covered else None

    def _standing(self, index: int) -> Iterator[tuple[str, dict[str, int]]]:
        """Yields the id and the details of each item that stands on a tile."""
        for layer in self.board.layers.values():
            name = self.words.program.zones[
                self.cells[index] - self.board.cells.start + layer.cells.start
            ].name
            yield from zip(
                self.view["zones"][name], self.view["details"].get(name, ()), strict=False
            )

    def draw_tile(self, sheet: Canvas, index: int) -> bool:
        """Draws the tile on a cell, and returns whether there is one."""
        if not self.are_tiles or index not in self._looks:
            return False
        owners = (details.get("owner") for _, details in self._standing(index))
        marks = (text("*") if n is None else text(str(n + 1), seat_style(n)) for n in owners)
        terrain = self.pieces.parts[self._looks[index]].terrain
        put_tile(sheet, sheet.middles[index], terrain, self._letters, next(marks, Text()))
        return True

    def legend(self) -> Iterator[Text]:
        """Yields what each letter stands for, and then where on its tile each other item stands."""
        words, symbols = self.words, self.words.program.symbols
        if not self.are_tiles:
            for index, (id, _) in self._looks.items():
                yield Text.assemble(self._covered[index], text(f" {words.card(symbols[id])}"))
            return
        for terrain, letter in self._letters.items():
            yield Text.assemble(letter, text(f" {words.name(symbols[terrain])}"))
        for index, look in self._looks.items():
            cell = words.program.zones[self.cells[index]].short_name
            for name, details in self._standing(index):
                owner, port, place = details.get("owner"), details.get("port"), cell
                if port is not None and (terrain := self.pieces.parts[look].terrain[port]) != NONE:
                    spot = spell_spot(self.pieces.tiling, "feature", cell, port)
                    place = f"{words.name(spot)} ({words.name(symbols[terrain])})"
                who = "" if owner is None else f"{words.seat(owner)} "
                yield text(f"{place}: {who}{words.card(name)}")


def render_pose(words: Words, pieces: Pieces, id: int, pose: int) -> Iterator[Text]:
    """Yields a small picture of an item. In a shape, `@` is the cell that a placement names."""
    tiling = pieces.tiling
    if pieces.are_tiles:
        sheet = Canvas(tiling, 8, 3 + bool(tiling.row_shift))
        terrain, letters = pieces.parts[id, pose].terrain, terrain_letters(words, pieces)
        put_tile(sheet, sheet.middles[0], terrain, letters, Text())
    else:
        sheet = Canvas(tiling, 2, 1)
        for number, place in enumerate(pieces.footprints[id, pose]):
            sheet.put(sheet.middles[0] + offset_of(tiling, place), text("x" if number else "@"))
    yield from sheet.render((), "")
