"""Lays out the state, and binds every name that `interpreter.runtime.memory` declares."""

from array import array
from collections.abc import Iterable
from itertools import accumulate, pairwise

from interpreter.ir import NONE, Array, Local, bits, table
from interpreter.ir.program import is_seen
from interpreter.runtime.mcts import ucb_tree
from interpreter.runtime.memory import Work
from interpreter.runtime.rules import history
from ruleset.diagnostics.codes import Code
from ruleset.language.typed.world import Board, Field, Kind, World, Zone
from ruleset.spec.model import Limits
from ruleset.spec.text.source import Placed

MAX_SLOTS = 1_000_000
MAX_MOVES = 1_000_000

UNSET = ("player", "current", "leader", "starter", "phase", "ending")
ZEROED = ("node", "had_turn", "decisions", "winners", "nesting", "recursions")
# See `Layout.keep`.
OPTIONAL = ("had_round", "redirected", "ever_concealed_from", "events", "settling", "waiting")
BY_SEAT = ("wins", "wins_by_order", "scores", "merits", "rewards", "worst", "best")
BY_BRANCH = ("origin", "branch_move", "offered", "proof", "visits", "earned", "mean", "inv_sqrt")
MAX_DRAWS = 16_384  # the most random draws that a caller can supply between two decisions


