"""Draws tokens, tiles, shapes and small cards as SVG. A cell, or a token, is 100 units wide."""

import re
from collections.abc import Iterable, Sequence
from textwrap import wrap
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from interpreter.ir import NONE
from interpreter.ir.spots import FLIPPED, angle_of
from ruleset.publish.art import Art
from ruleset.publish.text import cleaned
from ruleset.show import outlines, paint
from ruleset.show.faces import Face, Stylist
from ruleset.show.look import Look
from ruleset.show.surfaces import Surface, surfaces

BLACK, PAPER, WOOD, SAND, BACK = "#1a1613", "#fbf8f1", "#7a5c3e", "#e9dcc0", "#47608a"
FONTS = "'DejaVu Sans', Verdana, sans-serif"
LETTER_WIDTH = 0.62  # of the font's size, on average and erring wide
LINE_HEIGHT = 1.15
SQUARE = "M-50-50H50V50H-50z"
DISC = "M-50 0a50 50 0 1 0 100 0a50 50 0 1 0-100 0z"
HEXAGON = "M0-57.7L50-28.9V28.9L0 57.7L-50 28.9V-28.9z"
SMALL_CARD = "M-50-70H50V70H-50z"
BAR, BAR_HEIGHT = "M-50-14H50V14H-50z", 28


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, width: float, height: float, x: float = 0, y: float = 0) -> "Area":
        return cls(x - width / 2, y - height / 2, width, height)


def add(parent: Element, tag: str, **attrs: object) -> Element:
    """Adds an element. An underscore in a name stands for a hyphen."""
    values = {
        k.replace("_", "-"): f"{v:.5g}" if isinstance(v, float) else str(v)
        for k, v in attrs.items()
    }
    return SubElement(parent, tag, values)


def moved(parent: Element, x: float, y: float, scale: float = 1.0) -> Element:
    return add(parent, "g", transform=f"translate({x:.2f} {y:.2f}) scale({scale:.4f})")


def svg(content: Element, area: Area) -> str:
    """Returns a whole drawing, which shows this area of the content."""
    box = " ".join(f"{number:.2f}" for number in area)
    size = {"width": f"{area.width:.2f}", "height": f"{area.height:.2f}", "viewBox": box}
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size, "font-family": FONTS})
    root.append(content)
    return tostring(root, encoding="unicode")


def _details(face: Face, separator: str) -> str:
    """Joins a face's note and values. No line may break between a name and its value."""
    values = (re.sub(r" (?=\S+$)", "\u00a0", value) for value in face.values)
    return separator.join(filter(None, [face.note, *values]))


