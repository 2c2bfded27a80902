"""Answers the requests that a browser can make. docs/architecture.md lists them."""

import asyncio
import io
import os
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from ruleset.diagnostics import PlayError, RulesetError, printable
from ruleset.play.capturing import capture_last_move
from ruleset.play.match import Match, Refused, secret_seed
from ruleset.play.picking import Picker
from ruleset.play.refusals import why_not
from ruleset.saves.format import LONGEST_NAME, LONGEST_NOTE, Note
from ruleset.serve.layout import Packed, images_of, layout_of, page_words
from ruleset.serve.room import Room
from ruleset.serve.scene import Scene
from ruleset.serve.table import GameTable, report
from ruleset.spec.load.files import find_image

STATIC = Path(__file__).with_name("static")
# Python would ask the Windows registry, which can call a script `text/plain`. No browser runs that.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
IMAGE_TYPES = {
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
# An SVG file can hold a script, which must not run if someone opens the image by itself.
IMAGE_HEADERS = {
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    "cache-control": "private, max-age=60",
}
MAX_BODY = 64_000
POLL_SECONDS = 25


class _Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class RevisionBody(_Body):
    changes: int  # the match's revision, in the view that the person was looking at


class MoveBody(RevisionBody):
    move: Annotated[str, Field(max_length=2000)]


class PickBody(RevisionBody):
    path: Annotated[list[str], Field(max_length=200)]


class WhyBody(PickBody):
    key: Annotated[str, Field(max_length=2000)]


class NameBody(_Body):
    name: str


class NoteBody(_Body):
    step: Annotated[int, Field(ge=0)]
    text: str


class CloseBody(_Body):
    table: int
    closed: bool


class TableBody(_Body):
    seats: Annotated[list[str], Field(max_length=100)]


B = TypeVar("B", bound=_Body)
SeatHandler = Callable[[Request, GameTable, int], Awaitable[Response]]


async def _read(request: Request, shape: type[B]) -> B:
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "A request must be JSON, with `Content-Type: application/json`.")
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise HTTPException(413, f"A request can have {MAX_BODY:,} bytes at most.")
    try:
        return shape.model_validate_json(body)
    except ValidationError:
        keys = ", ".join(f"`{key}`" for key in shape.model_fields)
        raise HTTPException(400, f"This request takes a JSON object with just {keys}.") from None


def _packed(packed: Packed) -> Response:
    return Response(packed.body, headers={"x-stamp": packed.stamp}, media_type="application/json")


def _done(table: GameTable) -> Response:
    """Acknowledges a change. The new view arrives by the browser's long poll, as for all seats."""
    return JSONResponse({"changes": table.match.revision})


def _file(name: str) -> Response:
    return FileResponse(STATIC / name, media_type=MEDIA_TYPES[Path(name).suffix])


async def static_file(request: Request) -> Response:
    wanted = request.path_params["name"]
    if wanted not in os.listdir(STATIC) or Path(wanted).suffix not in MEDIA_TYPES:
        raise HTTPException(404)
    return _file(wanted)


async def seat_page(request: Request, table: GameTable, seat: int) -> Response:
    return _file("table.html")


async def layout(request: Request, table: GameTable, seat: int) -> Response:
    return _packed(layout_of(table.match.loaded, table.match.sandbox))


async def view(request: Request, table: GameTable, seat: int) -> Response:
    return _packed(await table.next_view(seat, request.query_params.get("after", ""), POLL_SECONDS))


async def review(request: Request, table: GameTable, seat: int) -> Response:
    step, match = request.query_params.get("step", ""), table.match
    if not table.is_revealed:
        raise Refused(match.loaded.words.say("A game can be stepped through once it is over."))
    if not (step.isdecimal() and len(step) < 10 and int(step) < len(match.steps)):
        raise HTTPException(400, f"`step` is from 0 to {len(match.steps) - 1}.")
    return _packed(table.scene_at(seat, int(step)).packed)


