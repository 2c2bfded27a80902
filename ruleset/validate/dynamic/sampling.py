"""Plays the many games that it takes to find a rare fault, natively and on all cores.

The games of a setting are cut into chunks, each with its own seeds and its own budget of steps. A
chunk gives the same result wherever it is played, so the number of cores changes nothing.
"""

import math
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from typing import NamedTuple

from interpreter.execute.runner import Engine
from ruleset.compiler.core.probes import RuleKey
from ruleset.engine import policy
from ruleset.engine.probe import Probe
from ruleset.lab.run.plan import Task
from ruleset.lab.run.workers import Processes
from ruleset.spec.load.document import Document
from ruleset.validate.dynamic import fuzzing
from ruleset.validate.dynamic.fuzzing import Fuzzer, Trace
from ruleset.validate.dynamic.leaks import LeakCheck
from ruleset.validate.dynamic.steering import Steering
from ruleset.validate.static.secrecy import Secrecy

# A fault that comes in 1% of games is missed by this many about once in 400 times.
USUAL_GAMES = 600
CHUNK = 50  # games
RISK = 0.05
LEAK_LOOKS = 2000  # decisions of the first chunk that are searched for a suspected leak

# These are all in steps. The native engine takes about a billion a second.
NATIVE_BUDGET, PYTHON_BUDGET = 12_000_000_000, 60_000_000  # for the usual games of one setting
STEERING_DIVISOR = 12  # the steered games get the budget divided by this
WORTH_A_CORE = 400_000_000


class Sample(NamedTuple):
    """The games to play at one setting. It is sent to a worker, as a `lab.run.plan.Job`."""

    document: Document
    players: int
    params: Mapping[str, object]
    engine: Engine
    seed: int
    games: range  # by their numbers in the batch of that seed
    game_steps: int  # what one of the first games took
    fired: set[RuleKey]  # in the first games
    usual: bool  # whether these are the default games, which have a budget and are steered

    @property
    def chunks(self) -> range:
        """Numbers the chunks. The default games have one more at the end, for the steered games."""
        return range(math.ceil(len(self.games) / CHUNK) + self.usual)

    @property
    def steps(self) -> int:
        return len(self.games) * self.game_steps

    def prepare(self) -> "_Player":
        return _Player(self)


class Found(NamedTuple):
    """What some games found.

    `uniform` counts those that were played to their end by uniformly random moves.
    """

    games: int
    uniform: int
    fired: set[RuleKey]
    findings: list[Trace]
    cut_short: Trace | None

    @classmethod
    def of(cls, fuzzer: Fuzzer) -> "Found":
        findings = list(fuzzer.findings.values())
        return cls(fuzzer.games, fuzzer.uniform, fuzzer.fired, findings, fuzzer.cut_short)


def rules_out(uniform_games: int) -> float:
    """Returns how common a fault must be for that many games to find it 19 times in 20."""
    return 1 - math.pow(RISK, 1 / uniform_games)


def play_samples(samples: Sequence[Sample], jobs: int) -> Generator[tuple[int, Found], None, None]:
    """Yields what each chunk found, in order, with the index of its sample."""
    compiles = sum(policy.repays_compiling(sample.steps) for sample in samples)
    if jobs == 1 or compiles < 2 and sum(sample.steps for sample in samples) < WORTH_A_CORE:
        for number, sample in enumerate(samples):
            player = sample.prepare()
            yield from ((number, player.play_chunk(chunk)) for chunk in sample.chunks)
        return
    workers, numbers, tasks = Processes(jobs), [], []
    for number, sample in enumerate(samples):
        # Each worker that gets part of a sample must compile it, so a small sample is not split.
        parts = min(len(sample.chunks), 1 + sample.steps // WORTH_A_CORE)
        size, packed = math.ceil(len(sample.chunks) / parts), workers.pack(sample)
        for start in sample.chunks[::size]:
            numbers.append(number)
            tasks.append(Task(packed, sample.chunks[start : start + size]))
    with closing(workers.map(tasks)) as answers:
        for number, answer in zip(numbers, answers, strict=True):
            yield from ((number, found) for found in answer)


class _Player:
    """Compiles one sample's game, and plays its chunks."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.fast = sample, sample.engine != "python"
        self.budget = NATIVE_BUDGET if self.fast else PYTHON_BUDGET
        # Listing every legal move can cost a hundred times as much as choosing one at random.
        one_random_move = sample.usual and sample.steps > self.budget
        document, players, params, engine, *_ = sample
        self.game = game = Probe(
            document, players, params, engine, fuzzing.MOST_STEPS, one_random_move
        )
        self.machine = (
            fuzzing.RandomMoveMachine(game.program, engine) if one_random_move else game.machine
        )
        policy.for_validation(game.machine)
        policy.for_sampling(self.machine, sample.steps)
        secrecy = Secrecy(game.rules)
        self.leaks = LeakCheck(game, secrecy) if secrecy.suspects and not one_random_move else None

    def play(self, chunks: range) -> list[Found]:
        return [self.play_chunk(chunk) for chunk in chunks]

    def play_chunk(self, chunk: int) -> Found:
        sample, games = self.sample, self.sample.games[chunk * CHUNK :][:CHUNK]
        fuzzer = Fuzzer(self.game, self.leaks, self.fast)
        fuzzer.leak_checks_left = LEAK_LOOKS if sample.usual and chunk == 0 else 0
        fuzzer.fired |= sample.fired
        if not games:
            Steering(fuzzer, sample.seed, self.budget // STEERING_DIVISOR).play()
        elif sample.usual:
            steps = self.budget * len(games) // len(sample.games)
            fuzzer.play_uniformly(sample.seed, games, steps, self.machine)
        else:
            fuzzer.play(sample.seed, games)
        return Found.of(fuzzer)
