"""How figures are named and written."""

import re
from collections.abc import Mapping, Sequence

from ruleset.lab.measure.tally import Key

Span = Sequence[float | None]  # an interval, with None for an end that is not known

# Why a sentence can claim less than one interval seems to show.
BY_CHANCE = "but among all the figures that are compared here, one may do so by chance"

TITLES = {
    "win_share": "{seat} wins",
    "win_share_by_turn_order": "The {place} to play wins",
    "win_share_by_bot": "{name} wins",
    "win_share_by": "{name} wins",
    "match_ups": "{first} beats {name}",
    "mean_scores": "{seat}'s score",
    "mean_scores_by_bot": "{name}'s score",
    "ties": "Level at the top",
    "tie_breaks": "Decided by {name}",
    "shared_wins": "The win is shared",
    "no_winner": "Nobody wins",
    "metrics": "{name}",
    "mean_margin": "Winning margin",
    "mean_decisions": "Moves in a game",
    "mean_turns": "Turns in a game",
    "ended_by": "Ended by {name}",
    "lead_changes": "Lead changes in a game",
    "comebacks": "The leader at halfway loses",
    "mean_choices": "Choices at a decision",
    "forced": "Decisions with one choice",
    "action_use": "{name} is taken when offered",
    "started_with": "Starting with {name} wins",
}


def title(key: Key) -> str:
    number = key[-1] + 1 if isinstance(key[-1], int) else 0
    words = {"seat": f"P{number}", "place": ordinal(number), "name": key[-1], "first": key[-2:][0]}
    return TITLES[str(key[0])].format_map(words)


def path(key: Key) -> str:
    """Writes a key as it is written in a goal, such as `win_share[0]`."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key)[1:]


def in_words(name: str) -> str:
    """Turns a name or a figure's path into a chart's title, as `life_left` into "life left"."""
    return " ".join(re.sub(r"[_.\[\]]", " ", name).split())


def ordinal(number: int) -> str:
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(number, 'th') }"


def amount(value: float | None, share: bool) -> str:
    if value is None:
        return "?"
    if share:
        # A rare thing must not read as one that never happens.
        rare = 0 < min(value, 1 - value) < 0.0005
        return f"{value:.3%}" if rare else f"{value:.1%}"
    return f"{value:z,.{2 if abs(value) < 100 else 1}f}"


def between(span: Span, share: bool) -> str:
    low, high = (amount(end, share) for end in span)
    return f"{low.removesuffix('%')} to {high}"


def estimate(value: float | None, span: Span, share: bool) -> str:
    """Writes a value with its interval, such as `51.2% (48.1 to 54.3%)`."""
    if value is None:
        return "-"
    known = any(end is not None for end in span)
    return amount(value, share) + (f" ({between(span, share)})" if known else "")


def change(value: float, span: Span, share: bool) -> str:
    """Writes a signed difference with its interval. That of a share is in percentage points."""
    size, low, high = (signed(number, share) for number in (value, *span))
    return f"{size}{' points' if share else ''} ({low} to {high})"


def signed(value: float | None, share: bool) -> str:
    return "?" if value is None else f"{100 * value:+z.1f}" if share else f"{value:+z,.2f}"


def value(param: object) -> str:
    return str(param).lower() if isinstance(param, bool) else str(param)


def settings(values: Mapping[str, object]) -> str:
    """Writes params in the form that `--set` takes."""
    return " ".join(f"{name}={value(param)}" for name, param in values.items())


def lineup(bots: Sequence[str]) -> str:
    return " against ".join(dict.fromkeys(bots))
