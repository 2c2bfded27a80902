"""Gives moves the small, fixed action ids that learning tools need.

The engine's own codes will not do: they are sparse, and they tell copies and hidden items apart.
These ids are made from a move's text alone, so they say no more than its player can see.

Each action has a `Block` of ids, and each of its picks has an `Alphabet` that numbers the pick's
values. A small action has one id for each whole move. A large one is split, so that a move is a
sequence of ids, with one for each pick.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from interpreter.decode.moves import EMPTY, JOIN, Move, parts_of
from interpreter.decode.views import spell
from interpreter.ir.program import Action, Pick, Program
from ruleset.diagnostics import RulesetError

WHOLE_UP_TO = 20_000  # ids for one action, above which its picks are made one at a time
MOST_IDS = 10_000_000

# A trie. Each action id leads to a move's index among the legal moves, or to the ids that follow.
Tree: TypeAlias = "dict[int, int | Tree]"
# Numbers the items of one pick that need more than an id, such as `hand#2` or `pawn@a1`.
Others = dict[str, int]


class Alphabet:
    """Numbers the words of one pick: its values, then spares for `Others`, then a subset's end."""

    def __init__(self, program: Program, pick: Pick) -> None:
        self.pick = pick
        values, spares = range(pick.low, pick.low + pick.size), 0
        self.words: Sequence[object] = values
        if pick.sort == "item":
            items = program.items[values.start : values.stop]
            self.words = list(dict.fromkeys(item.id for item in items))
            # A copy can be written both as `id@zone` and as `id@zone#2` in one list of moves.
            spares = len(items) * (2 if len(self.words) < len(items) else program.has_secrets)
        elif pick.sort != "int":
            self.words = [spell(program, pick.sort, value) for value in values]
        self._numbers = {} if pick.sort == "int" else {w: n for n, w in enumerate(self.words)}
        self.size = len(self.words) + spares + bool(pick.most)

    def parts(self, text: str) -> list[str]:
        return parts_of(text) if self.pick.most else [text]

    def is_other(self, word: str) -> bool:
        return self.pick.sort == "item" and word not in self._numbers

    def letters(self, text: str, others: Others) -> list[tuple[int, str]]:
        """Returns the number and the word of each value in a pick.

        A subset's values come in rising order, followed by an end marker if it could have been
        longer.
        """
        letters = sorted((self._number(word, others), word) for word in self.parts(text))
        return [*letters, (self.size - 1, "")] if len(letters) < self.pick.digits else letters

    def _number(self, word: str, others: Others) -> int:
        if self.pick.sort == "int":
            return int(word) - self.pick.low
        return self._numbers[word] if word in self._numbers else len(self.words) + others[word]

    def word(self, number: int) -> str:
        if self.pick.most and number == self.size - 1:
            return ""
        spare = number - len(self.words)
        return str(self.words[number]) if spare < 0 else f"other#{spare + 1}"


class Block(NamedTuple):
    """An action's ids: one for each move, or if it is `split` one for each word of each pick."""

    name: str
    alphabets: list[Alphabet]
    split: bool
    start: int = 0

    @property
    def size(self) -> int:
        if self.split:
            return sum(alphabet.size for alphabet in self.alphabets)
        return math.prod(alphabet.size**alphabet.pick.digits for alphabet in self.alphabets)

    def path(self, move: Move, others: list[Others]) -> tuple[int, ...]:
        ids, whole, start = [], 0, self.start
        for alphabet, text, known in zip(self.alphabets, move.picks, others, strict=True):
            numbers = [number for number, _ in alphabet.letters(text, known)]
            ids += [start + number for number in numbers]
            start += alphabet.size
            for number in numbers + numbers[-1:] * (alphabet.pick.digits - len(numbers)):
                whole = whole * alphabet.size + number
        return tuple(ids) if self.split else (self.start + whole,)

    def describe(self, number: int) -> str:
        texts = []
        for alphabet in self.alphabets if self.split else ():
            if number < alphabet.size:
                return f"{self.name}: {alphabet.pick.name} {alphabet.word(number) or 'ends'}"
            number -= alphabet.size
        for alphabet in reversed(self.alphabets):
            words = []
            for _ in range(alphabet.pick.digits):
                number, letter = divmod(number, alphabet.size)
                words.append(alphabet.word(letter))
            texts.append(JOIN.join(filter(None, reversed(words))) or EMPTY)
        return " ".join([self.name, *reversed(texts)])


