"""Keeps the bots that have been trained in this folder, each under the hash of its rules."""

import hashlib
import warnings
from contextlib import suppress
from pathlib import Path

from ruleset.api import Game
from ruleset.diagnostics import printable
from ruleset.learning import files
from ruleset.learning.model import Model
from ruleset.learning.network import Network, network_of
from ruleset.output import WORK, WriteError, note, work_folder, write_atomically
from ruleset.progress import Progress

FOLDER, LAB_FOLDER = "bots", "lab"
KEPT = 200  # bots of one game; a sweep makes one for each of its cells
LOOKED_AT = 10  # how many of the newest bots are tried as the start of a new one


def trained(game: Game, progress: Progress | None, effort: float = 1) -> Model:
    """Returns the bot for these rules, and trains it first if there is none.

    With an `effort` below 1, that share of the default training is enough, and the next full use
    does the rest. It raises `PlayError` if a game of the training meets a fault.
    """
    network = network_of(game)
    with network.training:
        start = latest(network)
        is_enough = start and (start.is_finished or effort < 1 and start.effort >= effort)
        if start and start.rules == network.rules and is_enough:
            return start
        from ruleset.learning.schedule import LEAST_SHARE
        from ruleset.learning.training import Training

        whence = ", from its last one" if start else "; this takes a minute or two, once"
        note(f"training a bot for these rules of {game.name}{whence}")
        had = start.effort * network.fit(start) ** 2 if start else 0
        share = None if effort == 1 or had >= effort else max(LEAST_SHARE, effort - had)
        result = Training(game, start=start, share=share).run(progress)
        if result.model:
            keep(network, result.model._replace(is_finished=not (result.is_stopped or share)))
        if result.is_stopped or not result.model:
            raise KeyboardInterrupt
        return result.model


def latest(network: Network) -> Model | None:
    """Returns the kept bot for these rules, or else the newest one that suits this game.

    A variant may have a name of its own, so the bots of other names are tried last.
    """
    paths = [path_of(network), *_newest(f"{_prefix(network)}-*")[:LOOKED_AT]]
    for path in paths + _newest(f"{network.program.players}p-*")[:LOOKED_AT]:
        with suppress(files.BadBotFile):
            if network.fit(model := files.read(path)):
                return model
    return None


def keep(network: Network, model: Model, variety: str = "") -> Path | None:
    """Keeps a bot, and returns where. If it cannot be kept, it warns and returns None.

    `path_of` explains `variety`.
    """
    path = path_of(network, variety)
    try:
        work_folder(path.parent.name)
        write_atomically(path, files.packed(model))
    except (OSError, WriteError) as error:
        cause = error.cause if isinstance(error, WriteError) else error.strerror
        warnings.warn(printable(f"the bot cannot be kept in {path.parent}: {cause}"), stacklevel=1)
        return None
    for old in _newest(f"{_prefix(network)}-*", path.parent.name)[KEPT:]:
        with suppress(OSError):
            old.unlink()
    return path


def path_of(network: Network, variety: str = "") -> Path:
    """`variety` names one of the lab's own bots. Those are kept apart, so `latest` skips them."""
    if variety:
        return WORK / LAB_FOLDER / f"{_prefix(network)}-{network.rules}-{variety}.bot"
    return WORK / FOLDER / f"{_prefix(network)}-{network.rules}.bot"


def _prefix(network: Network) -> str:
    name = hashlib.sha256(network.name.encode("utf-8", "backslashreplace")).hexdigest()
    return f"{network.program.players}p-{name[:8]}"


def _newest(pattern: str, folder: str = FOLDER) -> list[Path]:
    times = {}
    for path in (WORK / folder).glob(f"{pattern}.bot"):
        with suppress(OSError):  # another command may have just removed it
            times[path] = path.stat().st_mtime_ns
    return sorted(times, key=times.__getitem__, reverse=True)
