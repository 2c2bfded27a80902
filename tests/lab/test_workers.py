"""Workers that are killed, here and on a real Dask cluster, and Ctrl-C."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial

import pytest
from helpers import ROOT, untrained, write
from labs import as_json, rows_in, timeless
from sweeps import size

import ruleset

# It plays at random. The first worker to reach its tenth game is killed, and leaves a note.
MORTAL = """
import os, signal, time
from pathlib import Path
from whim import pick
class Mortal:
    def choose(self, decision):
        note = Path({folder!r}, "killed")
        if os.getpid() != int(os.environ.get("MAIN", 0)):
            Mortal.moves = getattr(Mortal, "moves", 0) + 1
            if Mortal.moves > 40 and ({always} or not note.exists()):
                note.touch()
                os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.001)
        return pick(decision)
"""


@pytest.fixture
def mortal(cli, tmp_path, monkeypatch):
    def simulate(*options, always=False, status=0):
        monkeypatch.setenv("MAIN", str(os.getpid()))
        write(tmp_path / "whim.py", "def pick(d):\n    return d.random.choice(d.moves)\n")
        write(tmp_path / "mortal.py", MORTAL.format(folder=str(tmp_path), always=always))
        args = "tic-tac-toe", "--bots", "mortal:Mortal,mcts:5", "--games", 400, "--seed", 1
        got, out, err = cli(
            "simulate", *args, "--no-check", "--json", "--csv", "games.csv", *options
        )
        assert got == status, err
        return timeless(json.loads(out)), (tmp_path / "games.csv").read_text(), err

    yield simulate
    for name in ("mortal", "whim"):
        sys.modules.pop(name, None)


def test_a_killed_workers_games_are_played_again(mortal, tmp_path):
    alone = mortal("--jobs", 1)
    assert not (tmp_path / "killed").exists()
    assert mortal("--jobs", 2) == alone and (tmp_path / "killed").exists()


def test_workers_that_keep_dying_stop_the_batch_and_lose_nothing(mortal):
    found, sheet, err = mortal("--jobs", 2, always=True, status=1)
    assert "worker after worker died" in err
    assert found["partial"] and 0 < found["games"] == sheet.count("\n") - 1 < 400


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Cluster:
    """Started as the docs say, in an empty folder. Everything listens on loopback alone."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        self.address = f"tcp://127.0.0.1:{(port := free_port())}"
        self.scheduler = self._start("Scheduler at", "scheduler", "--port", port)

    def add_worker(self, path=None):
        args = self.address, "--nthreads", 2, "--no-nanny"
        return self._start("Registered to", "worker", *args, path=path)

    def _start(self, ready, *args, path=None):
        log = self.folder / f"{time.monotonic_ns()}.log"
        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        env = {k: v for k, v in os.environ.items() if k != "MAIN"}
        env |= {"PYTHONPATH": str(path)} if path else {}
        command = [sys.executable, "-m", "dask", *map(str, args), *local]
        with log.open("w") as file:
            process = subprocess.Popen(command, cwd=self.folder, env=env, stdout=file, stderr=file)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        while ready not in log.read_text():
            assert process.poll() is None, log.read_text()
            time.sleep(0.1)
        return process


@pytest.fixture
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


def test_a_cluster_gives_the_same_with_a_worker_killed_midway(cli, cluster, mortal, duel_file):
    workers = [cluster.add_worker() for _ in range(3)]
    assert mortal("--scheduler", cluster.address) == mortal("--jobs", 1)
    assert [worker.poll() for worker in workers].count(-signal.SIGKILL) in (1, 2)
    untrained(ruleset.load(duel_file), "here.bot")  # the workers have no such file
    for args in (
        ("simulate", duel_file, "--games", 3000, "--bots", "trained:3@here.bot,random"),
        ("simulate", size("tic-tac-toe", "pompeii"), "--games", 50_000),
        ("compare", duel_file, "--set", "edge=1", "--games", 300, "--engine", "python"),
        ("sweep", duel_file, "--vary", "edge=0..2", "--games", 100),
        ("cards", duel_file, "--games", 3000),
        ("tournament", duel_file, "--games", 1000, "--bots", "random,trained@here.bot"),
        ("tune", duel_file, "--vary", "edge=0,1", "--goal", "win_share[0] > 99%", "--games", 100),
    )[:: size(4, 1)]:
        there = as_json(cli, *args, "--scheduler", cluster.address)
        assert timeless(there) == timeless(as_json(cli, *args, "--jobs", 2))


