"""Runs the routines of `interpreter.runtime.network`, and gives them their memory."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache, partial
from typing import NamedTuple

from interpreter.backends import Backend
from interpreter.execute import seeds
from interpreter.execute.choosers import ALLOWING, allow, finish_search
from interpreter.execute.runner import Engine, Runner
from interpreter.ir import Array, table
from interpreter.ir.builder import runtime_name
from interpreter.ir.program import Program, Slots
from interpreter.ir.spots import PORTS
from interpreter.linker.link import Flags
from interpreter.runtime.memory import Thinking
from interpreter.runtime.network import layers, policy, puct, self_play
from interpreter.runtime.network.layers import HIDDEN, INNER, QUERY

CHOOSE = runtime_name(policy.choose)
BEGIN_SEARCH = runtime_name(puct.begin_search)
SEARCH = runtime_name(puct.search)
RECOVER = runtime_name(puct.recover)

REGIONS = [
    "parts_found",
    *(name for name in Thinking.__annotations__ if name.startswith("region_")),
]
LANES = 16  # the outputs are padded to a multiple of this, which fills a vector register
THOUGHT_STEPS = 3000
FACTS_A_RECORD = 256  # room is kept for this many, and a batch that needs more ends early


def outputs_for(players: int) -> int:
    return QUERY + 2 * players + -2 * players % LANES


class Shape(NamedTuple):
    """The sizes of one game's network, and the tables that list its features."""

    players: int
    facts: int  # how many features a position can have
    move_facts: int
    tables: Mapping[str, Array | int]  # what `runtime.memory.FeatureTables` declares

    @property
    def outputs(self) -> int:
        return outputs_for(self.players)

    @property
    def layer_sizes(self) -> tuple[int, int, int, int]:
        """How many weights each layer has, in the order in which they are stored."""
        dense = (HIDDEN + 1) * INNER, (INNER + 1) * self.outputs
        return self.facts * HIDDEN, *dense, self.move_facts * QUERY


class Weights(NamedTuple):
    """A network that is ready to run. `runtime.memory.Thinking` describes the numbers."""

    packed: bytes | memoryview
    per_point: int
    shaping: int
    noise: int
    cutoff: int
    least_spread: int


class SearchSettings(NamedTuple):
    """`runtime.memory.Thinking` describes these."""

    exploration: int
    sharpness: int
    evenness: int


# With chance or secrets, a move that began with bad luck needs more tries before it is given up.
CERTAIN, UNCERTAIN = SearchSettings(22, 7, 6), SearchSettings(64, 11, 3)
FLAGS = Flags(tracking=True, silent=True)
SHARED = ("weights", "move_starts", *Weights._fields[1:])  # what `install` writes


@cache
def _tables() -> dict[str, Array]:
    quantiles, one = 2**policy.QUANTILE_BITS, 2**layers.SCORE_BITS
    gumbel = (-math.log(-math.log((n + 0.5) / quantiles)) * one for n in range(quantiles))
    steps = (n / 2**puct.EXP_STEP_BITS for n in range(puct.LAST_EXP + 1))
    powers = (math.exp(-step) * 2**puct.PRIOR_BITS for step in steps)
    return {"gumbel_table": table(map(round, gumbel)), "exp_table": table(map(round, powers))}


def bound(program: Program, shape: Shape | None, networks: int = 1, records: int = 0) -> Program:
    """Returns the program, with the memory added that `runtime.network` uses."""
    memory = dict(program.memory)
    memory |= {name: Array(1) for name, kind in Thinking.__annotations__.items() if kind is int}
    moves, nodes = program.array("moves").size, puct.MOST_NODES
    sizes = {
        **dict.fromkeys(("move_scores", "noisy_scores"), moves),
        **dict.fromkeys(("node_keys", "node_numbers"), 2 * nodes),
        **dict.fromkeys(("node_first", "node_moves", "node_player"), nodes),
        **dict.fromkeys(("node_visits", "node_earned"), nodes),
        **dict.fromkeys(("edge_prior", "edge_visits", "edge_earned"), puct.MOST_EDGES + moves),
        **dict.fromkeys(("node_path", "edge_path"), puct.DEEPEST),
        "move_starts": len(program.actions) + 1,
        "made": min(program.most_decisions, self_play.LONGEST_REPLAY) + 1,
        "networks": 2,
        "match_totals": 4,
        "later": program.players,
    }
    memory |= {name: Array(size) for name, size in sizes.items()}
    memory |= {"has_network": int(bool(shape)), "thought_steps": THOUGHT_STEPS if shape else 0}
    memory |= _tables()
    if shape:
        memory |= {**shape.tables, **_network_memory(program, shape, networks, records)}
    return program._replace(memory=memory)


