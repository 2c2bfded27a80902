"""Reads the image files that a spec names, and says what is wrong with any of them."""

import base64
import hashlib
import io
import mimetypes
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ruleset.diagnostics import Diagnostic
from ruleset.diagnostics.codes import Code
from ruleset.spec.load.files import find_image
from ruleset.spec.load.revisions import bytes_at
from ruleset.spec.text.source import Text

LEAST_DPI = 150
MM_PER_INCH = 25.4
SVG = "{http://www.w3.org/2000/svg}"


class Image(NamedTuple):
    """A file's bytes. `pixels` is its width and height, or None for an SVG file."""

    data: bytes
    suffix: str
    pixels: tuple[int, int] | None

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]

    @property
    def address(self) -> str:
        """The image as a data URL. An SVG file that is shown in this way cannot run a script."""
        kind = mimetypes.types_map.get(self.suffix, "image/webp")
        return f"data:{kind};base64,{base64.b64encode(self.data).decode()}"


class Art:
    """The images of one spec, as they are now or were at a git `revision`."""

    def __init__(self, spec: Path, revision: str | None = None) -> None:
        self.spec, self.revision = spec, revision
        self.warnings: list[Diagnostic] = []
        self._read: dict[tuple[str, str], Image | str] = {}

    def image(self, written: Text, printed: tuple[float, float] | None = None) -> Image | None:
        """Returns None for a file that cannot be used. `printed` is its size in millimetres."""
        if (key := (written.source.file, str(written))) not in self._read:
            self._read[key] = self._load(written)
        if isinstance(found := self._read[key], str):
            self.warnings.append(written.warning(Code.IMAGE, f"{found}, so it is left out"))
            return None
        if printed and found.pixels:
            dpi = min(n * MM_PER_INCH / mm for n, mm in zip(found.pixels, printed, strict=True))
            if dpi < LEAST_DPI:
                wanted = " by ".join(f"{mm / MM_PER_INCH * LEAST_DPI + 0.5:.0f}" for mm in printed)
                message = f"`{written.words}` would print at {dpi:.0f} dpi, and look blurred"
                self.warnings.append(
                    written.warning(Code.PRINT, f"{message}; use at least {wanted} pixels")
                )
        return found

    def _load(self, written: Text) -> Image | str:
        """Returns the image, or else the cause of the failure."""
        from PIL import Image as Pillow

        path = find_image(self.spec, written)
        unreadable = f"`{written.words}` cannot be read as an image"
        try:
            data = None
            if path:
                data = bytes_at(path, self.revision) if self.revision else path.read_bytes()
            if not path or data is None:
                return f"there is no image `{written.words}` in the project"
            if path.suffix.lower() == ".svg":
                root = ElementTree.fromstring(data)
                if _links_to_images(root):
                    return f"`{written.words}` links to another image, which must be embedded in it"
                return Image(data, ".svg", None) if root.tag == f"{SVG}svg" else unreadable
            with Pillow.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"]) as image:
                image.load()
                return Image(data, f".{image.format}".lower(), image.size)
        except (OSError, SyntaxError, Pillow.DecompressionBombError):
            return unreadable


def _links_to_images(root: ElementTree.Element) -> bool:
    """A browser would not fetch these for the table either."""
    images = (node for node in root.iter() if node.tag in (f"{SVG}image", f"{SVG}feImage"))
    links = (link for node in images for key, link in node.items() if key.endswith("href"))
    return not all(link.strip().startswith(("data:", "#")) for link in links)
