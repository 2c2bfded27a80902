"""Corners, edges, shapes and tiles at the table, in Chromium."""

import math
import random

import pytest
from playwright.sync_api import expect
from serving import click_a_move, is_over, seated, serving
from sweeps import sample
from test_browser import click, saved

OPTIONS = "--seed=1", "--bots=human", "--players=2", "--save=game.json"


def middle(page, key):
    box = page.locator(f'[data-key="{key}"]').bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_corners_and_edges_lie_where_they_are_named(chromium, tmp_path):
    with (
        serving(tmp_path, "island", *OPTIONS) as server,
        seated(chromium, server.url(server.seats[0])) as page,
    ):
        cell, east = middle(page, "z:c3"), middle(page, "z:d3")
        width = abs(east - cell)
        assert abs(middle(page, "z:c3_top") - (cell - 1j * width / math.sqrt(3))) < 2
        assert abs(middle(page, "z:c3_east") - (cell + east) / 2) < 2
        click(page, "z:c3_top")
        click(page, "z:c3_northeast")
        assert saved(tmp_path)["moves"] == ["land c3_top", "explore c3_northeast"]


def test_a_tile_is_previewed_and_turned_and_the_table_is_cropped(chromium, tmp_path):
    with (
        serving(tmp_path, "tiles", *OPTIONS) as server,
        seated(chromium, server.url(server.seats[0])) as page,
    ):
        assert page.locator(".cell").count() == 25
        before = page.locator(".board").bounding_box()["width"]
        page.click('[aria-label="Zoom in"]')
        assert page.locator(".board").bounding_box()["width"] > 1.4 * before
        for cell in page.locator(".cell.pickable").all():
            cell.click()
            if page.is_enabled("#turn"):
                break
        first = page.get_attribute("#place", "data-option")
        page.click("#turn")
        assert page.get_attribute("#place", "data-option") != first
        expect(page.locator(".preview")).to_have_count(1)
        place = page.get_attribute("#place", "data-option").removeprefix("v:")
        page.click("#place")
        page.locator(".mark.lit").first.click()
        expect(page.locator("#log .move")).to_have_count(2)
        lay, claim = saved(tmp_path)["moves"]
        assert lay == f"lay {place}" and claim.startswith(f"claim {place.split('/')[0]}/")


@pytest.mark.parametrize("name", sample(["quilt", "railways"], 1))
def test_moves_are_made_on_a_phone(chromium, tmp_path, name):
    with (
        serving(tmp_path, name, "--seed=2", "--bots=human,random", "--save=game.json") as server,
        seated(chromium, server.url(server.seats[0]), 375, 700, True, has_touch=True) as page,
    ):
        rng = random.Random(2)
        for _ in range(4):
            assert not is_over(page)
            assert page.evaluate("document.documentElement.scrollWidth") == 375
            click_a_move(page, rng)
        assert len(saved(tmp_path)["moves"]) >= 4 and page.inner_text("#notices") == ""
