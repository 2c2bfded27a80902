"""Reads the names of bots, as `--bots` gives them."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from interpreter.execute.choosers import MOST_SIMULATIONS
from ruleset.diagnostics import RulesetError, nearest, printable

BUILT_IN = ("random", "greedy", "mcts")
HUMAN = "human"
OWN = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*:[^\W\d]\w*")


class BotError(RulesetError):
    """A bot cannot be found, or one of the user's own has failed."""


class BotName(NamedTuple):
    text: str
    kind: Literal["random", "greedy", "mcts", "own"]
    simulations: int = 0  # the N of `mcts:N`, or 0 for any other name


def read_names(bots: str | Sequence[str], players: int) -> list[BotName]:
    """Returns a bot for each seat, given one name for all or one for each. Raises `BotError`."""
    texts = bots.split(",") if isinstance(bots, str) else bots
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        raise BotError('bots are given by name, such as "mcts:1000" or "package.module:Class"')
    names = [_read(text.strip()) for text in texts]
    if len(names) not in (1, players):
        raise BotError(f"give one bot, or {players} for the {players} seats, not {len(names)}")
    return names * (players // len(names))


def _read(text: str) -> BotName:
    kind, colon, number = text.partition(":")
    if text in BUILT_IN:
        return BotName(
            text, "random" if text == "random" else "mcts" if text == "mcts" else "greedy"
        )
    if (
        kind == "mcts"
        and re.fullmatch("[0-9]{1,9}", number)
        and 0 < int(number) <= MOST_SIMULATIONS
    ):
        return BotName(text, "mcts", int(number))
    if OWN.fullmatch(text) and not kind.endswith(".py") and kind not in BUILT_IN:
        return BotName(text, "own")
    if text == HUMAN:
        hint = "people take seats in `ruleset play` and `ruleset serve`"
    elif kind == "mcts" or text.isdecimal():
        hint = f"the number of simulations is from 1 to {MOST_SIMULATIONS}, as in `mcts:1000`"
    elif kind in BUILT_IN:
        hint = f"`{kind}` takes no number"
    elif ".py" in text or "/" in text or "\\" in text:
        hint = "name a module, not a file: for the class `Mine` in `bots/mine.py`, `bots.mine:Mine`"
    elif close := nearest(kind, (*BUILT_IN, HUMAN)):
        hint = f"did you mean `{close}{colon}{number}`?"
    else:
        hint = "the bots are random, greedy, mcts, mcts:N and your own package.module:Class"
    raise BotError(printable(f"there is no bot `{text}`; {hint}"))
