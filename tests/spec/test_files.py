"""Reading specs: encodings, params, `extends`, and the limits on each."""

import os

import pytest
from helpers import ROOT, game, play_out, write

import ruleset

POMPEII = (ROOT / "specs/pompeii.yaml").read_text("utf-8")


SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "trailing": lambda text: text.replace("\n", "  \n").encode(),
    "unended": lambda text: text.rstrip().encode(),
    "tabs": lambda text: text.replace("players: ", "players:\t").replace("\n\n", "\n\t\n").encode(),
    "digits": lambda text: text.replace("default: 2", "default: ۰۲").encode(),
    "boolean": lambda text: text.replace("lava: false", "lava: No").encode(),
    "markers": lambda text: f"%YAML 1.1\n---\n{text}...\n---\n".encode(),
}


@pytest.mark.parametrize("name", ["pompeii", "sunset"])
@pytest.mark.parametrize("way", SAVED_AS)
def test_a_spec_as_people_save_it(tmp_path, name, way):
    text = (ROOT / f"specs/{name}.yaml").read_text("utf-8")
    (tmp_path / "saved.yaml").write_bytes(SAVED_AS[way](text))
    ours, clean = ruleset.load(tmp_path / "saved.yaml").start(1), game(name).start(1)
    play_out(ours)
    play_out(clean)
    assert ours.log() == clean.log()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "1:1.*empty"),
        (b"# only a comment\n", "1:1.*empty"),
        (b"just words", "1:1.*`key: value`"),
        ("ruleset: 1\nname: سقوط".encode("cp1256"), "2:7.*not UTF-8"),
        ("ruleset: 1".encode("utf-16-le"), "UTF-16 without a BOM"),
        ("ruleset: 1".encode("utf-32"), "UTF-32"),
        (b"ruleset: 1\n\x1a", "2:1.*U\\+001A"),
        (b"PK\x03\x04\x14", "a workbook"),
        (b"#" * 1_000_001, "1,000,000 bytes"),
        (
            b"a0: &a0 [x]\n"
            + b"".join(b"a%d: &a%d [%s]\n" % (n + 1, n + 1, b"*a%d, " % n * 9) for n in range(12)),
            "100,000 values",
        ),
    ],
    ids=[
        "empty",
        "comment",
        "words",
        "cp1256",
        "no-bom",
        "utf-32",
        "ctrl-z",
        "xlsx",
        "huge",
        "alias-bomb",
    ],
)
def test_a_file_that_is_no_spec(tmp_path, data, message):
    (tmp_path / "bad.yaml").write_bytes(data)
    with pytest.raises(ruleset.SpecError, match=message):
        ruleset.load(tmp_path / "bad.yaml")


def test_yaml_guesses_no_types(make):
    loaded = make("name: 1.10\nparams: {on: 010, no: yes}\ncomponents: {enums: {answer: [off, y]}}")
    assert (loaded.name, loaded.params["on"], loaded.params["no"]) == ("1.10", 10, True)
    assert loaded.start(1).eval("answer") == ["off", "y"]


def test_anchors_and_merges(make):
    loaded = make(
        "components: {zones: {a: &z {of: card, per: player}, b: {<<: *z, visible: owner}}}"
    )
    assert {"P2.a", "P2.b"} <= set(loaded.start(1).snapshot()["zones"])


def test_params(make):
    text = "params: {extra: {default: 1, by_players: {3..4: 7}}}"
    assert make(text).params == {"size": 3, "mode": "calm", "extra": 1}
    assert make(text, 4, size="۵", mode="wild").params == {"size": 5, "mode": "wild", "extra": 7}


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"size": 10}, r"base.yaml:5:3: .*from 1 to 9"),
        ({"size": True}, "whole number"),
        ({"size": 2.5}, "whole number"),
        ({"mode": "loud"}, "one of calm, wild"),
        ({"sise": 1}, "did you mean `size`"),
    ],
)
def test_a_wrong_param(make, params, message):
    with pytest.raises(ruleset.SpecError, match=message):
        make(**params)


def test_extends_merges_replaces_and_removes(make):
    loaded = make("""
        params: {size: {default: 2}, mode: null}
        components: {items: {card: {list: [ace]}}}
    """)
    assert (loaded.params, loaded.start(1).eval("deck")) == ({"size": 2}, ["ace"])
    with pytest.raises(ruleset.SpecError, match="from 1 to 9"):
        make("params: {size: {default: 2}}", size=10)


