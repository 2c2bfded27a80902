"""Compares two inventories, so that only what has changed is printed again."""

from typing import NamedTuple

from ruleset.publish.inventory import Piece


class Changes(NamedTuple):
    """`to_print` has only the copies that are needed. `to_remove` counts old copies by name."""

    to_print: list[Piece]
    to_remove: dict[str, int]


def changes(old: list[Piece], new: list[Piece]) -> Changes:
    """A piece whose design has changed is replaced in all its copies."""
    before, now = ({_design(piece): piece for piece in pieces} for pieces in (old, new))
    to_print, to_remove = [], dict[str, int]()
    for design, piece in now.items():
        if missing := piece.items[before[design].copies if design in before else 0 :]:
            to_print.append(piece._replace(items=missing))
    for design, piece in before.items():
        if (extra := piece.copies - (now[design].copies if design in now else 0)) > 0:
            to_remove[piece.name] = to_remove.get(piece.name, 0) + extra
    return Changes(to_print, to_remove)


def _design(piece: Piece) -> tuple[object, ...]:
    return piece.key, piece.size, piece.front.fingerprint, piece.back and piece.back.fingerprint