def _require_turn(match: Match, seat: int) -> None:
    if match.state.player != seat or seat not in match.people:
        raise Refused(match.loaded.words.say("It is not your turn."))


def _deciding(table: GameTable, seat: int, revision: int) -> tuple[Scene, Picker]:
    table.check(revision)
    if (picker := (scene := table.scene(seat)).picker) is None:
        raise Refused(table.match.loaded.words.say("It is not your turn."))
    return scene, picker


async def pick(request: Request, table: GameTable, seat: int) -> Response:
    body = await _read(request, PickBody)
    scene, picker = _deciding(table, seat, body.changes)
    return JSONResponse(scene.question_json(picker.ask(body.path)))


async def why(request: Request, table: GameTable, seat: int) -> Response:
    body = await _read(request, WhyBody)
    _, picker = _deciding(table, seat, body.changes)
    return JSONResponse({"text": why_not(picker, body.path, body.key)})


async def hint(request: Request, table: GameTable, seat: int) -> Response:
    scene, _ = _deciding(table, seat, (await _read(request, RevisionBody)).changes)
    suggested = scene.state.find_legal(await table.hint())
    assert suggested
    return JSONResponse(scene.hint_json(suggested))


def _typed(table: GameTable, text: str, longest: int) -> str:
    """Returns what a person has typed, on one line and with no control characters."""
    line = printable(" ".join(text.split()))
    if len(line) > longest:
        say = table.match.loaded.words.say
        raise Refused(say("That is too long. The most is {count} characters.", count=longest))
    return line


async def name(request: Request, table: GameTable, seat: int) -> Response:
    typed = _typed(table, (await _read(request, NameBody)).name, LONGEST_NAME)
    if seat not in table.match.people:
        raise Refused(table.match.loaded.words.say("That is not one of the choices."))
    await table.annotate(lambda match: match.named(seat, typed))
    return _done(table)


async def note(request: Request, table: GameTable, seat: int) -> Response:
    body = await _read(request, NoteBody)
    if text := _typed(table, body.text, LONGEST_NOTE):
        await table.annotate(lambda match: match.noted(Note(seat=seat, step=body.step, text=text)))
    return _done(table)


async def move(request: Request, table: GameTable, seat: int) -> Response:
    body = await _read(request, MoveBody)

    def play(match: Match) -> Match:
        _require_turn(match, seat)
        return match.played(body.move)

    await table.request(body.changes, play)
    return _done(table)


async def undo(request: Request, table: GameTable, seat: int) -> Response:
    body = await _read(request, RevisionBody)
    await table.request(body.changes, lambda m: m.undone(seat if seat in m.people else None))
    return _done(table)


async def again(request: Request, table: GameTable, seat: int) -> Response:
    def deal(old: Match) -> Match:
        if not (old.state.over or old.sandbox):
            raise Refused(old.loaded.words.say("This game is not over."))
        new = Match.begin(old.loaded, old.seats, old.sandbox, secret_seed())
        return new._replace(revision=old.revision + 1, names=old.names)

    await table.request((await _read(request, RevisionBody)).changes, deal, keep=True)
    return _done(table)


