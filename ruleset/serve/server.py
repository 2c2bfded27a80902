"""Runs a room on uvicorn, and watches its spec."""

import asyncio
import logging
import os
import socket
import sys
import threading
from collections.abc import Iterator

import uvicorn

from ruleset.diagnostics import printable
from ruleset.serve.guard import Guard, Hosts
from ruleset.serve.room import Room
from ruleset.serve.routes import application
from ruleset.serve.table import report
from ruleset.spec.load.watching import saves

SWITCH_SECONDS = 0.001  # how long a search on the Python engine may keep a request waiting
INTERRUPTED = 130


class _Faults(logging.Handler):
    """Reports a bug in Ruleset as one line with no traceback, as the other commands do."""

    def emit(self, record: logging.LogRecord) -> None:
        if os.environ.get("RULESET_DEBUG"):
            report(self.format(record))
        elif record.exc_info and not isinstance(record.exc_info[1], asyncio.CancelledError):
            _report_fault(record.exc_info[1])


def _report_fault(error: BaseException | None) -> None:
    message = f"error: a fault in Ruleset itself ({printable(repr(error))})"
    report(f"{message}; set RULESET_DEBUG=1 to see where")


class _Server(uvicorn.Server):
    def __init__(self, room: Room, hosts: Hosts, address: str) -> None:
        super().__init__(
            uvicorn.Config(
                Guard(application(room), hosts),
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,  # it would print each seat's token
                proxy_headers=False,
                server_header=False,
                date_header=False,
                timeout_keep_alive=60,
                timeout_graceful_shutdown=1,
            )
        )
        self.room, self.address = room, address
        self.stopping = threading.Event()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for table in self.room.tables.values():
            table.publish()
        if self.room.spec:
            loop = asyncio.get_running_loop()
            threading.Thread(target=self._watch, args=(loop,), daemon=True).start()
        print("\n".join(map(printable, self._welcome())), flush=True)

    def _watch(self, loop: asyncio.AbstractEventLoop) -> None:
        spec = self.room.spec
        try:
            for _ in saves(lambda: [spec] if spec else [], self.stopping):
                if error := asyncio.run_coroutine_threadsafe(self.room.reload(), loop).exception():
                    _report_fault(error)
        except Exception as error:
            if not self.stopping.is_set():
                report(printable(f"note: edits of {spec} are no longer followed ({error})"))

    def _welcome(self) -> Iterator[str]:
        room, words = self.room, self.room.loaded.words
        yield words.line(words.game.name)
        for number, table in (pair for pair in room.tables.items() if not pair[1].closed):
            if len(room.links.tables) > 1:
                yield words.say("Table {number}", number=number + 1)
            for seat, token in room.tokens(number):
                seated = table.autosave and seat in table.match.people
                who = words.seat(seat) if seated else words.say("Watch")
                yield f"  {who}: {self.address}/seat/{token}"
        if first := room.links.first:
            yield f"{words.say('More tables')}: {self.address}/host/{room.links.host}"
            yield words.say("The game is saved in {file}", file=str(first))
        yield words.say("Ctrl-C stops the server.")

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.stopping.set()
        for table in self.room.tables.values():
            table.closed = True
            table.publish()
        await super().shutdown(sockets)


def run(room: Room, listener: socket.socket, hosts: Hosts, address: str) -> None:
    """Serves until Ctrl-C, and then ends the process."""
    for name in ("uvicorn.error", "asyncio"):
        logging.getLogger(name).addHandler(_Faults(logging.ERROR))
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        _Server(room, hosts, address).run([listener])
    except KeyboardInterrupt:
        # Everything is saved. An orderly exit would unload native code that a bot may be running.
        sys.stdout.flush()
        os._exit(INTERRUPTED)
