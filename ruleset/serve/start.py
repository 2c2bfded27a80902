"""Starts the server: takes a port, opens the tables, and serves them."""

import errno
import socket

from ruleset.output import note
from ruleset.play.session import MatchOptions, find_saved
from ruleset.serve import opening, server
from ruleset.serve.defaults import USUAL_HOST, USUAL_PORT
from ruleset.serve.guard import Hosts
from ruleset.serve.links import Address, read_links
from ruleset.usage import OptionError


def serve(
    options: MatchOptions, host: str | None, port: int | None, names: list[str] | None, pause: float
) -> None:
    """Serves a game until Ctrl-C. `names` are other names that browsers may use for the host.

    What is not given of the address is taken from the resumed game, because the links that are open
    in browsers work again only at the same address. `pause` is the least that a bot waits.
    """
    found = find_saved(options) if options.resume else None
    old = read_links(found[0]) if found else None
    last = old and old.address or Address(host=USUAL_HOST, port=USUAL_PORT, names=[])
    host, names = host or last.host, names or last.names
    # The port comes first, so that a server which cannot start does not replace the latest game.
    with _listen(host, last.port if port is None else port, or_any=port is None) as listener:
        bound, number = listener.getsockname()[:2]
        if old and old.address and port is None and number != last.port:
            note(f"port {last.port} is taken, so the links below replace the old ones")
        address = Address(host=host, port=number, names=names)
        if found:
            room = opening.resumed_room(options, *found, old, address, pause)
        else:
            room = opening.new_room(options, address, pause)
        room.links.write()
        hosts = Hosts(bound, [host, *names])
        name = hosts.best_name(names[0] if names else host)
        server.run(room, listener, hosts, f"http://{name}:{number}")


def _listen(host: str, port: int, or_any: bool) -> socket.socket:
    """Opens the socket. With `or_any`, any free port will do if this one cannot be had."""
    try:
        family, *_, address = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise OptionError(f"`{host}` is not an address", "--host") from None
    try:
        listener = socket.create_server((address[0], port), family=family)
    except OSError as error:
        if or_any and error.errno in (errno.EADDRINUSE, errno.EACCES):
            return _listen(host, 0, or_any=False)
        option = "--host" if error.errno == errno.EADDRNOTAVAIL else "--port"
        # `create_server` adds the address to the system's own error, which it keeps as context.
        cause = (error.__context__ if isinstance(error.__context__, OSError) else error).strerror
        raise OptionError(f"nothing can listen there: {cause}", option) from None
    # Connections inherit this. Without it, an answer's body can wait 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
