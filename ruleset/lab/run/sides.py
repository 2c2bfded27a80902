"""Plays a run of a batch's games with one game and one set of bots.

Game i is seeded from (seed, i), and the bots move on one seat for each game. So a game does not
depend on which run it is in, or on where that is played.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from interpreter.execute import seeds
from interpreter.execute.observer import ObservedPlayouts, Observer
from interpreter.execute.playouts import Playouts, PlayoutTotals
from interpreter.execute.runner import Engine, Runner
from interpreter.ir.program import Position, Site, Slots
from interpreter.runtime.batch.random_games import WHOLE_WIN
from ruleset.api import Game
from ruleset.bots import Bots
from ruleset.bots.lineup import rotated
from ruleset.diagnostics import PlayError
from ruleset.engine import policy
from ruleset.engine.faults import diagnostic_of, fault_in
from ruleset.lab.measure import titles
from ruleset.lab.measure.catalogue import legend_of
from ruleset.lab.measure.tally import KEPT_FAILURES, Failure, Key, Sums, Tally
from ruleset.progress import Progress
from ruleset.shell import command_line
from ruleset.spec.load import files

if TYPE_CHECKING:
    from interpreter.execute.network_playouts import ObservedNetworkPlayouts
    from ruleset.lab.measure.figures import GameColumns
    from ruleset.learning.model import Model

# Listing the moves is slow, so a large random batch counts them at only one decision in several.
# It still samples at least as many decisions as `LOOKED_AT` whole games have.
LOOKED_AT, MOST_BETWEEN_LOOKS = 250, 32

Steps = list[tuple[Position, int]]

# A cache, so that several batches of one game compile its observer once.
_observers: WeakKeyDictionary[Game, dict[tuple[bool, bool], Observer | ObservedPlayouts]]
_observers = WeakKeyDictionary()


class Seated(NamedTuple):
    """A lineup with the bot of one training. `path` is that bot's file, if it could be kept."""

    bots: Bots
    path: Path | None


