"""Plays batches. It sizes them, cuts them into runs, and keeps what is done if one is stopped."""

import math
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ruleset.bots.built_in import QUICK_SIMULATIONS
from ruleset.bots.names import read_names
from ruleset.diagnostics import RulesetError
from ruleset.lab.measure.catalogue import legend_of
from ruleset.lab.measure.tally import KEPT_FAILURES, Results, Tally
from ruleset.lab.run.plan import Plan, Playable, Task, keep
from ruleset.lab.run.sides import Side
from ruleset.lab.run.workers import Processes, Workers
from ruleset.progress import Progress

if TYPE_CHECKING:
    from ruleset.lab.measure.sheet import Sheet

USUAL_SEARCH = 100
USUAL_BOTS = f"mcts:{USUAL_SEARCH}"
# The default batch has as many games as fit in this many steps, which take about 20 s on two cores.
USUAL_STEPS = 42_000_000_000
FEWEST_GAMES, MOST_GAMES, SIZING_GAMES = 20, 10_000, 8
TRAININGS = 4
MOVE_STEPS, OWN_MOVE_STEPS = 30_000, 500_000  # Python's overhead for a move, in steps

# How long the first games are timed for, and how long a run should then take.
TRIAL_SECONDS, RUN_SECONDS = 0.01, 0.2
# The size of a run in `play_all`: in games, or for a search in games times simulations.
RANDOM_RUN, NETWORK_RUN, SEARCHING_RUN = 50_000, 10_000, 10_000


class Batch(NamedTuple):
    plan: Plan
    results: Results
    timing: dict[str, Any]

    @property
    def tally(self) -> Tally:
        return self.results.tallies[0]


class Waiting(NamedTuple):
    """A batch of one side that has not begun. `plan` is called only when its turn comes."""

    plan: Callable[[], Plan]
    games: int
    bots: Sequence[str]


