"""Trains a bot: it plays a batch of games against itself, learns from them, and repeats.

The engine plays the next batch on all the cores while numpy learns from the last one. So each batch
comes from weights that are one step old, which PPO allows for. The matches that measure the bot
run beside both.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from interpreter.execute import seeds
from interpreter.execute.network import Weights
from interpreter.execute.runner import native_missing
from interpreter.execute.self_play import FaultyGame, MatchTotals, Recording
from ruleset.api import Game
from ruleset.diagnostics import PlayError, RulesetError
from ruleset.engine.faults import play_error
from ruleset.engine.policy import all_cores
from ruleset.learning import schedule
from ruleset.learning.checkpoints import Checkpoint, Checkpoints, Point
from ruleset.learning.experience import Experience, gather
from ruleset.learning.model import Layers, LiveWeights, Model, Scales, engine_weights
from ruleset.learning.network import network_of
from ruleset.learning.ppo import Learner
from ruleset.learning.schedule import Schedule, Settings
from ruleset.progress import Progress

MOST_ACTORS = 8  # threads of self-play; more would only wait for the learner, which has one core
ACTOR_BYTES = 60 << 20  # of weights, summed over the actors, since each has a copy
CHECKPOINTS = 10
REFRESH = 32  # after this many batches, self-play gets the weights of every row
MATCH_GAMES, MATCH_STEPS = 2000, 75_000_000  # a match of the default training stops at either
PERCENT = 100


class Trained(NamedTuple):
    """`model` is the best bot so far. It is None if Ctrl-C came before there was one."""

    model: Model | None
    curve: list[Point]
    games: int
    decisions: int
    is_stopped: bool


class Training:
    """One training of one game. `start` is a bot to begin from.

    Its length is `games`, or `share` of the default training, or else what `start` lacks of that.
    """

    def __init__(
        self,
        game: Game,
        seed: int = 0,
        games: int | None = None,
        start: Model | None = None,
        settings: Settings | None = None,
        share: float | None = None,
    ) -> None:
        if cause := native_missing():
            message = "train the bot on another machine, and name its file as `trained@FILE`"
            raise RulesetError(f"error: {cause}, and training needs that engine; {message}")
        self.game, self.seed, self.start, settings = game, seed, start, settings or Settings()
        self.network = network = network_of(game)
        self.for_score = bool(game.program.memory["for_score"])
        effort = start.effort * network.fit(start) ** 2 if start else 0
        scales = start.scales if start else Scales()
        self.schedule = Schedule(settings, games, effort, scales, self.for_score, share)
        self._rng = np.random.default_rng(seed)
        self._learner = Learner(network.features, self._rng, start, settings.softening)
        self._checkpoints = Checkpoints(self._match, self.for_score)
        self._measuring: Future[None] | None = None
        self._has_rivals = False  # it becomes true once a game ends differently for two seats
        self._match_games = min(MATCH_GAMES, 50 + (games or schedule.GAMES) // 50)
        fitting = max(2, ACTOR_BYTES // (4 * sum(network.features.shape.layer_sizes)))
        count = min(all_cores(), MOST_ACTORS, fitting)
        records = schedule.LARGEST_BATCH // count + 1
        self.runner = network.self_play(records)
        self._seeds = [seeds.batch_seed(seed, number) for number in range(count + 1)]

    def run(self, progress: Progress | None = None) -> Trained:
        """Trains to the end, or until Ctrl-C. Raises `PlayError` if a game meets a fault."""
        plan, curve = self.schedule, self._checkpoints.curve
        is_stopped = False
        try:
            try:
                with ThreadPoolExecutor(len(self._seeds) + 1) as self._pool, threadpool_limits(1):
                    self._train(progress or (lambda *_: None))
            except KeyboardInterrupt:
                is_stopped = True
            self._finish_measuring()
            # Ctrl-C may have come before anything was learnt from the first batch.
            if plan.batches > 1 or not is_stopped:
                self._measure(self._learner.mean_layers(), plan.scales, plan.games)
        except FaultyGame as faulty:
            raise self._explained(faulty) from None
        return Trained(self._model(), curve, plan.games, plan.decisions, is_stopped)

    def _train(self, progress: Progress) -> None:
        plan, learner, marks = self.schedule, self._learner, 1
        progress("Training", 0, PERCENT)
        self._actors = [*map(self.runner.actor, self._seeds[:-1])]
        live, has_learnt = self._live_weights(), False
        playing = self._play(live)
        while plan.done < 1:
            recordings, experience = playing.result()
            step = plan.step(recordings, experience)
            if plan.batches % REFRESH == 0 or plan.batches.bit_count() == 1:
                live = self._live_weights()
            elif has_learnt:
                learner.update(live)
            if plan.done < 1:
                playing = self._play(live)
            self._notice_rivals(experience)
            if self.start and not self._measuring:
                self._begin_measuring(self.network.ordered(self.start), self.start.scales, 0)
            if has_learnt := bool(experience.minibatches):
                learner.learn(experience, step)
            if plan.done > 1 - plan.settings.averaged:
                learner.remember(plan.settings.pull * self._bluffs)
            if marks <= plan.done * CHECKPOINTS < CHECKPOINTS:
                marks = int(plan.done * CHECKPOINTS) + 1
                self._begin_measuring(learner.layers(), plan.scales, plan.games)
            progress("Training", max(1, int(plan.done * PERCENT)), PERCENT)

    def _live_weights(self) -> LiveWeights:
        weights = engine_weights(*self.network.shares, self._learner.layers(), Scales(), True)
        return LiveWeights(weights, self.network.features.shape.layer_sizes)

    def _play(self, live: LiveWeights) -> "Future[tuple[list[Recording], Experience]]":
        """Starts a batch. `live` must not change until it is over."""
        plan, shares, rng = self.schedule, self.network.shares, self._rng.spawn(1)[0]
        unit, (batch, size) = self._learner.unit, plan.sizes
        weights, trace = live.weights(plan.scales._replace(unit=unit)), plan.trace
        records, has_rivals = batch // len(self._actors), self._has_rivals

        def record(number: int) -> Recording:
            actor, seed = self._actors[number], self._seeds[number]
            return self.runner.record(actor, seed, weights, records, trace, has_rivals)

        def play() -> tuple[list[Recording], Experience]:
            recordings = [*self._pool.map(record, range(len(self._actors)))]
            return recordings, gather(recordings, shares, self.game.players, unit, size, rng)

        return self._pool.submit(play)

    def _notice_rivals(self, experience: Experience) -> None:
        results = experience.leads if self.for_score else experience.wins
        self._has_rivals |= bool((results != results[:, :1]).any())

    @property
    def _bluffs(self) -> bool:
        return self._has_rivals and bool(self.game.program.has_secrets)

    def _begin_measuring(self, layers: Layers, scales: Scales, games: int) -> None:
        self._finish_measuring()
        self._measuring = self._pool.submit(self._measure, layers, scales, games)

    def _finish_measuring(self) -> None:
        if self._measuring:
            self._measuring.result()

    def _measure(self, layers: Layers, scales: Scales, games: int) -> None:
        weights = engine_weights(*self.network.shares, layers, scales, self._bluffs)
        bot = Checkpoint(layers, scales, weights)
        self._checkpoints.measure(bot, games, self._has_rivals)

    def _match(self, own: Weights, rivals: Weights | None) -> MatchTotals:
        seed, steps = self._seeds[-1], int(MATCH_STEPS * self.schedule.share)
        return self.runner.match(seed, own, rivals, self._match_games, steps)

    def _model(self) -> Model | None:
        if not self._checkpoints.best:
            return None
        network, (best, point) = self.network, self._checkpoints.best
        fact_names, move_names, layers = network.named(best.layers)
        return Model(
            game=network.name,
            players=self.game.players,
            actions=network.actions,
            rules=network.rules,
            games=point.games + (self.start.games if self.start else 0),
            effort=self.schedule.effort,
            is_finished=True,
            bluffs=self._bluffs,
            scales=best.scales,
            fact_names=fact_names,
            move_names=move_names,
            layers=layers,
        )

    def _explained(self, faulty: FaultyGame) -> PlayError:
        """Plays a failed game again, so that the error has the moves' texts."""
        try:
            state = self.game.start(faulty.seed)
            for index in faulty.moves:
                state.play(state.moves()[index])
        except PlayError as error:
            return error
        return play_error(faulty.fault, faulty.seed, [*map(str, state.history)])
