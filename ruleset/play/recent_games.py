"""Finds the games of a spec that were saved in the work folder, for `--resume`."""

import re
from pathlib import Path
from typing import NamedTuple

from ruleset.diagnostics import RulesetError
from ruleset.engine import policy
from ruleset.output import WORK
from ruleset.play.autosave import GAMES
from ruleset.saves import format, paths
from ruleset.saves.format import Progress
from ruleset.saves.replay import replay

STAMP = r"-\d{8}-\d{6}(-\d+)?\.json"
MOST_READ = 5  # of the newest games


class RecentGame(NamedTuple):
    """A saved game, with its server's other tables. It is `playing` if any of them is."""

    path: Path
    progress: Progress


def saved_games(stem: str) -> list[RecentGame]:
    """Returns the most recent games of the spec whose file has this stem, the newest first."""
    name = re.compile(re.escape(stem[:100]) + STAMP)
    # An empty file with no links was created for a game that never began.
    tables = {
        path: [path, *(paths.table_path(path, n) for n in paths.other_tables(path))]
        for path in (WORK / GAMES).glob("*.json")
        if name.fullmatch(path.name) and (path.stat().st_size or paths.links_path(path).exists())
    }
    newest = sorted(tables, key=lambda p: (max(t.stat().st_mtime_ns for t in tables[p]), p.name))
    order: list[Progress] = ["playing", "new", "over"]
    return [
        RecentGame(path, min(map(_progress, tables[path]), key=order.index))
        for path in newest[::-1][:MOST_READ]
    ]


def to_resume(games: list[RecentGame]) -> Path | None:
    """Returns the newest game. It passes over unplayed games if an unfinished one is next."""
    used = next((game for game in games if game.progress != "new"), None)
    if used and used.progress == "playing":
        return used.path
    return games[0].path if games else None


def _progress(path: Path) -> Progress:
    try:
        saved, source = format.read(path)
        if saved.table and saved.table.progress:
            return saved.table.progress
        state = replay(saved, source, engine=policy.BRIEF_USE).state
    except RulesetError:
        return "playing"  # so that resuming it says what is wrong
    return "over" if state and state.over else "playing" if saved.moves else "new"
