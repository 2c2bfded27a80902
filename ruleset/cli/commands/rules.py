"""`ruleset rules`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

from ruleset.cli import options, publishing
from ruleset.cli.publishing import PaperName
from ruleset.output import check_output, make_folder, write_atomically
from ruleset.usage import OptionError

if TYPE_CHECKING:
    from ruleset.publish.book import Book

SUFFIXES = (".md", ".html", ".pdf")


def rules(
    spec: options.Spec,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .md, .html or .pdf file. The default is to print Markdown.",
        ),
    ] = None,
    players: options.Players = None,
    seed: options.Seed = 0,
    settings: options.Settings = None,
    paper: publishing.Paper = PaperName.a4,
    lang: options.Lang = "en",
    as_json: options.Json = False,
) -> None:
    """Write the rulebook, from the same words as the table's."""
    from ruleset.publish import book_formats
    from ruleset.publish.art import Art
    from ruleset.publish.book import Book
    from ruleset.publish.typesetter import typesetter

    suffix = output.suffix.lower() if output else ".md"
    if suffix not in SUFFIXES:
        raise OptionError(f"the file's name must end in one of {', '.join(SUFFIXES)}", "--output")
    path, document = check_output(output, "--output"), options.read_spec(spec)
    art = Art(publishing.spec_path(document))
    book = Book(publishing.load(document, players, settings, lang, most=False), art, seed or 0)
    found, text = [*book.warnings, *art.warnings], book_formats.markdown(book, None)
    if path and suffix == ".pdf":
        with typesetter(book.words) as setter:
            write_atomically(path, book_formats.pdf(book, setter, paper.value))
            found += setter.warnings
    elif path:
        write_atomically(
            path, book_formats.html(book) if suffix == ".html" else _with_pictures(book, path)
        )
    warnings = publishing.warn([*found, *publishing.missing_words(book.loaded)])
    if as_json:
        print(json.dumps({"file": output and str(output), "markdown": text, "warnings": warnings}))
    else:
        print(f"Wrote {output}." if output else text.rstrip())


def _with_pictures(book: "Book", path: Path) -> str:
    """Returns the Markdown, after writing its pictures to a folder beside the file."""
    from ruleset.publish.book_formats import markdown

    folder, count = path.with_name(f"{path.stem}-pictures"), 0

    def link(svg: str) -> str:
        nonlocal count
        count += 1
        make_folder(folder)
        write_atomically(folder / f"{count}.svg", svg)
        return quote(f"{folder.name}/{count}.svg")

    return markdown(book, link)
