"""One record for each op, which is an operator, a built-in function or a built-in statement.

The analyses and the optimiser learn about an op only from its record. An op that has no record
cannot be put in the typed tree, so none is ever taken to be harmless because it was forgotten.
"""

from typing import Literal, NamedTuple

# The parts of the state that an op can touch, besides the vars that `Read` and `Assign` name.
# "anything" is for an op whose result can change although no statement has run.
Resource = Literal["zones", "owners", "active", "phase", "anything"]


class Op(NamedTuple):
    # Whether the op itself never faults and takes only a few steps, whatever it is given.
    safe: bool
    reads: tuple[Resource, ...] = ()
    writes: tuple[Resource, ...] = ()
    # Whether the collection that the op gives never holds a value twice.
    distinct: bool = False
    # Which of a zone's items it gives, for an op that names items by where they lie.
    part: Literal["all", "top", "bottom"] | None = None


SAFE, UNSAFE = Op(safe=True), Op(safe=False)
MOVES_ITEMS = Op(safe=False, writes=("zones",))

OPS: dict[str, Op] = {
    # Numbers and conditions. `purity` works out from the types when `+`, `-` and `*` are safe.
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">=", "not", "and", "or", "if", "abs"), SAFE),
    **dict.fromkeys(("+", "-", "*", "//", "%"), UNSAFE),
    # The checks and conversions that the checker adds.
    **dict.fromkeys(("there", "ordinal", "id", "pile_of", "row"), SAFE),
    **dict.fromkeys(("need", "within", "key", "cases"), UNSAFE),
    # Players and the flow.
    "phase": Op(safe=True, reads=("phase",)),
    "after": Op(safe=True, reads=("active",)),
    "whose_turn": Op(safe=True, reads=("anything",)),
    "ends_round": Op(safe=True, reads=("anything",)),
    "others": Op(safe=False, reads=("active",), distinct=True),
    "repetitions": Op(safe=False, reads=("anything",)),
    # Chance.
    "roll": Op(safe=False, reads=("anything",)),
    "random": Op(safe=False, reads=("anything",)),
    # Zones.
    "items": Op(safe=True, reads=("zones",), distinct=True, part="all"),
    "top": Op(safe=True, reads=("zones",), part="top"),
    "bottom": Op(safe=True, reads=("zones",), part="bottom"),
    "top_few": Op(safe=False, reads=("zones",), distinct=True, part="top"),
    "bottom_few": Op(safe=False, reads=("zones",), distinct=True, part="bottom"),
    "owner": Op(safe=True, reads=("zones", "owners")),
    "cell_of": Op(safe=True, reads=("zones",)),
    # Collections.
    "range": Op(safe=True, distinct=True),
    **dict.fromkeys(("list", "in", "count", "empty"), SAFE),
    **dict.fromkeys(("join", "or_else", "groups", "subsets", "leading", "sorted"), UNSAFE),
    **dict.fromkeys(("nth", "first", "best", "worst", "max", "min", "sum", "any", "all"), UNSAFE),
    # Boards.
    **dict.fromkeys(("step", "opposite"), SAFE),
    **dict.fromkeys(("neighbors", "ray", "line"), Op(safe=True, distinct=True)),
    "region": Op(safe=False, distinct=True),
    **dict.fromkeys(("distances", "lookup", "components", "longest_path", "encloses"), UNSAFE),
    **dict.fromkeys(("path", "enclosed", "distinct"), Op(safe=False, distinct=True)),
    **dict.fromkeys(("own_cells", "related"), Op(safe=True, distinct=True)),
    **dict.fromkeys(("shifted", "own_cell"), SAFE),
    # Shapes and tiles. `compiler/lower/shapes.py` and `tiles.py` say what each does.
    **dict.fromkeys(("spot", "spot_cell", "spot_within"), SAFE),
    **dict.fromkeys(("anchor", "terrain"), Op(safe=True, reads=("zones",))),
    **dict.fromkeys(("whole_feature", "is_complete"), Op(safe=False, reads=("zones",))),
    **dict.fromkeys(
        ("placements", "covered", "tile_parts", "feature_parts", "touching"),
        Op(safe=False, reads=("zones",), distinct=True),
    ),
    # Abilities. `compiler/lower/abilities.py` says what each does.
    **dict.fromkeys(("zone_of", "is_hidden"), Op(safe=True, reads=("zones",))),
    "controller": Op(safe=True, reads=("zones", "owners")),
    "in_turn_order": Op(safe=False, reads=("active",), distinct=True),
    **dict.fromkeys(("has_bit", "handed_back"), SAFE),
    **dict.fromkeys(("waiting", "is_waiting", "is_replacing"), Op(False, reads=("anything",))),
    **dict.fromkeys(("enqueue", "dequeue", "begin_chain"), UNSAFE),
    **dict.fromkeys(("begin_replacing", "end_replacing", "hand_back"), UNSAFE),
    "spare": Op(safe=False, reads=("zones",)),
    "adopt": Op(safe=False, writes=("owners",)),
    # Statements.
    **dict.fromkeys(("move_one", "move_many", "move_copy"), MOVES_ITEMS),
    **dict.fromkeys(("swap_items", "swap_zones", "rotate", "shuffle"), MOVES_ITEMS),
    "eliminate": Op(safe=False, writes=("active",)),
    **dict.fromkeys(("reveal", "reveal_attr", "end_turn", "break"), UNSAFE),
}
