"""Turns away requests that another site could have caused, and sets the headers of every answer."""

import ipaddress
import re
import socket
from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = re.compile(r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]+))(?::[0-9]{1,5})?", re.ASCII)
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class Hosts:
    """Decides which `Host` headers to accept, as a defence against DNS rebinding.

    Another site can point its own name at this machine, so only known names are accepted. A numeric
    address cannot be redirected in that way.
    """

    def __init__(self, bound: str, names: Iterable[str]) -> None:
        self.address = ipaddress.ip_address(bound.partition("%")[0])
        self.names = {"localhost", *(name.lower() for name in names)}
        if not self.address.is_loopback:
            self.names |= {name := socket.gethostname().lower(), f"{name}.local"}

    def allow(self, host: str) -> bool:
        if not (found := HOST.fullmatch(host)):
            return False
        name = (found[1] or found[2]).lower()
        try:
            return (
                name in self.names
                or ipaddress.ip_address(name).is_loopback
                or not self.address.is_loopback
            )
        except ValueError:
            return False

    def best_name(self, given: str) -> str:
        """Returns the host to put in links. A browser cannot use a wildcard such as `0.0.0.0`."""
        if given in ("0.0.0.0", "::", "0"):
            return socket.gethostname()
        return f"[{given}]" if ":" in given else given


class Guard:
    """ASGI middleware that checks `Host` and `Origin`, and adds the security headers."""

    def __init__(self, app: ASGIApp, hosts: Hosts) -> None:
        self.app, self.hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = {name for name, _ in message["headers"]}  # An image has its own policy.
                message["headers"] = [*message["headers"], *(h for h in HEADERS if h[0] not in own)]
            await send(message)

        cause = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        answer = JSONResponse({"error": cause}, 403) if cause else self.app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "")
        if not self.hosts.allow(host):
            return "This table is not served under that name. `--allow-host` adds one."
        if any(
            one not in (f"http://{host}", f"https://{host}") for one in headers.getlist("origin")
        ):
            return "Another site cannot send requests to this table."
        return None
