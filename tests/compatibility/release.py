"""Describes what a release promises, so that later versions can be compared with it.

Run as a script, it records the Ruleset that Python imports into a new folder:

    PYTHONPATH=path/to/the/release python tests/compatibility/release.py FOLDER

It uses only the commands and the documented API, so it works on any release.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import ruleset

HERE = Path(__file__).resolve().parent
QUICK = "--bots random --games 20 --seed 1 --jobs 1"

# Each of these prints JSON. They run in order, in a folder that `prepare` has filled.
COMMANDS = [
    "run pompeii --seed 1 --bots random --save game.json --json",
    "replay game.json --json",
    "play tic-tac-toe --bots random --seed 1 --json",
    "list --json",
    "schema",
    "perft tic-tac-toe 2 --json",
    "validate broken.yaml --json",
    "validate broken.yaml --format sarif",
    "test broken.yaml --json",
    "test pompeii --games 20 --jobs 1 --json",
    f"simulate pompeii {QUICK} --json",
    f"simulate pompeii {QUICK} --bare --json",
    f"simulate co-op {QUICK} --json",
    "simulate tic-tac-toe --bots mcts:5 --games 20 --seed 1 --jobs 1 --skill --json",
    f"compare pompeii --set pieces=6 {QUICK} --json",
    f"sweep pompeii --vary pieces=6,9 {QUICK} --json",
]

BROKEN = """\
extends: starter
invariants:
  nobody scores: all(p.score == 0 for p in players)
tests:
  a test that fails: {expect: turn == 99}
"""


def prepare(folder):
    (folder / "broken.yaml").write_text(BROKEN, "utf-8")


def key_paths(value, path=""):
    """Lists every key in a JSON value, as a dotted path. `[]` stands for any entry of a list."""
    if isinstance(value, list):
        return {found for entry in value for found in key_paths(entry, f"{path}[]")}
    if not isinstance(value, dict):
        return set()
    # The names under a schema's `$defs` are internal, since only the schema refers to them.
    own = {f"{path}.{key}": part for key, part in value.items() if key != "$defs"}
    return {*own, *(found for key, part in own.items() for found in key_paths(part, key))}


def transcript(name, saved, engine="python"):
    """Plays a saved game's moves by the bundled spec, and writes out what each seat is told."""
    game = ruleset.load(name, saved["players"], engine=engine)
    state = game.start(saved["seed"])
    counts = game.player_counts
    lines = [
        f"{game.name}, for {counts[0]} to {counts[-1]} players",
        f"params: {json.dumps(game.params)}",
        f"{game.players} players, seed {state.seed}",
        *_logs(state, 0),
    ]
    for number, move in enumerate(saved["moves"], 1):
        legal = ", ".join(map(str, state.moves()))
        lines += ["", f"{number}. P{state.player + 1}: {move}"]
        lines += textwrap.wrap(legal, 120, initial_indent="  legal: ", subsequent_indent=" " * 9)
        state.play(move)
        lines += _logs(state, number)
    lines += ["", f"ended by {state.ended_by}, scores {state.scores}, winners {state.winners}"]
    return "\n".join(lines) + "\n"


def _logs(state, since):
    """Seats that are told the same share one entry."""
    seats_by_log = {}
    for seat in range(state.game.players):
        log = tuple(f"    {event.kind}: {event.text}" for event in state.log(seat, since))
        seats_by_log.setdefault(log, []).append(f"P{seat + 1}")
    return [line for log, seats in seats_by_log.items() for line in (f"  {' '.join(seats)}", *log)]


def record(folder):
    games = folder / "games"
    games.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:

        def output_of(*words):
            command = [sys.executable, *words]
            done = subprocess.run(command, cwd=scratch, input="", capture_output=True, text=True)
            assert done.stdout, done.stderr
            return done.stdout

        def json_of(line):
            return json.loads(output_of("-m", "ruleset", *line.split()))

        prepare(Path(scratch))
        keys = {line: sorted(key_paths(json_of(line))) for line in COMMANDS}
        (folder / "json-keys.json").write_text(json.dumps(keys, indent=0) + "\n", "utf-8")
        (folder / "api-program.txt").write_text(output_of(HERE / "api_program.py"), "utf-8")
        listed = json_of("list --json")["games"]
        # A saved game names its spec's file, so the specs are read from a relative path.
        bundle = Path(listed[0]["file"]).parent
        shutil.copytree(bundle, Path(scratch, "specs"))
        for entry in listed:
            name, spec = entry["name"], Path("specs") / Path(entry["file"]).relative_to(bundle)
            players = min(ruleset.load(name).player_counts, key=lambda count: abs(count - 3))
            json_of(f"run {spec} --players {players} --seed 1 --bots random --save {name} --json")
            saved = shutil.move(Path(scratch, name), games / f"{name}.json")
            text = transcript(name, json.loads(saved.read_text("utf-8")))
            (games / f"{name}.txt").write_text(text, "utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
