"""Writes a Tabletop Simulator save, with the pieces where the setup leaves them.

The keys are those of the "Save File Format" page of the program's knowledge base. Its "Asset
Creation" page gives the limits on images. The table's `x` runs to the right, `y` up, and `z` away
from the first player. A poker card at scale 1 is about 2.2 by 3.1 units, and a tile 2 by 2.
"""

import io
import json
import math
from collections.abc import Iterator
from itertools import count, groupby
from typing import Any
from urllib.parse import quote

from interpreter.decode.views import pile
from interpreter.ir import NONE
from interpreter.ir.spots import FLIPPED, angle_of
from ruleset.play.rulebook import rulebook, without_code
from ruleset.play.seat_view import SeatView
from ruleset.publish.art import MM_PER_INCH
from ruleset.publish.board_drawing import BoardDrawing
from ruleset.publish.export import Page, Renderer, file_names
from ruleset.publish.inventory import Inventory, Piece
from ruleset.publish.typesetter import Typesetter

Json = dict[str, Any]

MOST_PIXELS = 4096
COLUMNS, ROWS = 10, 7
CARDS_ON_A_SHEET = COLUMNS * ROWS - 1  # The last slot is kept for the face of a hidden card.
MM_PER_UNIT, CARD_HEIGHT = 28.4, 88.0
TABLE_TOP, SPACING, WIDEST_ROW = 1.2, 0.9, 40.0
MOST_SPREAD = 12  # A larger pile that is face up goes in a deck or a bag.
SEATS = ("White", "Red", "Blue", "Green", "Yellow", "Orange", "Purple", "Pink", "Teal", "Brown")
BOX_TILE, ROUND_TILE = 0, 2


