"""`ruleset print`, read back from its PDF."""

import csv
import json
import sys
from collections import Counter

import pdfplumber
import pytest
from helpers import BUNDLED, commit_all, game, player_counts
from kits import NAMES, ROWS, fair, read_pdf, squeezed
from PIL import Image
from sweeps import sample

from ruleset.spec.load.files import bundled

SIZES = {
    "poker": (63, 88),
    "bridge": (57, 89),
    "mini": (41, 63),
    "tarot": (70, 120),
    "square": (70, 70),
}


@pytest.fixture
def kit(cli, tmp_path):
    def make(spec, *options):
        status, out, err = cli("print", spec, "-o", "kit.pdf", "--json", *options)
        assert status == 0, err
        report = json.loads(out)
        return report, read_pdf(tmp_path / "kit.pdf") if report["file"] else []

    return make


def fronts(pages):
    return [card for page in pages[::2] for card in page.cards]


@pytest.mark.parametrize(("paper", "sheet"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
@pytest.mark.parametrize("size", sample(SIZES, 1, keep=["poker"]))
def test_each_card_has_its_copies_its_text_its_size_and_its_back(kit, tmp_path, paper, sheet, size):
    report, pages = kit(fair(tmp_path), "--paper", paper, "--card-size", size)
    assert report["warnings"] == []
    found = Counter()
    for front, back in zip(pages[::2], pages[1::2], strict=True):
        assert (front.width, front.height) == pytest.approx(sheet, abs=0.01)
        assert report["version"] in front.text and report["version"] in back.text
        assert len(back.cards) == len(front.cards)
        for card in front.cards:
            assert (card.width, card.height) == pytest.approx(SIZES[size], abs=0.2)
            assert min(card.x, card.y) >= 5 and card.y + card.height <= front.height - 5
            (row,) = (row for row in ROWS if squeezed(row[0]) in squeezed(card.text))
            assert squeezed(row[4].replace("{prize}", "7")) in squeezed(card.text)
            found[row[0]] += 1
            mirrored = pytest.approx((front.width - card.x - card.width, card.y), abs=0.05)
            (behind,) = (one for one in back.cards if (one.x, one.y) == mirrored)
            assert row[3] in behind.text and squeezed(row[0]) not in squeezed(behind.text)
    assert found == {row[0]: row[1] for row in ROWS}


def test_bleed_runs_past_the_cut_marks(kit, tmp_path):
    _, (page, *_) = kit(fair(tmp_path), "--bleed", 3)
    cuts = {round(x0, 1) for x0, _, x1, _ in page.marks if x0 == x1}
    assert cuts == {round(x, 1) for card in page.cards for x in (card.x + 3, card.x + 66)}
    assert all((c.width, c.height) == pytest.approx((69, 94), abs=0.2) for c in page.cards)


def test_no_backs(kit, tmp_path):
    report, pages = kit(fair(tmp_path), "--no-backs")
    assert (report["two_sided"], [len(page.cards) for page in pages]) == (0, [9, 3])


def test_the_look_can_give_a_kind_its_size(kit, tmp_path):
    _, pages = kit(fair(tmp_path, more="look: {items: {card: {size: mini}}}"))
    assert {(round(c.width), round(c.height)) for c in fronts(pages)} == {SIZES["mini"]}


def test_every_card_of_a_heavy_game_is_printed_with_its_text(kit):
    _, pages = kit("duel", "--no-backs")
    texts = [squeezed(card.text) for page in pages for card in page.cards]
    with bundled()["duel"].with_suffix(".csv").open(encoding="utf-8") as sheet:
        rows = list(csv.DictReader(sheet))
    for row in rows:
        own = [text for text in texts if text.startswith(squeezed(row["name"]) + "cost")]
        assert len(own) == 2 * int(row["copies"]) + int(row["spares"] or 0), row["name"]
        assert "{" in row["text"] or squeezed(row["text"]) in own[0]
    assert len(rows) > 100


@pytest.mark.parametrize("name", sample(BUNDLED, 1, "print", keep=["island", "tiles"]))
def test_a_bundled_game_prints_all_its_items_without_warnings(cli, name):
    status, out, err = cli("print", name, "-o", "kit.pdf", "--json")
    pieces = [p for p in json.loads(out)["pieces"] if p["form"] not in ("board", "marker")]
    assert (status, err) == (0, "")
    most = max(player_counts(name))
    assert sum(piece["copies"] for piece in pieces) == len(game(name, most).program.items)


def test_a_large_board_is_split_at_its_true_size(kit, tmp_path):
    spec = tmp_path / "big.yaml"
    spec.write_text("extends: tic-tac-toe\nlook: {boards: {board: {size: 100}}}\n")
    report, pages = kit(spec)
    (board,) = (piece for piece in report["pieces"] if piece["form"] == "board")
    parts = [page for page in pages if ": row " in page.text]
    assert (board["size"], len(parts)) == ([368, 368], 4)
    for page in parts:
        cuts = sorted({x0 for x0, _, x1, _ in page.marks if x0 == x1})
        assert cuts[-1] - cuts[0] == pytest.approx(368 / 2, abs=0.2)


def test_low_ink_leaves_the_paper_white(kit, tmp_path):
    def darkness(*options):
        kit("sunset", *options)
        with pdfplumber.open(tmp_path / "kit.pdf") as pdf:
            pictures = [page.to_image(20).original.convert("L") for page in pdf.pages[:2]]
        return sum(255 - pixel for picture in pictures for pixel in picture.tobytes())

    assert darkness("--low-ink") < darkness() / 4


def test_only_what_has_changed_is_printed_again(kit, cli, tmp_path):
    spec = fair(tmp_path)
    commit_all(tmp_path)
    first, pages = kit(spec, "--against", "HEAD")
    assert (first["pieces"], pages) == ([], [])
    juggler, eater, acrobat = ROWS
    fair(tmp_path, [["Juggler", 6, *juggler[2:]], [*eater[:2], 9, *eater[3:]], acrobat])
    report, pages = kit(spec, "--against", "HEAD")
    assert Counter(card.text[:4] for card in fronts(pages)) == {"Jugg": 2, "Fire": 7}
    assert (report["remove"], report["version"] != first["version"]) == ({"Fire Eater": 7}, True)
    fair(tmp_path)
    assert kit(spec, "--against", "HEAD", "--set", "prize=8")[0]["remove"] == {"Juggler": 4}
    status, _, err = cli("print", spec, "-o", "kit.pdf", "--against", "nowhere")
    assert (status, "no revision `nowhere`" in err) == (2, True)


def test_a_changed_image_is_a_changed_card(kit, tmp_path):
    Image.new("RGB", (600, 400), "red").save(tmp_path / "art.png")
    spec = fair(tmp_path, [[*ROWS[0][:5], "art.png"], *ROWS[1:]])
    commit_all(tmp_path)
    Image.new("RGB", (600, 400), "blue").save(tmp_path / "art.png")
    assert kit(spec, "--against", "HEAD")[0]["remove"] == {"Juggler": 4}


def test_long_text_shrinks_and_past_the_floor_is_named(kit, tmp_path):
    long, endless = "Draw a card and pass. " * 16 + "Stop.", "Draw a card and pass. " * 85
    rows = [["Long", 6, 1, "dawn", long, ""], ["Endless", 1, 1, "dawn", endless, ""]]
    report, pages = kit(fair(tmp_path, rows), "--card-size", "mini")
    (warning,) = report["warnings"]
    assert (warning["code"], warning["file"].endswith("fair.csv"), warning["line"]) == (
        "print",
        True,
        3,
    )
    assert "`Endless` does not fit" in warning["message"]
    card = fronts(pages)[0]
    assert squeezed(long) in squeezed(card.text) and 5.99 <= card.smallest < 7.5


def test_a_long_word_is_broken(kit, tmp_path):
    word = "Donaudampfschifffahrtsgesellschaftskapitän"
    report, pages = kit(fair(tmp_path, [[word, 6, 1, "dawn", word * 2, ""]]))
    card = fronts(pages)[0]
    assert (report["warnings"], card.text.count(word)) == ([], 3)
    assert card.smallest > 8


def test_a_token_says_that_its_text_is_left_out(kit, tmp_path):
    report, _ = kit(fair(tmp_path, more="look: {items: {card: {shape: token}}}"))
    left_out = [w["line"] for w in report["warnings"] if "no room for its text" in w["message"]]
    assert left_out == [2, 3, 4]


def test_a_bad_image_or_character_is_reported_at_its_cell(kit, tmp_path):
    Image.new("RGB", (60, 40)).save(tmp_path / "small.png")
    Image.new("RGB", (600, 400)).save(tmp_path / "good.jpg")
    (tmp_path / "broken.png").write_text("not a picture")
    (tmp_path / "page.svg").write_text("<html/>")
    linked = '<svg xmlns="http://www.w3.org/2000/svg"><image href="good.jpg"/></svg>'
    (tmp_path / "linked.svg").write_text(linked)
    arts = ["gone.png", "small.png", "broken.png", "page.svg", "linked.svg", "good.jpg"]
    rows = [[f"Card {n}", 2, 1, "dawn", "", art] for n, art in enumerate(arts)]
    report, _ = kit(fair(tmp_path, [*rows, ["Rune", 1, 1, "dawn", "Cast \U0010fff0.", ""]]))
    found = [(w["line"], w["code"], w["message"]) for w in report["warnings"]]
    assert [one[:2] for one in found] == [
        *((2, "image"), (3, "print"), (4, "image"), (5, "image"), (6, "image"), (8, "print"))
    ]
    assert "27 dpi" in found[1][2] and "U+10FFF0" in found[5][2]


def test_text_never_becomes_markup(kit, tmp_path):
    text = '#panic("x") *bold* _slant_ $x^2$ <a> @ref \\ `raw` // note -- "q" ~ ]] = - +'
    rows = [[name, 1, 1, "dawn", text, ""] for name in NAMES]
    _, pages = kit(fair(tmp_path, rows))
    cards = [squeezed(card.text) for card in fronts(pages)]
    assert len(cards) == len(rows) and all(squeezed(text) in card for card in cards)
    plain = [name for name in NAMES if name.isascii()]
    assert [name for name in plain if not any(squeezed(name) in card for card in cards)] == []


def test_persian_is_joined_and_runs_from_the_right_in_an_embedded_font(kit, tmp_path):
    kit("sunset", "--lang", "fa", "--no-backs")
    with pdfplumber.open(tmp_path / "kit.pdf") as pdf:
        chars = [c for c in pdf.pages[0].chars if c["upright"] and c["size"] > 12]
    word = sorted((c for c in chars if c["x0"] < 200 and c["top"] < 270), key=lambda c: -c["x0"])
    assert "".join(c["text"] for c in word) == "جنگل"
    assert all(c["fontname"].partition("+")[2].startswith("DejaVuSans") for c in chars)
    # The second letter is much narrower in the middle of a word than it is alone.
    assert word[1]["width"] / word[1]["size"] < 0.5


def test_without_the_extra_the_error_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    for command in ("print -o a.pdf", "rules -o a.pdf", "export --to images -o a"):
        status, _, err = cli(*command.split(), "starter")
        assert (status, "pip install '.[print]'" in err) == (1, True)
    assert cli("rules", "starter", "-o", "a.html")[0] == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("print starter -o kit.png", "must end in .pdf"),
        ("print starter -o no/such/kit.pdf", "no/such"),
        ("print starter -o kit.pdf --bleed nan", "--bleed"),
        ("print starter -o kit.pdf --lang xx", "xx"),
        ("rules starter -o book.docx", ".md, .html, .pdf"),
        ("export starter --to tts -o out --url ftp:x", "--url"),
    ],
)
def test_a_wrong_option_is_named(cli, words, message):
    status, _, err = cli(*words.split())
    assert (status, message in err) == (2, True), err
