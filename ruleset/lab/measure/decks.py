"""Finds the cards that are always dealt together.

The results of a player who starts with such a card are those of its whole deck, so no report may
credit them to the card. The engine's checksums show who started with each card in each game.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ruleset.lab.measure.catalogue import Card
from ruleset.lab.measure.tally import CHECKSUMS, Key, Sums, Tally

FEWEST_GAMES = 10  # in fewer, two cards may go together by chance


class Deck(NamedTuple):
    name: str
    kind: str
    ids: list[str]

    @property
    def key(self) -> Key:
        """The key of the figure for its wins."""
        return "started_with", self.kind, self.ids[0]


def bundles(checksums: Mapping[str, Sums], first_seat: Sums) -> list[list[str]]:
    """Groups the ids that always go together, and also returns any that always go to one seat.

    `first_seat` is the checksum of a card that P1 has in every game.
    """
    groups: dict[tuple[int, int], list[str]] = {}
    for id, sums in checksums.items():
        if sums.games >= FEWEST_GAMES:
            groups.setdefault((sums.games, sums.x), []).append(id)
    return [
        ids
        for (games, checksum), ids in groups.items()
        if len(ids) > 1 or games == first_seat.games and checksum % first_seat.x == 0
    ]


def dealt_alone(checksums: Mapping[str, Sums], first_seat: Sums) -> set[str]:
    """Returns the ids that are dealt to some players, by a chance of their own."""
    bundled = {id for ids in bundles(checksums, first_seat) for id in ids}
    return {id for id, sums in checksums.items() if sums.games and id not in bundled}


def decks_in(tally: Tally, dealt: Sequence[Key], cards: Sequence[Card]) -> list[Deck]:
    """Returns the decks among the starting cards that have these keys."""
    decks: list[Deck] = []
    for kind in dict.fromkeys(str(key[1]) for key in dealt):
        checksums = {str(k[2]): tally.figures[CHECKSUMS, *k[1:]] for k in dealt if k[1] == kind}
        peers = [card for card in cards if card.kind == kind]
        for number, ids in enumerate(bundles(checksums, tally.figures[CHECKSUMS,]), 1):
            decks.append(Deck(_name(ids, peers) or f"no. {number}", kind, ids))
    return decks


def _name(ids: list[str], peers: list[Card]) -> str | None:
    """Returns the value of an attr that just these cards have, or the name of a lone card."""
    inside = [card for card in peers if card.id in ids]
    if len(inside) == 1:
        return inside[0].name
    for attr, value in inside[0].attrs.items() if inside else ():
        if isinstance(value, str) and inside == [c for c in peers if c.attrs[attr] == value]:
            return value
    return None
