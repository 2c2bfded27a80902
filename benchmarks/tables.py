"""A move's round trip with 50 tables in play, beside an empty request's at the same time.

Each table has two people at Pompeii. Both keep a request open for the next view, as browsers do.
"""

import asyncio
import json
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from statistics import quantiles
from typing import Any

from benchmarks.measure import RULESET, Result

TABLES = 50
PACES = (10.0, 3.0, 1.0)  # seconds from one move to the next at each table, on average
MOVES, WARM_UP = 500, 8  # the moves that are timed, and the seconds before timing starts


class Connection:
    """A minimal HTTP client. A slower one would add to both times, and flatter their ratio."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer
        self.stamp = ""

    @classmethod
    async def open(cls, port: int) -> "Connection":
        return cls(*await asyncio.open_connection("127.0.0.1", port))

    async def send(self, path: str, data: object = None) -> bytes:
        body = b"" if data is None else json.dumps(data).encode()
        head = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        self.writer.write(head.encode() + body)
        answer = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        headers = dict(re.findall(r"([\w-]+): (.*)\r", answer))
        self.stamp = headers.get("x-stamp", "")
        body = await self.reader.readexactly(int(headers.get("content-length", 0)))
        assert answer[9] == "2", body
        return body

    async def ask(self, path: str, data: object = None) -> Any:
        return json.loads(await self.send(path, data))


class Times:
    def __init__(self) -> None:
        self.moves: list[float] = []  # until the move is saved and acknowledged
        self.views: list[float] = []  # until its player also has the new view
        self.pings: list[float] = []


class Seat:
    def __init__(self, path: str) -> None:
        self.path = path
        self.body, self.arrived = b"", 0.0
        self.fresh = asyncio.Event()

    async def follow(self, port: int) -> None:
        poll = await Connection.open(port)
        while True:
            self.body = await poll.send(f"{self.path}/view?after={poll.stamp}")
            self.arrived = time.perf_counter()
            self.fresh.set()

    async def view(self, changes: int) -> Any:
        while not self.body.startswith(b'{"changes":%d,' % changes):
            self.fresh.clear()
            await self.fresh.wait()
        return json.loads(self.body)


async def _play(port: int, seats: list[Seat], pace: float, seed: int, times: Times) -> None:
    rng, line = random.Random(seed), await Connection.open(port)
    view = await seats[0].view(0)
    while True:
        if view["result"]:
            await line.send(f"{seats[0].path}/again", {"changes": view["changes"]})
            view = await seats[0].view(view["changes"] + 1)
        await asyncio.sleep(rng.uniform(0, pace))
        seat, at = seats[view["player"]], {"changes": view["changes"]}
        question, path = (await seat.view(view["changes"]))["question"], []
        while not question["move"]:
            path.append(rng.choice(question["options"])["key"])
            question = await line.ask(f"{seat.path}/pick", {**at, "path": path})
        await asyncio.sleep(rng.uniform(0, pace))
        began = time.perf_counter()
        await line.send(f"{seat.path}/move", {**at, "move": question["move"]})
        times.moves.append(time.perf_counter() - began)
        view = await seat.view(view["changes"] + 1)
        times.views.append(seat.arrived - began)


async def _ping(port: int, gap: float, times: Times) -> None:
    rng, line = random.Random(0), await Connection.open(port)
    while True:
        await asyncio.sleep(rng.uniform(0, 2 * gap))
        began = time.perf_counter()
        await line.send("/ping")
        times.pings.append(time.perf_counter() - began)


async def _measure(port: int, host: str, pace: float) -> Times:
    line = await Connection.open(port)
    while len((room := await line.ask(f"{host}/tables"))["tables"]) < TABLES:
        await line.send(f"{host}/tables", {"seats": ["human", "human"]})
    tables = [[Seat(f"/seat/{one['token']}") for one in table["seats"]] for table in room["tables"]]
    times = Times()
    work = asyncio.gather(
        _ping(port, pace / TABLES, times),
        *(seat.follow(port) for seats in tables for seat in seats),
        *(_play(port, seats, pace, n, times) for n, seats in enumerate(tables)),
    )
    await asyncio.sleep(WARM_UP)
    del times.moves[:], times.views[:], times.pings[:]
    with suppress(TimeoutError):
        await asyncio.wait_for(work, MOVES * pace / TABLES)
    return times


def results() -> Iterator[Result]:
    for pace in PACES:
        command = [RULESET, "serve", "pompeii", "--bots", "human", "--port", "0"]
        with tempfile.TemporaryDirectory() as folder:
            server = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
            try:
                links = (re.search(r":(\d+)(/host/\S+)", line) for line in server.stdout or ())
                port, host = next(filter(None, links)).groups()
                times = asyncio.run(_measure(int(port), host, pace))
            finally:
                server.kill()
                server.wait()
        timed = times.moves, times.pings, times.views
        move, empty, view = (1000 * quantiles(some, n=20)[-1] for some in timed)
        yield Result(
            f"move / empty, p95, {TABLES / pace:.0f} moves a second",
            f"{move / empty:.2f}x ({move:.1f}, {empty:.1f}; view {view:.1f} ms)",
            "at most 5x",
            move <= 5 * empty,
        )
