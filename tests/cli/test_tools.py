"""`ruleset graph`, `schema` and `new`."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
import yaml
from helpers import BASE, BUNDLED, ROOT, write

from ruleset.spec.load.files import bundled

NASTY = '<script>&amp; "a" \\N `b` #1;'


def texts(svg):
    return [node.text for node in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_a_graph_has_what_the_designer_wrote(cli, overlay):
    spec = overlay("""
        phases:
          play:
            turn: |
              if n > 0: may wait
              choose wait by after(me)
            until: round > 2
            next: play if n < 0 else end
          never: {}
    """)
    out = cli("graph", spec)[1]
    names = dict(re.findall(r'(n\d+)[(\[{]+"(.*)"', out))
    arrows = {
        (names[a], text, names[b])
        for a, text, b in re.findall(r'(n\d+) (?:-- "(.*)" )?--> (n\d+)', out)
    }
    assert arrows == {
        ("setup", "", "next turn"),
        ("next turn", "n #62; 0", "may wait"),
        ("next turn", "otherwise", "choose wait by after(me)"),
        ("may wait", "", "choose wait by after(me)"),
        ("choose wait by after(me)", "", "turn ends"),
        ("turn ends", "round #62; 2", "exit"),
        ("turn ends", "otherwise", "next turn"),
        ("exit", "n #60; 0", "next turn"),
        ("exit", "otherwise", "end"),
    }
    assert "never reached" in names.values()


def test_a_graph_leaves_out_the_settling_between_lines(cli, overlay):
    spec = overlay("""
        abilities: |
          on turn ends: may wait by after(me)
        phases:
          play:
            turn: |
              n += 1
              repeat n: choose wait
            until: round > 2
    """)
    out = cli("graph", spec)[1]
    assert "may wait by after(me)" in out and "ability is due" not in out
    ways = re.findall(r'(n\d+) (?:-- "(.*)" )?--> n', out)
    assert len(ways) == len(set(ways)) and "settle" not in out


def test_the_three_files(cli):
    assert [cli("graph", "pompeii", "-o", f"g.{kind}") for kind in ("svg", "dot", "mmd")] == [
        (0, "", "")
    ] * 3
    assert Path("g.mmd").read_text("utf-8") == cli("graph", "pompeii")[1]
    assert Path("g.dot").read_text("utf-8").startswith("digraph")
    assert {"Fall of Pompeii", "escape", "choose step if able"} <= set(texts("g.svg"))
    assert [cli("graph", "pompeii", "-o", name)[0] for name in ("g.png", "no/g.svg")] == [2, 2]


def test_a_specs_words_stay_text_in_a_graph(cli, overlay):
    until = json.dumps(f"n > 0 or # {NASTY}\n n < 0")
    spec = overlay(f"name: {json.dumps(NASTY)}\nphases: {{play: {{until: {until}}}, پایان: {{}}}}")
    cli("graph", spec, "-o", "g.svg")
    assert {NASTY, "پایان"} <= set(texts("g.svg"))
    (label,) = re.findall(r'-- "(n .*)" -->', cli("graph", spec)[1])
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == f"n > 0 or # {NASTY} n < 0"
    assert not set('<>"`&\\') & set(label)


@pytest.fixture
def schema(cli):
    return json.loads(cli("schema")[1])


def test_the_schema_describes_every_key(schema):
    jsonschema.Draft202012Validator.check_schema(schema)
    keys = [
        key for part in (schema, *schema["$defs"].values()) for key in part["properties"].values()
    ]
    assert len(keys) > 80 and all(len(key["description"]) > 10 for key in keys)


def test_the_schema_takes_every_spec_in_the_project(schema):
    pages = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    examples = re.findall(r"```yaml\n# (?!\.|typo)\S+\n(.*?)```", pages, re.DOTALL)
    examples = [text for text in examples if re.search("(?m)^(ruleset|extends):", text)]
    validator = jsonschema.Draft202012Validator(schema)
    for text in (BASE, *examples, *(path.read_text("utf-8") for path in bundled().values())):
        validator.validate(yaml.safe_load(text))
    assert len(examples) > 5


@pytest.mark.parametrize(
    "text",
    [
        "name: No version",
        "extends: a\nphase: {}",
        "extends: a\nactions: {go: {wen: true}}",
        "extends: a\ncomponents: {zones: {deck: {visible: hidden}}}",
        "extends: a\ntests: {group: {tests: {one: {expct: true}}}}",
    ],
)
def test_the_schema_refuses_a_wrong_key(schema, text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.Draft202012Validator(schema).validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    ("name", "file", "title"),
    [
        ("my-game", "my-game.yaml", "My Game"),
        ("Go: #1.yml", "Go: #1.yml", "Go: #1"),
        ("بازی", "بازی.yaml", "بازی"),
        ("null", "null.yaml", "Null"),
    ],
)
def test_a_new_game_runs_and_validates(cli, name, file, title):
    assert cli("new", name)[0] == 0
    assert cli("run", file)[1].startswith(title + "\n")
    assert cli("validate", "--strict", "--playouts", 10, file)[1].endswith(": no errors\n")
    assert cli("test", file)[1] == "1 test passed\n"


@pytest.mark.parametrize("name", ["mine", "", "no/where", "a\nb"])
def test_new_replaces_nothing(cli, name):
    write(Path("mine.yaml"), "my work")
    assert (cli("new", name)[0], Path("mine.yaml").read_text()) == (2, "my work")


@pytest.mark.parametrize("name", BUNDLED)
def test_no_two_ways_out_of_a_box_have_the_same_words(cli, name):
    ways = re.findall(r'(n\d+) (?:-- "(.*)" )?--> n', cli("graph", name)[1])
    assert ways and len(ways) == len(set(ways))
