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
from ruleset.lab.measure.figures import GameColumns
from ruleset.lab.measure.tally import Failure
from ruleset.output import write_atomically
from ruleset.shell import command_line

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
LAST_COLUMNS = ("fault", "replay")
CHUNK_SIZE = 1 << 20


def as_text(words: str) -> str:
    """Puts an apostrophe before a cell that a spreadsheet would otherwise run as a formula."""
    words = printable(words)
    return f"'{words}" if words.lstrip().startswith(FORMULA_STARTS) else words


def rows_of(
    games: GameColumns,
    seed: int,
    failures: Mapping[int, Failure],
    label: Mapping[str, object],
    command: str,
    header: Sequence[str],
    bots: Sequence[str] = (),
) -> dict[int, str]:
    """Returns each game's line of CSV, by the game's number.

    `label` has the columns that say which side of a comparison, or which cell of a sweep, this is.
    `bots` has the names that play the games again, if those differ from the report's.
    """

    # Excel keeps only 15 digits of a number, which spoils a seed. Inside a command it is safe.
    def replay(seed: object, bots: object) -> str:
        return f"{command} --seed {seed} --bots {quoted(bots)}"

    fields, quoted = _fields(games, seed, bots or games.bots), cache(command_line)
    fields["replay"] = list(map(replay, fields["seed"], fields["bots"]))
    rows: dict[int, Iterable[object]] = {}
    cells = [fields.get(name) or repeat(label.get(name, "")) for name in header]
    rows.update(zip(games.numbers.tolist(), zip(*cells, strict=False), strict=False))
    for number, (own, seated, found) in failures.items():
        fault = f"{found.place}: {found.message}"
        known = {**label, "game": number, "seed": own, "bots": ",".join(seated), "fault": fault}
        known["replay"] = replay(own, known["bots"])
        rows[number] = [known.get(name, "") for name in header]
    return {number: csv_line(row) for number, row in rows.items()}


def csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue()


def _fields(games: GameColumns, seed: int, bots: Sequence[str]) -> dict[str, Sequence[object]]:
    legend, notes, numbers = games.legend, games.notes, games.numbers.tolist()
    program = legend.program
    seats = [f"P{seat + 1}" for seat in range(program.players)]
    lineups = [",".join(rotated(bots, turn)) for turn in range(len(seats))]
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
    fields |= {f"score_{s}": x for s, x in zip(seats, games.part("score").tolist(), strict=True)}
    if ("ties",) in games.columns:
        deciders = (*program.ranks, "")
        fields["decided_by"] = [deciders[n] for n in notes[observe.DECIDER].tolist()]
        if ("mean_margin",) in games.columns:
            fields["margin"] = _known(games, observe.MARGIN)
        fields["lead_changes"] = notes[observe.LEAD_CHANGES].tolist()
    hands, cards = games.part("hands").T, np.array(legend.hands)
    for seat, name in enumerate(seats if legend.hands else ()):
        fields[f"cards_{name}"] = [" ".join(cards[own]) for own in hands >> seat & 1 > 0]
    groups = games.groups()
    for seat, name in enumerate(seats if groups else ()):
        has = [group[seat] for group in groups.values()]
        fields[f"group_{name}"] = np.select(has, [*groups], "").tolist()
    for metric, columns in legend.metrics.items():
        for name, column in zip(seats, range(columns.start, columns.stop), strict=False):
            title = f"metrics.{metric.name}" + (f"_{name}" if metric.each_player else "")
            fields[title] = _known(games, column)
    return fields


def _known(games: GameColumns, column: int) -> list[object]:
    """Returns a column's values, with an empty text for each game that has none."""
    values = zip(games.notes[column].tolist(), games.known[column].tolist(), strict=True)
    return [value if known else "" for value, known in values]


class Sheet:
    """Gathers the rows in a temporary file, so that their number is not limited by memory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.header: list[str] = []
        self.size = 0  # in characters. After Ctrl-C, unwanted rows may lie beyond it.
        self._rows = tempfile.TemporaryFile(  # noqa: SIM115
            "w+", encoding="utf-8", errors="backslashreplace", newline="", dir=path.parent
        )

    def expect(self, legend: Legend, label: Mapping[str, object]) -> None:
        """Adds one side's columns to the header. Call it for all sides before play begins."""
        columns = [*label, *_fields(GameColumns(legend, legend.blank(), 0, []), 0, [])]
        self.header = [
            *dict.fromkeys([*self.header[: -len(LAST_COLUMNS)], *columns]),
            *LAST_COLUMNS,
        ]

    def add(self, rows: str) -> int:
        """Writes rows. They are saved only once the caller sets `size` to the result."""
        try:
            self._rows.write(rows)
        except OSError as error:
            message = f"error: {self.path} cannot be written: {error.strerror}"
            raise RulesetError(printable(message)) from None
        return self.size + len(rows)

    def save(self) -> None:
        def pieces() -> Iterator[str]:
            for start in range(0, self.size, CHUNK_SIZE):
                yield self._rows.read(min(CHUNK_SIZE, self.size - start))

        with self._rows:
            self._rows.seek(0)
            header = csv_line(self.header)
            write_atomically(self.path, chain([header], pieces()), or_beside=True)
