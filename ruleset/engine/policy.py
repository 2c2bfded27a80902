"""Chooses the engine of each runner, and how hard the native engine optimises.

The Python engine starts at once and runs slowly. The native engine runs some tens of times faster,
after a compile that takes about a second. So the right choice depends on how much work is coming.
Each function here is named for one kind of work, and sets up the runners for it.

An engine that the user asked for is always kept: only `auto` is settled here. A runner that is left
on `auto` starts in Python, and goes native by itself after `runner.PATIENCE_SECONDS` of work.
"""

import os
import warnings
from collections.abc import Sequence

from interpreter.backends import OptLevel
from interpreter.execute.choosers import Preferrer, RandomChooser, Searcher
from interpreter.execute.machine import Machine
from interpreter.execute.runner import ENGINES, Engine, Runner, native_missing
from ruleset.diagnostics import RulesetError

# For a game that is loaded only to be inspected, or to be played through once.
BRIEF_USE: Engine = "python"

# The amounts of work from which a native compile saves more time than it takes.
NATIVE_FROM_BOT_GAMES = 50  # played one move at a time
NATIVE_FROM_RANDOM_GAMES = 300  # played without leaving the engine
NATIVE_FROM_STEPS = 3_000_000

# A single game repays full optimisation only if each search has more simulations than this.
LONG_SEARCH = 1000


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_engine(engine: Engine) -> None:
    """Raises an error if the engine does not exist, or cannot run on this system."""
    if engine not in ENGINES:
        raise ValueError(f"engine must be one of {', '.join(ENGINES)}, not {engine!r}")
    if engine == "native" and (cause := native_missing()):
        raise RulesetError(f"{cause}; install it, or use the python engine")


def for_people(machine: Machine, random_chooser: RandomChooser) -> None:
    """Keeps a game with people in it in Python, where no move has to wait for a compile."""
    for runner in (machine, random_chooser):
        _stay_in_python(runner)
        runner.opt_level = OptLevel.QUICK


def for_one_game(
    machine: Machine, random_chooser: RandomChooser, searcher: Searcher, simulations: int
) -> None:
    """Prefers quick compiles. `simulations` is the most that any of the game's bots runs."""
    machine.opt_level = random_chooser.opt_level = OptLevel.QUICK
    searcher.opt_level = OptLevel.FULL if simulations > LONG_SEARCH else OptLevel.QUICK


def for_tree_search(searcher: Searcher) -> None:
    """Goes native at once, because even one MCTS search repays the compile."""
    searcher.go_native()


def spare_searcher(first: Searcher, engine: Engine) -> Searcher:
    """Makes a searcher that can run while `first` is busy, and optimises as `first` does."""
    spare = Searcher(first.program, engine)
    spare.opt_level = first.opt_level
    return spare


def for_random_batch(playouts: Runner, games: int) -> Engine:
    """Compiles the runner of a batch of random games, and returns its engine."""
    if games >= NATIVE_FROM_RANDOM_GAMES:
        playouts.go_native()
    playouts.prepare()
    return playouts.engine


def for_network_batch(playouts: Runner) -> Engine:
    """Compiles the runner of a trained bot's games, which are too slow in Python at any number."""
    playouts.go_native()
    playouts.prepare()
    return playouts.engine


def for_bot_batch(machine: Machine, choosers: Sequence[Runner], games: int) -> Engine:
    """Compiles the runners that a batch's bots use, and returns the engine of the busiest.

    A search takes nearly all the time of a game, so beside one the others are compiled quickly.
    """
    light = [runner for runner in choosers if isinstance(runner, RandomChooser | Preferrer)]
    searchers = [runner for runner in choosers if runner not in light]
    for searcher in searchers:
        searcher.opt_level = OptLevel.FULL
        searcher.go_native()
        searcher.prepare()
    for runner in (machine, *light):
        runner.opt_level = OptLevel.QUICK if searchers else OptLevel.FULL
        if games >= NATIVE_FROM_BOT_GAMES:
            runner.go_native()
        runner.prepare()
    return [*searchers, machine][0].engine


def for_brief_training(runner: Runner) -> None:
    """Prefers a quick compile, for a bot that trains and plays for only a few seconds."""
    runner.opt_level = OptLevel.QUICK


def for_observing_bots(observer: Runner, bots_engine: Engine) -> None:
    """Compiles the runner that measures the bots' games. It does far less work than they do."""
    observer.opt_level = OptLevel.QUICK
    if bots_engine == "native":
        observer.go_native()
    observer.prepare()


def engine_for_validation(asked: Engine) -> Engine:
    """Returns the engine of `validate`'s games. Its budgets are smaller if that is `python`."""
    return "python" if asked == "python" or native_missing() else asked


def warn_if_validation_is_slow(asked: Engine) -> None:
    if asked == "auto" and (cause := native_missing()):
        warnings.warn(f"{cause}; using the python engine, and fewer games", stacklevel=1)


def for_validation(machine: Machine) -> None:
    """Prefers a quick compile, because `validate` compiles the spec again for each setting."""
    machine.opt_level = OptLevel.QUICK


def repays_compiling(steps: int) -> bool:
    return steps >= NATIVE_FROM_STEPS


def for_sampling(machine: Machine, steps: int) -> None:
    """Settles the engine for `validate`'s random games, which will take about `steps` in all."""
    for_validation(machine)
    if repays_compiling(steps):
        machine.go_native()
    else:
        _stay_in_python(machine)


def _stay_in_python(runner: Runner) -> None:
    if runner.engine == "auto":
        runner.engine = "python"
