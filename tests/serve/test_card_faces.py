"""Cards with names, texts and images, at the table."""

import json

from helpers import write
from playwright.sync_api import expect
from printed_games import ART, LONG, SHOWN_NAMES, camp, odd
from serving import IDLE, seated, serving


def test_odd_names_stay_text(chromium, tmp_path):
    odd(tmp_path)
    with (
        serving(tmp_path, "odd.yaml", "--bots=human") as server,
        seated(chromium, server.url(server.seats[0])) as page,
    ):
        assert sorted(page.locator(".own .label").all_text_contents()) == sorted(SHOWN_NAMES)
        assert {*SHOWN_NAMES} <= {*page.locator("#rules :is(h4, .label)").all_text_contents()}
        page.locator(".pickable", has_text="<script>").click()
        page.wait_for_selector(IDLE)
        expect(page.locator("#log")).to_contain_text("P1 chooses play <script>alert(1)</script>")
        assert page.locator("body script").count() == 0


def test_a_whole_card_fits_a_phone(chromium, tmp_path):
    camp(tmp_path)
    with (
        serving(tmp_path, "camp.yaml", "--bots=human") as server,
        seated(chromium, server.url(server.seats[0]), 375, 700) as page,
    ):
        expect(page.locator(".own img")).to_have_js_property("naturalHeight", 90)
        text = page.locator(".own .text", has_text=LONG)
        assert text.evaluate("node => node.scrollHeight <= node.clientHeight + 1")
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        page.locator(".pickable", has_text="Drummer's Boy").click()
        expect(page.locator(".own .facts .above")).to_have_text("reach4▲")


def image_path(server):
    (key,) = server.ask(f"{server.seats[0]}/layout")["kinds"]["card"]["images"]
    return f"{server.seats[0]}/image?key={key}"


def test_an_image_is_served_only_from_the_project(tmp_path):
    (project := tmp_path / "project").mkdir()
    camp(project)
    outside = write(tmp_path / "outside.svg", ART)
    with serving(project, "camp.yaml", "--bots=human", "--save=game.json") as server:
        status, headers, body = server.raw(path := image_path(server))
        assert (status, body.decode(), dict(headers)["content-type"]) == (200, ART, "image/svg+xml")
        assert "sandbox" in dict(headers)["content-security-policy"]
        assert server.raw(f"{server.seats[0]}/image?key=art.svg")[0] == 404
        (project / "art.svg").unlink()
        (project / "art.svg").symlink_to(outside)
        assert server.raw(path)[0] == 404
    saved = (project / "game.json").read_text("utf-8")
    assert "art: art.svg" in saved
    forged = saved.replace("art: art.svg", "art: ../outside.svg")
    write(project / "game.json", json.dumps(json.loads(forged)))
    with serving(project, "game.json") as server:
        assert server.raw(image_path(server))[0] == 404
