import json
import os
import pty
import re
import subprocess
import sys

import pytest
from helpers import game, play

from ruleset.lab.studies import perft

STUCK = "extends: pompeii\nphases: {escape: {turn: choose step}}"


def test_run_as_json_replays_through_the_api(cli):
    status, out, _ = cli(
        "run", "pompeii", "--json", "--players", 3, "--set", "pieces=4", "--seed", 9
    )
    result = json.loads(out)
    state = play(game("pompeii", 3, pieces=4).start(9), *result["moves"])
    assert (status, result["seed"], result["players"], state.over) == (0, 9, 3, True)
    assert [result[key] for key in ("scores", "winners", "ended_by")] == [
        state.scores,
        state.winners,
        "city_empty",
    ]


def test_run_searches_by_default_and_prints_a_seed_that_gives_the_same_game(cli):
    first = cli("run", "sunset")
    seed = re.search(r"seed (\d+)", first[1])[1]
    assert cli("run", "sunset", "--seed", seed, "--bots", "random") != first
    assert (
        cli("run", "sunset", "--seed", seed, "--engine", "native", "--bots", "mcts,mcts") == first
    )


def test_piped_output_is_plain_and_draws_the_board_after_each_phase(cli):
    out = cli("run", "pompeii", "--seed", 1)[1]
    assert out.isascii() and "\x1b" not in out and " \n" not in out
    assert re.findall(r"== (.*) ==", out) == ["Settle", "Escape", "Result"]
    assert out.count("L lava   G gate   S star") == 2


def test_a_terminal_gets_colour(cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert re.search(r"\x1b\[37;41m *L", cli("run", "pompeii", "--seed", 1)[1])


@pytest.mark.parametrize(
    ("end", "last_lines"),
    [
        (
            "{rank: [me.score, n, me.coins]}",
            ["P1 and P3 tied on score; coins broke the tie.", "P3 wins."],
        ),
        (
            "{rank: {score: me.score, seat: -me.seat}}",
            ["P1 and P3 tied on score; seat broke the tie.", "P1 wins."],
        ),
        ("{rank: [me.coins, me.score]}", ["The game is over after 0 moves.", "P3 wins."]),
        ("{}", ["The game is over after 0 moves.", "P1 and P3 share the win."]),
        ("{wins: false}", ["The game is over after 0 moves.", "Nobody wins."]),
    ],
)
def test_the_result_says_what_broke_a_tie(cli, overlay, end, last_lines):
    spec = overlay(
        f'phases: {{play: {{turn: null}}}}\nsetup: "P2.score = -1\\nP3.coins = 4"\nend: {end}'
    )
    assert cli("run", spec, "--players", 3)[1].splitlines()[-2:] == last_lines


def test_every_shape_of_board_is_drawn(cli, overlay):
    spec = overlay("""
        components:
          boards:
            field: {grid: null, hex: 2x2}
            road: {track: 2, of: card, attrs: {goal: [road2]}}
        setup: |
          move top(P2.supply, 2) to b2
          move clubs1 to road1
        phases: {play: {turn: null}}
    """)
    lines = [line.split() for line in cli("run", spec)[1].splitlines()]
    assert ["2", ".", "P2x2"] in lines
    assert ["road1", "clubs1", "road2", "G"] in lines


def test_a_specs_words_stay_text(cli, overlay):
    spec = overlay(
        'name: "[red]:smile:\\e[2J"\nphases: {play: {turn: null, enter: "say \'[/x]\\a\'"}}'
    )
    for command in ("run", "simulate"):
        assert "[red]:smile:\\u001b[2J" in cli(command, spec)[1]
    assert "[/x]\\u0007" in cli("run", spec)[1]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("run pompei", "did you mean `pompeii`?"),
        ("run .", "regular file"),
        ("run pompeii --players 5", "pompeii.yaml:6:10)\n    5\n    ^"),
        ("run pompeii --set pieces=0", "--set:1:8: error[bad-option]"),
        ("run pompeii --set peices=3", "did you mean `pieces`?"),
        ("run pompeii --set pieces", "NAME=VALUE"),
        ("run pompeii --bots clever", "no bot `clever`"),
        ("run pompeii --bots random,random,random", "2 seats"),
        ("run pompeii --seed -1", "--seed"),
        ("run pompeii --engine fast", "--engine"),
        ("simulate pompeii --games 0", "--games"),
        ("perft pompeii 0", "DEPTH"),
    ],
)
def test_wrong_usage(cli, args, words):
    status, out, err = cli(*args.split())
    assert (status, out) == (2, "")
    assert words in err


