"""`ruleset serve`"""

import errno
import math
import socket
from typing import Annotated

import typer

from ruleset.cli import options, session
from ruleset.cli.options import EngineName
from ruleset.diagnostics import printable

USUAL_HOST, USUAL_PORT = "127.0.0.1", 8765


def serve(
    spec: session.Spec,
    saved: session.Saved = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: session.Seats = None,
    resume: session.Resume = False,
    sandbox: session.Sandbox = False,
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=65535,
            help=f"The default is {USUAL_PORT}, or a resumed game's own, if that is free.",
        ),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Listen here. `0.0.0.0` lets other devices in."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name that browsers may use for it. Repeatable."),
    ] = None,
    pause: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, max=60, help="The least that a bot waits.")
    ] = 0.6,
    engine: options.Engine = EngineName.auto,
    save: session.Save = None,
    lang: session.Lang = None,
) -> None:
    """Play at a table in the browser, or step through a saved game."""
    from ruleset.cli import rooms
    from ruleset.serve.guard import Hosts
    from ruleset.serve.links import Address, read_links
    from ruleset.serve.server import run

    if math.isnan(pause):
        raise typer.BadParameter("give a number of seconds", param_hint="--pause")
    given = spec, saved, resume, players, seed, settings, bots, sandbox, engine, save, lang
    match_options = session.MatchOptions(*given)
    found = session.find_saved(match_options) if resume else None
    old = read_links(found[0]) if found else None
    # The links that are open in browsers work again only at the same address.
    last = old and old.address or Address(host=USUAL_HOST, port=USUAL_PORT, names=[])
    host, names = host or last.host, allow_host or last.names
    # A port that is taken must be found before a new game takes the place of the latest one.
    with _listen(host, last.port if port is None else port, or_any=port is None) as listener:
        bound, number = listener.getsockname()[:2]
        if old and old.address and port is None and number != last.port:
            session.note(f"port {last.port} is taken, so the links below replace the old ones")
        address = Address(host=host, port=number, names=names)
        if found:
            room = rooms.resume(match_options, *found, old, address, pause)
        else:
            room = rooms.begin(match_options, address, pause)
        room.links.write()
        hosts = Hosts(bound, [host, *names])
        name = hosts.best_name(names[0] if names else host)
        run(room, listener, hosts, f"http://{name}:{number}")


def _listen(host: str, port: int, or_any: bool) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise typer.BadParameter(
            printable(f"`{host}` is not an address"), param_hint="--host"
        ) from None
    try:
        listener = socket.create_server((address[0], port), family=family)
    except OSError as error:
        if or_any and error.errno in (errno.EADDRINUSE, errno.EACCES):
            return _listen(host, 0, or_any=False)
        option = "--host" if error.errno == errno.EADDRNOTAVAIL else "--port"
        cause = (error.strerror or "").partition(" (")[0]
        raise typer.BadParameter(f"nothing can listen there: {cause}", param_hint=option) from None
    # Connections inherit this. Without it, an answer's body can wait 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
