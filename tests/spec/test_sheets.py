"""Item lists in CSV files, as spreadsheets save them."""

import os

import pytest
from helpers import write

import ruleset
from ruleset.validate.check import Options, validate

KIND = """
components:
  items:
    card:
      attrs: {suit: suit, rank: int, face_up: bool}
      list: cards.csv
"""
CLEAN = "id,suit,rank,face_up,copies\nace,hearts,11,true,2\nlow_joker,,-1,false,\nشاه,clubs,4,,1\n"
CARDS = [
    ["ace", "ace", "low_joker", "شاه"],
    ["hearts", "hearts", None, "clubs"],
    [11, 11, -1, 4],
    [True, True, False, False],
]
SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bom": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "header case": CLEAN.replace("id,suit,rank,face_up,copies", "ID,Suit,RANK,Face Up,Copies"),
    "name for id": CLEAN.replace("id,", "Name,"),
    "title": 'Cards, version 2,,,\n"by us; draft",,,,\n,,,,\n' + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n,,,,\n\n"),
    "empty columns": "," + CLEAN.replace("\n", ",,\n,"),
    "quoted": "\n".join('"' + row.replace(",", '","') + '"' for row in CLEAN.split()),
    "padded": CLEAN.replace(",", " , ").replace("\nace", "\n\xa0ace"),
    "spaces in ids": CLEAN.replace("low_joker", "low joker"),
    "capitals": CLEAN.replace("hearts", "Hearts").replace("true", "TRUE"),
    "ticks": CLEAN.replace("true", "x").replace("false", "N"),
    "numbers": CLEAN.replace("11", "11.00").replace(",4", ",+۴").replace(",2", ",'2"),
    "accounting": CLEAN.replace("-1", "(1.00)"),
    "minus sign": CLEAN.replace("-1", "−1"),
    "remarks": CLEAN.replace("copies", "copies,# notes").replace(",2\n", ',2,"a, ""b""\nc"\n# b\n'),
    "qty": CLEAN.replace("copies", "Qty"),
    "dashes": CLEAN.replace(",,", ",-,").replace("false,", "false,n/a"),
    "header again": CLEAN.replace("\nlow", "\nid,suit,rank,face_up,copies\nlow"),
}


@pytest.fixture
def load(make, tmp_path):
    def load(data, kind=KIND):
        (tmp_path / "cards.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
        return make(kind)

    return load


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_list_as_people_save_it(load, way):
    state = load(SAVED_AS[way]).start(1)
    columns = ("id", "suit", "rank", "face_up")
    assert [state.eval(f"[c.{column} for c in deck]") for column in columns] == CARDS


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("hearts", "»harts", "unknown-name", "did you mean `hearts`?"),
        ("hearts", '"»green"', "unknown-name", "clubs, hearts, spades"),
        ("true", "»maybe", "unknown-name", "true, false"),
        ("11", "»clubs", "type", "a number"),
        ("11", "»2024-01-02", "csv", "column's format"),
        ("11", '"»1,000"', "csv", "whole number"),
        ("11", "»?", "csv", "leave the cell empty"),
        ("11", "»NaN", "unknown-name", "write a whole number"),
        ("11", "»1.1E+01", "csv", "plain digits"),
        ("true,2", "true,»3-1", "csv", "plain digits"),
        ("11", "»1.5", "csv", "whole number"),
        ("11", "»=A1+1", "csv", "formula"),
        ("11", "»#REF!", "csv", "formula"),
        ("true,2", "true,»10000000", "limit", "8,192 items"),
        ("true,2", "true,2,»x", "csv", "no heading"),
        ("ace,hearts,11,true,2", "ace,hearts,»11", "csv", "3 of the header's 5"),
        ("ace,hearts", ",»hearts", "csv", "no `id`"),
        ("ace", '»"ace', "csv", "not closed"),
        ("low_joker", "»ace", "duplicate", "same attrs"),
        ("شاه,clubs,4,,1", "»Total,,14,,3", "csv", "totals"),
        ("rank", "»Rnak", "csv", "did you mean `rank`?"),
        ("id,suit,rank", "»id,suit,# rank", "csv", "no column"),
        ("copies", "»Copeis", "csv", "did you mean `copies`?"),
        ("copies", "»Suit", "duplicate", "two columns"),
        ("id,suit,rank,face_up,copies\n", "»", "csv", "no row heads"),
        ("ace", "a»\x1ace", "encoding", "U+001A"),
    ],
)
def test_a_mistake_points_at_its_cell(load, old, new, code, words):
    text = (
        CLEAN.replace(f"\n{old}", f"\n{new}", 1)
        if f"\n{old}" in CLEAN
        else CLEAN.replace(old, new, 1)
    )
    before = text[: text.index("»")].split("\n")
    with pytest.raises(ruleset.SpecError) as caught:
        load(text.replace("»", ""), KIND + "setup: move low_joker to pile" * (code != "duplicate"))
    (found,) = caught.value.diagnostics
    place = os.path.basename(found.file), found.line, found.column, found.code
    assert place == ("cards.csv", len(before), len(before[-1]) + 1, code)
    assert words in found.message


