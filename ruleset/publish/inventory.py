"""Lists what is in a game's box: each different piece, with its design, its size and its copies."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple
from xml.etree.ElementTree import Element

from interpreter.ir.spots import FLIPPED
from ruleset.diagnostics import Diagnostic
from ruleset.diagnostics.codes import Code
from ruleset.language.typed.cards import id_field
from ruleset.language.typed.world import Board, Kind
from ruleset.publish.art import Image
from ruleset.publish.board_drawing import BoardDrawing, token_scale
from ruleset.publish.drawing import (
    BACK,
    BAR,
    BAR_HEIGHT,
    DISC,
    HEXAGON,
    PAPER,
    SQUARE,
    WOOD,
    Area,
    Pen,
    moved,
    svg,
)
from ruleset.publish.text import cleaned
from ruleset.show.faces import Face
from ruleset.show.templates import capital
from ruleset.spec.model.look import CARD_SIZES
from ruleset.spec.text.names import fold
from ruleset.spec.text.source import Placed

SMALLEST_TEXT = 6.0  # points
POINTS_PER_MM = 72 / 25.4
LOOSE_TOKEN, LOOSE_TILE, SMALLEST_TOKEN = 20.0, 30.0, 16.0  # millimetres
ART_SHARE = 0.42  # of a card's height

Form = Literal["card", "token", "tile", "shape", "marker", "board"]


class Side(NamedTuple):
    """One side of a piece: either the parts of a `card`, for its template, or a `drawing`.

    `art` is the picture on a card.
    """

    card: dict[str, Any] | None = None
    drawing: str = ""
    art: Image | None = None

    @property
    def fingerprint(self) -> str:
        return json.dumps([self.card, self.drawing, self.art and self.art.digest])


class Piece(NamedTuple):
    """One design. `items` are its copies, `size` is in millimetres, and `at` is its source."""

    key: str
    name: str
    kind: str
    form: Form
    size: tuple[float, float]
    front: Side
    back: Side | None
    items: tuple[int, ...]
    at: Placed

    @property
    def copies(self) -> int:
        return len(self.items)

    @property
    def is_square(self) -> bool:
        return self.form in ("tile", "marker") and self.size[0] == self.size[1]


class Inventory:
    """`card_size` is one of `CARD_SIZES`, in place of those in the look.

    A board's `items` are the numbers of its surfaces, and a marker's are the cells that it fits.
    """

    def __init__(self, pen: Pen, card_size: str | None = None) -> None:
        self.pen, self.look, self.words, self._card_size = pen, pen.look, pen.words, card_size
        self.warnings: list[Diagnostic] = []
        kinds = self.look.world.kinds.values()
        self.pieces = [
            *(piece for kind in kinds for piece in self._pieces(kind)),
            *self._markers(),
            *self._boards(),
        ]

    def cell_size(self, board: Board) -> float:
        """Returns how many millimetres wide a board's cells are printed."""
        board = board.host or board
        styles = {fold(name): style for name, style in self.look.written.boards.items()}
        if (style := styles.get(fold(board.name))) and style.size:
            return float(style.size)
        if not board.topology.tiled:
            return 15.0 if board.parts else 45.0 if board.topology.per_copy <= 16 else 24.0
        if board.pieces:
            return 45.0 if board.pieces.are_tiles else 22.0
        if board.layers or board.parts and board.topology.shape == "hex":
            return 52.0
        on_one_page = 188 // (board.topology.columns + 0.7)
        return min(40.0, on_one_page) if on_one_page >= 18 else 20.0

    def _pieces(self, kind: Kind) -> Iterator[Piece]:
        look, program, stylist = self.look, self.words.program, self.look.items[kind.name]
        is_card = self.pen.is_card(kind.name)
        alike: dict[tuple[str, int | None], list[int]] = {}
        for item in kind.items:
            # The players' sets of cards are alike, but their tokens have their colours.
            owner = None if is_card else self.pen.first_owner(item)
            alike.setdefault((program.items[item].id, owner), []).append(item)
        faces = stylist.on_paper([items[0] for items in alike.values()])
        for ((id, owner), items), face in zip(alike.items(), faces, strict=True):
            printed = id_field(kind).printed.get(look.world.items[items[0]].id)
            at = printed and next(iter(printed.texts.values()), printed.name) or kind.name
            name = self.words.spoken_value("item", items[0])
            key = f"{kind.name}-{id}" + ("" if owner is None else f"-P{owner + 1}")
            name += "" if owner is None else f" ({self.words.seat(owner)})"
            about = Piece(key, name, kind.name, "card", (0, 0), Side(), None, tuple(items), at)
            yield self._card(about, face) if is_card else self._flat_piece(about, face, owner)
            if printed and printed.texts and not is_card:
                message = (
                    f"`{name}` is not a card, so it has no room for its text; players can read "
                    f"that in the rulebook, or the look can give `{kind.name}` `shape: card`"
                )
                self.warnings.append(at.warning(Code.PRINT, message))

    def _card(self, piece: Piece, face: Face) -> Piece:
        pen, stylist, item = self.pen, self.look.items[piece.kind], piece.items[0]
        styles = {fold(name): style for name, style in self.look.written.items.items()}
        own = styles.get(fold(piece.kind))
        width, height = CARD_SIZES[self._card_size or fold(own and own.size or "poker")]
        art = None
        if face.image is not None:
            art = pen.art.image(stylist.images[face.image], (width - 7, height * ART_SHARE))
        if art is None and face.pictures:
            root = Element("g")
            pen.picture(root, stylist, face._replace(image=None), Area(0, 0, 100, 100), WOOD)
            art = Image(svg(root, Area(0, 0, 100, 100)).encode(), ".svg", None)
        colours = list(face.colour or [PAPER])
        card = {
            "is_full": stylist.is_full,
            "name": pen.label(item, face),
            "symbol": face.symbol,
            "costs": [[stat.name, stat.value] for stat in face.costs],
            "facts": list(face.facts),
            "note": face.note,
            "text": face.text,
            "remarks": list(face.remarks),
            "stats": [[stat.name, stat.value] for stat in face.stats],
            **self._paint(colours, face.frame, face.tint),
        }
        is_photo = art is not None and face.image is not None
        front = Side(cleaned(card), art=None if pen.low_ink and is_photo else art)
        return piece._replace(
            size=(width, height), front=front, back=self._card_back(piece, (width, height))
        )

    def _paint(self, colours: list[str], frame: str = "", tint: str = "") -> dict[str, Any]:
        if self.pen.low_ink:
            frame, colours = frame or (colours[0] if colours != [PAPER] else ""), ["#ffffff"]
        return {"colours": colours, "ink": self.pen.ink(colours[0]), "frame": frame, "tint": tint}

    def _card_back(self, piece: Piece, size: tuple[float, float]) -> Side:
        look, words, item = self.look, self.words, piece.items[0]
        attrs = (attr for attr in words.program.shown_attrs if attr.on_back and item in attr.items)
        written = None if self.pen.low_ink else look.back_images.get(piece.kind)
        card = {
            "is_back": True,
            "name": words.line(words.game.name),
            "note": capital(words.spoken(piece.kind)),
            "facts": [words.clue(attr, [attr.value_of(item)]) for attr in attrs],
            **self._paint(list(look.backs.get(piece.kind) or [BACK])),
        }
        return Side(cleaned(card), art=self.pen.art.image(written, size) if written else None)

    def _width(self, kind: str, outline: str) -> float:
        """Returns how wide a token or a tile is printed, or one cell of a shape."""
        if (home := self.pen.home(kind)) is None:
            return LOOSE_TOKEN if outline == DISC else LOOSE_TILE
        cell = self.cell_size(home.board)
        if outline == BAR:
            return max(LOOSE_TOKEN, round(0.45 * cell))
        if outline == DISC:
            return max(min(SMALLEST_TOKEN, cell), round(cell * token_scale(home)))
        return cell

    def _flat_piece(self, piece: Piece, face: Face, owner: int | None) -> Piece:
        pen, look, item = self.pen, self.look, piece.items[0]
        front, back = Element("g"), Element("g")
        outline = pen.outline(piece.kind)
        width = self._width(piece.kind, outline)
        pen.smallest, form = float("inf"), piece.form
        if pieces := look.pieces.get(piece.kind):
            area, form = pen.outline_area(item), "tile" if pieces.are_tiles else "shape"
            pen.outlined(front, item, face, owner)
        else:
            area, form = _area_of(outline), "token" if outline in (DISC, BAR) else "tile"
            pen.token(front, item, face, owner, outline)
        size = round(width * area.width / 100, 2), round(width * area.height / 100, 2)
        if face.image is not None:
            pen.art.image(look.items[piece.kind].images[face.image], size)
        self._check_text(piece.name, piece.at, width)
        if pieces and max(pieces.poses) >= FLIPPED:
            pen.outlined(moved(back, 2 * area.x + area.width, 0), item, face, owner, mirrored=True)
        elif form != "shape" and self._is_ever_hidden(piece.kind):
            pen.face_down(back, piece.kind, outline)
        sides = Side(drawing=svg(front, area)), Side(drawing=svg(back, area)) if len(back) else None
        return piece._replace(form=form, size=size, front=sides[0], back=sides[1])

    def _is_ever_hidden(self, kind: str) -> bool:
        return any(zone.kind == kind and zone.visible != "all" for zone in self.words.program.zones)

    def _markers(self) -> Iterator[Piece]:
        """Paper cannot change, so each flag that play sets on a cell has a marker for each cell."""
        for board in (board for board in self.look.world.boards.values() if not board.host):
            stylist, cell, cells = self.look.boards[board.name], self.cell_size(board), board.cells
            outline = HEXAGON if board.topology.shape == "hex" else SQUARE
            for flag, layer in () if board.topology.grows else stylist.changing_flags():
                root, area, name = Element("g"), _area_of(outline), self.words.spoken(flag.name)
                if layer is not None:
                    self.pen.swatch(root, stylist, layer, outline)
                if layer is None or not stylist.layers[layer].is_sign:
                    self.pen.fill(moved(root, 0, 0, 0.8), outline, PAPER)
                    self.pen.text(root, name, Area.around(76, 76), 24, bold=True)
                self.pen.edge(root, outline)
                key = f"marker-{board.name}-{flag.name}"
                size = (cell, round(cell * area.height / 100, 2))
                front = Side(drawing=svg(root, area))
                yield Piece(key, name, key, "marker", size, front, None, (*cells,), board.name)

    def _boards(self) -> Iterator[Piece]:
        copies = Counter[str]()
        for number, surface in enumerate(self.pen.surfaces):
            board = surface.board
            if surface.host is None and not board.topology.grows:
                copies[board.name] += 1
                drawing, root = BoardDrawing(self.pen, number), Element("g")
                area = drawing.area
                cell = self.cell_size(board)
                name = self.words.spoken(board.name)
                self.pen.smallest = float("inf")
                drawing.draw(root)
                self._check_text(name, board.name, cell)
                size = round(cell * area.width / 100, 2), round(cell * area.height / 100, 2)
                key = f"board-{board.name}" + f"-P{copies[board.name]}" * board.per_player
                front = Side(drawing=svg(root, area))
                yield Piece(
                    key, name, board.name, "board", size, front, None, (number,), board.name
                )

    def _check_text(self, name: str, at: Placed, cell: float) -> None:
        if (points := self.pen.smallest * cell / 100 * POINTS_PER_MM) < SMALLEST_TEXT - 0.05:
            message = (
                f"the text of `{name}` fits only at {points:.1f} points, under the floor of "
                f"{SMALLEST_TEXT:g}; shorten it, or give the board a larger `size`"
            )
            self.warnings.append(at.warning(Code.PRINT, message))


def _area_of(outline: str) -> Area:
    return Area.around(100, {HEXAGON: 115.47, BAR: BAR_HEIGHT}.get(outline, 100))