class Save:
    """Gathers the objects and their images. `address` is where the images will be, as a URL."""

    def __init__(
        self, setter: Typesetter, inventory: Inventory, view: SeatView, address: str
    ) -> None:
        self.inventory, self.view, self.words = inventory, view, view.words
        self._address, self._names = address.rstrip("/"), file_names(inventory.pieces)
        self._renderer = Renderer(setter, inventory.pieces)
        self._pages: dict[
            str, tuple[Page, bool]
        ] = {}  # by file: the page, and whether it is opaque
        self._pieces = {
            item: p
            for p in inventory.pieces
            if p.form not in ("marker", "board")
            for item in p.items
        }
        self._cards: dict[str, tuple[int, Json]] = {}  # by key: the CardID, and its sheet's entry
        self._guids = count()
        self._add_sheets()

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Yields each file's name and bytes. The save comes last, once its images are there."""
        from PIL import Image

        save = self._save()
        for name, (page, is_opaque) in self._pages.items():
            longest = max(page.cell[0] * page.columns, page.cell[1] * page.rows) / MM_PER_INCH
            (png,) = self._renderer.pngs([page], min(300, (MOST_PIXELS - 1) / longest))
            if is_opaque:
                image, data = Image.open(io.BytesIO(png)).convert("RGBA"), io.BytesIO()
                white = Image.new("RGBA", image.size, "white")
                Image.alpha_composite(white, image).convert("RGB").save(
                    data, "PNG", compress_level=3
                )
                png = data.getvalue()
            yield name, png
        yield "save.json", json.dumps(save, indent=1).encode()

    def _image(self, name: str, page: Page, is_opaque: bool = True) -> str:
        self._pages[name] = page, is_opaque
        return f"{self._address}/{quote(name) if self._address.startswith('http') else name}"

    def _add_sheets(self) -> None:
        numbers = self._renderer.numbers
        cards = [piece for piece in self.inventory.pieces if piece.form == "card"]

        def back_of(piece: Piece) -> int:
            return numbers[piece.key, True]

        decks = count(1)
        for back, group in groupby(sorted(cards, key=back_of), back_of):
            alike = list(group)
            for start in range(0, len(alike), CARDS_ON_A_SHEET):
                own, deck = alike[start : start + CARDS_ON_A_SHEET], next(decks)
                columns = min(COLUMNS, max(2, math.ceil(math.sqrt(1.4 * (len(own) + 1)))))
                rows = max(2, math.ceil((len(own) + 1) / columns))
                sheet = Page(
                    [numbers[piece.key, False] for piece in own], own[0].size, columns, rows
                )
                entry = {
                    "FaceURL": self._image(f"deck-{deck}.png", sheet),
                    "BackURL": self._image(f"deck-{deck}.back.png", Page([back], own[0].size)),
                    "NumWidth": columns,
                    "NumHeight": rows,
                    "BackIsHidden": True,
                    "UniqueBack": False,
                }
                self._cards |= {
                    piece.key: (100 * deck + n, {str(deck): entry}) for n, piece in enumerate(own)
                }

    def _object(
        self, name: str, nickname: str, at: complex = 0j, scale: float = 1.0, **more: Any
    ) -> Json:
        transform = {"posX": round(at.real, 3), "posY": TABLE_TOP, "posZ": round(at.imag, 3)}
        transform |= {"rotX": 0.0, "rotY": 180.0, "rotZ": 0.0}
        transform |= {"scaleX": round(scale, 4), "scaleY": 1.0, "scaleZ": round(scale, 4)}
        guid = f"{next(self._guids) + 0xA00000:06x}"
        white = {"r": 1.0, "g": 1.0, "b": 1.0}
        return {
            "Name": name,
            "Transform": transform,
            "Nickname": _plain(nickname),
            "ColorDiffuse": white,
            "GUID": guid,
            **more,
        }

    def _piece(self, piece: Piece, at: complex = 0j, is_face_down: bool = False) -> Json:
        if piece.form == "card":
            card, sheet = self._cards[piece.key]
            text = _plain((piece.front.card or {}).get("text", ""))
            more = {
                "Description": text,
                "CardID": card,
                "CustomDeck": sheet,
                "Hands": True,
                "HideWhenFaceDown": True,
            }
            found = self._object("Card", piece.name, at, piece.size[1] / CARD_HEIGHT, **more)
        else:
            found = self._flat_piece(piece, at)
        found["Transform"]["rotZ"] = 180.0 if is_face_down else 0.0
        return found

    def _flat_piece(self, piece: Piece, at: complex) -> Json:
        """Every image is square, so that its scale does not depend on which side is the longer."""
        side, numbers, name = max(piece.size), self._renderer.numbers, self._names[piece.key]
        is_cut_out = (
            piece.form == "shape" or piece.form != "board" and piece.size[0] != piece.size[1]
        )
        image: Json = {
            "ImageURL": self._image(
                f"{name}.png", Page([numbers[piece.key, False]], (side, side)), not is_cut_out
            )
        }
        if is_cut_out:
            image["CustomToken"] = {
                "Thickness": 0.1,
                "MergeDistancePixels": 15.0,
                "Stackable": False,
            }
        else:
            back = Page([numbers[piece.key, bool(piece.back)]], (side, side))
            image["ImageSecondaryURL"] = (
                self._image(f"{name}.back.png", back) if piece.back else image["ImageURL"]
            )
            form = ROUND_TILE if piece.form == "token" else BOX_TILE
            image["CustomTile"] = {
                "Type": form,
                "Thickness": 0.1,
                "Stackable": False,
                "Stretch": True,
            }
        kind = "Custom_Token" if is_cut_out else "Custom_Tile"
        return self._object(
            kind,
            piece.name,
            at,
            side / MM_PER_UNIT / 2,
            CustomImage=image,
            Locked=piece.form == "board",
        )

    def _zone(self, zone: int, is_spread: bool) -> list[Json]:
        """Returns a zone's items as objects: each by itself, or all in one deck or bag."""
        own = self.view.program.zones[zone]
        pieces = [
            self._pieces[item] for item in pile(self.view.program, self.view.viewer.slots, zone)
        ]
        is_hidden = own.visible == "none" or own.visible != "all" and own.owner is None
        if len(pieces) == 1 or is_spread:
            return [self._piece(piece, is_face_down=is_hidden) for piece in pieces]
        # The first card of a deck is its top when it lies face down, and a bag gives out its last.
        is_deck = pieces[0].form == "card"
        inside = [
            self._piece(piece) for piece in (pieces if is_deck and is_hidden else pieces[::-1])
        ]
        name = self.words.place(zone)
        if not is_deck:
            return [self._object("Bag", name, ContainedObjects=inside)]
        sheets = {key: sheet for card in inside for key, sheet in card["CustomDeck"].items()}
        more: Json = {
            "DeckIDs": [card["CardID"] for card in inside],
            "CustomDeck": sheets,
            "ContainedObjects": inside,
        }
        deck = self._object("Deck", name, scale=pieces[0].size[1] / CARD_HEIGHT, **more)
        deck["Transform"]["rotZ"] = 180.0 if is_hidden else 0.0
        return [deck]

    def _is_spread(self, zone: int) -> bool:
        view, own = self.view, self.view.program.zones[zone]
        is_small = view.program.read(view.viewer.slots, "count", zone) <= MOST_SPREAD
        return own.visible == "all" and is_small and not view.look.stacks(own.declared_name)

    def _marker_bags(self) -> Iterator[Json]:
        for piece in (piece for piece in self.inventory.pieces if piece.form == "marker"):
            yield self._object("Infinite_Bag", piece.name, ContainedObjects=[self._piece(piece)])

    def _board(self, number: int, corner: complex) -> tuple[list[Json], complex]:
        """Lays a board down from its near left corner. Returns the objects and the board's size."""
        view, drawing = self.view, BoardDrawing(self.inventory.pen, number, self.view)
        scale, area = self.inventory.cell_size(drawing.board) / 100 / MM_PER_UNIT, drawing.area
        side = scale * max(area.width, area.height)
        middle = corner + complex(side, side) / 2
        boards = (
            piece
            for piece in self.inventory.pieces
            if piece.form == "board" and piece.items == (number,)
        )
        found = [self._piece(piece, middle) for piece in boards]
        heights: dict[complex, int] = {}
        for zone, spot in drawing.spots():
            at = (
                middle
                + scale
                * (spot - complex(area.x + area.width / 2, area.y + area.height / 2)).conjugate()
            )
            for item in reversed(pile(view.program, view.viewer.slots, zone)):
                found.append(
                    own := self._piece(
                        self._pieces[item], at, view.program.zones[zone].visible == "none"
                    )
                )
                heights[spot] = heights.get(spot, 0) + 1
                own["Transform"]["posY"] += 0.2 * heights[spot]
                pieces = view.look.pieces.get(self._pieces[item].kind)
                if pieces and (pose := view.pose(item)) != NONE:
                    own["Transform"]["rotY"] = (180.0 + angle_of(pieces.tiling, pose)) % 360
                    own["Transform"]["rotZ"] = 180.0 if pose >= FLIPPED else 0.0
        return found, complex(side, side)

    def _save(self) -> Json:
        view, words, objects = self.view, self.words, list[Json]()
        corner, depth = 0j, 0.0
        for number, surface in enumerate(self.inventory.pen.surfaces):
            if surface.host is None:
                own, size = self._board(number, corner)
                objects += own
                corner, depth = corner + size.real + SPACING, max(depth, size.imag)
        hands, z = dict[int, list[Json]](), -2.5
        for owner in (None, *range(view.program.players)):
            row = [] if owner is not None else list(self._marker_bags())
            for zone, own_zone in enumerate(view.program.zones):
                if own_zone.owner != owner or own_zone.board or view.is_empty(zone):
                    continue
                is_hand = own_zone.visible == "owner" and self.inventory.pen.is_card(
                    own_zone.kind or ""
                )
                if is_hand and owner is not None and owner < len(SEATS):
                    hands.setdefault(owner, []).extend(self._zone(zone, True))
                else:
                    row += self._zone(zone, self._is_spread(zone))
            z = _in_rows(row, z)
            objects += row
        _centre(objects, depth, z)
        seats = min(view.program.players, len(SEATS))
        zones = [_hand_zone(seat, seats) for seat in range(seats)]
        for seat, cards in hands.items():
            hand = zones[seat]["Transform"]
            for place, card in enumerate(cards):
                x = hand["posX"] + 8 * ((place + 0.5) / len(cards) - 0.5)
                card["Transform"] |= {"posX": x, "posY": hand["posY"], "posZ": hand["posZ"]}
            objects += cards
        rules = _plain(_rules_text(view))
        name = _plain(words.line(words.game.name))
        return {
            "SaveName": name,
            "GameMode": name,
            "Table": "Table_RPG",
            "Sky": "Sky_Museum",
            "Note": "",
            "Rules": rules,
            "LuaScript": "",
            "LuaScriptState": "",
            "XmlUI": "",
            "Hands": {"Enable": True, "DisableUnused": False, "Hiding": 0, "HandTransforms": zones},
            "TabStates": {
                "0": {"title": words.say("Rules"), "body": rules, "color": "Grey", "id": 0}
            },
            "ObjectStates": objects,
        }


