"""Sheets as designers keep them: any names and headings, sections, remarks and several files."""

import shutil

import pytest
from card_lists import SAMPLES, names, printed, spec_with
from helpers import write

import ruleset
from ruleset.language.typed.world import RESERVED
from ruleset.spec.text.ids import KEYWORDS, id_from
from ruleset.validate.check import Options, validate

COST = "attrs: {cost: int}"
# For each sample: the kind's keys, an expression, and its value.
SAMPLE_RESULTS = {
    "name-punctuation.csv": (
        COST,
        "deck",
        ["Tinkers_Cart", "Half_Moon_Inn", "Orla_the_Bold", "St_Brannock", "Millers_Dog", "Épée"],
    ),
    "name-heading.csv": (COST, "deck", ["Lantern", "Rope"]),
    "numeric-id.csv": (COST, "deck", ["Lantern", "Rope", "Spade"]),
    "no-id-column.csv": (
        "attrs: {tier: int, points: int, oak: int, iron: int}",
        "deck",
        ["card_1", "card_2", "card_3", "card_4"],
    ),
    "qty-column.csv": ("attrs: {}", "count(deck)", 5),
    "num-column.csv": ("columns: {copies: Num}", "count(deck)", 12),
    "stars-column.csv": ("attrs: {}", "count(deck)", 2),
    "dash-cell.csv": ("attrs: {cost: int, shield: int}", "[c.cost for c in deck]", [2, None, 3]),
    "dressed-number.csv": (
        "attrs: {cost: int, seats: int}",
        "[c.cost for c in deck] + [c.seats for c in deck]",
        [2, 5, 1, 3],
    ),
    "cost-string.csv": (
        "attrs: {cost: int per resource}",
        "[n for c in deck for n in c.cost]",
        [2, 1, 0, 3],
    ),
    "multi-valued.csv": (
        "attrs: {kind: set of kind}",
        "[k for c in deck for k in c.kind]",
        ["spell", "spell", "trap", "spell", "ally"],
    ),
    "rules-text.csv": ("attrs: {cost: int, rules: text}", "count(deck)", 2),
    "card-reference.csv": ("attrs: {upgrade: card}", "Bucket.upgrade == Town_Well", True),
    "checkboxes.csv": ("attrs: {cost: int, rare: bool}", "[c.rare for c in deck]", [True, False]),
    "sections.csv": (COST, "deck", ["copper", "silver", "gold", "smithy", "village"]),
    "hash-silent.csv": ("attrs: {}", "count(deck)", 9),
    "hash-note.csv": (COST, "deck", ["copper", "silver", "gold"]),
    "totals.csv": (f"{COST}, skip: [جمع کل, Total cards, Subtotal]", "count(deck)", 3),
    "workbook.xlsx": ("attrs: {}", "deck", ["Lantern", "Rope"]),
    "windows-1252.csv": (f"{COST}, encoding: windows-1252", "deck", ["Épée", "Fléau"]),
}


@pytest.fixture
def sample(tmp_path):
    def sample(name, keys):
        shutil.copy(SAMPLES / name, tmp_path)
        return ruleset.load(spec_with(tmp_path, f"list: {name}, {keys}"), engine="python")

    return sample


@pytest.fixture
def sheet(tmp_path):
    def sheet(text, keys=COST):
        (tmp_path / "cards.csv").write_text(text, "utf-8")
        return spec_with(tmp_path, f"list: cards.csv, {keys}")

    return sheet


def reports(spec):
    found = validate(spec, Options(playouts=0)).diagnostics
    return [(one.line, one.code, one.message) for one in found if one.code != "words"]


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
def test_a_sample(sample, name):
    keys, code, value = SAMPLE_RESULTS[name]
    assert sample(name, keys).start(1).eval(code) == value


def test_names_and_texts_are_kept_as_typed(sample):
    typed = ["Tinker's Cart", "Half-Moon Inn", "Orla, the Bold", "St. Brannock", "Miller’s Dog"]
    assert names(sample("name-punctuation.csv", COST)) == [*typed, "Épée"]
    cards = printed(sample("rules-text.csv", "attrs: {cost: int, rules: text}"))
    assert cards["Lantern"].texts == {"rules": "Look at two cards, and keep one."}


