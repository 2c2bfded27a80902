"""A position and a move, written as a spec's test."""

import codecs
import random
import shutil

import pytest
from helpers import BUNDLED, ROOT, game, write
from playwright.sync_api import expect
from serving import IDLE, seated, serving
from sweeps import sample

from ruleset.play.capturing import Capture, add_test
from ruleset.spec.load.files import bundled, read
from ruleset.testing.runner import run_tests

ARRANGED = ["pompeii", "sunset", "duel"]


@pytest.mark.parametrize("name", sample(BUNDLED, 1, "capture", keep=ARRANGED))
def test_a_captured_test_passes(name, tmp_path):
    state, rng = game(name, None).start(1), random.Random(1)
    while not state.over and len(state.history) < 20:
        state.play(rng.choice(state.moves()))
    *moves, move = map(str, state.history)
    capture = Capture(state.game, 1, moves, move)
    assert name not in ARRANGED or (capture.opening.given and len(capture.opening.moves) < 3)
    spec = write(tmp_path / "own.yaml", f"extends: {name}")
    assert add_test(spec, read(spec), capture.yaml()) == 4
    results = run_tests(read(spec), {}, "python")
    assert (results.passed, results.failed) == (1, 0), results.diagnostics


def test_it_fails_when_the_rule_changes(cli, tmp_path):
    spec = shutil.copy(ROOT / "specs/starter.yaml", tmp_path / "game.yaml")
    out = cli("debug", "game.yaml", typed="next 4\ntest as a: b\ntest as a: b\n")[1]
    assert out.count("Added to game.yaml") == 2 and '"a: b (2)":' in out
    assert cli("test", spec, "--only", "a: b")[0] == 0
    spec.write_text(spec.read_text().replace("score += ", "score += 1 + "))
    assert cli("test", spec, "--only", "a: b")[0] == 1


def test_an_illegal_move_becomes_a_test_that_it_is_refused(cli):
    before = bundled()["tic-tac-toe"].read_bytes()
    out = cli("debug", "tic-tac-toe", typed="play mark a1\ntest mark a1\n")[1]
    assert "  illegal: mark a1\nNo file was changed." in out
    assert bundled()["tic-tac-toe"].read_bytes() == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("extends: pig", "extends: pig\n\ntests:\n  new:\n    expect: true\n"),
        (
            "tests:\r\n    old: {expect: true}\r\n\r\n# The base\r\nextends: pig\r\n",
            "tests:\r\n    old: {expect: true}\r\n    new:\r\n      expect: true\r\n"
            "\r\n# The base\r\nextends: pig\r\n",
        ),
        ("extends: pig\ntests: {old: {expect: true}}\n", None),
    ],
)
def test_the_rest_of_the_file_is_kept_as_it_was_saved(tmp_path, before, after):
    (spec := tmp_path / "own.yaml").write_bytes(codecs.BOM_UTF8 + before.encode())
    assert bool(add_test(spec, read(spec), "new:\n  expect: true\n")) == bool(after)
    assert spec.read_bytes() == codecs.BOM_UTF8 + (after or before).encode()


def test_a_file_whose_rules_have_changed_since_is_left_alone(tmp_path):
    document = read(spec := write(tmp_path / "own.yaml", "extends: pig\n"))
    write(spec, "extends: pig\nplayers: 2\n")
    assert add_test(spec, document, "new:\n  expect: true\n") is None


def test_a_sandbox_table_makes_a_test(chromium, cli, tmp_path):
    spec = write(tmp_path / "own.yaml", "extends: tic-tac-toe\n")
    with (
        serving(tmp_path, "own.yaml", "--bots=human", "--sandbox") as server,
        seated(chromium, server.url(server.seats[0])) as page,
    ):
        expect(page.locator("#test")).to_have_count(0)
        page.locator(".pickable").first.click()
        page.wait_for_selector(IDLE)
        page.locator("#test").click()
        expect(page.locator("#typing")).to_contain_text("This test is now at line 4")
        assert page.locator("#typing pre").inner_text().split()[0] in spec.read_text()
    assert "1 test passed" in cli("test", spec)[1]
