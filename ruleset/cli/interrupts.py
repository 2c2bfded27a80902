"""Makes Ctrl-C work even inside one long native call, such as a large compile.

Python runs a signal handler only between native calls. So a thread watches for the signal, and ends
the process if the handler has not run within `GRACE_SECONDS`. That is rare, because the engine
returns to Python often while it plays.
"""

import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

GRACE_SECONDS = 0.6
INTERRUPTED = 130
SHOW_CURSOR = b"\x1b[?25h\n"  # a progress bar hides the cursor


@contextmanager
def prompt_interrupts() -> Iterator[None]:
    usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not usual or threading.current_thread() is not threading.main_thread():
        yield
        return
    noticed = threading.Event()

    def interrupt(*_: object) -> None:
        noticed.set()
        raise KeyboardInterrupt

    def watch() -> None:
        with reader:
            while number := reader.recv(1):
                ours = number[0] == signal.SIGINT and signal.getsignal(signal.SIGINT) is interrupt
                if ours and not noticed.wait(GRACE_SECONDS):
                    os.write(2, SHOW_CURSOR if sys.stderr.isatty() else b"")
                    os._exit(INTERRUPTED)

    reader, writer = socket.socketpair()
    writer.setblocking(False)
    threading.Thread(target=watch, daemon=True).start()
    before = signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.set_wakeup_fd(before)
        writer.close()