@pytest.mark.parametrize(
    ("name", "keys", "lines", "words"),
    [
        ("totals.csv", COST, [5, 6, 7], "a row of totals"),
        ("num-column.csv", "attrs: {}", [1], "`columns: {copies: Num}`"),
        ("windows-1252.csv", COST, [2], '"CSV UTF-8", or name the code page .* `encoding: '),
    ],
)
def test_a_sample_that_is_in_doubt_names_the_cause(sample, name, keys, lines, words):
    with pytest.raises(ruleset.SpecError, match=words) as caught:
        sample(name, keys)
    assert [found.line for found in caught.value.diagnostics] == lines


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("=1+1", "card_1_1"),
        ("<script>", "script"),
        ("7", "card_7"),
        ("#1 Fan", "1_Fan"),
        ("???", "card_3f_3f_3f"),
        ("none", "none_"),
        ("skip", "skip"),
        ("{T}: Tap", "T_Tap"),
        ("Total Eclipse", "Total_Eclipse"),
        ("火の玉・改", "火の玉_改"),
    ],
)
def test_any_text_is_a_name(sheet, name, id):
    game = ruleset.load(sheet(f"Name,Cost\n{name},1\n"), engine="python")
    state = game.start(1)
    assert (names(game), list(map(str, state.moves()))) == ([name], [f"take {id}"])
    state.play(f"take {id}")
    assert state.eval(f"{id} in P1.hand")


def test_rows_with_one_id_are_copies_whatever_their_names(sheet):
    game = ruleset.load(sheet("ID,Name,Cost\nrat,Grey Rat,1\nrat,Brown Rat,1\n"), engine="python")
    assert game.start(1).eval("deck") == ["rat", "rat"]


def test_no_id_is_a_word_of_the_language():
    assert set(RESERVED) <= KEYWORDS
    assert id_from("if", "card") == "if_"


def test_a_clash_names_both_rows_and_numbering_settles_it(sheet):
    text = "Name,Cost\nHalf-Moon,1\nRope,2\nHalf Moon,1\nRope,2\nRope,3\nRope 2,1\n,4\n"
    (_, code, message), _ = reports(sheet(text))
    assert (code, "`Half_Moon`, on row 2 and row 4" in message) == ("duplicate", True)
    state = ruleset.load(sheet(text, f"{COST}, numbered: true"), engine="python").start(1)
    ids = ["Half_Moon", "Rope", "Half_Moon_2", "Rope", "Rope_3", "Rope_2", "card_7"]
    assert state.eval("deck") == ids


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Title,Price\na,1\nb,2", "columns: {name: Title, cost: price}"),
        ("Name,Cost,Cost\na,9,1\nb,9,2", "columns: {cost: column C}"),
        ("a;1\nb;2", "header: none, columns: {name: column A, cost: column B}"),
        ("Name,Cost\nName,Cost\na,1\nb,2", "header: 2"),
        ("Name,My game\nName,Cost ($)\na,1\nb,2", "skip: Name"),
        ("Name,Cost\nTools,\na,1\nb,2", "skip: Tools"),
        ("Name,Cost\na,1\n\nCost,Name\n2,b", "ragged: false"),
        ("Name,Cost,Copies\na,1\nb,2,1", "ragged: true"),
        ("Name,Cost,Costs,Qty\na,1,x,5\nb,2,y,5", "skip_columns: [costs, Qty]"),
    ],
)
def test_a_layout(sheet, text, keys):
    state = ruleset.load(sheet(text, f"{COST}, {keys}"), engine="python").start(1)
    assert (state.eval("deck"), state.eval("[c.cost for c in deck]")) == (["a", "b"], [1, 2])


def test_a_skipped_column_gets_no_warning(sheet):
    def warned(keys):
        spec = sheet("Name,Cost,Artist's Name\na,1,x\nb,2,y", f"{COST}{keys}")
        return [code for _, code, _ in reports(spec)]

    assert (warned(""), warned(", skip_columns: artists name")) == (["unused-column"], [])


