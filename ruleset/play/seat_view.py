"""The zones and vars as one seat sees them, for the terminal and the browser to show."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from interpreter.decode.views import Viewer, pile, plain
from interpreter.ir import NONE
from interpreter.ir.program import Slots, Var
from ruleset.play.loaded_game import LoadedGame
from ruleset.show.faces import Face
from ruleset.show.move_formulas import Offer
from ruleset.show.stats import ShownStat


class ItemGroup(NamedTuple):
    """Items of one zone that look alike.

    `depth` is that of the topmost, and `item` is one of them, or None if the seat cannot see them.
    `clues` has, in words, what the seat has been shown of them or can read on their backs.
    """

    depth: int
    size: int
    item: int | None = None
    owner: int | None = None
    face: Face = Face()
    clues: tuple[str, ...] = ()


class Place(NamedTuple):
    """Where an item lies: its zone's name, and its depth from the top, counted from 1."""

    zone: str
    depth: int

    def __str__(self) -> str:
        return f"{self.zone}#{self.depth}"

    @property
    def key(self) -> str:
        """The key of the choice that picks the item here. `picking` describes keys."""
        return f"i:{self}"


class SeatView:
    """Reads one state for one seat, or with nothing hidden if `seat` is None.

    No result depends on which item lies in a place that the seat cannot see.
    """

    def __init__(self, loaded: LoadedGame, slots: Slots, seat: int | None) -> None:
        self.look, self.words, self.program = loaded.look, loaded.words, loaded.game.program
        self.viewer = Viewer(self.program, slots, seat)
        self._alike: dict[int, list[ItemGroup]] = {}
        self._depths: dict[int, int] = {}  # by item
        self._tops, self._owners = self.program.base("top"), self.program.base("owner")
        self._vars = [var for var in self.program.vars if var.scope == "item"]

    def is_empty(self, zone: int) -> bool:
        return self.viewer.slots[self._tops + zone] == NONE

    def position(self, item: int) -> tuple[int, int]:
        """Returns the item's zone, and the depth there of the topmost item that looks like it."""
        zone = self.program.read(self.viewer.slots, "zone", item)
        self._grouped(zone)
        return zone, self._depths[item]

    def place(self, item: int) -> Place:
        zone, depth = self.position(item)
        return Place(self.program.zones[zone].name, depth)

    def groups(self, zone: int, separate: Container[str] = ()) -> list[ItemGroup]:
        """Returns a zone's items in groups, top first.

        The unseen items make one group. An unseen item whose key is in `separate` gets a group of
        its own, so that it can be picked. Where there are clues, the order matters, so only
        neighbours are joined. Nothing is joined in an outward hand.
        """
        if self.is_outward(zone):
            return self._grouped(zone)
        in_order = any(group.clues for group in self._grouped(zone))
        name, groups, unseen_at = self.program.zones[zone].name, list[ItemGroup](), None
        for group in self._grouped(zone):
            if group.item is not None or Place(name, group.depth).key in separate:
                groups.append(group)
                unseen_at = None if in_order else unseen_at
            elif unseen_at is None or groups[unseen_at].clues != group.clues:
                unseen_at = len(groups)
                groups.append(group)
            else:
                groups[unseen_at] = groups[unseen_at]._replace(size=groups[unseen_at].size + 1)
        return groups

    def is_hand(self, zone: int) -> bool:
        """Whether the zone is one that only this seat can see."""
        found = self.program.zones[zone]
        return found.visible == "owner" and found.owner == self.viewer.seat

    def text_outside_hand(self, item: int) -> str:
        """Returns an item's text, or nothing if the seat holds the item or cannot see it."""
        zone, depth = self.position(item)
        groups = () if self.is_hand(zone) else self._grouped(zone)
        return next((group.face.text for group in groups if group.depth == depth), "")

    def is_outward(self, zone: int) -> bool:
        """Whether all but its owner see the zone. Its items are then told apart by their places."""
        return self.program.zones[zone].visible == "others"

    def _clues(self, item: int) -> tuple[str, ...]:
        words, viewer = self.words, self.viewer
        clues = viewer.clues(item) if self.program.shown_attrs else ()
        found = [words.clue(*clue) for clue in clues if not self.look.hides(clue[0].name)]
        for var in () if viewer.knows(item) else self._vars:
            if var.on_back and item in var.holders and not self.look.hides(var.name):
                facts = (fact for fact in self._fact(var, item) if fact[1] != words.number(0))
                found += (" ".join(fact).strip() for fact in facts)
        return tuple(found)

    def _grouped(self, zone: int) -> list[ItemGroup]:
        """Groups a zone's items by id, owner, vars and stats. Each unseen item stays by itself."""
        if zone in self._alike:
            return self._alike[zone]
        viewer, slots, items = self.viewer, self.viewer.slots, self.program.items
        found: dict[object, list[int]] = {}  # for each look: its depth, its count and one item
        contents = pile(self.program, slots, zone)
        stylist = self.look.items[self.program.zones[zone].kind or ""] if contents else None
        faces: dict[int, Face] = {}
        if stylist and stylist.stats:  # A modifier can tell copies apart, so each needs its face.
            known = list(filter(viewer.knows, contents))
            faces = dict(zip(known, stylist.faces(viewer, known), strict=True))
        for depth, item in enumerate(contents, 1):
            key: object = depth
            if viewer.knows(item):
                values = (
                    v for var in self._vars if item in var.holders for v in viewer.values(var, item)
                )
                place = depth if self.is_outward(zone) else 0
                key = items[item].id, place, slots[self._owners + item], faces.get(item), *values
            group = found.setdefault(key, [depth, 0, item])
            group[1] += 1
            self._depths[item] = group[0]
        seen = [item for *_, item in found.values() if viewer.knows(item)]
        if stylist and seen and not faces:
            faces = dict(zip(seen, stylist.faces(viewer, seen), strict=True))
        self._alike[zone] = [
            ItemGroup(depth, size, item, self._owner(item), faces[item], self._clues(item))
            if item in faces
            else ItemGroup(depth, size, clues=self._clues(item))
            for depth, size, item in found.values()
        ]
        return self._alike[zone]

    def pose(self, item: int) -> int:
        """Returns how a shape or a tile lies, or the port that an item stands on, or else NONE."""
        world = self.look.world
        if not (field := world.items[item].kind.pose):
            return NONE
        values = self.program.vars[world.vars.index(field)].values
        return self.viewer.slots[(values.base or 0) + item - field.first]

    def _owner(self, item: int) -> int | None:
        owner = self.viewer.slots[self._owners + item]
        return None if owner == NONE else owner

    def zones(self, owner: int | None, needed: Container[str] = ()) -> Iterator[int]:
        """Yields the owner's zones that are not cells, or with no owner the shared ones.

        A zone that the look hides is left out, unless its name is in `needed`.
        """
        for number, zone in enumerate(self.program.zones):
            is_theirs = zone.owner == owner and not (zone.board or zone.is_outside)
            if is_theirs and (not self.look.hides(zone.declared_name) or zone.name in needed):
                yield number

    def facts(self, owner: int | None) -> Iterator[tuple[str, str]]:
        """Yields the name and value of each of a player's vars, or with no owner the game's.

        A var that is false or `none` is left out, and the value of a true one is empty.
        """
        limits, say = self.look.counters.limits, self.words.say
        for var in self.shown_vars(owner):
            for name, value in self._fact(var, owner or 0):
                if var.name in limits:
                    value = say("{value} of {limit}", value=value, limit=limits[var.name])
                yield name, value

    def shown_vars(self, owner: int | None) -> list[Var]:
        scope = "game" if owner is None else "player"
        own = (var for var in self.program.vars if var.scope == scope)
        return [var for var in own if not (var.lasting or self.look.hides(var.name))]

    def round(self) -> str:
        """Says which round it is, if the game has a last one."""
        slots, program = self.viewer.slots, self.program
        limit = self.look.counters.rounds.get(
            str(plain(program, "phase", program.read(slots, "phase")))
        )
        if limit is None:
            return ""
        number = min(program.read(slots, "round"), limit)
        return self.words.say("Round {number} of {limit}", number=number, limit=limit)

    def badges(self, seat: int) -> list[str]:
        """Returns the labels that a player has now. They read nothing secret."""
        offer = Offer(Viewer(self.program, self.viewer.slots, seat))
        (results,) = self.look.badge_tests.values(offer, [()])
        pairs = zip(self.look.badges, results, strict=True)
        return [self.words.prose(label) for label, holds in pairs if holds == 1]

    def stats(self, seat: int) -> list[ShownStat]:
        """Returns a player's present stats."""
        stats = self.look.stats.of_player(self.viewer, seat)
        return [stat for stat in stats if not self.look.hides(stat.key)]

    def _fact(self, var: Var, holder: int) -> Iterator[tuple[str, str]]:
        words, viewer = self.words, self.viewer
        name, values = words.spoken(var.name), [value for _, value in viewer.values(var, holder)]
        if not viewer.sees(var, holder):
            yield name, "?"
            return
        entries = []
        for key, value in zip(var.keys or [""], values, strict=True):
            if value is not None and value is not False:
                written = f"P{int(value) + 1}" if var.sort == "player" else str(value)
                word = words.card_name(var.sort, written) or words.spoken(written)
                shows_key = value is True or not key.isdecimal() or None in values
                label = words.spoken(key) if shows_key else ""
                entries.append((label if value is True else f"{label} {word}").strip())
        if entries:
            yield name, words.listing(entries)