def application(room: Room) -> Starlette:
    def no_link() -> str:
        return room.loaded.words.say("Open your own link, which `ruleset serve` has printed.")

    def seat_route(path: str, handler: SeatHandler, method: str) -> Route:
        async def endpoint(request: Request) -> Response:
            if (found := room.seats.get(token := request.path_params["token"])) is None:
                say = room.loaded.words.say
                closed = say("This table could not be resumed. The terminal says why.")
                raise HTTPException(404, closed if room.is_lost(token) else no_link())
            if room.is_closed_by_host(found[0]):
                raise HTTPException(410, room.loaded.words.say("The host has closed this table."))
            return await handler(request, *found)

        return Route("/seat/{token}" + path, endpoint, methods=[method])

    async def image(request: Request, table: GameTable, seat: int) -> Response:
        written = images_of(table.match.loaded).get(request.query_params.get("key", ""))
        # A saved game can claim to lie anywhere, so its project is that of the working folder.
        path = written and find_image(room.spec or Path("saved-game"), written)
        if not (path and os.access(path, os.R_OK)):
            raise HTTPException(404, "There is no such image in the project.")
        media_type = IMAGE_TYPES[path.suffix.lower()]
        return FileResponse(path, media_type=media_type, headers=IMAGE_HEADERS)

    async def test(request: Request, table: GameTable, seat: int) -> Response:
        table.check((await _read(request, RevisionBody)).changes)
        entry, outcome = await asyncio.to_thread(capture_last_move, table.match, room.spec)
        return JSONResponse({"test": entry, "text": outcome})

    def require_host(request: Request) -> None:
        given = request.path_params["token"].encode("utf-8", "replace")
        if not secrets.compare_digest(given, room.links.host.encode()):
            raise HTTPException(404, no_link())

    async def host_page(request: Request) -> Response:
        require_host(request)
        return _file("host.html")

    async def tables(request: Request) -> Response:
        require_host(request)
        if request.method == "POST":
            await room.open_table((await _read(request, TableBody)).seats)
        return JSONResponse({**page_words(room.loaded.words), **room.overview()})

    async def close(request: Request) -> Response:
        require_host(request)
        body = await _read(request, CloseBody)
        await room.set_closed(body.table, body.closed)
        return JSONResponse({**page_words(room.loaded.words), **room.overview()})

    async def qr_code(request: Request) -> Response:
        import segno

        require_host(request)
        if (token := request.query_params.get("seat", "")) not in room.seats:
            raise HTTPException(404, no_link())
        # Behind a proxy, only the browser knows whether the link begins with `https`.
        scheme = "https" if request.query_params.get("scheme") == "https:" else "http"
        drawing = io.BytesIO()
        code = segno.make(f"{scheme}://{request.headers['host']}/seat/{token}")
        code.save(drawing, kind="svg", light="white", omitsize=True)
        return Response(drawing.getvalue(), media_type="image/svg+xml", headers=IMAGE_HEADERS)

    async def front(request: Request) -> Response:
        return PlainTextResponse(no_link())

    async def ping(request: Request) -> Response:
        return Response(status_code=204)

    async def refuse(request: Request, error: Exception) -> Response:
        status, message, detail = 409, str(error), ""
        say = room.loaded.words.say
        if isinstance(error, HTTPException):
            status, message = error.status_code, error.detail
        elif isinstance(error, PlayError):
            report(error)
            message, detail = say("The rules cannot carry that out."), str(error.diagnostic)
        elif isinstance(error, ClientDisconnect):
            status, message = 400, "The request was cut short."
        elif not isinstance(error, Refused):
            report(error)
            status, message = (
                503,
                say("Nothing has changed, because of an error. The terminal says why."),
            )
        if "text/html" in request.headers.get("accept", ""):
            return PlainTextResponse(message, status)
        return JSONResponse({"error": message, "detail": detail}, status)

    return Starlette(
        routes=[
            Route("/ping", ping),
            *(
                seat_route(f"/{one.__name__}", one, "POST")
                for one in (move, pick, why, hint, undo, again, name, note, test)
            ),
            *(seat_route(f"/{one.__name__}", one, "GET") for one in (view, layout, review, image)),
            seat_route("", seat_page, "GET"),
            Route("/host/{token}", host_page),
            Route("/host/{token}/tables", tables, methods=["GET", "POST"]),
            Route("/host/{token}/close", close, methods=["POST"]),
            Route("/host/{token}/qr", qr_code),
            Route("/static/{name}", static_file),
            Route("/", front),
        ],
        exception_handlers=dict.fromkeys((HTTPException, RulesetError, ClientDisconnect), refuse),
    )