class Side:
    """A game with its bots. `label` has the CSV columns that tell it from other sides."""

    def __init__(
        self,
        bots: Bots,
        label: Mapping[str, object] = {},
        command: str = "",
        trainings: Sequence[Seated] = (),
    ) -> None:
        self.bots, self.game, self.label = bots, bots.game, label
        self.ancestor: Model | None = None  # the bot that the trainings began from
        self.trainings = trainings  # the first of them has `bots`
        self._first: Side | None = None  # for the side of a later training: that of the first
        self.command = command or _run_command(self.game)  # passed to workers, which lack the files
        self.at_random = set(bots.names) == {"random"}
        self._observers: dict[
            bool, ObservedNetworkPlayouts
        ] = {}  # those that have this side's weights

    def __reduce__(self) -> tuple[object, ...]:
        return Side, (self.bots, self.label, self.command, self.trainings)

    def train(
        self, count: int, progress: Progress, like: "Side | None" = None, effort: float = 1
    ) -> None:
        """Gets the bots of `count` trainings, if `trained` is seated with no file.

        If `like` has much the same rules, both sides' trainings begin from the same bot. The luck
        of that bot then cannot pass for a difference between the sides. `effort` is as for
        `cache.trained`.
        """
        if not self.bots.needs_training:
            return
        from ruleset.learning import cache, varieties

        ancestor = self.ancestor or (like and like.ancestor)
        if count == 1 or not (ancestor and varieties.suits(ancestor, self.game)):
            ancestor = self.ancestor or cache.trained(self.game, progress, effort)
        self.ancestor = ancestor
        if count == 1:
            self.bots = self.bots.with_model(ancestor)
            return
        found = varieties.siblings(self.game, ancestor, count, progress)
        self.trainings = [Seated(self.bots.with_model(one.model), one.path) for one in found]
        self.bots = self.trainings[0].bots

    def of_training(self, number: int) -> "Side":
        """Returns the side that plays with the bot of one training."""
        return self._later[number - 1] if number and self.trainings else self

    @cached_property
    def _later(self) -> list["Side"]:
        sides = [Side(one.bots, self.label, self.command, [one]) for one in self.trainings[1:]]
        for side in sides:
            vars(side).update(_first=self)
        return sides

    @property
    def replay_names(self) -> list[str]:
        """The bots' names, with the file of this training, so that a game can be played again."""
        path = self.trainings[0].path if self.trainings else None
        return [
            f"{name.text}@{path}"
            if path and name.kind == "trained" and not name.file
            else name.text
            for name in self.bots.by_seat
        ]

    def reseated(self, names: Sequence[str]) -> "Side":
        """Returns a side with other bots, which shares this one's trainings if it needs any."""
        if not (self.trainings and Bots(self.game, names).needs_training):
            return Side(self.bots.reseated(names), self.label, self.command)
        trainings = [Seated(bots.reseated(names), path) for bots, path in self.trainings]
        return Side(trainings[0].bots, self.label, self.command, trainings)

    def prepare(self, games: int, bare: bool, hands: bool) -> str:
        """Compiles what that many games will need, and returns the engine that does the most.

        `hands` also records the cards that each seat starts with, for the CSV.
        """
        runner: Runner = self._playouts if bare else self.observer(hands)
        if self.at_random:
            return policy.for_random_batch(runner, games)
        if self.bots.is_one_network:
            for side in self._later:
                side.prepare(games, bare, hands)
            return policy.for_network_batch(runner)
        engine = self.prepare_bots(games)
        if not bare:
            policy.for_observing_bots(runner, engine)
        return engine

    def prepare_bots(self, games: int) -> Engine:
        """Compiles what the bots need, to play one move at a time."""
        return [side.bots.prepare_for_batch(games) for side in (self, *self._later)][0]

    def observer(self, hands: bool) -> Observer | ObservedPlayouts:
        if self.bots.is_one_network:
            return self._network_observer(hands)
        made = _observers.setdefault(self.game, {})
        if (self.at_random, hands) not in made:
            kind = ObservedPlayouts if self.at_random else Observer
            made[self.at_random, hands] = kind(legend_of(self.game, hands), self.game.engine)
        return made[self.at_random, hands]

    def _network_observer(self, hands: bool) -> "ObservedNetworkPlayouts":
        from interpreter.execute.network_playouts import ObservedNetworkPlayouts

        if self._first and hands not in self._observers:
            first = self._first.observer(hands)
            assert isinstance(first, ObservedNetworkPlayouts)
            self._observers[hands] = first.seated(self.bots.network[1])
        if hands not in self._observers:
            legend, engine = legend_of(self.game, hands), self.game.engine
            self._observers[hands] = ObservedNetworkPlayouts(legend, engine, *self.bots.network)
        return self._observers[hands]

    @cached_property
    def _playouts(self) -> Playouts:
        if not self.bots.is_one_network:
            return self.game.compiled.playouts
        from interpreter.execute.network_playouts import NetworkPlayouts

        return NetworkPlayouts(self.game.program, self.game.engine, *self.bots.network)

    def count(self, seed: int, run: range) -> Tally:
        """Plays a run, and collects only wins, scores and length."""
        if self.at_random or self.bots.is_one_network:
            totals, faults = self._playouts.play(seed, run)
        else:
            faults = {}
            ends: Iterator[Slots] = (s[-1][0].slots for s in self.played(seed, run, faults) if s)
            totals = self._counter.sum_up(ends)
        kept = {number: faults[number] for number in sorted(faults)[:KEPT_FAILURES]}
        failures = tuple(self.failures(seed, kept).values())
        return Tally(totals.totals[0], len(faults), failures, _bare_figures(totals))

    def observe(
        self, seed: int, run: range, games: int, hands: bool
    ) -> tuple["GameColumns", dict[int, Failure]]:
        """Plays a run, and returns its columns and failures. `games` is the whole batch's size."""
        from ruleset.lab.measure.figures import GameColumns  # a bare batch does without numpy

        observer = self.observer(hands)
        if isinstance(observer, ObservedPlayouts):
            between = 1 << max(1, games // LOOKED_AT).bit_length() - 1
            notes, faults = observer.observe(seed, run, min(between, MOST_BETWEEN_LOOKS))
        else:
            faults = {}
            notes, in_metrics = observer.observe(run, self.played(seed, run, faults))
            faults |= in_metrics
        columns = GameColumns(observer.legend, notes, run.start, self.bots.names)
        return columns, self.failures(seed, faults)

    def played(self, seed: int, run: range, faults: dict[int, Site]) -> Iterator[Steps]:
        """Yields each game's positions and moves.

        A game that fails is empty, and joins `faults`.
        """
        for number in run:
            bots, steps = self.lineup(number), Steps()
            try:
                state = self.game.start(seeds.batch_seed(seed, number))
                while not state.over:
                    position, move = state.position, bots.choose(state)
                    steps.append((position, position.codes[state.moves().index(move)]))
                    state.play(move)
            except PlayError as error:
                trap = fault_in(error)
                assert trap
                faults[number] = trap.site
                yield []
            else:
                yield [*steps, (state.position, 0)]

    def lineup(self, number: int) -> Bots:
        """Returns the bots as they are seated in one game of a batch."""
        return self._lineups[number % len(self._lineups)]

    @cached_property
    def _lineups(self) -> Sequence[Bots]:
        return [self.bots.rotated(turn) for turn in range(self.game.players)]

    @cached_property
    def _counter(self) -> Playouts:
        return Playouts(self.game.program, policy.BRIEF_USE)

    def failures(self, seed: int, faults: Mapping[int, Site]) -> dict[int, Failure]:
        names = self.replay_names
        return {
            n: Failure(seeds.batch_seed(seed, n), rotated(names, n), diagnostic_of(faults[n]))
            for n in sorted(faults)
        }


def spec_argument(game: Game) -> str:
    """Returns the word that names a game's spec on a command line."""
    source = game.compiled.document.sources[0]
    spec = source.name
    if source.file != source.name:
        spec = f"{source.name.partition(':')[0]}:{source.file}"  # it is from a git revision
    elif files.bundled().get(Path(spec).stem) == Path(spec) and not os.path.isfile(Path(spec).stem):
        spec = Path(spec).stem
    return spec


def _run_command(game: Game) -> str:
    """Returns the command that plays one of a side's games, without its seed and bots."""
    values = (f"{name}={titles.value(value)}" for name, value in game.compiled.given_params.items())
    settings = (word for value in values for word in ("--set", value))
    return command_line("ruleset", "run", spec_argument(game), "--players", game.players, *settings)


def _bare_figures(totals: PlayoutTotals) -> dict[Key, Sums]:
    games, shared, decisions = totals.totals
    by_seat = {"win_share": totals.wins, "win_share_by_turn_order": totals.wins_by_order}
    figures: dict[Key, Sums] = {
        (name, seat): Sums(True, games, won, games * WHOLE_WIN)
        for name, wins in by_seat.items()
        for seat, won in enumerate(wins)
    }
    figures |= {
        ("mean_scores", n): Sums(False, games, x, games) for n, x in enumerate(totals.scores)
    }
    figures["shared_wins",] = Sums(True, games, shared, games)
    figures["mean_decisions",] = Sums(False, games, decisions, games)
    return figures
