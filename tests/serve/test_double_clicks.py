"""Two quick clicks count as one, even when the server has answered between them."""

import json
import random
import shutil

import pytest
from helpers import ROOT
from playwright.sync_api import expect
from serving import CHOICES, IDLE, changes, is_over, seated, serving
from sweeps import size

GAP_MS = 180
PHONE = {"width": 375, "height": 700, "has_touch": True, "is_mobile": True}
# A new table pushes the host's button down the page. This keeps it under the pointer.
PIN_THE_BUTTON = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("#open-table { position: fixed; top: 0 }");
    document.adoptedStyleSheets = [sheet];
}"""


def press_twice(page, target, touch=False):
    """The page's clock moves only by the gap, however slow the machine is."""
    target.scroll_into_view_if_needed()
    box, press = target.bounding_box(), page.touchscreen.tap if touch else page.mouse.click
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    posts = []
    page.on("request", note := lambda request: request.method == "POST" and posts.append(request))
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    with page.expect_response(lambda response: response.request.method == "POST"):
        press(*spot)
    page.wait_for_timeout(GAP_MS)  # for the answer to be drawn
    page.clock.run_for(GAP_MS)
    before = sum(post.url.endswith("/pick") for post in posts)
    press(*spot)
    page.clock.resume()
    page.wait_for_timeout(GAP_MS)
    page.wait_for_selector(IDLE)
    page.remove_listener("request", note)
    assert sum(post.url.endswith("/pick") for post in posts) == before
    return [post.url.rpartition("/")[2] for post in posts]


@pytest.mark.parametrize(("name", "device"), [("pig", {}), (size("pig", "sunset"), PHONE)])
def test_no_double_click_makes_a_second_choice(chromium, tmp_path, name, device):
    with (
        serving(tmp_path, name, "--seed=1", "--bots=human,random") as server,
        seated(chromium, server.url(server.seats[0]), **device) as page,
    ):
        page.clock.install()
        rng, moves = random.Random(1), 0
        while moves < 4 and not is_over(page):
            # The first choice is the likeliest to be in the same spot at the next decision.
            choices = page.locator(CHOICES)
            choice = choices.nth(rng.randrange(choices.count())) if moves % 2 else choices.first
            made = press_twice(page, choice, bool(device)).count("move")
            assert made <= 1
            moves += made
        assert moves == 4


def test_a_double_click_on_skip_does_not_give_up_the_whole_turn(chromium, tmp_path):
    """With a trade in hand, the turn begins with two decisions that can each be skipped."""
    shutil.copy(ROOT / "specs/examples/deck-builder.csv", tmp_path)
    text = (ROOT / "specs/examples/deck-builder.yaml").read_text("utf-8")
    assert "repeat 3: move cottage" in text
    (tmp_path / "inns.yaml").write_text(text.replace("3: move cottage", "5: move inn"), "utf-8")
    with (
        serving(tmp_path, "inns.yaml", "--seed=1", "--bots=human,random") as server,
        seated(chromium, server.url(server.seats[0])) as page,
    ):
        page.clock.install()
        assert press_twice(page, page.locator("button.option").last).count("move") == 1


def test_two_clicks_that_are_meant_make_two_moves(chromium, tmp_path):
    with (
        serving(tmp_path, "pig", "--seed=1", "--bots=human", "--save=game.json") as server,
        seated(chromium, server.url(server.seats[0])) as page,
    ):
        for _ in range(2):
            page.click("button.option:has-text('roll')")
            page.wait_for_selector(IDLE)
    assert json.loads((tmp_path / "game.json").read_text())["moves"] == ["roll", "roll"]


def test_a_double_click_opens_one_table(chromium, tmp_path):
    with (
        serving(tmp_path, "pig") as server,
        seated(chromium, server.url(server.host)) as page,
    ):
        page.clock.install()
        page.evaluate(PIN_THE_BUTTON)
        assert press_twice(page, page.locator("#open-table")) == ["tables"]
        assert len(server.ask(f"{server.host}/tables")["tables"]) == 2


def test_new_game_asks_first(chromium, tmp_path):
    with serving(tmp_path, "tic-tac-toe", "--bots=human") as server:
        for number, cell in enumerate(["a1", "b1", "a2", "b2", "a3"]):
            server.move(f"mark {cell}", number % 2)
        with seated(chromium, server.url(server.seats[0])) as page:
            asked = []
            page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
            page.click("#again")
            page.wait_for_selector(IDLE)
            assert ("for everyone" in "".join(asked), server.view()["changes"]) == (True, 5)
            page.once("dialog", lambda dialog: dialog.accept())
            page.click("#again")
            expect(page.locator(".pickable")).to_have_count(9, timeout=60_000)
            assert changes(page) == 6
