"""Draws positions for the rulebook: the setup, and what an example's moves change."""

from collections.abc import Container, Iterator
from xml.etree.ElementTree import Element

from ruleset.play.seat_view import ItemGroup, SeatView
from ruleset.publish.board_drawing import SAND, BoardDrawing
from ruleset.publish.drawing import (
    BLACK,
    DISC,
    SMALL_CARD,
    SQUARE,
    WOOD,
    Area,
    Pen,
    add,
    moved,
    svg,
)
from ruleset.show.faces import Face
from ruleset.show.surfaces import surfaces
from ruleset.show.templates import plainly

WIDTH = 900.0
PIECE = 0.62  # the scale of an item in a pile
MOST_SPREAD = 12  # different items; a larger pile shows only its top
TALLEST_BOARD = 620.0


class _Flow:
    """Places blocks side by side, and begins a new row when one is full."""

    def __init__(self, width: float) -> None:
        self.root, self.width = Element("g"), width
        self.x = self.y = self.bottom = 0.0

    def place(self, width: float, height: float) -> Element:
        if self.x and self.x + width > self.width:
            self.new_row()
        block = moved(self.root, self.x, self.y)
        self.x, self.bottom = self.x + width + 16, max(self.bottom, self.y + height + 12)
        return block

    def new_row(self) -> None:
        self.x, self.y = 0.0, self.bottom


def position(
    pen: Pen, view: SeatView, only: Container[int] | None = None, width: float = WIDTH
) -> str:
    """Draws the boards and the piles. With `only`, it draws just those that have these zones."""
    flow, words = _Flow(width), pen.words
    for number, surface in enumerate(surfaces(pen.look.world)):
        board = BoardDrawing(pen, number, view) if surface.host is None else None
        if board and (only is None or any(zone in only for zone, _ in board.spots())):
            area, owner = board.area, view.program.zones[surface.cells.start].owner
            scale = min(
                1.0,
                (width if owner is None else WIDTH / 2 - 10) / area.width,
                TALLEST_BOARD / area.height,
            )
            block = flow.place(scale * area.width, scale * area.height + 24)
            board.draw(moved(block, -scale * area.x, 24 - scale * area.y, scale))
            if owner is not None:
                pen.text(
                    block, words.seat(owner), Area(0, 0, scale * area.width, 22), 17, bold=True
                )
    for owner in (None, *range(view.program.players)):
        flow.new_row()
        for zone in view.zones(owner):
            if zone in only if only is not None else not view.is_empty(zone):
                _pile(pen, view, zone, flow)
    return svg(flow.root, Area(-4, -4, width + 8, max(flow.bottom, 1.0) + 4))


def _pile(pen: Pen, view: SeatView, zone: int, flow: _Flow) -> None:
    own, groups = view.program.zones[zone], view.groups(zone)
    is_card = pen.look.shapes[own.kind or ""] == "card" and own.kind not in pen.look.pieces
    count = sum(group.size for group in groups)
    if own.visible == "none":
        groups = [ItemGroup(1, count)] if count else []
    elif len(groups) > MOST_SPREAD or pen.look.stacks(own.declared_name):
        groups = [group._replace(size=1) for group in groups[:1]]
    title = f"{pen.words.place(zone)} ({pen.words.number(count)})"
    step, height = (112 if is_card else 130) * PIECE, (140 if is_card else 125) * PIECE
    per_row = int(flow.width / step)
    width = max(min(len(groups), per_row) * step, min(flow.width, 10.0 * len(title)))
    block = flow.place(width, 26 + (height + 6) * max(1, -(-len(groups) // per_row)))
    pen.text(block, title, Area(0, 0, width, 22), 15)
    for number, group in enumerate(groups):
        row, column = divmod(number, per_row)
        x = width / 2 + step * (column - (min(len(groups), per_row) - 1) / 2)
        place = moved(block, x, 26 + height / 2 + row * (height + 6), PIECE)
        if group.item is None:
            pen.face_down(
                place,
                own.kind or "",
                SMALL_CARD
                if is_card
                else DISC
                if pen.look.shapes[own.kind or ""] == "token"
                else SQUARE,
            )
        else:
            pen.piece(place, group.item, group.face, group.owner)
        if group.size > 1 and groups[1:]:
            add(place, "rect", x=8, y=-76, width=48, height=28, rx=14, fill=BLACK)
            pen.text(
                place, f"×{pen.words.number(group.size)}", Area(8, -76, 48, 28), 21, "#ffffff", True
            )


def changed_zones(before: SeatView, after: SeatView) -> set[int]:
    zones = range(len(before.program.zones))
    found = {zone for zone in zones if before.groups(zone) != after.groups(zone)}
    for surface in surfaces(before.look.world):
        if stylist := before.look.boards.get(surface.board.name):
            faces = (stylist.faces(view.viewer, surface.cells) for view in (before, after))
            found |= {
                cell for cell, old, new in zip(surface.cells, *faces, strict=True) if old != new
            }
    return found


def signs(pen: Pen) -> Iterator[tuple[str, str]]:
    """Yields a swatch for each case of a board's style, by the key of the words about it."""
    for stylist in pen.look.boards.values():
        for number, layer in enumerate(stylist.layers):
            if layer.name and (layer.paint or layer.is_sign):
                root, symbol = Element("g"), layer.captions.get("symbol")
                colour = layer.paint.get("colour", [SAND])[0]
                pen.fill(
                    root,
                    SQUARE,
                    colour,
                    layer.paint.get("frame", BLACK),
                    12 if "frame" in layer.paint else 2,
                )
                face = Face(
                    pictures=(number,),
                    image=stylist.images.index(layer.image) if layer.image else None,
                )
                pen.picture(root, stylist, face, Area.around(100, 100), WOOD)
                if symbol and not symbol.blanks:
                    pen.text(root, symbol.line, Area.around(90, 90), 70, pen.ink(colour))
                yield plainly(layer.name), svg(root, Area.around(104, 104))
