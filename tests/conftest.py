import gc
import io
import os
import sys
from functools import cache
from textwrap import dedent

import pytest
from helpers import BASE, write
from hypothesis import settings
from sweeps import WHOLE

import ruleset
from ruleset.spec.load.files import bundled

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

gc.set_threshold(50_000)  # compiling makes many objects and frees few
# NumPy's threads would spin on cores that the other test processes are using.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="module", autouse=True)
def frozen_heap():
    """Keeps the cycle collector from searching the games that earlier files have cached."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def shared_machine_code(tmp_path_factory):
    """Turns on the object cache, except in `make test-all`, which compiles as a user would."""
    from object_cache import cached

    from interpreter.backends.llvm import native

    root = tmp_path_factory.getbasetemp()
    # Each of xdist's workers has a folder inside the run's own.
    folder = (root.parent if "PYTEST_XDIST_WORKER" in os.environ else root) / "objects"
    folder.mkdir(exist_ok=True)
    if not WHOLE:
        native.compile_assembly = cached(native.compile_assembly, folder)


@pytest.fixture(scope="module", autouse=True)
def quick_compiles(request, shared_machine_code):
    """Optimises less in `make test`, but not for the tests that judge the compiled code."""
    from interpreter.backends import OptLevel
    from interpreter.backends.llvm import native

    usual = native.compile_assembly
    if not WHOLE and request.path.parent.name not in ("compiler", "interpreter"):
        native.compile_assembly = lambda text, _: usual(text, OptLevel.QUICK)
    yield
    native.compile_assembly = usual


@pytest.fixture(scope="session", autouse=True)
def remembered_yaml():
    """Parses each bundled game's YAML only once in `make test`, since many tests read them."""
    import yaml

    texts, usual = {path.read_text("utf-8") for path in bundled().values()}, yaml.parse
    parsed = cache(lambda text: list(usual(text, yaml.SafeLoader)))

    def events(text, Loader):
        is_known = Loader is yaml.SafeLoader and text in texts
        return iter(parsed(text)) if is_known else usual(text, Loader)

    yaml.parse = usual if WHOLE else events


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
    monkeypatch.setattr("gc.set_threshold", lambda *_: None)
    monkeypatch.setattr("logging.disable", lambda _: None)
    return run
