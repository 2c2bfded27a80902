"""Writes a rulebook as Markdown, as one HTML page, or as a PDF."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree import ElementTree

from ruleset.diagnostics import printable
from ruleset.publish.art import Image
from ruleset.publish.book import Block, Book, Entry, Figure, Table
from ruleset.publish.imposition import PAPERS
from ruleset.publish.kit import version_of
from ruleset.publish.text import cleaned
from ruleset.publish.typesetter import TEMPLATES, Typesetter

# The second part finds what would begin a list or a rule, if it stood at the start of a line.
MARKUP = re.compile(r"[\\`*_\[\]<>#|&~$!]|^[-+=]|(?:(?<=^\d)|(?<=^\d\d))[.)]")


def _markdown_text(text: str) -> str:
    lines = (MARKUP.sub(r"\\\g<0>", printable(line.strip())) for line in text.splitlines())
    return "\\\n".join(filter(None, lines))


def _markdown_line(text: str) -> str:
    return _markdown_text(" ".join(text.split()))


def markdown(book: Book, link: Callable[[str], str] | None) -> str:
    """`link` stores a picture's SVG and returns its address. With none, there are no pictures."""
    parts = [f"# {_markdown_line(book.title)}", _markdown_text(book.about)]
    for chapter in book.chapters:
        if blocks := [
            part for block in chapter.blocks for part in _markdown_block(block, link) if part
        ]:
            parts += [f"## {_markdown_line(chapter.heading)}", *blocks]
    return "\n\n".join(parts) + "\n"


def _markdown_block(block: Block, link: Callable[[str], str] | None) -> Iterator[str]:
    if isinstance(block, Table):
        head, *rows = ("| " + " | ".join(map(_markdown_line, row)) + " |" for row in block.rows)
        yield "\n".join([head, "|" + "---|" * len(block.rows[0]), *rows])
        return
    yield block.title and f"### {_markdown_line(block.title)}"
    yield _markdown_text(block.prose) if isinstance(block, Entry) else ""
    points = block.points if isinstance(block, Entry) else block.lines
    yield "\n".join(f"- {_markdown_line(point)}" for point in points)
    if isinstance(block, Figure) and link:
        for caption, svg in block.pictures:
            text = _markdown_line(caption)
            yield f"![{text}]({link(svg)})" + (text and f"\\\n{text}")


def html(book: Book) -> str:
    from jinja2 import Environment

    def address(svg: str) -> str:
        return Image(svg.encode(), ".svg", None).address

    pages = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = pages.from_string((TEMPLATES / "book.html").read_text("utf-8"))
    version = version_of(book.words)
    return str(
        cleaned(template.render(book=book, words=book.words, address=address, version=version))
    )


def pdf(book: Book, setter: Typesetter, paper: str) -> bytes:
    def block(one: Block) -> dict[str, Any]:
        found = {**one._asdict(), "type": type(one).__name__.lower()}
        if isinstance(one, Entry):
            found["sign"] = one.sign and setter.drawing(one.sign)
        elif isinstance(one, Figure):
            found["pictures"] = [
                [text, setter.drawing(svg), _ratio(svg)] for text, svg in one.pictures
            ]
        return found

    chapters = [{**one._asdict(), "blocks": [*map(block, one.blocks)]} for one in book.chapters]
    about = {"title": book.title, "about": book.about, "version": version_of(book.words)}
    digits = book.words.number("0123456789")
    data = {**about, "digits": digits, "paper": PAPERS[paper], "chapters": chapters}
    return setter.pdf("book", cleaned(data))


def _ratio(svg: str) -> float:
    root = ElementTree.fromstring(svg)
    return float(root.attrib["width"]) / float(root.attrib["height"])
