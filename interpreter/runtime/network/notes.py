"""The steps that every list of features shares. `features.py` explains rows and secrets."""

from interpreter.runtime.memory import m

DIRECTIONS = 8  # the most that a board has


def note(row: int) -> None:
    m.noted[m.noted_count] = row
    m.noted_count += 1


def relative(player: int) -> int:
    """Counts clockwise from the deciding seat, so that every seat can use the same weights."""
    return player - m.player if player >= m.player else player - m.player + m.players


def sees(item: int) -> int:
    return m.known[item] >> m.player & 1 if m.has_secrets else 1
