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
    COLLECTION = auto()  # of values like that argument
    ENTRIES = auto()  # a collection of its entries
    SUBSETS = auto()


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
    **dict.fromkeys(("leading", "sorted"), Gives.ENTRIES),
    **dict.fromkeys(("line", "neighbors", "ray", "region"), Gives.COLLECTION),
    "after": Gives.PLAYER,
    "step": Gives.SAME,
    "subsets": Gives.SUBSETS,
}
TYPES = ("int", "bool", "direction", "effect", "formula", "abilities")
PLAYER_MEMBERS = ("score", "active", "seat")
