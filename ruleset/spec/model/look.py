"""The shape of a spec's `look`."""

from typing import Annotated

from ruleset.spec.model import Spec, fields
from ruleset.spec.model.fields import (
    Codes,
    Count,
    Flag,
    Name,
    OneOf,
    Section,
    Several,
    SourceCode,
    Words,
    key,
)
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.source import Text

# In millimetres, across and down.
CARD_SIZES = {
    "poker": (63, 88),
    "bridge": (57, 89),
    "mini": (41, 63),
    "tarot": (70, 120),
    "square": (70, 70),
}


class Paint(Section):
    colour: Words | None = key('A CSS name or "#rrggbb", or two that fade from top to bottom.')
    frame: Words | None = key("The colour of a border.")
    tint: Words | None = key("The colour that a `picture` calls `tint`.")
    picture: Words | None = key("A shape a line: a colour, then an SVG path or `circle X Y R`.")
    image: Words | None = key("A file in the project, which is shown in place of a `picture`.")
    symbol: Words | None = key("A character or two, or a `{…}`, drawn large.")
    label: Words | None = key("Its main words, with `{…}` around expressions.")
    note: Words | None = key("Smaller words, with `{…}` around expressions.")


class Variation(Paint):
    when: SourceCode | None = key("A condition on `it`. By default, the case's name says when.")


class Style(Paint):
    stray_pairs = "a change that applies only sometimes goes under `cases`"

    cases: dict[Words, Variation] = key("Changes that apply only sometimes, in order.", {})


class ItemStyle(Style):
    shape: Annotated[Text, OneOf("card", "token", "tile")] | None = key("How it is drawn.")
    back: Words | None = key("The colour of one that cannot be seen.")
    back_image: Words | None = key("A file in the project, for one that cannot be seen.")
    size: Annotated[Text, OneOf(*CARD_SIZES)] | None = key("The size at which a card is printed.")
    terrains: dict[Name, Words] = key("The colour of each terrain of a tile: `{road: white}`.", {})


class BoardStyle(Style):
    map: Words | None = key("Where the cells of a track, ring or graph lie, as rows of names.")
    size: Count | None = key("How many millimetres wide a cell is printed.")
    turns: Flag = key("With `true`, the later half of the seats see it from the far side.", False)
    corners: Style | None = key("The style of its corners.")
    edges: Style | None = key("The style of its edges.")
    links: Style | None = key("The style of its links.")

    @property
    def parts(self) -> dict[str, Style]:
        """The styles of the corners, edges and links that are given, by their keys."""
        parts = {"corners": self.corners, "edges": self.edges, "links": self.links}
        return {key: part for key, part in parts.items() if part is not None}


class Look(Section):
    table: Style | None = key("The table itself. Its `picture` is a banner, 400 wide.")
    players: Several = key("A colour for each seat.", [])
    items: dict[Name, ItemStyle] = key("The style of each kind of item.", {})
    boards: dict[Name, BoardStyle] = key("The cells of each board.", {})
    hide: Several = key("Zones, vars and attrs that the players need not be shown.", [])
    stack: Several = key("Zones that are shown as a pile, with the top item face up.", [])
    layout: Words | None = key("Where the zones and the players lie, as rows of names.")
    tricks: Several = key("Zones that show who played each item, and what they last held.", [])
    dice: Several = key("Vars that are drawn as dice.", [])
    badges: dict[Words, SourceCode] = key(
        "Labels for each player, `me`, who meets a condition.", {}
    )
    clicks: dict[Name, Codes] = key(
        "The cells or zones to click for an action, in place of its picks.", {}
    )


class Looks(Section):
    look: Look | None = key(str(Spec.model_fields["look"].description))


def written_look(spec: Spec, collector: ErrorCollector) -> Look:
    name = spec.name.renamed("look")
    found = (
        None if spec.look is None else fields.validate_late(Looks, name, spec.look, collector).look
    )
    return found or Look.model_construct()
