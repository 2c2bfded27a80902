"""Works out a game's features from its types, with nothing written for the game.

The result is the tables that `interpreter.runtime.network.features` reads as it plays, and the
factors of every row of the network's two sparse layers. docs/bots.md lists the features for users.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import sub

from interpreter.execute.network import Shape
from interpreter.ir import LARGEST, NONE, Array, table
from interpreter.ir.program import Pick, Program, Var, Zone, is_seen
from interpreter.ir.spots import MOST_SIDES, PER_CELL, PORTS
from interpreter.runtime.network import features, notes, routes, tile_regions
from ruleset.diagnostics import RulesetError
from ruleset.language.analysis.places import leftover_zones
from ruleset.language.typed.nodes import Rules
from ruleset.learning import patterns
from ruleset.learning.codecs import NARROW, WIDE, Codecs, is_telling, whose
from ruleset.learning.factors import HALF, Rows, Terms, label, number_terms, within
from ruleset.learning.surroundings import Surroundings

MOST_ROWS = 250_000  # for a position, which take 512 bytes each in every copy of the network
MOST_MOVE_ROWS = 1_000_000
MOST_FOR_A_GROUP = 60_000  # past this many rows, a board's cells or a table's zones share a block
ANY_NUMBER, ANY_COUNT = range(-LARGEST, LARGEST), range(LARGEST)
FEW = 20  # the most values that a var can have, for its entries to be counted by value


class Features:
    """`facts` has the rows for a position, and `moves` those for a move."""

    def __init__(self, program: Program, rules: Rules) -> None:
        self.program, self.world = program, rules.world
        # These zones get no features. What is there follows from what is everywhere else, and
        # listing it could take most of the time.
        self._leftovers = leftover_zones(rules)
        self.codecs = Codecs(program, self.world)
        self.facts, self.moves = Rows(), Rows()
        self._tables: dict[str, Sequence[int] | int] = {"zone_count": len(program.zones)}
        self._vars: list[tuple[int, int, int, int]] = []  # see `var_slot` and the tables after it
        self._item_rows: dict[str, list[Terms]] = {}  # by kind
        self._first_row: dict[str, int] = {}  # where each kind begins among all those rows
        self._cell_rows: list[Terms] = []
        self._copied: dict[str, list[int]] = {}  # by kind: the faces that several items have
        self._cell_attrs = {
            str(board.name): [*filter(is_telling, board.fields.values())]
            for board in self.world.boards.values()
        }
        self.facts.add(["always"], [label("true")])
        self._surroundings = Surroundings(program, self.world)
        self._tables |= self._surroundings.tables
        self._items()
        self._cells()
        self._windows()
        self._readings()
        self._zones()
        self._pieces_by_surroundings()
        self._picks()
        self._tables["several"] = [self.facts.several.get(n, NONE) for n in range(self.facts.count)]
        self._by_column("var", ("slot", "stride", "offset", "codec"), self._vars)
        codecs = [(codec.form, codec.low, len(codec.rows)) for codec in self.codecs.all]
        self._by_column("codec", ("form", "low", "size"), codecs)
        tables: dict[str, Array | int] = {
            name: value if isinstance(value, int) else table(value)
            for name, value in self._tables.items()
        }
        self.shape = Shape(program.players, self.facts.count, self.moves.count, tables)

    def _by_column(self, prefix: str, names: Sequence[str], rows: Sequence[Sequence[int]]) -> None:
        for column, name in enumerate(names):
            self._tables[f"{prefix}_{name}"] = [row[column] for row in rows]

    def _add(self, rows: Rows, contexts: Sequence[str], block: Sequence[Terms]) -> int:
        most = MOST_ROWS if rows is self.facts else MOST_MOVE_ROWS
        if rows.count + len(block) > most:
            raise RulesetError(
                f"error: {self.program.name} is too large to train a bot for: it would have over "
                f"{most:,} features, and ran out at `{contexts[0]}`"
            )
        return rows.add(contexts, block)

    def _holders_var(self, var: Var, first_offset: int) -> list[Terms]:
        """Lists a var of items or cells for the runtime, and returns its rows."""
        codec, rows = self.codecs.of(var.sort, var.domain, NARROW), list[Terms]()
        for key, name in enumerate(var.names):
            slot = (var.values.base or 0) + key - var.first * len(var.names)
            self._vars.append((slot, len(var.names), first_offset + len(rows), codec))
            rows += (within(name, terms) for terms in self.codecs.all[codec].rows)
        return rows

    def _items(self) -> None:
        """Lays out what can be said of an item: its face and owner, its vars, clues and back.

        The kinds follow one another, so that a block for a pick can describe an item of any kind.
        """
        program, start = self.program, 0
        first_vars, clue_offsets, backs = [], [], [NONE] * len(program.items)
        for kind in self.world.kinds.values():
            name, items = str(kind.name), kind.items
            rows = self._item_rows[name] = [*self.codecs.looks[name]]
            self._first_row[name] = start
            faces = Counter(self.codecs.look_in_kind[item] for item in items)
            self._copied[name] = [n for n in faces if faces[n] > 1 and name not in program.owned]
            first_vars.append(len(self._vars))
            for var in program.vars:
                if var.scope == "item" and items and var.holders == items and var.visible == "all":
                    rows += self._holders_var(var, start + len(rows))
            clue_offsets.append(start + len(rows))
            shown = [attr for attr in program.shown_attrs if attr.items == items]
            for attr in (attr for attr in shown if attr.slots):
                rows += (label(f"not {attr.name} #{n}") for n in range(len(attr.values)))
            offsets: dict[str, int] = {}
            for item in items:
                back = " ".join(f"{a.name}={a.value_of(item)}" for a in shown if a.on_back)
                if back and back not in offsets:
                    offsets[back] = start + len(rows)
                    rows.append(label(f"back {back}"))
                backs[item] = offsets.get(back, NONE)
            start += len(rows)
        looks = zip(program.items, self.codecs.look_in_kind, strict=True)
        self._tables |= {
            "item_look": [self._first_row[item.kind] + look for item, look in looks],
            "look_in_kind": self.codecs.look_in_kind,
            "first_item_var": [*first_vars, len(self._vars)],
            "clue_offset": clue_offsets,
            "back_offset": backs,
        }

    def _cells(self) -> None:
        """Lays out what can be said of a picked cell: its vars, and the rays that leave it."""
        program, start = self.program, sum(map(len, self._item_rows.values()))
        first, last, directions = ([0] * len(program.zones) for _ in range(3))
        next_cell = [NONE] * (notes.DIRECTIONS * len(program.zones))
        for board in program.boards:
            first_var, steps = len(self._vars), board.topology.steps.values()
            for var in program.vars:
                if var.scope == "cell" and var.holders == board.cells and var.visible == "all":
                    self._cell_rows += self._holders_var(var, start + len(self._cell_rows))
            for index, cell in enumerate(board.cells):
                first[cell], last[cell], directions[cell] = first_var, len(self._vars), len(steps)
                for direction, to in enumerate(steps):
                    next_cell[cell * notes.DIRECTIONS + direction] = to[index]
        rayed = [zone for zone, count in enumerate(directions) if count]
        self._tables |= {"first_cell_var": first, "last_cell_var": last, "next_cell": next_cell}
        self._tables |= {"directions": directions, "rayed": rayed, "rayed_count": len(rayed)}

    def _windows(self) -> None:
        """Lists the windows of each board whose pieces differ only in their owner."""
        program, blocks, cells, found = self.program, dict[str, int](), list[int](), list[int]()
        rows = patterns.window_rows()
        for board in program.boards:
            kind = program.zones[board.cells[0]].kind or ""
            is_plain = kind in program.owned and len(self.codecs.looks[kind]) == 1 + program.players
            for window in patterns.windows(board) if is_plain and not program.has_secrets else ():
                cells += window.cells
                for seat in range(program.players):
                    contexts = [f"{window.contexts[0]} for P{seat + 1}", *window.contexts]
                    if contexts[0] not in blocks:
                        blocks[contexts[0]] = self._add(self.facts, contexts, rows)
                    found.append(blocks[contexts[0]])
        self._window_count = self._tables["window_count"] = len(cells) // features.WINDOW
        self._tables |= {"window_cells": cells, "window_block": found}

    def _readings(self) -> None:
        """Lists the single numbers that each seat can see, such as its score."""
        program, codecs, seats = self.program, self.codecs, range(self.program.players)
        by_seat: list[list[tuple[int, int, int]]] = [[] for _ in seats]
        blocks: dict[str, int] = {}

        def read(seat: int, slot: int, codec: int, *contexts: str, counted: bool = False) -> None:
            if contexts[0] not in blocks:
                rows = codecs.all[codec].rows
                blocks[contexts[0]] = self._add(self.facts, contexts, rows)
                for row, terms in enumerate(rows if counted else (), blocks[contexts[0]]):
                    self.facts.add_multiples(row, contexts, terms)
            by_seat[seat].append((slot, codec, blocks[contexts[0]]))

        decisions = codecs.named(_decision_names(program))
        phases = codecs.named([*program.phases, "end"])
        player, count = codecs.of("player", seats), codecs.of("int", ANY_COUNT)
        passes = codecs.of("int", ANY_COUNT, NARROW)
        for seat in seats:
            read(seat, program.base("node"), decisions, "decision")
            read(seat, program.base("phase"), phases, "phase")
            for name in ("current", "leader"):
                read(seat, program.base(name), player, f"the {name} player")
            for name in ("turn", "round"):
                read(seat, program.base(name), count, name)
            for number, slot in enumerate(program.pass_counters):
                read(seat, slot, passes, f"repeat {number}")
            for other in seats:
                who = whose((other - seat) % program.players)
                score = codecs.of("int", ANY_NUMBER)
                read(seat, program.base("score") + other, score, f"{who} score")
                if program.memory["eliminates"]:
                    active = codecs.of("bool", range(2))
                    read(seat, program.base("active") + other, active, f"{who} active")
            for number, zone in enumerate(program.zones):
                if not (zone.board or zone.is_outside):
                    size = codecs.of("int", range(len(program.items) + 1))
                    slot = program.base("count") + number
                    read(seat, slot, size, f"size of {codecs.seen_as(zone, seat)}")
            for var in (var for var in program.vars if var.scope != "item"):
                for slot, contexts in self._seen_entries(var, seat):
                    limits = WIDE if var.values.size <= 8 * program.players else NARROW
                    codec = codecs.of(var.sort, var.domain, limits)
                    # The entries of a var with few values, such as dice, are also counted by value.
                    if var.keys and var.scope != "cell" and 2 < len(codecs.all[codec].rows) <= FEW:
                        read(seat, slot, codec, contexts.pop(), counted=True)
                    read(seat, slot, codec, *contexts)
        names = [label(f"P{seat + 1}") for seat in seats]
        self._tables["seat_block"] = self._add(self.facts, ["seat"], names)
        self._tables["first_reading"] = [*accumulate(map(len, by_seat), initial=0)]
        readings = [reading for own in by_seat for reading in own]
        self._by_column("reading", ("slot", "codec", "block"), readings)
        rows = program.array("clue_row").data or (0,)
        most_of_an_item = 3 + len(self._vars) + max(map(sub, rows[1:], rows), default=0)
        near = self._surroundings
        has_tiles, links = bool(near.terrains), len(near.links)
        most_of_an_item += max(map(len, near.around), default=0)
        most_of_an_item += bool(links) * (routes.FAR + 1) + has_tiles * (tile_regions.SIZES + 2)
        self._tables["most_facts"] = (
            2 + len(readings) + self._window_count + links + len(program.items) * most_of_an_item
        )
        most_of_a_pick = most_of_an_item + notes.DIRECTIONS + 4 + near.largest_shape
        most_of_a_pick += has_tiles * 2 * (PORTS + notes.DIRECTIONS)
        digits = max(sum(pick.digits for pick in action.picks) for action in program.actions)
        self._tables["most_move_facts"] = 1 + digits * most_of_a_pick

    def _seen_entries(self, var: Var, seat: int) -> Iterator[tuple[int, list[str]]]:
        """Yields the slot of each entry of a var that the seat can see, and its contexts."""
        for holder in (holder for holder in var.holders if is_seen(var.visible, holder, seat)):
            start = (var.values.base or 0) + (holder - var.first) * len(var.names)
            for slot, entry in enumerate(var.names, start):
                names = [entry, f"any {var.name}"] if var.keys else [entry]
                if var.scope == "player":
                    names = [f"{whose((holder - seat) % self.program.players)} {n}" for n in names]
                elif var.scope == "cell":
                    zone = self.program.zones[holder]
                    places = [zone.name, str(zone.board)]
                    if zone.owner is not None:
                        places = self._contexts(holder, seat)
                    names = [f"{place}.{entry}" for place in places]
                yield slot, [f"var {name}" for name in names]

    def _zones(self) -> None:
        """Gives each zone, as each seat sees it, a block for the items known to be there."""
        program, blocks = self.program, dict[str, int]()
        sizes = Counter((zone.declared_name, zone.kind) for zone in program.zones)

        def block(kind: str, contexts: list[str], has_ends: bool, counted: bool = False) -> int:
            if (key := f"{kind} {contexts[0]}") not in blocks:
                for end in ("bottom", "top") if has_ends else ():
                    self._add(self.facts, [f"{end} of {contexts[0]}"], self.codecs.looks[kind])
                first = self._add(self.facts, contexts, self._item_rows[kind])
                blocks[key] = first - self._first_row[kind]
                for look in self._copied[kind] if counted else ():
                    self.facts.add_multiples(first + look, contexts, self._item_rows[kind][look])
            return blocks[key]

        def block_of(number: int, zone: Zone, seat: int) -> int:
            if zone.kind is None or zone.is_outside or number in self._leftovers:
                return NONE
            contexts = self._contexts(number, seat)
            rows = 3 * len(self._item_rows[zone.kind]) * sizes[zone.declared_name, zone.kind]
            if rows * (program.players if zone.board else 1) > MOST_FOR_A_GROUP:
                contexts = contexts[-1:] if len(contexts) > 1 else contexts
            return block(zone.kind, contexts, zone.visible != "owner", zone.owner is not None)

        seats, zones = range(program.players), program.zones
        holders = ["somewhere unseen", *(f"{whose(seat)} holdings" for seat in seats)]
        hidden = {zone.kind for zone in zones if zone.visible != "all"}
        self._tables |= {
            "zone_block": [
                block_of(n, zone, seat) for seat in seats for n, zone in enumerate(zones)
            ],
            "vague_block": [
                block(kind, [holder], False) if kind in hidden else NONE
                for kind in self._item_rows
                for holder in holders
            ],
            "zone_as_seen": self.codecs.zone_as_seen,
            "zone_owner": [NONE if zone.owner is None else zone.owner for zone in zones],
            "ends_from": [
                len(program.items) + 1 if zone.visible == "owner" else 2 if zone.board else 1
                for zone in zones
            ],
            "look_count": [len(self.codecs.looks.get(zone.kind or "", ())) for zone in zones],
        }

    def _contexts(self, number: int, seat: int) -> list[str]:
        """Returns a zone's name for a seat, and then the names of the groups that it is in."""
        zone = self.program.zones[number]
        own = self.codecs.seen_as(zone, seat)
        if zone.board:
            if self.program.board_with(number).topology.grows:
                return [zone.board]  # A table that grows is the same everywhere.
            attrs = self.codecs.attr_terms(self._cell_attrs[zone.board], number)
            if zone.owner is not None:
                board = f"{whose((zone.owner - seat) % self.program.players)} {zone.board}"
                return [own, *(f"{board} {name}" for name, _ in attrs if "=" in name), board]
            alike = (f"{zone.board} {name} for P{seat + 1}" for name, _ in attrs if "=" in name)
            return [own, zone.name, *alike, zone.board]
        if zone.owner is not None:
            return [own, f"{whose((zone.owner - seat) % self.program.players)} holdings"]
        return [own] if zone.name == zone.declared_name else [own, zone.declared_name]

    def _around_rows(self, zones: Sequence[int]) -> list[Terms]:
        """Returns a row for each item that can be around these sites."""
        kinds, rows = self._surroundings.kinds_around(zones), list[Terms]()
        for kind, own in self._item_rows.items():
            looks = self.codecs.looks[kind] if kind in kinds else []
            rows += [*(within("by", terms) for terms in looks), *[()] * (len(own) - len(looks))]
        return rows

    def _pieces_by_surroundings(self) -> None:
        """Adds the blocks for what is around each owner's pieces, and for regions and routes."""
        program, blocks = self.program, [NONE] * len(self.program.zones)
        for board in program.boards:
            has_owners = program.zones[board.cells.start].kind in program.owned
            if has_owners and self._surroundings.kinds_around(board.cells):
                blocks[board.cells.start : board.cells.stop] = [self.facts.count] * len(board.cells)
                for seat in range(program.players):
                    context = f"{whose(seat)} piece on {board.name}"
                    self._add(self.facts, [context], self._around_rows(board.cells))
        self._tables["around_size"] = sum(map(len, self._item_rows.values()))
        regions = self._surroundings.region_rows()
        self._tables["regions_block"] = self._add(self.facts, ["region"], regions)
        self._tables["route_block"] = self._add(
            self.facts, ["route"], self._surroundings.route_rows
        )
        links = (self._contexts(link, 0)[1:] for link in self._surroundings.links)
        wanted = [[(name, HALF) for name in names] for names in links]
        self._tables["wanted_block"] = self._add(self.facts, ["on my route"], wanted)
        self._tables["around_block"] = blocks

    def _picks(self) -> None:
        """Gives each action a row, and each of its picks a block."""
        program, codecs = self.program, self.codecs
        self.moves.add(["action"], [label(action.name) for action in program.actions])
        self._count_codec = self._tables["count_codec"] = codecs.of("int", ANY_COUNT, NARROW, True)
        offset = sum(map(len, self._item_rows.values())) + len(self._cell_rows)
        counts = len(codecs.all[self._count_codec].rows)
        has_spots = any(p.sort in PER_CELL for action in program.actions for p in action.picks)
        self._has_spots = self._tables["has_spots"] = int(has_spots)
        sizes = {"depth": features.DEEPEST, "count": counts, "place": len(codecs.places)}
        sizes |= {name: len(rows) for name, rows in self._site_rows(()).items()} | {"ray": 0}
        for name, size in sizes.items():
            self._tables[f"{name}_offset"], offset = offset, offset + size
        digits, firsts = [], [0]
        for action in program.actions:
            for pick in reversed(action.picks):
                codec = codecs.of(pick.sort, range(pick.low, pick.low + pick.size), WIDE, True)
                is_placed = pick.sort in ("item", "zone", *PER_CELL)
                rows = self._placed_rows(pick) if is_placed else codecs.all[codec].rows
                if pick.most and not is_placed:
                    copies = range(2, features.MOST_COPIES + 1)
                    rows = [*rows, *(within(f"copy {n} of", t[:1]) for n in copies for t in rows)]
                block = self._add(self.moves, [f"{action.name} {pick.name}"], rows)
                digits += [(pick.radix, int(bool(pick.most)), pick.low, codec, block)] * pick.digits
            firsts.append(len(digits))
        self._tables["first_pick"] = firsts
        self._by_column("pick", ("radix", "blank", "low", "codec", "block"), digits)

    def _placed_rows(self, pick: Pick) -> list[Terms]:
        """Returns the block for a pick of an item or a zone. What cannot apply has no terms."""
        program, codecs, values = self.program, self.codecs, slice(pick.low, pick.low + pick.size)
        per_cell = PER_CELL.get(pick.sort, 1)
        zones = range(len(program.zones))[values.start // per_cell : values.stop // per_cell]
        kinds = {program.zones[zone].kind for zone in zones}
        if pick.sort == "item":
            kinds = {item.kind for item in program.items[values]}
        near = [n for n, zone in enumerate(program.zones) if zone.kind in kinds or n in zones]
        rows = [t if kind in kinds else () for kind, own in self._item_rows.items() for t in own]
        rows += self._cell_rows
        rows += (label(f"unseen at depth {depth}") for depth in range(features.DEEPEST))
        rows += (within("size", terms) for terms in codecs.all[self._count_codec].rows)
        places: list[Terms] = [()] * len(codecs.places)
        for seat in range(program.players):
            for zone in near:
                place = codecs.zone_as_seen[seat * len(program.zones) + zone]
                places[place] = [(f"at {name}", HALF) for name in self._contexts(zone, seat)]
        boards = {program.zones[zone].board for zone in near}
        has_rays = any(board.topology.steps for board in program.boards if board.name in boards)
        rows += places + [terms for own in self._site_rows(near).values() for terms in own]
        return rows + (patterns.ray_rows(program.players) if has_rays else [])

    def _site_rows(self, zones: Sequence[int]) -> dict[str, list[Terms]]:
        """Returns the rows for what is around a picked site, and for how an item lies there."""
        is_needed = self._has_spots or any(self._surroundings.around) or self._surroundings.links
        rows = {
            "around": self._around_rows(zones),
            "regions": self._surroundings.region_rows(),
            "route": self._surroundings.route_rows,
            "link": [within("route", number_terms(n, routes.FAR)) for n in range(routes.FAR)],
            "spot": [label(f"pose or port {n}") for n in range(PORTS)],
            "blocked": [label(f"covers a cell with {n} blocked") for n in range(MOST_SIDES + 1)],
        }
        return {name: own if is_needed else [] for name, own in rows.items()}


def _decision_names(program: Program) -> list[str]:
    """Names each decision by its words, so that the name survives most changes to the rules."""
    names, seen = [], Counter[str]()
    for node in program.graph:
        words = f"{node.routine or node.phase} {node.label}"
        seen[words] += 1
        names.append(f"{words} #{seen[words]}" if node.kind == "decision" else "")
    return names
