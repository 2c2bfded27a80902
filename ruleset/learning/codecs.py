"""Says which row of a block each value of a var or a pick gets, and what that row means."""

from typing import NamedTuple

from interpreter.decode.views import spell
from interpreter.ir import NONE
from interpreter.ir.program import Program, Sort, Zone
from interpreter.runtime.network import features
from interpreter.runtime.network.features import bucket
from ruleset.language.typed.cards import ReferenceField
from ruleset.language.typed.world import Field, World
from ruleset.learning.factors import HALF, QUARTER, WHOLE, Terms, label, number_terms

WIDE = range(-1000, 100_000)  # the numbers that are told apart, in a var that has few holders
NARROW = range(-8, 40)  # the same, in a var of items or cells
LARGEST_ATTR = 128
PLACED = {"zone": features.ZONE, "placement": features.PLACEMENT, "feature": features.FEATURE}


class Codec(NamedTuple):
    """`form` and `low` are as `features.note_value` uses them. `rows` has each row's terms."""

    form: int
    low: int
    rows: list[Terms]


def whose(seats_away: int) -> str:
    return f"+{seats_away}" if seats_away else "my"


class Codecs:
    """Makes the codecs of one game, and numbers them."""

    def __init__(self, program: Program, world: World) -> None:
        self.program, self.world = program, world
        self.all: list[Codec] = []
        self._numbers: dict[tuple[object, ...], int] = {}
        self.looks: dict[str, list[Terms]] = {}  # by kind: a row for each face and owner
        self.look_in_kind: list[int] = []  # by item
        for kind in world.kinds.values():
            looks = self.looks[str(kind.name)] = []
            firsts: dict[str, int] = {}
            attrs = [*filter(is_telling, kind.fields.values())]
            for item in kind.items:
                id = program.items[item].id
                if id not in firsts:
                    firsts[id] = len(looks)
                    looks += self._looks(id, str(kind.name), self.attr_terms(attrs, item))
                self.look_in_kind.append(firsts[id])
        self.places: dict[str, int] = {}  # each zone's name as a seat calls it, numbered
        self.zone_as_seen = [
            self.places.setdefault(self.seen_as(zone, seat), len(self.places))
            for seat in range(program.players)
            for zone in program.zones
        ]

    def _looks(self, id: str, kind: str, attrs: Terms) -> list[Terms]:
        plain = [(id, WHOLE), *attrs]
        owners = map(whose, range(self.program.players * (kind in self.program.owned)))
        return [plain, *([*plain, (f"{who} {id}", WHOLE), (who, HALF)] for who in owners)]

    def attr_terms(self, attrs: list[Field], holder: int) -> Terms:
        terms = []
        for attr in attrs:
            start = (holder - attr.first) * attr.width
            keys = [f"[{key}]" for key in attr.keys.names] if attr.keys else [""]
            for key, value in zip(keys, attr.values[start:], strict=False):
                name = attr.name + key
                if value == NONE or attr.type.kind != "enum" and value == 0:
                    continue
                terms.append((f"{name}={self.world.spell(attr.type, value)}", HALF))
                if attr.type.kind == "int":
                    terms.append((name, QUARTER * max(-LARGEST_ATTR, min(value, LARGEST_ATTR))))
        return terms

    def seen_as(self, zone: Zone, seat: int) -> str:
        """A board can have a front and a back, so each seat has its own name for a cell."""
        if zone.board and zone.owner is not None:
            who = whose((zone.owner - seat) % self.program.players)
            return f"{who} {zone.board} {zone.short_name}"
        if zone.board:
            return f"{zone.name} for P{seat + 1}"
        if zone.owner is None:
            return zone.name
        return f"{whose((zone.owner - seat) % self.program.players)} {zone.short_name}"

    def of(self, sort: Sort, domain: range, limits: range = WIDE, has_zero: bool = False) -> int:
        """Returns the number of the codec for a type. Without `has_zero`, 0 is no feature."""
        key = sort, domain, limits, has_zero
        if key not in self._numbers:
            self._numbers[key] = len(self.all)
            self.all.append(self._codec(sort, domain, limits, has_zero))
        return self._numbers[key]

    def _codec(self, sort: Sort, domain: range, limits: range, has_zero: bool) -> Codec:
        program = self.program
        if sort in ("int", "bool"):
            ends = (0, 1) if sort == "bool" else (domain.start, domain.stop - 1)
            if ends[1] - ends[0] > len(limits):
                ends = max(ends[0], limits[0]), min(ends[1], max(limits[-1], ends[0]))
            buckets = range(bucket(ends[0]), bucket(max(ends)) + 1)
            rows = [number_terms(one, len(buckets)) for one in buckets]
            return Codec(features.NUMBER if has_zero else features.AMOUNT, buckets.start, rows)
        if sort == "player":
            return Codec(features.PLAYER, 0, [label(whose(n)) for n in range(program.players)])
        if sort == "item":
            kind = program.items[domain.start].kind if domain else ""
            rows = [label("unseen"), *self.looks.get(kind, ())]
            return Codec(features.ITEM, 0, rows)
        if sort in PLACED:
            return Codec(PLACED[sort], 0, [*map(label, self.places)])
        names = (spell(program, sort, n) if sort == "enum" else str(n) for n in domain or [0])
        return Codec(features.INDEX, domain.start, [*map(label, names)])

    def named(self, names: list[str]) -> int:
        """Returns the number of a codec for an index into these names."""
        self.all.append(Codec(features.INDEX, 0, [label(name) if name else () for name in names]))
        return len(self.all) - 1


def is_fixed(attr: Field) -> bool:
    return not (attr.changes or attr.scripts or attr.getter or isinstance(attr, ReferenceField))


def is_telling(attr: Field) -> bool:
    """Whether a field is an attr that some of its holders have in common, but not all."""
    is_plain = attr.type.kind in ("int", "bool", "enum") and attr.name != "id"
    return is_fixed(attr) and is_plain and len(set(attr.values)) > 1
