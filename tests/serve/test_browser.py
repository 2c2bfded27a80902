"""The table, in Chromium."""

import json
import random
import re

import pytest
from helpers import ROOT, write
from playwright.sync_api import expect
from serving import (
    CHOICES,
    IDLE,
    Server,
    changes,
    click,
    click_a_move,
    is_over,
    seated,
    serving,
    words_on,
)
from sweeps import sample, size

expect.set_options(timeout=60_000)


def saved(folder):
    return json.loads((folder / "game.json").read_text("utf-8"))


SHORT_GAME = {
    "pompeii": ("--set=pieces=2", "--set=eruptions=1"),
    "sunset": ("--set=galleries_per_player=7", "--set=deck_cycles=1", "--set=hand_size=10"),
}


@pytest.mark.parametrize(("name", "language"), sample([("pompeii", "en"), ("sunset", "fa")], 1))
def test_a_founding_game_is_clicked_to_its_end(chromium, cli, tmp_path, name, language):
    options = "--seed=3", "--bots=human,random", "--save=game.json", "--lang", language
    options += size(SHORT_GAME[name], ())
    with (
        serving(tmp_path, name, *options) as server,
        seated(chromium, server.url(server.seats[0]), hurry=True) as page,
    ):
        rng, seen = random.Random(1), set()
        while not is_over(page):
            seen |= {*re.findall("[A-Za-z]{2,}", words_on(page))}
            click_a_move(page, rng)
        status, told, _ = cli("replay", "game.json", "--lang", language)
        assert (status, page.inner_text("#status strong")) == (0, told.splitlines()[-1])
        assert page.get_attribute("html", "dir") == {"en": "ltr", "fa": "rtl"}[language]
        assert seen == {"random"} if language == "fa" else "Rules" in seen  # the bot's name
        assert page.locator(".back").count() == 0
        page.click("#first")
        expect(page.locator("#log .move")).to_have_count(0)
        page.click("#later")
        expect(page.locator("#stepper output")).to_contain_text(re.compile("[1۱] (of|از)"))
        moves = saved(tmp_path)["moves"]
        page.once("dialog", lambda dialog: dialog.accept())
        page.click("#again")
        expect(page.locator("#stepper input")).to_have_count(0)
        assert json.loads((tmp_path / "game.kept-1.json").read_text("utf-8"))["moves"] == moves


def test_two_browsers_and_a_reload(chromium, tmp_path):
    with (
        serving(tmp_path, "starter", "--bots=human", "--seed=1") as server,
        seated(chromium, server.url(server.seats[0])) as first,
        seated(chromium, server.url(server.seats[1])) as second,
    ):
        names = "all => all.map(card => card.title.split(',')[0])"
        hands = [page.locator(".own .thing").evaluate_all(names) for page in (first, second)]
        assert [len(hand) for hand in hands] == [5, 5] and second.locator(CHOICES).count() == 0
        assert not any(card in first.inner_html("main") for card in hands[1])
        first.locator(".pickable").first.dblclick()
        expect(second.locator("#log")).to_contain_text(f"P1 plays {hands[0][0]}.")
        before = second.inner_text("main")
        second.reload()
        expect(second.locator(".pickable")).to_have_count(5)
        assert (second.inner_text("main"), changes(second)) == (before, 1)
        second.locator(".pickable").first.click()
        expect(first.locator("#log")).to_contain_text("takes the trick")
        second.click("#undo.dimmed")
        expect(second.locator("#notices")).to_contain_text("cannot be taken back")
        second.click(".notice button")
        expect(second.locator(".notice")).to_have_count(0)


def test_the_spec_is_edited_in_mid_game(chromium, tmp_path):
    text = (ROOT / "specs/pompeii.yaml").read_text("utf-8")
    spec = write(tmp_path / "game.yaml", text)
    with (
        serving(tmp_path, "game.yaml", "--seed=1", "--bots=human,random") as server,
        seated(chromium, server.url(server.seats[0])) as page,
    ):
        click(page, "i:P1.hand#1")
        click(page, "z:b6")
        expect(page.locator("#log .move")).to_have_count(2)
        write(spec, text.replace("move top(me.supply) to cell\n", "move top(me.suply) to cell\n"))
        line = text[: text.index("move top(me.supply) to cell\n")].count("\n") + 1
        expect(page.locator(".notice.error")).to_contain_text(f"game.yaml:{line}:")
        assert not is_over(page)
        write(
            spec,
            text.replace(
                "move top(me.supply) to cell\n", "move top(me.supply) to cell; me.score += 7\n"
            ),
        )
        expect(page.locator(".own .score b")).to_have_text("7")
        expect(page.locator(".notice")).to_have_text(re.compile("every move still stands"))
        assert page.locator('[data-key="z:b6"] .token').count() == 1
        click_a_move(page, random.Random(1))
        expect(page.locator(".notice")).to_have_count(0)


