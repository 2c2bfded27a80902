"""Draws a board as SVG, either bare or with the items of a position on it."""

import math
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from interpreter.ir import NONE
from interpreter.ir.topology import Box, Tiling, column_letters
from ruleset.play.seat_view import SeatView
from ruleset.publish.drawing import (
    BLACK,
    DISC,
    HEXAGON,
    PAPER,
    SAND,
    SQUARE,
    WOOD,
    Area,
    Pen,
    add,
    moved,
)
from ruleset.show import outlines, placing
from ruleset.show.faces import Face, Stylist
from ruleset.show.surfaces import Surface

MARGIN = 34  # for the coordinates, and for the items on the rim
SITE_SCALES = {"corners": 0.42, "edges": 0.24, "links": 0.4}


class BoardDrawing:
    """One copy of a board, with its parts and layers. With no `view`, it is bare, for printing."""

    def __init__(self, pen: Pen, number: int, view: SeatView | None = None) -> None:
        every = pen.surfaces
        self.pen, self.view, self.surface = pen, view, every[number]
        self.parts = [surface for surface in every if surface.host == number]
        self.board = board = self.surface.board
        self.boxes = pen.look.maps.get(board.name) or placing.boxes(board)
        self.outline = HEXAGON if board.topology.shape == "hex" else SQUARE
        self.shown = [n for n in range(len(self.boxes)) if self._is_shown(n)] or [
            len(self.boxes) // 2
        ]

    def _is_shown(self, place: int) -> bool:
        """A table that grows has only the cells that are filled."""
        is_empty = not self.view or self.view.is_empty(self.surface.cells[place])
        return not (self.board.topology.grows and is_empty)

    @property
    def area(self) -> Area:
        boxes = [_area(self.boxes[place]) for place in self.shown]
        left, top = min(box.x for box in boxes) - MARGIN, min(box.y for box in boxes) - MARGIN
        right, bottom = max(b.x + b.width for b in boxes), max(b.y + b.height for b in boxes)
        return Area(left, top, right + MARGIN - left, bottom + MARGIN - top)

    def draw(self, parent: Element) -> None:
        pen, (x, y, width, height) = self.pen, self.area
        rim = pen.look.table.on_paper([0])[0].frame or "#ffffff"
        pen.fill(parent, f"M{x} {y}h{width}v{height}h{-width}z", rim, "#888888", 0.5)
        for a, b in [] if self.board.parts else placing.links(self.board):
            self._line(parent, (_middle(self.boxes[a]), _middle(self.boxes[b])), "#888888", 5)
        self._sites(parent, "links")
        faces = self._faces(self.surface)
        for place in self.shown:
            self._cell(parent, place, faces[place])
        if (
            isinstance(tiling := self.board.topology, Tiling)
            and self.outline == SQUARE
            and not tiling.grows
        ):
            self._coordinates(parent, tiling, pen.ink(rim))
        for layer in (self.surface, *(part for part in self.parts if part.role == "layer")):
            for place in self.shown:
                self._things(
                    parent, layer.cells[place], _middle(self.boxes[place]), token_scale(layer)
                )
        self._sites(parent, "edges")
        self._sites(parent, "corners")

    def spots(self) -> Iterator[tuple[int, complex]]:
        """Yields the zone of each site, with its middle."""
        for surface in (self.surface, *self.parts):
            if surface.role in SITE_SCALES:
                spans = placing.spans(surface.board, self.boxes)
                yield from zip(
                    surface.cells, (100 * sum(ends) / len(ends) for ends in spans), strict=False
                )
            else:
                yield from zip(surface.cells, map(_middle, self.boxes), strict=True)

    def _faces(self, surface: Surface) -> list[Face]:
        stylist = self.pen.look.boards[surface.board.name]
        return (
            stylist.faces(self.view.viewer, surface.cells)
            if self.view
            else stylist.on_paper(surface.cells)
        )

    def _cell(self, parent: Element, place: int, face: Face) -> None:
        pen = self.pen
        area = _area(self.boxes[place])
        stylist = self.pen.look.boards[self.board.name]
        middle, colour = _middle(self.boxes[place]), next(iter(face.colour), SAND)
        own, ink = moved(parent, middle.real, middle.imag), pen.ink(colour)
        name = pen.words.spoken(pen.words.program.zones[self.surface.cells[place]].short_name)
        label = name if face.label is None and not self.board.topology.tiled else face.label or ""
        note = "\n".join(filter(None, [face.note, *face.values]))
        if self.board.parts and not self.board.topology.tiled:
            pen.fill(own, "M-44-15h88a15 15 0 0 1 0 30h-88a15 15 0 0 1 0-30z", colour, BLACK, 2)
            pen.text(
                own, "\n".join(filter(None, [label, note])), Area.around(112, 28), 18, ink, True
            )
            return
        across, down = area.width, area.height
        outline = (
            self.outline
            if self.board.topology.tiled
            else f"M{-across / 2} {-down / 2}h{across}v{down}h{-across}z"
        )
        pen.fill(own, outline, colour, face.frame or "#555555", 5 if face.frame else 0.8)
        if pen.low_ink and face.colour:
            pen.fill(moved(own, 0, 0, 0.9), outline, colour, colour, 5)
        pen.picture(own, stylist, face, Area.around(across, down), WOOD)
        is_wordy = len(note) > 3
        pen.text(own, face.symbol, Area.around(80, 60, 0, -10 * is_wordy), 50, ink)
        if self.board.topology.tiled and len(label) <= 3 and not is_wordy:
            pen.text(own, label, Area(-48, -48, 14 + 16 * len(label), 30), 26, ink, True)
            pen.text(own, note, Area(-48, 20, 14 + 14 * len(note), 28), 22, ink)
        else:
            pen.text(own, label, Area(4 - across / 2, 2 - down / 2, across - 8, 22), 13, ink, True)
            pen.text(
                own,
                note,
                Area(4 - across / 2, down / 2 - 54, across - 8, 52),
                18 if self.board.topology.tiled else 10,
                ink,
            )

    def _coordinates(self, parent: Element, tiling: Tiling, ink: str) -> None:
        """A row's number stands at its left, and a column's letter at its foot."""
        rows, columns = dict[int, complex](), dict[int, complex]()
        for (column, row), box in zip(tiling.places, self.boxes, strict=False):
            rows.setdefault(row, _middle(box))
            columns.setdefault(column, _middle(box))
        marks = [(str(row + 1), at - 68) for row, at in rows.items()]
        marks += ((column_letters(n), at + 68j) for n, at in columns.items())
        for words, at in marks:
            self.pen.text(parent, words, Area.around(32, 24, at.real, at.imag), 18, ink)

    def _line(self, parent: Element, ends: tuple[complex, ...], colour: str, width: float) -> None:
        start, end = ends[0], ends[-1]
        path = f"M{start.real:.1f} {start.imag:.1f}L{end.real:.1f} {end.imag:.1f}"
        add(parent, "path", d=path, stroke=colour, stroke_width=width, stroke_linecap="round")

    def _sites(self, parent: Element, role: str) -> None:
        pen, (x, y, width, height) = self.pen, self.area
        for part in (part for part in self.parts if part.role == role):
            stylist, spans = pen.look.boards[part.board.name], placing.spans(part.board, self.boxes)
            for zone, span, face in zip(part.cells, spans, self._faces(part), strict=True):
                ends = tuple(100 * end for end in span)
                if all(x <= end.real <= x + width and y <= end.imag <= y + height for end in ends):
                    self._site(parent, stylist, zone, ends, face, role)

    def _site(
        self,
        parent: Element,
        stylist: Stylist,
        zone: int,
        ends: tuple[complex, ...],
        face: Face,
        role: str,
    ) -> None:
        pen, middle, colour = self.pen, sum(ends) / len(ends), next(iter(face.colour), "")
        held = self.view.groups(zone) if self.view else []
        if role != "corners" and held:
            self._line(parent, ends, BLACK, 14)
            self._line(parent, ends, pen.seat_colour(held[0].owner) or WOOD, 11)
        elif role == "links" or role == "edges" and colour:
            self._line(parent, ends, colour or "#888888", 3 if pen.low_ink else 9)
        elif colour:
            pen.fill(moved(parent, middle.real, middle.imag, 0.16), DISC, colour)
        own = moved(parent, middle.real, middle.imag)
        pen.picture(own, stylist, face, Area.around(40, 40), WOOD, False)
        if words := " ".join(filter(None, [face.symbol, face.label, face.note, *face.brief_facts])):
            width = 12 + 11 * len(words)
            pen.fill(own, f"M{-width / 2}-13h{width}v26h{-width}z", colour or PAPER, BLACK, 1)
            pen.text(own, words, Area.around(width + 4, 24), 17, pen.ink(colour or PAPER), True)
        if role == "corners":
            self._things(parent, zone, middle, SITE_SCALES[role])

    def _things(self, parent: Element, zone: int, middle: complex, scale: float) -> None:
        if not self.view or self.view.is_empty(zone):
            return
        pen = self.pen
        groups = self.view.groups(zone)
        kind = self.view.program.zones[zone].kind or ""
        for number, group in enumerate(groups):
            pose = NONE if group.item is None else self.view.pose(group.item)
            at = middle + 100 * scale * (number - (len(groups) - 1) / 2) / math.sqrt(len(groups))
            size = scale
            if group.item is not None and kind in pen.look.pieces:
                pen.outlined(
                    moved(parent, middle.real, middle.imag),
                    group.item,
                    group.face,
                    group.owner,
                    max(0, pose),
                )
                continue
            if pose != NONE and isinstance(self.board.topology, Tiling):
                at = middle + 100 * outlines.port_point(self.board.topology, pose)
            is_tile = pen.look.shapes[kind] == "tile"
            own = moved(parent, at.real, at.imag, 1.0 if is_tile else size)
            if group.item is None:
                pen.face_down(own, kind, self.outline if is_tile else DISC)
            else:
                pen.token(
                    own, group.item, group.face, group.owner, self.outline if is_tile else DISC
                )
            if group.size > 1:
                pen.fill(moved(own, 0, 0, 0.7), DISC, PAPER)
                pen.text(own, pen.words.number(group.size), Area.around(80, 70), 56, BLACK, True)


def token_scale(surface: Surface) -> float:
    """Returns how much of a cell's width a token takes up on a surface."""
    usual = 0.8 if surface.role == "cells" and surface.board.topology.tiled else 0.42
    return SITE_SCALES.get(surface.role, usual)


def _area(box: Box) -> Area:
    return Area(100 * box.x, 100 * box.y, 100 * box.width, 100 * box.height)


def _middle(box: Box) -> complex:
    return 100 * complex(box.x + box.width / 2, box.y + box.height / 2)
