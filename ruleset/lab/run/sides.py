"""Plays a run of a batch's games with one game and one set of bots.

Game i is seeded from (seed, i), and the bots move on one seat for each game. So a game does not
depend on which run it is in, or on where that is played.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from interpreter.execute import seeds
from interpreter.execute.observer import Legend, ObservedPlayouts, Observer
from interpreter.execute.playouts import Playouts, PlayoutTotals
from interpreter.execute.runner import Runner
from interpreter.ir.program import Position, Site, Slots
from interpreter.runtime.batch.random_games import WHOLE_WIN
from ruleset.api import Game
from ruleset.bots import Bots
from ruleset.bots.lineup import rotated
from ruleset.diagnostics import PlayError
from ruleset.engine import policy
from ruleset.engine.faults import diagnostic_of, fault_in
from ruleset.lab.measure import titles
from ruleset.lab.measure.tally import KEPT_FAILURES, Failure, Key, Sums, Tally
from ruleset.shell import command_line
from ruleset.spec.load import files

if TYPE_CHECKING:
    from ruleset.lab.measure.figures import GameColumns

# Listing the moves is slow, so a large random batch counts them at only one decision in several.
# It still samples at least as many decisions as `LOOKED_AT` whole games have.
LOOKED_AT, MOST_BETWEEN_LOOKS = 250, 32

Steps = list[tuple[Position, int]]

# A cache, so that several batches of one game compile its observer once.
_observers: WeakKeyDictionary[Game, dict[tuple[bool, bool], Observer | ObservedPlayouts]]
_observers = WeakKeyDictionary()


class Side:
    """A game with its bots. `label` has the CSV columns that tell it from other sides."""

    def __init__(self, bots: Bots, label: Mapping[str, object] = {}, command: str = "") -> None:
        self.bots, self.game, self.label = bots, bots.game, label
        self.command = command or _run_command(self.game)  # passed to workers, which lack the files
        self.at_random = set(bots.names) == {"random"}
        self._observers: dict[bool, ObservedPlayouts] = {}  # those that have this side's weights

    def __reduce__(self) -> tuple[object, ...]:
        return Side, (self.bots, self.label, self.command)

    def prepare(self, games: int, bare: bool, hands: bool) -> str:
        """Compiles what that many games will need, and returns the engine that does the most.

        `hands` also records the cards that each seat starts with, for the CSV.
        """
        runner: Runner = self._playouts if bare else self.observer(hands)
        if self.at_random:
            return policy.for_random_batch(runner, games)
        if self.bots.is_one_network:
            return policy.for_network_batch(runner)
        engine = self.bots.prepare_for_batch(games)
        if not bare:
            policy.for_observing_bots(runner, engine)
        return engine

    def observer(self, hands: bool) -> Observer | ObservedPlayouts:
        if self.bots.is_one_network:
            return self._network_observer(hands)
        made = _observers.setdefault(self.game, {})
        if (self.at_random, hands) not in made:
            kind = ObservedPlayouts if self.at_random else Observer
            made[self.at_random, hands] = kind(Legend(self.game.program, hands), self.game.engine)
        return made[self.at_random, hands]

    def _network_observer(self, hands: bool) -> ObservedPlayouts:
        from interpreter.execute.network_playouts import ObservedNetworkPlayouts

        if hands not in self._observers:
            legend, engine = Legend(self.game.program, hands), self.game.engine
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
        failures = tuple(self._failures(seed, kept).values())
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
        return columns, self._failures(seed, faults)

    def played(self, seed: int, run: range, faults: dict[int, Site]) -> Iterator[Steps]:
        """Yields each game's positions and moves.

        A game that fails is empty, and joins `faults`.
        """
        for number in run:
            bots, steps = self._lineups[number % len(self._lineups)], Steps()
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

    @cached_property
    def _lineups(self) -> Sequence[Bots]:
        return [self.bots.rotated(turn) for turn in range(self.game.players)]

    @cached_property
    def _counter(self) -> Playouts:
        return Playouts(self.game.program, policy.BRIEF_USE)

    def _failures(self, seed: int, faults: Mapping[int, Site]) -> dict[int, Failure]:
        names = self.bots.names
        return {
            n: Failure(seeds.batch_seed(seed, n), rotated(names, n), diagnostic_of(faults[n]))
            for n in sorted(faults)
        }


def _run_command(game: Game) -> str:
    """Returns the command that plays one of a side's games, without its seed and bots."""
    source = game.compiled.document.sources[0]
    spec = source.name
    if source.file != source.name:
        spec = f"{source.name.partition(':')[0]}:{source.file}"  # it is from a git revision
    elif files.bundled().get(Path(spec).stem) == Path(spec) and not os.path.isfile(Path(spec).stem):
        spec = Path(spec).stem
    values = (f"{name}={titles.value(value)}" for name, value in game.compiled.given_params.items())
    settings = (word for value in values for word in ("--set", value))
    return command_line("ruleset", "run", spec, "--players", game.players, *settings)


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
