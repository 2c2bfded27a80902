"""What `--resume` brings back, and what the commands say of a game that was interrupted."""

import re
import shlex
import socket

import pytest
from playwright.sync_api import expect
from serving import seated, serving


def test_an_open_page_goes_on_at_the_same_port_in_the_same_language(chromium, tmp_path):
    options = "--bots=human", "--lang=fa", "--allow-host=localhost"
    with (
        serving(tmp_path, "tic-tac-toe", *options) as first,
        seated(chromium, first.url(first.seats[1])) as page,
    ):
        first.kill()
        expect(page.locator(".notice")).to_have_count(1, timeout=60_000)
        with serving(tmp_path, "tic-tac-toe", "--resume", port=None) as again:
            assert again.welcome == first.welcome
            again.move("mark a1")
            expect(page.locator(".pickable")).to_have_count(8, timeout=60_000)
            assert page.get_attribute("html", "dir") == "rtl"


def test_a_port_that_has_been_taken_since_is_named(tmp_path):
    with serving(tmp_path, "pig") as first:
        first.move("stop")
    with (
        socket.create_server(("127.0.0.1", first.port)),
        serving(tmp_path, "pig", "--resume", port=None) as again,
    ):
        assert (again.seats, f"port {first.port} is taken" in again.errors) == (first.seats, True)


def test_the_terminal_keeps_its_language_unless_it_is_given_another(cli):
    cli("play", "pig", "--lang=fa", "--save=game.json")
    assert "پرونده" in cli("play", "game.json", "--resume")[1]
    assert "The game is saved" in cli("play", "game.json", "--resume", "--lang=en")[1]


def test_a_new_game_names_the_interrupted_one_and_does_not_hide_it(tmp_path):
    with serving(tmp_path, "pig", "--bots=human") as first:
        first.move("stop")
    with serving(tmp_path, "pig") as second:
        (hint,) = re.findall("unfinished; `ruleset serve (.*)` .* and its links", second.errors)
    for arguments in (["pig", "--resume"], shlex.split(hint)):
        with serving(tmp_path, *arguments) as again:
            assert (again.seats, again.view()["steps"]) == (first.seats, 1)


@pytest.fixture
def three_tables(tmp_path):
    """Gives each table's first link. One move has been made at each."""
    with serving(tmp_path, "pig", "--bots=human", "--save=game.json") as server:
        for _ in range(2):
            room = server.ask(f"{server.host}/tables", {"seats": ["human", "human"]})
        server.seats = [f"/seat/{table['seats'][0]['token']}" for table in room["tables"]]
        for table in range(3):
            server.move("stop", table)
    return server.seats


@pytest.mark.parametrize(("table", "size"), [(0, 0), (0, 300), (1, 300)])
def test_a_truncated_table_stops_no_other(chromium, tmp_path, three_tables, table, size):
    path = tmp_path / ("game.json", "game.table-2.json")[table]
    path.write_bytes(cut := path.read_bytes()[:size])
    with serving(tmp_path, "pig", "game.json", "--resume") as server:
        assert path.name in server.errors and f"table {table + 1} stays closed" in server.errors
        status, _, body = server.raw(f"{three_tables.pop(table)}/view")
        assert (status, b"could not be resumed" in body) == (404, True)
        assert [server.ask(f"{link}/view")["steps"] for link in three_tables] == [1, 1]
        with seated(chromium, server.url(server.host)) as page:
            page.click("#open-table")
            titles = [f"Table {number + 1}" for number in range(4) if number != table]
            expect(page.locator(".who h2")).to_have_text(titles, timeout=60_000)
    assert path.read_bytes() == cut


def test_damaged_links_lose_no_table(tmp_path, three_tables):
    (tmp_path / "game.json.links").write_text('{"host": ')
    with serving(tmp_path, "game.json", "--resume") as server:
        assert [server.view(seat)["steps"] for seat in range(6)] == [1] * 6
        assert "the links are new" in server.errors