def test_extends_refuses_cycles_and_long_chains(tmp_path):
    for n in range(10):
        write(tmp_path / f"{n}.yaml", f"extends: {n + 1}.yaml" if n < 9 else "extends: 7.yaml")
    with pytest.raises(ruleset.SpecError, match="9.yaml:1:10.*leads back"):
        ruleset.load(tmp_path / "7.yaml")
    with pytest.raises(ruleset.SpecError, match="more than 8 files"):
        ruleset.load(tmp_path / "0.yaml")


@pytest.mark.parametrize("target", ["../outside.yaml", "link.yaml", "pipe.yaml"])
def test_extends_reads_only_regular_files_in_the_project(tmp_path, target):
    project = tmp_path / "project"
    (project / ".git").mkdir(parents=True)
    (project / "link.yaml").symlink_to(write(tmp_path / "outside.yaml", POMPEII))
    os.mkfifo(project / "pipe.yaml")
    with pytest.raises(ruleset.SpecError, match=r"top.yaml:1:10: error\[extends\]"):
        ruleset.load(write(project / "top.yaml", f"extends: {target}"))


def test_rules_that_are_too_large_name_the_define_and_the_remedy(make):
    text = f"define:\n  long(k): {'; '.join(['n += k'] * 50)}\nsetup: |\n"
    with pytest.raises(ruleset.SpecError) as caught:
        make(text + "".join(f"  long({n})\n" for n in range(400)))
    (found,) = caught.value.diagnostics
    assert (found.code, found.line, found.culprit) == ("limit", 2, "long")
    assert "the define `long` (9" in found.message and "read from an attr" in found.message


def test_rules_that_are_too_large_name_the_cards(make):
    lines = "n += it.owner.coins; " * 150
    cards = "".join(f"        - {{id: s{n}, act: '{lines}n = {n}'}}\n" for n in range(80))
    text = f"components:\n  items:\n    pawn:\n      attrs: {{act: effect}}\n      list:\n{cards}"
    with pytest.raises(ruleset.SpecError) as caught:
        make(text + "setup: run top(P1.supply).act")
    (found,) = caught.value.diagnostics
    assert "the `act` of `s0`" in found.message and "cards in all (100%)" in found.message
    assert "what the cards have in common into a define" in found.message


def test_actions_that_double_are_not_written_out_each_time(make):
    actions = "".join(f'  a{n + 1}: {{do: "choose a{n}\\nchoose a{n}"}}\n' for n in range(15))
    state = make(f"actions:\n  a0: {{}}\n{actions}phases: {{play: {{turn: choose a15}}}}").start(1)
    for number in (*range(15, -1, -1), 0, 1, 0, 0, 2):
        state.play(f"a{number}")
    assert len(state.game.program.graph) < 2000


def test_a_long_chain_of_actions_can_be_played(make):
    actions = "".join(f"  a{n + 1}: {{do: choose a{n}}}\n" for n in range(180))
    checked = "".join(f"  ask{n}: choose a{n} by P1\n" for n in range(0, 200, 20))
    uses = "".join(f"  if false: ask{n}\n" for n in range(0, 200, 20))
    text = f"actions:\n  a0: {{}}\n{actions}define:\n{checked}setup: |\n{uses}  ask180"
    state = make(text).start(1)
    for number in range(180, -1, -1):
        state.play(f"a{number}")
    assert list(map(str, state.moves())) == ["wait"]


@pytest.mark.parametrize("form", ["{}", "{{default: {}}}"])
def test_a_variant_gives_a_param_a_new_value(tmp_path, form):
    def load(name, value):
        text = f"extends: pompeii\nparams: {{{name}: {form.format(value)}}}"
        return ruleset.load(write(tmp_path / "variant.yaml", text))

    assert load("eruptions", 1).params["eruptions"] == 1
    with pytest.raises(ruleset.SpecError, match="from 1 to 20"):
        load("pieces", 99)


def test_a_variant_replaces_a_define_whatever_its_params_are_called(tmp_path):
    spec = write(tmp_path / "variant.yaml", "extends: sunset\ndefine:\n  wanted(a, b): true")
    assert ruleset.load(spec).start(1).eval("wanted(autumn_lake_noon, wants_spring)") is True
