"""Card lists in .xlsx and .ods files."""

import datetime
import pickle
import random
import zipfile

import pytest
from card_lists import names, printed, save, save_xlsx, spec_with
from helpers import commit_all

import ruleset
from benchmarks.inputs import workbooks_past_limits
from ruleset.saves import format, replay
from ruleset.spec.load import files, revisions
from ruleset.validate.check import Options, validate

ATTRS = "attrs: {cost: int, rare: bool, kinds: set of kind, rules: text, play: effect}"
ROWS = [
    [],
    [None, "Name", "Cost", "Rare", "Kinds", "Rules", "Play", "Copies"],
    [
        None,
        'Orla, "the Bold"',
        2,
        True,
        "War Machine Ally",
        "One.\nTwo.",
        "let n = 1\nme.score += n",
        2,
    ],
    [],
    [None, 1984, 0.1 * 30, False, None, None, None, None],
]
formats = pytest.mark.parametrize("ending", ["xlsx", "ods"])


def load(folder, keys):
    return ruleset.load(spec_with(folder, keys), engine="python")


def errors(folder, keys):
    return validate(spec_with(folder, keys), Options(playouts=0)).diagnostics


@formats
def test_a_workbook_gives_the_same_cards_as_its_cells_show(tmp_path, ending):
    save(tmp_path / f"cards.{ending}", ROWS)
    game = load(tmp_path, f"{ATTRS}, list: cards.{ending}")
    assert names(game) == ['Orla, "the Bold"'] * 2 + ["1984"]
    assert printed(game)["Orla_the_Bold"].texts == {"rules": "One.\nTwo."}
    state = game.start(1)
    assert state.eval("[c.cost for c in deck]") == [2, 2, 3]
    assert state.eval("[c.rare and c.play for c in deck]") == [True, True, False]
    assert state.eval("top(deck).kinds") == ["ally", "war_machine"]


@formats
def test_an_error_names_the_tab_and_the_cell(tmp_path, ending):
    rows = [
        ["Name", "Play"],
        ["a", "me.score += 1\nme.score += 2"],
        ["b", "me.score = 1\nme.score = oops"],
    ]
    save(tmp_path / f"cards.{ending}", rows)
    (found,) = errors(tmp_path, f"attrs: {{play: effect}}, list: cards.{ending}")
    assert (found.file, found.line) == (str(tmp_path / f"cards.{ending}"), 3)
    assert (found.message.startswith("Cards!B3: "), found.culprit) == (True, "oops")


@formats
def test_tabs(tmp_path, ending):
    tabs = {"Core": [["Name"], ["a"]], "Empty": [], "More": [["Name"], ["b"]]}
    save(tmp_path / f"cards.{ending}", tabs)
    assert names(load(tmp_path, f"list: cards.{ending}, sheet: [more, Core]")) == ["b", "a"]
    (found,) = errors(tmp_path, f"list: cards.{ending}")
    assert "has the tabs Core, More; say which" in found.message
    (found,) = errors(tmp_path, f"list: cards.{ending}, sheet: Cor")
    assert "did you mean `Core`?" in found.message


@pytest.mark.parametrize(
    ("ending", "cell", "words"),
    [
        ("xlsx", "=1+1", "formula was saved with no value"),
        ("ods", {"formula": "of:=1+1"}, "formula was saved with no value"),
        ("xlsx", "#DIV/0!", "`#DIV/0!` is the error of a spreadsheet's formula"),
        ("xlsx", datetime.date(2024, 1, 2), "`2024-01-02` is neither a whole number"),
    ],
)
def test_a_cell_with_no_usable_value(tmp_path, ending, cell, words):
    save(tmp_path / f"cards.{ending}", [["Name", "Cost"], ["a", 1], ["b", cell]])
    (found,) = errors(tmp_path, f"attrs: {{cost: int}}, list: cards.{ending}")
    assert (str(found.cell), words in found.message) == ("Cards!B3", True)


def test_a_formula_gives_its_saved_value(tmp_path):
    cell = {"formula": "of:=1+1", "valuetype": "float", "value": 2}
    empty = {"formula": 'of:=""', "shown": ""}
    save(tmp_path / "cards.ods", [["Name", "Cost"], ["a", cell], ["b", empty]])
    state = load(tmp_path, "attrs: {cost: int}, list: cards.ods").start(1)
    assert state.eval("[c.cost for c in deck]") == [2, None]


def test_a_cell_that_is_merged_downwards_counts_for_each_row(tmp_path):
    rows = [["Name", "Cost"], ["a", 5], ["b"], ["c"]]
    save_xlsx(tmp_path / "cards.xlsx", {"Cards": rows}, merged=["B2:B3"])
    state = load(tmp_path, "attrs: {cost: int}, list: cards.xlsx").start(1)
    assert state.eval("[c.cost for c in deck]") == [5, 5, None]


def test_a_workbook_goes_wherever_a_spec_does(tmp_path):
    path = save(tmp_path / "cards.xlsx", {"Cards": ROWS, "Notes": [["private"]]})
    game = load(tmp_path, f"{ATTRS}, list: cards.xlsx, sheet: Cards")
    commit_all(tmp_path)
    format.write(format.record(game, 1, ["take card_1984"]), tmp_path / "save.json")
    saved, _ = format.read(tmp_path / "save.json")
    assert (replay.edited_since(saved), "private" in saved.model_dump_json()) == (None, False)
    save(path, ROWS[:3])
    assert replay.edited_since(saved)
    documents = (
        saved.document(),
        pickle.loads(pickle.dumps(game.compiled.document)),
        revisions.read_at(tmp_path / "game.yaml", "HEAD"),
    )
    for document in documents:
        assert printed(ruleset.Game(document, 2, {}, "python")) == printed(game)


@pytest.mark.parametrize("name", workbooks_past_limits())
def test_a_workbook_past_the_limits_is_refused(tmp_path, name):
    file, make = workbooks_past_limits()[name]
    (tmp_path / file).write_bytes(make())
    (found,) = errors(tmp_path, f"list: {file}")
    assert found.code == "limit"


@formats
def test_a_damaged_workbook_gives_cards_or_a_diagnostic(tmp_path, ending):
    path, rng, refused = save(tmp_path / f"cards.{ending}", ROWS), random.Random(1), 0
    spec = spec_with(tmp_path, f"{ATTRS}, list: {path.name}")
    with zipfile.ZipFile(path) as whole:
        parts = {name: whole.read(name) for name in whole.namelist()}
    for _ in range(60):
        broken = rng.choice(list(parts))
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in parts.items():
                at = rng.randrange(len(data))
                archive.writestr(
                    name, data[:at] + b"9" + data[at + 1 :] if name == broken else data
                )
        refused += bool(files.read(spec).collector.errors)
    assert refused > 3
    path.write_bytes(b"Name\na")
    assert "damaged, or is not one" in files.read(spec).collector.errors[0].message