class Numbering:
    """The action ids of a game.

    `stepwise` splits every action into its picks if it is true, and none if it is false. With None,
    only the large actions are split.
    """

    def __init__(self, program: Program, stepwise: bool | None) -> None:
        def block(action: Action) -> Block:
            whole = Block(action.name, [Alphabet(program, pick) for pick in action.picks], False)
            steps = sum(pick.digits for pick in action.picks)
            wanted = whole.size > WHOLE_UP_TO if stepwise is None else stepwise
            return whole._replace(split=wanted and steps > 1)

        offered = {index for node in program.graph for group in node.offers for index in group}
        blocks = [block(program.actions[index]) for index in sorted(offered)]
        self.blocks: dict[str, Block] = {}
        self.size = 0
        for one in sorted(blocks, key=lambda one: one.split):
            self.blocks[one.name] = one._replace(start=self.size)
            self.size += one.size
        if self.size > MOST_IDS:
            message = f"{program.name} would need {self.size:,} action ids, and {MOST_IDS:,}"
            raise RulesetError(f"{message} is the most; use `stepwise=True`, or smaller picks")
        split = [one for one in self.blocks.values() if one.split]
        self.steps = range(split[0].start if split else self.size, self.size)  # the split ids
        self.longest = max((sum(a.pick.digits for a in one.alphabets) for one in split), default=1)
        self._paths: dict[Move, tuple[int, ...]] = {}

    def describe(self, action: int) -> str:
        """Returns what an id means, whatever the position."""
        if action not in range(self.size):
            raise ValueError(f"the action ids are 0 to {self.size - 1}, not {action}")
        blocks = list(self.blocks.values())
        block = blocks[bisect_right([block.start for block in blocks], action) - 1]
        return block.describe(action - block.start)

    def paths(self, moves: Sequence[Move]) -> Iterator[tuple[int, ...]]:
        """Yields the ids that make each move."""
        others: dict[str, list[Others]] = {}
        for move in moves:
            if (path := self._paths.get(move)) is None:
                if move.action not in others:
                    others[move.action] = self.others(move.action, moves)
                path = self.blocks[move.action].path(move, others[move.action])
                if not any(others[move.action]) and len(self._paths) < 10 * WHOLE_UP_TO:
                    self._paths[move] = path
            yield path

    def others(self, action: str, moves: Sequence[Move]) -> list[Others]:
        found = []
        for index, alphabet in enumerate(self.blocks[action].alphabets):
            texts = {move.picks[index] for move in moves if move.action == action}
            words = {w for text in texts for w in alphabet.parts(text) if alphabet.is_other(w)}
            found.append({word: n for n, word in enumerate(sorted(words, key=_in_order))})
        return found


def _in_order(word: str) -> str:
    """Returns a sort key under which `hand#2` comes before `hand#10`."""
    return re.sub(r"(?<=#)\d+", lambda digits: digits[0].zfill(4), word)


class Choices:
    """The legal moves of one decision, as action ids. `taken` is the ids of a move so far."""

    def __init__(self, numbering: Numbering, moves: Sequence[Move]) -> None:
        self.numbering = numbering
        self.moves = moves
        self.tree: Tree = {}
        for index, (*steps, last) in enumerate(numbering.paths(moves)):
            branch = self.tree
            for step in steps:
                deeper = branch.setdefault(step, {})
                assert not isinstance(deeper, int)
                branch = deeper
            branch[last] = index

    def after(self, taken: Sequence[int]) -> "int | Tree":
        """Returns the index of the move that these ids make, or the ids that can follow them."""
        found: int | Tree = self.tree
        for step in taken:
            assert not isinstance(found, int)
            found = found[step]
        return found

    def legal(self, taken: Sequence[int]) -> list[int]:
        following = self.after(taken)
        return [] if isinstance(following, int) else sorted(following)

    def text(self, taken: Sequence[int]) -> str:
        """Returns the move, or as much of it as these ids have made."""
        found = self.after(taken)
        if isinstance(found, int):
            return str(self.moves[found])
        while not isinstance(found, int):
            found = next(iter(found.values()))
        move, left = self.moves[found], len(taken)
        alphabets, texts = self.numbering.blocks[move.action].alphabets, [move.action]
        others = self.numbering.others(move.action, self.moves)
        for alphabet, text, known in zip(alphabets, move.picks, others, strict=True):
            words = [word for _, word in alphabet.letters(text, known)]
            if left < len(words):
                return " ".join([*texts, JOIN.join([*words[:left], "…"])])
            texts.append(text)
            left -= len(words)
        raise AssertionError("a move that is not complete has a pick left")
