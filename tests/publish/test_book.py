"""`ruleset rules`"""

import json
import re

import pytest
from helpers import BUNDLED
from kits import NAMES, ROWS, fair, read_pdf, squeezed
from markdown_it import MarkdownIt
from sweeps import sample

EXAMPLE = """
tests:
  showing scores:
    example: true
    given: move Acrobat to P1.hand
    play: show Acrobat
    expect: P1.score == 7
"""


def book(cli, tmp_path, spec, suffix, *options):
    status, _, err = cli("rules", spec, "-o", f"book{suffix}", *options)
    assert (status, "warning" in err) == (0, False)
    path = tmp_path / f"book{suffix}"
    if suffix == ".pdf":
        return squeezed("".join(page.text for page in read_pdf(path)))
    return squeezed(path.read_text("utf-8"))


@pytest.mark.parametrize("suffix", [".md", ".html", ".pdf"])
def test_a_changed_param_changes_the_book(cli, tmp_path, suffix):
    spec = fair(tmp_path)
    usual, changed = (
        book(cli, tmp_path, spec, suffix),
        book(cli, tmp_path, spec, suffix, "--set", "prize=11"),
    )
    for text, prize in ((usual, 7), (changed, 11)):
        assert f"Showacard,for{prize}points." in text and f"Gain{prize}points." in text
        assert "Card×12" in text and all(squeezed(row[0]) in text for row in ROWS)


def test_the_book_says_what_changes_with_the_players(cli, tmp_path):
    spec = fair(tmp_path)
    coins = "  vars: {coins: {per: player, start: 8 - count(players)}}\n  zones:"
    spec.write_text(spec.read_text().replace("  zones:", coins))
    _, text, err = cli("rules", spec)
    assert "| At the start: coins | 6 | 5 |" in text and "note[words]" in err
    assert "| Players | 2 | 3 |\n|---|---|---|\n| Dealt | 3 | 2 |\n" in text
    assert "At the start, in deck" not in text  # The deck has 6 cards left either way.


def test_an_example_is_played_and_pictured(cli, tmp_path):
    cli("rules", fair(tmp_path, more=EXAMPLE), "-o", "book.md")
    text = (tmp_path / "book.md").read_text("utf-8")
    assert "### Showing scores" in text and "score 0 → 7" in text
    before, after = (
        (tmp_path / re.search(rf"!\[{name}\]\((.*)\)", text)[1]).read_text("utf-8")
        for name in ("Before", "After")
    )
    assert "stall (0)" in before and "stall (1)" in after


def test_an_example_names_its_other_settings(cli, tmp_path):
    text = cli("rules", fair(tmp_path, more=EXAMPLE), "--players", 3)[1]
    assert "- This example has other settings. Players: 2, Dealt: 3." in text


def test_an_example_that_fails_is_left_out_with_a_warning(cli, tmp_path):
    status, out, err = cli("rules", fair(tmp_path, more=EXAMPLE), "--set", "prize=2", "--json")
    (warning,) = json.loads(out)["warnings"]
    assert (status, "Showing scores" in out, warning["code"]) == (0, False, "test")
    assert "left out of the rulebook" in err


def test_text_stays_text(cli, tmp_path):
    text = "# not a title\n1. *not* a [list](x) <b>| `raw` &amp;"
    spec = fair(tmp_path, [[name, 1, 1, "dawn", text, ""] for name in NAMES], 'doc: "Red \\e[31m"')
    page = MarkdownIt().render(cli("rules", spec)[1])
    tags = set(re.findall(r"<(\w+)", page))
    assert tags <= {"h1", "h2", "h3", "p", "br", "ul", "li"} and page.count("<h1") == 1
    assert "1. *not* a [list](x) &lt;b&gt;| `raw` &amp;amp;" in page and "\x1b" not in page
    page = book(cli, tmp_path, spec, ".html")
    assert "<script" not in page and "&lt;script&gt;alert(1)" in page and "\x1b" not in page


@pytest.mark.parametrize("name", sample(BUNDLED, 1, "rules", keep=["pompeii"]))
def test_a_bundled_book_ends_with_an_aid_of_one_page(cli, tmp_path, name):
    status, _, err = cli("rules", name, "-o", "book.pdf")
    pages = [page.text for page in read_pdf(tmp_path / "book.pdf")]
    assert (status, err) == (0, "")
    assert [n for n, text in enumerate(pages) if "player aid" in text] == [len(pages) - 1]


@pytest.mark.parametrize("name", ["pompeii", "sunset"])
def test_a_persian_book_has_no_english(cli, name):
    text = cli("rules", name, "--lang", "fa")[1]
    assert "مثال‌ها" in text and re.findall(r"[A-Za-z]{2,}", text) == []
