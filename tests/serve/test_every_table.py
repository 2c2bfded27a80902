"""Every bundled game, as a stranger meets it on a phone."""

import random
import re

import pytest
from helpers import BUNDLED
from matches import begin, loaded
from serving import IDLE, click_a_move, is_over, seated, served_here, words_on
from sweeps import sample, size

CODE = re.compile(
    r".{0,30}([=!<>]=|\b(me|it|P\d)\.[a-z]|\w_\w|\w[(\[]|[{}]|last phase|chooses \w+ \?).{0,30}"
)
SMALLEST_TEXT = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
    while (texts.nextNode()) {
        const { data, parentElement: node } = texts.currentNode;
        const size = parseFloat(getComputedStyle(node).fontSize);
        if (data.trim() && node.checkVisibility() && size < 12) found.push([data, size]);
    }
    return found;
}"""


def test_the_search_for_code_finds_it():
    samples = [
        "target.walk <= source.walk",
        "not empty(cell)",
        "me.hand",
        "P1.row[2]",
        "city_empty",
    ]
    assert all(map(CODE.search, samples))


@pytest.mark.parametrize("name", sample(BUNDLED, 2, "phone", keep=["pompeii", "duel"]))
def test_no_code_and_no_small_print_is_on_the_page(chromium, tmp_path, name):
    game, rng = loaded(name), random.Random(2)
    match = begin(game, ["human", *["random"] * (game.game.players - 1)], seed=2)
    while match.waits_for_a_bot:
        match = match.played(match.state.moves()[0])
    with (
        served_here(match, tmp_path) as (link,),
        seated(chromium, link, 375, 700, True, has_touch=True, reduced_motion="reduce") as page,
    ):
        page.click("#show-rules")
        assert "Moves" in page.locator("#rules h3").all_inner_texts()
        page.keyboard.press("Escape")
        for _ in range(size(2, 15)):
            if is_over(page):
                break
            unlit = page.locator("main .told[data-key]:not(.lit, :has(.lit), .lit *)")
            if unlit.count():  # Every cell of an empty board may be lit.
                unlit.first.dispatch_event("click")
                page.wait_for_selector(f"{IDLE} #remark span")
            assert not CODE.search(words_on(page))
            click_a_move(page, rng)
        is_over(page)
        assert not CODE.search(words_on(page))
        assert (page.evaluate(SMALLEST_TEXT), page.inner_text("#notices")) == ([], "")
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        log = page.locator("#log").bounding_box()
        assert log["y"] >= 0 and log["y"] + log["height"] <= 700