def test_braces_in_a_column_that_is_given_as_the_names_are_text(sheet):
    spec = sheet("Name,Cost\n{cost} marks,1", f"{COST}, columns: {{name: Name}}")
    game = ruleset.load(spec, engine="python")
    assert (game.start(1).eval("deck"), names(game)) == (["cost_marks"], ["{cost} marks"])


def test_two_mistakes_in_one_cell_are_not_a_repeat(sheet):
    rows = "Name,Effect\na,me.score += x; me.score -= x\nb,me.score *= x; me.score += x"
    with pytest.raises(ruleset.SpecError) as caught:
        ruleset.load(sheet(rows, "attrs: {effect: effect}"))
    assert "[also in this column: B3]" in str(caught.value)


def test_a_quotation_between_tabs_needs_no_quoting(sheet):
    spec = sheet('Name\tQuote\na\t"Run," she said.\nb\t"Two\nlines"\n', "attrs: {quote: text}")
    cards = printed(ruleset.load(spec, engine="python")).values()
    assert [card.texts["quote"] for card in cards] == ['"Run," she said.', "Two\nlines"]


def test_rows_that_are_passed_over_get_a_note(sheet):
    text = "My game,\nName,Cost\na,1\n#b,2\n\nMore,\nName,Cost\nc,3\n# a remark\n"
    found = [(line, code, message.split(",")[0]) for line, code, message in reports(sheet(text))]
    assert found == [
        (1, "skipped-row", "row 1 is above the header"),
        (4, "skipped-row", "row 4 is marked with `#`"),
        (6, "skipped-row", "row 6 is the title of a section"),
    ]


@pytest.mark.parametrize("wrong", ["1.5", "lots"])
def test_a_wrong_column_is_reported_once(sheet, wrong):
    rows = "".join(f"c{number},{wrong}\n" for number in range(500))
    ((line, _, message),) = reports(sheet(f"Name,Cost\n{rows}"))
    assert (line, message.endswith("B3, B4, B5, B6, B7 and 494 more]")) == (2, True)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (f"{COST}, columns: {{cost: Prise}}", "no column is headed `Prise`; did you mean `Price`?"),
        (f"{COST}, columns: {{cots: Price}}", "did you mean `cost`?"),
        (f"{COST}, header: top", "the number of a row"),
        (f"{COST}, header: 2", "none of the headings"),
        (f"{COST}, encoding: unicode_escape", "not an encoding"),
    ],
)
def test_a_wrong_key(sheet, keys, words):
    assert any(words in message for *_, message in reports(sheet("Name,Price\na,1", keys)))


def test_several_files_and_entries_make_one_list(tmp_path):
    write(tmp_path / "core.csv", "Name,Cost\na,1")
    write(tmp_path / "more.tsv", "Rare\tName\nx\tb")
    keys = "attrs: {cost: int, rare: bool}, list: [core.csv, more.tsv, {name: The End, cost: 3}]"
    state = ruleset.load(spec_with(tmp_path, keys), engine="python").start(1)
    assert state.eval("deck") == ["a", "b", "The_End"]
    assert state.eval("[c.cost for c in deck]") == [1, None, 3]


@pytest.mark.parametrize(
    ("cell", "cost"),
    [
        ("2W/S", [2, 1]),
        ("2 wood + 1 Stone", [2, 1]),
        ('"wood: 2, stone 10"', [2, 10]),
        ("WWS", [2, 1]),
        ("2w3s", [2, 3]),
        ("2 x stones", [0, 2]),
        ("{W}{W}", [2, 0]),
        ("Free", [0, 0]),
        ("0", [0, 0]),
        ("2", None),
        ("2WW", None),
        ("2 gold", None),
        ("1.5W", None),
    ],
)
def test_a_cost(sheet, cell, cost):
    spec = sheet(f"Name,Cost\na,{cell}", "attrs: {cost: int per resource}")
    if cost:
        assert ruleset.load(spec, engine="python").start(1).eval("a.cost") == cost
    else:
        ((line, _, message),) = reports(spec)
        assert (line, "wood, stone" in message) == (2, True)
