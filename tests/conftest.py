import io
import sys
from textwrap import dedent

import pytest
from helpers import BASE, write
from hypothesis import settings

import ruleset

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def overlay(tmp_path):
    """Writes a spec that extends the base game. Its own lines keep their numbers."""
    write(tmp_path / "base.yaml", BASE)
    return lambda text: write(tmp_path / "game.yaml", dedent(text) + "\nextends: base.yaml\n")


@pytest.fixture
def make(overlay):
    def load(text="", players=2, engine="python", **params):
        return ruleset.load(overlay(text), players, params, engine)

    return load


@pytest.fixture
def duel_file(tmp_path):
    from labs import DUEL

    return write(tmp_path / "duel.yaml", DUEL)


@pytest.fixture(scope="module")
def chromium():
    from browser import launch
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Runs a command in this process, and gives (status, stdout, stderr)."""
    from ruleset.cli import main

    def run(*args, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        monkeypatch.setattr("sys.argv", ["ruleset", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)  # `validate` saves games in the working directory
    monkeypatch.setattr("sys.path", sys.path[:])  # a bot of the user's own adds that to it
    monkeypatch.setenv("RULESET_DEBUG", "1")
    monkeypatch.setenv("COLUMNS", "200")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name, raising=False)
    # These suit a process that is about to end, not the test run.
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    monkeypatch.setattr("logging.disable", lambda _: None)
    return run
