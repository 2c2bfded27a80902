"""Starts `ruleset serve` for a test, and talks to it as a browser or a script would."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import uvicorn

from ruleset.play.autosave import save_new_match
from ruleset.serve.guard import Guard, Hosts
from ruleset.serve.links import Address, Links
from ruleset.serve.room import Room
from ruleset.serve.routes import application

LINK = re.compile(r"http://[^/ ]+:(\d+)(/(seat|host)/[\w-]+)")


class Server:
    def __init__(self, folder, *args, port=0, command=("-m", "ruleset")):
        """With None for `port`, the server chooses. `command` is what Python runs."""
        options = ["--pause=0", *[f"--port={port}"] * (port is not None)]
        command = [sys.executable, *command, "serve", *options, *map(str, args)]
        self.log = folder / f"server-{os.urandom(4).hex()}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
                env={**os.environ, "RULESET_DEBUG": "1", "PYTHONUTF8": "1"},
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        self.welcome = ""
        while line := self.process.stdout.readline():
            self.welcome += line
            if re.search("Ctrl-C|کنترل", line):
                break
        links = LINK.findall(self.welcome)
        assert links, self.errors
        self.port = int(links[0][0])
        self.seats = [path for _, path, kind in links if kind == "seat"]
        self.host = next((path for _, path, kind in links if kind == "host"), None)

    @property
    def errors(self):
        return self.log.read_text("utf-8")

    def url(self, path):
        return f"http://127.0.0.1:{self.port}{path}"

    def raw(self, path, body=None, **headers):
        """The status, the headers and the bytes. A body that is not bytes goes as JSON."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        headers = {"Content-Type": "application/json"} | {
            name.replace("_", "-").title(): value for name, value in headers.items()
        }
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        try:
            connection.request("GET" if body is None else "POST", path, data, headers)
            answer = connection.getresponse()
            return answer.status, answer.getheaders(), answer.read()
        finally:
            connection.close()

    def ask(self, path, body=None):
        status, _, data = self.raw(path, body)
        assert status == 200, data
        return json.loads(data)

    def view(self, seat=0):
        return self.ask(f"{self.seats[seat]}/view")

    def until(self, test, seat=0):
        """The first view that passes."""
        stamp, deadline = "", time.monotonic() + 120
        while time.monotonic() < deadline:
            _, headers, data = self.raw(f"{self.seats[seat]}/view?after={stamp}")
            if test(view := json.loads(data)):
                return view
            stamp = dict(headers)["x-stamp"]
        raise AssertionError((view["notices"], self.errors))

    def move(self, move, seat=0):
        body = {"changes": self.view(seat)["changes"], "move": move}
        return self.ask(f"{self.seats[seat]}/move", body)

    def some_move(self, view, rng, seat=0):
        """Picks at random until there is a move."""
        question, path = view["question"], []
        while not question["move"]:
            path.append(rng.choice(question["options"])["key"])
            question = self.ask(
                f"{self.seats[seat]}/pick", {"changes": view["changes"], "path": path}
            )
        return question["move"]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@contextmanager
def serving(folder, *args, **options):
    server = Server(folder, *args, **options)
    try:
        yield server
    finally:
        server.kill()
    assert "Traceback" not in server.errors, server.errors


# The page waits out a double click after each move, which a test of many moves cannot afford.
HURRY = "const wait = setTimeout; window.setTimeout = (work, ms) => wait(work, ms / 20);"


@contextmanager
def seated(chromium, url, width=1280, height=800, hurry=False, **options):
    """A page in a browser of its own. It must meet no script error and ask no other server."""
    with chromium.new_context(viewport={"width": width, "height": height}, **options) as context:
        if hurry:
            context.add_init_script(HURRY)
        page, faults = context.new_page(), []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: faults.append(m.text) if "Security Policy" in m.text else None)
        origin = "/".join(url.split("/")[:3])
        page.on("request", lambda r: r.url.startswith(origin) or faults.append(r.url))
        page.goto(url)
        page.wait_for_selector("main section")
        yield page
        assert faults == []


CHOICES = ".pickable, button.option"
IDLE = "body:not([aria-busy=true])"


def changes(page):
    return int(page.get_attribute("body", "data-changes"))


def is_over(page):
    """Waits until the person has something to choose, or the game has ended."""
    page.wait_for_selector(f"{IDLE} :is({CHOICES}, #stepper input)")
    return page.locator("#stepper input").count() > 0


def click_a_move(page, rng):
    before = changes(page)
    while changes(page) == before:
        choices = page.locator("#place" if page.locator("#place").count() else CHOICES)
        choices.nth(rng.randrange(choices.count())).click()
        page.wait_for_selector(IDLE)


@contextmanager
def served_here(match, folder):
    """Serves a match from a thread, to save a process and a compile. Yields the seats' links."""
    room = Room(match.loaded, None, Links(None, Address(host="127.0.0.1", port=0, names=[])), 0)
    room.add(0, match, save_new_match(folder / "game.json", match))
    config = uvicorn.Config(Guard(application(room), Hosts("127.0.0.1", [])), log_config=None)
    config.lifespan = "off"
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield [f"{address}/seat/{token}" for _, token in room.tokens(0)]
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


def click(page, key):
    page.click(f'.lit[data-key="{key}"], [data-option="{key}"]')
    page.wait_for_selector(IDLE)


def words_on(page):
    """All the text of the page, with its rules and what a screen reader or a tooltip says."""
    names = (
        "[...document.querySelectorAll('[aria-label], [title]')].map(n => n.ariaLabel ?? n.title)"
    )
    rules = (
        "[...document.querySelectorAll('#rules :is(h3, h4, p, li, pre)')].map(n => n.textContent)"
    )
    return "\n".join([page.inner_text("body"), *page.evaluate(rules), *page.evaluate(names)])
