"""What was recorded from the first release must stay true. Never record over these files."""

import json
import shutil
import subprocess
import sys

import pytest
from release import HERE, key_paths, prepare, transcript
from serving import serving

RELEASE = HERE / "28442ec"
GAMES = sorted(path.stem for path in (RELEASE / "games").glob("*.json"))


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def test_every_released_game_was_recorded():
    assert len(GAMES) == 23


@pytest.mark.parametrize("name", GAMES)
def test_a_bundled_game_plays_as_it_did(name):
    saved = read_json(RELEASE / f"games/{name}.json")
    assert transcript(name, saved) == (RELEASE / f"games/{name}.txt").read_text("utf-8")


@pytest.mark.parametrize("name", GAMES)
def test_a_saved_game_replays_by_the_spec_saved_with_it(cli, name):
    path = RELEASE / f"games/{name}.json"
    status, out, _ = cli("replay", path, "--json", "--engine", "python")
    replayed = json.loads(out)
    assert (status, replayed["differs_at"]) == (0, None)
    assert replayed["moves"] == read_json(path)["moves"] and replayed["ended_by"]


def test_saved_tables_resume_with_their_links(tmp_path):
    shutil.copytree(RELEASE / "table", tmp_path, dirs_exist_ok=True)
    links = read_json(tmp_path / "evening.json.links")
    with serving(tmp_path, "evening.json", "--resume") as server:
        assert server.host == f"/host/{links['host']}"
        assert server.seats == [f"/seat/{t}" for table in links["tables"] for t in table.values()]
        assert [server.view(seat)["steps"] for seat in (0, 2)] == [2, 2]
        server.move("mark c3")


def test_every_command_keeps_the_keys_of_its_json(cli, tmp_path):
    prepare(tmp_path)
    for line, keys in read_json(RELEASE / "json-keys.json").items():
        assert set(keys) - key_paths(json.loads(cli(*line.split())[1])) == set(), line


def test_a_program_that_uses_the_whole_api_prints_the_same():
    done = subprocess.run([sys.executable, HERE / "api_program.py"], capture_output=True, text=True)
    assert done.stdout == (RELEASE / "api-program.txt").read_text("utf-8"), done.stderr