def usual_games(side: Side, length: float = 1, most: int = MOST_GAMES) -> int:
    """Returns the default size of a batch, from the cost of a few trial games.

    The cost is counted in steps, and the trial has a fixed seed. So the size depends only on the
    spec and the bots, and is the same on every machine. `length` multiplies the usual time.
    """
    if side.at_random and most == MOST_GAMES:
        return MOST_GAMES
    bots, played = side.bots, 0
    bots.prepare_for_batch(MOST_GAMES)
    has_own_bot = any(name.kind == "own" for name in bots.by_seat)
    spent, move = -bots.spent, OWN_MOVE_STEPS if has_own_bot else MOVE_STEPS
    for steps in side.played(0, range(SIZING_GAMES), {}):
        spent, played = spent + move * max(1, len(steps)), played + 1
        if spent + bots.spent > USUAL_STEPS // (10 * SIZING_GAMES):
            break
    games = min(max(int(length * USUAL_STEPS) * played // (spent + bots.spent), FEWEST_GAMES), most)
    # One significant digit, or two if the first is 1 or 2.
    return round(games, 1 - len(str(games)) + (str(games)[0] in "12"))


class Lab:
    """Plays batches on some workers.

    After Ctrl-C or an error, `stop` holds the cause and no more games are played. The games that
    were finished are still returned. `trainings` is how many bots share the games of `trained`.
    """

    def __init__(
        self,
        workers: Workers | None = None,
        progress: Progress | None = None,
        trainings: int = TRAININGS,
    ) -> None:
        self.trainings = trainings
        self.workers = workers or Processes(1)
        self.progress = progress or (lambda *_: None)
        self.stop: BaseException | None = None

    def play(
        self,
        sides: Sequence[Side],
        seed: int,
        games: int | None = None,
        bare: bool = False,
        sheet: "Sheet | None" = None,
        doing: str = "Playing",
    ) -> Batch:
        """Plays one batch. With `games` as None, it has the default size.

        `bare` collects only wins, scores and length. `doing` labels the progress bar. If the first
        few games of a side all fail, no more are played.
        """
        if sheet:
            for side in sides:
                sheet.expect(legend_of(side.game, True), side.label)
        plan = Plan(tuple(sides), seed, games or 0, bare, sheet.header if sheet else ())
        self.train(sides, 1 if bare else self.trainings)
        began = time.perf_counter()
        with self.stoppable():
            if not (self.stop or games):
                self.progress("Compiling", 0, 0)
                plan = plan._replace(games=min(map(usual_games, sides)))
        sizing = time.perf_counter() - began
        results, timing = self.run(plan, doing, sheet)
        return Batch(
            plan, results, timing | {"compile_seconds": timing["compile_seconds"] + sizing}
        )

    def train(self, sides: Sequence[Side], count: int | None = None) -> None:
        """Gets the trained bots that the sides need, all from the first side's ancestor."""
        with self.stoppable():
            for side in () if self.stop else sides:
                side.train(count or self.trainings, self.progress, sides[0])

    def run(
        self, plan: Playable, doing: str = "Playing", sheet: "Sheet | None" = None
    ) -> tuple[Results, dict[str, Any]]:
        """Plays a plan whose bots are trained. It returns the results and the timing."""
        totals, engine = [plan.nothing], "python"
        began = ready = time.perf_counter()
        with self.stoppable():
            if not self.stop:
                self.progress("Compiling", 0, plan.games)
                engine, ready = plan.compile(), time.perf_counter()
                self.progress(doing, 0, plan.games)
                with closing(self._runs(plan, totals)) as runs:
                    for results in runs:
                        _add(totals, 0, results, sheet)
                        self.progress(doing, totals[0].seeds, plan.games)
        seconds = time.perf_counter() - ready
        return totals[0], {"seconds": seconds, "compile_seconds": ready - began, "engine": engine}

    def play_all(
        self, plans: Sequence[Waiting], sheet: "Sheet | None" = None, doing: str = "Playing"
    ) -> list[Tally]:
        """Plays many batches, as a sweep does, and returns their tallies.

        A worker must compile each batch that it gets a part of, so the runs are few and long.
        """
        totals = [Results(0, (Tally(),))] * len(plans)
        total, done = sum(plan.games for plan in plans), 0

        def runs() -> Iterator[tuple[int, range]]:
            parts = math.ceil(self.workers.size / len(plans))
            for number, (_, games, bots) in enumerate(plans):
                size = min(math.ceil(games / parts), _long_run(bots))
                yield from ((number, range(games)[at : at + size]) for at in range(0, games, size))

        pack = lru_cache(1)(lambda number: self.workers.pack(plans[number].plan()))
        tasks = (Task(pack(number), run) for number, run in runs())
        with self.stoppable(), closing(self.workers.map(tasks)) as answers:
            self.progress(doing, 0, total)
            for (number, run), results in zip(runs(), answers, strict=True):
                _add(totals, number, results, sheet)
                self.progress(doing, done := done + len(run), total)
        return [results.tallies[0] for results in totals]

    @contextmanager
    def stoppable(self) -> Iterator[None]:
        """Catches Ctrl-C or an error, and records it in `stop`."""
        try:
            yield
        except (KeyboardInterrupt, RulesetError) as cause:
            self.stop = cause

    def _runs(self, plan: Playable, totals: list[Results]) -> Generator[Results, None, None]:
        """Yields the results of each run, in order.

        The first games are played in this process. They show whether any game can finish, and how
        many make a run of `RUN_SECONDS`.
        """
        done, works, count, seconds = 0, False, 1, 0.0
        while done < plan.games and (seconds < TRIAL_SECONDS if works else done < KEPT_FAILURES):
            count, began = min(plan.games - done, 7 * done if works else 1), time.perf_counter()
            yield plan.play(range(done, done := done + count))
            # The first game includes warming up, so only a tenth of its time counts.
            seconds = (time.perf_counter() - began) / (1 if done > 1 else 10)
            works = all(tally.games for tally in totals[0].tallies)
        if not works or done == plan.games:
            return
        most = int(RUN_SECONDS * count / seconds) if done > 1 else 1
        runs = _cut(range(done, plan.games), most, self.workers.size)
        if isinstance(self.workers, Processes) and self.workers.size == 1:
            yield from map(plan.play, runs)
        else:
            keep(packed := self.workers.pack(plan), plan)
            yield from self.workers.map(Task(packed, run) for run in runs)


def _long_run(bots: Sequence[str]) -> int:
    """Returns how many games take a few seconds: enough to repay a compile, and little to lose."""
    names = read_names(bots, len(bots), None)
    if all(name.kind == "random" for name in names):
        return RANDOM_RUN
    if all(name.kind == "trained" and not name.simulations for name in names):
        return NETWORK_RUN
    searches = (name.simulations or QUICK_SIMULATIONS * (name.kind == "mcts") for name in names)
    return max(1, SEARCHING_RUN // max([USUAL_SEARCH, *searches]))


def _add(totals: list[Results], number: int, results: Results, sheet: "Sheet | None") -> None:
    total = totals[number].plus(results._replace(sheet=""))
    if sheet:
        # In one statement, so that Ctrl-C cannot leave the CSV with more games than the report.
        sheet.size, totals[number] = sheet.add(results.sheet), total
    else:
        totals[number] = total


def _cut(games: range, most: int, jobs: int) -> Iterator[range]:
    """Cuts games into runs, which get shorter near the end so that the workers finish together."""
    start = games.start
    while start < games.stop:
        left = games.stop - start
        size = max(1, most // 16, min(most, left // (2 * jobs) if jobs > 1 else left))
        yield range(start, start := min(games.stop, start + size))
