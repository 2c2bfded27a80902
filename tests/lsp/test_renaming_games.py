"""Renames the names of whole games, one at a time."""

import random
import shutil
from pathlib import Path

import pytest
from helpers import ROOT
from sweeps import WHOLE, sample

import ruleset
from ruleset.language.resolve import resolve
from ruleset.lsp.project import Project
from ruleset.lsp.renaming import FIXED, applied, rename
from ruleset.spec.load.files import read
from ruleset.testing.runner import run_tests
from ruleset.validate.check import Options, check_reading, validate

NEW = "qqq"


def definitions(game):
    index = resolve(read(ROOT / f"specs/{game}.yaml"))
    own = (symbol for symbol in index.symbols if symbol.kind not in FIXED and not symbol.origin)
    return [(game, symbol.name, *index.definitions(symbol)[0].region[1:3]) for symbol in own]


def transcript(path, old):
    state, rng, lines = ruleset.load(path, engine="python").start(1), random.Random(1), []
    while not state.over:
        lines.append(" ".join(map(str, state.moves())).replace(NEW, old))
        state.play(rng.choice(state.moves()))
    return lines, state.scores


def chosen(game, shared):
    """The names that several things share are the hardest, so some of those are always tried."""
    every = definitions(game)
    return sample(
        every, 0, keep=[[one for one in every if one[1] == name][n] for name, n in shared]
    )


@pytest.mark.parametrize(
    ("game", "old", "line", "column"),
    [
        *chosen("pompeii", [("card", 0), ("card", -1), ("a", 0)]),
        *chosen("sunset", []),
    ],
)
def test_a_game_validates_and_plays_the_same_after_a_rename(tmp_path, game, old, line, column):
    path = Path(shutil.copy(ROOT / f"specs/{game}.yaml", tmp_path))
    project, before = Project({}, ()), transcript(path, old)
    home = project.analysis(path)
    edits = rename(project, home, home.name_at(path, line, column), NEW)
    path.write_text(applied(path.read_text("utf-8"), edits), "utf-8")
    assert NEW in path.read_text("utf-8")
    found = (
        validate(path, Options(playouts=0)).diagnostics if WHOLE else check_reading(read(path))[0]
    )
    assert [str(one) for one in found] == []
    assert transcript(path, old) == before
    assert run_tests(read(path), {}, "python").failed == 0
