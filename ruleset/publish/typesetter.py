"""Runs Typst on this package's templates, in a folder that has only the files of one document."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ruleset.diagnostics import Diagnostic, RulesetError, printable
from ruleset.diagnostics.codes import Code
from ruleset.publish.art import Image
from ruleset.publish.inventory import SMALLEST_TEXT, Piece, Side
from ruleset.show.words import Words

TEMPLATES = Path(__file__).with_name("templates")
NO_EXTRA = "error: this needs the extra `print`; in Ruleset's folder, run `pip install '.[print]'`"


class Typesetter:
    """Sets documents in one language. `warnings` gathers what could not be set as it is written."""

    def __init__(self, words: Words, folder: Path) -> None:
        self.words, self._folder = words, folder
        self.warnings: list[Diagnostic] = []
        self._characters: set[str] = set()
        self._checked: set[str] = set()
        self._uses_system_fonts = False

    def file(self, image: Image) -> str:
        """Puts an image in the folder, and returns the name by which a template reads it."""
        name = f"{image.digest}{image.suffix}"
        if not (self._folder / name).exists():
            (self._folder / name).write_bytes(image.data)
        return name

    def drawing(self, svg: str) -> str:
        self._characters.update(svg)
        return self.file(Image(svg.encode(), ".svg", None))

    def sides(
        self, pieces: Sequence[Piece]
    ) -> tuple[list[dict[str, Any]], dict[tuple[str, bool], int]]:
        """Returns each different side as `card.typ` takes it, with its text shrunk to fit.

        The second result numbers each side, by its piece's key and by whether it is the back.
        """
        sides, numbers, known, owners = list[dict[str, Any]](), {}, dict[object, int](), []
        for piece in pieces:
            for is_back, side in ((False, piece.front), (True, piece.back)):
                if side and (design := (piece.size, side.fingerprint)):
                    if known.setdefault(design, len(sides)) == len(sides):
                        sides.append(self._side(side, piece.size))
                        owners.append(piece)
                    numbers[piece.key, is_back] = known[design]
        steps = json.loads(
            self._run("fit", {"sides": sides}).query("metadata", field="value", one=True)
        )
        for measured, step, piece in zip(sides, steps, owners, strict=True):
            measured["step"] = step
            if step is None:
                message = (
                    f"the text of `{piece.name}` does not fit its card, even at {SMALLEST_TEXT:g} "
                    "points, so it is cut off at a red bar; shorten it, or print larger cards"
                )
                self.warnings.append(piece.at.warning(Code.PRINT, message))
        return sides, numbers

    def _side(self, side: Side, size: tuple[float, float]) -> dict[str, Any]:
        art = self.file(side.art) if side.art else None
        return {
            "size": size,
            "card": side.card,
            "art": art,
            "drawing": side.drawing and self.drawing(side.drawing),
        }

    def pdf(self, template: str, data: dict[str, Any]) -> bytes:
        found: bytes = self._run(template, data).compile(format="pdf", pdf_tags=template == "book")
        return found

    def pngs(self, template: str, data: dict[str, Any], dpi: float) -> list[bytes]:
        found = self._run(template, data).compile(format="png", ppi=dpi)
        return found if isinstance(found, list) else [found]

    def _run(self, template: str, data: dict[str, Any]) -> Any:
        import typst

        from ruleset.publish import fonts

        words, folder = self.words, self._folder
        language = words.language.partition("-")[0].lower()
        is_code = language.isascii() and language.isalpha() and len(language) in (2, 3)
        about = {
            "language": language if is_code else "en",
            "is_rtl": words.right_to_left,
            "floor": SMALLEST_TEXT,
        }
        text = json.dumps({**data, **about}, ensure_ascii=False)
        (folder / "data.json").write_text(text, "utf-8", "replace")
        new = self._characters.union(text) - self._checked
        self._checked |= new
        if rare := fonts.lacking(new, [(str(fonts.own_fonts()[0]), 0)]):
            self._uses_system_fonts = True
            known = [
                (font.path, font.index) for font in typst.Fonts(True, False).fonts() if font.path
            ]
            self.warnings += fonts.missing_characters(
                words.game.compiled.document, fonts.lacking(rare, known)
            )
        chosen = typst.Fonts(self._uses_system_fonts, False, [str(folder / "fonts")])
        return typst.Compiler(str(folder / f"{template}.typ"), root=str(folder), font_paths=chosen)


@contextmanager
def typesetter(words: Words) -> Iterator[Typesetter]:
    """Raises `RulesetError` if the extra is not installed, or if Typst refuses an image."""
    try:
        import typst

        from ruleset.publish.fonts import own_fonts
    except ImportError:
        raise RulesetError(NO_EXTRA) from None
    with TemporaryDirectory(prefix="ruleset-") as name:
        shutil.copytree(TEMPLATES, name, dirs_exist_ok=True, copy_function=shutil.copyfile)
        (fonts := Path(name, "fonts")).mkdir()
        for font in own_fonts():
            shutil.copyfile(font, fonts / font.name)
        try:
            yield Typesetter(words, Path(name))
        except typst.TypstError as error:
            raise RulesetError(
                printable(f"error: the typesetter stopped: {error.message}")
            ) from None