def _network_memory(
    program: Program, shape: Shape, networks: int, records: int
) -> dict[str, Array | int]:
    first, inner, output, _ = shape.layer_sizes
    most, most_for_move = shape.tables["most_facts"], shape.tables["most_move_facts"]
    assert isinstance(most, int) and isinstance(most_for_move, int)
    room = records and records * FACTS_A_RECORD + most + self_play.MOST_MOVES * most_for_move
    sizes = {
        "weights": networks * sum(shape.layer_sizes),
        "noted": max(most, most_for_move),
        "tally": shape.facts,
        **dict.fromkeys(("content", "blocked", "footprint", "on_routes"), len(program.zones)),
        "route_cost": 2 * len(program.zones),
        **dict.fromkeys(REGIONS, len(program.items) * PORTS if shape.tables["has_tiles"] else 1),
        "outputs": shape.outputs,
        "records": records * (self_play.FIXED + self_play.GROUPS * program.players),
        **dict.fromkeys(("facts", "fact_times"), most + 1),
        **dict.fromkeys(("hidden_sums", "hidden_units"), HIDDEN),
        **dict.fromkeys(("inner_sums", "inner_units"), INNER),
        **dict.fromkeys(("query", "move_sums", "move_units"), QUERY),
        **dict.fromkeys(("kept_facts", "kept_times", "kept_move_facts"), room),
        **dict.fromkeys(("kept_move_sizes", "kept_scores"), records * self_play.MOST_MOVES),
    }
    return {
        **{name: Array(size, narrow=True) for name, size in sizes.items()},
        "inner_layer": first,
        "output_layer": first + inner,
        "move_layer": first + inner + output,
        "output_count": shape.outputs,
        "fact_room": room,
    }


def install(backend: Backend, program: Program, weights: Weights, place: int = 0) -> None:
    """Loads a network's weights. The first network's other numbers serve for all."""
    backend.load("weights", place * len(weights.packed) // 4, weights.packed)
    backend.write("move_starts", [*(action.offset for action in program.actions), 2**63 - 1])
    for name in () if place else Weights._fields[1:]:
        backend.write(name, [getattr(weights, name)])


class Thinker(Runner):
    """Runs `trained` and `trained:N`. With no `shape`, it runs the search that `greedy:N` makes.

    One thinker is compiled for a game, and each bot chooses with a copy that `seated` makes.
    """

    flags = FLAGS

    def __init__(self, program: Program, shape: Shape | None, engine: Engine = "auto") -> None:
        super().__init__(bound(program, shape), engine)
        self.entries = (BEGIN_SEARCH, SEARCH, RECOVER, *([CHOOSE] if shape else []))
        numbers = SHARED if shape else ("least_spread",)
        self.shared = (*numbers, "spent", "judging", *ALLOWING, *SearchSettings._fields)

    def seated(self, weights: Weights | None) -> Thinker:
        """Returns a thinker with these weights. It has its own memory, and shares the code."""
        self.go_native()
        with self._lock:
            backend = self._backend().clone()
        for name, value in (UNCERTAIN if self.program.is_uncertain else CERTAIN)._asdict().items():
            backend.write(name, [value])
        if weights:
            install(backend, self.program, weights)
        else:
            backend.write("least_spread", [self_play.WHOLE_WIN // 32])
        own = copy(self)
        vars(own).update(_backends={(): backend})  # a copy of a runner has a new lock
        return own

    def choose(self, slots: Slots, seed: int, simulations: int, allowed: Sequence[int] = ()) -> int:
        """Returns the index of the chosen move among the legal ones, or those `allowed`.

        With no simulations, the network chooses alone. A fault in a simulated game does not stop
        the search, because that game was only a guess at the hidden items.
        """
        with self._lock:
            backend = self._backend()
            allow(backend, allowed)
            if not simulations:
                self.spent += THOUGHT_STEPS
                return self._run(backend, CHOOSE, seeds.signed(seed), on=slots)
            self._run(backend, BEGIN_SEARCH, seeds.signed(seed), simulations, on=slots)
            choice = finish_search(partial(self._run, backend), backend, SEARCH, RECOVER)
            self.spent += backend.read("spent", 1)[0]
            return choice