def test_a_cluster_with_no_workers_or_another_version(cli, cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("ruleset.lab.run.cluster.FIRST_WORKER_SECONDS", 0.5)
    status, out, err = cli("simulate", "pig", "--scheduler", cluster.address)
    assert (status, out, "has no workers" in err) == (1, "", True)
    for package in ("ruleset", "interpreter"):
        shutil.copytree(ROOT / package, tmp_path / "other" / package)
    with (tmp_path / "other/interpreter/ir/__init__.py").open("a") as file:
        file.write("# changed\n")
    cluster.add_worker(tmp_path / "other")
    status, out, err = cli("simulate", "pig", "--scheduler", cluster.address)
    assert (status, out, "has another version of Ruleset" in err) == (1, "", True)


def command(*args, **options):
    # A test run in the background ignores Ctrl-C, and so would its children.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options |= {"start_new_session": True, "preexec_fn": listen, "stdout": subprocess.PIPE}
    options["env"] = {**os.environ, "TERM": "xterm", "COLUMNS": "100"}
    return subprocess.Popen([sys.executable, "-m", "ruleset", *map(str, args)], **options)


def stopped_midway(folder, stop, *args):
    """It is on a terminal, and is stopped once its progress bar has moved a few times."""
    leader, follower = os.openpty()
    options = "--bots", "random", "--seed", 1, "--games", 10**9
    with command(*args, *options, stderr=follower, cwd=folder) as process:
        os.close(follower)
        shown = b""
        try:
            while shown.count(b"Playing") < 12:
                shown += os.read(leader, 65536)
            stop(process)
            while chunk := os.read(leader, 65536):
                shown += chunk
        except OSError:
            pass  # the terminal has closed
        finally:
            os.close(leader)
        out = process.stdout.read().decode()
    assert b"Traceback" not in shown and b"left" in shown
    return process.returncode, out, shown.decode()


def press_ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_gives_what_was_finished(cli, tmp_path, jobs):
    name = size("pig", "pompeii")
    args = "simulate", name, "--json", "--csv", "games.csv", "--html", "page.html"
    status, out, _ = stopped_midway(tmp_path, press_ctrl_c, *args, "--jobs", jobs)
    found = json.loads(out)
    assert (status, found["partial"], len(rows_in(tmp_path / "games.csv"))) == (
        130,
        True,
        found["games"],
    )
    assert "Partial" in (tmp_path / "page.html").read_text()
    whole = as_json(cli, "simulate", name, "--games", found["games"])
    assert whole["intervals"]["win_share"] == found["intervals"]["win_share"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["games.csv", "page.html"]


@pytest.mark.parametrize("args", ["compare --set edge=1", "sweep --vary edge=0,1"])
def test_ctrl_c_in_the_other_commands(duel_file, tmp_path, args):
    status, out, _ = stopped_midway(tmp_path, press_ctrl_c, *args.split(), duel_file)
    assert (status, "Partial" in out, "95% intervals" in out) == (130, True, True)


def test_a_scheduler_that_dies_loses_nothing(cluster, tmp_path):
    cluster.add_worker()
    args = "simulate", "pig", "--scheduler", cluster.address
    status, out, err = stopped_midway(tmp_path, lambda _: cluster.scheduler.kill(), *args)
    assert (status, "Partial" in out, "is gone" in err) == (1, True, True), err


def test_a_scheduler_that_cannot_be_reached():
    args = "simulate", "pig", "--scheduler", f"tcp://127.0.0.1:{free_port()}"
    out, err = (process := command(*args, stderr=subprocess.PIPE)).communicate()
    assert (process.returncode, out, err.count(b"\n")) == (1, b"", 1), err
    assert b"cannot be reached" in err


@pytest.mark.parametrize("address", ["nonsense://x", "127.0.0.1:x", ""])
def test_a_scheduler_with_no_address(cli, address):
    status, _, err = cli("simulate", "pig", "--scheduler", address)
    assert (status, "is not an address" in err) == (2, True)