def test_every_wrong_column_is_reported(load):
    with pytest.raises(ruleset.SpecError) as caught:
        load(CLEAN.replace("hearts", "harts").replace("11", "1/2").replace("clubs", "club"))
    suits, ranks = caught.value.diagnostics
    assert (suits.culprit, "B4 (`club`)" in suits.message, ranks.culprit) == ("harts", True, "1/2")


def test_a_windows_code_page_is_named(load):
    with pytest.raises(ruleset.SpecError, match="cards.csv:4:1.*not UTF-8"):
        load(CLEAN.encode("cp1256"))


def test_a_column_that_is_no_attr(load, tmp_path):
    load(CLEAN.replace("\n", ",art\n"))
    found = validate(tmp_path / "game.yaml", Options(playouts=0)).diagnostics
    assert [(d.line, d.code) for d in found if d.file.endswith("csv")] == [(1, "unused-column")]


def test_copies_and_start_can_differ_by_row(load):
    rows = "id,suit,rank,face_up,copies,start\na,,,,count(players),pile\nb,,,,0,\nc,,,,size,\n"
    zones = load(rows).start(1).snapshot()["zones"]
    assert (zones["pile"], zones["deck"]) == (["a", "a"], ["c", "c", "c"])


def test_a_list_is_found_beside_the_file_that_names_it(load, tmp_path):
    load(CLEAN)
    (tmp_path / ".git").mkdir()
    (tmp_path / "more").mkdir()
    variant = write(tmp_path / "more/variant.yaml", "extends: ../game.yaml")
    assert ruleset.load(variant).start(1).eval("deck") == CARDS[0]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("../outside.csv", "outside this spec's project"),
        ("link.csv", "outside this spec's project"),
        ("pipe.csv", "nor a CSV file"),
        ("crads.csv", "did you mean `cards.csv`?"),
        (".env", "ends in one of"),
    ],
)
def test_a_list_is_a_csv_file_in_the_project(tmp_path, name, words):
    project = tmp_path / "project"
    (project / ".git").mkdir(parents=True)
    (project / "link.csv").symlink_to(write(tmp_path / "outside.csv", "id\na"))
    os.mkfifo(project / "pipe.csv")
    write(project / "cards.csv", "id\na")
    write(project / ".env", "PASSWORD=1")
    spec = write(
        project / "top.yaml", f"extends: starter\ncomponents: {{items: {{card: {{list: {name}}}}}}}"
    )
    with pytest.raises(ruleset.SpecError) as caught:
        ruleset.load(spec)
    (found,) = caught.value.diagnostics
    assert (found.line, found.code, words in found.message) == (2, "csv", True)