class Layout:
    """Allocates the slots of the state, and builds their initial values.

    `memory` maps each of the runtime's names to an array or a constant. An error about the size of
    the state is reported at `blame`.
    """

    def __init__(self, world: World, limits: Limits, rank_keys: int, blame: Placed) -> None:
        self.world = world
        self.initial = array("i")
        self.state = Array(0, base=0)
        self.copies: list[Array] = []  # work arrays that are as large as the state
        self.item_slots: list[int] = []
        # The seats from which a change to this var, on some item of this kind, was hidden.
        self.altered: dict[tuple[Kind, Field], Array] = {}
        self.occupancy: dict[tuple[Board, bool], Array] = {}  # see `bitboards/occupancy.py`
        self.flags: dict[Field, Array] = {}  # the same
        self.hashes: dict[Board, Array] = {}  # see `lower/repetitions.py`
        self.tried_copies: list[Array] = []  # work arrays that are as large as `tried`
        self.revealed: list[tuple[Kind, Field]] = []  # see `clue_layout.py`
        # This and the next are for abilities; see `lower/lasting.py` and `lower/holders.py`.
        self.expiring: dict[Field, Array] = {}
        self.presence: Array | None = None
        # The counter of each `repeat` that decides, with the slot that `graph/cut.py` gives it.
        self.pass_counters: dict[Local, Array | None] = {}
        self.pass_limits: dict[Local, int] = {}
        self.finished = False
        self._blame = blame
        self._fields: dict[Field, Array] = {}
        self.everyone = (1 << world.players) - 1
        self.memory: dict[str, Array | int] = {
            "players": world.players,
            "everyone": self.everyone,
            "items": len(world.items),
            "kinds": len(world.kinds),
            "rank_keys": rank_keys,
            "step_limit": limits.steps,
            "eliminates": int(world.eliminates),
            "state": self.state,
        }
        if world.has_position:
            self.memory["remembered"] = limits.remembered
            self.memory["digests"] = self.slots([NONE] * (2 * limits.remembered))
            self.memory["digest_filter"] = self.slots([0] * history.FILTER_WORDS)
        unchanged = len(self.initial)
        self._knowledge()
        # A move that is only tried, for an `ensure`, can change just this part of the state.
        self.tried = Array(0, base=unchanged if world.hides else len(self.initial))
        self._flow(rank_keys)
        self._zones()
        self._work(limits)
        self.memory |= {name: Array(1) for name in OPTIONAL}
        if world.eliminates:
            self.keep("had_round")
            self.keep("redirected")
        for field in world.vars:
            self.field(field)

    def __getitem__(self, name: str) -> Array:
        found = self.memory[name]
        assert isinstance(found, Array)
        return found

    def slots(self, values: Iterable[int], holds_items: bool = False) -> Array:
        """Adds slots with these initial values to the state."""
        values = list(values)
        slots = Array(len(values), holds_items=holds_items)
        self.adopt(slots)
        self.initial[len(self.initial) - slots.size :] = array("i", values)
        return slots

    def keep(self, name: str) -> None:
        """Makes one of the `OPTIONAL` numbers part of the state, in a game that uses it."""
        if self[name].base is None:
            self.memory[name] = self.slots([0])

    def sets(self, values: list[int], width: int) -> Array:
        """Adds sets of `width` bits to the state."""
        words = self.slots(word for members in values for word in bits.split(members, width))
        return Array(len(values), words.base, width=width)

    def adopt(self, work: Array, fill: int = NONE) -> None:
        """Makes an array part of the state."""
        work.base = len(self.initial)
        if work.base + work.extent > MAX_SLOTS:
            message = (
                f"a position would take more than {MAX_SLOTS:,} numbers; use fewer hidden zones, "
                "shorter collections around decisions, or a lower `limits.depth` or `nesting`"
            )
            raise self._blame.error(Code.LIMIT, message)
        self.initial += array("i", [fill]) * work.extent
        if work.holds_items:
            self.item_slots += range(work.base, work.base + work.extent)

    def field(self, field: Field) -> Array:
        """Returns a field's values: slots if they can change, and otherwise a constant table."""
        if field not in self._fields:
            refers = field.type.kind == "item"
            self._fields[field] = (
                self.slots(field.values, refers) if field.changes else table(field.values)
            )
        return self._fields[field]

    def finish(self) -> None:
        """Fills in everything that depends on the final size of the state."""
        self.finished = True
        for whole in (self.state, *self.copies):
            whole.size = len(self.initial)
        for part in (self.tried, *self.tried_copies):
            part.size = len(self.initial) - (self.tried.base or 0)
        self.memory["state_size"] = len(self.initial)
        self.memory["item_slots"] = table(self.item_slots)
        self.memory["item_slot_count"] = len(self.item_slots)

    def _flow(self, rank_keys: int) -> None:
        world, memory = self.world, self.memory
        memory |= {name: self.slots([NONE]) for name in UNSET}
        memory |= {name: self.slots([0]) for name in ZEROED}
        memory |= {name: self.field(field) for name, field in world.flow.items()}
        memory |= {name: self.field(world.player_fields[name]) for name in ("score", "active")}
        memory["generator"] = self.slots([0] * 4)
        memory["ranks"] = self.slots([0] * (world.players * rank_keys))

    def _zones(self) -> None:
        """Lays out each zone as a doubly linked list of items, so that moving one is cheap."""
        world, memory = self.world, self.memory
        piles: list[list[int]] = [[] for _ in world.zones]
        for index, item in enumerate(world.items):
            piles[item.zone].append(index)
        above, below = [NONE] * len(world.items), [NONE] * len(world.items)
        for upper, lower in (pair for pile in piles for pair in pairwise(pile)):
            above[lower], below[upper] = upper, lower
        memory["top"] = self.slots(pile[0] if pile else NONE for pile in piles)
        memory["bottom"] = self.slots(pile[-1] if pile else NONE for pile in piles)
        memory["count"] = self.slots(map(len, piles))
        memory["zone"] = self.slots(item.zone for item in world.items)
        memory["above"], memory["below"] = self.slots(above), self.slots(below)
        memory["owner"] = self.field(world.owner)
        memory["face"] = table(item.id for item in world.items)

    def _viewers(self, zone: Zone) -> int:
        """Returns the bit mask of the seats that see all of a zone."""
        if zone.owner is not None:
            seats = range(self.world.players)
            return sum(1 << seat for seat in seats if is_seen(zone.visible, zone.owner, seat))
        return self.everyone if zone.visible == "all" else 0

    def _knowledge(self) -> None:
        """Lays out the record of what each seat knows about the items.

        At the start every seat knows where every item is, since the spec lists them in order.
        """
        world, memory = self.world, self.memory
        kinds = {kind: number for number, kind in enumerate(world.kinds.values())}
        viewers = [self._viewers(zone) for zone in world.zones]
        hidden: list[list[int]] = [[] for _ in kinds]
        rows, size = [0] * len(world.zones), 0
        for index, zone in enumerate(world.zones):
            if zone.kind and viewers[index] != self.everyone:
                hidden[kinds[zone.kind]].append(index)
                rows[index] = size - zone.kind.items.start
                size += len(zone.kind.items)
        tops = [index for index, zone in enumerate(world.zones) if zone.visible == "top"]
        memory["kind"] = table(kinds[item.kind] for item in world.items)
        memory["first_item"] = table([*(kind.items.start for kind in kinds), len(world.items)])
        memory["zone_kind"] = table(kinds[z.kind] if z.kind else NONE for z in world.zones)
        memory["viewers"] = table(viewers)
        memory["shows_top"] = table(int(zone.visible == "top") for zone in world.zones)
        memory["top_zones"], memory["top_zone_count"] = table(tops), len(tops)
        memory["hidden"] = table(zone for zones in hidden for zone in zones)
        memory["first_hidden"] = table(accumulate(map(len, hidden), initial=0))
        memory["maybe_row"] = table(rows)
        memory["known"] = self.slots([self.everyone] * len(world.items))
        memory["shown"] = self.slots([0] * len(world.items))
        memory["maybe"] = Array(size)
        self.adopt(self["maybe"], fill=0)
        for kind, zones in zip(kinds, hidden, strict=True):
            changing = (f for f in kind.fields.values() if f.changes and zones and not f.on_back)
            self.altered.update({(kind, field): self.slots([0]) for field in changing})

    def _work(self, limits: Limits) -> None:
        """Allocates the runtime's work arrays, which are not part of the state."""
        world, memory = self.world, self.memory
        if limits.moves > MAX_MOVES:
            raise limits.at.error(Code.LIMIT, f"`moves` can be raised to {MAX_MOVES:,} at most")
        memory |= {name: Array(1) for name, kind in Work.__annotations__.items() if kind is int}
        memory |= {name: Array(world.players) for name in BY_SEAT}
        memory |= {name: Array(ucb_tree.MOST_BRANCHES) for name in BY_BRANCH}
        memory["branch_index"] = Array(4 * ucb_tree.MOST_BRANCHES)
        memory["path"], memory["totals"] = Array(ucb_tree.DEEPEST), Array(3)
        for name in ("pile", "pool", "target", "becomes", "was_known"):
            memory[name] = Array(len(world.items))
        for name in ("queue", "room", "via"):
            memory[name] = Array(len(world.zones))
        memory["script"], memory["wanted"] = Array(MAX_DRAWS), Array(2)
        memory["move_limit"], memory["moves"] = limits.moves, Array(limits.moves)
        memory["allowed"] = Array(limits.moves)
        memory["tried"], memory["backup"] = Array(limits.moves), Array(0, narrow=True)
        self.copies.append(self["backup"])
        buckets = 1 << (2 * limits.moves - 1).bit_length()
        memory["bucket_mask"] = buckets - 1
        memory["bucket_keys"], memory["bucket_stamps"] = Array(buckets), Array(buckets)
