"""`ruleset export`"""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ruleset.cli import options, publishing
from ruleset.diagnostics import counted, printable
from ruleset.output import make_folder, write_atomically
from ruleset.usage import OptionError


class Target(StrEnum):
    images = "images"
    tts = "tts"


def export(
    spec: options.Spec,
    to: Annotated[Target, typer.Option(help="A PNG for each piece, or a Tabletop Simulator save.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write the files.")
    ],
    dpi: Annotated[
        int, typer.Option(metavar="N", min=30, max=1200, help="The resolution of `images`.")
    ] = 300,
    card_size: publishing.CardSize = None,
    bleed: publishing.Bleed = 0.0,
    url: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="For `tts`: the web folder to which you will copy the images."
        ),
    ] = None,
    players: publishing.Players = None,
    seed: options.Seed = 0,
    settings: options.Settings = None,
    lang: options.Lang = "en",
    as_json: options.Json = False,
) -> None:
    """Export the pieces as images, or as a save for Tabletop Simulator."""
    from ruleset.play.seat_view import SeatView
    from ruleset.publish.art import Art
    from ruleset.publish.drawing import Pen
    from ruleset.publish.export import images
    from ruleset.publish.inventory import Inventory
    from ruleset.publish.tabletop import Save
    from ruleset.publish.typesetter import typesetter

    publishing.check_bleed(bleed)
    if url is not None and not url.startswith(("http://", "https://")):
        raise OptionError("the address must begin with https:// or http://", "--url")
    document = options.read_spec(spec)
    loaded, names = publishing.load(document, players, settings, lang, most=True), []
    with typesetter(loaded.words) as setter:
        make_folder(output)
        art = Art(publishing.spec_path(document))
        inventory = Inventory(Pen(loaded.look, art), card_size and card_size.value)
        if to == Target.images:
            files = images(setter, inventory.pieces, dpi, bleed)
        else:
            view = SeatView(loaded, loaded.game.start(seed or 0).slots, None)
            local = f"file:///{output.resolve().as_posix().lstrip('/')}"
            files = Save(setter, inventory, view, url or local).files()
        for name, data in files:
            write_atomically(output / name, data)
            names.append(name)
    warnings = publishing.warn([*art.warnings, *inventory.warnings, *setter.warnings])
    if as_json:
        print(json.dumps({"folder": str(output), "files": names, "warnings": warnings}))
    elif to == Target.images:
        print(printable(f"Wrote {counted(len(names), 'image')} to {output}."))
    else:
        print(printable(f"Wrote {output / names[-1]} and {counted(len(names) - 1, 'image')}."))
