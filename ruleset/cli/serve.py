"""`ruleset serve`"""

import errno
import math
import socket
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.cli import options, sitting
from ruleset.cli.options import EngineName
from ruleset.diagnostics import printable

if TYPE_CHECKING:
    from ruleset.serve.room import Room

USUAL_PORT = 8765


def serve(
    spec: sitting.Spec,
    saved: sitting.Saved = None,
    players: options.Players = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    bots: sitting.Seats = None,
    resume: sitting.Resume = False,
    sandbox: sitting.Sandbox = False,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help=f"The default is {USUAL_PORT}, if free."),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Listen here. `0.0.0.0` lets other devices in.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name that browsers may use for it. Repeatable."),
    ] = None,
    pause: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, max=60, help="The least that a bot waits.")
    ] = 0.6,
    engine: options.Engine = EngineName.auto,
    save: sitting.Save = None,
    lang: options.Lang = "en",
) -> None:
    """Play at a table in the browser, or step through a saved game."""
    from ruleset.serve.guard import Hosts
    from ruleset.serve.server import run

    if math.isnan(pause):
        raise typer.BadParameter("give a number of seconds", param_hint="--pause")
    wishes = spec, saved, resume, players, seed, settings, bots, sandbox, engine, save, lang
    # A port that is taken must be found before a new game takes the place of the latest one.
    with _listen(host, port) as listener:
        room = _room(sitting.Wishes(*wishes), pause)
        hosts = Hosts(listener.getsockname()[0], [host, *(allow_host or ())])
        name = hosts.best_name(allow_host[0] if allow_host else host)
        run(room, listener, hosts, f"http://{name}:{listener.getsockname()[1]}")


def _room(wishes: sitting.Wishes, pause: float) -> "Room":
    from ruleset.play.edition import Choices
    from ruleset.serve.links import Links, table_path
    from ruleset.serve.room import Room

    if not wishes.resume and not wishes.saved and sitting.is_saved_game(wishes.spec):
        match = sitting.take_up(Path(wishes.spec), None, wishes._replace(bots="human")).match
        room = Room(match.edition, None, Choices(), Links(None), pause)
        room.add(match, None)
        return room
    match, autosave, spec, choices, resumed = sitting.sit_down(wishes)
    links = Links(autosave.path)
    if resumed:
        links.take_over(resumed)
    room = Room(match.edition, spec, choices, links, pause)
    room.add(match, autosave)
    others = wishes._replace(players=None, seed=None, bots=None)
    for number in range(1, links.tables):
        path, save = (table_path(one, number) for one in (resumed or autosave.path, autosave.path))
        if path.exists():
            taken = sitting.take_up(path, spec, others, room.editions)
            room.add(taken.match, sitting.go_on_saving(taken, save))
        else:
            sitting.note(f"{path} is gone, so table {number + 1} begins anew")
            other = room.deal(match.edition, match.seats)
            room.add(other, sitting.begin_saving(save, other))
    links.write()
    return room


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise typer.BadParameter(
            printable(f"`{host}` is not an address"), param_hint="--host"
        ) from None
    try:
        listener = socket.create_server(
            (address[0], USUAL_PORT if port is None else port), family=family
        )
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(host, 0)
        option = "--host" if error.errno == errno.EADDRNOTAVAIL else "--port"
        cause = (error.strerror or "").partition(" (")[0]
        raise typer.BadParameter(f"nothing can listen there: {cause}", param_hint=option) from None
    # Connections inherit this. Without it, an answer's body can wait 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