def _in_rows(objects: list[Json], z: float) -> float:
    """Lays objects in rows from `z` toward the first player. Returns where the next row goes."""
    x = depth = 0.0
    for one in objects:
        size = (3.2 if one["Name"] in ("Card", "Deck") else 2.6) * one["Transform"]["scaleX"]
        if x + size > WIDEST_ROW:
            x, z, depth = 0.0, z - depth - SPACING, 0.0
        one["Transform"] |= {"posX": round(x + size / 2, 3), "posZ": round(z, 3)}
        x, depth = x + size + SPACING / 3, max(depth, size)
    return z - depth - SPACING if objects else z


def _centre(objects: list[Json], far: float, near: float) -> None:
    right = max((one["Transform"]["posX"] for one in objects), default=0.0)
    for transform in (one["Transform"] for one in objects):
        transform["posX"] = round(transform["posX"] - right / 2, 3)
        transform["posZ"] = round(transform["posZ"] - (far + near) / 2, 3)


def _hand_zone(seat: int, players: int) -> Json:
    """The seats go round the table, with the first half along its near side."""
    near = math.ceil(players / 2)
    place, is_near = (near - 1) / 2 - seat % near, seat < near
    transform = {
        "posX": 12.0 * (place if is_near else -place),
        "posY": 4.0,
        "posZ": -20.0 if is_near else 20.0,
    }
    transform |= {"rotX": 0.0, "rotY": 0.0 if is_near else 180.0, "rotZ": 0.0}
    return {
        "Color": SEATS[seat],
        "Transform": transform | {"scaleX": 11.0, "scaleY": 6.0, "scaleZ": 4.0},
    }


def _rules_text(view: SeatView) -> str:
    lines = []
    for section in (one for one in without_code(rulebook(view.look)) if one.topic != "cards"):
        lines.append(section.heading.upper())
        for entry in section.entries:
            lines += [
                ": ".join(filter(None, [entry.title, entry.prose])),
                *(f"- {p}" for p in entry.points),
            ]
        lines.append("")
    return "\n".join(lines)


def _plain(text: str) -> str:
    """The program reads `[b]` and the like as formatting, so brackets become full-width ones."""
    return text.replace("[", "［").replace("]", "］")
