"""The tweaks that the docs show, applied as they are printed there, and the games' own tests."""

import json
import re

import pytest
from helpers import BUNDLED, ROOT, apply_diff, write
from sweeps import sample, size

FOREST, COAST = "autumn_forest_sunset", "summer_coast_sunrise"
ARRANGE = {
    "pompeii": "",
    "sunset": f"""
      for p in players: move all p.painter to box
      move all display to gallery_deck
      move {COAST} to P1.hand
      move spring_river_noon to P2.hand
      next_player = P1""",
}
TWEAKS = {
    "a gate scores two": (
        "README.md 0 pompeii",
        ["move top(P1.supply) to e2"],
        "phase: escape, play: step e2 e1, expect: P1.score == 2",
    ),
    "a bumped piece is lost": (
        "docs/games/pompeii.md 0 pompeii",
        ["move city5 to P1.hand", "move top(P2.supply) to e5"],
        "play: place city5 e5, expect: [count(lost) == 1, count(P2.supply) == 11]",
    ),
    "diagonal steps": (
        "docs/games/pompeii.md 1 pompeii",
        ["for c in [a8, b9]: c.lava = true", "for c in [c2, a9]: move top(P1.supply) to c"],
        "phase: escape, legal: [step c2 d1, step c2 d2, step a9 b8]",
    ),
    "a painter is used twice": (
        "docs/games/sunset.md 0 sunset",
        ["move collector to P1.painter"],
        f"play: [draw_extra, pass {COAST}, pass spring_river_noon], legal: [draw_extra, skip]",
    ),
    "a sale needs two features": (
        "docs/games/sunset.md 1 sunset",
        [
            f"move {FOREST} to P1.studio",
            "move wants_forest_noon to display",
            "move wants_forest_sunset to display",
        ],
        f"play: pass {COAST}, legal: [sell {FOREST} wants_forest_sunset, skip]",
    ),
    "a sixth painter": (
        "docs/games/sunset.md 2 sunset",
        ["move dreamer to P1.painter"],
        f"play: pass {COAST}, expect: P1.score == 1",
    ),
}


@pytest.mark.parametrize(("where", "given", "keys"), TWEAKS.values(), ids=TWEAKS)
def test_a_tweak_from_the_docs(cli, tmp_path, where, given, keys):
    page, index, name = where.split()
    diff = re.findall(r"```diff\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[int(index)]
    assert max(len(re.findall(f"^[{sign}]", diff, re.MULTILINE)) for sign in "+-") <= 3
    text = (ROOT / f"specs/{name}.yaml").read_text("utf-8")
    code = json.dumps("\n".join([*map(str.strip, ARRANGE[name].splitlines()), *given]))
    test = f"\n  tweaked: {{given: {code}, {keys}}}\n"
    assert cli("test", write(tmp_path / "plain.yaml", text + test), "--only", "tweaked")[0] == 1
    tweaked = write(tmp_path / "tweaked.yaml", apply_diff(text, diff) + test)
    assert cli("test", tweaked, "--only", "tweaked")[:2] == (0, "1 test passed\n")
    assert (
        cli("validate", tweaked, "--strict", "--playouts", 0, *size(["--players", 2], []))[0] == 0
    )


@pytest.mark.parametrize(
    ("name", "rule", "broken"),
    [
        ("pompeii", "erupt else place | relocate else", "erupt | place | relocate else"),
        ("pompeii", "      - not empty(me.supply)", "      - true"),
        ("pompeii", "- target.walk < source.walk", "- target.walk <= source.walk + 1"),
        ("pompeii", "if not cell.gate and any", "if any"),
        ("pompeii", "earlier seat: -me.seat", "earlier seat: me.seat"),
        ("sunset", "cycles < deck_cycles", "cycles <= deck_cycles"),
        ("sunset", "if offer == sell: may", "may"),
        ("sunset", "max(1, shared(landscape, gallery))", "shared(landscape, gallery)"),
        ("sunset", "      - not wanted(landscape, gallery)", "      - true"),
    ],
)
def test_a_games_own_tests_catch_a_broken_rule(cli, tmp_path, name, rule, broken):
    text = (ROOT / f"specs/{name}.yaml").read_text("utf-8")
    assert text.count(rule) == 1
    status, out, _ = cli(
        "test", write(tmp_path / "game.yaml", text.replace(rule, broken)), "--no-goals"
    )
    assert (status, "error[test]" in out) == (1, True)


@pytest.mark.parametrize("name", sample(BUNDLED, 6, keep=["hearts"]))
def test_a_bundled_games_tests_pass_and_reach_every_rule(cli, name):
    status, out, _ = cli("test", name, "--no-goals")
    # These need whole deals or long games, so they are left to the comparison with OpenSpiel.
    count = {"hearts": 2, "pig": 1, "go": 1, "havannah": 1, "gin-rummy": 10}.get(name)
    missed = f", {count} rules? not reached" if count else ""
    assert (status, bool(re.search(rf"\d tests? passed{missed}\n$", out))) == (0, True), out
