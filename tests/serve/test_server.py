"""`ruleset serve`, by its requests."""

import json
import os
import random
import select
import shutil
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

import pytest
from helpers import ROOT, write
from serving import Server, serving
from sweeps import size

from ruleset.serve.guard import Hosts

NOUGHTS = (ROOT / "specs/classics/tic-tac-toe.yaml").read_text("utf-8")
LONG = "extends: pig\nparams: {target: 500}"


def saved_moves(path):
    return json.loads(path.read_text("utf-8"))["moves"]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """After one move. No test may change it."""
    folder = tmp_path_factory.mktemp("table")
    with serving(folder, "tic-tac-toe", "--bots=human", "--save=game.json") as server:
        server.move("mark a1")
        before = (folder / "game.json").read_bytes(), server.view()
        yield server
        assert ((folder / "game.json").read_bytes(), server.view()) == before


GOOD = {"changes": 1, "move": "mark b2"}


@pytest.mark.parametrize(
    ("seat", "body", "headers", "status", "words"),
    [
        (1, {**GOOD, "changes": 0}, {}, 409, "moved on"),
        (1, {**GOOD, "changes": 2}, {}, 409, "moved on"),
        (0, GOOD, {}, 409, "not your turn"),
        (1, {**GOOD, "move": "mark a1"}, {}, 409, "The cell must be empty"),
        (1, {**GOOD, "move": ""}, {}, 409, "only mark"),
        (1, {**GOOD, "move": "mark \x1b[2J{x}"}, {}, 409, "\\u001b"),
        (1, {**GOOD, "move": "x" * 70_000}, {}, 413, "64,000 bytes"),
        (1, {**GOOD, "seat": 0}, {}, 400, "`changes`, `move`"),
        (1, {"changes": True, "move": "mark b2"}, {}, 400, "JSON object"),
        (1, {"move": "mark b2"}, {}, 400, "JSON object"),
        (1, b'{"changes": 1, "move": "\\ud800"}', {}, 400, "JSON object"),
        (1, b"[" * 60_000, {}, 400, "JSON object"),
        (1, b"\xff\xfe", {}, 400, "JSON object"),
        (1, GOOD, {"content_type": "text/plain"}, 415, "must be JSON"),
        (1, GOOD, {"origin": "http://elsewhere.invalid"}, 403, "Another site"),
        (1, GOOD, {"origin": "null"}, 403, "Another site"),
        (1, GOOD, {"origin": "http://127.0.0.1:1"}, 403, "Another site"),
        (1, GOOD, {"host": "elsewhere.invalid"}, 403, "--allow-host"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_refused(table, seat, body, headers, status, words):
    answer = table.raw(f"{table.seats[seat]}/move", body, **headers)
    assert (answer[0], words in json.loads(answer[2])["error"]) == (status, True), answer


def test_only_a_token_opens_anything(table):
    seat, host = table.seats[0].rpartition("/")[2], table.host.rpartition("/")[2]
    assert len({seat, host, table.seats[1].rpartition("/")[2]}) == 3 and len(seat) >= 22
    closed = [f"/seat/{host}/view", f"/host/{seat}/tables", f"/seat/{seat[:-1]}", "/host/%D9%BE"]
    closed += ["/game.json", "/static/../routes.py", "/static/%2e%2e/routes.py", "/static/%00"]
    assert [table.raw(path)[0] for path in closed] == [404] * len(closed)
    assert seat.encode() not in table.raw("/")[2]
    assert table.raw(f"{table.seats[0]}/review?step=0")[0] == 409
    assert table.raw(f"{table.seats[0]}/again", {"changes": 1})[0] == 409
    assert "default-src 'none'" in dict(table.raw(table.seats[0])[1])["content-security-policy"]


@pytest.mark.parametrize("seats", [["human"], ["human", "os:system"], ["human", "mcts:1000000"]])
def test_a_new_table_has_only_seats_that_are_on_offer(table, seats):
    assert table.raw(f"{table.host}/tables", {"seats": seats})[0] == 409


def test_a_request_that_is_cut_short_is_forgotten(table):
    with socket.create_connection(("127.0.0.1", table.port)) as line:
        head = f"POST {table.seats[1]}/move HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
        line.sendall(f"{head}Content-Type: application/json\r\n\r\n{json.dumps(GOOD)}".encode())
    assert table.view()["changes"] == 1 and "http://127.0.0.1:" in table.welcome


@pytest.mark.parametrize(
    ("bound", "host", "allowed"),
    [
        ("127.0.0.1", "localhost:80", True),
        ("127.0.0.1", "[::1]:80", True),
        ("127.0.0.1", "Table.Example:80", True),
        ("127.0.0.1", "192.0.2.7", False),
        ("127.0.0.1", "localhost.elsewhere.invalid", False),
        ("127.0.0.1", "localhost@elsewhere.invalid", False),
        ("127.0.0.1", "", False),
        ("0.0.0.0", "192.0.2.7:80", True),
        ("0.0.0.0", "elsewhere.invalid", False),
    ],
)
def test_host_names(bound, host, allowed):
    assert Hosts(bound, ["table.example"]).allow(host) == allowed


def test_a_doubled_move_is_made_once(tmp_path):
    with serving(tmp_path, "pig", "--bots=human", "--save=game.json") as server:
        paths, bodies = [f"{server.seats[0]}/move"] * 8, [{"changes": 0, "move": "roll"}] * 8
        with ThreadPoolExecutor(8) as pool:
            statuses = [status for status, *_ in pool.map(server.raw, paths, bodies)]
        assert sorted(statuses) == [200, *[409] * 7]
    assert saved_moves(tmp_path / "game.json") == ["roll"]


def test_killing_the_server_loses_no_acknowledged_move(cli, tmp_path):
    write(tmp_path / "long.yaml", LONG)
    rng, save, told, links = random.Random(7), tmp_path / "game.json", [], set()

    def keep_playing(server, moving):
        with suppress(OSError, HTTPException, json.JSONDecodeError):
            while (view := server.view())["player"] is not None:
                move = "roll" if view["changes"] % 3 else "stop"
                body = {"changes": view["changes"], "move": move}
                if server.raw(f"{server.seats[view['player']]}/move", body)[0] == 200:
                    told.append(move)
                    moving.set()

    for life in range(size(4, 12)):
        server = Server(
            tmp_path,
            "long.yaml",
            "--bots=human",
            "--seed=1",
            "--save=game.json",
            *["--resume"] * bool(life),
        )
        links.add(tuple(server.seats))
        assert server.view()["changes"] == len(told)
        player = threading.Thread(target=keep_playing, args=(server, moving := threading.Event()))
        player.start()
        assert moving.wait(60)
        time.sleep(rng.uniform(0, 0.08))
        server.kill()
        player.join()
        saved = saved_moves(save)
        # One more may have been saved, whose answer never left.
        assert saved[: len(told)] == told and len(saved) <= len(told) + 1
        told[:] = saved
    assert (len(links), cli("replay", save)[0]) == (1, 0)


def test_every_table_comes_back_with_its_links(cli, tmp_path):
    with serving(tmp_path, "pig") as first:
        room = first.ask(f"{first.host}/tables", {"seats": ["human", "random", "human"]})
        third = f"/seat/{room['tables'][1]['seats'][2]['token']}"
        first.seats.append(f"/seat/{room['tables'][1]['seats'][0]['token']}")
        first.move("stop", 1)
        view = first.until(lambda view: view["player"] == 2, 1)
    with serving(tmp_path, "pig", "--resume") as again:
        assert (again.host, again.seats) == (first.host, [*first.seats, third])
        assert again.view(1) == view
    (links,) = tmp_path.glob(".ruleset/games/*.links")
    assert links.stat().st_mode & 0o077 == 0
    with serving(tmp_path, "pig", "--resume", links.with_suffix(""), "--save=on.json") as moved:
        assert (moved.seats, moved.view(1)) == (again.seats, view)
    assert saved_moves(tmp_path / "on.table-2.json")[0] == "stop"
    assert cli("play", "hex", "--save=on.json")[0] == 0
    with serving(tmp_path, "hex", "--resume", "on.json") as other:
        assert len(other.seats) == 1 and other.seats[0] not in moved.seats


def test_a_move_that_cannot_be_saved_is_not_made(tmp_path):
    (folder := tmp_path / "saves").mkdir()
    with serving(tmp_path, "pig", "--bots=human", "--save=saves/game.json") as server:
        folder.rename(tmp_path / "away")
        assert server.raw(f"{server.seats[0]}/move", {"changes": 0, "move": "stop"})[0] == 503
        assert server.view()["changes"] == 0 and "cannot be written" in server.errors
        (tmp_path / "away").rename(folder)
        assert server.move("stop") == {"changes": 1}
        with serving(tmp_path, "saves/game.json", "--resume") as second:
            second.move("stop", 1)
        assert server.raw(f"{server.seats[1]}/move", {"changes": 1, "move": "roll"})[0] == 503
    assert saved_moves(folder / "game.json") == ["stop", "stop"]


def test_a_bot_tries_again_after_a_failed_save(tmp_path):
    write(tmp_path / "slow.py", SLOW)
    (folder := tmp_path / "saves").mkdir()
    with serving(
        tmp_path, "tic-tac-toe", "--bots=slow:Slow,human", "--save=saves/g.json"
    ) as server:
        folder.rename(tmp_path / "away")
        (tmp_path / "go").touch()
        assert server.until(lambda view: view["notices"])["changes"] == 0
        (tmp_path / "away").rename(folder)
        assert server.until(lambda view: view["changes"] == 1)["notices"] == []
        assert server.errors.count("cannot be written") == 1


SLOW = """
    import os, time
    class Slow:
        def choose(self, decision):
            while not os.path.exists("go"):
                sum(range(10_000))
            return decision.moves[0]
    class Broken:
        def choose(self, decision):
            raise ValueError(decision.view)
    class Gone:
        def choose(self, decision):
            os._exit(1)
    class Counting:
        asked = 0
        def choose(self, decision):
            self.asked += 1
            return decision.moves[self.asked]
    class Telling:
        def choose(self, decision):
            with open("pipe", "w") as pipe:
                print("thinking", file=pipe, flush=True)
                time.sleep(600)
"""


@pytest.mark.parametrize("bot", ["slow:Slow", "mcts:1000000"])
def test_a_thinking_bot_blocks_nobody(tmp_path, bot):
    write(tmp_path / "slow.py", SLOW)
    with serving(tmp_path, "chess", f"--bots=human,{bot}") as server:
        server.move("move e2 e4")
        room = server.ask(f"{server.host}/tables", {"seats": ["human", "greedy"]})
        server.seats.append(f"/seat/{room['tables'][1]['seats'][0]['token']}")
        server.move("move d2 d4", 1)
        server.until(lambda view: view["changes"] == 2, 1)
        assert server.view()["changes"] == 1
        server.ask(f"{server.seats[0]}/undo", {"changes": 1})
        assert server.view()["question"]
        server.process.send_signal(signal.SIGINT)
        assert (server.process.wait(60), server.errors) == (130, "")


def test_a_users_bot_remembers_until_a_move_is_taken_back(tmp_path):
    write(tmp_path / "slow.py", SLOW)
    with serving(tmp_path, "tic-tac-toe", "--bots=human,slow:Counting", "--save=g.json") as server:
        for changes, move in ((2, "mark c3"), (4, "mark b3"), (7, "mark a3")):
            if changes == 7:
                server.ask(f"{server.seats[0]}/undo", {"changes": 4})
            server.move(move)
            server.until(lambda view, changes=changes: view["changes"] == changes)
            last = saved_moves(tmp_path / "g.json")[-1]
            assert last == {2: "mark b1", 4: "mark a2", 7: "mark c1"}[changes]


def test_a_users_bot_does_not_outlive_the_server(tmp_path):
    write(tmp_path / "slow.py", SLOW)
    os.mkfifo(tmp_path / "pipe")
    server = Server(tmp_path, "pig", "--bots=slow:Telling,human")
    with (tmp_path / "pipe").open() as pipe:
        assert pipe.readline() == "thinking\n"
        server.kill()
        assert select.select([pipe], [], [], 60)[0] and pipe.read() == ""


@pytest.mark.parametrize(("bot", "cause"), [("Broken", "slow.py:9"), ("Gone", "has stopped")])
def test_a_bot_that_fails_tells_the_browser_no_secret(tmp_path, bot, cause):
    write(tmp_path / "slow.py", SLOW)
    with serving(tmp_path, "starter", f"--bots=slow:{bot},human", "--seed=987654") as server:
        view = server.until(lambda view: view["notices"])
        assert view["notices"] == [
            {"kind": "error", "title": "P1 cannot go on. The terminal says why.", "detail": ""}
        ]
        assert cause in server.errors


def test_a_move_that_meets_a_fault_names_its_line_and_no_seed(tmp_path):
    write(tmp_path / "game.yaml", NOUGHTS.replace("move top(me.supply)", "move top(a1)"))
    with serving(tmp_path, "game.yaml", "--seed=987654") as server:
        status, _, body = server.raw(f"{server.seats[0]}/move", {"changes": 0, "move": "mark b2"})
        assert (status, b"game.yaml:18:" in body, b"987654" in body) == (409, True, False)


def test_edits(tmp_path):
    spec, save = write(tmp_path / "game.yaml", NOUGHTS), tmp_path / "game.json"
    moves = ["mark a1", "mark b2", "mark c3", "mark a2"]

    def edit(old, new, test):
        write(spec, NOUGHTS.replace(old, new))
        return server.until(
            lambda view: any(test in n["title"] + n["detail"] for n in view["notices"]), 1
        )

    with serving(tmp_path, "game.yaml", "--bots=human", "--save=game.json") as server:
        for number, move in enumerate(moves):
            server.move(move, number % 2)
        original = save.read_bytes()
        assert edit("empty(cell)\n", "empty(cel)\n", "game.yaml:16:17: error")["steps"] == 4
        assert save.read_bytes() == original
        view = edit(
            "when: empty(cell)", "when: [empty(cell), cell != b2]", "`cell != b2` does not hold"
        )
        assert (view["steps"], len(view["notices"]), saved_moves(save)) == (1, 1, moves[:1])
        assert server.view(0)["notices"] == view["notices"]  # since this game has no secrets
        assert (tmp_path / "game.kept-1.json").read_bytes() == original
        assert edit("Tic-tac-toe", "Mended", "every move still stands")["steps"] == 4
        assert edit("players: 2", "players: 3", "is for 3 players")["steps"] == 4
        spec.unlink()
        server.until(lambda view: "cannot be read" in view["notices"][0]["detail"])
        edit("Tic-tac-toe", "Back", "every move")
        server.until(lambda view: len(view["notices"]) == 1)
        server.move("mark c1")
        assert (server.view()["notices"], saved_moves(save)) == ([], [*moves, "mark c1"])


@pytest.mark.parametrize("remove", [shutil.rmtree, lambda path: path.rename(f"{path}-old")])
def test_edits_are_followed_after_the_specs_folder_is_replaced(tmp_path, remove):
    (folder := tmp_path / "rules").mkdir()
    write(folder / "game.yaml", NOUGHTS)
    with serving(tmp_path, "rules/game.yaml") as server:
        for number, name in enumerate(("First", "Second", "Third"), 1):
            if name == "Second":
                remove(folder)
                folder.mkdir()
            write(folder / "game.yaml", NOUGHTS.replace("Tic-tac-toe", name))
            server.until(lambda view, number=number: view["changes"] == number)
            assert server.ask(f"{server.seats[0]}/layout")["name"] == name


def test_a_saved_game_is_only_stepped_through(cli, tmp_path):
    assert cli("run", "starter", "--seed=1", "--save=game.json")[0] == 0
    before = sorted(tmp_path.rglob("*.json*")), (tmp_path / "game.json").read_bytes()
    with serving(tmp_path, "game.json") as server:
        start = server.ask(f"{server.seats[0]}/review?step=0")
        assert all("name" in thing for thing in start["players"][1]["piles"][0]["things"])
        assert (start["step"], start["steps"], start["question"]) == (0, 10, None)
        assert server.raw(f"{server.seats[0]}/review?step=11")[0] == 400
        assert server.raw(f"{server.seats[0]}/again", {"changes": 10})[0] == 409
    assert (sorted(tmp_path.rglob("*.json*")), (tmp_path / "game.json").read_bytes()) == before


def test_a_port_that_is_taken_is_a_usage_error(cli, table, tmp_path):
    status, _, err = cli("serve", "pig", "--port", table.port)
    assert (status, "--port" in err, [*tmp_path.iterdir()]) == (2, True, [])
