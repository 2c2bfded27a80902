"""Parses a look's colours and pictures. It writes them out anew, so a spec cannot inject markup."""

import re
from typing import NamedTuple

import webcolors

from ruleset.diagnostics import unknown_name
from ruleset.diagnostics.codes import Code
from ruleset.spec.text.source import Span, Text

TINT = "tint"
SHAPE = "a shape is a colour, then `circle X Y R` or an SVG path such as `M0 0H100V50z`"
NUMBER = r"[-+]?(?:\d{1,6}(?:\.\d{1,6})?|\.\d{1,6})"
PATH_PART = re.compile(rf"[\s,]*(?:([MLHVCSQTAZmlhvcsqtaz])|({NUMBER}))[\s,]*", re.ASCII)
CIRCLE = re.compile(rf"circle +({NUMBER}) +({NUMBER}) +({NUMBER})", re.ASCII)
ARITY = dict(zip("mlhvcsqtaz", (2, 2, 1, 1, 6, 4, 4, 2, 7, 0), strict=True))
# The first six can be told apart with the common kinds of colour blindness.
SEAT_COLOURS = (
    *("#0b66b3", "#d9480f", "#f2c230", "#2b8a6e", "#b8529b", "#f1f3f5", "#6741d9", "#7a4a21"),
    *("#74c0fc", "#ffa8a8", "#a9e34b", "#343a40", "#0b7285", "#a61e4d", "#868e96", "#ffd8a8"),
)
SUITS = ("#2b8a3e", "#e8590c", "#c2255c", "#364fc7", "#9c36b5", "#0c8599", "#856404", "#495057")
PALE = ("#b2f2bb", "#ffec99", "#a5d8ff", "#ffc9c9", "#d0bfff", "#ffd8a8")


class Shape(NamedTuple):
    colour: str  # or TINT
    path: str


def colour(word: Span) -> str:
    try:
        if word.whole.startswith("#"):
            return str(webcolors.normalize_hex(word.whole))
        return str(webcolors.name_to_hex(word.whole))
    except ValueError:
        message, advice = f"`{word.words}` is not a colour", 'write a CSS name, or "#rrggbb"'
        raise unknown_name(word, message, webcolors.names(), "", advice, Code.LOOK) from None


def colours(text: Text) -> tuple[str, ...]:
    found = tuple(colour(Span(text, *word.span())) for word in re.finditer(r"\S+", text))
    if not 1 <= len(found) <= 2:
        raise text.error(Code.LOOK, "give one colour, or two with a space between")
    return found


def ink(background: tuple[str, ...]) -> str:
    """Returns black or white, whichever is easier to read on the background."""
    shades = [webcolors.hex_to_rgb(one) for one in background]
    light = sum(0.299 * r + 0.587 * g + 0.114 * b for r, g, b in shades) / len(shades)
    return "#1a1613" if light > 140 else "#ffffff"


def picture(text: Text) -> tuple[Shape, ...]:
    """Parses a picture, which has one shape on each line."""
    if re.search(r"\.(png|jpe?g|svg|gif|webp)\s*$", text, re.IGNORECASE):
        raise text.error(
            Code.LOOK, f"a picture is drawn from shapes, not read from a file; {SHAPE}"
        )
    shapes = []
    for line in re.finditer(r"(\S+)[^\S\n]*(.*)", text):
        fill = TINT if line[1] == TINT else colour(Span(text, *line.span(1)))
        if circle := CIRCLE.fullmatch(line[2].strip()):
            x, y, r = (
                abs(float(n)) if at == 2 else float(n) for at, n in enumerate(circle.groups())
            )
            arc = f"a{r:g} {r:g} 0 1 0"
            shapes.append(Shape(fill, f"M{x - r:g} {y:g}{arc} {2 * r:g} 0{arc} {-2 * r:g} 0z"))
        else:
            shapes.append(Shape(fill, _path(Span(text, *line.span(2 if line[2] else 1)))))
    return tuple(shapes)


def _path(span: Span) -> str:
    commands: list[tuple[re.Match[str], list[str]]] = []
    at = span.start
    while at < span.end:
        part = PATH_PART.match(span.text, at, span.end)
        if not part or not commands and part[1] not in ("M", "m"):
            raise Span(span.text, at, at + 1).error(Code.LOOK, SHAPE)
        if part[1]:
            commands.append((part, []))
        else:
            commands[-1][1].append(part[2])
        at = part.end()
    for command, numbers in commands:
        due = ARITY[command[1].lower()]
        if bool(due) != bool(numbers) or due and len(numbers) % due:
            message = f"`{command[1]}` takes {due} numbers at a time, and this has {len(numbers)}"
            raise Span(span.text, *command.span(1)).error(Code.LOOK, message)
    return "".join(command[1] + " ".join(numbers) for command, numbers in commands)
