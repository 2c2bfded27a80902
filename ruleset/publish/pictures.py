"""Draws the rulebook's pictures: positions, the designs of a kind, and the signs on a board."""

from collections.abc import Container, Iterator
from xml.etree.ElementTree import Element

from ruleset.language.typed.world import Kind
from ruleset.play.rulebook import copies_in
from ruleset.play.seat_view import ItemGroup, SeatView
from ruleset.publish.board_drawing import BoardDrawing
from ruleset.publish.drawing import BLACK, Area, Pen, add, moved, svg
from ruleset.show.surfaces import surfaces
from ruleset.show.templates import plainly

WIDTH = 900.0
PIECE = 0.62  # the scale of an item in a pile
MOST_SPREAD = 12  # different items; a larger pile shows only its top
TALLEST_BOARD = 480.0
NARROWEST_COLUMN = 300.0


class _Flow:
    """Places blocks side by side, and begins a new row when one is full."""

    def __init__(self, width: float) -> None:
        self.root, self.width = Element("g"), width
        self.left = self.x = self.y = self.right = self.bottom = self._row_bottom = 0.0

    @property
    def room(self) -> float:
        return self.width - self.left

    def place(self, width: float, height: float) -> Element:
        if self.x > self.left and self.x + width > self.width:
            self.new_row()
        block = moved(self.root, self.x, self.y)
        self._row_bottom = max(self._row_bottom, self.y + height + 12)
        self.right = max(self.right, self.x + width)
        self.bottom = max(self.bottom, self._row_bottom)
        self.x += width + 16
        return block

    def new_row(self) -> None:
        self.x, self.y = self.left, self._row_bottom

    def new_column(self) -> None:
        """Goes on beside what has been placed, if there is room."""
        if self.right and self.width - self.right >= NARROWEST_COLUMN:
            self.left, self._row_bottom = self.right + 20, 0.0

    def drawing(self) -> str:
        """Returns the SVG. It has the flow's full width, so that all pictures share a scale."""
        left = (self.right - self.width) / 2
        return svg(self.root, Area(left - 4, -4, self.width + 8, self.bottom + 4))


def position(
    pen: Pen, view: SeatView, only: Container[int] | None = None, width: float = WIDTH
) -> str:
    """Draws the boards and the piles. With `only`, it draws just those that have these zones."""
    flow = _Flow(width)
    for number, surface in enumerate(pen.surfaces):
        board = BoardDrawing(pen, number, view) if surface.host is None else None
        if board and (only is None or any(zone in only for zone, _ in board.spots())):
            area, owner = board.area, view.program.zones[surface.cells.start].owner
            widest, top = (width, 0) if owner is None else (WIDTH / 2 - 10, 24)
            scale = min(1.0, widest / area.width, TALLEST_BOARD / area.height)
            block = flow.place(scale * area.width, scale * area.height + top)
            board.draw(moved(block, -scale * area.x, top - scale * area.y, scale))
            if owner is not None:
                title = Area(0, 0, scale * area.width, 22)
                pen.text(block, pen.words.seat(owner), title, 17, bold=True)
    flow.new_column()
    for owner in (None, *range(view.program.players)):
        flow.new_row()
        for zone in view.zones(owner):
            if zone in only if only is not None else not view.is_empty(zone):
                _pile(pen, view, zone, flow)
    return flow.drawing()


def _pile(pen: Pen, view: SeatView, zone: int, flow: _Flow) -> None:
    own, groups = view.program.zones[zone], view.groups(zone)
    kind, count = own.kind or "", sum(group.size for group in groups)
    is_card = pen.is_card(kind)
    if own.visible == "none":
        groups = [ItemGroup(1, count)] if count else []
    elif len(groups) > MOST_SPREAD or pen.look.stacks(own.declared_name):
        groups = [group._replace(size=1) for group in groups[:1]]
    title = f"{pen.words.place(zone)} ({pen.words.number(count)})"
    step, height = (112 if is_card else 130) * PIECE, (140 if is_card else 125) * PIECE
    per_row = int(flow.room / step)
    width = max(min(len(groups) or 1, per_row) * step, min(flow.room, 10.0 * len(title)))
    block = flow.place(width, 26 + (height + 6) * max(1, -(-len(groups) // per_row)))
    pen.text(block, title, Area(0, 0, width, 22), 15)
    if not groups:
        empty = moved(block, width / 2, 26 + height / 2, PIECE)
        add(empty, "path", d=pen.outline(kind), fill="none", stroke="#999999", stroke_dasharray=6)
    for number, group in enumerate(groups):
        row, column = divmod(number, per_row)
        x = width / 2 + step * (column - (min(len(groups), per_row) - 1) / 2)
        place = moved(block, x, 26 + height / 2 + row * (height + 6), PIECE)
        if group.item is None:
            pen.face_down(place, kind, pen.outline(kind))
        else:
            pen.piece(place, group.item, group.face, group.owner)
        if groups[1:]:
            _count(pen, place, group.size)


def _count(pen: Pen, piece: Element, count: int) -> None:
    if count > 1:
        add(piece, "rect", x=6, y=-70, width=54, height=28, rx=14, fill=BLACK)
        pen.text(piece, f"×{pen.words.number(count)}", Area(6, -70, 54, 28), 21, "#ffffff", True)


def designs(pen: Pen, kind: Kind) -> str:
    """Draws each different item of a kind once, with its copies."""
    flow, copies = _Flow(WIDTH), copies_in(pen.look, kind)
    faces = pen.look.items[kind.name].on_paper([*copies])
    for (item, count), face in zip(copies.items(), faces, strict=True):
        place = moved(flow.place(72, 96), 36, 50, 0.7)
        pen.piece(place, item, face, pen.first_owner(item))
        _count(pen, place, count)
    return flow.drawing()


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
    """Yields a small picture of each kind and each case of a board, by the key of its words."""
    for kind in (kind for kind in pen.look.world.kinds.values() if kind.items):
        root, item = Element("g"), kind.items[0]
        (face,) = pen.look.items[kind.name].on_paper([item])
        pen.piece(root, item, face, pen.first_owner(item))
        yield plainly(kind.name), svg(root, Area.around(130, 144))
    for stylist in pen.look.boards.values():
        for number, layer in enumerate(stylist.layers):
            if layer.name and (layer.paint or layer.is_sign):
                pen.swatch(root := Element("g"), stylist, number)
                yield plainly(layer.name), svg(root, Area.around(104, 104))
