"""The pages, in Chromium."""

import pytest
from helpers import write
from labs import DUEL, as_json
from sweeps import sample, size

# The texts of a chart that stick out of it, and the charts that are empty.
CLIPPED = """() => [...document.querySelectorAll("svg")].flatMap(svg => {
  const box = svg.getBoundingClientRect(), texts = [...svg.querySelectorAll("text")];
  const out = text => {
    const own = text.getBoundingClientRect();
    return own.left < box.left - 4 || own.right > box.right + 4 || own.bottom > box.bottom + 4;
  };
  return texts.length && box.height > 40 ? texts.filter(out).map(t => t.textContent) : ["empty"];
})"""


@pytest.fixture
def shown(cli, chromium, tmp_path):
    """Makes a page and opens it offline. It must load nothing else, and raise no complaint."""
    trouble, path = [], tmp_path / "page.html"

    def show(*args, width=1200):
        found = as_json(cli, *args, "--html", path)
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda one: trouble.append(one))
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(CLIPPED) == []
        return page, found

    with chromium.new_context(offline=True) as context:
        yield show
    assert trouble == []


def captions(page):
    return page.locator("figcaption").all_inner_texts()


@pytest.mark.parametrize("width", sample([1200, 360], 0, keep=[360]))
def test_a_simulation(shown, width):
    page, found = shown("simulate", "pompeii", "--games", 500, width=width)
    assert page.locator("h1").inner_text() == "Fall of Pompeii"
    assert page.locator(".findings li").all_inner_texts() == found["findings"]
    assert {
        "Wins",
        "Final scores",
        "Winning margins",
        "Moves in a game",
        "Mean score over time, by seat",
        "Starts with card: wins",
        "city: times picked in a game",
    } < set(captions(page))
    assert f"{found['win_share'][0]:.1%}" in page.locator("#wins td").nth(1).inner_text()
    page.get_by_text("Plays: all 18").click()
    assert page.locator("details[open] tbody tr").count() == 18


def test_a_heat_map_has_each_cell_where_the_board_does(shown, overlay):
    text = "actions: {wait: {pick: {cell: [c1]}}}\nphases: {play: {until: turn == 7}}"
    page, _ = shown("simulate", overlay(text), "--games", 3)

    def centre(words):
        box = page.locator("#boards svg").get_by_text(words, exact=True).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    assert centre("7.00") == pytest.approx((centre("c")[0], centre("1")[1]), abs=4)
    assert centre("3")[1] < centre("1")[1]


def test_a_comparison(shown):
    page, _ = shown("compare", "pompeii", "pompeii-nine-houses", "--games", 300)
    assert {"Wins", "B less A, in points", "B, city: times picked in a game"} < set(captions(page))
    assert "lower" in page.locator("#differences tr", has_text="Choices at a decision").inner_text()


@pytest.mark.parametrize(
    "grid",
    [
        "edge=0..3",
        "edge=0..1 players=2,3",
        *size([], ["edge=0..2 luck=0..2 waste=0..2", "a=0..6 b=0..6"]),
    ],
)
def test_a_sweep(shown, tmp_path, grid):
    spec = write(tmp_path / "duel.yaml", DUEL.replace("params:", "params:\n  a: 0\n  b: 0"))
    vary = [word for one in grid.split() for word in ("--vary", one)]
    page, found = shown("sweep", spec, *vary, "--games", 20)
    assert page.locator("#goals tbody tr").count() == len(found["cells"])
    assert page.locator("#goals svg").count() == 1 < page.locator("#figures svg").count()


@pytest.mark.parametrize("command", ["simulate", "compare --set edge=3", "sweep --vary edge=0,1"])
def test_a_specs_words_stay_text(shown, tmp_path, command):
    odd = "</svg><script>alert(1)</script> $\\x$ <img src=x onerror=alert(2)> &lt; {{ 7 * 7 }}"
    text = DUEL.replace("name: Duel", f"name: '{odd}'").replace("clover", "شبدر")
    text += f"end:\n  rank:\n    '{odd}': me.score\n    '$a$<b>': me.seat\n"
    text += f"goals:\n  '{odd}': ties < 1\n"
    page, _ = shown(*command.split(), write(tmp_path / "<i>.yaml", text), "--games", 200)
    assert page.locator("h1").inner_text() == odd and page.title().startswith(odd)
    assert page.locator("script, img, b, i").count() == 0
    drawn = page.locator("svg text").all_text_contents()
    wanted = {"simulate": "شبدر", "compare": "Decided by $a$<b>", "sweep": "edge"}
    assert wanted[command.split()[0]] in drawn