def test_the_page_outlives_the_server(chromium, tmp_path):
    server = Server(tmp_path, "tic-tac-toe", "--bots=human")
    with seated(chromium, server.url(server.seats[0])) as page:
        click(page, "z:b2")
        server.kill()
        expect(page.locator(".notice")).to_contain_text("does not answer")
        with serving(tmp_path, "tic-tac-toe", "--resume", f"--port={server.port}") as again:
            again.move("mark a1", 1)
            expect(page.locator(".token:is(.cell *)")).to_have_count(2)
            expect(page.locator(".notice")).to_have_count(0)


def test_a_move_by_keyboard_on_a_board_that_is_not_mirrored(chromium, tmp_path):
    options = "--seed=1", "--bots=human", "--lang=fa", "--save=game.json"
    with (
        serving(tmp_path, "pompeii", *options) as server,
        seated(chromium, server.url(server.seats[0])) as page,
    ):
        left, right = (
            page.locator(f'[data-key="z:{c}"]').bounding_box()["x"] for c in ("a1", "i1")
        )
        assert left < right and page.locator(".log").bounding_box()["x"] < left
        for key in ("ArrowDown", "Enter", "Escape", "Space", "ArrowRight", "ArrowUp", "Enter"):
            page.keyboard.press(key)
            page.wait_for_selector(IDLE)
        assert saved(tmp_path)["moves"] == ["place city4 b5"]
        assert not re.findall("[A-Za-z]{2,}", words_on(page))


MARKUP = "<img src=x onerror=document.body.remove()>"


def test_a_specs_text_stays_text(chromium, tmp_path):
    spec = f"""
        extends: starter
        name: "{MARKUP}"
        doc: "{MARKUP}"
        actions: {{play: {{doc: "{MARKUP}", say: "{MARKUP}"}}}}
        look:
          table: {{label: "{MARKUP}"}}
          items: {{card: {{note: "{MARKUP}", symbol: "<img>"}}}}
        text: {{en: {{names: {{hand: "{MARKUP}"}}, lines: {{Rules: "{MARKUP}"}}}}}}
    """
    write(tmp_path / "game.yaml", spec)
    with serving(tmp_path, "game.yaml") as server:
        with seated(chromium, server.url(server.seats[0])) as page:
            click_a_move(page, random.Random(1))
            write(tmp_path / "game.yaml", spec + f"    setup: {MARKUP}\n")
            expect(page.locator(".notice pre")).to_contain_text("<img")
            page.click("#show-rules")
            for part in (
                "h1",
                "#log",
                ".banner",
                ".card .note",
                ".pile .name:has-text('img')",
                "#rules",
            ):
                expect(page.locator(part).first).to_contain_text(MARKUP)
            assert page.locator("img").count() == 0
        with seated(chromium, server.url(server.host)) as page:
            assert (page.inner_text("h1"), page.locator("img[onerror]").count()) == (MARKUP, 0)


def test_the_host_opens_a_table(chromium, tmp_path):
    with serving(tmp_path, "pig") as server, seated(chromium, server.url(server.host)) as page:
        page.locator("select").first.select_option("3")
        page.locator(".seats select").last.select_option("human")
        page.click("#open-table")
        expect(page.locator("a")).to_have_count(3)
        page.goto(page.locator("a").last.get_attribute("href"))
        expect(page.locator(".own h2")).to_have_text("P3")


BOARDS = """
    components:
      boards:
        field: {attrs: {dry: [a1]}}
        road: {track: 12, of: card}
        loop: {ring: 9}
        comb: {hex: 3x3}
        web: {graph: {rome: [ostia, capua], ostia: [], capua: [], isle: []}}
    setup: move top(deck, 2) to road3; b2.wet = true
    look: {boards: {field: {cases: {wet: {colour: blue}}}}}
    actions:
      wait: {pick: {card: road3, a: loop, b: comb, c: web}}
"""


def test_every_shape_of_board_and_no_colour_without_words(chromium, overlay, tmp_path):
    with (
        serving(tmp_path, overlay(BOARDS), "--bots=human", "--save=game.json") as server,
        seated(chromium, server.url(server.seats[0])) as page,
    ):
        assert [page.inner_text(f'[data-key="z:{cell}"]') for cell in ("a1", "b2")] == [
            "dry",
            "wet",
        ]
        assert page.locator(".links path").count() == 11 + 9 + 2
        for key in ("i:road3#2", "z:loop9", "z:comb.b2", "z:isle"):
            click(page, key)
        assert saved(tmp_path)["moves"] == ["wait clubs2 loop9 comb.b2 isle"]
