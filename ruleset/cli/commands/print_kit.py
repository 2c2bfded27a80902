"""`ruleset print`"""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleset.cli import options, publishing
from ruleset.cli.publishing import PaperName
from ruleset.diagnostics import counted, printable
from ruleset.output import check_output, write_atomically
from ruleset.usage import OptionError

if TYPE_CHECKING:
    from ruleset.publish.inventory import Piece
    from ruleset.publish.kit import Kit


def print_kit(
    spec: options.Spec,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.pdf", help="The file to write.")
    ],
    paper: publishing.Paper = PaperName.a4,
    card_size: publishing.CardSize = None,
    bleed: publishing.Bleed = 0.0,
    backs: Annotated[
        bool, typer.Option(help="Follow each sheet of cards with their backs.")
    ] = True,
    low_ink: publishing.LowInk = False,
    against: Annotated[
        str | None,
        typer.Option(metavar="REV", help="Print only what has changed since this git revision."),
    ] = None,
    players: publishing.Players = None,
    settings: options.Settings = None,
    lang: options.Lang = "en",
    as_json: options.Json = False,
) -> None:
    """Make a PDF of every card, tile, token and board, to cut out and play with."""
    from ruleset.publish.art import Art
    from ruleset.publish.changes import changes
    from ruleset.publish.drawing import Pen
    from ruleset.publish.inventory import Inventory
    from ruleset.publish.kit import make_kit, version_of
    from ruleset.publish.typesetter import typesetter
    from ruleset.spec.load.revisions import read_at

    if output.suffix.lower() != ".pdf":
        raise OptionError("the file's name must end in .pdf", "--output")
    publishing.check_bleed(bleed)
    path, document = check_output(output, "--output") or output, options.read_spec(spec)
    loaded = publishing.load(document, players, settings, lang, most=True)
    source = publishing.spec_path(document)
    size = card_size and card_size.value
    with typesetter(loaded.words) as setter:
        inventory = Inventory(Pen(loaded.look, art := Art(source), low_ink), size)
        pieces, removed = inventory.pieces, dict[str, int]()
        if against:
            # The last prototype was printed from the spec as it stood, so `--set` is a change too.
            old = publishing.load(read_at(source, against), players, None, lang, most=True)
            pieces, removed = changes(
                Inventory(Pen(old.look, Art(source, against), low_ink), size).pieces, pieces
            )
        kit = make_kit(setter, pieces, paper.value, bleed, backs) if pieces else None
    if kit:
        write_atomically(path, kit.pdf)
    found = [*art.warnings, *inventory.warnings, *setter.warnings] if kit else []
    warnings = publishing.warn([*found, *publishing.missing_words(loaded)])
    pages, two_sided = (kit.pages, kit.two_sided) if kit else (0, 0)
    if as_json:
        listed = [
            {"name": p.name, "kind": p.kind, "form": p.form, "copies": p.copies, "size": p.size}
            for p in pieces
        ]
        about = {"file": str(output) if kit else None, "version": version_of(loaded.words)}
        counts = {"pages": pages, "two_sided": two_sided, "pieces": listed, "remove": removed}
        print(json.dumps({**about, **counts, "warnings": warnings}))
        return
    if kit:
        lines = _instructions(output, pieces, kit)
    elif against:
        lines = [f"Nothing needs printing since {against}, so {output} was not written."]
    else:
        lines = ["This game has nothing to print."]
    if removed:
        copies = ", ".join(f"{name} ×{count}" for name, count in removed.items())
        lines.append(f"Take out of the old kit: {copies}.")
    print("\n".join(map(printable, lines)))


def _instructions(output: Path, pieces: "list[Piece]", kit: "Kit") -> list[str]:
    forms = Counter(piece.form for piece in pieces for _ in piece.items)
    contents = ", ".join(counted(count, form) for form, count in forms.items())
    sides = "on one side"
    if kit.two_sided:
        sides = f"pages 1 to {kit.two_sided} on both sides, turned on the long edge"
        sides += ", and the rest on one" if kit.pages > kit.two_sided else ""
    wrote = f"Wrote {output}: {contents}, on {counted(kit.pages, 'page')}."
    return [wrote, f"Print at actual size, {sides}."]
