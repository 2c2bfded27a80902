"""Words a game's result: how it ended, the numbers that decided it, and who won."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleset.api import State
from ruleset.language.rules import LAST_PHASE
from ruleset.language.typed import nodes
from ruleset.show.templates import capital, plainly, with_full_stop
from ruleset.show.words import DOTTED, Words


class Column(NamedTuple):
    """One column of the final standings, with a value for each seat."""

    heading: str
    values: list[str]


def seats(words: Words, numbers: Sequence[int]) -> str:
    *others, last = map(words.seat, numbers)
    return words.say("{some} and {last}", some=words.listing(others), last=last) if others else last


def verdict(words: Words, state: State) -> Iterator[str]:
    """Yields sentences on how the game ended, on any tie-break, and last on who won."""
    ending, winners, moves = state.ended_by or "", state.winners, len(state.history)
    length = words.say("1 move") if moves == 1 else words.say("{count} moves", count=moves)
    told = words.prose(words.glossary.endings.get(plainly(ending)))
    if told or ending == LAST_PHASE:
        over = words.say("The game is over after {length}.", length=length)
        yield f"{with_full_stop(told)} {over}".lstrip()
    else:
        yield words.say(
            "Ended by {ending}, after {length}.", ending=words.spoken(ending), length=length
        )
    tied, deciding = tie_break(state)
    if deciding:
        ranks = rank_names(words)
        keys = {"who": seats(words, tied), "first": ranks[0], "last": ranks[deciding]}
        yield words.say("{who} tied on {first}; {last} broke the tie.", **keys)
    if is_draw(state):
        yield words.say("The game is a draw.")
    elif len(winners) > 1:
        yield words.say("{who} share the win.", who=seats(words, winners))
    elif winners:
        yield words.say("{who} wins.", who=seats(words, winners))
    else:
        yield words.say("Nobody wins.")


def is_draw(state: State) -> bool:
    return bool(state.ranks) and 1 < len(state.winners) == state.game.players


def tie_break(state: State) -> tuple[list[int], int]:
    """Returns the seats that led on the first rank key, and the last key that parted any."""
    tied: list[int] = []
    level, deciding = list(range(state.game.players)), 0
    for index, values in enumerate(state.ranks.values()):
        best = max(values[seat] for seat in level)
        still = [seat for seat in level if values[seat] == best]
        deciding = index if still != level else deciding
        level, tied = still, tied or still
    return tied, deciding


def rank_name(words: Words, key: str) -> str:
    """Returns the words for a key of `end.rank`, or nothing if it is only code."""
    end = words.game.compiled.document.spec.end
    ranks = (end and end.rank or {}).items()
    label, code = next(((k, v) for k, v in ranks if k.removeprefix("me.") == key), (None, None))
    if written := code and words.glossary.rules.get(plainly(code)):
        return words.prose(written)
    if label is not None and label != code:
        return words.spoken(words.line(label))
    return words.spoken(key.rpartition(".")[2]) if DOTTED.fullmatch(key) else ""


def rank_names(words: Words) -> list[str]:
    return [
        rank_name(words, key) or words.say("ranking {number}", number=number)
        for number, key in enumerate(words.program.ranks, 1)
    ]


def standings(words: Words, state: State) -> list[Column]:
    """Returns the scores, and each rank key up to the one that decided the game."""
    rules, names = words.game.compiled.rules, rank_names(words)
    columns = [Column(capital(words.name("score")), [*map(words.number, state.scores)])]
    for name, (key, values) in [*zip(names, state.ranks.items(), strict=True)][
        : tie_break(state)[1] + 1
    ]:
        node = rules.ranks[key]
        read = {part.field.name for part in nodes.walk(node) if isinstance(part, nodes.Read)}
        # The order of the seats can break a tie, but it means nothing as a column of numbers.
        if read == {"seat"} or read == {"score"} and values == state.scores:
            continue
        if node.type.kind == "bool":
            shown = [words.say("yes") if value else words.say("no") for value in values]
        else:
            sign = -1 if node.span.words.startswith("-") and max(values) <= 0 else 1
            shown = [words.number(sign * value) for value in values]
        columns.append(Column(capital(name), shown))
    return columns[1:] if columns[1:] and not any(state.scores) else columns
