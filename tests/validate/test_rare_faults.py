"""By default, `validate` finds a fault that comes in one game in a hundred."""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, write

HEAVY = ROOT / "tests/games/heavy"

LOCK = """
    ruleset: 1
    name: Lock
    players: 1
    components: {vars: {pins: 0, spare: 0}}
    phases: {play: {turn: choose press, until: turn == 8}}
    actions:
      press:
        pick: {key: 0..9}
        do: |
          if pins == 0 and key == 3: pins = 1
          elif pins == 1 and key == 1: pins = 2
          elif pins == 2 and key == 4: pins = 3
          elif pins == 3 and key == 1: pins = 4
          elif pins == 4 and key == 5: pins = 5
          elif pins == 5 and key == 9: me.score = 1 // spare
          else: pins = 0
"""

LONG = """
    ruleset: 1
    name: Stones
    players: 2
    components:
      items: {stone: {per: player, copies: 361, start: supply}}
      zones: {supply: {of: stone, per: player}}
      boards: {board: {grid: 19x19, of: stone}}
    define:
      group(cell): region(cell, [c for c in board if c.owner == cell.owner])
    phases: {play: {turn: choose place if able, until: turn == 361}}
    actions:
      place:
        pick: {cell: board}
        when: empty(cell)
        do: move top(me.supply) to cell
        ensure: any(empty(n) for c in group(cell) for n in neighbors(c))
"""


def validate(cli, *arguments):
    found = json.loads(cli("validate", "--strict", "--json", *arguments)[1])
    found["diagnostics"] = [one for one in found["diagnostics"] if one["code"] != "words"]
    return [diagnostic["code"] for diagnostic in found["diagnostics"]], found


def test_one_cards_fault_in_a_heavy_game_is_found_at_its_cell(cli):
    shutil.copy(HEAVY / "duel.yaml", ".")
    cards = (HEAVY / "cards.csv").read_text("utf-8")
    faulty = cards.replace("summon(it.owner, Imp)", "top(foe(it.owner).field).damage += 1")
    write(Path("cards.csv"), faulty)
    codes, found = validate(cli, "duel.yaml")
    (fault,) = found["diagnostics"]
    assert (codes, fault["file"], fault["line"], found["rules_out"]) == (
        ["none"],
        "cards.csv",
        9,
        None,
    )
    assert cli("replay", fault["replay"])[0] == 1


def test_a_fault_in_one_game_in_a_hundred_is_found_19_times_in_20(cli):
    """Nothing can be steered toward it, because the statement with the fault runs in every game."""
    spec = """
        ruleset: 1
        name: Rare
        players: 1
        phases: {play: {turn: choose wait, until: true, exit: P1.score = 1 // (roll(100) - 1)}}
        actions: {wait: {}}
    """
    write(Path("game.yaml"), spec)
    found = [validate(cli, "game.yaml", "--seed", seed)[0] for seed in range(20)]
    assert found.count(["zero"]) >= 19


def test_steering_opens_a_lock_that_random_play_does_not(cli):
    spec = write(Path("lock.yaml"), LOCK)
    assert "zero" not in validate(cli, spec, "--playouts", 1000)[0]
    codes, found = validate(cli, spec)
    moves = json.loads(Path(found["diagnostics"][0]["replay"]).read_text())["moves"]
    assert (codes, moves) == (["zero"], [f"press {key}" for key in "314159"])


@pytest.mark.parametrize("options", [(), ("--playouts", 40), ("--playouts", 900)])
def test_what_is_ruled_out_follows_from_the_games_played(cli, options):
    arguments = "tic-tac-toe", *options
    found = validate(cli, *arguments)[1]
    needed = math.log(0.05) / math.log(1 - found["rules_out"])
    assert found["games"] / 4 < needed <= found["games"]
    assert options or found["rules_out"] < 0.01
    claim = cli("validate", *arguments)[1].partition("%")[0].split()[-1]
    assert 1 <= float(claim) / (100 * found["rules_out"]) < 1.1


def test_a_long_game_with_costly_moves_is_played_out_with_no_warning(cli):
    codes, found = validate(cli, write(Path("game.yaml"), LONG))
    assert (codes, found["rules_out"] < 0.01) == ([], True)


SPAWNED = """
    import multiprocessing
    from ruleset.cli import main
    from ruleset.validate import sampling
    if __name__ == "__main__":
        multiprocessing.set_start_method("spawn")
        sampling.WORTH_A_CORE = 1
        main()
"""


def test_workers_that_start_afresh_as_on_windows_find_the_same(cli):
    write(Path("game.yaml"), "extends: tic-tac-toe\nsetup: P1.score = 0 // (roll(150) - 1)")
    arguments = ["validate", "game.yaml", "--json", "--jobs"]
    script = [sys.executable, write(Path("spawned.py"), SPAWNED)]
    out = subprocess.run([*script, *arguments, "3"], capture_output=True, text=True).stdout
    assert (out, json.loads(out)["games"] > 600) == (cli(*arguments, 1)[1], True)
    assert "zero" in out
