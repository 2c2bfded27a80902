"""Reads the names of bots, as `--bots` gives them."""

import re
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from interpreter.execute.choosers import MOST_SIMULATIONS
from ruleset.diagnostics import RulesetError, nearest, printable
from ruleset.spec.text.names import fold

BUILT_IN = ("random", "greedy", "mcts")  # those that need no training
HUMAN = "human"
WORD = r"[^\W\d]\w*"
OWN = re.compile(rf"{WORD}(\.{WORD})*:{WORD}")
NUMBERED = re.compile(r"(greedy|mcts|trained)(?::([0-9]{1,9}))?")

Kind = Literal["random", "greedy", "mcts", "trained", "strategy", "own"]
KINDS: dict[str, Kind] = {kind: kind for kind in ("random", "greedy", "mcts", "trained")}


class BotError(RulesetError):
    """A bot cannot be found, or one of the user's own has failed."""


class BotName(NamedTuple):
    text: str
    kind: Kind
    simulations: int = 0  # the N of a name such as `mcts:N`, or else 0
    file: str = ""  # the FILE of `trained@FILE`


def read_names(
    bots: str | Sequence[str], players: int, strategies: Collection[str] | None = ()
) -> list[BotName]:
    """Returns a bot for each seat, given one name for all or one for each. Raises `BotError`.

    `strategies` has the names of the spec's. If it is None, any other word is taken for one.
    """
    texts = bots.split(",") if isinstance(bots, str) else bots
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        raise BotError('bots are given by name, such as "mcts:1000" or "package.module:Class"')
    names = [read_name(text.strip(), strategies) for text in texts]
    if len(names) not in (1, players):
        raise BotError(f"give one bot, or {players} for the {players} seats, not {len(names)}")
    return names * (players // len(names))


def read_name(text: str, strategies: Collection[str] | None) -> BotName:
    bot, at, file = text.partition("@")
    if text == "random":
        return BotName(text, "random")
    found = NUMBERED.fullmatch(bot)
    is_bot = found and (not at or file and found[1] == "trained")
    if found and is_bot and 0 < int(found[2] or 1) <= MOST_SIMULATIONS:
        return BotName(text, KINDS[found[1]], int(found[2] or 0), file)
    module = text.partition(":")[0]
    if OWN.fullmatch(text) and not module.endswith(".py") and module not in BUILT_IN:
        return BotName(text, "own")
    if fold(text) in map(fold, strategies or ()) or strategies is None and text.isidentifier():
        return BotName(text, "strategy")
    raise BotError(printable(f"there is no bot `{text}`; {_hint(text, [*(strategies or ())])}"))


def _hint(text: str, strategies: list[str]) -> str:
    bot, at, file = text.partition("@")
    kind, colon, number = bot.partition(":")
    if text == HUMAN:
        return "people take seats in `ruleset play` and `ruleset serve`"
    if (
        at
        and kind in KINDS
        and not (file and kind == "trained")
        or text.endswith(".bot")
        and not at
    ):
        return "a trained bot's file is named as in `trained@mine.bot` or `trained:100@mine.bot`"
    if kind == "random" or kind in strategies:
        return f"`{kind}` takes no number"
    if kind in KINDS or text.isdecimal():
        example = f"{kind if kind in KINDS else 'mcts'}:1000"
        return f"the number of simulations is from 1 to {MOST_SIMULATIONS}, as in `{example}`"
    if ".py" in bot or "/" in bot or "\\" in bot:
        return "name a module, not a file: for the class `Mine` in `bots/mine.py`, `bots.mine:Mine`"
    if close := nearest(kind, (*KINDS, HUMAN, *strategies)):
        return f"did you mean `{close}{colon}{number}{at}{file}`?"
    names = ", ".join(["random, greedy, mcts, mcts:N, trained, trained:N", *strategies])
    return f"the bots are {names} and your own package.module:Class"
