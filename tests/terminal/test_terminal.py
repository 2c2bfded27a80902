"""`ruleset play`"""

import json
import os
import pty
import random
import re
import select
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from helpers import BUNDLED, ROOT, crowded, game, write
from sweeps import sample

from ruleset.play import resuming
from ruleset.terminal.keyboard import CLEAR, completions

STARTER = (ROOT / "specs/starter.yaml").read_text("utf-8")


def moves_in(name="game.json"):
    return json.loads(Path(name).read_text("utf-8"))["moves"]


def lines(*typed):
    return "".join(f"{line}\n" for line in typed)


@pytest.mark.parametrize("name", sample(BUNDLED, 4, "terminal"))
def test_a_game_from_a_pipe_is_the_game_that_was_run(cli, name):
    options = name, "--seed=5", "--players", crowded(name).players, "--json"
    result = json.loads(cli("run", *options, "--bots=random")[1])
    moves = result["moves"][:90]
    status, out, _ = cli("play", *options, "--bots=human", "--save=game.json", typed=lines(*moves))
    assert (status, json.loads(out)["moves"], cli("replay", "game.json")[0]) == (0, moves, 0)
    assert moves != result["moves"] or json.loads(out) == result


@pytest.mark.parametrize("name", ["pompeii", "sunset"])
def test_a_founding_game_pick_by_pick_and_all_in_persian(cli, name):
    rng = random.Random(1)
    asks = ["کمک", "قوانین", "حرکت‌ها", "واگرد", "پیشنهاد", "چی", "قبلی"]
    typed = lines(*asks, *(rng.choice("۱۱۲3") for _ in range(900)))
    status, out, err = cli(
        "play", name, "--seed=1", "--bots=human,random", "--lang=fa", typed=typed
    )
    told = out.rpartition("بازی در این پرونده")[0]
    assert (status, err, "== نتیجه ==" in told) == (0, "", True)
    assert set(re.findall("[A-Za-z]{2,}", told)) <= {"sandbox"}


def test_picks_by_number_word_and_part_of_a_move(cli):
    typed = lines(
        "1", "back", "city4", "b6", "place", "1", "1", "place city9", "i1", "# a note", ""
    )
    assert (
        cli("play", "pompeii", "--seed=1", "--bots=human", "--save=game.json", typed=typed)[0] == 0
    )
    assert [moves_in()[0], moves_in()[2]] == ["place city4 b6", "place city9 i1"]
    cli("play", "dice", "--seed=1", "--save=dice.json", typed="moves\nquit\nskip\n")
    assert moves_in("dice.json") == []


def test_a_name_can_be_typed_with_its_spaces(cli):
    typed = lines("قرار دادن شهر ۴ a4", "شهر ۲", "d7")
    cli("play", "pompeii", "--seed=1", "--bots=human", "--save=game.json", "--lang=FA", typed=typed)
    assert moves_in() == ["place city4 a4", "place city2 d7"]


def test_a_subset_is_picked_one_by_one(cli):
    first, second, *_ = game("dice", 1).start(1).eval("sorted(dice)")[::-1]
    cli("play", "dice", "--seed=1", "--save=game.json", typed=lines(first, second, "done"))
    assert moves_in() == [f"keep {second}+{first}"]


MENUS = """
    components: {enums: {grade: [2, 3, J]}}
    setup: |
      move top(P1.supply) to a1; move top(P1.supply) to b1
      for p in players: move top(deck, 2) to p.hand
    look: {hide: hand}
    text: {en: {names: {"2": two, "3": three}}}
    actions:
      wait: {pick: {a: grade, b: "[one for c in field for one in c]", c: "subsets(me.hand, 2)"}}
"""


def test_a_menu_tells_its_choices_apart(cli, overlay):
    typed = lines("2", "pawn@b1", "clubs2+clubs1")
    _, out, _ = cli("play", overlay(MENUS), "--bots=human", "--save=game.json", typed=typed)
    assert moves_in() == ["wait 3 pawn@b1 clubs1@P1.hand+clubs2@P1.hand"]
    assert "1) pawn@a1   2) pawn@b1" in out and "hand 2:" in out


