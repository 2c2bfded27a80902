"""The CSV of a batch: a row for each game."""

import csv
import io
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from interpreter.execute import seeds
from interpreter.execute.observer import Legend
from interpreter.runtime.batch import observe
from ruleset.bots.lineup import rotated
from ruleset.diagnostics import RulesetError, printable
from ruleset.lab.measure.figures import Table
from ruleset.lab.measure.tally import Failure
from ruleset.output import write_atomically
from ruleset.shell import command_line

FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
LAST = ("fault", "replay")  # columns
PIECE = 1 << 20


def as_text(words: str) -> str:
    """A spreadsheet would run a cell that begins like a formula, and an apostrophe stops that."""
    words = printable(words)
    return f"'{words}" if words.lstrip().startswith(FORMULA) else words


def rows_of(
    table: Table,
    seed: int,
    failures: Mapping[int, Failure],
    label: Mapping[str, object],
    command: str,
    header: Sequence[str],
) -> dict[int, str]:
    """By the number of the game. `label` says which side or cell they are of."""

    # Excel keeps only 15 digits of a number, which would spoil a seed, but it leaves text alone.
    def replay(seed: object, bots: object) -> str:
        return f"{command} --seed {seed} --bots {quoted(bots)}"

    fields, quoted = _fields(table, seed), cache(command_line)
    fields["replay"] = list(map(replay, fields["seed"], fields["bots"]))
    rows: dict[int, Iterable[object]] = {}
    cells = [fields.get(name) or repeat(label.get(name, "")) for name in header]
    rows.update(zip(table.numbers.tolist(), zip(*cells, strict=False), strict=False))
    for number, (own, bots, found) in failures.items():
        fault = f"{found.place}: {found.message}"
        known = {**label, "game": number, "seed": own, "bots": ",".join(bots), "fault": fault}
        known["replay"] = replay(own, known["bots"])
        rows[number] = [known.get(name, "") for name in header]
    return {number: _line(row) for number, row in rows.items()}


def _line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue()


def _fields(table: Table, seed: int) -> dict[str, Sequence[object]]:
    legend, notes, numbers = table.legend, table.notes, table.numbers.tolist()
    program = legend.program
    seats = [f"P{seat + 1}" for seat in range(program.players)]
    lineups = [",".join(rotated(table.bots, turn)) for turn in range(len(seats))]
    fields: dict[str, Sequence[object]] = {
        "game": numbers,
        "seed": [seeds.batch_seed(seed, number) for number in numbers],
        "bots": [lineups[number % len(seats)] for number in numbers],
        "starter": [seats[seat] for seat in notes[observe.STARTER].tolist()],
        "winners": [
            " ".join(name for seat, name in enumerate(seats) if mask >> seat & 1)
            for mask in notes[observe.WINNERS].tolist()
        ],
        "ended_by": [program.endings[n] for n in notes[observe.ENDING].tolist()],
        "decisions": notes[observe.DECISIONS].tolist(),
        "turns": notes[observe.TURNS].tolist(),
    }
    fields |= {f"score_{s}": x for s, x in zip(seats, table.part("score").tolist(), strict=True)}
    if ("ties",) in table.columns:
        deciders = (*program.ranks, "")
        fields["decided_by"] = [deciders[n] for n in notes[observe.DECIDER].tolist()]
        if ("mean_margin",) in table.columns:
            fields["margin"] = _known(table, observe.MARGIN)
        fields["lead_changes"] = notes[observe.LEAD_CHANGES].tolist()
    hands, cards = table.part("hands").T, np.array(legend.hands)
    for seat, name in enumerate(seats if legend.hands else ()):
        fields[f"cards_{name}"] = [" ".join(cards[own]) for own in hands >> seat & 1 > 0]
    for metric, columns in legend.metrics.items():
        for name, column in zip(seats, range(columns.start, columns.stop), strict=False):
            title = f"metrics.{metric.name}" + f"_{name}" * metric.each_player
            fields[title] = _known(table, column)
    return fields


def _known(table: Table, column: int) -> list[object]:
    values = zip(table.notes[column].tolist(), table.known[column].tolist(), strict=True)
    return [value if known else "" for value, known in values]


class Sheet:
    """Gathers the rows in a nameless file, so that there may be any number of them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.header: list[str] = []
        self.size = 0  # of the rows that count. Ctrl-C may leave others after them.
        self._rows = tempfile.TemporaryFile(  # noqa: SIM115
            "w+", encoding="utf-8", errors="backslashreplace", newline="", dir=path.parent
        )

    def expect(self, legend: Legend, label: Mapping[str, object]) -> None:
        """Adds the columns of a side. All must be known before any game is played."""
        columns = [*label, *_fields(Table(legend, legend.blank(), 0, []), 0)]
        self.header = [*dict.fromkeys([*self.header[: -len(LAST)], *columns]), *LAST]

    def add(self, rows: str) -> int:
        """Gives the `size` that would count them."""
        try:
            self._rows.write(rows)
        except OSError as error:
            message = f"error: {self.path} cannot be written: {error.strerror}"
            raise RulesetError(printable(message)) from None
        return self.size + len(rows)

    def save(self) -> None:
        def pieces() -> Iterator[str]:
            for start in range(0, self.size, PIECE):
                yield self._rows.read(min(PIECE, self.size - start))

        with self._rows:
            self._rows.seek(0)
            header = _line(self.header)
            write_atomically(self.path, chain([header], pieces()), or_beside=True)
