"""The names that the language itself defines, and the shape of what each one gives."""

from enum import Enum, auto

from interpreter.ir.topology import DIRECTIONS
from ruleset.spec.model.params import MAX_PLAYERS


class Gives(Enum):
    PLAIN = auto()  # a value with no members, such as a number
    PLAYER = auto()
    PLAYERS = auto()
    PHASE = auto()
    # The rest depend on a function's first argument.
    SAME = auto()
    ENTRY = auto()
    ENTRY_OR_SEVERAL = auto()  # several if there is a second argument
    ENTRIES = auto()  # a collection of its entries
    SUBSETS = auto()
    SITES = auto()  # a collection of cells, where that argument is one cell or several
    GROUPS = auto()  # a collection of such collections
    BETWEEN = auto()  # an edge or a link beside that cell
    # These depend on the second argument.
    PLACEMENTS = auto()
    COVERED = auto()


SEATS = tuple(f"P{seat + 1}" for seat in range(MAX_PLAYERS))
NAMES = {
    **dict.fromkeys(("true", "false", "none", "turn", "round", "repetitions"), Gives.PLAIN),
    **dict.fromkeys((*DIRECTIONS, "compass", "orthogonal", "diagonal"), Gives.PLAIN),
    **dict.fromkeys(SEATS, Gives.PLAYER),
    **dict.fromkeys(("me", "next_player", "turn_player"), Gives.PLAYER),
    **dict.fromkeys(("players", "others"), Gives.PLAYERS),
    "phase": Gives.PHASE,
}
# A test compares these names with the checker's own table.
FUNCTIONS = {
    **dict.fromkeys(("abs", "all", "any", "can", "count", "distance", "distances"), Gives.PLAIN),
    **dict.fromkeys(("empty", "max", "min", "opposite", "roll", "sum"), Gives.PLAIN),
    **dict.fromkeys(("best", "first", "random", "worst"), Gives.ENTRY),
    **dict.fromkeys(("top", "bottom"), Gives.ENTRY_OR_SEVERAL),
    **dict.fromkeys(("bundles", "connected", "encloses", "longest_path"), Gives.PLAIN),
    **dict.fromkeys(("distinct", "leading", "sorted"), Gives.ENTRIES),
    **dict.fromkeys(("enclosed", "line", "neighbors", "path", "ray", "region"), Gives.SITES),
    "after": Gives.PLAYER,
    "between": Gives.BETWEEN,
    "covered": Gives.COVERED,
    "groups": Gives.GROUPS,
    "placements": Gives.PLACEMENTS,
    "step": Gives.SAME,
    "subsets": Gives.SUBSETS,
}
PARTS = ("corners", "edges", "links")
TYPES = ("int", "bool", "direction", "effect", "formula", "abilities")
PLAYER_MEMBERS = ("score", "active", "seat")
