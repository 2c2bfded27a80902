"""Ctrl-C stops work that would otherwise go on for minutes."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from helpers import write
from sweeps import size

# Its bot says when play has begun, and then lets the other seat think.
HERALD = """
import os
class Herald:
    def choose(self, decision):
        os.write(2, b"ready\\n")
        return decision.moves[0]
"""
SPIN = """
actions: {wait: {do: "while true: n = 1 - n; me.coins = (me.coins * 7 + n) % 1000003 // (n + 1)"}}
limits: {steps: 2147483647}
"""
BATCH = """
import os, ruleset
game = ruleset.load("tic-tac-toe", engine="native")
game.compiled.playouts.prepare()
try:
    os.write(2, b"ready\\n")
    game.compiled.playouts.play(1, range(10**12))
except KeyboardInterrupt:
    os._exit(130)
"""


def interrupted(folder, *args):
    """The status, and whether it printed a traceback."""
    write(folder / "herald.py", HERALD)
    # A test run in the background ignores Ctrl-C, and so would its children.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = {"cwd": folder, "start_new_session": True, "preexec_fn": listen}
    process = subprocess.Popen([sys.executable, *map(str, args)], stderr=subprocess.PIPE, **options)
    try:
        assert process.stderr.readline() == b"ready\n"
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        # This waits for its workers too, since they hold the pipe.
        _, err = process.communicate(timeout=20)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    return process.returncode, b"Traceback" in err


def test_a_batch_from_python(tmp_path):
    assert interrupted(tmp_path, "-c", BATCH) == (130, False)


@pytest.mark.parametrize("command", ["run", "simulate"])
def test_a_search(tmp_path, command):
    args = "-m", "ruleset", command, size("hex", "chess"), "--bots", "herald:Herald,mcts:1000000"
    assert interrupted(tmp_path, *args) == (130, False)


def test_one_very_long_move(tmp_path, overlay):
    args = "-m", "ruleset", "run", overlay(SPIN), "--bots", "herald:Herald", "--engine", "native"
    assert interrupted(tmp_path, *args) == (130, False)


def test_busy_workers(tmp_path):
    source = """
    import multiprocessing, os, time
    class Sleeper:
        def choose(self, decision):
            if multiprocessing.parent_process():
                os.write(2, b"ready\\n")
                time.sleep(600)
            return decision.moves[0]
    """
    write(tmp_path / "sleeper.py", source)
    args = "simulate", "tic-tac-toe", "--bots", "sleeper:Sleeper", "--jobs", 2, "--games", 10**6
    assert interrupted(tmp_path, "-m", "ruleset", *args) == (130, False)
