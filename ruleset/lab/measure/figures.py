"""Defines each figure of a report, from the engine's notes on a run of games."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interpreter.execute.observer import Legend, Notes
from interpreter.ir import NONE
from interpreter.runtime.batch import observe
from ruleset.lab.measure.tally import CHECKSUMS, Key, Pair, Sums

Numbers = NDArray[Any]

LARGE = 1 << 20  # past this, a sum of squares might not fit 64 bits


class Column(NamedTuple):
    """One figure's x and y for each game. `Sums` says what they mean."""

    share: bool
    x: Numbers
    y: Numbers | int = 1


class GameColumns:
    """The finished games of a run, as arrays with one entry for each game.

    `notes` has an array for each value that the engine records, and `columns` has each figure.
    """

    def __init__(self, legend: Legend, notes: Notes, first: int, bots: Sequence[str]) -> None:
        """`first` is the number of the run's first game, and `bots` is the seating of game 0."""
        self.legend, self.bots, self._sums = legend, bots, notes
        rows = np.frombuffer(notes.rows, np.int64).reshape(-1, legend.row_size)
        finished = np.flatnonzero(rows[:, observe.FINISHED])
        self.numbers = finished + first
        self.notes = np.ascontiguousarray(
            (rows if len(finished) == len(rows) else rows[finished]).T
        )
        self.known = self.notes != NONE
        self.notes = self.notes * self.known
        self._large = max(self.notes.max(initial=0), -self.notes.min(initial=0)) > LARGE
        self.columns = dict((*self._outcomes(), *self._course(), *self._metrics()))

    def part(self, name: str) -> Numbers:
        columns = self.legend.columns[name]
        return self.notes[columns.start : columns.stop]

    def figures(self) -> dict[Key, Sums]:
        figures = {key: summed(self.exact(column)) for key, column in self.columns.items()}
        return figures | dict((*self._marks(figures), *self._stages()))

    def spreads(self) -> dict[Key, Counter[int]]:
        """Returns how often each value came up, for the figures that have a histogram."""
        found: dict[Key, Numbers] = {("scores", n): x for n, x in enumerate(self.part("score"))}
        found["decisions",] = self.notes[observe.DECISIONS]
        if ("mean_margin",) in self.columns:
            found["margin",] = self.notes[observe.MARGIN][self.known[observe.MARGIN]]
        for metric, columns in self.legend.metrics.items():
            if not metric.is_share:
                found["metrics", metric.name] = self.notes[columns][self.known[columns]]
        counted = {key: np.unique(values, return_counts=True) for key, values in found.items()}
        return {
            key: Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))
            for key, (values, counts) in counted.items()
        }

    def pairs(self, other: "GameColumns") -> dict[Key, Pair]:
        """Returns each figure of both sides, summed over the games that both finished."""
        _, ours, theirs = np.intersect1d(self.numbers, other.numbers, True, True)
        pairs = {}
        kinds = {key: column.share for key, column in other.columns.items()}
        for key in (key for key, column in self.columns.items() if kinds.get(key) == column.share):
            a, b = self.exact(self.columns[key], ours), other.exact(other.columns[key], theirs)
            pairs[key] = paired(a, b)
        return pairs

    def exact(self, column: Column, games: Numbers | slice = slice(None)) -> Column:
        """Returns the column for some games, in a type whose sums cannot overflow."""
        kind = object if self._large else np.int64
        share, x, y = column
        y = y if isinstance(y, int) else y[games].astype(kind, copy=False)
        return Column(share, x[games].astype(kind, copy=False), y)

    def _outcomes(self) -> Iterator[tuple[Key, Column]]:
        program, notes, whole = self.legend.program, self.notes, self.legend.whole_win
        seats, scores = np.arange(program.players)[:, None], self.part("score")
        won = notes[observe.WINNERS] >> seats & 1
        winners = won.sum(0)
        shares = won * (whole // np.maximum(winners, 1))
        in_order = np.take_along_axis(shares, (seats + notes[observe.STARTER]) % len(seats), 0)
        yield from _by_seat("win_share", True, shares, whole)
        yield from _by_seat("win_share_by_turn_order", True, in_order, whole)
        yield from _by_seat("sole_wins", True, won * (winners == 1))
        yield from _by_seat("starts", True, seats == notes[observe.STARTER])
        yield from _by_seat("mean_scores", False, scores)
        yield ("shared_wins",), Column(True, winners > 1)
        # In a game that does not rank its players, a shared win counts as a whole one.
        wins = shares if program.ranks else won * whole
        yield ("even_share",), Column(True, wins.sum(0), whole * len(seats))
        for bot in dict.fromkeys(self.bots):
            places = np.array([name == bot for name in self.bots])
            sits, count = places[(seats - self.numbers) % len(seats)], int(places.sum())
            yield ("win_share_by_bot", bot), Column(True, (wins * sits).sum(0), whole * count)
            yield ("mean_scores_by_bot", bot), Column(False, (scores * sits).sum(0), count)
        yield from self._match_ups(wins)
        if not program.ranks:
            yield ("no_winner",), Column(True, winners == 0)
        elif program.players > 1:
            main = min(program.tiers, len(program.ranks) - 1)
            yield ("ties",), Column(True, notes[observe.DECIDER] > main)
            for number, label in list(enumerate(program.ranks))[main + 1 :]:
                yield ("tie_breaks", label), Column(True, notes[observe.DECIDER] == number)
            if main == program.tiers:
                yield (
                    ("mean_margin",),
                    Column(False, notes[observe.MARGIN], self.known[observe.MARGIN]),
                )
            yield ("lead_changes",), Column(False, notes[observe.LEAD_CHANGES])
            led = self.known[observe.HALFWAY]
            held = notes[observe.WINNERS] >> notes[observe.HALFWAY] & 1
            yield ("comebacks",), Column(True, led & (held == 0), led)

    def groups(self) -> dict[str, Numbers]:
        """Returns, for each deck or faction, whether each seat had it in each game."""
        values, known = self.notes[self.legend.groups], self.known[self.legend.groups]
        meanings = self.legend.program.groups
        return {
            name: np.isin(values, [value for value in meanings if meanings[value] == name]) & known
            for name in dict.fromkeys(meanings.values())
        }

    def _match_ups(self, wins: Numbers) -> Iterator[tuple[Key, Column]]:
        """Yields each group's wins, and its share of those that it or one other group had."""
        groups = self.groups()
        seats = {name: has.sum(0) for name, has in groups.items()}
        won = {name: (wins * has).sum(0) for name, has in groups.items()}
        for name in groups:
            yield (
                ("win_share_by", name),
                Column(True, won[name], seats[name] * self.legend.whole_win),
            )
        for a, b in permutations(groups if len(wins) > 1 else (), 2):
            ahead, behind = won[a] * seats[b], won[b] * seats[a]
            yield ("match_ups", a, b), Column(True, ahead, ahead + behind)

    def _course(self) -> Iterator[tuple[Key, Column]]:
        """Yields the figures about how a game goes: its length, its ending and its choices."""
        program, notes = self.legend.program, self.notes
        yield ("mean_decisions",), Column(False, notes[observe.DECISIONS])
        yield ("mean_turns",), Column(False, notes[observe.TURNS])
        endings = np.array(program.endings)
        for name in dict.fromkeys(program.endings):
            yield ("ended_by", name), Column(True, (endings == name)[notes[observe.ENDING]])
        choices, looks = self.part("choices"), notes[observe.LOOKS]
        yield ("mean_choices",), Column(False, choices.sum(0), looks)
        yield ("forced",), Column(True, notes[observe.FORCED], looks)
        for label, x, y in zip(self.legend.questions, choices, self.part("asked"), strict=True):
            yield ("choices_at", label), Column(False, x, y)
        used, offered, taken = map(self.part, ("used", "offered", "taken"))
        asked = {action for node in program.graph for group in node.offers for action in group}
        for n in sorted(asked, key=lambda action: (not action, action)):
            yield ("action_use", program.actions[n].name), Column(True, taken[n], offered[n])
            yield ("action_count", program.actions[n].name), Column(False, used[n])

    def _metrics(self) -> Iterator[tuple[Key, Column]]:
        for metric, columns in self.legend.metrics.items():
            values, known = self.notes[columns].sum(0), self.known[columns].sum(0)
            yield ("metrics", metric.name), Column(metric.is_share, values, known)

    def _marks(self, figures: dict[Key, Sums]) -> Iterator[tuple[Key, Sums]]:
        """Yields the figures about cards and cells, which the engine has summed already."""
        legend, games, looks = self.legend, len(self.numbers), figures["forced",].y
        sums = iter(
            np.frombuffer(self._sums.mark_sums, np.int64).reshape(-1, observe.MOMENTS).tolist()
        )
        kinds = {item.id: item.kind for item in legend.program.items}
        for action, card in legend.cards:
            key = ("played", action, card) if action else ("started_with", kinds[card], card)
            count, x, y, xx, xy, yy, checksum = next(sums)
            yield key, Sums(True, count, x, y, xx, xy, yy)
            if not action:
                yield (CHECKSUMS, kinds[card], card), Sums(False, count, checksum, 0)
        if legend.hands:
            tags = int(observe.game_tag(self.numbers).sum())  # type: ignore[arg-type, attr-defined]
            yield (CHECKSUMS,), Sums(False, games, tags, 0)  # that of a card which P1 always has
        for what, total in (("picked", games), ("filled", looks)):
            for board in legend.program.boards:
                for place in range(len(board.cells)):
                    yield (
                        ("boards", board.name, what, place),
                        Sums(False, games, next(sums)[1], total),
                    )

    def _stages(self) -> Iterator[tuple[Key, Sums]]:
        """Yields the timeline: the mean standing of each seat at each stage of the game."""
        program, games = self.legend.program, len(self.numbers)
        sums = np.frombuffer(self._sums.stage_sums, np.int64).reshape(-1, program.players + 1)
        *seats, winners = sums.T.tolist()
        won = int((self.notes[observe.WINNERS] >> np.arange(len(seats))[:, None] & 1).sum())
        others = [sum(stage) - best for *stage, best in sums.tolist()]
        lines: dict[Key, tuple[list[int], int]] = {
            **{("seats", seat): (line, games) for seat, line in enumerate(seats)},
            ("winners",): (winners, won),
            ("others",): (others, games * len(seats) - won),
        }
        for name, (line, total) in lines.items():
            for stage, x in enumerate(line):
                yield ("timeline", *name, stage), Sums(False, games, x, total)


Table = GameColumns  # its name in the first release, which programs may still import


def blank_figures(legend: Legend, bots: Sequence[str]) -> dict[Key, Sums]:
    """Returns every figure that a game has, with sums of 0."""
    figures = GameColumns(legend, legend.blank(), 0, bots).figures()
    return {key: sums for key, sums in figures.items() if key[0] != CHECKSUMS}


def _by_seat(name: str, share: bool, x: Numbers, y: int = 1) -> Iterator[tuple[Key, Column]]:
    return (((name, seat), Column(share, own, y)) for seat, own in enumerate(x))


def _dot(u: Numbers | int, v: Numbers | int, games: int) -> int:
    if isinstance(u, int):
        return u * (v * games if isinstance(v, int) else int(v.sum()))
    return v * int(u.sum()) if isinstance(v, int) else int(u @ v)


def summed(column: Column) -> Sums:
    share, x, y = column
    games = len(x) if isinstance(y, int) else int(np.count_nonzero(y))
    count = len(x)
    squares = _dot(x, x, count), _dot(x, y, count), _dot(y, y, count)
    return Sums(share, games, _dot(x, 1, count), _dot(y, 1, count), *squares)


def paired(a: Column, b: Column) -> Pair:
    """Sums two columns that have the same games."""
    cross = tuple(_dot(u, v, len(a.x)) for u in a[1:] for v in b[1:])
    return Pair(summed(a), summed(b), cross)