@pytest.mark.parametrize(
    ("typed", "language", "words"),
    [
        ("place city4 a1", "en", "must have the card's number"),
        ("1\na1", "en", "must have the card's number"),
        ("step a1 a2", "en", "P1 can now play only place"),
        ("place city4 a1 a2", "en", "write it as `place CARD CELL`"),
        ("\x1b[2J[red]", "en", "`\\u001b[2J[red]` is not one of the choices"),
        ("x" * 9000, "en", "is not one of the choices"),
        ("save nowhere/game.json", "en", "there is no folder"),
        ("save rules.yaml", "en", "must not take the place of a spec"),
        ("قرار_دادن شهر_۴ a1", "fa", "خلاف قانون «شماره‌ی خانه باید همان شماره‌ی کارت باشد» است"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_says_why_and_the_game_goes_on(cli, typed, language, words):
    options = "--seed=1", "--bots=human", "--save=game.json", "--lang", language
    status, out, _ = cli("play", "pompeii", *options, typed=lines(typed, "place city4 b6"))
    assert (status, words in out, "\x1b" in out, moves_in()) == (0, True, False, ["place city4 b6"])


def test_hint_undo_save_and_rules(cli):
    typed = lines("a1", "b1", "a2", "b2", "hint", "save copy.json", "undo", "rules", "c3")
    _, out, _ = cli("play", "tic-tac-toe", "--bots=human", "--save=game.json", typed=typed)
    assert "A bot would play `mark a3`." in out and "The cell must be empty" in out
    assert (moves_in("copy.json")[3], moves_in()[3:]) == ("mark b2", ["mark c3"])


def test_a_move_comes_before_a_command_of_its_name(cli, overlay):
    spec = overlay("phases: {play: {turn: choose undo | wait}}\nactions: {undo: {}}")
    cli("play", spec, "--bots=human", "--save=game.json", typed=lines("undo", "wait", "/undo"))
    assert moves_in() == ["undo"]


def test_a_seat_is_shown_the_same_whatever_is_hidden(cli):
    setup = "move [sun1, moon9] to P1.hand; shuffle deck; move top(deck, 2) to P2.hand"
    write(Path("game.yaml"), f"extends: starter\nsetup: {setup}")
    typed = lines("hint", "moves", "play star1", "play leaf2", "undo", "look")
    shown = {
        cli("play", "game.yaml", f"--seed={n}", "--save=game.json", typed=typed)[1]
        for n in range(4)
    }
    assert len(shown) == 1


def test_resuming(cli):
    spec = write(Path("game.yaml"), STARTER)
    assert cli("play", spec, "--resume")[0] == 2
    cli("play", spec, "--bots=human,human,random", "--set=hand_size=3", "--sandbox", typed="1\n1\n")
    (save,) = Path(".ruleset/games").iterdir()
    before = save.read_bytes()
    assert cli("play", spec, "--resume")[2] == "" and save.read_bytes() == before
    write(
        spec,
        STARTER.replace(
            "    say: ",
            "    when: turn != 2 or card != " + moves_in(save)[1].split()[1] + "\n    say: ",
        ),
    )
    status, _, err = cli("play", spec, "--resume", typed="undo\n")
    assert (status, "from before move 2" in err, moves_in(save)) == (0, True, [])
    kept = save.with_suffix(".kept-1.json")
    assert kept.read_bytes() == before and str(kept) in err
    spec.unlink()
    status, out, _ = cli("play", kept, "--resume", "--save=on.json", "--json", typed="1\n" * 9)
    assert (status, json.loads(out)["ended_by"], len(moves_in("on.json"))) == (0, "last_phase", 9)
    assert kept.read_bytes() == before


def test_a_move_that_is_saved_while_the_game_is_being_resumed_stands(cli, monkeypatch):
    cli("play", "pig", "--bots=human", "--save=later.json", typed="stop\nstop\n")
    cli("play", "pig", "--bots=human", "--save=game.json", typed="stop\n")
    resumed = resuming.resumed

    def slowly(*args):
        Path("later.json").replace("game.json")
        return resumed(*args)

    monkeypatch.setattr(resuming, "resumed", slowly)
    status, _, err = cli("play", "game.json", "--resume")
    assert (status, "another program" in err, moves_in()) == (1, True, ["stop", "stop"])


def test_a_game_that_met_a_fault_is_kept_when_it_is_resumed(cli, overlay):
    spec = overlay("actions: {wait: {do: 'if turn == 3: move top(pile) to deck'}}")
    cli("run", spec, "--bots=random", "--save=game.json")
    assert "kept in game.kept-1.json" in cli("play", "game.json", "--resume", "--bots=human")[2]
    assert (len(moves_in()), len(moves_in("game.kept-1.json"))) == (2, 3)


def test_no_file_is_written_over(cli):
    cli("play", "pig", "--bots=human", "--save=game.json", typed="stop\n")
    assert "kept in game.kept-1.json" in cli("play", "pig", "--save=game.json")[2]
    assert (moves_in("game.kept-1.json"), moves_in()) == (["stop"], [])
    Path("game.json").write_bytes(wide := Path("game.json").read_text("utf-8").encode("utf-16"))
    cli("play", "pig", "--save=game.json")
    assert Path("game.kept-2.json").read_bytes() == wide
    other = write(Path("other.json"), "{}")
    assert (cli("play", "pig", "--save", other)[0], other.read_text()) == (2, "{}")


@pytest.mark.parametrize(
    ("args", "change", "status", "words"),
    [
        ("pig game.json", {}, 2, "add `--resume`"),
        ("game.json", {}, 2, "add `--resume`"),
        ("hex game.json --resume", {}, 2, "a game of Pig, not Hex"),
        ("pig game.json --resume --players=3", {}, 2, "--players"),
        ("pig gone.json --resume", {}, 2, "no such saved game"),
        ("pig game.json --resume", {"moves": ["jump"]}, 1, "the file was edited"),
        (
            "pig game.json --resume",
            {"table": {"bots": ["human", "os:system"], "sandbox": False, "changes": 1}},
            2,
            "add `--bots human,os:system`",
        ),
        (
            "pig game.json --resume",
            {"table": {"bots": [], "sandbox": False, "changes": 1}},
            1,
            "`table` is damaged",
        ),
        ("pig --bots=humn,mcts", {}, 2, "did you mean `human`?"),
        ("pig --lang=xx", {}, 2, "choose from en, fa"),
    ],
)
def test_what_cannot_be_resumed_or_begun(cli, args, change, status, words):
    cli("play", "pig", "--bots=human", "--save=game.json", "--seed=3", typed="stop\n")
    save = Path("game.json")
    text = write(save, json.dumps(json.loads(save.read_text("utf-8")) | change)).read_text()
    found, _, err = cli("play", *args.split())
    assert (found, words in err, save.read_text()) == (status, True, text), err


def test_run_has_no_seat_for_a_person(cli):
    status, _, err = cli("run", "pig", "--bots=human,mcts")
    assert (status, "ruleset play" in err) == (2, True)


def test_completions():
    legal = ["place city4 a4", "place city4 b4", "place city9 g1", "relocate city4 a1 b4", "rules"]
    assert completions("r", legal) == ["relocate", "rules"]
    assert completions("place ", legal) == ["city4", "city9"]
    assert completions(" place  city۴ b", legal) == ["b4"]


@contextmanager
def at_a_terminal(folder, *args):
    """Gives a function that types, and then gives what is printed up to some words."""
    ours, theirs = pty.openpty()
    env = {
        **os.environ,
        "TERM": "xterm",
        "PROMPT_TOOLKIT_NO_CPR": "1",
        "COLUMNS": "120",
        "LINES": "50",
    }
    command = [sys.executable, "-m", "ruleset", "play", *args]
    process = subprocess.Popen(
        command, cwd=folder, env=env, stdin=theirs, stdout=theirs, stderr=theirs
    )
    os.close(theirs)

    def type_in(keys, until):
        os.write(ours, keys.encode())
        seen = b""
        with suppress(OSError):
            while until.encode() not in seen and select.select([ours], [], [], 60)[0]:
                seen += os.read(ours, 65536)
        assert until.encode() in seen, seen
        return seen.decode(errors="replace")

    try:
        yield type_in
    finally:
        process.kill()
        process.wait()
        os.close(ours)


def test_people_at_one_keyboard_do_not_see_each_others_hands(tmp_path):
    zones = game("starter").start(1).snapshot()["zones"]
    first, second = zones["P1.hand"], zones["P2.hand"]
    with at_a_terminal(tmp_path, "starter", "--bots=human", "--seed=1") as type_in:
        assert first[1] not in type_in("", "press Enter")
        shown = type_in("\n", "P1>")
        assert all(card in shown for card in first) and not any(card in shown for card in second)
        type_in("pl", "play")
        waiting = type_in(f"\t {first[0]}\r", "Pass the keyboard to P2").partition(CLEAR)[2]
        shown = type_in("\n", "P2>")
        assert waiting and not any(card in waiting for card in first + second)
        assert second[0] in shown and [card for card in first if card in shown] == first[:1]
        type_in(f"{second[0]}\r", "takes the trick")
        type_in(f"{second[1]}\r", "Pass the keyboard")
        assert "hand" not in type_in("undo\n", "Pass the keyboard") + type_in("quit\n", "--resume")