class Pen:
    """Draws in a game's look. With `low_ink`, every area is left white inside a coloured line.

    `smallest` is the size of the smallest text since it was last reset.
    """

    def __init__(self, look: Look, art: Art, low_ink: bool = False) -> None:
        self.look, self.words, self.art, self.low_ink = look, look.words, art, low_ink
        self.surfaces, self.smallest = surfaces(look.world), float("inf")

    def fill(
        self, parent: Element, path: str, colour: str, line: str = "", width: float = 1.5
    ) -> None:
        if self.low_ink:
            line = line or (colour if paint.ink((colour[:7],)) != BLACK else "#888888")
            colour = "#ffffff"
        add(parent, "path", d=path, fill=colour, stroke=line or "none", stroke_width=width)

    def ink(self, background: str) -> str:
        return BLACK if self.low_ink else paint.ink((background,))

    def text(
        self,
        parent: Element,
        words: str,
        area: Area,
        size: float,
        colour: str = BLACK,
        bold: bool = False,
    ) -> None:
        """Centres words in an area. They are wrapped and shrunk until they fit, and never cut."""
        paragraphs = [line for line in cleaned(words).splitlines() if line.strip()]
        while paragraphs:
            width = max(1, int(area.width / (size * LETTER_WIDTH * (1.1 if bold else 1))))
            lines = [
                part for line in paragraphs for part in wrap(line, width, break_long_words=False)
            ]
            if (
                max(map(len, lines)) <= width
                and len(lines) * size * LINE_HEIGHT <= area.height * 1.1
            ):
                break
            size *= 0.93
        else:
            return
        self.smallest = min(self.smallest, size)
        top = area.y + (area.height - len(lines) * size * LINE_HEIGHT) / 2 + 0.92 * size
        style = {
            "font_size": float(size),
            "fill": colour,
            "font_weight": "bold" if bold else "normal",
        }
        for number, line in enumerate(lines):
            y = top + number * size * LINE_HEIGHT
            node = add(
                parent, "text", x=area.x + area.width / 2, y=y, text_anchor="middle", **style
            )
            # The marks make a line that begins with a number run in the language's direction.
            node.text = f"\u202b{line}\u202c" if self.words.right_to_left else line

    def picture(
        self,
        parent: Element,
        stylist: Stylist,
        face: Face,
        area: Area,
        tint: str,
        crop: bool = True,
    ) -> bool:
        """Draws a face's image or its pictures, and says whether it has any."""
        fit = {"preserveAspectRatio": f"xMidYMid {'slice' if crop else 'meet'}", **area._asdict()}
        if face.image is not None and (image := self.art.image(stylist.images[face.image])):
            add(parent, "image", href=image.address, **fit)
            return True
        shapes = [shape for layer in face.pictures for shape in stylist.layers[layer].picture]
        if shapes:
            self.shapes(add(parent, "svg", viewBox="0 0 100 100", **fit), shapes, face.tint or tint)
        return bool(shapes)

    def shapes(self, parent: Element, shapes: Iterable[paint.Shape], tint: str) -> None:
        for colour, path in shapes:
            is_tinted = colour == paint.TINT
            # A pale piece would not show on paper without a line round it.
            line = "#555555" if is_tinted and tint in self.look.seats else ""
            self.fill(parent, path, tint if is_tinted else colour, line, 2 if line else 1.5)

    def edge(self, parent: Element, outline: str) -> None:
        """Draws the line along which a piece is cut out."""
        add(parent, "path", d=outline, fill="none", stroke=BLACK, stroke_width=1.0)

    def swatch(self, parent: Element, stylist: Stylist, number: int, outline: str = SQUARE) -> None:
        """Draws one case of a board's style by itself."""
        layer = stylist.layers[number]
        colour, frame = layer.paint.get("colour", [SAND])[0], layer.paint.get("frame")
        self.fill(parent, outline, colour, frame or BLACK, 12 if frame else 2)
        image = stylist.images.index(layer.image) if layer.image else None
        face = Face(pictures=(number,), image=image)
        self.picture(parent, stylist, face, Area.around(100, 100), WOOD)
        if (symbol := layer.captions.get("symbol")) and not symbol.blanks:
            self.text(parent, symbol.line, Area.around(90, 90), 70, self.ink(colour))

    def is_card(self, kind: str) -> bool:
        return self.look.shapes[kind] == "card" and kind not in self.look.pieces

    def home(self, kind: str) -> Surface | None:
        """Returns the first board, or part of one, that holds a kind."""
        boards = ((one, one.board.type) for one in self.surfaces)
        return next((one for one, type in boards if type.element and type.each.name == kind), None)

    def outline(self, kind: str) -> str:
        """Returns the path round an item. For a shape of several cells, it is that of one cell."""
        if self.is_card(kind):
            return SMALL_CARD
        home, pieces = self.home(kind), self.look.pieces.get(kind)
        if pieces or self.look.shapes[kind] == "tile":
            tiling = pieces.tiling if pieces else home and home.board.topology
            return HEXAGON if tiling and tiling.shape == "hex" else SQUARE
        return BAR if home and home.role in ("edges", "links") else DISC

    def first_owner(self, item: int) -> int | None:
        """Returns whose item it is before the setup."""
        owner = self.words.program.read(self.words.program.initial, "owner", item)
        return None if owner == NONE else owner

    def seat_colour(self, owner: int | None) -> str:
        return "" if owner is None else self.look.seats[owner]

    def badge(self, parent: Element, owner: int, x: float, y: float, size: float = 30.0) -> None:
        colour, own = self.seat_colour(owner), moved(parent, x, y, size / 100)
        self.fill(own, DISC, colour, BLACK, 5)
        self.text(
            parent,
            self.words.number(owner + 1),
            Area.around(size, size, x, y),
            size * 0.8,
            self.ink(colour),
            True,
        )

    def label(self, item: int, face: Face) -> str:
        """Returns an item's main words. One that has only the name of its kind has none."""
        own = self.words.program.items[item]
        if face.label is not None or own.id == own.kind:
            return face.label or ""
        name = self.words.spoken_value("item", item)
        return (
            name if own.id in self.words.card_names else re.sub(r"(?<=[a-z]{2})(?=\d+$)", " ", name)
        )

    def token(
        self, parent: Element, item: int, face: Face, owner: int | None, outline: str = DISC
    ) -> None:
        stylist = self.look.items[self.words.program.items[item].kind]
        seat = self.seat_colour(owner)
        is_drawn = bool(face.pictures) or face.image is not None
        colour = face.colour[0] if face.colour else PAPER if is_drawn else seat or WOOD
        rim = face.frame or seat
        self.fill(parent, outline, colour, rim or BLACK, 4 if rim else 1)
        self.edge(parent, outline)
        if outline == BAR:
            words = self.label(item, face) or (
                "" if owner is None else self.words.number(owner + 1)
            )
            self.text(parent, words, Area.around(90, BAR_HEIGHT - 4), 20, self.ink(colour), True)
            return
        side = 72 if outline == DISC else 100
        has_art = self.picture(parent, stylist, face, Area.around(side, side), seat or WOOD, False)
        ink, label, small = self.ink(colour), self.label(item, face), _details(face, " ")
        main = Area.around(76, 40 if small else 76, 0, -8 if small else 0)
        if has_art and label and stylist.is_full:
            small = f"{label}\n{small}"
        if face.symbol:
            self.text(parent, face.symbol, main, 64, ink)
        elif not has_art:
            number = "" if owner is None else self.words.number(owner + 1)
            self.text(parent, label or number, main, 20 if label else 50, ink, True)
        if small and has_art:
            self.fill(parent, "M-36 13h72v22l-12 7h-48l-12-7z", PAPER)
        self.text(parent, small, Area.around(74, 26, 0, 27), 12, BLACK if has_art else ink)
        if owner is not None and (face.symbol or has_art or label):
            self.badge(parent, owner, *((0, -37, 20) if small else (24, 25, 30)))

    def outline_area(self, item: int) -> Area:
        """Returns the area that a shape or a tile covers, around the middle of its first cell."""
        own = self.look.world.items[item]
        pieces = self.look.pieces[own.kind.name]
        middles = [outlines.offset_of(pieces.tiling, at) for at in pieces.footprints[own.id, 0]]
        corners = [
            100 * (at + corner) for at in middles for corner in pieces.tiling.corners.values()
        ]
        xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
        return Area(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    def outlined(
        self,
        parent: Element,
        item: int,
        face: Face,
        owner: int | None,
        pose: int = 0,
        mirrored: bool = False,
    ) -> None:
        """Draws a shape or a tile in a pose. `mirrored` is for the back of a printed piece."""
        look, own = self.look, self.look.world.items[item]
        pieces = look.pieces[own.kind.name]
        stylist = look.items[own.kind.name]
        area = self.outline_area(item)
        shift = 100 * outlines.offset_of(pieces.tiling, pieces.origin(own.id, pose))
        flip = -1 if pose >= FLIPPED or mirrored else 1
        turn = f"rotate({angle_of(pieces.tiling, pose)}) scale({flip} 1)"
        body = add(parent, "g", transform=f"translate({shift.real:.1f} {shift.imag:.1f}) {turn}")
        usual = outlines.shape_colour([*pieces.outlines.by_id].index(own.id))
        tint = face.tint or next(iter(face.colour), "") or self.seat_colour(owner) or usual
        if pieces.are_tiles:
            self._strokes(
                body, outlines.tile_drawing(pieces, own.id, look.terrains[own.kind.name]), tint
            )
            self.edge(body, HEXAGON if pieces.tiling.shape == "hex" else SQUARE)
        else:
            self._strokes(body, outlines.shape_drawing(pieces, own.id), tint)
        self.picture(
            body,
            stylist,
            face,
            area if face.image is not None else Area.around(100, 100),
            tint,
            False,
        )
        if not pieces.are_tiles:
            words = self.label(item, face) + "\n" + _details(face, "\n")
            self.text(parent, words, Area.around(90, 88), 17, self.ink(tint))

    def _strokes(self, parent: Element, strokes: Sequence[outlines.Stroke], tint: str) -> None:
        for colour, path, width in strokes:
            colour = tint if colour == paint.TINT else colour
            if width:
                add(
                    parent,
                    "path",
                    d=path,
                    fill="none",
                    stroke=colour,
                    stroke_width=width,
                    stroke_linejoin="round",
                )
            elif self.low_ink:  # A pale wash still tells one terrain from another.
                add(parent, "path", d=path, fill=colour, fill_opacity=0.2, stroke=colour)
            else:
                self.fill(parent, path, colour)

    def small_card(self, parent: Element, item: int, face: Face) -> None:
        """Draws a card as a picture of a position shows it, with its name and its art."""
        stylist = self.look.items[self.words.program.items[item].kind]
        colour = next(iter(face.colour), PAPER)
        self.fill(parent, SMALL_CARD, colour, face.frame or BLACK, 5 if face.frame else 1.5)
        art, ink = Area(-46, -66, 92, 74), self.ink(colour)
        has_art = self.picture(parent, stylist, face, art, WOOD)
        self.text(parent, face.symbol, art, 48, ink if has_art else face.tint or ink, True)
        words = "\n".join(filter(None, [self.label(item, face), face.note, *map(str, face.costs)]))
        self.text(
            parent,
            words,
            Area(-47, 10, 94, 58) if has_art or face.symbol else Area.around(94, 130),
            19,
            ink,
        )

    def face_down(self, parent: Element, kind: str, outline: str) -> None:
        self.fill(parent, outline, next(iter(self.look.backs.get(kind, ())), BACK), PAPER, 4)
        self.edge(parent, outline)

    def piece(self, parent: Element, item: int, face: Face, owner: int | None) -> None:
        """Draws an item that is not on a board, centred on the origin and about a cell wide."""
        kind = self.words.program.items[item].kind
        if kind in self.look.pieces:
            x, y, width, height = self.outline_area(item)
            scale = 100 / max(width, height) * (1 if self.look.pieces[kind].are_tiles else 1.25)
            centred = moved(parent, -scale * (x + width / 2), -scale * (y + height / 2), scale)
            self.outlined(centred, item, face, owner)
        elif self.is_card(kind):
            self.small_card(parent, item, face)
        else:
            self.token(parent, item, face, owner, self.outline(kind))
