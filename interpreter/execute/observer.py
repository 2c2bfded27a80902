"""Collects the statistics of a batch of games, for reports.

The compiled code in `runtime/batch/observe.py` takes the notes, and describes rows, marks and
snapshots. This module lays out the arrays for them, runs that code, and reads the arrays back.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from interpreter.backends import Backend
from interpreter.errors import Fault
from interpreter.execute.playouts import Playouts
from interpreter.execute.runner import Engine, Runner
from interpreter.ir import NONE, Array, table
from interpreter.ir.builder import runtime_name
from interpreter.ir.program import Metric, Node, Position, Program, Site
from interpreter.ir.spots import PER_CELL
from interpreter.linker.link import Flags
from interpreter.runtime.batch import observe

BEGIN = runtime_name(observe.begin_game)
SEE = runtime_name(observe.see_move)
END = runtime_name(observe.end_game)

MOST_ROWS = 8192  # the most games in one call, which also keeps sums of squares within 64 bits
MOST_NUMBERS = 1_000_000  # the most values in all the rows together
SUMS = ("mark_sums", "stage_sums")


class Notes(NamedTuple):
    """The notes on some games, as packed arrays of 64-bit numbers.

    `mark_sums` has seven sums for each mark. For a card's mark, let y be the number of players who
    have the mark in a game, and x their wins. The sums are of 1, x, y, x·x, x·y and y·y, over the
    games in which the mark occurs. The last is a checksum of who had it in which game, so it is the
    same for cards that are always dealt together. A cell's mark uses only the sum of x.
    """

    rows: bytes
    mark_sums: bytes
    stage_sums: bytes


def _question(phase: str | None, node: Node) -> str:
    """Returns the name under which reports list a decision."""
    return f"{phase or 'setup'}: {node.label}"


class Legend:
    """The layout of one program's notes: what each column and each mark stands for.

    With `hands`, each row also records the cards that each player started with. Cards in the
    `leftover` zones are not in play, and so are not counted among those.
    """

    def __init__(self, program: Program, hands: bool, leftover: Collection[int] = ()) -> None:
        self.program = program
        self.whole_win = math.lcm(*range(1, program.players + 1))
        seats = range(program.players)
        decisions = (node for node in program.graph if node.kind == "decision")
        asked = (_question(phase, node) for node in decisions for phase in node.phases)
        self.questions = list(dict.fromkeys(asked))
        self._measured = [
            (number, seat)
            for number, metric in enumerate(program.metrics)
            for seat in (seats if metric.each_player else [0])
        ]
        self._measured += [(len(program.metrics), seat) for seat in seats if program.groups]
        self.cells = [cell for board in program.boards for cell in board.cells]
        # A kind counts as cards if it has several ids. Identical pieces get no marks.
        ids: dict[str, dict[str, None]] = {}
        for item in program.items:
            ids.setdefault(item.kind, {})[item.id] = None
        cards = {kind: list(faces) for kind, faces in ids.items() if len(faces) > 1}
        self._own = [
            n
            for n, z in enumerate(program.zones)
            if z.owner is not None and z.kind in cards and n not in leftover
        ]
        held = {program.zones[zone].kind for zone in self._own}
        self.hands = [id for kind in cards if kind in held for id in cards[kind]]
        picked = [
            (action.name, id)
            for action in program.actions
            for pick in action.picks
            if pick.sort == "item"
            for item in program.items[pick.low : pick.low + 1]
            for id in cards.get(item.kind, ())
        ]
        # The marks are, in order: starting cards, picked cards, picked cells and filled cells.
        self.cards: list[tuple[str | None, str]] = [(None, id) for id in self.hands]
        self.cards += dict.fromkeys(picked)
        self.kept_hands = len(self.hands) if hands else 0
        widths = {
            "score": program.players,
            "metric": len(self._measured),
            **dict.fromkeys(("used", "offered", "taken"), len(program.actions)),
            **dict.fromkeys(("asked", "choices"), len(self.questions)),
            "hands": self.kept_hands,
        }
        *starts, self.row_size = accumulate(widths.values(), initial=observe.FIXED)
        self.columns = {
            name: range(start, start + widths[name])
            for name, start in zip(widths, starts, strict=True)
        }
        self.room = max(1, min(MOST_ROWS, MOST_NUMBERS // self.row_size))
        self.metrics: dict[Metric, slice] = {}  # the columns of each metric
        start = self.columns["metric"].start
        for metric in program.metrics:
            width = program.players if metric.each_player else 1
            self.metrics[metric], start = slice(start, start + width), start + width
        self.groups = slice(start, self.columns["metric"].stop)  # each seat's, if the game has any
        self._marks = len(self.cards) + 2 * len(self.cells)
        self._sums = self._marks * observe.MOMENTS, (observe.STAGES + 1) * (program.players + 1)

    def blank(self) -> Notes:
        """Returns the notes on a batch of no games."""
        return Notes(b"", *(bytes(8 * size) for size in self._sums))

    def bound(self) -> Program:
        """Returns the program, with the memory added that the note-taking code uses."""
        program = self.program
        questions = {question: number for number, question in enumerate(self.questions)}
        hands = {id: slot for slot, id in enumerate(self.hands)}
        # A table has 32 bits, and a move's code may have more. So these are filled in later.
        memory: dict[str, Array | int] = {name: Array(len(v)) for name, v in self.wide().items()}
        memory |= {f"{name}_column": columns.start for name, columns in self.columns.items()}
        memory |= self._digits()
        memory |= {
            "whole_win": self.whole_win,
            "tiers": program.tiers,
            "row_size": self.row_size,
            "card_marks": len(self.cards),
            "kept_hands": self.kept_hands,
            "metric_count": len(self._measured),
            "metric_of": table(number for number, _ in self._measured),
            "metric_seat": table(seat for _, seat in self._measured),
            "cell_count": len(self.cells),
            "filled_slot": table(map(program.filled_slot, self.cells)),
            "own_zone_count": len(self._own),
            "own_zones": table(self._own),
            "own_seats": table(program.zones[zone].owner or 0 for zone in self._own),
            "start_mark": table(hands.get(item.id, NONE) for item in program.items),
            "question": table(
                questions.get(_question(phase, node), NONE)
                for phase in (None, *program.phases)
                for node in program.graph
            ),
            "node_count": len(program.graph),
            "rows": Array(self.room * self.row_size),
            "marks": Array(self._marks),
            "marked": Array(self._marks),
            "snapshots": Array(observe.SNAPSHOTS * (program.players + 1)),
            **dict(zip(SUMS, map(Array, self._sums), strict=True)),
        }
        return program._replace(memory=program.memory | memory)

    def wide(self) -> dict[str, list[int]]:
        """Returns the tables whose values may need more than 32 bits."""
        actions = self.program.actions
        return {
            "action_starts": [*(action.offset for action in actions), 2**63 - 1],
            "radix": [p.radix for a in actions for p in a.picks[::-1] for _ in range(p.digits)],
        }

    def _digits(self) -> dict[str, Array]:
        """Returns the tables that map each value of each digit of a move's code to its mark.

        The digits of each action are listed lowest first.
        """
        program = self.program
        cards = {card: slot for slot, card in enumerate(self.cards)}
        cells = {cell: slot for slot, cell in enumerate(self.cells, len(cards))}
        first, starts, marks = [0], list[int](), list[int]()
        for action in program.actions:
            for pick in reversed(action.picks):
                values = range(pick.low, pick.low + pick.size)
                own = []
                if pick.sort == "item":
                    items = program.items[values.start : values.stop]
                    own = [cards.get((action.name, item.id), NONE) for item in items]
                elif pick.sort == "zone":
                    own = [cells.get(zone, NONE) for zone in values]
                elif pick.sort in PER_CELL:
                    own = [cells[spot // PER_CELL[pick.sort]] for spot in values]
                starts += [len(marks) if set(own) - {NONE} else NONE] * pick.digits
                marks += [NONE, *own] if pick.most else own
            first.append(len(starts))
        return {"first_digit": table(first), "digit_marks": table(starts), "mark_of": table(marks)}


class _NoteTaker(Runner):
    shared: tuple[str, ...] = (
        "game",
        "first_game",
        "look_mask",
        "moves",
        "action_starts",
        "radix",
        "rows",
        *SUMS,
    )

    def __init__(self, legend: Legend, engine: Engine) -> None:
        super().__init__(legend.bound(), engine)
        self.legend = legend

    def _open(self, games: range) -> Backend:
        assert len(games) <= self.legend.room
        backend = self._backend()
        for name, values in self.legend.wide().items():
            backend.write(name, values)
        for name in SUMS:
            backend.write(name, [0] * self.program.array(name).size)
        backend.write("first_game", [games.start])
        return backend

    def _notes(self, backend: Backend, games: range) -> Notes:
        rows = backend.dump("rows", len(games) * self.legend.row_size)
        return Notes(rows, *(backend.dump(n, self.program.array(n).size) for n in SUMS))


class ObservedPlayouts(_NoteTaker, Playouts):
    """Plays random games and takes notes on them, all within the compiled code."""

    flags = Flags(drawing=True, observing=True)

    def observe(self, seed: int, games: range, look_every: int) -> tuple[Notes, dict[int, Site]]:
        """Plays the games. Returns the notes, and the site of the fault in each game that failed.

        The legal moves are counted at one decision in `look_every`, which must be a power of 2.
        """
        with self._lock:
            backend = self._open(games)
            backend.write("look_mask", [look_every - 1])
            faults = self._play(backend, seed, games)
            return self._notes(backend, games), faults


class Observer(_NoteTaker):
    """Takes notes on games that have already been played, for example by bots."""

    entries = (BEGIN, SEE, END)

    def observe(
        self, games: range, played: Iterable[Sequence[tuple[Position, int]]]
    ) -> tuple[Notes, dict[int, Site]]:
        """Returns the notes, and the site of each fault that was met in taking them.

        Each game in `played` is a list of its positions, each with the move made there. The list is
        empty for a game that failed.
        """
        faults = {}
        with self._lock:
            backend = self._open(games)
            for index, steps in zip(games, played, strict=True):
                backend.write("game", [index])
                self._run(backend, BEGIN)
                try:
                    for (slots, codes, _), code in steps:
                        backend.write("moves", codes)
                        if codes:
                            self._run(backend, SEE, code, len(codes), on=slots)
                        else:
                            self._run(backend, END, on=slots)
                except Fault as fault:
                    faults[index] = fault.site
            return self._notes(backend, games), faults
