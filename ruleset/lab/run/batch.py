"""Plays batches: sizes them, cuts them into runs, and keeps what is done if one is stopped."""

import math
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from interpreter.execute.observer import Legend
from ruleset.bots.lineup import QUICK_SIMULATIONS
from ruleset.bots.names import read_names
from ruleset.diagnostics import RulesetError
from ruleset.lab.measure.tally import KEPT_FAILURES, Results, Tally
from ruleset.lab.run.plan import Plan, Task, keep
from ruleset.lab.run.sides import Side
from ruleset.lab.run.workers import Processes, Workers

if TYPE_CHECKING:
    from ruleset.lab.measure.sheet import Sheet

USUAL_SEARCH = 100
USUAL_BOTS = f"mcts:{USUAL_SEARCH}"
# The usual batch has as many games as fit this many steps: about 20 s on two cores, all told.
USUAL_STEPS = 42_000_000_000
FEWEST_GAMES, MOST_GAMES, SIZING_GAMES = 20, 10_000, 8
MOVE_STEPS, OWN_MOVE_STEPS = 30_000, 500_000  # what a move that Python makes counts as

TRIAL_SECONDS, RUN_SECONDS = 0.01, 0.2
RANDOM_RUN, SEARCHING_RUN = 50_000, 10_000  # games, and games times simulations

Progress = Callable[[str, int, int], None]  # what is being done, how much of it, and of how much


class Batch(NamedTuple):
    plan: Plan
    results: Results
    timing: dict[str, Any]

    @property
    def tally(self) -> Tally:
        return self.results.tallies[0]


class Waiting(NamedTuple):
    """A plan of one side, which is made when its turn comes."""

    plan: Callable[[], Plan]
    games: int
    bots: Sequence[str]


def usual_games(side: Side) -> int:
    """It counts steps, not seconds, in games of its own. So the spec and the bots settle it."""
    if side.at_random:
        return MOST_GAMES
    searcher, played = side.game.compiled.searcher, 0
    side.bots.prepare_for_batch(MOST_GAMES)
    has_own_bot = any(name.kind == "own" for name in side.bots.by_seat)
    spent, move = -searcher.spent, OWN_MOVE_STEPS if has_own_bot else MOVE_STEPS
    for steps in side.played(0, range(SIZING_GAMES), {}):
        spent, played = spent + move * max(1, len(steps)), played + 1
        if spent + searcher.spent > USUAL_STEPS // (10 * SIZING_GAMES):
            break
    games = min(max(USUAL_STEPS * played // (spent + searcher.spent), FEWEST_GAMES), MOST_GAMES)
    return round(games, 1 - len(str(games)) + (str(games)[0] in "12"))


class Lab:
    """After Ctrl-C or an error, `stop` is the cause, and no more games are played."""

    def __init__(self, workers: Workers | None = None, progress: Progress | None = None) -> None:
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
        """If the first few games of a side all fail, no more are played."""
        if sheet:
            for side in sides:
                sheet.expect(Legend(side.game.program, True), side.label)
        plan = Plan(tuple(sides), seed, games or 0, bare, sheet.header if sheet else ())
        totals, engine = [plan.nothing], "python"
        began = ready = time.perf_counter()
        with self.stoppable():
            if not self.stop:
                self.progress("Compiling", 0, games or 0)
                plan = plan._replace(games=games or min(map(usual_games, sides)))
                engine, ready = plan.compile(), time.perf_counter()
                self.progress(doing, 0, plan.games)
                with closing(self._runs(plan, totals)) as runs:
                    for results in runs:
                        _add(totals, 0, results, sheet)
                        self.progress(doing, totals[0].seeds, plan.games)
        seconds = time.perf_counter() - ready
        timing = {"seconds": seconds, "compile_seconds": ready - began, "engine": engine}
        return Batch(plan, totals[0], timing)

    def play_all(self, plans: Sequence[Waiting], sheet: "Sheet | None" = None) -> list[Tally]:
        """The workers compile these, so each is cut into few runs."""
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
            self.progress("Playing", 0, total)
            for (number, run), results in zip(runs(), answers, strict=True):
                _add(totals, number, results, sheet)
                self.progress("Playing", done := done + len(run), total)
        return [results.tallies[0] for results in totals]

    @contextmanager
    def stoppable(self) -> Iterator[None]:
        try:
            yield
        except (KeyboardInterrupt, RulesetError) as cause:
            self.stop = cause

    def _runs(self, plan: Plan, totals: list[Results]) -> Generator[Results, None, None]:
        """The first games are played here. They show whether any can finish, and how fast."""
        done, works, count, seconds = 0, False, 1, 0.0
        while done < plan.games and (seconds < TRIAL_SECONDS if works else done < KEPT_FAILURES):
            count, began = min(plan.games - done, 7 * done if works else 1), time.perf_counter()
            yield plan.play(range(done, done := done + count))
            # The first game also pays for warming up, so it must be slow indeed to end the trial.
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
    """Some seconds' worth, which repays a compile and is not much to lose to Ctrl-C."""
    names = read_names(bots, len(bots))
    if all(name.kind == "random" for name in names):
        return RANDOM_RUN
    searches = (name.simulations or QUICK_SIMULATIONS for name in names if name.kind == "mcts")
    return max(1, SEARCHING_RUN // max([USUAL_SEARCH, *searches]))


def _add(totals: list[Results], number: int, results: Results, sheet: "Sheet | None") -> None:
    total = totals[number].plus(results._replace(sheet=""))
    if sheet:
        # In one statement, so that Ctrl-C cannot leave the CSV with more games than the report.
        sheet.size, totals[number] = sheet.add(results.sheet), total
    else:
        totals[number] = total


def _cut(games: range, most: int, jobs: int) -> Iterator[range]:
    """They shrink towards the end, so that the workers finish together."""
    start = games.start
    while start < games.stop:
        left = games.stop - start
        size = max(1, most // 16, min(most, left // (2 * jobs) if jobs > 1 else left))
        yield range(start, start := min(games.stop, start + size))