def test_a_wrong_spec(cli, overlay):
    status, out, err = cli("run", overlay("setup: shuffle dekc"))
    assert (status, out) == (1, "")
    assert err.endswith("did you mean `deck`?\n    setup: shuffle dekc\n                   ^^^^\n")


def test_list(cli):
    games = json.loads(cli("list", "--json")[1])["games"]
    assert {"pompeii", "sunset", "pompeii-nine-houses"} <= {entry["name"] for entry in games}
    assert all(os.path.isfile(entry["file"]) for entry in games)


def test_perft_counts_what_the_api_plays(cli):
    def count(state, depth):
        return (
            sum(count(play(state.copy(), move), depth - 1) for move in state.moves())
            if depth
            else 1
        )

    counts = json.loads(cli("perft", "sunset", 3, "--seed", 4, "--json")[1])["counts"]
    assert counts == [count(game("sunset").start(4), depth) for depth in (1, 2, 3)]


def test_perft_names_the_line_that_faults(cli, overlay):
    spec = overlay('actions: {wait: {pick: {x: 1..2}, do: "n += x\\nme.coins = 1 // (n - 4)"}}')
    status, _, err = cli("perft", spec, 3)
    assert (status, err.splitlines()[-1]) == (1, "  moves (2): wait 2, wait 2")


def test_perft_goes_native_when_there_is_enough_work(cli, overlay, monkeypatch):
    """The Python engine cannot be stopped inside a long call, so `auto` must make none."""
    spec = overlay("actions: {wait: {pick: {x: 1..2000}}}")
    loaded, load = [], perft._Counter._load

    def note(machine, unit):
        loaded.append(machine.engine)
        return load(machine, unit)

    monkeypatch.setattr("interpreter.execute.runner.PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(perft._Counter, "_load", note)
    counts = json.loads(cli("perft", spec, 2, "--json")[1])["counts"]
    assert (counts, loaded) == ([2000, 2000**2], ["auto", "native"])


def command(*args, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-m", "ruleset", *args], **pipes | options)


def test_a_closed_pipe_is_quiet():
    with command("run", "pompeii") as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_terminal_that_cannot_show_a_name(overlay):
    spec = overlay("name: پمپئی\nphases: {play: {turn: null}}")
    screen, terminal = pty.openpty()
    with command(
        "run", spec, env={**os.environ, "PYTHONIOENCODING": "ascii"}, stdout=terminal
    ) as run:
        assert run.stderr.read() == b""
    assert b"\\u067e" in os.read(screen, 100)


def test_a_run_shows_what_items_are_and_tells_like_reveals_once(cli, overlay):
    text = """
    components: {items: {pawn: {vars: {king: false}}}}
    setup: |
      move top(P1.supply) to a1; top(a1).king = true
      move [clubs1, clubs2] to pile; top(pile).wear = 3
      reveal P2.supply to players
    phases: {play: {until: true}, after: {}}
    """
    out = cli("run", overlay(text))[1]
    assert out.count("P1(king)") == 1 and "pile 2 [clubs1(3) clubs2]" in out
    assert out.count("is shown") == 1 and "pawn is shown to everyone (3 of them)." in out
