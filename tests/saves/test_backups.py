"""No command writes over a file that it could not write again."""

import json
import stat
from pathlib import Path

import pytest
from helpers import write
from serving import serving

RUN = "run", "pig", "--bots=random", "--save=game.json"


def mode(name):
    return stat.S_IMODE(Path(name).stat().st_mode)


def test_run_keeps_a_game_that_people_are_playing(cli):
    cli("play", "pig", "--bots=human", "--save=game.json", typed="stop\nstop\n")
    before = Path("game.json").read_bytes()
    status, _, err = cli(*RUN)
    assert (status, "kept in game.kept-1.json" in err) == (0, True)
    assert Path("game.kept-1.json").read_bytes() == before


@pytest.mark.parametrize("text", ['{"my": "notes"}', '{"format": "ruleset-game", "vers', "\0"])
def test_run_keeps_any_other_file(cli, text):
    write(Path("game.json"), text).chmod(0o600)
    assert cli(*RUN)[0] == 0
    assert (Path("game.kept-1.json").read_text(), mode("game.kept-1.json")) == (text, 0o600)


def test_run_replaces_its_own_game_with_no_copy(cli):
    assert [cli(*RUN, "--seed", seed)[2] for seed in (1, 2)] == ["", ""]
    assert [path.name for path in Path().glob("*.json")] == ["game.json"]
    assert json.loads(Path("game.json").read_text())["seed"] == 2


def test_a_server_that_run_displaces_resumes_whole_from_the_copy(cli, tmp_path):
    with serving(tmp_path, "pig", "--bots=human", "--save=game.json") as first:
        first.move("stop")
        first.ask(f"{first.host}/tables", {"seats": ["human", "human"]})
    cli(*RUN)
    with serving(tmp_path, "game.kept-1.json", "--resume") as again:
        assert (again.seats[:2], len(again.seats), again.view()["steps"]) == (first.seats, 4, 1)


@pytest.mark.parametrize("wanted", [0o600, 0o664])
@pytest.mark.parametrize(
    "command",
    [
        "run pig --bots random --save out.json",
        "play pig --save out.json",
        "simulate pig --bots random --games 2 --csv out.csv",
        "graph pig -o out.dot",
    ],
)
def test_a_rewritten_file_keeps_its_permissions(cli, command, wanted):
    cli("run", "pig", "--bots=random", "--seed=1", "--save=old.json")
    path = Path("old.json").rename(command.split()[-1])
    old = path.read_text()
    path.chmod(wanted)
    assert cli(*command.split())[0] == 0
    assert (path.read_text() != old, mode(path)) == (True, wanted)
